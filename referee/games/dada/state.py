"""A position of dada, and a line of its transcript."""

from typing import Final

from attrs import field, frozen

Herds = tuple[tuple[int, ...], ...]

# The words that start a clause of a position.
KEYWORDS: Final = ("turn", "entered")


@frozen
class Field:
    """What the tags settle."""

    track: int
    horses: int
    players: int


@frozen
class DadaThrow:
    """`action` is `enter`, `pass` or `move`. A bare line gives only its dice."""

    player: int
    dice: tuple[int, int]
    action: str
    legs: tuple[tuple[int, int], ...] = ()
    is_bare: bool = field(default=False, eq=False)


@frozen
class DadaState:
    """Each player's horses that are out of the stable, counted from that player's start."""

    herds: Herds
    turn: int
    has_entered: bool = False
