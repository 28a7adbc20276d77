"""A lenient reading never hides a foul."""

from random import Random

import dressing
import pytest
from helpers import ROOT, fault, one, rules, tagged, verdicts

from referee.model import limits

START = "1. 32-28 19-23"
PLANTED = [(game, place) for game in dressing.GAMES for place in range(3)]


def summary(text, **options):
    return [(v.status, v.plies) for v in verdicts(text, prove="none", **options)]


@pytest.mark.parametrize(("game", "place"), PLANTED)
def test_a_planted_foul_is_never_legal_in_any_form(game, place):
    random = Random(f"{game} {place}")
    for _ in range(6):
        for text in dressing.with_the_foul(dressing.sheet(game, place, random), random):
            found = verdicts(text, prove="none")
            assert found[0].status != "legal", text
            assert "internal-error" not in rules(found[0]), text


@pytest.mark.parametrize(("game", "place"), PLANTED)
def test_a_legal_game_stays_legal_in_those_forms(game, place):
    random = Random(f"{game} {place}")
    for _ in range(4):
        sheet = dressing.sheet(game, place, random)
        for text in dressing.as_played(sheet, random):
            assert summary(text) == [("legal", len(sheet.moves))], text
        for text in dressing.with_a_legal_move_quoted(sheet, random):
            assert "move-skipped" not in rules(verdicts(text, prove="none")[0]), text


@pytest.mark.parametrize(
    ("moves", "ply", "move"),
    [
        (f"{START}\n2. 37-32?? 14-19 and Black protested. Correct was\n2. 28x19 14x23", 3, "37-32"),
        (f"{START}\nBetter was 1... 18-23.\n2. 37-32 and Black protested.\n2. 28x19", 3, "37-32"),
        (f"{START} :( 2. 37-32 23x32 3. 38x27 :) *", 3, "37-32"),
        (f"{START}\n#2. 28x19 14x23\n#3. 37-26\n*", 5, "37-26"),
        (f"{START} 2. 28x19\n#2. 18-23", 4, "18-23"),
        (f"{START} (White thought of 28x19, but played 37-32) *", 3, "37-32"),
        (f"{START} \n# After the weak 19-23 White played 37-32", 3, "37-32"),
        ("1. 3228 1923 2. 2819 then 1823 *", 4, "18-23"),
        (f"{START} 2. 28x19 14x23 (3. 37-26)", 5, "37-26"),
        (f"{START} 2. (37-32 14-19) *", 3, "37-32"),
        (f"{START} (2. 37-32 was played, alas) *", 3, "37-32"),
        (f"{START} 2. 4-6", 3, "4-6"),
        (f"{START} (2. 37-32 14-19) 3. 28x19 *", 3, "37-32"),
        (f"{START}\n# Black expected 14x23, but White played 37-32", 3, "37-32"),
        ("1. 32-28 19-24\nThen 33-24 was tried.\n2. 37-32", 3, "33-24"),
        ("1. 32-28 19-24 0-2 after 33-23", 3, "33-23"),
    ],
)
def test_the_error_names_the_move_and_its_place(moves, ply, move):
    text = tagged(moves, GameType=20)
    verdict = one(text)
    error = fault(verdict)
    assert (verdict.status, error.rule, error.ply) == ("undecided", "move-skipped", ply)
    assert error.message.startswith(f"{move} was passed over")
    assert text.splitlines()[error.line - 1][error.column - 1 :].startswith(move[:2])


@pytest.mark.parametrize(
    "top", ["# 1. 32-23\n", '[Event "a"]\n% 1. 32-23\n', "[White played 1. 32-23]\n"]
)
def test_a_foul_above_or_among_the_tags(top):
    assert fault(one(f'{top}[GameType "20"]\n*')).rule == "move-skipped"


def test_a_foul_is_held_against_the_numbers_of_a_set_up():
    text = tagged("# 35. 28-22\n35. 28x19", GameType=20, FEN="W:W28:B23")
    assert fault(one(text)).rule == "move-skipped"


@pytest.mark.parametrize(
    "moves",
    [
        f"{START} {{2. 37-32}} 2. 28x19 14x23",
        f"{START} 2. 28x19 (2. 37-32) 14x23",
        f"{START} (White tried 37-32, and Black protested) 2. 28x19 14x23",
        f"{START} 2. 28x19 14x23 (2... 13x24 3. 37-26)",
        f"{START} (or 1... 18-23, and then 2. 37-32) 2. 28x19 14x23",
        f"{START}\nAfter 1... 18-23 2. 37-32 is quiet.\n2. 28x19 14x23",
        f"{START}\nThis threatens 23x32.\n2. 28x19 14x23",
        f"{START} (37-32) 2. 28x19 14x23",
        f"{START} 2. 28x19 14x23 (White may go on 33-28, 23x32, 37x28)",
        f"{START} 2. 28x19 14x23 2-0\nThe match stands at 31-29",
        f"{START} 2. 28x19 14x23 % see C:\\new\\results",
        f"{START} % opening\\r2. 28x19 14x23",
        f"**{START}**\nWhite must take.\n**2. 28x19 14x23**",
        f"{START} 2. *28x19* **14x23** **2-0**",
        "32-28 19-23 (A bold choice, though 18-23 is usual.) 28x19 (or so) 14x23",
        f"{START} 2. x x",
    ],
)
def test_remarks_that_hide_no_foul(moves):
    assert summary(tagged(moves, GameType=20)) == [("legal", 4)]


def test_games_in_bold_are_told_apart():
    assert summary(f"**{START}**\n**1. 33-28**\n1. **31-27**") == [("legal", n) for n in (2, 1, 1)]


@pytest.mark.parametrize(
    ("moves", "status"),
    [
        (f"{START} 2. ? *", "undecided"),
        ("1. 32-28 1... ?", "undecided"),
        (f"{START} ?? 2. *", "legal"),
        (f"{START} 2. ...", "legal"),
        (f"{START} 2. 28x19 x 3. x", "undecided"),
    ],
)
def test_a_last_move_that_cannot_be_read(moves, status):
    assert one(tagged(moves, GameType=20)).status == status


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        ("ann 3\n#2. bob 9", "undecided"),
        ("ann 3\n% ann 3\nbob 1", "undecided"),
        ("ann 3\n# bob 1\n# ann 9", "undecided"),
        ("ann 3\n# bob is sad\n# bob 9 {oops}\n# ann laughs", "undecided"),
        ("ann 3\n```bob 9", "undecided"),
        ("ann 3\nthen bob loses a turn", "undecided"),
        ("ann 3\n% a remark\\rbob 9", "undecided"),
        ('# ann 7\n[Event "a"]\nann 3', "undecided"),
        ("ann 3\n# bob 1\n# ann 2", "legal"),
        ("ann 3\n# bob 2\nbob 1\n# ann 1", "legal"),
        ("ann 3\n{bob 9}\n# ann is lucky\n# score: ann 12\nbob 1\nWell done ann", "legal"),
    ],
)
def test_move_lists_are_held_to_the_same_rule(lines, status):
    verdict = one(f'[Game "goose"]\n[Players "ann bob"]\n{lines}')
    assert (verdict.status, "move-skipped" in rules(verdict)) == (status, status == "undecided")


def test_the_place_of_an_event_among_the_tags():
    error = fault(one('[Game "goose"]\n# ann 9\n[Players "ann bob"]\nann 3'))
    assert (error.rule, error.line, error.column) == ("move-skipped", 2, 3)


def test_a_move_list_in_json_is_held_to_it_too():
    text = '{"game": "goose", "players": ["ann", "bob"], "moves": ["ann 3", "# bob 9"]}'
    assert fault(one(text)).rule == "move-skipped"


def test_remarks_that_read_as_moves_have_a_limit():
    verdict = one(tagged(f"{START}\n#" + "28x19 " * (limits.PLIES + 1), GameType=20))
    assert rules(verdict) == ["limit"]


def test_no_rule_book_is_a_game():
    for path in (ROOT / "specs").glob("*.toml"):
        assert {status for status, _ in summary(path.read_text("utf-8"))} == {"unreadable"}, path
    assert summary('[remote "origin"]\nurl = here') == [("unreadable", 0)]


@pytest.mark.parametrize(
    ("moves", "tags", "result"),
    [
        ("+/-", {}, "+/-"),
        ("{White did not come} -:+ {so noted}", {}, "-/+"),
        (f"{START} +/-", {}, None),
        ("+/-", {"FEN": "W:W28,29:B5"}, None),
    ],
)
def test_a_forfeit_in_place_of_the_moves_is_the_result(moves, tags, result):
    verdict = one(tagged(moves, GameType=20, **tags))
    assert (verdict.status, verdict.result, rules(verdict)) == ("legal", result, [])
