"""Runs both clocks through a game: the time left, a fallen flag, and readings that cannot be."""

from typing import Final

from attrs import evolve, frozen

from referee.judging.clocks.sheet import OPPONENT, ClockEntry, ClockSheet
from referee.model.limits import PLIES
from referee.model.messages import Message, Words, side_name
from referee.notation.clocks import TimeControl, format_clock, time_used
from referee.notation.sites import LIDRAUGHTS_GIFT, is_lidraughts, is_lost_on_time, is_online

# Readings are rounded to the second.
_ROUNDING: Final = 1.0
_LONGEST_UNNOTICED: Final = 3600


@frozen
class ClockReading:
    """The seconds on each clock after a ply, recorded or computed, and the seconds it took."""

    ply: int
    player: str
    white: float | None
    black: float | None
    spent: float | None


@frozen
class Fall:
    """A fallen flag. It fell on `ply`, or from `earliest` to `ply` if the record has gaps.

    `doubt`, if set, says why the evidence does not prove it.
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
    """A clock reading that is higher than the `most` that the clock could show."""

    entry: ClockEntry
    shown: float
    most: float


@frozen
class Timing:
    """The result of running the clocks.

    `left` has each clock whose time is known at the end. `fall` is the first certain fall, or else
    the first doubtful one.
    """

    readings: tuple[ClockReading, ...]
    left: dict[str, float]
    fall: Fall | None
    gains: tuple[Gain, ...]


def run_clocks(
    sheet: ClockSheet, plies: int | None = None, is_whole: bool = True, keeps_readings: bool = True
) -> Timing:
    """Runs the clocks for `plies` plies, or all. Later readings may still cast doubt on a fall.

    The tags with the total times are used only at the end of the sheet, and only if it `is_whole`.
    """
    entries = sheet.entries[:plies]
    clocks = {side: _Clock(sheet, side) for side in OPPONENT}
    readings = []
    for entry in entries:
        own, other = clocks[entry.side], clocks[OPPONENT[entry.side]]
        own.move(entry)
        other.wait(entry)
        if keeps_readings:
            white, black = [entry.shown.get(side, clocks[side].left()) for side in OPPONENT]
            spent = entry.spent if entry.is_spent_exact else None
            readings.append(ClockReading(entry.ply, entry.side, white, black, spent))
    if is_whole and len(entries) == len(sheet.entries):
        for clock in clocks.values():
            clock.check_time_used()
    left = {side: time for side, clock in clocks.items() if (time := clock.left()) is not None}
    gains = sorted([g for clock in clocks.values() for g in clock.gains], key=lambda g: g.entry.ply)
    falls = [clock.fall for clock in clocks.values() if clock.fall is not None]
    return Timing(tuple(readings), left, _pick_first_fall(falls), tuple(gains))


def _pick_first_fall(falls: list[Fall]) -> Fall | None:
    """Returns the fall that counts, with a doubt if both flags may have fallen in either order."""
    if len(falls) < 2:
        return falls[0] if falls else None
    first, second = sorted(falls, key=lambda fall: (fall.doubt is not None, fall.ply))
    if first.doubt is None and (second.earliest <= first.ply or second.offset == first.offset >= 0):
        doubt = Message("both flags may have fallen, and the order is not recorded")
        return evolve(first, doubt=doubt)
    return first


class _Clock:
    """One side's clock. `most` is an upper bound on its time, and the very time if `is_exact`."""

    def __init__(self, sheet: ClockSheet, side: str) -> None:
        self.sheet = sheet
        self.side = side
        self.control = control = sheet.controls[side]
        self.is_hourglass = control is not None and control.is_hourglass
        # The period of the latest move, and the move numbers that it is known to cover.
        self.increment = self.delay = 0.0
        self._period_start = self._period_end = 0
        self.most: float | None = sheet.opening.get(side) or None
        if self.most is None and control is not None and sheet.numbering.move_number(1) == 1:
            self.most = control.periods[0].seconds
        self.is_exact = self.most is not None
        # Whether `most` rests on a reading, which settles when the increment is added.
        self.has_reading = False
        # The most that the next reading can show: the latest one plus the increments since.
        self.ceiling = self.most
        # A new period's time that is due, but that no reading has shown yet.
        self.bonus_due = 0.0
        # The seconds that the latest reading may hide, because it shows only minutes.
        self.hidden = 0.0
        self.gift = LIDRAUGHTS_GIFT if is_lidraughts(sheet.tags) else 0.0
        # The latest ply that this side is known to have completed in time.
        self.safe_ply = 0
        self.fall: Fall | None = None
        self.gains: list[Gain] = []

    def left(self) -> float | None:
        return max(0.0, self.most) if self.is_exact and self.most is not None else None

    def move(self, entry: ClockEntry) -> None:
        """Updates this clock for a move by its own side."""
        bonus = 0.0
        if self.control is not None:
            bonus = self._enter_period(self.control, entry.move)
            self.bonus_due += bonus
            if self.ceiling is not None:
                self.ceiling += self.increment
        shown = entry.shown.get(self.side)
        if shown is None:
            self._spend(entry, bonus)
        else:
            self._check_gain(entry, shown)
            self._check_reading(entry, shown, entry.ply)
            self.most, self.is_exact, self.has_reading = shown, True, True
            self.hidden = 60.0 if self.side in entry.in_minutes else 0.0
        if self.is_exact and self.most is not None and self.most > 0:
            self.safe_ply = entry.ply

    def _enter_period(self, control: TimeControl, move: int) -> float:
        """Switches to this move's period. Returns the next period's time if the move ends it."""
        if not self._period_start <= move <= self._period_end:
            _, period, last = control.period_at(move)
            self.increment, self.delay = period.increment, period.delay
            self._period_start, self._period_end = move, move + PLIES if last is None else last
        return control.bonus(move) if move == self._period_end else 0.0

    def wait(self, entry: ClockEntry) -> None:
        """Updates this clock for a move by the opponent."""
        if self.is_hourglass:
            if self.most is None or entry.spent is None or not entry.is_spent_exact:
                self.most, self.is_exact = None, False
            else:
                self.most += entry.spent
        shown = entry.shown.get(self.side)
        if shown is not None:
            self._check_reading(entry, shown, entry.ply + 1)
            if not self.is_exact or shown <= 0:
                self.most, self.is_exact = shown, True
                self.hidden = 60.0 if self.side in entry.in_minutes else 0.0
            if shown > 0:
                self.safe_ply = max(self.safe_ply, entry.ply - 1)

    def _spend(self, entry: ClockEntry, bonus: float) -> None:
        """Takes a move's time off the clock, where the record has no reading after the move."""
        if self.control is None or self.most is None:
            self.most, self.is_exact = None, False
            return
        had, spent = self.most, entry.spent or 0.0
        self.is_exact = self.is_exact and entry.spent is not None and entry.is_spent_exact
        over = round(max(0.0, spent - self.delay) - had, 6)
        if over > 0 and spent > 0:
            evidence = Message(
                "the move took {spent}, with at most {left} on the clock",
                spent=format_clock(spent),
                left=format_clock(max(0.0, had)),
            )
            doubt = None
            if over <= self.increment and not self.has_reading:
                doubt = Message("the flag stood if the increment is added before the move")
            elif over < self.hidden:
                doubt = Message("the clock before it shows only hours and minutes")
            elif self.gift:
                doubt = Message("on lidraughts, a player may give the opponent time")
            self._record_fall(entry, entry.ply, evidence, doubt)
        self.most = self.increment + bonus - over

    def _check_gain(self, entry: ClockEntry, shown: float) -> None:
        """Records a gain if the reading is higher than the time control allows."""
        control, most = self.control, self.ceiling
        if control is not None and self.is_hourglass:
            other = self.sheet.controls[OPPONENT[self.side]] or control
            most = control.periods[0].seconds + other.periods[0].seconds
        elif control is not None and most is not None and not self.has_reading:
            # Some clocks add the first increment before the first move.
            most += control.periods[0].increment
        if control is not None and most is not None and shown > most + _ROUNDING:
            if shown > most + self.bonus_due + self.hidden + self.gift + _ROUNDING:
                self.gains.append(Gain(entry, shown, most + self.bonus_due))
            if shown > most + self.hidden + self.gift + _ROUNDING:
                self.bonus_due = 0.0
        self.ceiling = shown

    def _check_reading(self, entry: ClockEntry, shown: float, ply: int) -> None:
        """Records a fall if the reading is zero or less."""
        if shown > 0:
            return
        evidence = Message("the clock shows {time}", time=format_clock(shown))
        self._record_fall(
            entry, ply, evidence, None if shown < 0 else self._doubt_of_zero(entry, ply)
        )

    def _doubt_of_zero(self, entry: ClockEntry, ply: int) -> Words | None:
        """Returns why a reading of zero may not prove a fall, or None."""
        tags, entries = self.sheet.tags, self.sheet.entries
        if self.side in entry.in_minutes:
            return Message("in hours and minutes, that only means under a minute")
        if not any(left > 0 for other in entries for left in other.shown.values()):
            return Message("no clock in this record ever shows more")
        if is_online(tags) and (ply <= len(entries) or not is_lost_on_time(tags)):
            return Message("the server let play go on, so a part of a second was left")
        if self.control is None and not is_lost_on_time(tags):
            return Message("with no time control, that may be a clock that was stopped or reset")
        return None

    def _record_fall(
        self, entry: ClockEntry, ply: int, evidence: Words, doubt: Words | None
    ) -> None:
        """Keeps the first certain fall, or else the first doubtful one."""
        if self.fall is not None and (self.fall.doubt is None or doubt is not None):
            return
        doubt = doubt or self._doubt_from_later(entry, ply)
        if self.fall is None or doubt is None:
            earliest = min(ply, self.sheet.next_turn(self.side, self.safe_ply))
            if self.fall is not None:
                earliest = min(earliest, self.fall.earliest)
            self.fall = Fall(self.side, ply, earliest, evidence, doubt, entry.offset)

    def _doubt_from_later(self, entry: ClockEntry, ply: int) -> Words | None:
        """Returns a doubt if the next reading is more than the clock has earned since the fall."""
        entries = self.sheet.entries
        following = (entries[index] for index in range(entry.ply, len(entries)))
        later = next((e for e in following if e.side == self.side and e.side in e.shown), None)
        if later is None:
            return None
        first = self.sheet.numbering.move_number(ply)
        earned = 0.0 if self.control is None else self.control.earned(first, later.move)
        if self.is_hourglass or later.shown[self.side] <= earned + _ROUNDING:
            return None
        return Message(
            "at {place} the same clock shows {time}",
            place=self.sheet.numbering.place(later.ply, later.side),
            time=format_clock(later.shown[self.side]),
        )

    def check_time_used(self) -> None:
        """Sets the clock from `WhiteTime` or `BlackTime`, if nothing better says how it stood."""
        sheet, control = self.sheet, self.control
        used, plies = time_used(sheet.tags, self.side), len(sheet.entries)
        has_better = self.fall is not None or (self.is_exact and self.safe_ply > 0)
        if used is None or control is None or control.is_hourglass or has_better:
            return
        ply = sheet.next_turn(self.side, plies)
        # The side to move may have been thinking when the game ended.
        ply = ply if ply == plies + 1 else plies
        allowed = control.allowance(sheet.numbering.move_number(ply))
        self.most, self.is_exact = allowed - used, True
        if used > allowed and ply > 0:
            evidence = Message(
                "{side} used {used} in all, of {allowed}",
                side=side_name(self.side),
                used=format_clock(used),
                allowed=format_clock(allowed),
            )
            earliest = min(ply, sheet.next_turn(self.side, self.safe_ply))
            doubt = None
            if used - allowed > _LONGEST_UNNOTICED:
                doubt = Message("nobody plays on for so long after a flag: it may be mistyped")
            tag = f"{self.side.title()}Time"
            self.fall = Fall(self.side, ply, earliest, evidence, doubt, tag=tag)
