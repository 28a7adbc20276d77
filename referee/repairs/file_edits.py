"""Gives some games of a file a new text, and keeps every other byte."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from referee.notation.characters import UNDECODED
from referee.notation.entries import Replacement, replace_spans
from referee.notation.files.records import Record
from referee.notation.pdn.lexicon import LINE_BREAK


class EditedFile(NamedTuple):
    """A file's old `text`, the `replacements` in it, and the bytes that result."""

    text: str
    replacements: list[Replacement]
    data: bytes


def edit_file(data: bytes, encoding: str, games: Sequence[tuple[Record, str]]) -> EditedFile | None:
    """Replaces each record of the file by its new text. The records are in the file's order.

    Returns None if encoding the text again would change the bytes, or a record is not in its place.
    """
    # These codecs keep a byte-order mark as a character, and so write back the same one.
    is_wide = encoding in ("utf-16", "utf-32")
    for codec in (
        (f"{encoding}-le", f"{encoding}-be") if is_wide else (encoding.removesuffix("-sig"),)
    ):
        with suppress(UnicodeError):
            text = data.decode(codec, "surrogateescape")
            replacements = list(_locate_games(text, games))
            if len(replacements) == len(games) and text.encode(codec, "surrogateescape") == data:
                edited = replace_spans(text, replacements)
                return EditedFile(text, replacements, edited.encode(codec, "surrogateescape"))
    return None


def _locate_games(text: str, games: Sequence[tuple[Record, str]]) -> Iterator[Replacement]:
    """Yields a replacement for each game that stands at its record's line and column."""
    line_breaks, line, line_start = LINE_BREAK.finditer(text), 1, 0
    for record, new in games:
        while line < record.line and (line_break := next(line_breaks, None)):
            line, line_start = line + 1, line_break.end()
        # A byte-order mark takes up no column.
        start = line_start
        while (short := record.column - 1 - len(text[line_start:start].replace("\ufeff", ""))) > 0:
            start += short
            if start > len(text):
                return
        while text.startswith("\ufeff", start):
            start += 1
        old = text[start : start + len(record.text)]
        if UNDECODED.sub("\ufffd", old) == record.text:
            yield Replacement(start, start + len(old), _restore_undecoded_bytes(new, old))


def _restore_undecoded_bytes(new: str, old: str) -> str:
    """Puts back the bytes that the reader marked as U+FFFD, in their order."""
    originals = iter(re.findall("[\ufffd\udc80-\udcff]", old))
    return re.sub("\ufffd", lambda mark: next(originals, mark[0]), new)
