"""The command line. Each command is a thin module that reads options and calls an operation."""

import gc
import io
import os
import sys
import traceback

from referee.commands.exit_codes import INTERNAL_ERROR, INTERRUPTED


def main() -> None:
    """Runs the command in `sys.argv`, and exits with its code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # For a file or a pipe, Windows would use a code page that lacks many names.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    code = _exit_code()
    gc.freeze()  # Spares Python a last collection of everything that was loaded.
    sys.exit(code)


def _read_arguments() -> list[str]:
    """Returns the arguments, with `~` expanded on Windows, where no shell does that."""
    if sys.platform == "win32":
        return [os.path.expanduser(argument) for argument in sys.argv[1:]]
    return sys.argv[1:]


def _exit_code() -> int:
    try:
        gc.disable()  # Loading makes no garbage. `collect_less_often` turns it on again.
        from referee.batch.worker_process import collect_less_often
        from referee.commands.app import run

        collect_less_often()
        run(_read_arguments())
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
