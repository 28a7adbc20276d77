"""A position of the trophy race, and a line of its transcript."""

from attrs import frozen


@frozen
class Circuit:
    """What the tags settle. `owners` has each horse's player; `marked` is None if not given."""

    track: int
    distance: int
    owners: tuple[int, ...]
    marked: frozenset[int] | None


@frozen
class TrophyThrow:
    """`leg` is None for a pass."""

    player: int
    die: int
    leg: tuple[int, int] | None


@frozen
class TrophyState:
    """How far each horse has run. Horse h starts on corner h."""

    run: tuple[int, ...]
    turn: int
