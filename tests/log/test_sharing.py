"""Several users of one log at once, and commands that only read it."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from calling import call
from helpers import LEGAL, archive, query, start, tagged, write

import referee
from referee.log import rulings
from referee.log.database import Log
from referee.log.queries import Filter, Queries
from referee.log.uploads import replace_records
from referee.operations import adjudicate

LOGS = Path(__file__).parent.with_name("logs")


def decide(text, reason):
    return referee.adjudicate(text, result="0-2", reason=reason, db="l.db", prove="none").logged


def load_as_released(sample):
    with closing(sqlite3.connect("l.db")) as connection:
        connection.executescript((LOGS / sample).read_text("utf-8") + "PRAGMA journal_mode = WAL;")


def test_a_decision_that_is_overtaken_says_what_it_replaces(monkeypatch):
    def keep_too_late(*arguments):
        monkeypatch.undo()
        decide(LEGAL, "the quicker")
        return rulings.keep_ruling(*arguments)

    with monkeypatch.context() as monkeypatch:
        monkeypatch.setattr(adjudicate, "keep_ruling", keep_too_late)
        slower = decide(LEGAL, "the slower")
    assert (slower.id, slower.replaces, slower.conflicts_with) == (2, (1,), ())


@pytest.mark.slow
def test_six_decisions_at_once_each_replace_the_one_before():
    load_as_released("format-1.sql")
    asked = ["adjudicate", write("g.pdn", LEGAL), "--db", "l.db", "--result", "0-2", "--reason"]
    runs = [start(*asked, number, stdout=-1) for number in range(6)]
    sheets = [process.communicate()[0] for process in runs]
    assert [process.returncode for process in runs] == [0] * 6
    assert sum(b"Replaces" in sheet for sheet in sheets) == 5


def test_several_writers_take_an_old_log_out_of_write_ahead_mode():
    load_as_released("format-3.sql")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: Log(Path("l.db")).close(), range(4)))
    assert query("l.db", "PRAGMA journal_mode") == [("delete",)]
    assert query("l.db", "PRAGMA user_version") == [(4,)]


@pytest.mark.parametrize("sample", ["format-1.sql", "format-3.sql", "format-4.sql"])
def test_reading_leaves_a_log_as_it_is(sample):
    load_as_released(sample)
    before, game = Path("l.db").read_bytes(), write("g.pdn", LEGAL)
    readers = [("log", name) for name in ("totals", "games", "rulings", "runs", "export")]
    for words in (*readers, ("tournament", game), ("export", game)):
        assert call(*words, "--db", "l.db").returncode in (0, 1), words
    assert call("log", "merge", "l.db", "--db", "other.db").returncode == 0
    assert Path("l.db").read_bytes() == before
    assert [path.name for path in Path().glob("l.db*")] == ["l.db"]


def test_a_reader_who_pauses_keeps_no_writer_waiting():
    call("check", archive("a.pdn", 1_200), "--db", "l.db")
    with Log(Path("l.db"), create=False) as reader, Log(Path("l.db"), wait=0) as writer:
        paused = [Queries(reader).games(Filter()), Queries(reader).submissions(Filter())]
        assert all(map(next, paused))
        with writer.transaction():
            writer.connection.execute("UPDATE run_log SET version = 'later'")
        assert [len(list(games)) for games in paused] == [1_199, 1_199]


def test_a_decision_reads_no_rulings_on_the_event_s_other_games(monkeypatch):
    def pairing(board):
        names = {"White": f"White {board}", "Black": f"Black {board}"}
        return tagged("1. 32-28 2-0", Event="Open", Round=board + 1, GameType=20, **names)

    for board in range(12):
        decide(pairing(board), "late")
    read, given = [], rulings._restore_given_ruling
    monkeypatch.setattr(
        rulings, "_restore_given_ruling", lambda row, at: read.append(row["id"]) or given(row, at)
    )
    assert decide(pairing(3), "on appeal").replaces == (4,)
    assert referee.withdraw(13, db="l.db").logged.state == "withdrawn"
    assert set(read) == {4, 13}


def test_a_replaced_record_leaves_the_games_until_its_successor_is_forgotten():
    call("check", archive("a.pdn", 2), "--db", "l.db")
    call("check", archive("b.pdn", 1), "--db", "l.db")
    with Log(Path("l.db")) as log:
        replace_records(log, 2, [2])
    assert query("l.db", "SELECT id FROM games") == [(1,), (3,)]
    call("log", "forget", 2, "--db", "l.db")
    assert query("l.db", "SELECT id FROM games") == [(1,), (2,)]
