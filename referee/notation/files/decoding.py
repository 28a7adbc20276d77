"""Decodes bytes into text, and names the format of a file that is no transcript.

A file has one encoding. Unless the file is plain ASCII, one call to chardet chooses it.
"""

import codecs
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Protocol

from referee.model.errors import RefereeError, Unreadable
from referee.model.messages import Message
from referee.model.patterns import pattern

# These formats are not read. Each message names one, and says what to do about it.

HTML = Message("this is an HTML page: download the games as PDN, or copy their text into a file")
_XML = Message("this is an XML file: have the program that wrote it save the games as PDN")
_PDF = Message("this is a PDF file: copy the games' text into a plain text file")
_WORD = Message("this is a Word or other office document: save it as plain text (.txt)")
_SPREADSHEET = Message("this is a spreadsheet: copy the moves into a text file, one game a line")
_TAR = Message("this is a tar archive: unpack it and check the folder, or pack it as .zip")
_PACKED = Message("this is a 7z, RAR, bzip2, xz or Zstandard archive: unpack it first")
_BINARY = Message("this is a binary file, not a transcript")
_PICTURE = Message("this is a picture: type its moves into a text file")

_SIGNATURES = (
    ((b"%PDF-",), _PDF),
    ((b"{\\rtf",), _WORD),
    ((b"7z\xbc\xaf", b"Rar!\x1a", b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"), _PACKED),
    ((b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"), _PICTURE),
)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_TAR_MARK_AT = 257
_HTML_START = pattern(
    r"<(?:!doctype\s+html|html|head|body|meta|title|div|table|span|script|h[1-6]|a\s)", re.I
)
HTML_ELEMENT = pattern(r"(?i)<[a-z]\w{0,9}\s+[\w-]{1,30}=|</(?:a|h[1-6]|table|ul|ol)>")
_COLUMN_OF_MOVES = pattern(r"(?i)(?:moves|pdn|movetext|coups|zetten|ходы)")


def _binary_format(head: bytes) -> Message | None:
    for signatures, message in _SIGNATURES:
        if head.startswith(signatures):
            return message
    if head.startswith(_OLD_OFFICE):
        return _SPREADSHEET if "Workbook".encode("utf-16-le") in head else _WORD
    return _TAR if head.startswith((b"ustar\0", b"ustar  \0"), _TAR_MARK_AT) else None


def _text_format(head: str) -> Message | None:
    if "\0" in head.strip("\0") and '"]' not in head:
        return _BINARY
    head = head.lstrip("\ufeff \t\r\n")
    if head.startswith(("<?xml", "<!--")):
        return HTML if _HTML_START.search(head) else _XML
    if _HTML_START.match(head):
        return HTML
    first_line = re.split(r"[\r\n]", head, maxsplit=1)[0]
    columns = [column.strip('" ') for column in re.split(r"[,;\t]", first_line)]
    is_table = len(columns) > 1 and all(re.fullmatch(r"[\w .]{0,30}", name) for name in columns)
    return _SPREADSHEET if is_table and any(map(_COLUMN_OF_MOVES.fullmatch, columns)) else None


def zipped_format(names: Collection[str]) -> Message | None:
    """Returns the message for a zip file whose members show an office document, or None."""
    if "xl/workbook.xml" in names:
        return _SPREADSHEET
    if "word/document.xml" in names or ("content.xml" in names and "mimetype" in names):
        return _WORD
    return None


# Decoding.

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1257", "cp866", "koi8-r"),
)
_BLOCK_BYTES = 1 << 20
_HEAD_BYTES = 4096
# The encoding is chosen from this many bytes of lines, found in at most this many blocks.
_SAMPLE_BYTES = 1 << 14
_SAMPLE_BLOCKS = 16
# One mark for each byte keeps the columns the same as in a text decoded with `surrogateescape`.
_MARK_EACH_BYTE = "referee-mark-each-byte"


def _mark_each_byte(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return "\ufffd" * (error.end - error.start), error.end


codecs.register_error(_MARK_EACH_BYTE, _mark_each_byte)


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def known_encoding(name: str) -> str:
    """Returns Python's name for a text encoding. Raises `RefereeError` if it is unknown."""
    try:
        b"1".decode(name, "replace")
    except (LookupError, ValueError):
        raise RefereeError(f"no such text encoding: {name}") from None
    return codecs.lookup(name).name


class Decoder:
    """Decodes one file. A byte that does not decode becomes U+FFFD.

    ASCII reads the same in every code page, so the choice waits for the first block with other
    bytes. A pipe is thus never read further ahead than its writer has got.
    """

    def __init__(self, stream: Readable, encoding: str | None = None) -> None:
        self._stream = stream
        self._is_chosen = encoding is not None
        self.encoding = encoding or "utf-8"

    def blocks(self) -> Iterator[str]:
        """Yields a transcript's text in blocks. Raises `Unreadable` for any other kind of file."""
        blocks = self.text_blocks()
        first = next(blocks)
        _refuse(_text_format(first[:_HEAD_BYTES]))
        yield first
        yield from blocks

    def text_blocks(self) -> Iterator[str]:
        """Yields the text, a block at a time. Raises `Unreadable` if the file is not text."""
        block = self._stream.read(_BLOCK_BYTES)
        _refuse(_binary_format(block))
        while block and not self._is_chosen and block.isascii() and b"\0" not in block:
            yield block.decode("ascii")
            block = self._stream.read(_BLOCK_BYTES)
        if block and not self._is_chosen:
            block = self._choose_encoding(block)
        try:
            decoder = codecs.getincrementaldecoder(self.encoding)(_MARK_EACH_BYTE)
            while block:
                yield decoder.decode(block)
                block = self._stream.read(_BLOCK_BYTES)
            yield decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise Unreadable(
                "syntax",
                Message(
                    "the file is not {encoding}: {error}", encoding=self.encoding, error=str(error)
                ),
            ) from None

    def _choose_encoding(self, block: bytes) -> bytes:
        """Has chardet choose from the lines that are not ASCII. Returns the bytes read for that."""
        blocks, sample = [block], _sample_of(block)
        with suppress(Unreadable):  # The stream raises it again at the next read.
            while (
                len(sample) < _SAMPLE_BYTES
                and len(blocks) < _SAMPLE_BLOCKS
                and len(blocks[-1]) >= _BLOCK_BYTES
            ):
                blocks.append(self._stream.read(_BLOCK_BYTES))
                sample += _sample_of(blocks[-1])
        self.encoding = likeliest_encoding(sample[:_SAMPLE_BYTES], _ENCODINGS) or "utf-8"
        return b"".join(blocks)


def decode_file(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Returns the text of a whole file, and its encoding. Raises `Unreadable` if it is not text."""
    decoder = Decoder(io.BytesIO(data), encoding)
    text = "".join(decoder.text_blocks())
    _refuse(_BINARY if "\0" in text else None)
    return text, decoder.encoding


def first_undecoded(text: str, encoding: str) -> int:
    """Returns the offset of the first character that `encoding` did not read right, or -1.

    That is a byte that did not decode, or UTF-8 in a file that was read in a code page.
    """
    if text.isascii():
        return -1
    if not encoding.startswith("utf"):
        with suppress(UnicodeError):
            text.encode(encoding).decode("utf-8")
            return next(offset for offset, char in enumerate(text) if not char.isascii())
    return text.find("\ufffd")


def likeliest_encoding(sample: bytes, encodings: tuple[str, ...]) -> str | None:
    """Returns the encoding that chardet picks for the sample, or None if it is not text."""
    # chardet is imported late: most files are ASCII, and a run starts sooner without it.
    import chardet

    guess = chardet.detect(
        sample, include_encodings=encodings, compat_names=False, no_match_encoding="utf-8"
    )["encoding"]
    return guess and codecs.lookup(guess).name


def _sample_of(block: bytes) -> bytes:
    """Returns the lines that are not ASCII, or all of UTF-16, which cannot be cut into lines."""
    if b"\0" in block[:_HEAD_BYTES].rstrip(b"\0"):
        return block
    return b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())


def _refuse(foreign_format: Message | None) -> None:
    if foreign_format is not None:
        raise Unreadable("syntax", foreign_format)
