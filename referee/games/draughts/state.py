"""A draughts position, with what the draw rules need to know of its past."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

from referee.rules.geometry import Naming

if TYPE_CHECKING:
    from mypy_extensions import i64

WHITE: Final = 0
BLACK: Final = 1
SIDES: Final = ("white", "black")
# For each side, the king that it has been moving and its quiet moves in a row.
Runs = tuple[int, int, int, int]
NO_RUNS: Final[Runs] = (-1, 0, -1, 0)


class Equipment(NamedTuple):
    """How a transcript names its squares, and who opens.

    With `swaps_colours`, its FEN calls Black's pieces White.
    """

    naming: Naming
    opener: int
    swaps_colours: bool


class Visit:
    """A position that may be repeated, in a linked list that later states share to save memory."""

    def __init__(self, own: int, enemy: int, kings: int, earlier: Visit | None) -> None:
        self.own: Final = own
        self.enemy: Final = enemy
        self.kings: Final = kings
        self.earlier: Final = earlier


class Drawn:
    """The first draw of a game: its rule, its ply, and the earlier `plies` that it counts from.

    `carried` is the part of the count that a FEN gave. `is_open` means that a forced win would
    cancel the draw, and the search could not rule one out.
    """

    def __init__(
        self, rule: str, ply: i64, plies: tuple[int, ...], carried: i64 = 0, is_open: bool = False
    ) -> None:
        self.is_open: Final = is_open
        self.rule: Final = rule
        self.ply: Final = ply
        self.plies: Final = plies
        self.carried: Final = carried


class DrawCounters:
    """What the draw rules remember of the game so far.

    `began` has the ply from which each count's conditions have held, or -1. `progress` and
    `material` are the plies of the last move of a man and of the last capture or promotion.
    `fitting` has a bit for each count that the material fits. No count can start or run out before
    the ply `due`, unless the material changes. `carried` has the plies that a FEN gave each count
    at the ply `carried_at`, or is empty.
    """

    def __init__(
        self,
        visits: Visit | None,
        began: tuple[int, ...],
        progress: i64,
        material: i64,
        fitting: i64,
        due: i64,
        drawn: Drawn | None,
        carried: tuple[int, ...],
        carried_at: i64,
    ) -> None:
        self.visits: Final = visits
        self.began: Final = began
        self.progress: Final = progress
        self.material: Final = material
        self.fitting: Final = fitting
        self.due: Final = due
        self.drawn: Final = drawn
        self.carried: Final = carried
        self.carried_at: Final = carried_at


class State:
    """A draughts position: masks of the pieces' cells, and the side to move.

    States are equal if the same moves are legal in them. `ply`, `counters` and `digest` tell how
    the game came here, and take no part in equality.
    """

    def __init__(
        self,
        white: int,
        black: int,
        kings: int,
        turn: i64,
        runs: Runs = NO_RUNS,
        ply: i64 = 0,
        counters: DrawCounters | None = None,
        digest: i64 = 0,
    ) -> None:
        self.white: Final = white
        self.black: Final = black
        self.kings: Final = kings
        self.turn: Final = turn
        self.runs: Final = runs
        self.ply: Final = ply
        self.counters: Final = counters
        self.digest: Final = digest

    @property
    def own(self) -> int:
        return self.black if self.turn else self.white

    @property
    def enemy(self) -> int:
        return self.white if self.turn else self.black

    def run_of(self, side: i64) -> tuple[int, int]:
        """Returns the cell of the king that this side has been moving, or -1, and how often."""
        return (self.runs[2], self.runs[3]) if side else (self.runs[0], self.runs[1])

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, State)
            and self.white == other.white
            and self.black == other.black
            and self.kings == other.kings
            and self.turn == other.turn
            and self.runs == other.runs
        )

    def __hash__(self) -> int:
        return hash((self.white, self.black, self.kings, self.turn))

    def __repr__(self) -> str:
        return f"State({self.white:#x}, {self.black:#x}, {self.kings:#x}, {self.turn}, {self.runs})"
