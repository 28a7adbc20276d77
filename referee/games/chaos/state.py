"""A Chaos position, and a line of its transcript."""

import re
from typing import Final

from attrs import frozen

from referee.games.turns import Turns

# The words that start a clause of a position.
KEYWORDS: Final = ("turn", "lost", "reclaim", "last", "unseen")
# What follows `last`.
LAST_MOVE: Final = re.compile(r"(.+) ([a-z]\d+)-([a-z]\d+)( reclaimed)?")


@frozen
class Party:
    """What the tags settle: how many play, with how many pieces each."""

    players: int
    pieces: int


@frozen
class Action:
    """`kind` is `move`, `pass` or `challenge`. `path` has square codes."""

    player: int
    kind: str
    path: tuple[int, ...] = ()
    shows: int | None = None
    is_right: bool | None = None


@frozen
class LastMove:
    player: int
    start: int
    end: int
    had_duty: bool


@frozen
class Table:
    """Masks of cells: each colour's pieces, and the `duties`: those that must be reclaimed.

    `last` is the move that can still be challenged. The transcript gives no colour for the
    `unknown` pieces, which are in `colours` only once a solver has chosen theirs. Such a piece in
    a territory is not of that colour, unless it is one of `maybe_home`.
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
