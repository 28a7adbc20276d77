"""Time controls, clock commands in comments, and the times used. All times are in seconds.

>>> read_time("0:04:50")
290.0
>>> read_time_control("300+2").period(1)
Period(seconds=300.0, moves=None, increment=2.0, delay=0.0)
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Final

from attrs import evolve, frozen

from referee.model.patterns import pattern
from referee.notation.pdn.scanning import CLOSE_BRACKET, COLON, OPEN_BRACKET, SPACE, ZERO
from referee.notation.sites import counts_minutes
from referee.notation.transcript import Transcript

if TYPE_CHECKING:
    from mypy_extensions import i64

_COMMAND: Final = pattern(r"\[%(clk|clock|emt|egt|mct)\s+([^\[\]]{1,60})\]")
_TIME: Final = pattern(r"(-)?(?:(?:(\d{1,3}):)?(\d{1,3}):)?(\d{1,5}(?:[.,]\d{1,6})?)")
_TWO_FIELDS: Final = pattern(r"-?\d{1,2}:\d\d")
_BEFORE_A_SIDE: Final = pattern(r"(?<=\d)[,;/]?(?=[wbWB])")
_TIME_USED: Final = pattern(r"(\d{1,2})[:.]([0-5]\d)(?:[:.]([0-5]\d))?")
_SIDES: Final = {"w": "white", "b": "black"}
# The key for a clock reading that names no side, and so is that of the side that has just moved.
MOVER: Final = ""
_SHORTEST_READING: Final = 8  # `0:04:50]`
_NUMBER = r"\d{1,7}(?:\.\d{1,3})?"
_PERIOD = pattern(
    rf"(?:(?P<moves>[1-9]\d{{0,3}})/)?(?P<seconds>{_NUMBER})"
    rf"(?:\+(?P<increment>{_NUMBER})|d/?(?P<delay>{_NUMBER}))?"
)
_HOURGLASS = pattern(rf"\*({_NUMBER})")
_LONGEST_TIME_CONTROL = 200


class Commands:
    """The clock commands in the comments after one move, such as `[%clk 0:04:50]`.

    `left` is the time left, by side or under `MOVER`. `elapsed` is by command: `emt`, `egt` or
    `mct`. `has_two_fields` says that a reading is written like `1:20`. It is taken as minutes and
    seconds here, though the time control may show it to be hours and minutes.
    """

    def __init__(self, offset: int) -> None:
        self.offset = offset
        self.left: dict[str, float] = {}
        self.elapsed: dict[str, float] = {}
        self.has_two_fields = False

    def add(self, command: str, value: str) -> None:
        """Stores one command's value, unless it is no time."""
        if command in ("clk", "clock"):
            words = value.split()
            for word in words:
                for side, left, has_two_fields in _split_clock_readings(word):
                    if side != MOVER or len(words) == 1:
                        self.left[side] = left
                        self.has_two_fields = has_two_fields
        elif (seconds := read_time(value.strip())) is not None and seconds >= 0:
            self.elapsed[command] = seconds


class PlainReading:
    """Reads the commands that sites write, with no regular expression, for speed.

    Those are `[%clk 0:04:50]` and `[%clock w0:04:50 B0:05:00]`, in whole seconds above zero. It
    takes the text's `ascii_codes`.
    """

    def __init__(self) -> None:
        self._white: i64 = 0
        self._black: i64 = 0

    def read(self, codes: bytes, percent: i64) -> i64:
        """Reads the command whose `%` is here, and returns its end, or -1 if it is not plain."""
        if codes[percent - 1] != OPEN_BRACKET:
            return -1
        at = _skip_word(codes, percent, b"%clock ")
        at = _skip_word(codes, percent, b"%clk ") if at < 0 else at
        if at < 0 or at + _SHORTEST_READING > len(codes):
            return -1
        if codes[at] in (ord("w"), ord("W")):
            self._white = _read_plain_time(codes, at + 1, SPACE)
            at += _SHORTEST_READING + 1
            if self._white <= 0 or at >= len(codes) or codes[at] not in (ord("b"), ord("B")):
                return -1
            at += 1
            self._black = _read_plain_time(codes, at, CLOSE_BRACKET)
        else:
            self._white = self._black = _read_plain_time(codes, at, CLOSE_BRACKET)
        return at + _SHORTEST_READING if self._black > 0 else -1

    def of_mover(self, is_white: bool) -> i64:
        return self._white if is_white else self._black


def _skip_word(codes: bytes, at: i64, word: bytes) -> i64:
    """Returns the offset after `word` if it stands here, and otherwise -1."""
    length: i64 = len(word)
    if at + length > len(codes):
        return -1
    index: i64
    for index in range(length):
        if codes[at + index] != word[index]:
            return -1
    return at + length


def _read_plain_time(codes: bytes, at: i64, closer: i64) -> i64:
    """Returns the seconds in `h:mm:ss`, if the character `closer` follows that; else -1."""
    if at + _SHORTEST_READING > len(codes) or codes[at + 7] != closer:
        return -1
    if codes[at + 1] != COLON or codes[at + 4] != COLON:
        return -1
    hours: i64 = codes[at] - ZERO
    minutes, seconds = _read_below_sixty(codes, at + 2), _read_below_sixty(codes, at + 5)
    if not 0 <= hours <= 9 or minutes < 0 or seconds < 0:
        return -1
    return hours * 3600 + minutes * 60 + seconds


def _read_below_sixty(codes: bytes, at: i64) -> i64:
    """Returns the number from 00 to 59 that stands here, or -1."""
    tens: i64 = codes[at]
    units: i64 = codes[at + 1]
    tens, units = tens - ZERO, units - ZERO
    return tens * 10 + units if 0 <= tens <= 5 and 0 <= units <= 9 else -1


def has_clock_commands(text: str) -> bool:
    return "%" in text and _COMMAND.search(text) is not None


def read_clock_commands(transcript: Transcript) -> dict[int, Commands]:
    """Returns the main line's clock commands, keyed by how many written moves come before them."""
    if not has_clock_commands(transcript.record.text):
        return {}
    found: dict[int, Commands] = {}
    main = transcript.with_annotations().movetext().main
    for moves, offset, comment in main.annotations:
        command = _COMMAND.search(comment)
        while command is not None:
            if moves not in found:
                found[moves] = Commands(offset + command.start())
            found[moves].add(command[1], command[2])
            end = command.end()
            command = _COMMAND.search(comment, end) if end + 1 < len(comment) else None
    return found


@lru_cache(maxsize=1 << 14)
def _split_clock_readings(word: str) -> list[tuple[str, float, bool]]:
    """Returns the readings in `0:04:50`, `w0:04:50` or `w0:04:50B0:05:00`.

    Each has its side, the time left, and whether it is written with two fields.
    """
    readings = []
    for part in _BEFORE_A_SIDE.split(word.rstrip(",;")):
        side = _SIDES.get(part[:1].lower(), MOVER)
        written = part if side == MOVER else part[1:]
        left = read_time(written)
        if left is not None:
            readings.append((side, left, _TWO_FIELDS.fullmatch(written) is not None))
    return readings


def read_time(text: str) -> float | None:
    """Returns the seconds in `h:mm:ss`, `m:ss` or a plain number, with any fraction, or None."""
    match = _TIME.fullmatch(text)
    if match is None:
        return None
    sign, hours, minutes, last_field = match.groups()
    seconds = float(last_field.replace(",", "."))
    if (minutes and seconds >= 60) or (hours and int(minutes) >= 60):
        return None
    total = int(hours or 0) * 3600 + int(minutes or 0) * 60 + seconds
    return -total if sign else total


def time_used(tags: Mapping[str, str], side: str) -> float | None:
    """Returns the seconds in `WhiteTime` or `BlackTime`, or None. `1:30` is an hour and a half."""
    written = tags.get("WhiteTime" if side == "white" else "BlackTime")
    match = _TIME_USED.fullmatch(written.strip()) if written else None
    if match is None:
        return None
    return float(int(match[1]) * 3600 + int(match[2]) * 60 + int(match[3] or 0))


def format_clock(seconds: float) -> str:
    """Returns the time as `h:mm:ss`, with tenths if there are any."""
    whole, tenths = divmod(round(abs(seconds) * 10), 10)
    sign = "-" if seconds < 0 else ""
    face = f"{sign}{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"
    return f"{face}.{tenths}" if tenths else face


@frozen
class Period:
    """One period of a time control. `moves` is None if it lasts for the rest of the game."""

    seconds: float
    moves: int | None = None
    increment: float = 0
    delay: float = 0


@frozen(cache_hash=True)
class TimeControl:
    """One player's periods. If the last is for a number of moves, it repeats."""

    periods: tuple[Period, ...]
    is_hourglass: bool = False

    def period_at(self, move: int) -> tuple[int, Period, int | None]:
        """Returns the number of this move's period, the period, and its last move."""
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
        """Returns the next period's time if this move ends a period, and otherwise 0."""
        return self.period(move + 1).seconds if self.period_at(move)[2] == move else 0

    def earned(self, first: int, last: int) -> float:
        """Returns the increments and bonuses that the moves from `first` to `last` add."""
        return sum(self.period(m).increment + self.bonus(m) for m in range(first, last + 1))

    def allowance(self, move: int) -> float:
        """Returns the most that a player can have used on completing this move."""
        return _allowance(self, move)


@lru_cache(maxsize=4096)
def _allowance(control: TimeControl, move: int) -> float:
    delays = sum(control.period(made).delay for made in range(1, move + 1))
    increments = control.earned(1, move - 1) + control.period(move).increment
    return control.periods[0].seconds + increments + delays


@lru_cache(maxsize=1024)
def read_time_control(written: str) -> TimeControl | None:
    """Parses a `TimeControl` tag. Returns None for `?`, `-` (no clock) and any other text."""
    text = "".join(written.lower().split())
    if len(text) > _LONGEST_TIME_CONTROL:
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
    """Returns the text of the side's own time control tag, or else of the tag for both sides."""
    own = tags.get("TimeControlWhite" if side == "white" else "TimeControlBlack", "").strip()
    return own if own not in ("", "?") else tags.get("TimeControl", "").strip()


def time_control(tags: Mapping[str, str], side: str) -> TimeControl | None:
    """Returns the side's time control, or None if the tags give none that can be trusted."""
    control = read_time_control(written_time_control(tags, side))
    if control is None or not counts_minutes(tags):
        return control
    periods = [evolve(period, seconds=period.seconds * 60) for period in control.periods]
    return evolve(control, periods=tuple(periods))
