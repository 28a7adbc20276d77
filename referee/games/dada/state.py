"""A position of dada, and a line of its transcript."""

from attrs import frozen

Herds = tuple[tuple[int, ...], ...]


@frozen
class Field:
    """What the tags settle."""

    track: int
    horses: int
    players: int


@frozen
class DadaThrow:
    """`action` is `enter`, `pass` or `move`."""

    player: int
    dice: tuple[int, int]
    action: str
    legs: tuple[tuple[int, int], ...] = ()


@frozen
class DadaState:
    """Each player's horses that are out of the stable, counted from that player's start."""

    herds: Herds
    turn: int
    has_entered: bool = False
