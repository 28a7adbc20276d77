"""The clock commands in comments, and the times used. What cannot be read is left out."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Final

from referee.notation.pdn import read_movetext
from referee.notation.transcript import Transcript

_COMMAND: Final = re.compile(r"\[%(clk|clock|emt|egt|mct)\s+([^\[\]]{1,60})\]")
_TIME: Final = re.compile(r"(-)?(?:(?:(\d{1,3}):)?(\d{1,3}):)?(\d{1,5}(?:\.\d{1,6})?)")
_TIME_USED: Final = re.compile(r"(\d{1,2})[:.]([0-5]\d)(?:[:.]([0-5]\d))?")
_SIDES: Final = {"w": "white", "b": "black"}
MOVER: Final = ""


class Commands:
    """What the comments after one move say. `left` is by side, or under `MOVER` if it names none.

    `elapsed` is by command: `emt`, `egt` or `mct`.
    """

    def __init__(self, offset: int) -> None:
        self.offset = offset
        self.left: dict[str, float] = {}
        self.elapsed: dict[str, float] = {}

    def add(self, command: str, value: str) -> None:
        if command in ("clk", "clock"):
            words = value.split()
            for word in words:
                side, left = _reading(word)
                if left is not None and (side != MOVER or len(words) == 1):
                    self.left[side] = left
        elif (seconds := read_time(value.strip())) is not None and seconds >= 0:
            self.elapsed[command] = seconds


def has_clock_commands(text: str) -> bool:
    return "%" in text and _COMMAND.search(text) is not None


def without_clock_commands(comment: str) -> str:
    return _COMMAND.sub("", comment)


def clock_commands(transcript: Transcript) -> dict[int, Commands]:
    """The main line's commands, by how many written moves come before them."""
    if not has_clock_commands(transcript.record.text):
        return {}
    found: dict[int, Commands] = {}
    main = read_movetext(transcript.header, True, transcript.from_zero).main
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
def _reading(word: str) -> tuple[str, float | None]:
    """The side and the time left in `w0:04:50` or `0:04:50`."""
    side = _SIDES.get(word[0].lower(), MOVER)
    return side, read_time(word if side == MOVER else word[1:])


def read_time(text: str) -> float | None:
    """`h:mm:ss`, `m:ss` or seconds, with any fraction."""
    match = _TIME.fullmatch(text)
    if match is None:
        return None
    sign, hours, minutes, seconds = match.groups()
    if (minutes and float(seconds) >= 60) or (hours and int(minutes) >= 60):
        return None
    total = int(hours or 0) * 3600 + int(minutes or 0) * 60 + float(seconds)
    return -total if sign else total


def time_used(tags: Mapping[str, str], side: str) -> float | None:
    """`WhiteTime` or `BlackTime`, in which two fields are hours and minutes."""
    written = tags.get("WhiteTime" if side == "white" else "BlackTime")
    match = _TIME_USED.fullmatch(written.strip()) if written else None
    if match is None:
        return None
    return float(int(match[1]) * 3600 + int(match[2]) * 60 + int(match[3] or 0))


def clock_face(seconds: float) -> str:
    """`h:mm:ss`, with tenths if there are any."""
    whole, tenths = divmod(round(abs(seconds) * 10), 10)
    sign = "-" if seconds < 0 else ""
    face = f"{sign}{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"
    return f"{face}.{tenths}" if tenths else face
