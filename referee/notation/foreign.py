"""Files that people take for transcripts, named for what they are, with what to do."""

import re
from collections.abc import Collection

from referee.model.messages import Message

_HTML = Message("this is an HTML page: download the games as PDN, or copy their text into a file")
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
_HTML_START = re.compile(
    r"<(?:!doctype\s+html|html|head|body|meta|title|div|table|span|script|h[1-6]|a\s)", re.I
)
_COLUMN_OF_MOVES = re.compile(r"(?i)(?:moves|pdn|movetext|coups|zetten|ходы)")


def binary_format(head: bytes) -> Message | None:
    for signatures, message in _SIGNATURES:
        if head.startswith(signatures):
            return message
    if head.startswith(_OLD_OFFICE):
        return _SPREADSHEET if "Workbook".encode("utf-16-le") in head else _WORD
    return _TAR if head.startswith((b"ustar\0", b"ustar  \0"), _TAR_MARK_AT) else None


def text_format(head: str) -> Message | None:
    head = head.lstrip("\ufeff \t\r\n")
    if head.startswith(("<?xml", "<!--")):
        return _HTML if _HTML_START.search(head) else _XML
    if _HTML_START.match(head):
        return _HTML
    first_line = re.split(r"[\r\n]", head, maxsplit=1)[0]
    columns = [column.strip('" ') for column in re.split(r"[,;\t]", first_line)]
    is_table = len(columns) > 1 and all(re.fullmatch(r"[\w .]{0,30}", name) for name in columns)
    return _SPREADSHEET if is_table and any(map(_COLUMN_OF_MOVES.fullmatch, columns)) else None


def zipped_format(names: Collection[str]) -> Message | None:
    """What a zip file with these members is, if it is an office document."""
    if "xl/workbook.xml" in names:
        return _SPREADSHEET
    if "word/document.xml" in names or ("content.xml" in names and "mimetype" in names):
        return _WORD
    return None
