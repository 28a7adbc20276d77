"""Bytes to text, and the messages for files that are in some other format.

A byte-order mark decides the encoding. Without one a game is UTF-16, strict UTF-8, or else in the
likeliest of three code pages.
"""

import codecs
import re
from collections.abc import Collection, Iterator
from typing import Protocol

from referee.model.errors import RefereeError, Unreadable
from referee.model.messages import Message
from referee.model.patterns import pattern
from referee.notation.characters import UNDECODED

# Formats that are not read. Each is named, with what to do about it.

HTML = Message("this is an HTML page: download the games as PDN, or copy their text into a file")
_XML = Message("this is an XML file: have the program that wrote it save the games as PDN")
_PDF = Message("this is a PDF file: copy the games' text into a plain text file")
_WORD = Message("this is a Word or other office document: save it as plain text (.txt)")
_SPREADSHEET = Message("this is a spreadsheet: copy the moves into a text file, one game a line")
_TAR = Message("this is a tar archive: unpack it and check the folder, or pack it as .zip")
_PACKED = Message("this is a 7z, RAR, bzip2, xz or Zstandard archive: unpack it first")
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
    """The message for a zip file with these members if it is an office document, or None."""
    if "xl/workbook.xml" in names:
        return _SPREADSHEET
    if "word/document.xml" in names or ("content.xml" in names and "mimetype" in names):
        return _WORD
    return None


# Decoding.

_CODE_PAGES = ("cp1252", "cp1251", "cp866")
_BLOCK_BYTES = 1 << 20
_HEAD_BYTES = 4096
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_TAG = re.compile(rb'\[\w+ +"[^"\n]*"\]')


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def known_encoding(name: str) -> str:
    """Python's name for a text encoding. Raises `RefereeError` if there is no such encoding."""
    try:
        b"1".decode(name, "replace")
    except (LookupError, ValueError):
        raise RefereeError(f"no such text encoding: {name}") from None
    return codecs.lookup(name).name


class Decoder:
    """Decodes one file. Bytes that are not UTF-8 stay as surrogates until `repair`.

    The code page is applied game by game, because files are often joined from several others.
    """

    def __init__(self, stream: Readable, encoding: str | None = None) -> None:
        self._stream = stream
        self._given = encoding
        self._code_page = ""
        self.encoding = encoding or "utf-8"

    def blocks(self) -> Iterator[str]:
        """The text, a block at a time. Raises `Unreadable` if the file is not text."""
        block = self._stream.read(_BLOCK_BYTES)
        _refuse(_binary_format(block))
        if self._given is None:
            self.encoding = _unicode_encoding(block[:_HEAD_BYTES])
        errors = "surrogateescape" if self.encoding == "utf-8" else "replace"
        decoder = codecs.getincrementaldecoder(self.encoding)(errors)
        try:
            _refuse(_text_format(block[:_HEAD_BYTES].decode(self.encoding, "replace")))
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

    def repair(self, game: str, context: str) -> tuple[str, str]:
        """The text and encoding of a game that is not UTF-8. `context` is what follows it."""
        if self._given is not None or self.encoding != "utf-8":
            return UNDECODED.sub("\ufffd", game), self.encoding
        if not self._code_page:
            lines = [line for line in (game + context).splitlines() if UNDECODED.search(line)]
            self._code_page = likeliest_code_page(_original_bytes("\n".join(lines)), _CODE_PAGES)
        return _original_bytes(game).decode(self._code_page, "replace"), self._code_page


def _refuse(foreign_format: Message | None) -> None:
    if foreign_format is not None:
        raise Unreadable("syntax", foreign_format)


def _original_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _unicode_encoding(head: bytes) -> str:
    """The form of Unicode to decode a file in. Raises `Unreadable` for a binary file."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    # UTF-16 with no BOM: PDN is mostly ASCII, so every other byte is zero. chardet is not asked,
    # because it misses UTF-16 in many real PDN files.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 4 > 1 and min(even, odd) <= len(head) // 40:
        return "utf-16-le" if odd > even else "utf-16-be"
    text = head.rstrip(b"\0")
    is_noisy = len(_CONTROL.findall(text)) > max(2, len(text) // 20) or (head and not text)
    if is_noisy and not _TAG.match(text.lstrip(b"\xef\xbb\xbf \t\r\n")):
        raise Unreadable("syntax", Message("this is a binary file, not a transcript"))
    return "utf-8"


def likeliest_code_page(sample: bytes, code_pages: tuple[str, ...]) -> str:
    """The code page that chardet picks for the sample, or the first if it picks none of them."""
    # Imported late: most files are UTF-8, and a run starts sooner without it.
    import chardet

    guess = chardet.detect(sample, include_encodings=code_pages, compat_names=False)["encoding"]
    name = codecs.lookup(guess).name if guess else ""
    return name if name in code_pages else code_pages[0]
