"""Bytes to text: a BOM, else strict UTF-8, else the likeliest of three code pages."""

import codecs
import re
from collections.abc import Iterator
from typing import Protocol

from referee.model.errors import RefereeError, Unreadable
from referee.model.messages import Message
from referee.notation.foreign import binary_format, text_format

CODE_PAGES = ("cp1252", "cp1251", "cp866")
_BLOCK = 1 << 20
_SNIFFED = 4096
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_TAG = re.compile(rb'\[\w+ +"[^"\n]*"\]')
UNDECODED = re.compile("[\ud800-\udfff]")


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def known_encoding(name: str) -> str:
    try:
        b"1".decode(name, "replace")
    except (LookupError, ValueError):
        raise RefereeError(f"no such text encoding: {name}") from None
    return codecs.lookup(name).name


class Decoder:
    """Reads one file as text. Bytes that are not UTF-8 stay as surrogates until `repair`.

    That is left until a game is cut out, because files are often joined from several sources.
    """

    def __init__(self, stream: Readable, encoding: str | None = None) -> None:
        self._stream = stream
        self._given = encoding
        self._code_page = ""
        self.encoding = encoding or "utf-8"

    def blocks(self) -> Iterator[str]:
        block = self._stream.read(_BLOCK)
        _refuse(binary_format(block))
        if self._given is None:
            self.encoding = _sniff(block[:_SNIFFED])
        errors = "surrogateescape" if self.encoding == "utf-8" else "replace"
        decoder = codecs.getincrementaldecoder(self.encoding)(errors)
        try:
            _refuse(text_format(block[:_SNIFFED].decode(self.encoding, "replace")))
            while block:
                yield decoder.decode(block)
                block = self._stream.read(_BLOCK)
            yield decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise Unreadable(
                "syntax",
                Message(
                    "the file is not {encoding}: {error}", encoding=self.encoding, error=str(error)
                ),
            ) from None

    def repair(self, game: str, context: str) -> tuple[str, str]:
        """The text and encoding of a game that is not UTF-8. `context` is what follows it."""
        if self._given is not None or self.encoding != "utf-8":
            return UNDECODED.sub("\ufffd", game), self.encoding
        if not self._code_page:
            lines = [line for line in (game + context).splitlines() if UNDECODED.search(line)]
            self._code_page = _likeliest_code_page(_original("\n".join(lines)))
        return _original(game).decode(self._code_page, "replace"), self._code_page


def _refuse(foreign_format: Message | None) -> None:
    if foreign_format is not None:
        raise Unreadable("syntax", foreign_format)


def _original(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _sniff(head: bytes) -> str:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # UTF-16 with no BOM: PDN is mostly ASCII, so every other byte is zero.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 4 > 1 and min(even, odd) <= len(head) // 40:
        return "utf-16-le" if odd > even else "utf-16-be"
    text = head.rstrip(b"\0")
    is_noisy = len(_CONTROL.findall(text)) > max(2, len(text) // 20) or (head and not text)
    if is_noisy and not _TAG.match(text.lstrip(b"\xef\xbb\xbf \t\r\n")):
        raise Unreadable("syntax", Message("this is a binary file, not a transcript"))
    return "utf-8"


def _likeliest_code_page(sample: bytes) -> str:
    import chardet

    guess = chardet.detect(sample, include_encodings=CODE_PAGES, compat_names=False)["encoding"]
    name = codecs.lookup(guess).name if guess else ""
    return name if name in CODE_PAGES else CODE_PAGES[0]
