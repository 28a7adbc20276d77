"""A race's position, and a line of its transcript."""

from typing import Final

from attrs import frozen

from referee.games.race.book import Layout
from referee.games.turns import Turns

# The words that start a clause of a position.
KEYWORDS: Final = ("turn", "lost", "out", "freed", "opens")


@frozen
class Course:
    """What the tags settle."""

    layout: Layout
    players: int


@frozen
class Throw:
    """A line with no `dice` says that its player sits out a turn."""

    player: int
    dice: tuple[int, ...]
    rest: int | None


@frozen
class RaceState:
    """`openers` are the players who may start, until one has.

    If the layout is lost, they are those who have not yet thrown, and `turns.next` threw last.
    The `freed` stand where one waits to be relieved, and have been.
    """

    squares: tuple[int, ...]
    turns: Turns
    openers: tuple[int, ...] = ()
    freed: tuple[int, ...] = ()
