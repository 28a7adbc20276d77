"""Writes the changes to a file as a unified diff."""

import re
from collections.abc import Iterator
from difflib import unified_diff
from itertools import islice

from referee.notation.entries import Replacement, replace_spans
from referee.repairs.file_edits import EditedFile
from referee.report.terminal import escape_controls, paint_text

_CONTEXT_LINES = 3
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_HUNK_START = re.compile(r"([-+])(\d+)")
_STYLES = {"-": "red", "+": "green", "@": "cyan"}


def patch_text(name: str, edited: EditedFile, colour: bool) -> str:
    """Returns the diff of one file. Control characters are escaped, but for tabs and line ends."""
    text, lines = edited.text, [f"--- {escape_controls(name)}\n", f"+++ {escape_controls(name)}\n"]
    at, skipped = 0, {"-": 0, "+": 0}
    for start, end, replacements in _regions(edited):
        between = len(_LINE.findall(text, at, start))
        skipped = {side: count + between for side, count in skipped.items()}
        moved = [Replacement(first - start, last - start, new) for first, last, new in replacements]
        old = _LINE.findall(text, start, end)
        new = _LINE.findall(replace_spans(text[start:end], moved))
        for line in islice(unified_diff(old, new, n=_CONTEXT_LINES), 2, None):
            lines.append(_show_line(_shift_hunk(line, skipped), colour))
        at, skipped = end, {"-": skipped["-"] + len(old), "+": skipped["+"] + len(new)}
    return "".join(lines)


def _regions(edited: EditedFile) -> Iterator[tuple[int, int, list[Replacement]]]:
    """Yields each run of whole lines around some edits. `difflib` is too slow for an archive."""
    text = edited.text
    start = end = 0
    replacements: list[Replacement] = []
    for replacement in edited.replacements:
        first, last = replacement.start, replacement.end
        for _ in range(_CONTEXT_LINES + 1):
            first = max(0, text.rfind("\n", 0, first))
            last = text.find("\n", last) + 1 or len(text)
        first += first > 0
        if replacements and first > end:
            yield start, end, replacements
            replacements = []
        start, end = start if replacements else first, last
        replacements.append(replacement)
    yield start, end, replacements


def _shift_hunk(line: str, skipped: dict[str, int]) -> str:
    """Makes a hunk's heading count lines from the start of the file, and not of its region."""
    if not line.startswith("@@"):
        return line
    return _HUNK_START.sub(lambda start: f"{start[1]}{int(start[2]) + skipped[start[1]]}", line)


def _show_line(line: str, colour: bool) -> str:
    words = "\t".join(map(escape_controls, line.rstrip("\r\n").split("\t")))
    if line[0] in _STYLES:
        words = paint_text(words, _STYLES[line[0]], colour)
    if line.endswith(("\r", "\n")):
        return words + ("\r\n" if line.endswith("\r\n") else "\n")
    return f"{words}\n\\ No newline at end of file\n"
