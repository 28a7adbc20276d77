"""Files checked again, runs resumed, uploads that break off, and what Windows does otherwise."""

import io
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from calling import call
from helpers import COMMAND, ILLEGAL, LEGAL, archive, lines_of, query, write

import referee
from referee.batch.run import Plan, Run
from referee.batch.tasks import Verdicts
from referee.judging.settings import Settings
from referee.log import rulings
from referee.log.database import Log
from referee.log.logbook import Logbook
from referee.log.queries import Filter, Queries
from referee.model.errors import NotLogged
from referee.model.language import in_language
from referee.notation.files.sources import Inputs
from referee.operations.adjudicate import reopen_ruling
from referee.operations.log import list_logged_rulings
from referee.report import output
from referee.report.ruling_sheet import sheet_rows

LOGS = Path(__file__).parent.with_name("logs")


def check(*arguments):
    return call("check", *arguments, "--db", "l.db", "--format", "jsonl", "--prove", "none")


def shown():
    return query("l.db", 'SELECT file, "index", status FROM games ORDER BY 1, 2, id')


def zipped(name, members):
    with zipfile.ZipFile(name, "w") as packed:
        for member in members:
            packed.writestr(member, LEGAL)
    return name


def load(sample, db="l.db"):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript((LOGS / sample).read_text("utf-8"))


def steps(log, work):
    """SQLite's own count of what it does, which a busy machine does not change."""
    ticks = []
    log.connection.set_progress_handler(lambda: ticks.append(1), 100)
    work()
    return len(ticks)


def test_a_file_checked_again_shows_only_the_games_that_it_still_has():
    check(archive("a.pdn", 3, [3]), zipped("b.zip", ["x.pdn", "y.pdn"]))
    check(archive("a.pdn", 1), zipped("b.zip", ["y.pdn"]))
    assert shown() == [("a.pdn", 1, "legal"), ("b.zip!y.pdn", 1, "legal")]
    assert query("l.db", "SELECT * FROM findings") == []
    call("log", "forget", 2, "--db", "l.db")
    assert len(shown()) == 5


def test_an_interrupted_check_hides_only_the_games_that_it_reached():
    check(archive("a.pdn", 100))
    with closing(referee.check("a.pdn", db="l.db")) as verdicts:
        next(verdicts)
    runs = dict(query("l.db", "SELECT run, count(*) FROM games GROUP BY 1"))
    assert runs[1] + runs[2] == 100


def test_each_text_is_a_file_of_its_own():
    list(referee.check_text(ILLEGAL, db="l.db", prove="none"))
    list(referee.check_text(LEGAL, db="l.db"))
    call("check", "-", "--db", "l.db", stdin=LEGAL)
    assert shown() == [("-", 1, "illegal"), ("-", 1, "legal"), ("-", 1, "legal")]


def test_a_released_log_with_files_checked_again_is_put_right():
    load("rechecked-in-format-1.sql")
    before = query("l.db", "SELECT id, status, transcript FROM all_games")
    Log(Path("l.db")).close()
    assert query("l.db", "SELECT id, status, transcript FROM all_games") == before
    assert shown() == [("-", 1, "illegal"), ("-", 1, "legal"), ("games.pdn", 1, "legal")]


def test_resuming_judges_again_when_a_grown_file_shows_another_variant():
    opening = "1. c3-d4 f6-g5 *\n\n"
    (first,) = lines_of(check(write("a.pdn", opening)))
    men_capture_only_forwards = "1. c3-d4 f6-e5 2. d4xf6 b6-a5 3. a3-b4 a5xc3 *\n\n"
    write("a.pdn", opening + "1. 11-15 23-19 2. 8-11 22-17 *\n\n" * 3 + men_capture_only_forwards)
    check("a.pdn", "--resume")
    fresh = [(verdict.game,) for verdict in referee.check("a.pdn", prove="none")]
    assert query("l.db", 'SELECT game FROM games ORDER BY "index"') == fresh
    assert fresh[0] != (first["game"],)


def test_resuming_drops_the_games_of_a_deleted_file():
    write("in/a.pdn", LEGAL)
    gone = write("in/b.pdn", ILLEGAL)
    check("in")
    gone.unlink()
    assert check("in", "--resume").returncode == 0
    assert shown() == [("in/a.pdn", 1, "legal")]


def test_two_resumed_runs_at_once_log_each_game_once():
    archive("in/a.pdn", 2)
    check("in")
    archive("in/a.pdn", 60, [50])
    archive("in/b.pdn", 30, [1])
    plan = Plan(
        inputs=Inputs(["in"]), settings=Settings(prove="none"), log=Path("l.db"), resume=True
    )
    runs = [Run(plan) for _ in range(2)]
    for _ in zip(*(run.parts(Verdicts()) for run in runs), strict=True):
        pass
    for run in runs:
        run.close()
        assert (run.is_resumed, run.log_error, run.tally.statuses.total()) == (True, None, 90)
    assert query("l.db", "SELECT games, illegal FROM runs") == [(90, 2)]
    assert query("l.db", "SELECT count(*) FROM all_findings") == [(2,)]


def test_resuming_many_files_takes_few_commits_and_keeps_the_order(monkeypatch):
    for number in range(10, 50):
        archive(f"in/{number}.pdn", 1)
    check("in")
    archive("in/20.pdn", 2, [2])
    commits, transaction = [], Log.transaction
    monkeypatch.setattr(Log, "transaction", lambda log: commits.append(1) or transaction(log))
    check("in", "--resume", "--output", "out")
    assert len(commits) < 10
    assert Path("out").read_text() == check("in").stdout


def test_listing_games_is_linear_in_the_runs():
    def cost_after(runs):
        for _ in range(runs):
            list(referee.check(archive("a.pdn", 5), db="l.db"))
        with Log(Path("l.db")) as log:
            return steps(log, lambda: list(Queries(log).games(Filter())))

    assert 5 * cost_after(15) > cost_after(45)


@contextmanager
def as_a_mere_reader_of(folder, folder_mode=0o555):
    is_root = os.geteuid() == 0
    for path in folder.iterdir():
        path.chmod(0o555)
    folder.chmod(folder_mode)
    if is_root:
        os.seteuid(65534)
    try:
        yield
    finally:
        if is_root:
            os.seteuid(0)
        folder.chmod(0o755)


@pytest.mark.parametrize("state", ["current", "released", "write-ahead", "unmerged"])
def test_a_log_in_a_read_only_folder_can_be_queried(state):
    load("format-1.sql")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if state == "current":
            Log(Path("l.db")).close()
        if state == "write-ahead":
            query("l.db", "PRAGMA journal_mode = WAL")
        if state == "unmerged":
            with closing(sqlite3.connect("l.db", isolation_level=None)) as older:
                older.executescript("PRAGMA journal_mode = WAL; UPDATE run_log SET version = 'x'")
                shutil.copy("l.db-wal", folder)
                shutil.copy("l.db", folder)
        else:
            shutil.copy("l.db", folder)
        with as_a_mere_reader_of(folder), Log(folder / "l.db", create=False) as log:
            assert [game["status"] for game in Queries(log).games(Filter())] == ["legal", "illegal"]
            with pytest.raises(referee.RefereeError, match="readonly"):
                Queries(log).forget([1])


@pytest.mark.parametrize("create", [False, True])
def test_a_protected_log_is_left_with_no_files_beside_it(create):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        Log(folder / "l.db").close()
        with as_a_mere_reader_of(folder, folder_mode=0o777):
            if create:
                with pytest.raises(referee.RefereeError, match="write-protected"):
                    Log(folder / "l.db")
            else:
                with Log(folder / "l.db", create=False) as log:
                    assert list(Queries(log).runs()) == []
        assert [path.name for path in folder.iterdir()] == ["l.db"]


def test_a_ruling_is_logged_once_and_comes_back_whole():
    check(write("g.pdn", ILLEGAL))
    text = "\n" * 6 + ILLEGAL
    given = [referee.adjudicate(text, arbiter=name, db="l.db") for name in ("Ann", "Ann", "Bob")]
    with Log(Path("l.db")) as log:
        Queries(log).forget([1])
        logged = rulings.fetch_given(log, 1)
        assert [row["arbiter"] for row, _ in list_logged_rulings(log)] == ["Ann", "Bob"]
        assert list(list_logged_rulings(log, player="nobody")) == []
        with pytest.raises(NotLogged):
            rulings.fetch_ruling(log, 3)
    found = reopen_ruling(Logbook(Path("l.db")), "1")
    with in_language("fr"):
        assert found.ruling.to_dict()["findings"] == given[0].to_dict()["findings"]
        assert sheet_rows(found.ruling) == sheet_rows(given[0])
    assert (found.ruling, found.ruling.verdict.numbering) == (given[0], given[0].verdict.numbering)
    assert (found.record.text, found.record.line) == (ILLEGAL.strip(), 7)
    assert (logged.profile.game.settings.game, logged.arbiter) == ("international", "Ann")


def test_on_windows_a_path_that_exists_is_no_pattern(monkeypatch):
    for name in ("game[1].pdn", "game1.pdn"):
        write(name, LEGAL)
    monkeypatch.setattr(sys, "platform", "win32")
    assert Inputs(["game[1].pdn"]).files == ["game[1].pdn"]
    assert Inputs(["game*.pdn"]).files == ["game1.pdn", "game[1].pdn"]
    assert Inputs(["other*.pdn"]).missing


def test_on_windows_nul_may_take_two_outputs(monkeypatch):
    monkeypatch.setattr(os, "devnull", "nul")
    output.protect_inputs(Path("NUL"), Path("NUL"))
    with pytest.raises(referee.RefereeError, match="two different outputs"):
        output.protect_inputs(Path("a"), Path("a"))


def test_redirected_output_is_utf_8():
    game = write("g.pdn", f'[White "Шутилкин"]\n{LEGAL}')
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*COMMAND, "check", game, "--no-log"], stdout=-1, env=environment)
    assert "Шутилкин" in done.stdout.decode()


def test_line_ends_in_data_are_not_doubled(monkeypatch):
    as_on_windows = io.TextIOWrapper(io.BytesIO(), newline="\r\n")
    monkeypatch.setattr(sys, "stdout", as_on_windows)
    with output.output_to(None, is_data=True) as out:
        out.write("a\r\nb")
    assert as_on_windows.buffer.getvalue() == b"a\r\nb"


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Партия", "cp866"), ("Партия", "cp1251"), ("Партия", "utf-8"), ("Défi à Genève", "cp437")],
)
def test_names_in_an_old_zip(name, encoding):
    raw = name.encode(encoding)
    stand_in = "Q" * len(raw)
    packed = Path(zipped("a.zip", [f"{stand_in}.pdn"]))
    packed.write_bytes(packed.read_bytes().replace(stand_in.encode(), raw))
    assert [verdict.file for verdict in referee.check("a.zip")] == [f"a.zip!{name}.pdn"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_members_of_one_name_are_both_kept():
    check(zipped("a.zip", ["g.pdn", "g.pdn"]))
    assert [file for file, *_ in shown()] == ["a.zip!g (2).pdn", "a.zip!g.pdn"]


def test_folders_and_zips_give_their_json_files():
    write("in/a.json", "{}")
    write("in/b.JSONL", "{}")
    zipped("in/c.zip", ["d.json"])
    labels = [source.label for source in Inputs(["in"]).sources()]
    assert labels == ["in/a.json", "in/b.JSONL", "in/c.zip!d.json"]
