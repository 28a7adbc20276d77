"""Prepares text for a terminal: it escapes control characters, aligns columns and adds colour."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

# These are the control characters, the line separators, and the marks that reorder text.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_STYLES = {
    "legal": "bold green",
    "illegal": "bold red",
    "violation": "bold red",
    "unreadable": "bold magenta",
    "undecided": "bold magenta",
    "error": "bold magenta",
    "warning": "bold yellow",
    "note": "bold cyan",
}


def escape_controls(text: object) -> str:
    """Returns the text with its control characters escaped."""
    return UNSAFE.sub(lambda match: ascii(match[0])[1:-1], str(text))


def width(text: str) -> int:
    """Returns how many columns of a terminal the text takes."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(bool(unicodedata.combining(char)) for char in text)


def paint_text(text: str, style: str, colour: bool) -> str:
    """Returns the text, coloured if `colour`. `style` is a status, a severity, or rich's own."""
    if not colour:
        return text
    from rich.style import Style

    return Style.parse(_STYLES.get(style, style)).render(text)


def align_columns(rows: Iterable[Sequence[object]]) -> str:
    """Returns the rows as a table of safe text, with aligned columns."""
    padded = map(_pad_column, zip(*rows, strict=True))
    return "".join(["  ".join(row).rstrip() + "\n" for row in zip(*padded, strict=True)])


def _pad_column(column: Sequence[object]) -> list[str]:
    """Returns a column's cells as safe text, padded to the same width."""
    cells = ["" if value is None else str(value) for value in column]
    everything = "".join(cells)
    if everything.isascii() and everything.isprintable():
        size = max(map(len, cells))
        return [cell.ljust(size) for cell in cells]
    shown = {cell: escape_controls(cell) for cell in set(cells)}
    size = max(map(width, shown.values()))
    padded = {cell: text + " " * (size - width(text)) for cell, text in shown.items()}
    return [padded[cell] for cell in cells]
