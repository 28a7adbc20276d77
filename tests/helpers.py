import json
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import referee
from referee.judging.detection import FileStart
from referee.judging.judge import judge
from referee.judging.settings import make_settings
from referee.notation.files.records import Record
from referee.notation.transcript import Transcript

ROOT = Path(__file__).parent.parent
TRANSCRIPTS = ROOT / "transcripts"
COMMAND = [sys.executable, "-m", "referee"]
LEGAL = '[GameType "20"]\n1. 32-28 19-23 2. 28x19 14x23 *\n'
ILLEGAL = '[GameType "20"]\n1. 32-28 19-23 2. 37-32 *\n'


def verdicts(text, **options):
    return list(referee.check_text(text, **options))


def one(text, **options):
    (verdict,) = verdicts(text, **options)
    return verdict


def fault(verdict):
    return next(f for f in verdict.findings if f.severity in ("violation", "error"))


def rules(verdict):
    return [finding.rule for finding in verdict.findings]


def tagged(moves, **tags):
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves}\n"


def judged(text, **options):
    return judge(
        Transcript(Record(text.strip())),
        make_settings(**options),
        FileStart(),
        "-",
        history=True,
    )


def run(*arguments, stdin=None, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", **options)


def start(*arguments, **options):
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | options
    return subprocess.Popen([*COMMAND, *map(str, arguments)], preexec_fn=_hear_ctrl_c, **pipes)


def _hear_ctrl_c():
    """A test run that was started in the background ignores it, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def lines_of(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def archive(name, games, illegal_at=()):
    texts = (
        f'[Round "{n}"]\n{ILLEGAL if n in illegal_at else LEGAL}\n' for n in range(1, games + 1)
    )
    return write(name, "".join(texts))


def query(db, sql):
    with closing(sqlite3.connect(db, timeout=60)) as connection:
        return connection.execute(sql).fetchall()


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return unused.getsockname()[1]


def wait_for(condition):
    give_up = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < give_up
        time.sleep(0.02)
    return value


def logged(db):
    try:
        return query(db, "SELECT count(*) FROM verdicts")[0][0] if Path(db).exists() else 0
    except sqlite3.OperationalError:
        return 0
