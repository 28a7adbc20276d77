"""Remembers every file that a command reads, so that none of its outputs replaces one.

Whatever opens a user's file calls `note_input`, and whatever replaces a file asks `is_input`.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# A path, or the descriptor of an open file.
File = str | os.PathLike[str] | int

_noted: ContextVar[set[tuple[int, int]] | None] = ContextVar("inputs", default=None)


@contextmanager
def noting_inputs() -> Iterator[None]:
    """Collects the inputs of one command or library call, as a context manager or a decorator."""
    outer = _noted.get()
    token = _noted.set(set() if outer is None else outer)
    try:
        yield
    finally:
        _noted.reset(token)


def note_input(file: File) -> None:
    """Notes that the running command reads this file."""
    noted = _noted.get()
    if noted is not None and (identity := _identify(file)) is not None:
        noted.add(identity)


def is_input(file: File) -> bool:
    """Returns whether the running command has read this file, under any name."""
    return _identify(file) in (_noted.get() or ())


def _identify(file: File) -> tuple[int, int] | None:
    """Returns the device and inode of a regular file, or None for anything else."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
