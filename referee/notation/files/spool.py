"""Keeps games that are too long for memory in a temporary file.

This module is not compiled, because a compiled `Spool` could have no weak reference.
"""

import tempfile
import weakref
from collections.abc import Iterator
from typing import NamedTuple

_PIECE_BYTES = 1 << 16


class Spool:
    """A temporary file for games that are too long for memory. It is deleted with this object."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self.size = 0

    def append(self, data: bytes) -> None:
        self._file.seek(self.size)
        self.size += self._file.write(data)

    def read(self, start: int, end: int) -> bytes:
        self._file.seek(start)
        return self._file.read(end - start)


class Spooled(NamedTuple):
    """Where one game's bytes lie in a `Spool`."""

    spool: Spool
    start: int
    end: int

    def pieces(self) -> Iterator[bytes]:
        for at in range(self.start, self.end, _PIECE_BYTES):
            yield self.spool.read(at, min(self.end, at + _PIECE_BYTES))
