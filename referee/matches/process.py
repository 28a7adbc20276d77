"""An engine's process: lines in and out, always with a deadline, and nothing left running."""

import os
import selectors
import signal
import subprocess
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic

# More than this, in answer to one request, is a flood.
MOST_BYTES = 4_000_000
_KEPT_BYTES = 4096
_KEPT_LINES = 8
_READ_BYTES = 65536
# A dead engine's child may hold its pipes open, so silence alone does not show that it lives.
_POLL_SECONDS = 0.2
_QUIT_SECONDS = 1.0


class EngineFault(Exception):
    """The engine did not answer as it should."""


class Overdue(EngineFault):
    """The engine gave no answer in the time that it had."""


class Died(EngineFault):
    """The engine ended, or closed its output."""


class Flooded(EngineFault):
    """The engine wrote more than `MOST_BYTES` without answering."""


class Process:
    """A program that runs in a folder, with no shell. Raises `OSError` if it cannot be started."""

    def __init__(self, words: Sequence[str], folder: str | None) -> None:
        # In a session of its own, the engine and its children can be killed as one group.
        pipe = subprocess.PIPE
        self._child = child = subprocess.Popen(
            words,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            bufsize=0,
            cwd=folder,
            start_new_session=True,
        )
        assert child.stdin and child.stdout and child.stderr
        self._input, self._output, self._errors = child.stdin, child.stdout, child.stderr
        os.set_blocking(self._input.fileno(), False)
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._output, selectors.EVENT_READ)
        self._selector.register(self._errors, selectors.EVENT_READ)
        self._unsent = b""
        self._lines: deque[bytes] = deque()
        self._unfinished_line = b""
        self._latest = b""
        self._received = 0
        self._has_ended = False
        self._asked_at = monotonic()

    def send(self, *lines: str) -> None:
        """Starts a request, and drops whatever the engine wrote before it. It never blocks."""
        self._received = 0
        self._take_pending()
        self._lines.clear()
        self._unfinished_line = b""
        if not self._unsent:
            self._selector.register(self._input, selectors.EVENT_WRITE)
        self._unsent += os.fsencode("".join(f"{line}\n" for line in lines))
        self._asked_at = monotonic()
        self._write()

    def elapsed(self) -> float:
        """Returns the seconds since the last request was sent."""
        return monotonic() - self._asked_at

    def read_line(self, seconds: float) -> str:
        """Returns the next line of standard output, which is due within `seconds` of the request.

        Raises `Overdue`, `Died` or `Flooded`.
        """
        while not self._lines:
            if self._received > MOST_BYTES:
                raise Flooded
            if self._has_ended:
                raise Died
            left = seconds - self.elapsed()
            if left <= 0:
                raise Overdue
            if not self._exchange(min(left, _POLL_SECONDS)) and self._child.poll() is not None:
                self._has_ended = not self._exchange(0)
        return self._lines.popleft().decode(errors="backslashreplace")

    def last_lines(self) -> list[str]:
        """Returns the last lines that the engine wrote, on standard output and standard error."""
        lines = self._latest.decode(errors="backslashreplace").splitlines()
        return [line for line in lines if line.strip()][-_KEPT_LINES:]

    def wait(self) -> int | None:
        """Waits a moment for the engine to end. Returns its exit code, or None if it still runs."""
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_QUIT_SECONDS)
        self._take_pending()
        return self._child.returncode

    def kill(self) -> None:
        """Ends the engine and its children."""
        # macOS answers PermissionError for a group that holds only dead processes.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        for resource in (self._selector, self._input, self._output, self._errors):
            resource.close()

    def _take_pending(self) -> None:
        while self._received <= MOST_BYTES and self._exchange(0):
            pass

    def _exchange(self, seconds: float) -> bool:
        """Writes and reads what the pipes allow. Returns False if none was ready in this time."""
        ready = self._selector.select(seconds)
        for key, _ in ready:
            if key.fileobj is self._input:
                self._write()
            else:
                self._read(key)
        return bool(ready)

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[self._input.write(self._unsent) or 0 :]
        except BrokenPipeError:
            self._unsent = b""  # Reading will show that it has died.
        if not self._unsent:
            self._selector.unregister(self._input)

    def _read(self, key: selectors.SelectorKey) -> None:
        data = os.read(key.fd, _READ_BYTES)
        self._received += len(data)
        self._latest = (self._latest + data)[-_KEPT_BYTES:]
        if not data:
            self._selector.unregister(key.fileobj)
        if key.fileobj is self._output:
            self._has_ended = not data
            *lines, self._unfinished_line = (self._unfinished_line + data).split(b"\n")
            self._lines += lines
