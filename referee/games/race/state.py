"""A race's position, and a line of its transcript."""

from attrs import frozen

from referee.games.race.book import Layout
from referee.games.turns import Turns


@frozen
class Course:
    """What the tags settle. If the layout `is_lost`, only its goal is known."""

    layout: Layout
    players: int
    is_lost: bool = False


@frozen
class Throw:
    player: int
    die: int
    rest: int | None


@frozen
class RaceState:
    """`openers` are the players who may start, until one has.

    If the layout is lost, they are those who have not yet thrown, and `turns.next` threw last.
    """

    squares: tuple[int, ...]
    turns: Turns
    openers: tuple[int, ...] = ()
