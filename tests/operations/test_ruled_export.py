"""The rulings in force reach what is exported, and the written file needs no log."""

from pathlib import Path

import pytest
from calling import call
from helpers import TRANSCRIPTS, lines_of, one, rules, tagged, verdicts, write
from writing_grammar import require_writing_grammar

PLAYERS = {"Event": "Club", "Round": 1, "White": "Ann", "Black": "Bob", "GameType": 20}
PLAIN = tagged("1. 32-28 19-23 2. 28x19 14x23 *", **PLAYERS, Result="2-0")
WON = tagged("1. 28x19 *", **PLAYERS, Result="2-0", FEN="W:W28:B23")
FOUL = tagged("1. 32-28 19-23 2. 37-32 {oops} 23-29 3. 34x23 *", **PLAYERS, Result="0-2")
LAST_FOUL = tagged("1. 32-28 19-23 2. 37-32 *", **PLAYERS, PlyCount=3)
REPETITION = (TRANSCRIPTS / "international-repetition.pdn").read_text()


def decision(result):
    return ["--result", result, "--reason", 'Her "phone" rang.', "--arbiter", "Zoé"]


def ruled(text, *flags):
    done = call("adjudicate", write("in.pdn", text), "--prove", "none", *flags)
    assert done.returncode in (0, 1, 3), done.stderr


def table(*arguments):
    (event,) = lines_of(call("tournament", *arguments, "--prove", "none", "--format", "jsonl"))
    return event["standings"]


@pytest.mark.parametrize(
    ("text", "flags", "result", "original"),
    [
        (PLAIN, decision("0-1"), "0-2", "2-0"),
        (PLAIN, decision("2-0"), "2-0", None),
        (PLAIN, decision("-/+"), "-/+", "2-0"),
        (PLAIN, decision("*"), "*", "2-0"),
        (WON, decision("0-2"), "0-2", "2-0"),
        (WON, decision("*"), "*", "2-0"),
        (WON.replace("2-0", "1-1"), decision("1-1"), "1-1", None),
        (FOUL, ["--choice", "stands"], "0-2", None),
        (FOUL.replace("0-2", "4-6"), ["--choice", "stands"], "4-6", None),
        (FOUL.replace("{oops}", "! (2. 28x19 14x23)"), ["--choice", "stands"], "0-2", None),
        (FOUL, decision("1-1"), "1-1", "0-2"),
        (LAST_FOUL, ["--choice", "stands"], "*", None),
        (LAST_FOUL, decision("0-2"), "0-2", "*"),
        (REPETITION, ["--claim", "draw", "--after", "4w", "--move", "9-4"], "1-1", "*"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_every_command_gives_the_result_in_force(text, flags, result, original):
    ruled(text, *flags)
    done = call("export", "in.pdn", "--strict", "--prove", "none")
    verdict = one(write("out.pdn", done.stdout).read_text())
    assert (done.returncode, verdict.status, "1 with a ruling" in done.stderr) == (0, "legal", True)
    assert (verdict.tags["Result"], verdict.tags.get("OriginalResult")) == (result, original)
    assert (verdict.result or "*", "bad-tag" in rules(verdict)) == (result, False)
    assert result == "*" or "result-ruled" in rules(verdict)
    assert table("out.pdn", "--no-log") == table("out.pdn") == table("in.pdn")
    (again,) = lines_of(
        call("adjudicate", "out.pdn", "--no-log", "--prove", "none", "--format", "jsonl")
    )
    assert (again["ruling"]["result"] or "*") == result
    assert call("export", "out.pdn", "--no-log", "--strict").stdout == done.stdout
    assert call("export", "out.pdn").stdout == done.stdout
    call("check", "in.pdn", "--prove", "none")
    assert call("log", "export", "--result", result).stdout == done.stdout
    assert call("export", "-", "--result", result, stdin=text).stdout == done.stdout


def test_the_tag_says_who_when_and_why_and_the_verdict_says_so():
    ruled(WON, *decision("0-2"))
    verdict = one(call("export", "in.pdn").stdout)
    assert verdict.tags["Ruling"].startswith("Zoé, 20")
    assert 'Her "phone" rang.' in verdict.tags["Ruling"]
    (note,) = verdict.findings
    assert "rests on the Ruling tag" in note.message and "the board gives 2-0" in note.message
    assert "Ruling" not in call("export", "in.pdn", "--no-log").stdout
    call("log", "withdraw", 1)
    assert "Ruling" not in call("export", "in.pdn").stdout


@pytest.mark.parametrize("tag", ["", "?", "none"])
def test_a_tag_that_says_nothing_decides_nothing(tag):
    assert one(f'[Ruling "{tag}"]\n' + WON.replace("2-0", "0-2")).status == "illegal"


def test_the_tag_hides_no_foul():
    assert one('[Ruling "It stands."]\n' + FOUL, prove="none").status == "illegal"


def test_a_foul_that_stands_is_written_as_a_set_up():
    ruled(FOUL, "--choice", "stands")
    written = call("export", "in.pdn").stdout
    require_writing_grammar(written)
    moves = " ".join(written.partition("\n\n")[2].split())
    assert moves.startswith('1. 32-28 19-23 {referee: 37-32 was played, which is illegal} /FEN "B:')
    assert moves.endswith('"/ {oops} 2... 23-29 3. 34x23 *')


def test_a_foul_that_is_still_open_is_rejected_with_its_decision():
    ruled(tagged("1. 32-28 19-23 2. 46-5 14-19 *", **PLAYERS), *decision("0-2"))
    done = call("export", "in.pdn", "--rejects", "rest", "--prove", "none")
    assert (done.returncode, done.stdout) == (1, "")
    assert "result in force 0-2: Zoé" in Path("rest").read_text()


def test_a_later_decision_keeps_the_earlier_tag():
    ruled(PLAIN, *decision("0-2"))
    ruled(call("export", "in.pdn").stdout, "--result", "1-1", "--reason", "On appeal.")
    tags = one(call("export", "in.pdn").stdout).tags
    assert (tags["Result"], tags["OriginalResult"]) == ("1-1", "2-0")
    assert "On appeal." in tags["Ruling"] and "phone" in tags["OriginalRuling"]


def test_a_move_list_gets_its_decision():
    text = (TRANSCRIPTS / "goose.txt").read_text()
    before = one(text)
    (loser, *_) = (
        n for n in before.tags["Players"].replace(",", " ").split() if n != before.result
    )
    ruled(text, *decision(loser))
    after = one(call("export", "in.pdn").stdout)
    assert (after.status, after.result, after.plies) == ("legal", loser, before.plies)


def test_no_copy_takes_the_place_of_the_game_with_the_ruling():
    ruled(PLAIN, *decision("0-2"))
    write("copy.pdn", PLAIN.replace("14x23", "14x23 {a long, long comment}"))
    (kept,) = verdicts(call("export", "copy.pdn", "in.pdn", "--unique").stdout)
    assert kept.result == "0-2"
    write("copy.pdn", PLAIN.replace("14x23", "14x23 3. 37-32"))
    done = call("export", "copy.pdn", "in.pdn", "--unique")
    assert [verdict.result for verdict in verdicts(done.stdout)] == ["2-0", "0-2"]
    assert "disagree on the result" in done.stderr


def test_rulings_that_conflict_or_fit_no_record_are_named():
    ruled(PLAIN, *decision("0-2"))
    ruled(PLAIN, *decision("1-1"), "--db", "other.db")
    call("log", "merge", "other.db")
    call("check", "in.pdn")
    for command in (["export", "in.pdn"], ["log", "export"]):
        assert "(ruling-conflict)" in call(*command).stderr
        assert call(*command, "--strict").stdout == ""
    done = call("export", write("in.pdn", tagged("1. 33-29 *", GameType=20)), "--strict")
    assert (done.returncode, "(ruling-unmatched)" in done.stderr) == (1, True)
