"""What running the clocks through a game gives."""

from typing import Any

from attrs import asdict, frozen

from referee.judging.clock_sheet import Entry
from referee.model.messages import Words


@frozen
class ClockReading:
    """The seconds left after a ply, as read or worked out, and those that it took, if known."""

    ply: int
    player: str
    white: float | None
    black: float | None
    spent: float | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@frozen
class Fall:
    """A flag fell on `ply`, or on one from `earliest` to `ply` if the record has gaps.

    With a `doubt`, the evidence is no proof.
    """

    side: str
    ply: int
    earliest: int
    evidence: Words
    doubt: Words | None = None
    offset: int = -1
    tag: str = ""


@frozen
class Gain:
    """A clock shows more than the `most` that it could."""

    entry: Entry
    shown: float
    most: float


@frozen
class Timing:
    """`left` has each clock whose time is known at the end. `fall` is the first, or a doubt."""

    readings: tuple[ClockReading, ...]
    left: dict[str, float]
    fall: Fall | None
    gains: tuple[Gain, ...]
