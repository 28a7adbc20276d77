"""The rule book of Chaos, and the types of its positions and moves."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import combinations
from typing import ClassVar, Final

from attrs import frozen

from referee.games.turns import Turns
from referee.rules.book import (
    BoardShape,
    MoveListBook,
    RuleBook,
    read_cells,
    read_mask,
    require,
    require_between,
)
from referee.rules.geometry import DIRECTIONS, LINES, Naming

# The words that start a clause of a position.
KEYWORDS: Final = ("turn", "lost", "reclaim", "last", "found", "unseen")
# What follows `last`.
LAST_MOVE: Final = re.compile(
    r"(.+) ([a-z]\d+)-([a-z]\d+)( reclaimed| reprise?| r[eé]cup[eé]r[eé]e?)?"
)


@frozen
class Seat:
    """One player's directions and squares.

    `forward` is a direction, `diagonals` the two beside it and `sideways` the two across it.
    `depths` says how far forward each cell is. `territory` is the goal, and `threshold` the line in
    front of it.
    """

    forward: int
    diagonals: tuple[int, ...]
    sideways: tuple[int, ...]
    start: tuple[int, ...]
    territory: int
    threshold: int
    depths: Mapping[int, int]


@frozen(kw_only=True)
class SeatPlan:
    """A seat as the rule book gives it. `forward` is a step in files and ranks."""

    forward: tuple[int, ...]
    start: str
    territory: str

    def seat(self, naming: Naming, key: str) -> Seat:
        ways = {DIRECTIONS[way]: way for way in LINES["straight"]}
        problem = "must be [0, 1], [0, -1], [1, 0] or [-1, 0]"
        require(self.forward in ways, f"{key}.forward", problem)
        across, up = self.forward

        def progress(files: int, ranks: int) -> int:
            return files * across + ranks * up

        def line(depth: int) -> int:
            return sum(1 << cell for cell in depths if depths[cell] == depth)

        depths = {cell: progress(*place) for cell, place in naming.grid.places.items()}
        goal = max(depths.values())
        start = read_cells(self.start, naming, f"{key}.start")
        territory = read_mask(self.territory, naming, f"{key}.territory")
        require(not territory & ~line(goal), f"{key}.territory", "must lie on the farthest line")
        is_outside = all(depths[cell] < goal for cell in start)
        require(is_outside, f"{key}.start", "may not lie on the farthest line")
        return Seat(
            ways[across, up],
            tuple(way for way in LINES["diagonal"] if progress(*DIRECTIONS[way]) > 0),
            tuple(way for way in LINES["straight"] if progress(*DIRECTIONS[way]) == 0),
            start,
            territory,
            line(goal - 1),
            depths,
        )


@frozen(kw_only=True, eq=False)
class Book(MoveListBook):
    """The rule book of Chaos. `pieces` has the fewest and the most (the default) for a player."""

    ENGINE_OPTIONS: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "diagonal-step": ("yes", "no"),
        "jump-over": ("any", "opponent"),
        "sideways": ("all-blocked", "ahead-blocked", "any-blocker"),
        "challenged-piece": ("origin", "landing"),
    }

    pieces: tuple[int, ...]
    board: BoardShape
    seating: Mapping[int, tuple[str, ...]]
    seats: Mapping[str, SeatPlan]

    def check(self) -> None:
        self.check_players(2, 4)
        is_plain = not self.board.grid.chequered
        require(is_plain, "board.squares", "must be all or no-corners in this game")
        is_algebraic = self.board.notation == "algebraic"
        require(is_algebraic, "board.notation", "must be algebraic in this game")
        require(len(self.pieces) == 2, "pieces", "is [fewest, most]")
        require_between(self.pieces[0], 1, self.pieces[1], "pieces")
        for value in self.options["found"].values if "found" in self.options else ():
            problem = f"may have on-arrival or when-full, not {value!r}"
            require(value in ("on-arrival", "when-full"), "options.found.values", problem)
        for players in range(self.fewest, self.most + 1):
            self._check_seating(players)

    @property
    def finds_on_arrival(self) -> bool:
        """Whether a piece's colour is seen as soon as it enters a territory (the default)."""
        return self.chosen.get("found") != "when-full"

    def _check_seating(self, players: int) -> None:
        key, names = f"seating.{players}", self.seating.get(players, ())
        require(len(set(names)) == len(names) == players, key, f"must name {players} seats")
        for name in names:
            require(name in self.seats, key, f"has {name!r}, which is not under [seats]")
        seats = dict(zip(names, self.seated(players), strict=True))
        for name, seat in seats.items():
            has_room = min(len(seat.start), seat.territory.bit_count()) >= self.pieces[1]
            require(has_room, f"seats.{name}", f"has no room for {self.pieces[1]} pieces")
        for first, second in combinations(names, 2):
            one, other = seats[first], seats[second]
            is_shared = one.territory & other.territory or set(one.start) & set(other.start)
            require(not is_shared, key, f"has {first} and {second}, whose squares overlap")

    def seated(self, players: int) -> tuple[Seat, ...]:
        """Returns each player's seat."""
        return _seated(self, players)

    def renames_squares(self, other: RuleBook) -> bool:
        return isinstance(other, Book) and other.board != self.board


@lru_cache(maxsize=64)
def _seated(book: Book, players: int) -> tuple[Seat, ...]:
    naming = book.board.naming()
    return tuple(book.seats[name].seat(naming, f"seats.{name}") for name in book.seating[players])


@frozen
class ChaosEquipment:
    """The equipment of one game: the number of players, and of pieces for each."""

    players: int
    pieces: int


@frozen
class Action:
    """One line of a game: a `move`, a `pass` or a `challenge`. `path` has square codes."""

    player: int
    kind: str
    path: tuple[int, ...] = ()
    shows: int | None = None
    is_right: bool | None = None


@frozen
class LastMove:
    """The move that can still be challenged.

    `found` are the other pieces that must be reclaimed because this move filled a territory.
    """

    player: int
    start: int
    end: int
    had_duty: bool
    found: int = 0


@frozen
class Table:
    """A position. `colours` has a mask of each player's pieces.

    `duties` are the pieces that their owners must reclaim, and `last` is the move that can still be
    challenged. The transcript gives no colour for the `unknown` pieces, which are in `colours` only
    once Z3 has chosen one. An unknown piece in a territory is not of that territory's colour,
    unless it is in `maybe_home`.
    """

    colours: tuple[int, ...]
    turns: Turns
    duties: int = 0
    last: LastMove | None = None
    unknown: int = 0
    maybe_home: int = 0

    @property
    def occupied(self) -> int:
        return sum(self.colours) | self.unknown

    def owner(self, cell: int) -> int:
        return next(player for player, pieces in enumerate(self.colours) if pieces >> cell & 1)
