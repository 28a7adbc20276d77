"""Input that is still being written, and games that are slow to judge."""

import json
import signal
import subprocess
import time
from pathlib import Path

import pytest
from calling import call
from helpers import ILLEGAL, LEGAL, TRANSCRIPTS, archive, query, start, tagged, write

import referee
from referee.batch import tasks
from referee.batch.run import Plan, Run
from referee.batch.watching import Watcher
from referee.judging.settings import Settings
from referee.notation.files.records import Reader
from referee.notation.files.sources import Inputs


class Watched:
    def __init__(self, path="live.pdn"):
        self.follower = Watcher([path], Settings(prove="none"))

    def news(self):
        """A file is read once it has been the same twice."""
        updates = [update for _ in range(2) for update in self.follower.updates(set())]
        judged = (j for update in updates if update.is_news for j in update.judgements)
        return [(j.record.index, j.status, j.verdict().plies) for j in judged]

    def after(self, text):
        write("live.pdn", text)
        return self.news()


def board(number, moves):
    return tagged(moves, Round=number, GameType=20) + "\n"


def test_only_games_that_changed_are_reported():
    live, second = Watched(), board(2, "1. 31-27 *")
    assert live.after(board(1, "1. 32-28 *") + second) == [(1, "legal", 1), (2, "legal", 1)]
    assert live.news() == []
    first = board(1, "1. 32-28 19-23\n2. 37-32 *")
    assert live.after(first + second) == [(1, "illegal", 2)]
    assert live.after("") == live.after(first) == live.after(first + second) == []
    assert live.after(board(0, "*") + first + second) == [(1, "legal", 0)]


def test_a_new_file_in_a_folder_is_followed():
    write("round/a.pdn", LEGAL)
    live = Watched("round")
    assert live.news() == [(1, "legal", 4)]
    write("round/b.pdn", ILLEGAL)
    assert live.news() == [(1, "illegal", 2)]


@pytest.mark.parametrize(
    "text",
    [
        tagged("1. 35x24x13 {[%clk 1:00:00]} 2-8 2. 13x2 2-0", FEN="W:W35:B2,19,30", GameType=20),
        tagged("1. c3-d4 f6-e5 2. d4:f6 g7:e5 (2... e7:g5) 1/2-1/2", White="A b", GameType=25),
        (TRANSCRIPTS / "goose.txt").read_text("utf-8")[:160].rpartition("\n")[0] + "\n",
    ],
)
def test_no_part_of_a_legal_game_is_a_fault(text):
    live = Watched()
    news = [
        found for end in range(len(text) + 1) for found in live.after(LEGAL + "\n" + text[:end])
    ]
    assert {status for _, status, _ in news} == {"legal"}
    assert news[-1] == (2, "legal", next(referee.check_text(text)).plies)


def test_a_foul_at_the_very_end_is_reported_once_it_is_whole():
    live, text = Watched(), ILLEGAL.removesuffix(" *\n")
    assert live.after(text[:-1]) == [(1, "legal", 2)]
    assert live.after(text) == [(1, "illegal", 2)]


def verdict_from(process):
    verdict = json.loads(process.stdout.readline())
    return verdict["index"], verdict["status"]


def test_following_leaves_a_whole_log():
    write("live.pdn", board(1, "1. 32-28 *") + board(2, "*") + board(3, "*"))
    arguments = ["live.pdn", "--follow", "--format", "jsonl", "--db", "l.db", "--prove", "none"]
    with start("check", *arguments, stdout=subprocess.PIPE) as process:
        try:
            assert [verdict_from(process)[0] for _ in range(3)] == [1, 2, 3]
            write("next", board(1, "1. 32-28 19-23\n2. 37-32 *") + board(2, "*")).replace(
                "live.pdn"
            )
            assert verdict_from(process) == (1, "illegal")
            write("next", Path("live.pdn").read_text()[:-3] + "31-27 *").replace("live.pdn")
            assert verdict_from(process) == (2, "legal")
        finally:
            process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 130
    fresh = [(v.index, v.line, v.status, v.plies) for v in referee.check("live.pdn", prove="none")]
    assert query("l.db", 'SELECT "index", line, status, plies FROM games ORDER BY 1') == fresh
    assert query("l.db", "SELECT games, finished IS NULL FROM runs") == [(2, 0)]


def test_what_cannot_be_followed():
    for flags in (["-"], ["a.pdn", "--resume"], ["a.pdn", "--format", "html"]):
        assert "--follow watches" in call("check", "--follow", *flags).stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_standard_input_is_judged_as_it_arrives(jobs):
    arguments = ["check", "-", "--format", "jsonl", "--db", "l.db", "--prove", "none", "-j", jobs]
    with start(*arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(LEGAL.encode() + ILLEGAL[:-5].encode())
        assert verdict_from(process) == (1, "legal")
        process.stdin.write(ILLEGAL[-5:].encode())
        assert verdict_from(process) == (2, "illegal")
        process.stdin.close()
    assert query("l.db", "SELECT status, plies FROM games") == [("legal", 4), ("illegal", 2)]


class Trickle:
    def __init__(self, data, step):
        self.pieces = [data[at : at + step] for at in range(0, len(data), step)]

    def read(self, size):
        return self.pieces.pop(0) if self.pieces else b""


@pytest.mark.parametrize("step", [7, 100])
@pytest.mark.parametrize("kind", ["pdn", "json"])
def test_pauses_do_not_change_how_games_are_cut(step, kind):
    data = b"\n".join(path.read_bytes() for path in sorted(TRANSCRIPTS.glob("[c-i]*")))
    if kind == "json":
        data = b'{"moves": "32-28 19-23", "id": "}"}\n' * 9
    whole = [record.fields() for record in Reader(Trickle(data, len(data))).records()]
    arrivals = list(Reader(Trickle(data, step)).arrivals(lambda: True))
    assert [record.fields() for record in arrivals if record is not None] == whole
    assert any(arrivals[: len(arrivals) // 2])


class Slow(tasks.Task):
    def result(self, judgement):
        time.sleep(0.02 if judgement.record.index > 30 else 0)
        return judgement.record.index


def test_results_keep_coming_when_games_turn_slow(monkeypatch):
    monkeypatch.setattr(tasks, "_TURN_SECONDS", 0.1)
    inputs = Inputs([str(archive("a.pdn", 50))])
    run = Run(Plan(inputs=inputs, settings=Settings(), log=Path("l.db")))
    parts = [part.results for part in run.parts(Slow())]
    run.close()
    assert [index for part in parts for index in part] == list(range(1, 51))
    # A burst that starts at the end of a turn gets a turn of its own.
    assert max(sum(index > 30 for index in part) for part in parts) <= 2 * 6
    assert query("l.db", 'SELECT count(*) FROM games WHERE "index" = round + 0') == [(50,)]
