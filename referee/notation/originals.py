"""Games as their files have them, for writing them out untouched."""

import tempfile
import weakref
from collections.abc import Iterator
from typing import NamedTuple

_PIECE = 1 << 16


def file_bytes(text: str, encoding: str) -> bytes:
    """UTF-16 and UTF-32 cannot share a file with other games, so they become UTF-8."""
    if encoding.startswith("utf"):
        return text.encode("utf-8", "surrogateescape")
    return text.encode(encoding, "replace")


class Spool:
    """A temporary file for the games that are too long to hold. It lasts while one needs it."""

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
    spool: Spool
    start: int
    end: int

    def pieces(self) -> Iterator[bytes]:
        for at in range(self.start, self.end, _PIECE):
            yield self.spool.read(at, min(self.end, at + _PIECE))
