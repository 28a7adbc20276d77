import os
import resource
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from calling import call
from helpers import (
    ILLEGAL,
    LEGAL,
    TRANSCRIPTS,
    archive,
    lines_of,
    logged,
    query,
    run,
    start,
    tagged,
    write,
)

import referee
from referee.log import schema
from referee.log.database import Log
from referee.log.queries import Queries

RELEASED_LOGS = sorted(Path(__file__).parent.with_name("logs").glob("format-*.sql"))
MANY = 24_000


def log(*arguments):
    return lines_of(call("log", *arguments, "--db", "l.db", "--format", "jsonl"))


def assert_whole(games):
    assert query("l.db", "PRAGMA integrity_check") == [("ok",)]
    places = (
        'SELECT count(*), count(DISTINCT "index"), max("index"), count(transcript) FROM all_games'
    )
    assert query("l.db", places) == [(games,) * 4]


def test_any_verdict_comes_back_whole_and_can_be_given_again():
    write("odd.pdn", "Title\n\n1. 11-15 23-19 *\n\n1. 11-14 *  " + tagged("{", Event="a"))
    given = list(referee.check([*sorted(TRANSCRIPTS.glob("[cls]*")), "odd.pdn"], db="l.db"))
    with Log(Path("l.db")) as opened:
        queries = Queries(opened)
        for number, verdict in enumerate(given, 1):
            assert queries.verdict(number)[0] == verdict
            assert queries.submission(number).judged().verdict() == verdict


def test_a_file_checked_again_is_stored_once_and_the_newest_verdict_counts():
    game = write("g.pdn", tagged("32x21", FEN="W:W32,35:B1,19,27,30", GameType=20))
    call("check", game, "--db", "l.db")
    call("check", game.absolute(), "--db", "l.db", "--game", "dames")
    assert query("l.db", "SELECT count(*) FROM transcripts") == [(1,)]
    assert query("l.db", "SELECT run, game, status FROM games") == [(2, "dames", "legal")]
    assert query("l.db", "SELECT run, rule FROM findings") == [(2, "reading-dependent")]
    assert query("l.db", "SELECT id, legal, illegal FROM runs") == [(1, 0, 1), (2, 1, 0)]
    assert query("l.db", "PRAGMA journal_mode") == [("delete",)]


def test_queries():
    games = [
        f'[White "Zoé O\'Hara"]\n[Event "Open"]\n{LEGAL}',
        ILLEGAL,
        LEGAL.replace("32-28", "3228"),
    ]
    call("check", write("a.pdn", "".join(games)), write("b.pdn", ILLEGAL), "--db", "l.db")

    def ids(*filters):
        return [game["id"] for game in log("games", *filters)]

    assert ids("--player", "zoe o'") == ids("--event", "open") == [1]
    assert ids("--status", "illegal") == ids("--rule", "capture-required") == [2, 4]
    assert ids("--file", "b.pdn") == [4]
    assert ids("--player", "%") == []
    assert [(game["group"], game["id"]) for game in log("duplicates")] == [(1, 1), (1, 3)]
    assert (log("totals")[0]["legal"], log("runs")[0]["games"]) == (2, 4)
    assert log("show", 2)[0]["findings"][0]["proof"]["result"] == "confirmed"
    assert call("log", "show", 99, "--db", "l.db").returncode == 2


def test_forgetting_gives_space_back_and_spares_other_runs():
    call("check", archive("a.pdn", 8_000), "--db", "l.db")
    call("check", archive("b.pdn", 2), "--db", "l.db")
    before = os.path.getsize("l.db")
    assert call("log", "forget", 1, 7, "--db", "l.db").returncode == 2
    assert logged("l.db") == 8_002
    assert call("log", "forget", 1, "--db", "l.db").returncode == 0
    assert os.path.getsize("l.db") < before / 2
    assert_whole(2)


def test_a_failing_log_never_hides_the_verdicts(tmp_path, monkeypatch):
    game = write("g.pdn", ILLEGAL)
    for db in (write("junk.db", "not a database " * 99), tmp_path, "g.pdn/l.db"):
        done = call("check", game, "--db", db)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        assert "capture-required" in done.stdout
    monkeypatch.setenv("XDG_DATA_HOME", str(game.absolute()))
    done = call("check", game)
    assert (done.returncode, done.stderr.startswith("referee: warning:")) == (1, True)


@pytest.mark.parametrize("change", ["PRAGMA user_version = 999", "PRAGMA application_id = 1"])
def test_a_newer_or_foreign_database_is_refused_untouched(change):
    call("check", write("g.pdn", LEGAL), "--db", "l.db")
    query("l.db", change)
    before = Path("l.db").read_bytes()
    assert call("check", "g.pdn", "--db", "l.db").returncode == 2
    assert call("log", "forget", 1, "--db", "l.db").returncode == 2
    assert Path("l.db").read_bytes() == before


def test_every_format_has_a_sample():
    assert len(RELEASED_LOGS) == len(schema.MIGRATIONS)


@pytest.mark.parametrize("sample", RELEASED_LOGS, ids=lambda path: path.stem)
@pytest.mark.parametrize("later", [[], ["ALTER TABLE sources ADD COLUMN later TEXT"]])
def test_a_released_log_opens_whole(sample, later, monkeypatch):
    monkeypatch.setattr(schema, "MIGRATIONS", schema.MIGRATIONS + later)
    with closing(sqlite3.connect("l.db")) as connection:
        connection.executescript(sample.read_text("utf-8"))
    list(referee.check_text(LEGAL, db="l.db"))
    assert query("l.db", "PRAGMA user_version") == [(len(schema.MIGRATIONS),)]
    assert query("l.db", "SELECT status FROM games") == [("legal",), ("illegal",), ("legal",)]
    with Log(Path("l.db")) as opened:
        assert Queries(opened).verdict(2)[0].findings[0].legal == ("28x19",)


def restored(name):
    with closing(sqlite3.connect("l.db")) as connection:
        connection.executescript(RELEASED_LOGS[0].with_name(name).read_text("utf-8"))


def results_ruled_on():
    texts = query("l.db", "SELECT transcript FROM rulings GROUP BY hash ORDER BY min(id)")
    return [referee.adjudicate(text, db="l.db", prove="none").result for (text,) in texts]


def test_the_rulings_of_format_2_are_in_force():
    """A decision, an appeal and a refused claim; then a claim on time and a refused claim."""
    restored("ruled-in-format-2.sql")
    before = query("l.db", "SELECT * FROM rulings")
    states = [row["state"] for row in log("rulings")]
    assert states == ["replaced", "in-force", "no-effect", "in-force", "no-effect"]
    assert results_ruled_on() == ["1-1", "2-0"]
    assert [row[:-3] for row in query("l.db", "SELECT * FROM rulings LIMIT 5")] == before
    assert log("withdraw", 2)[0]["ruling"]["logged"]["in_force"] == [1]
    assert results_ruled_on() == ["0-2", "2-0"]


def test_a_withdrawal_of_format_3_holds():
    restored("format-3.sql")
    assert [row["state"] for row in log("rulings")] == ["in-force", "withdrawn"]
    assert results_ruled_on() == ["0-2"]


def test_a_log_of_format_4_keeps_its_fingerprints_its_conflict_and_its_stored_moves():
    restored("format-4.sql")
    rows = log("rulings")
    assert [(row["state"], row["conflicts_with"]) for row in rows] == [
        ("replaced", [3]),
        ("withdrawn", []),
        ("in-force", [1]),
        ("in-force", []),
    ]
    assert (rows[0]["fingerprint"], rows[1]["withdrawn_by"]) == (
        "efc3b472a7b4435468d2d6cb4325bf9e",
        "Arbiter A",
    )
    ((claimed_on,),) = query("l.db", "SELECT transcript FROM rulings WHERE id = 4")
    assert (
        referee.adjudicate(f"{claimed_on} {{a comment}}", db="l.db", prove="none").result == "1-1"
    )


def test_a_ruling_of_format_3_follows_its_corrected_record():
    restored("format-3.sql")
    ((text,),) = query("l.db", "SELECT transcript FROM rulings WHERE id = 1")
    path = write("g.pdn", text.replace("Ann", "Cy").replace("Bob", "Ann").replace("Cy", "Bob"))
    (event,) = referee.tournament(path, db="l.db")
    assert [(row.player, row.points) for row in event.standings] == [("Bob", 2), ("Ann", 0)]


def test_a_log_of_format_1_takes_rulings():
    restored("format-1.sql")
    referee.adjudicate(LEGAL, result="0-2", reason="late", db="l.db", prove="none")
    assert results_ruled_on() == ["0-2"]


def test_a_failed_migration_changes_nothing(monkeypatch):
    list(referee.check_text(LEGAL, db="l.db"))
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DROP VIEW games;\nnonsense"])
    with pytest.raises(referee.RefereeError):
        Log(Path("l.db"))
    assert query("l.db", "SELECT count(*) FROM games") == [(1,)]


def test_two_runs_share_a_log():
    runs = [start("check", archive(f"{n}.pdn", 4_000), "--db", "l.db", "-j", 1) for n in "ab"]
    assert [process.wait() for process in runs] == [0, 0]
    assert query("l.db", "SELECT games, finished IS NULL FROM runs") == [(4_000, 0)] * 2


@pytest.mark.parametrize(
    ("how", "jobs"), [(signal.SIGINT, 1), (signal.SIGINT, 2), (signal.SIGKILL, 2)]
)
@pytest.mark.slow
def test_resuming_after_a_signal(how, jobs):
    command = ["check", archive("a.pdn", MANY, [5]), "--db", "l.db", "--format", "jsonl"]
    # Nobody reads the output, so the run cannot finish before the signal.
    with start(*command, "-j", jobs, stdout=-1, start_new_session=True) as process:
        while not logged("l.db"):
            process.stdout.read(100_000)
        os.killpg(process.pid, how) if how == signal.SIGINT else process.kill()
        errors = process.communicate()[1]
    assert b"Traceback" not in errors
    assert process.returncode == (130 if how == signal.SIGINT else -how)
    done = logged("l.db")
    assert done < MANY
    assert_whole(done)

    resumed = call(*command, "--resume")
    assert [v["index"] for v in lines_of(resumed)] == list(range(done + 1, MANY + 1))
    assert resumed.returncode == 1
    assert_whole(MANY)
    assert query("l.db", "SELECT finished IS NULL FROM runs") == [(0,)]


@pytest.mark.slow
def test_resuming_after_a_full_disk():
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6_000_000, 6_000_000))

    command = ["check", archive("a.pdn", MANY), "--db", "l.db", "-j", 1]
    done = run(*command, preexec_fn=small_disk)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"{MANY:,} legal" in done.stdout
    assert 0 < logged("l.db") < MANY
    assert_whole(logged("l.db"))
    assert call(*command, "--resume").returncode == 0
    assert_whole(MANY)


def test_resuming_judges_a_changed_game_again_and_writes_a_whole_report():
    command = ["check", "a.pdn", "--db", "l.db", "--format", "jsonl"]
    archive("a.pdn", 5, [2])
    call(*command)
    archive("a.pdn", 6, [2, 4])
    assert "3 games already" in call(*command, "--resume", "--output", "out").stderr
    assert Path("out").read_text() == call(*command[:2], "--no-log", *command[4:]).stdout
    assert_whole(6)
