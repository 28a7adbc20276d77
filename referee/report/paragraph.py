"""Words of movetext, laid out in lines that every PDN reader takes for what they are."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from mypy_extensions import i64

_WIDTH: Final = 79
# An embedded command stays whole, and no line starts with what could open a tag or a new game.
_PIECE: Final = re.compile(r"(?:\[%[^\[\]]*\]|[^ ]| (?=\[(?!%)|0?1[.)]|[%#`]))+")


class Paragraph:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._column: i64 = 0
        self._opened: i64 = 0

    def add(self, word: str) -> None:
        self._make_room(len(word))
        self._parts.append(word)

    def add_numbered(self, number: str, move: str) -> None:
        self._make_room(len(number) + len(move))
        self._parts.append(number)
        self._parts.append(move)

    def add_comment(self, comment: str) -> None:
        # Broken anywhere, the end of a quoted tag could pass for a tag that has lost its bracket.
        if " " not in comment or '"]' in comment or '" ]' in comment:
            self.add(comment)
        else:
            for piece in _PIECE.findall(comment):
                self.add(piece)

    def attach(self, sign: str) -> None:
        """Add a sign with no blank before it."""
        self._parts.append(sign)
        self._column += len(sign)

    def open_variation(self) -> None:
        """The bracket waits for the first word, so a variation with none leaves no trace."""
        self._opened += 1

    def close_variation(self) -> None:
        if self._opened:
            self._opened -= 1
        else:
            self.attach(")")

    def size(self) -> int:
        """Grows with whatever is added."""
        return len(self._parts)

    def ends_in_digit(self) -> bool:
        return self._parts[-1][-1].isdigit()

    def text(self) -> str:
        return "".join(self._parts)

    def _make_room(self, size: i64) -> None:
        size += self._opened
        if self._column == 0:
            self._column = size
        elif self._column + size < _WIDTH:
            self._parts.append(" ")
            self._column += size + 1
        else:
            self._parts.append("\n")
            self._column = size
        while self._opened:
            self._parts.append("(")
            self._opened -= 1
