"""The rule book of dada, and the types of its positions and moves."""

from collections.abc import Mapping
from typing import ClassVar, Final

from attrs import field, frozen

from referee.rules.book import MoveListBook, require, require_between

TRACKS: Final = (4, 400)
Herds = tuple[tuple[int, ...], ...]

# The words that start a clause of a position.
KEYWORDS: Final = ("turn", "entered")


def track_parts(players: int) -> int:
    """Returns the number of equal stretches into which the players' starts divide the track."""
    return 2 if players == 2 else 4


@frozen(kw_only=True, eq=False)
class Book(MoveListBook):
    ENGINE_OPTIONS: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "after-entry": ("any-horse", "same-horse"),
        "entering": ("optional", "required"),
        "own-horse": ("bumped", "blocks"),
    }

    track: int
    horses: int
    numbered_squares: int

    def check(self) -> None:
        self.check_players(2, 4)
        require_between(self.track, *TRACKS, "track")
        parts = track_parts(self.most)
        require(self.track % parts == 0, "track", f"must divide into {parts} equal stretches")
        require_between(self.numbered_squares, 1, 12, "numbered_squares")
        require_between(self.horses, 1, self.numbered_squares, "horses")


@frozen
class DadaEquipment:
    """The equipment of one game, as its tags give it."""

    track: int
    horses: int
    players: int


@frozen
class DadaThrow:
    """One line of a game: a throw of two dice, and what the player does with it.

    `action` is `enter`, `pass` or `move`, and `legs` has each horse's start and end. `is_bare`
    means that the line gives only its dice.
    """

    player: int
    dice: tuple[int, int]
    action: str
    legs: tuple[tuple[int, int], ...] = ()
    is_bare: bool = field(default=False, eq=False)


@frozen
class DadaState:
    """A position: each player's horses that are out of the stable, counted from their start."""

    herds: Herds
    turn: int
    has_entered: bool = False
