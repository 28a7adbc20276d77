"""A position of two sides whose men are all alike."""

from typing import Final

from attrs import frozen

SIDES: Final = ("white", "black")


@frozen
class Men:
    """White's and Black's men as masks. `turn` is None while either side may open.

    Otherwise it is the side that did not move last, even if that side has no move.
    """

    sides: tuple[int, int]
    turn: int | None

    @property
    def occupied(self) -> int:
        return self.sides[0] | self.sides[1]
