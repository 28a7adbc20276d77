"""The rule book of the trophy race."""

from typing import Final

from attrs import frozen

from referee.rules.book import require, require_between
from referee.rules.players import MoveListBook

TRACKS: Final = (8, 400)
LAPS: Final = (1, 100)


@frozen(kw_only=True, eq=False)
class Book(MoveListBook):
    track: int
    laps: int

    def check(self) -> None:
        self.check_players(2, 4)
        require_between(self.track, *TRACKS, "track")
        require(self.track % 4 == 0, "track", f"must have four equal sides, not {self.track}")
        require_between(self.laps, *LAPS, "laps")
