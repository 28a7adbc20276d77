"""The bytes of one source, which may be compressed, or a pipe that is still being written."""

import gzip
import io
import os
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, Queue
from typing import IO, Any, cast

from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.messages import Message, Words

_PIECE_BYTES = 1 << 16
_PACKED_PIECE_BYTES = 1 << 13
_ENDING_BYTES = 64
_PIECES_AHEAD = 64
# A writer that is slower than this is not waited for.
_WAIT_SECONDS = 0.3
_BZIP2 = re.compile(rb"BZh[1-9]")
# An xz file says how much memory it wants. The highest preset needs 65 MiB.
_XZ_MEMORY = 1 << 28


class Stream:
    """Reads a source's bytes. If the file is damaged, it first returns all that comes before.

    The next `read` then raises `Unreadable`. `size` counts the bytes read, and `ending` has the
    last few.
    """

    def __init__(self, raw: IO[bytes], problem: Words | None = None, packed_size: int = 0) -> None:
        self._raw = raw
        self._pipe: _PipeReader | None = None
        self._failure = Unreadable("syntax", problem) if problem else None
        self._is_packed = packed_size != 0
        self._most_bytes = limits.UNPACKED_BYTES
        if packed_size > 0:
            by_ratio = max(limits.UNPACK_RATIO_FLOOR, packed_size * limits.UNPACK_RATIO)
            self._most_bytes = min(self._most_bytes, by_ratio)
        self.size = 0
        self.ending = b""

    def take_as_it_arrives(self) -> bool:
        """Stops `read` from waiting for a slow writer, and returns whether it could.

        Only a pipe that is not compressed can be read in that way.
        """
        if not self._is_packed and not self._raw.seekable():
            self._pipe = _PipeReader(self._raw)
        return self._pipe is not None

    def is_idle(self) -> bool:
        """Returns whether the last read was short because a pipe's writer had nothing more yet."""
        return self._pipe is not None and self._pipe.is_idle

    def read(self, size: int) -> bytes:
        pieces: list[bytes] = []
        raw = self._pipe or self._raw
        read = getattr(raw, "read1", raw.read) if self._is_packed else raw.read
        while size > 0 and self._failure is None:
            try:
                piece = read(min(size, _PIECE_BYTES) if self._is_packed else size)
            except Exception as error:  # Each decompressor raises its own kind.
                message = Message("the file breaks off here: {reason}", reason=reason_of(error))
                self._failure = Unreadable("syntax", message)
                break
            if not piece:
                break
            pieces.append(piece)
            size -= len(piece)
            self.size += len(piece)
            self.ending = (self.ending + piece[-_ENDING_BYTES:])[-_ENDING_BYTES:]
            if self._is_packed and self.size > self._most_bytes:
                message = Message(
                    "the file unpacks to more than {most:,} bytes", most=self._most_bytes
                )
                self._failure = Unreadable("limit", message)
            if self.is_idle():
                break
        if self._failure is not None and not pieces:
            raise self._failure
        return b"".join(pieces)


def reason_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def open_compressed(raw: IO[bytes], head: bytes) -> IO[bytes] | None:
    """Returns the contents of a gzip, bzip2 or xz file that starts with `head`, or None.

    The result is also None on a Python built without that module. The decoder then says to unpack
    the file.
    """
    if head.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.GzipFile(fileobj=raw))
    if _BZIP2.match(head):
        with suppress(ImportError):
            import bz2

            return io.BufferedReader(_Unpacker(raw, bz2.BZ2Decompressor))
    if head.startswith(b"\xfd7zX"):
        with suppress(ImportError):
            import lzma

            new_decompressor = partial(lzma.LZMADecompressor, memlimit=_XZ_MEMORY)
            return io.BufferedReader(_Unpacker(raw, new_decompressor))
    return None


class _Unpacker(io.RawIOBase):
    """Unpacks compressed streams that follow each other.

    `BZ2File` and `LZMAFile` take a damaged later stream for the end of the file, and so would lose
    its games in silence.
    """

    def __init__(self, raw: IO[bytes], new_decompressor: Callable[[], Any]) -> None:
        self._raw = raw
        self._new_decompressor = new_decompressor
        self._decompressor = new_decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = b""
        while not piece:
            packed = b""
            if self._decompressor.eof:
                packed = self._next_stream()
                if not packed:
                    return 0
                self._decompressor = self._new_decompressor()
            elif self._decompressor.needs_input:
                packed = self._raw.read(_PACKED_PIECE_BYTES)
                if not packed:
                    raise EOFError("the compressed data is cut short")
            piece = self._decompressor.decompress(packed, len(buffer))
        buffer[: len(piece)] = piece
        return len(piece)

    def _next_stream(self) -> bytes:
        """Returns the next stream's first bytes, after any zeros of padding. Empty at the end."""
        packed: bytes = self._decompressor.unused_data.lstrip(b"\0")
        while not packed and (more := self._raw.read(_PACKED_PIECE_BYTES)):
            packed = more.lstrip(b"\0")
        return packed


class _PipeReader:
    """Reads a pipe in a thread, because Windows cannot wait on a pipe with a timeout.

    `is_idle` says that the last read was short because the writer had nothing more yet.
    """

    def __init__(self, raw: IO[bytes]) -> None:
        self.is_idle = False
        self._pieces: Queue[bytes | OSError] = Queue(_PIECES_AHEAD)
        self._pieces.put(getattr(raw, "read1", raw.read)(_PIECE_BYTES))
        self._is_over = False
        # A thread that waits in the file object would hold its lock while Python exits.
        threading.Thread(target=self._read_ahead, args=(os.dup(raw.fileno()),), daemon=True).start()

    def read(self, size: int) -> bytes:
        """Returns about `size` bytes, or fewer if they are slow to come, but waits for one."""
        pieces: list[bytes] = []
        deadline, self.is_idle = None, False
        while size > 0 and not self._is_over:
            try:
                wait = _WAIT_SECONDS if deadline is None else max(0, deadline - time.monotonic())
                piece = self._pieces.get(timeout=wait)
            except Empty:
                if deadline is None:
                    continue
                self.is_idle = True
                break
            if isinstance(piece, OSError):
                raise piece
            deadline = deadline or time.monotonic() + _WAIT_SECONDS
            pieces.append(piece)
            size -= len(piece)
            self._is_over = not piece
        return b"".join(pieces)

    def _read_ahead(self, descriptor: int) -> None:
        try:
            while piece := os.read(descriptor, _PIECE_BYTES):
                self._pieces.put(piece)
            self._pieces.put(b"")
        except OSError as error:
            self._pieces.put(error)
        finally:
            os.close(descriptor)
