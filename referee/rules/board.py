"""A rule book's `[board]`."""

from typing import Final, Literal

from attrs import frozen

from referee.rules.book import require, require_between
from referee.rules.geometry import CORNERS, Grid, Naming, grid, naming

Corner = Literal["near-left", "near-right", "far-left", "far-right"]
# Files are named a to l, and a square's number has two digits.
_LONGEST_SIDE: Final = 12
MOST_NUMBERED: Final = 99
_MOST_SQUARES: Final = 120


@frozen(kw_only=True)
class BoardShape:
    files: int
    ranks: int
    squares: Literal["dark", "light", "all", "no-corners"]
    notation: Literal["numeric", "algebraic"]
    square_one: Corner = "far-left"
    square_a1: Corner = "near-left"
    capture_sign: Literal["x", ":", "-"] = "x"

    def __attrs_post_init__(self) -> None:
        require_between(self.files, 4, _LONGEST_SIDE, "files")
        require_between(self.ranks, 4, _LONGEST_SIDE, "ranks")
        count = len(self.grid.places)
        most = MOST_NUMBERED if self.notation == "numeric" else _MOST_SQUARES
        problem = f"gives {count} squares, and {self.notation} notation has room for {most}"
        require(count <= most, "squares", problem)

    @property
    def grid(self) -> Grid:
        return grid(self.files, self.ranks, self.squares)

    def naming(self, is_algebraic: bool | None = None) -> Naming:
        """In the book's own notation, unless `is_algebraic` says which."""
        if is_algebraic is None:
            is_algebraic = self.notation == "algebraic"
        return naming(self.grid, CORNERS[self.square_one], CORNERS[self.square_a1], is_algebraic)
