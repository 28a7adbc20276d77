"""Squares counted from 0, as data sets have them."""

import re
from typing import Final, NamedTuple

from referee.notation.written import CODE_MASK, END_SHIFT, FIRST_ALGEBRAIC, Line, is_partial

# A move to or from square 0. Scores such as 2-0 and 0-10 join no two squares.
MOVE_WITH_ZERO: Final = re.compile(
    r"0(?:(?<![\w./-]0)(?:x\d|-(?!10)(?:[4-9]|\d\d))|(?:(?<=\dx0)|(?<=[4-9]-0))(?!\d))"
)


class FromZero(NamedTuple):
    """`reversed_row` is how many squares a row has if rows run against the usual way, else 0."""

    reversed_row: int

    def usual(self, code: int) -> int:
        """The usual number of a square."""
        if code >= FIRST_ALGEBRAIC or is_partial(code):
            return code
        if self.reversed_row == 0:
            return code + 1
        row, place = divmod(code, self.reversed_row)
        return (row + 1) * self.reversed_row - place

    def renumber(self, line: Line) -> None:
        for index, move in enumerate(line.moves):
            start, end = move & CODE_MASK, move >> END_SHIFT & CODE_MASK
            rest = move >> 2 * END_SHIFT << 2 * END_SHIFT
            line.moves[index] = rest | self.usual(end) << END_SHIFT | self.usual(start)
        line.paths = {index: list(map(self.usual, path)) for index, path in line.paths.items()}
        for _, variation in line.variations:
            self.renumber(variation)


FROM_ZERO: Final = tuple(FromZero(row) for row in (0, 4, 5, 6))
