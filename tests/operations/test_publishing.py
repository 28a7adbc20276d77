"""`export` publishes nothing doubtful in silence, and loses nothing."""

import gzip
import json
import os
from pathlib import Path

import pytest
from calling import call
from helpers import ILLEGAL, LEGAL, TRANSCRIPTS, one, rules, tagged, verdicts, write

import referee

OPENING = "1. 32-28 19-23 2. 28x19 14x23 3. 37-32 10-14"
TWO_RESULTS = tagged("1. 32-28 19-23 2-0", Result="0-2", GameType=20)


def game(moves=OPENING, **tags):
    return tagged(f"{moves} *", **{"White": "Ann", "Black": "Bob", "GameType": 20} | tags) + "\n"


def tag_of(name, text):
    return [verdict.tags.get(name) for verdict in verdicts(text)]


def export(text, *flags):
    return call("export", write("in.pdn", text), "--prove", "none", *flags)


def test_a_game_with_a_warning_is_named_and_strict_rejects_it():
    done = export(LEGAL + TWO_RESULTS)
    assert (done.returncode, tag_of("Result", done.stdout)) == (0, ["*", "*"])
    assert "in.pdn:3: warning at line 3: the Result tag says 0-2" in done.stderr
    assert "exported 2 games; 1 with a warning" in done.stderr
    done = export(LEGAL + TWO_RESULTS, "--strict", "--rejects", "rest")
    assert (done.returncode, len(verdicts(done.stdout))) == (1, 1)
    assert rules(one(Path("rest").read_text())) == ["result-conflict"]
    assert export(TWO_RESULTS, "--strict", "--ignore", "result-conflict").returncode == 0


def test_a_result_is_never_repaired():
    done = export(game("1. 28x19", FEN="W:W28:B23", Result="0-2"), "--repair")
    assert (done.returncode, done.stdout) == (1, "")


def test_versions_of_one_pairing_are_rejected_side_by_side():
    texts = [
        game(f"{OPENING} 4. 41-37", Event="Club", Round=1),
        ILLEGAL,
        game(f"{OPENING} 4. 41-37", Event="Club", Round=2, White="Cy"),
        game(f"{OPENING} 4. 42-37", Event="Club", Round=1),
    ]
    done = export("".join(texts), "--unique", "--rejects", "rest")
    assert (done.returncode, tag_of("White", done.stdout)) == (1, ["Cy"])
    assert "1 not legal and 2 doubtful are in rest" in done.stderr
    rest = Path("rest").read_text()
    assert tag_of("Round", rest) == [None, "1", "1"]
    assert rest.count("in.pdn:1 and in.pdn:19 are versions of one game") == 2


def test_a_warning_hides_no_version_and_costs_no_clean_copy():
    clean = game(f"{OPENING} 4. 41-37", Round=1)
    warned = clean.replace("41-37", "41-37 (4. 46-5)")
    assert export(warned + clean, "--unique", "--strict").stdout == export(clean).stdout
    assert export(warned + clean.replace("41-37", "42-37"), "--unique", "--strict").stdout == ""


def test_strict_rejects_copies_with_different_results():
    texts = game(Round=1, Result="2-0") + game(Round=1, Result="0-2")
    assert len(verdicts(export(texts, "--unique").stdout)) == 2
    done = export(texts, "--unique", "--strict")
    assert (done.returncode, done.stdout) == (1, "")


@pytest.mark.parametrize(
    ("dates", "written"),
    [
        (["11.07.2007", "13.07.2007"], ["2007.07.11", "2007.07.13"]),
        (["7/13/2007", "2007.01.02", "7/11/2007"], ["2007.07.13", "2007.01.02", "2007.07.11"]),
        (["11-07-2007 14:00", "31-12-2006"], ["2007.07.11", "2006.12.31"]),
        (["11.07.2007", "2007.07.13"], ["2007.??.??", "2007.07.13"]),
        (["11/07/2007", "13.07.2007"], ["2007.??.??", "2007.07.13"]),
        (["1/7/2007", "13/7/2007", "7/14/2007"], ["2007.??.??", "2007.07.13", "2007.07.14"]),
        (["11.07.2007", "31.02.2007"], ["2007.??.??", "2007.??.??"]),
    ],
)
def test_a_file_shows_the_order_of_its_dates(dates, written):
    text = "".join(game(Date=date, Round=n) for n, date in enumerate(dates, 1))
    done = export(text)
    assert tag_of("Date", done.stdout) == written
    assert set(tag_of("OriginalDate", done.stdout)) & set(dates)
    assert export(done.stdout).stdout == done.stdout
    assert call("export", "-", "--unique", stdin=text).stdout == done.stdout


def test_the_order_is_shown_by_the_whole_file_and_by_no_other():
    padding = game(f"{OPENING} {{{'x' * 70_000}}}", White="Cy")
    write("a.pdn", game(Date="11.07.2007") + padding + game(Date="13.07.2007", White="Di"))
    write("b.pdn", game(Date="11.07.2007"))
    done = call("export", "a.pdn", "b.pdn", "--player", "Ann")
    assert tag_of("Date", done.stdout) == ["2007.07.11", "2007.??.??"]
    assert tag_of("White", call("export", "a.pdn", "--until", "2007.07.12").stdout) == ["Ann"]
    call("check", "a.pdn", "b.pdn")
    assert call("log", "export", "--player", "Ann").stdout == done.stdout


def test_a_settled_date_does_not_change_the_edition_of_the_rules():
    text = game(Date="03.09.2024") + game(Date="13.09.2024")
    assert [v.options for v in verdicts(export(text).stdout)] == [v.options for v in verdicts(text)]


def test_names_and_the_event_are_cleaned_before_copies_are_sought():
    text = game(White="Scriabine", Event="Cup") + game(White="Skrabin", Event="Coupe")
    flags = ["--same-player", "Skrabin=scriabine", "--as-event", "Open", "--unique"]
    done = export(text, *flags, "--same-player", "Bob=Bobby")
    assert (tag_of("White", done.stdout), tag_of("Event", done.stdout)) == (["Skrabin"], ["Open"])
    assert "no selected game has 'Bobby'" in done.stderr
    for name in ("Skrabin", "Scriabine"):
        assert export(text, *flags, "--player", name, "--event", "Cup").stdout == done.stdout


def test_a_guessed_variant_is_not_written_as_a_fact():
    (verdict,) = verdicts(export("1. c3-d4 f6-e5 *").stdout)
    assert verdict.tags["DetectedVariant"].startswith("russian or ")
    done = export(tagged("*", FEN="W:W18,21:B5,9", Result="1-0"))
    assert ("GameType" in done.stdout, tag_of("Result", done.stdout)) == (False, ["1-0"])
    assert "variant-uncertain" in done.stderr
    among_others = verdicts(done.stdout + "1. c3-d4 f6-e5 *")[0]
    before = one(Path("in.pdn").read_text())
    assert (among_others.game, rules(among_others)) == (before.game, ["variant-uncertain"])
    assert export(done.stdout).stdout == done.stdout


def summary_of(verdict):
    faults = [(f.rule, f.ply) for f in verdict.findings if f.severity.is_fault]
    return verdict.status, verdict.game, verdict.options, verdict.tags.get("White"), faults


REJECTED = {
    "cp1251.pdn": f'[White "Белый игрок"]\n[Event "Первенство города"]\n{ILLEGAL}'.encode("cp1251"),
    "untagged.pdn": "1. 11-15 23-19 2. 8-11 22-17 3. 4-8 17-13 4. 15-18 24-20 *\n\n"
    "1. 11-15 22-18 2. 8-11 *\n",
    "open.pdn": '[GameType "20"]\n1. 32-28 {never closed\n',
    "prose.txt": "Nothing to see here.\n",
    "empty.pdn": "",
    "tags.pdn": '[Event "x"]\n[White "An',
    "games.json": json.dumps([{"moves": "32-28 19-23 37-32"}, {"White": "é", "moves": "32-2"}]),
    "cut.pdn.gz": gzip.compress(game(White="Cut").encode())[:-8],
    "utf16.pdn": f'[White "Zoé"]\n{ILLEGAL}'.encode("utf-16"),
    "zero.pdn": "1. 8-12 21-17 2. 4-8 25-21 3. 0-4 29-25 *\n\n1. 10-14 21-17 2. 7-10 *\n",
    "goose.txt": (TRANSCRIPTS / "goose-disputed.txt").read_text(),
}


@pytest.mark.parametrize("flags", [[], ["--game", "frisian"], ["--option", "edition=2015"]])
def test_checking_the_rejects_gives_the_same_verdicts(flags):
    paths = [write(name, text) for name, text in REJECTED.items()]
    call("export", *paths, "--rejects", "rest", "--prove", "none", *flags)
    options = {"game": "frisian"} if "--game" in flags else {"options": {"edition": "2015"}}
    before = referee.check(paths, prove="none", **(options if flags else {}))
    before = [verdict for verdict in before if verdict.status != "legal"]
    rest = Path("rest").read_text("utf-8")
    after = verdicts(rest, prove="none")
    assert [verdict.status for verdict in after] == [verdict.status for verdict in before]
    assert [summary_of(v) for v in after if v.game] == [summary_of(v) for v in before if v.game]
    assert rest.count("{rejected: ") == len(before) >= len(paths)


def test_a_reject_says_where_and_why_and_is_published_clean_once_it_is_mended():
    export(LEGAL + ILLEGAL, "--rejects", "rest")
    heading, _, text = Path("rest").read_text().partition("\n")
    assert heading.startswith("{rejected: in.pdn:3: violation at line 4, 37-32: ")
    assert (heading.endswith("(capture-required)}"), text) == (True, ILLEGAL + "\n")
    mended = export(Path("rest").read_text().replace("37-32 *", "28x19 14x23 *"))
    assert mended.stdout == export(LEGAL).stdout


@pytest.mark.parametrize(("flags", "code"), [(["--player", "nobody"], 2), ([], 1)])
def test_an_export_with_no_game_leaves_the_old_file(flags, code):
    write("old.pdn", LEGAL)
    done = export(ILLEGAL, "-o", "old.pdn", *flags)
    assert (done.returncode, Path("old.pdn").read_text()) == (code, LEGAL)
    assert "old.pdn is left as it is" in done.stderr
    assert sorted(os.listdir()) == ["in.pdn", "old.pdn"]


def test_old_rejects_go_once_every_game_is_legal():
    write("rest", ILLEGAL)
    export(LEGAL, "--rejects", "rest", "--player", "nobody")
    assert Path("rest").read_text() == ILLEGAL
    export(LEGAL, "--rejects", "rest")
    assert Path("rest").read_text() == ""


def test_the_library_does_what_the_command_does():
    printed = export(LEGAL + LEGAL + ILLEGAL + TWO_RESULTS, "--unique")
    done = referee.export("in.pdn", unique=True, prove="none")
    assert (done.written, done.dropped, done.rejected, done.warned) == (2, 1, 1, 1)
    assert done.text == printed.stdout
    assert [f"referee: {line}" for line in done.warnings] == printed.stderr.splitlines()[:-1]
    assert referee.export([Path("in.pdn")], "out.pdn", unique=True, prove="none").text == ""
    assert Path("out.pdn").read_text() == printed.stdout


@pytest.mark.parametrize(
    "arguments",
    [{"output": "in.pdn"}, {"notation": "x"}, {"captures": "x"}, {"db": "no.db"}, {"jobs": 0}],
)
def test_the_library_refuses_a_wrong_argument(arguments):
    with pytest.raises(referee.RefereeError):
        referee.export(write("in.pdn", LEGAL), **arguments)
    assert Path("in.pdn").read_text() == LEGAL


def test_a_winner_may_be_named():
    text = game(Result="bob")
    assert (one(text).findings, tag_of("Result", export(text).stdout)) == ((), ["0-2"])


def test_graded_results_and_forfeits_count_the_same_when_written():
    results = ["6-4", "1+ - 1-", "2-0 ff", "1 1/2-1/2", "5-5", "-/-"]
    text = "".join(game(Event="E", Round=n, Result=result) for n, result in enumerate(results, 1))
    write("out.pdn", export(text).stdout)
    (before,), (after,) = referee.tournament("in.pdn"), referee.tournament("out.pdn")
    assert before.to_dict()["standings"] == after.to_dict()["standings"]
