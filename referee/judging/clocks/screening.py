"""Tells quickly whether a game's clock readings are plainly sound, as most are.

This module reports no fault. `flags.py` runs the clocks of every game that it cannot pass.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Final

from referee.games.plies import Replay
from referee.judging.findings import first_mover
from referee.notation.clocks import PlainReading, has_clock_commands, time_control, time_used
from referee.notation.pdn.moves import OFFSET_SHIFT
from referee.notation.pdn.scanning import PERCENT, ascii_codes
from referee.notation.sites import LIDRAUGHTS_GIFT, is_lidraughts
from referee.notation.transcript import Transcript

if TYPE_CHECKING:
    from mypy_extensions import i64

_UNLIMITED: Final = 1 << 40


def clocks_need_a_look(transcript: Transcript, replay: Replay) -> bool:
    """Returns False only if the clocks surely have no fallen flag and no impossible reading."""
    if has_clock_commands(transcript.record.text) and not _are_readings_sound(transcript, replay):
        return True
    for side in ("white", "black"):
        used = time_used(transcript.tags, side)
        control = None if used is None else time_control(transcript.tags, side)
        if used is not None and control is not None:
            # A set-up may send the move numbers back.
            moves = 1 if replay.moves.set_ups() else max(1, (replay.plies + 1) // 2)
            if used > control.allowance(moves):
                return True
    return False


class _Ceiling:
    """An upper bound on one side's clock, which `most` gives in whole seconds."""

    def __init__(self, tags: Mapping[str, str], side: str) -> None:
        control = time_control(tags, side)
        self.is_white = side == "white"
        self.is_hourglass = control is not None and control.is_hourglass
        self.increment: i64 = _UNLIMITED
        self.most: i64 = 0
        if control is not None:
            self.increment = int(min([period.increment for period in control.periods]))
            self.most = int(control.periods[0].seconds) + self.increment


def _are_readings_sound(transcript: Transcript, replay: Replay) -> bool:
    """Returns whether each reading is plain, follows a move, and is above zero but not too high."""
    parsed, tags = transcript.parsed, transcript.tags
    if parsed is None or parsed.passed_over or parsed.main.variations or parsed.main.set_ups:
        return False
    if replay.reached != replay.plies:
        return False  # A capture is written jump by jump, so the sides do not take turns.
    first = _Ceiling(tags, first_mover(replay))
    second = _Ceiling(tags, "black" if first.is_white else "white")
    if first.is_hourglass or second.is_hourglass:
        return False
    # Readings are rounded to the second.
    slack: i64 = 1 + int(LIDRAUGHTS_GIFT) if is_lidraughts(tags) else 1
    codes, moves, reading = ascii_codes(parsed.text), parsed.main.moves, PlainReading()
    made: i64 = 0
    at: i64 = _find_percent(codes, transcript.header.body)
    while at >= 0:
        clock: _Ceiling | None = None
        while made < len(moves) and moves[made] >> OFFSET_SHIFT < at:
            clock = second if made & 1 else first
            clock.most += clock.increment
            made += 1
        at = reading.read(codes, at)
        if clock is None or at < 0:
            return False
        shown = reading.of_mover(clock.is_white)
        if shown > clock.most + slack:
            return False
        clock.most = shown
        at = _find_percent(codes, at)
    return True


def _find_percent(codes: bytes, at: i64) -> i64:
    """Returns the offset of the next `%`, or -1. It is so near that `find` would take longer."""
    while at < len(codes):
        if codes[at] == PERCENT:
            return at
        at += 1
    return -1
