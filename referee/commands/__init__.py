"""The command line: one thin module a command."""

import gc
import io
import os
import sys
import traceback

from referee.commands.exit_codes import INTERNAL_ERROR, INTERRUPTED


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # For a file or a pipe, Windows would use a code page that lacks many names.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    code = _exit_code()
    gc.freeze()  # Spares Python a last collection of everything that was loaded.
    sys.exit(code)


def _arguments() -> list[str]:
    """On Windows no shell expands `~` or patterns. Patterns are left to `Inputs`."""
    if sys.platform == "win32":
        return [os.path.expanduser(argument) for argument in sys.argv[1:]]
    return sys.argv[1:]


def _exit_code() -> int:
    try:
        gc.disable()  # Loading makes no garbage. `collect_less_often` turns it on again.
        from referee.batch.worker_process import collect_less_often
        from referee.commands.app import run

        collect_less_often()
        run(_arguments())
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
