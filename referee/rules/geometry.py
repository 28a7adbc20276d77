"""Boards and the names of their squares: all that the engines and the formal statements share."""

from functools import cache
from typing import Final

from referee.notation.pdn.moves import CODES, algebraic_code

# (files, ranks) as White sees them. A direction's opposite is `direction ^ 1`.
DIRECTIONS: Final = ((1, 1), (-1, -1), (-1, 1), (1, -1), (0, 1), (0, -1), (1, 0), (-1, 0))
LINES: Final = {"diagonal": (0, 1, 2, 3), "straight": (4, 5, 6, 7), "all": tuple(range(8))}
# Bit 0 is the right side and bit 1 the far side, as in the GameType tag.
CORNERS: Final = {"near-left": 0, "near-right": 1, "far-left": 2, "far-right": 3}


class Grid:
    """The playable squares, as cells. A cell is a bit number, so that a step is one fixed shift.

    `squares` is `dark` (a1 is playable), `light` (it is not), `all` or `no-corners`.
    """

    def __init__(self, files: int, ranks: int, squares: str) -> None:
        self.files = files
        self.ranks = ranks
        self.squares = squares
        self.chequered = squares in ("dark", "light")
        self.places = {
            self._index(file, rank): (file, rank)
            for rank in range(ranks)
            for file in range(files)
            if self._is_playable(file, rank)
        }
        self._cells = {place: cell for cell, place in self.places.items()}
        self.size = max(self.places) + 1
        self.mask = sum(1 << cell for cell in self.places)
        strides = [self._stride(direction) for direction in range(8)]
        self._steps = {
            cell: [self.cell(file + files, rank + ranks) for files, ranks in strides]
            for cell, (file, rank) in self.places.items()
        }

    def _is_playable(self, file: int, rank: int) -> bool:
        if self.chequered:
            return (file + rank) % 2 == (self.squares == "light")
        is_corner = file in (0, self.files - 1) and rank in (0, self.ranks - 1)
        return self.squares == "all" or not is_corner

    def _index(self, file: int, rank: int) -> int:
        # An odd row length gives every square of one colour the same parity.
        return (rank * (self.files | 1) + file) // 2 if self.chequered else rank * self.files + file

    def _stride(self, direction: int) -> tuple[int, int]:
        files, ranks = DIRECTIONS[direction]
        length = 2 if self.chequered and 0 in (files, ranks) else 1
        return files * length, ranks * length

    def cell(self, file: int, rank: int) -> int:
        """Returns the cell at this file and rank, or -1."""
        return self._cells.get((file, rank), -1)

    def step(self, cell: int, direction: int) -> int:
        """Returns the next playable cell in this direction, or -1."""
        return self._steps[cell][direction] if cell in self._steps else -1

    def shift(self, direction: int) -> int:
        """Returns what one step in this direction adds to a cell."""
        return self._index(*self._stride(direction))

    def ray(self, cell: int, direction: int) -> list[int]:
        """Returns the cells in this direction up to the edge, without `cell` itself."""
        cells = []
        while (cell := self.step(cell, direction)) >= 0:
            cells.append(cell)
        return cells

    def direction(self, start: int, end: int) -> int:
        """Returns the direction of the line from `start` to `end`, or -1."""
        return next((way for way in range(8) if end in self.ray(start, way)), -1)

    def rank_mask(self, *ranks: int) -> int:
        return sum(1 << cell for cell, (_, rank) in self.places.items() if rank in ranks)

    def long_diagonal(self) -> int:
        """Returns the mask of the diagonal from corner to corner."""
        corner, way = (0, 0) if self.squares != "light" else (self.files - 1, 2)
        start = self.cell(corner, 0)
        return sum(1 << cell for cell in [start, *self.ray(start, way)]) if start >= 0 else 0


class Naming:
    """How one transcript names the cells.

    `cells` maps a square's code in either notation to its cell, or -1. `codes` maps a cell to its
    code in the notation that is written.
    """

    def __init__(self, grid: Grid, square_one: int, square_a1: int, algebraic: bool) -> None:
        self.grid = grid
        self.algebraic = algebraic
        self.square_one = square_one
        self.square_a1 = square_a1
        self.cells = [-1] * CODES
        self.codes: dict[int, int] = {}
        by_row = sorted(grid.places, key=lambda cell: self._seen_from(square_one, cell)[::-1])
        for number, cell in enumerate(by_row, 1):
            code = algebraic_code(*self._seen_from(square_a1, cell))
            self.cells[number] = self.cells[code] = cell
            self.codes[cell] = code if algebraic else number

    def _seen_from(self, corner: int, cell: int) -> tuple[int, int]:
        """Returns the cell's file and rank, counted from this corner."""
        file, rank = self.grid.places[cell]
        return (
            self.grid.files - 1 - file if corner & 1 else file,
            self.grid.ranks - 1 - rank if corner & 2 else rank,
        )

    def name(self, cell: int) -> str:
        if not self.algebraic:
            return str(self.codes[cell])
        file, rank = self._seen_from(self.square_a1, cell)
        return f"{chr(ord('a') + file)}{rank + 1}"

    def in_order(self, mask: int) -> list[int]:
        """Returns the cells of a mask, in the order of their squares' codes."""
        return sorted(cells_of(mask), key=self.codes.__getitem__)


def cells_of(mask: int) -> list[int]:
    return [cell for cell in range(mask.bit_length()) if mask >> cell & 1]


grid = cache(Grid)
naming = cache(Naming)
