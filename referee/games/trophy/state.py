"""A position of the trophy race, and a line of its transcript."""

from typing import Final

from attrs import field, frozen

# The words that start a clause of a position.
KEYWORDS: Final = ("turn", "laps")


@frozen
class Circuit:
    """What the tags settle. `owners` has each horse's player; `marked` is None if not given."""

    track: int
    distance: int
    owners: tuple[int, ...]
    marked: frozenset[int] | None


@frozen
class TrophyThrow:
    """`leg` is None for a pass. A bare line gives only its die."""

    player: int
    die: int
    leg: tuple[int, int] | None
    is_bare: bool = field(default=False, eq=False)


@frozen
class TrophyState:
    """How far each horse has run. Horse h starts on corner h."""

    run: tuple[int, ...]
    turn: int
