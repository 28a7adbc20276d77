"""When a run's verdicts reach the file."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import LEGAL, judged, logged, query

from referee.judging.settings import Settings
from referee.log import writer
from referee.log.database import Log
from referee.log.rows import Rows
from referee.notation.files.origin import Excerpt, Origin


@pytest.fixture
def add_game(monkeypatch):
    """Adds a game to one run at the given second, and returns how many games others can see."""
    clock, origin = [100], Origin("a.pdn", "a.pdn")
    monkeypatch.setattr(writer, "time", SimpleNamespace(monotonic=lambda: clock[-1]))

    def add(second=0):
        judgement, rows = judged(LEGAL), Rows()
        judgement.record.index = len(clock)
        rows.add(judgement)
        clock.append(100 + second)
        run.add([Excerpt(origin, [judgement.record])], rows)
        return logged("l.db")

    with Log(Path("l.db")) as log:
        run = writer.RunWriter(log, ["a.pdn"], Settings())
        yield add


def test_games_are_committed_a_second_after_the_last_commit(add_game):
    assert [add_game(second) for second in (0.1, 0.9, 1.1, 1.2, 2.0, 2.2)] == [0, 0, 3, 3, 3, 6]


@pytest.mark.parametrize(
    ("limit", "value"), [("_BATCH_GAMES", 3), ("_BATCH_CHARACTERS", 3 * len(LEGAL.strip()))]
)
def test_a_full_batch_is_committed_at_once(add_game, monkeypatch, limit, value):
    monkeypatch.setattr(writer, limit, value)
    assert [add_game() for _ in range(7)] == [0, 0, 3, 3, 3, 6, 6]


def test_a_resumed_run_is_unfinished_until_it_ends_again():
    def finished():
        return query("l.db", "SELECT finished IS NOT NULL FROM run_log")

    with Log(Path("l.db")) as log:
        writer.RunWriter(log, ["a.pdn"], Settings()).flush(is_finished=True)
        assert finished() == [(True,)]
        resumed = writer.RunWriter(log, ["a.pdn"], Settings(), resume=True)
        assert finished() == [(False,)]
        resumed.flush(is_finished=True)
        assert finished() == [(True,)]
