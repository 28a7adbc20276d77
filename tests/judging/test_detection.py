from random import Random

import pytest
from helpers import fault, one, rules, tagged, verdicts
from playing import play

MISSED_MAJORITY = '[FEN "W:Wa3,h2:Bb4,g3,e5,h8"]\n1. a3xc5 *\n'


def untagged(game, seeds, most=70):
    return "".join(" ".join(play(game, Random(seed), most).moves) + " *\n\n" for seed in seeds)


@pytest.mark.parametrize(
    "game",
    [
        *("international", "english", "russian", "italian", "frisian", "czech", "spanish"),
        *("pool", "canadian", "turkish", "thai", "spantsiretti", "frysk"),
    ],
)
def test_a_file_of_untagged_games(game):
    found = verdicts(untagged(game, range(8)))
    assert {(v.game, v.game_source, v.status) for v in found} == {(game, "detected", "legal")}


def test_variants_that_fit_as_well_are_candidates():
    assert verdicts(untagged("spanish", range(8)))[0].candidates == ("portuguese",)


def test_a_foul_among_international_games_is_not_laundered():
    foul = '[FEN "W:W32,35:B1,19,27,30"]\n1. 32x21 *\n'
    last = verdicts(untagged("international", range(4)) + foul)[-1]
    assert (last.game, rules(last)) == ("international", ["capture-majority"])
    assert "game=dames" in fault(last).legal_under


def test_a_foul_at_the_first_move_keeps_the_files_variant():
    last = verdicts(untagged("international", range(4)) + "1. 22-18 19-23 2. 28x19 *")[-1]
    assert (last.game, last.status) == ("international", "illegal")


def test_a_lone_game_whose_ruling_hangs_on_the_variant():
    verdict = one(MISSED_MAJORITY)
    assert (verdict.game, verdict.status, rules(verdict)) == (
        "russian",
        "legal",
        ["variant-uncertain"],
    )
    assert "brazilian" in verdict.findings[0].message


def test_a_tie_goes_to_a_variant_that_is_usually_written_so():
    assert one("1. c3-d4 f6-e5 2. d4:f6 g7:e5").game == "russian"


def test_a_foul_that_another_variant_outlasts_by_chance_raises_a_doubt():
    verdict = one("1. 11-15 22-18 2. 9-13 18x11", prove="none")
    assert (verdict.status, verdict.findings[0].rule) == ("illegal", "variant-uncertain")
    assert "english" in verdict.findings[0].message


def test_a_long_lone_game_raises_no_doubt():
    assert rules(one(untagged("international", [1]))) == []


@pytest.mark.parametrize("other", ["english", "russian", "canadian", "turkish"])
def test_a_record_that_plainly_belongs_to_another_variant(other):
    found = verdicts(untagged("international", range(3)) + untagged(other, [2]))
    assert [v.game for v in found] == ["international"] * 3 + [other]


def test_a_tag_is_believed_and_the_other_variant_is_a_hint():
    verdict = one(tagged("", GameType=26) + MISSED_MAJORITY)
    assert (verdict.game, verdict.status) == ("brazilian", "illegal")
    assert "game=russian" in fault(verdict).legal_under


def test_only_the_start_of_the_file_counts():
    padding = f"{{{'x' * 70_000}}}"
    text = untagged("international", [1]).replace("*", f"{padding} *") + untagged(
        "frisian", range(5)
    )
    assert {v.game for v in verdicts(text, prove="none")} == {"international"}
