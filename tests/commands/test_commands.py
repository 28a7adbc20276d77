import csv
import gzip
import io
import os
import pty
import subprocess
import sys
import zipfile

import pytest
from calling import call
from helpers import (
    COMMAND,
    ILLEGAL,
    LEGAL,
    TRANSCRIPTS,
    archive,
    lines_of,
    query,
    rules,
    run,
    start,
    tagged,
    write,
)

import referee
from referee.model import limits

WARNED = tagged("32-28 1-1", GameType=20, Result="2-0")


@pytest.mark.parametrize(
    ("text", "flags", "code"),
    [
        (LEGAL, [], 0),
        (ILLEGAL + "\n" + tagged("{"), [], 1),
        (LEGAL + "\n" + tagged("{", Event="a"), [], 3),
        (WARNED, [], 0),
        (WARNED, ["--strict"], 1),
        (WARNED, ["--strict", "--ignore", "result-conflict"], 0),
        (ILLEGAL, ["--ignore", "capture-required"], 2),
        (LEGAL, ["--game", "chess"], 2),
        (LEGAL, ["--option", "majority"], 2),
        (LEGAL, ["--game", "dames", "--option", "majority=maybe"], 2),
        (LEGAL, ["--encoding", "klingon"], 2),
        (LEGAL, ["--format", "xml"], 2),
    ],
)
def test_exit_codes(text, flags, code):
    done = call("check", "-", "--no-log", *flags, stdin=text)
    assert done.returncode == code
    assert "Traceback" not in done.stderr


def test_a_bug_exits_70():
    code = "import referee.report.text as t, referee.commands as c; t.headline = None; c.main()"
    command = [COMMAND[0], "-c", code, "check", write("g.pdn", ILLEGAL), "--no-log"]
    assert subprocess.run(command, capture_output=True).returncode == 70


def test_a_missing_file_is_one_line_and_the_others_are_judged():
    done = call("check", "nope.pdn", write("g.pdn", ILLEGAL), "--no-log")
    assert (done.returncode, done.stderr) == (2, "referee: nope.pdn: no such file or folder\n")
    assert "capture-required" in done.stdout


def test_the_text_of_a_foul():
    text = call("check", write("g.pdn", ILLEGAL), "--no-log").stdout
    assert "violation[capture-required]: White had to capture: 28x19" in text
    assert "g.pdn:2:19" in text
    assert " 2 | 1. 32-28 19-23 2. 37-32 *\n   |                   ^^^^^\n" in text
    assert "[ w]" in text
    assert "art. 4.2" in text


def test_every_example_is_drawn():
    done = call("check", *TRANSCRIPTS.glob("*-disputed.*"), "--no-log", "--prove", "none")
    assert done.stdout.count("= position:") == len(list(TRANSCRIPTS.glob("*-disputed.*")))


def test_many_games_give_the_problems_and_a_summary():
    text = call("check", archive("a.pdn", 50, [7]), "--no-log").stdout
    assert text.count("a.pdn: game") == 1
    assert (
        "50 games, 198 plies: 49 legal, 1 illegal\n        1  violation  capture-required" in text
    )


def test_every_json_key_is_always_there():
    done = call(
        "check", "-", "--no-log", "--format", "jsonl", stdin=ILLEGAL + tagged("{", Event="a")
    )
    illegal, unreadable = lines_of(done)
    assert list(illegal) == list(unreadable)
    assert list(illegal["findings"][0]) == list(unreadable["findings"][0])
    assert illegal == next(referee.check_text(ILLEGAL)).to_dict()


def test_names_stay_text_in_a_terminal_and_a_spreadsheet():
    name = write(
        "g.pdn",
        f'[White "=cmd|x"] [Black "\x1b]0;x\x07\x9b\u202e"] [Event " @SUM(1)"] {ILLEGAL}'.replace(
            "\n", " "
        ),
    )
    for arguments in (["check", name], ["adjudicate", name], ["log", "games"], ["log", "show", 1]):
        output = call(*arguments).stdout
        assert "=cmd" in output
        assert not set(output) & set("\x1b\x07\x9b\u202e")
    for arguments in (["check", name], ["log", "games"]):
        (row,) = csv.DictReader(io.StringIO(call(*arguments, "--format", "csv").stdout))
        assert (row["white"], row["event"], row["status"]) == ("'=cmd|x", "' @SUM(1)", "illegal")


def test_folders_archives_and_pipes():
    write("in/a.pdn", LEGAL)
    write("in/deep/b.PDN.gz", gzip.compress(LEGAL.encode() * 2))
    write("in/game", LEGAL)
    write("in/photo.jpg", b"\xff\xd8")
    with zipfile.ZipFile("in/c.zip", "w") as packed:
        packed.writestr("x/d.pdn", LEGAL)
        packed.writestr("__MACOSX/._d.pdn", "\0")
    done = call("check", "in", "--no-log", "--format", "jsonl")
    files = ["in/a.pdn", "in/c.zip!x/d.pdn", "in/deep/b.PDN.gz", "in/deep/b.PDN.gz", "in/game"]
    assert ([v["file"] for v in lines_of(done)], done.returncode) == (files, 0)
    assert "photo.jpg" in done.stderr
    for name in ("in/c.zip", "in/deep/b.PDN.gz"):
        with open(name, "rb") as file:
            piped = subprocess.run([*COMMAND, "check", "-", "--no-log"], input=file.read())
        assert piped.returncode == 0


def test_a_file_that_breaks_off_keeps_its_games_and_says_so():
    packed = gzip.compress(archive("a.pdn", 3000).read_bytes())
    *whole, last = referee.check(write("cut.gz", packed[: len(packed) // 2]))
    assert len(whole) > 1000
    assert {verdict.status for verdict in whole} == {"legal"}
    assert "breaks off" in last.findings[0].message
    assert [v.status for v in referee.check(write("bad.zip", b"PK\x03\x04junk"))] == ["unreadable"]


def test_an_archive_that_unpacks_too_far_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "UNPACK_RATIO_FLOOR", 100_000)
    found = list(referee.check(write("bomb.gz", gzip.compress(LEGAL.encode() + b" " * 10**7))))
    assert rules(found[-1]) == ["limit"]


@pytest.mark.parametrize("command", ["check", "export", "repair", "adjudicate"])
def test_no_output_overwrites_an_input(command):
    game = write("in/g.pdn", ILLEGAL)
    os.link(game, "alias.pdn")
    done = call(command, "in", "--output", "alias.pdn")
    assert (done.returncode, game.read_text()) == (2, ILLEGAL)


def test_a_closed_pipe_ends_quietly():
    process = start(
        "check", archive("a.pdn", 5000), "--format", "jsonl", "--db", "l.db", stdout=subprocess.PIPE
    )
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)
    assert query("l.db", "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_under_the_output():
    done = call("check", write("g.pdn", LEGAL), "--no-log", "--output", "/dev/full")
    assert (done.returncode, done.stderr) == (
        2,
        "referee: cannot write to /dev/full: No space left on device\n",
    )


def test_a_progress_bar_shows_on_a_terminal():
    reader, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    # The bar waits for a run to last a while, and this test must not depend on the machine's speed.
    program = "from referee.commands import main, progress; progress._QUIET_SECONDS = 0; main()"
    command = [sys.executable, "-c", program, "check", archive("a.pdn", 5), "--no-log"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment, check=True)
    os.close(terminal)
    assert b" games " in os.read(reader, 4096)


def test_rules_moves_perft_and_version():
    assert "one-against-all" in call("rules").stdout
    dames = call("rules", "dames").stdout
    assert "capture-required  [Dujardin booklet, game 1]" in dames
    assert "lifting  [House ruling]" in dames
    assert "majority=off*|on" in dames
    assert "(unconfirmed)" in call("rules", "thai").stdout
    assert call("moves", "--game", "international", "--fen", "W:W35:B30,19").stdout == "35x24x13\n"
    assert call("moves", "--game", "international", "--fen", "W:W99").returncode == 2
    assert call("perft", "--game", "english", 4).stdout == "1469\n"
    build = os.environ.get("REFEREE_EXPECTED_BUILD", "")
    assert call("--version").stdout.startswith(f"referee {referee.__version__} ({build}")


def test_the_library_fails_at_once_and_logs_only_on_request(tmp_path):
    with pytest.raises(referee.RefereeError, match="no such file"):
        referee.check("nope.pdn")
    with pytest.raises(referee.RefereeError, match="no game"):
        referee.check_text(LEGAL, game="chess")
    assert [v.status for v in referee.check_text(LEGAL)] == ["legal"]
    assert list(tmp_path.iterdir()) == []
    list(referee.check_text(LEGAL, db="l.db"))
    assert query("l.db", "SELECT file, status FROM games") == [("-", "legal")]


def test_the_text_of_many_findings_on_one_line_takes_linear_work(monkeypatch):
    from referee.report import text

    looked_at, unsafe = [], text.UNSAFE

    class Counting:
        def sub(self, replacement, line):
            looked_at.append(len(line))
            return unsafe.sub(replacement, line)

    monkeypatch.setattr(text, "UNSAFE", Counting())
    game = tagged("1. 32-28 " + "(1. 31-22) " * 300 + "*", GameType=20)
    shown = call("check", "-", "--no-log", "--prove", "none", stdin=game).stdout
    assert shown.count("^^^^^") == len(looked_at) == 300
    assert max(looked_at) < 300


def test_the_round_is_the_last_column():
    rows = call("check", archive("a.pdn", 1), "--no-log", "--format", "csv").stdout.splitlines()
    assert (rows[0].endswith('"warnings","round"'), rows[1].endswith(',"1"')) == (True, True)


def test_a_file_in_place_of_a_command_suggests_check():
    done = run(write("my game.pdn", LEGAL), "--strict")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.endswith("run: referee check 'my game.pdn' --strict\n")


def test_perft_counts_the_replies_to_each_move():
    # The sheep have nine steps, and then the wolf on 18 has four.
    done = call("perft", 2, "--game", "wolf-and-sheep", "--position", "W:W46-50:B18")
    assert done.stdout == "36\n"
