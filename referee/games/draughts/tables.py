"""A variant's traits as the masks and lookup tables that the engine runs on.

A cell is a square's bit in a mask. A way is a direction, as an index into `DIRECTIONS`, and
`way ^ 1` is its opposite.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Final

from referee.games.draughts.book import Book, Traits
from referee.games.draughts.draws import DrawRules
from referee.games.draughts.state import BLACK, WHITE, State
from referee.rules.geometry import DIRECTIONS, LINES, Grid

if TYPE_CHECKING:
    from mypy_extensions import i64

# `Tables.step` has this value where there is no next cell.
EDGE: Final = 255
# A capture's rank has this many bits for each criterion. The first criterion gets the highest.
_CRITERION_BITS: Final = {"count": 7, "value": 15, "by-king": 1, "kings": 7, "kings-first": 32}


class Axis:
    """A line along which men jump, for finding all their captures with a few shifts.

    `up` has the cells from which a jump toward higher cells can start, and `down` those on which a
    jump toward lower cells can end.
    """

    def __init__(self, grid: Grid, way: int, ways: bytes) -> None:
        self.shift: int = grid.shift(way)
        self.span: int = 2 * self.shift
        starts = sum(
            [1 << cell for cell in grid.places if grid.step(grid.step(cell, way), way) >= 0]
        )
        self.up: int = starts if way in ways else 0
        self.down: int = starts if way ^ 1 in ways else 0


class Side:
    """The tables that depend on which way a side's men face."""

    def __init__(self, grid: Grid, side: int, traits: Traits, home: tuple[int, ...]) -> None:
        backward = -1 if side == WHITE else 1
        ahead = [way for way in range(8) if DIRECTIONS[way][1] != backward]
        jumps = LINES[traits.capture_lines]
        self.steps: list[int] = [way for way in LINES[traits.lines] if way in ahead]
        self.jumps: bytes = bytes([w for w in jumps if traits.men_capture_backward or w in ahead])
        self.axes: list[Axis] = [Axis(grid, way, self.jumps) for way in jumps if way % 2 == 0]
        self.targets: list[int] = [
            sum([1 << target for target in [grid.step(cell, w) for w in self.steps] if target >= 0])
            for cell in range(grid.size)
        ]
        self.far_row: int = grid.rank_mask(grid.ranks - 1 if side == WHITE else 0)
        self.home: int = grid.rank_mask(*[r - 1 if side == WHITE else grid.ranks - r for r in home])


class Tables:
    """The masks, flags and lookup tables of one variant, worked out once from its book."""

    def __init__(self, book: Book) -> None:
        traits = book.traits
        grid = book.board.grid
        home = book.board.home_ranks
        self.traits: Traits = traits
        self.grid: Grid = grid
        self.mask: int = grid.mask
        self.ranks: i64 = grid.ranks
        # The next cell from each cell, each way. Compiled code reads bytes faster than lists.
        self.step: bytes = bytes(
            [grid.step(c, w) & EDGE for c in range(grid.size) for w in range(8)]
        )
        self.white: Side = Side(grid, WHITE, traits, home)
        self.black: Side = Side(grid, BLACK, traits, home)
        self.king_steps: bytes = bytes(LINES[traits.lines])
        self.king_jumps: bytes = bytes(LINES[traits.capture_lines])
        self.kings_fly: bool = traits.kings_fly
        self.lands_anywhere: bool = self.kings_fly and traits.kings_land == "anywhere"
        self.capture_required: bool = traits.capture_required
        self.men_capture_kings: bool = traits.men_capture_kings
        self.may_reverse: bool = traits.may_reverse
        self.may_stop_short: bool = traits.may_stop_short
        self.king_must_go_on: bool = traits.king_must_go_on
        self.lifts_at_once: bool = traits.victims_lifted == "at-once"
        self.crowns_at_once: bool = traits.crowning == "at-once"
        self.crown_ends_move: bool = traits.crowning == "ends-move"
        self.king_move_limit: i64 = traits.king_move_limit
        self.goal: str = traits.goal
        self.first_king_wins: bool = self.goal == "first-king"
        self.men_can_return: bool = traits.lines != "diagonal"
        self.draws: DrawRules = DrawRules(book, grid.long_diagonal())
        # In most variants no draw can arise before there is a king.
        self.draws_without_kings: bool = self.men_can_return or self.draws.count_men
        self.precedence: list[str] = list(traits.precedence)
        weights = dict.fromkeys(_CRITERION_BITS, 0)
        weight = 1
        for criterion in reversed(self.precedence):
            weights[criterion] = weight
            weight <<= _CRITERION_BITS[criterion]
        # What each victim adds to the rank of a capture.
        self.man_rank: i64 = weights["count"] + weights["value"] * traits.man_value
        self.king_rank: i64 = (
            weights["count"] + weights["kings"] + weights["value"] * traits.king_value
        )
        self.by_king_rank: i64 = weights["by-king"]
        self.order_rank: i64 = weights["kings-first"]

    def side(self, turn: i64) -> Side:
        return self.black if turn else self.white

    def winner(self, state: State) -> int:
        """Returns the side that has won a game that is over."""
        if self.first_king_wins and state.kings:
            return WHITE if state.white & state.kings else BLACK
        mover_wins = self.goal == "first-without-a-move" or (
            self.goal == "first-without-pieces" and not state.own
        )
        return state.turn if mover_wins else state.turn ^ 1


tables_of: Final = lru_cache(maxsize=256)(Tables)
