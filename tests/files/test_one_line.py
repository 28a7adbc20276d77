"""The formats that tools read, and which games the text lists."""

import csv
import io
import shutil
import subprocess
from pathlib import Path

import pytest
from calling import call
from helpers import ILLEGAL, LEGAL, write

from referee.model.messages import Message
from referee.report.csv import csv_row

WARNED = '[GameType "20"]\n[Result "2-0"]\n1. 32-28 0-2\n'


def check(*arguments):
    return call("check", *arguments, "--no-log", "--prove", "none")


def test_concise_has_a_line_for_each_finding_of_a_large_file():
    done = check(write("a.pdn", ILLEGAL + LEGAL * 30 + WARNED), "--format", "concise")
    foul, warning = done.stdout.splitlines()
    assert foul.startswith("a.pdn:2:19: violation[capture-required]: ")
    assert foul.endswith("(move 2, White: 37-32)")
    assert warning.startswith("a.pdn:6") and " warning[result-conflict]: " in warning
    assert (done.returncode, "32 games" in done.stderr) == (1, True)


def test_github_escapes_what_would_end_a_command():
    write("in/50%, a.pdn", ILLEGAL + WARNED)
    foul, warning = check("./in", "--format", "github").stdout.splitlines()
    assert foul.startswith("::error file=in/50%25%2C a.pdn,line=2,col=19,title=referee (capture-")
    assert warning.startswith("::warning file=")


@pytest.mark.parametrize("format", ["concise", "github", "csv"])
def test_no_escape_code_or_line_break_is_passed_on(format):
    text = '[Game "goose"]\n[Players "a\x1b[2J\x9b b"]\na\x1b[2J\x9b 1\na\x1b[2J\x9b 1\n'
    lines = check(write("a.txt", text), "--format", format).stdout.split("\n")
    assert "\\x1b" in "".join(lines)
    assert all(line.isprintable() for line in lines)


def test_a_csv_cell_is_safe_whatever_its_type():
    row = csv_row([Message("{name}", name="=\x1b[2J"), -1, None])
    assert next(csv.reader(io.StringIO(row))) == ["'=\\x1b[2J", "-1", ""]


def test_games_with_warnings_are_listed_when_asked():
    write("a.pdn", LEGAL * 30 + WARNED)
    assert "game 31" not in check("a.pdn").stdout
    done = check("a.pdn", "--warnings")
    assert (done.returncode, "game 31" in done.stdout, "game 30" in done.stdout) == (0, True, False)


@pytest.mark.skipif(shutil.which("vim") is None, reason="needs vim")
def test_vim_jumps_to_the_foul():
    write("my games.pdn", LEGAL + ILLEGAL)
    write("errors", check("my games.pdn", "--format", "concise").stdout)
    note_place = "call writefile([expand('%'), expand('<cWORD>')], 'place')"
    command = ["vim", "-Nu", "NONE", "-i", "NONE", "-nes", "+cfile errors", f"+{note_place}", "+q"]
    subprocess.run(command, stdin=subprocess.DEVNULL, timeout=60)
    assert Path("place").read_text().splitlines() == ["my games.pdn", "37-32"]
