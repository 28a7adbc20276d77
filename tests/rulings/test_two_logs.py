"""Two arbiters with a log each: merging, conflicts, and the fingerprints that hold in both."""

import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from arbiter import REFUSED, command, decide, game, listed, points, rule, states, table
from calling import call
from helpers import write

import referee


def decide_elsewhere(text, result, **asked):
    asked = {"result": result, "reason": "as I saw it", "arbiter": "Eve"} | asked
    return referee.adjudicate(text, db="b.db", prove="none", **asked)


def merge():
    return command("log", "merge", "b.db").stderr


def findings(text):
    return [finding["rule"] for finding in table(text)["findings"]]


def test_merging_brings_in_rulings_and_withdrawals_once_and_only_reads_the_other_log():
    decide(game(Round=5), "0-0")
    theirs = [decide_elsewhere(game(), result).logged.fingerprint for result in ("0-2", "1-1")]
    assert "2 rulings and 0 withdrawals" in merge()
    referee.withdraw(2, db="b.db", arbiter="Eve")
    other = Path("b.db").read_bytes()
    assert "0 rulings and 1 withdrawal " in merge()
    merged = Path("l.db").read_bytes()
    assert "0 rulings and 0 withdrawals" in merge()
    assert (Path("l.db").read_bytes(), Path("b.db").read_bytes()) == (merged, other)
    assert [row["fingerprint"] for row in listed("rulings")][1:] == theirs
    assert (states(), points(game())) == (["in-force", "in-force", "withdrawn"], "0-2")
    assert "1 ruling and 0 with" in call("log", "merge", "l.db", "--db", "b.db").stderr
    assert sorted(path.name for path in Path().glob("*.db*")) == ["b.db", "l.db"]


def test_a_merged_sheet_names_earlier_rulings_by_their_new_numbers():
    decide(game(Round=5), "0-0")
    decide_elsewhere(game(), "0-2")
    referee.adjudicate(game(), db="b.db", prove="none", **REFUSED)
    merge()
    assert re.search(r"Rests on +Ruling 2 of .*, by Eve", command("log", "rulings", 3).stdout)


@pytest.mark.parametrize("way_out", ["rule again", "withdraw the later", "withdraw the earlier"])
def test_of_two_decisions_that_differ_the_later_counts_and_both_are_shown(way_out):
    decide_elsewhere(game(), "1-1")
    decide(game(), "0-2")
    assert re.search(r"ruling-conflict: .*Ruling 1 is the later.*1-1.*0-2", merge())
    assert [row["conflicts_with"] for row in listed("rulings")] == [[2], [1]]
    rule(game(), **REFUSED)
    assert (points(game()), findings(game())) == ("0-2", ["ruling-conflict"])
    assert "ruling-conflict" in command("log", "rulings", 2).stdout
    if way_out == "rule again":
        decide(game(), "0-2")
    else:
        command("log", "withdraw", 1 if way_out == "withdraw the later" else 2)
    assert points(game()) == ("1-1" if way_out == "withdraw the later" else "0-2")
    assert (findings(game()), "conflict" in merge()) == ([], False)


def test_decisions_conflict_across_two_texts_of_a_game():
    command("adjudicate", write("g.pdn", game()), "--result", "0-2", "--reason", "late")
    decide_elsewhere(game(Site="As Eve typed it"), "1-1")
    assert "ruling-conflict" in merge()
    assert (points(game()), states()) == ("1-1", ["replaced", "in-force"])


def test_decisions_that_agree_or_knew_of_each_other_do_not_conflict():
    decide(game(), "0-2", arbiter="Eve"), decide_elsewhere(game(), "0-1")
    assert "conflict" not in merge()
    call("log", "merge", "l.db", "--db", "b.db")
    decide_elsewhere(game(), "1-1")
    assert ("conflict" in merge(), points(game())) == (False, "1-1")


def test_an_appeal_counts_even_if_its_laptop_s_clock_is_behind(monkeypatch):
    decide(game(), "0-2")
    call("log", "merge", "l.db", "--db", "b.db")
    monkeypatch.setattr(time, "time_ns", lambda: 10**18)
    decide_elsewhere(game(), "1-1")
    assert ("conflict" in merge(), points(game())) == (False, "1-1")


@pytest.mark.parametrize("other", ["missing.db", "g.pdn", "."])
def test_what_is_no_log_is_not_merged(other):
    write("g.pdn", game())
    done = command("log", "merge", other)
    assert (done.returncode, done.stderr.count("\n"), Path("l.db").exists()) == (2, 1, False)


@pytest.mark.parametrize(
    "words",
    [
        "tournament g.pdn --db l.db --db b.db",
        "check g.pdn --db l.db --db=b.db",
        "log --db l.db rulings --db b.db",
        "log --db l.db --db b.db games",
    ],
)
def test_two_logs_at_once_are_refused(words):
    write("g.pdn", game())
    done = call(*words.split())
    assert (done.returncode, "log merge" in done.stderr) == (2, True)
    assert not list(Path().glob("*.db"))


def test_a_fingerprint_is_printed_and_finds_its_ruling():
    fingerprints = [decide(game(), result).logged.fingerprint for result in ("0-2", "1-1", "0-2")]
    assert len(set(fingerprints)) == 3
    for written in (fingerprints[1], fingerprints[1][:8].upper()):
        assert re.search(r"Number +2\n", command("log", "rulings", written).stdout)
    assert fingerprints[1] in command("log", "rulings", 2, "--format", "html").stdout
    assert fingerprints[2] in command("tournament", write("g.pdn", game())).stdout
    assert command("log", "rulings", "abc").returncode == 2


@pytest.mark.parametrize(
    "change",
    [
        "ruling_log SET ruling = replace(ruling, '0-2', '2-0')",
        "ruling_log SET details = replace(details, 'so it was', 'so it is')",
        "ruling_log SET arbiter = 'Mallory'",
        "ruling_log SET ruled = '2020-01-01T00:00:00Z'",
        "ruling_log SET sequence = sequence + 1",
        "transcripts SET text = replace(text, 'Ann', 'Eve')",
    ],
)
def test_an_altered_ruling_has_another_fingerprint(change):
    signed = decide(game(), "0-2").logged.fingerprint
    with closing(sqlite3.connect("l.db")) as connection:
        connection.executescript(f"UPDATE {change}")
    done = command("log", "rulings", signed)
    assert (done.returncode, "altered" in done.stderr) == (2, True)
    assert signed not in command("log", "rulings", 1).stdout


def test_the_start_of_two_fingerprints_names_neither_ruling(monkeypatch):
    for result in ("0-2", "1-1"):
        decide(game(), result)
    monkeypatch.setattr("referee.log.rulings._fingerprint", lambda row: f"abcdef01{row['id']}")
    assert "several rulings" in command("log", "rulings", "abcdef01").stderr
    assert "1-1: a draw" in command("log", "rulings", "abcdef012").stdout
