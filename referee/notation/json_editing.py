"""Carries spans and edits between a JSON game and the plain text of its moves."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from referee.model.patterns import pattern
from referee.notation.entries import Entry, EntryKind, Replacement
from referee.notation.json import ESCAPED_BLANK_OR_WORD, move_values

_ONE_CHARACTER = pattern(r"\\u[dD][89abAB]..\\u....|\\u....|\\.|.")


class JsonMoves:
    """The values in a game's `moves`: the one string, or each item of the array.

    `JsonGame` puts a value's text at the value's offset, but that text is shorter if the value is
    no string, or has escapes.
    """

    def __init__(self, text: str, body: int) -> None:
        self._text = text
        self._values = move_values(text, body)
        self._starts = [start for start, _ in self._values]
        self._words = [
            word.span()
            for start, end in self._values
            if text[start] == '"'
            for word in ESCAPED_BLANK_OR_WORD.finditer(text, start + 1, end - 1)
            if "\\" in word[0]
        ]

    def locate(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Yields the entries with their spans in the JSON."""
        for entry in entries:
            start, end = self._offset(entry.start), self._offset(entry.end)
            first, last = self._value_at(end - 1)
            if start < end and self._text[first] != '"':
                end = last
            text = entry.text if entry.kind is EntryKind.MOVE else " ".join(entry.text.split())
            inner = tuple(self.locate(entry.entries))
            yield entry._replace(start=start, end=end, text=text, entries=inner)

    def encode(self, edit: Replacement) -> Replacement:
        """Returns the edit with the quotes and escapes that keep the JSON valid."""
        start, end, text = edit
        text = json.dumps(text, ensure_ascii=self._text.isascii())[1:-1]
        first, _ = self._value_at(start)
        last, _ = self._value_at(max(start, end - 1))
        opens, closes = self._text[first] == '"', self._text[last] == '"'
        if start == end and not opens:
            item = f'"{text}", ' if start == first else f', "{text}"'
            return Replacement(start, end, item)
        return Replacement(start, end, ("" if opens else '"') + text + ("" if closes else '"'))

    def _value_at(self, offset: int) -> tuple[int, int]:
        return self._values[max(0, bisect_right(self._starts, offset) - 1)]

    def _offset(self, plain: int) -> int:
        """Returns the offset in the JSON of an offset in the plain text."""
        at = bisect_right(self._words, (plain, 0)) - 1
        if at < 0 or plain >= self._words[at][1]:
            return plain
        start, end = self._words[at]
        starts = [each.start() for each in _ONE_CHARACTER.finditer(self._text, start, end)]
        return starts[plain - start] if plain - start < len(starts) else end
