"""A child process in which functions are called.

The child has a pipe of its own, so its death shows as the end of that pipe. The executors of the
standard library and of loky share one pipe among their workers, and wait for ever if one is
killed halfway through sending a result.
"""

import gc
import os
import signal
import threading
import traceback
from collections.abc import Callable
from typing import Any, TypeVar, cast

Answer = TypeVar("Answer")


class WorkerDied(Exception):
    """The error for a worker that died, and whose work was lost."""


def collect_less_often() -> None:
    """Runs the garbage collector rarely: a run makes many objects but few cycles."""
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()


class WorkerProcess:
    """A child process that calls the functions sent to it, one at a time."""

    def __init__(self) -> None:
        from multiprocessing import get_context  # A run with no workers starts sooner without it.

        # Not fork: this process has an open database, and perhaps threads.
        context = get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    def call(self, work: Callable[[], Answer]) -> Answer:
        """Calls `work` in the child, and returns its answer or raises its exception."""
        try:
            self._pipe.send(work)
            answer = self._pipe.recv()
        except (EOFError, OSError):
            raise WorkerDied from None
        if isinstance(answer, Exception):
            raise answer
        return cast(Answer, answer)

    def kill(self) -> None:
        self._process.kill()
        self._process.join()

    def close(self) -> None:
        """Kills the child and closes its pipe. No thread may still be in `call`."""
        self.kill()
        self._pipe.close()


def _serve(pipe: Any) -> None:
    """Runs in the child, and answers each call from the pipe until it closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_less_often()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        while True:
            pipe.send(_call_catching(pipe.recv()))
    except (EOFError, OSError):
        return  # The run is over.


def _call_catching(work: Callable[[], object]) -> object:
    """Returns what `work` returns, or else its exception with the traceback as a note."""
    try:
        return work()
    except Exception as error:
        error.add_note(traceback.format_exc())
        return error


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    parent = parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)
