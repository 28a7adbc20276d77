"""What the rule books of wolf and sheep and of Halma share, and their type of position."""

from typing import Final

from attrs import frozen

from referee.rules.book import BoardShape, Results, RuleBook

SIDES: Final = ("white", "black")


@frozen(kw_only=True, eq=False)
class SteppingBook(RuleBook):
    board: BoardShape
    results: Results

    def renames_squares(self, other: RuleBook) -> bool:
        return isinstance(other, SteppingBook) and other.board != self.board


@frozen
class Men:
    """A position: White's and Black's men as masks, and whose turn it is.

    `turn` is None while either side may open. After that it is the side that did not move last,
    even if that side has no move.
    """

    sides: tuple[int, int]
    turn: int | None

    @property
    def occupied(self) -> int:
        return self.sides[0] | self.sides[1]
