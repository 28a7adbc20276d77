"""The command line: one thin module a command."""

import io
import sys
import traceback

INTERNAL_ERROR = 70
USAGE_ERROR = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.exit(_exit_code())


def _exit_code() -> int:
    try:
        from referee.batch.workers import collect_less_often
        from referee.commands.app import app

        collect_less_often()
        app(prog_name="referee")
    except SystemExit as done:
        return done.code if isinstance(done.code, int) else 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        # Python's own exit code for this is 1, which would say that a game is illegal.
        traceback.print_exc()
        print("referee: internal error; please report it", file=sys.stderr)
        return INTERNAL_ERROR
    return 0
