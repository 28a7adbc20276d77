"""No command replaces a file that it reads."""

import os
from pathlib import Path

import pytest
from calling import call
from helpers import LEGAL, write

from referee.model.errors import RefereeError
from referee.model.inputs import note_input, noting_inputs
from referee.report.output import output_to, rewrite_input


@pytest.mark.parametrize("target", ["club.toml", "base.toml", "link.toml", "a.pdn"])
@pytest.mark.parametrize(
    "command", ["check", "export", "repair", "adjudicate", "tournament", "compare a.pdn"]
)
def test_a_rule_book_and_its_parent_are_inputs(command, target):
    write("a.pdn", LEGAL)
    write("base.toml", 'extends = "international"\n')
    write("club.toml", 'extends = "base.toml"\n')
    os.link("base.toml", "link.toml")
    before = Path(target).read_bytes()
    done = call(*command.split(), "a.pdn", "--game", "club.toml", "--output", target)
    assert (done.returncode, f"{target} is an input" in done.stderr) == (2, True)
    assert Path(target).read_bytes() == before


def test_a_log_is_an_input():
    call("check", write("a.pdn", LEGAL), "--db", "log.db")
    done = call("log", "export", "--db", "log.db", "--output", "log.db")
    assert (done.returncode, Path("log.db").read_bytes()[:6]) == (2, b"SQLite")


def test_a_file_that_is_read_after_the_output_is_opened_is_kept():
    path = Path(write("late.csv", "kept"))
    with pytest.raises(RefereeError, match="is an input"), noting_inputs(), output_to(path) as out:
        out.write("new")
        note_input(path)
    assert path.read_text() == "kept"


def test_a_file_that_changed_meanwhile_is_not_rewritten():
    path = Path(write("games/a.pdn", "theirs"))
    with pytest.raises(RefereeError, match="changed meanwhile"):
        rewrite_input(path, b"as it was read", b"ours")
    assert (os.listdir("games"), path.read_text()) == (["a.pdn"], "theirs")
