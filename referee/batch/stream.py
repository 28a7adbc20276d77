"""The bytes of one source."""

from typing import IO, TYPE_CHECKING

from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.messages import Message, Words

if TYPE_CHECKING:
    from referee.batch.arriving import Arriving

_PIECE = 1 << 16
_ENDING = 64


class Stream:
    """Reads up to where a file breaks off, and only then says so. `ending` is the last bytes."""

    def __init__(self, raw: IO[bytes], problem: Words | None = None, packed_size: int = 0) -> None:
        self._raw = raw
        self._arriving: Arriving | None = None
        self._failure = Unreadable("syntax", problem) if problem else None
        self._is_packed = packed_size != 0
        self._allowance = limits.UNPACKED_BYTES
        if packed_size > 0:
            by_ratio = max(limits.UNPACK_RATIO_FLOOR, packed_size * limits.UNPACK_RATIO)
            self._allowance = min(self._allowance, by_ratio)
        self.size = 0
        self.ending = b""

    def take_as_it_arrives(self) -> bool:
        """From now on a read does not wait for a slow writer. False if this is no plain pipe."""
        if not self._is_packed and not self._raw.seekable():
            from referee.batch.arriving import Arriving

            self._arriving = Arriving(self._raw)
        return self._arriving is not None

    def is_idle(self) -> bool:
        return self._arriving is not None and self._arriving.is_idle

    def read(self, size: int) -> bytes:
        pieces: list[bytes] = []
        raw = self._arriving or self._raw
        read = getattr(raw, "read1", raw.read) if self._is_packed else raw.read
        while size > 0 and self._failure is None:
            try:
                piece = read(min(size, _PIECE) if self._is_packed else size)
            except Exception as error:  # Each decompressor has its own.
                message = Message("the file breaks off here: {reason}", reason=reason_of(error))
                self._failure = Unreadable("syntax", message)
                break
            if not piece:
                break
            pieces.append(piece)
            size -= len(piece)
            self.size += len(piece)
            self.ending = (self.ending + piece[-_ENDING:])[-_ENDING:]
            if self._is_packed and self.size > self._allowance:
                message = Message(
                    "the file unpacks to more than {most:,} bytes", most=self._allowance
                )
                self._failure = Unreadable("limit", message)
            if self.is_idle():
                break
        if self._failure is not None and not pieces:
            raise self._failure
        return b"".join(pieces)


def reason_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
