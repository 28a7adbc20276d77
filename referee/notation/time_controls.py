"""The `TimeControl` tags. All times are in seconds."""

import re
from collections.abc import Mapping
from functools import lru_cache

from attrs import frozen

_NUMBER = r"\d{1,7}(?:\.\d{1,3})?"
_PERIOD = re.compile(
    rf"(?:(?P<moves>[1-9]\d{{0,3}})/)?(?P<seconds>{_NUMBER})"
    rf"(?:\+(?P<increment>{_NUMBER})|d/?(?P<delay>{_NUMBER}))?"
)
_HOURGLASS = re.compile(rf"\*({_NUMBER})")
_LONGEST = 200


@frozen
class Period:
    """`moves` is None if the period lasts for the rest of the game."""

    seconds: float
    moves: int | None = None
    increment: float = 0
    delay: float = 0


@frozen(cache_hash=True)
class TimeControl:
    """One player's periods. If the last one counts moves, it repeats."""

    periods: tuple[Period, ...]
    is_hourglass: bool = False

    def period_at(self, move: int) -> tuple[int, Period, int | None]:
        """The period in which a move is made: its number, itself, and its last move."""
        end = 0
        for number, period in enumerate(self.periods, 1):
            if period.moves is None:
                return number, period, None
            end += period.moves
            if move <= end:
                return number, period, end
        last = self.periods[-1]
        assert last.moves is not None
        repeats = (move - end - 1) // last.moves + 1
        return len(self.periods) + repeats, last, end + repeats * last.moves

    def period(self, move: int) -> Period:
        return self.period_at(move)[1]

    def bonus(self, move: int) -> float:
        """The next period's time, if this move ends a period."""
        return self.period(move + 1).seconds if self.period_at(move)[2] == move else 0

    def earned(self, first: int, last: int) -> float:
        """All that the moves from `first` to `last` add to the clock."""
        return sum(self.period(m).increment + self.bonus(m) for m in range(first, last + 1))

    def allowance(self, move: int) -> float:
        """The most that a player can have used on completing this move."""
        return _allowance(self, move)


@lru_cache(maxsize=4096)
def _allowance(control: TimeControl, move: int) -> float:
    delays = sum(control.period(made).delay for made in range(1, move + 1))
    increments = control.earned(1, move - 1) + control.period(move).increment
    return control.periods[0].seconds + increments + delays


@lru_cache(maxsize=1024)
def read_time_control(written: str) -> TimeControl | None:
    """None for `?`, for `-` (no clock), and for anything that is no time control."""
    text = "".join(written.lower().split())
    if len(text) > _LONGEST:
        return None
    if hourglass := _HOURGLASS.fullmatch(text):
        seconds = float(hourglass[1])
        return TimeControl((Period(seconds),), is_hourglass=True) if seconds else None
    periods: list[Period] = []
    for part in text.split(":"):
        match = _PERIOD.fullmatch(part)
        if match is None or (periods and periods[-1].moves is None):
            return None
        moves = int(match["moves"]) if match["moves"] else None
        added = float(match["increment"] or 0), float(match["delay"] or 0)
        periods.append(Period(float(match["seconds"]), moves, *added))
    first = periods[0]
    return TimeControl(tuple(periods)) if first.seconds or first.increment or first.delay else None


def written_time_control(tags: Mapping[str, str], side: str) -> str:
    """The side's own tag, or else the one for both."""
    own = tags.get("TimeControlWhite" if side == "white" else "TimeControlBlack", "").strip()
    return own if own not in ("", "?") else tags.get("TimeControl", "").strip()


def time_control(tags: Mapping[str, str], side: str) -> TimeControl | None:
    # That site seems to write minutes where the standard has seconds, so its tag proves nothing.
    if "playstrategy" in tags.get("Site", "").lower():
        return None
    return read_time_control(written_time_control(tags, side))
