"""The clock commands in comments, and the times used. What cannot be read is left out."""

import re
from collections.abc import Mapping

from attrs import define, field

from referee.notation.pdn import read_movetext
from referee.notation.transcript import Transcript

_COMMAND = re.compile(r"\[%(clk|clock|emt|egt|mct)\s+([^\[\]]{1,60})\]")
_TIME = re.compile(r"(-)?(?:(?:(\d{1,3}):)?(\d{1,3}):)?(\d{1,5}(?:\.\d{1,6})?)")
_TIME_USED = re.compile(r"(\d{1,2})[:.]([0-5]\d)(?:[:.]([0-5]\d))?")
_SIDES = {"w": "white", "b": "black"}
MOVER = ""


@define
class Commands:
    """What the comments after one move say. `left` is by side, or under `MOVER` if it names none.

    `elapsed` is by command: `emt`, `egt` or `mct`.
    """

    offset: int
    left: dict[str, float] = field(factory=dict)
    elapsed: dict[str, float] = field(factory=dict)


def has_clock_commands(text: str) -> bool:
    return _COMMAND.search(text) is not None


def without_clock_commands(comment: str) -> str:
    return _COMMAND.sub("", comment)


def clock_commands(transcript: Transcript) -> dict[int, Commands]:
    """The main line's commands, by how many written moves come before them."""
    if not has_clock_commands(transcript.record.text):
        return {}
    found: dict[int, Commands] = {}
    for moves, offset, comment in read_movetext(
        transcript.header, True, transcript.from_zero
    ).main.annotations:
        for command in _COMMAND.finditer(comment):
            if moves not in found:
                found[moves] = Commands(offset + command.start())
            if command[1] in ("clk", "clock"):
                found[moves].left.update(_readings(command[2]))
            elif (seconds := read_time(command[2].strip())) is not None and seconds >= 0:
                found[moves].elapsed[command[1]] = seconds
    return found


def _readings(value: str) -> dict[str, float]:
    words = value.lower().split()
    readings = {}
    for word in words:
        side = _SIDES.get(word[0], MOVER)
        seconds = read_time(word if side == MOVER else word[1:])
        if seconds is not None and (side != MOVER or len(words) == 1):
            readings[side] = seconds
    return readings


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
    match = _TIME_USED.fullmatch(tags.get(f"{side.title()}Time", "").strip())
    if match is None:
        return None
    return int(match[1]) * 3600 + int(match[2]) * 60 + int(match[3] or 0)


def clock_face(seconds: float) -> str:
    """`h:mm:ss`, with tenths if there are any."""
    whole, tenths = divmod(round(abs(seconds) * 10), 10)
    sign = "-" if seconds < 0 else ""
    face = f"{sign}{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"
    return f"{face}.{tenths}" if tenths else face
