"""The rule book of dada."""

from collections.abc import Mapping
from typing import ClassVar, Final

from attrs import frozen

from referee.rules.book import require, require_between
from referee.rules.players import MoveListBook

TRACKS: Final = (4, 400)


def track_parts(players: int) -> int:
    """Into how many equal stretches the starts divide the track."""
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
