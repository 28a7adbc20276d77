"""No output destroys an older one."""

import os
import resource
import signal
from pathlib import Path

import pytest
from calling import call
from helpers import ILLEGAL, LEGAL, archive, run, start, wait_for, write

from referee.report import output

OLD = "an older file\n"
WRITERS = [
    "check g.pdn --no-log -o old",
    "export g.pdn -o old",
    "export g.pdn foul.pdn -o new --rejects old",
    "export g.pdn g.pdn --unique --dropped old -o new",
    "repair g.pdn -o old",
    "compare g.pdn g.pdn -o old",
    "adjudicate foul.pdn --no-log -o old",
    "adjudicate foul.pdn --no-log --certificate old",
    "tournament g.pdn --no-log -o old",
]


@pytest.fixture(autouse=True)
def files():
    for name, text in {"g.pdn": LEGAL, "foul.pdn": ILLEGAL, "old": OLD}.items():
        write(name, text)


def drafts():
    return list(Path().rglob("*.part"))


@pytest.mark.parametrize("command", WRITERS)
def test_ctrl_c_during_a_write_leaves_the_old_file(command, monkeypatch):
    usual = output.Sink.write

    def interrupted(sink, data):
        usual(sink, data)
        if data and sink.name == "old":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(output.Sink, "write", interrupted)
        assert call(*command.split()).returncode == 130
    assert (Path("old").read_text(), drafts(), Path("new").exists()) == (OLD, [], False)
    call(*command.split())
    assert (Path("old").read_text() not in ("", OLD), drafts()) == (True, [])


@pytest.mark.parametrize("rejects", ["no/such/folder.pdn", "."])
def test_a_typo_in_another_output_leaves_the_old_files(rejects):
    write("events/no-event.pdn", OLD)
    for target in (["-o", "old"], ["--by-event", "events"]):
        assert call("export", "g.pdn", *target, "--rejects", rejects).returncode == 2
    assert [Path(name).read_text() for name in ("old", "events/no-event.pdn")] == [OLD, OLD]
    assert drafts() == []


@pytest.mark.parametrize("target", [["-o", "events/no-event.pdn"], ["--by-event", "events"]])
def test_a_full_disk_leaves_the_old_file(target):
    def fill_up():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    old = write("events/no-event.pdn", OLD)
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = run("export", archive("a.pdn", 100), *target, preexec_fn=fill_up, env=env)
    assert (done.returncode, "cannot write to events/no-event.pdn" in done.stderr) == (2, True)
    assert (old.read_text(), drafts()) == (OLD, [])


def test_a_kill_leaves_the_old_file():
    os.mkfifo("endless")
    with start("export", "endless", "-o", "old") as process:
        wait_for(drafts)
        process.kill()
    assert Path("old").read_text() == OLD


def test_a_link_and_the_permissions_stay():
    Path("link").symlink_to("old")
    Path("old").chmod(0o640)
    call("export", "g.pdn", "-o", "link")
    assert Path("link").is_symlink() and "32-28" in Path("old").read_text()
    assert Path("old").stat().st_mode & 0o777 == 0o640


def test_devices_and_pipes_are_written_directly():
    assert "32-28" in run("export", "g.pdn", "-o", "/dev/stdout", "--rejects", os.devnull).stdout
    os.mkfifo("pipe")
    with start("export", "g.pdn", "-o", "pipe"):
        assert "32-28" in Path("pipe").read_text()


def test_a_stream_replaces_the_old_file_with_its_first_text():
    with output.output_to(Path("old"), streams=True) as out:
        out.write("")
        assert Path("old").read_text() == OLD
        for text in ("one", "two"):
            out.write(text)
            assert Path("old").read_text() in ("one", "onetwo")
    assert (Path("old").read_text(), drafts()) == ("onetwo", [])


@pytest.mark.parametrize("command", ["export", "tournament --no-log"])
def test_a_typo_in_one_input_leaves_the_old_file(command):
    done = call(*command.split(), "g.pdn", "typo.pdn", "-o", "old")
    assert (done.returncode, Path("old").read_text()) == (2, OLD)
    assert "typo.pdn" in done.stderr and "old is left as it is" in done.stderr
    assert call(*command.split(), "g.pdn", "typo.pdn", "-o", "new").returncode == 2
    assert Path("new").read_text()


@pytest.mark.parametrize("flag", ["--output", "--certificate"])
def test_a_decision_is_not_logged_if_its_file_cannot_be_written(flag):
    decision = ["--result", "1-1", "--reason", "agreed", "--db", "l.db"]
    assert call("adjudicate", "foul.pdn", *decision, flag, "no/such/file").returncode == 2
    assert not Path("l.db").exists()
