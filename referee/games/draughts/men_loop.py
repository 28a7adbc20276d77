"""The fastest part of the fast loop: steps and plain captures while there are only men.

That is most of a game. It works in machine words, so it serves only boards that fit in one.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from referee.games.draughts.tables import Side, Tables
from referee.notation.pdn.moves import CAPTURE_SIGN, CODE_MASK, END_SHIFT, HAS_PATH, NO_SIGN

if TYPE_CHECKING:
    from mypy_extensions import i64

FLAGS: Final = CAPTURE_SIGN | NO_SIGN | HAS_PATH
LANE: Final = (1 << 31) - 1
_MOST_JUMPS: Final = 200


def mixed_low(low: i64, start: i64, end: i64, taken_residue: i64) -> i64:
    """The low half of a game's digest, after one more move."""
    return (low * 1103515245 + start * 128 + end + taken_residue * 16384) & LANE


def mixed_high(high: i64, low: i64) -> i64:
    return (high * 1000003 + (low >> 9)) & LANE


class Army:
    """How one side's men step, and where they can start a jump up, or end one down, each axis."""

    def __init__(self, side: Side) -> None:
        self.one_way: i64 = side.steps[0]
        self.other_way: i64 = side.steps[1]
        self.far_row: i64 = side.far_row
        first, second = side.axes[0], side.axes[1]
        self.first: i64 = first.shift
        self.first_up: i64 = first.up
        self.first_down: i64 = first.down
        self.second: i64 = second.shift
        self.second_up: i64 = second.up
        self.second_down: i64 = second.down

    def jumpers(self, men: i64, prey: i64, free: i64) -> i64:
        along_first = _jumpers(men, prey, free, self.first, self.first_up, self.first_down)
        return along_first | _jumpers(
            men, prey, free, self.second, self.second_up, self.second_down
        )


class MenLoop:
    """`own` is to move. `low` and `high` are the halves of the digest."""

    def __init__(self, tables: Tables, own: i64, enemy: i64, low: i64, high: i64) -> None:
        self.own = own
        self.enemy = enemy
        self.low = low
        self.high = high
        self._tables = tables
        # What a search of the captures has found so far.
        self._jumps: i64 = 0
        self._longest: i64 = 0
        self._taken: i64 = 0
        self._length: i64 = 0
        self._is_plain = True

    def play(self, turn: i64, moves: list[int], index: i64, stop: i64, cells: list[int]) -> i64:
        """Gives the index of the first move that is anything else, or that crowns a man."""
        tables = self._tables
        army, other = Army(tables.side(turn)), Army(tables.side(turn ^ 1))
        own, enemy, low, high, step = self.own, self.enemy, self.low, self.high, tables.step
        board: i64 = tables.mask
        one: i64 = 1
        while index < stop:
            written: i64 = moves[index]
            start: i64 = cells[written & CODE_MASK]
            end: i64 = cells[written >> END_SHIFT & CODE_MASK]
            if start < 0 or end < 0 or not own >> start & 1 or army.far_row >> end & 1:
                break
            free = board ^ own ^ enemy
            jumpers = army.jumpers(own, enemy, free)
            taken: i64 = 0
            if jumpers:
                if written & FLAGS != CAPTURE_SIGN:
                    break
                if index + 1 < len(moves) and cells[moves[index + 1] & CODE_MASK] == end:
                    break  # Perhaps one jump of several, each written as a ply.
                taken = self._victims(army, jumpers, enemy, free, one << start, one << end)
                if not taken:
                    break
            else:
                one_end: i64 = step[start * 8 + army.one_way]
                other_end: i64 = step[start * 8 + army.other_way]
                if written & FLAGS or end not in (one_end, other_end) or not free >> end & 1:
                    break
            own, enemy = enemy ^ taken, own ^ one << start ^ one << end
            army, other = other, army
            low = mixed_low(low, start, end, taken % 65521 if taken else 0)
            high = mixed_high(high, low)
            index += 1
        self.own, self.enemy, self.low, self.high = own, enemy, low, high
        return index

    def _victims(self, army: Army, jumpers: i64, prey: i64, free: i64, start: i64, end: i64) -> i64:
        """What a capture with these ends takes, if every variant would agree on that; else 0.

        They would if it can be meant in one way, no capture is longer, and none meets the far row.
        """
        self._jumps = self._longest = self._taken = self._length = 0
        self._is_plain = True
        while jumpers:
            man = jumpers & -jumpers
            jumpers ^= man
            self._follow(army, man, prey, free | man, end if man == start else 0, 0, 0)
        return self._taken if self._is_plain and self._length == self._longest else 0

    def _follow(
        self, army: Army, man: i64, prey: i64, free: i64, end: i64, taken: i64, length: i64
    ) -> None:
        self._jumps += 1
        if self._jumps > _MOST_JUMPS or (taken and man & army.far_row):
            self._is_plain = False
            return
        if length > self._longest:
            self._longest = length
        if taken and man == end:
            if self._taken not in (0, taken):
                self._is_plain = False
            self._taken, self._length = taken, length
        along_first = _landings(man, prey, free, army.first, army.first_up, army.first_down)
        landings = _landings(man, prey, free, army.second, army.second_up, army.second_down)
        landings |= along_first
        while landings:
            landing = landings & -landings
            landings ^= landing
            shift = army.first if landing & along_first else army.second
            victim = (man if man < landing else landing) << shift
            self._follow(army, landing, prey ^ victim, free, end, taken | victim, length + 1)


def _jumpers(men: i64, prey: i64, free: i64, shift: i64, up: i64, down: i64) -> i64:
    """Which of these men have a jump along an axis."""
    over, span = prey >> shift, 2 * shift
    return (men & over & up & free >> span) | (men >> span & over & free & down) << span


def _landings(men: i64, prey: i64, free: i64, shift: i64, up: i64, down: i64) -> i64:
    """Where these men can land by one jump along an axis."""
    over, span = prey >> shift, 2 * shift
    return (men & over & up & free >> span) << span | (men >> span & over & free & down)
