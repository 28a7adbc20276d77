"""The fastest part of the fast loop: steps and lone jumps while there are only men.

That is most of a game. It works in machine words, so it serves only boards that fit in one.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from referee.games.draughts.tables import Side, Tables
from referee.notation.written import CAPTURE_SIGN, CODE_MASK, END_SHIFT, HAS_PATH, NO_SIGN

if TYPE_CHECKING:
    from mypy_extensions import i64

FLAGS: Final = CAPTURE_SIGN | NO_SIGN | HAS_PATH
LANE: Final = (1 << 31) - 1


def mixed_low(low: i64, start: i64, end: i64, taken_residue: i64) -> i64:
    """The low half of a game's digest, after one more move."""
    return (low * 1103515245 + start * 128 + end + taken_residue * 16384) & LANE


def mixed_high(high: i64, low: i64) -> i64:
    return (high * 1000003 + (low >> 9)) & LANE


class Army:
    """One side's men, and where they can start a jump up, or end one down, each of two axes."""

    def __init__(self, side: Side) -> None:
        self.men: i64 = 0
        self.targets = side.targets
        self.far_row: i64 = side.far_row
        self.first_up: i64 = side.axes[0].up
        self.first_down: i64 = side.axes[0].down
        self.second_up: i64 = side.axes[1].up
        self.second_down: i64 = side.axes[1].down


class MenLoop:
    """`own` is to move. `low` and `high` are the halves of the digest."""

    def __init__(self, tables: Tables, turn: i64) -> None:
        self.own = Army(tables.side(turn))
        self.enemy = Army(tables.side(turn ^ 1))
        self.low: i64 = 0
        self.high: i64 = 0
        self._turn = turn
        self._board: i64 = tables.mask
        self._first: i64 = tables.white.axes[0].shift
        self._second: i64 = tables.white.axes[1].shift

    def take_up(self, own: i64, enemy: i64, turn: i64, low: i64, high: i64) -> None:
        if turn != self._turn:
            self.own, self.enemy, self._turn = self.enemy, self.own, turn
        self.own.men, self.enemy.men, self.low, self.high = own, enemy, low, high

    def play(self, moves: list[int], index: i64, stop: i64, cells: list[int]) -> i64:
        """Gives the index of the first move that is anything else, or that crowns a man."""
        first, second = self._first, self._second
        one: i64 = 1
        while index < stop:
            army = self.own
            own, enemy = army.men, self.enemy.men
            written: i64 = moves[index]
            start: i64 = cells[written & CODE_MASK]
            end: i64 = cells[written >> END_SHIFT & CODE_MASK]
            if start < 0 or end < 0 or not own >> start & 1 or army.far_row >> end & 1:
                break
            free = self._board ^ own ^ enemy
            first_landings = _landings(own, enemy, free, first, army.first_up, army.first_down)
            second_landings = _landings(own, enemy, free, second, army.second_up, army.second_down)
            landings = first_landings | second_landings
            taken: i64 = 0
            if landings:
                shift = first if end == start + 2 * first or start == end + 2 * first else second
                up = army.first_up if shift == first else army.second_up
                down = army.first_down if shift == first else army.second_down
                is_jump = _landings(one << start, enemy, free, shift, up, down) >> end & 1
                if not is_jump or written & FLAGS != CAPTURE_SIGN or landings & army.far_row:
                    break
                # If no capture can go on, they all rank alike.
                onward = _landings(landings, enemy, free, first, army.first_up, army.first_down)
                onward |= _landings(landings, enemy, free, second, army.second_up, army.second_down)
                if onward or (
                    index + 1 < len(moves) and cells[moves[index + 1] & CODE_MASK] == end
                ):
                    break
                taken = one << ((start + end) >> 1)
            else:
                targets: i64 = army.targets[start]
                if written & FLAGS or not (targets & free) >> end & 1:
                    break
            army.men = own ^ one << start ^ one << end
            self.own, self.enemy = self.enemy, army
            self.own.men = enemy ^ taken
            self._turn ^= 1
            self.low = mixed_low(self.low, start, end, taken % 65521)
            self.high = mixed_high(self.high, self.low)
            index += 1
        return index


def _landings(men: i64, enemy: i64, free: i64, shift: i64, up: i64, down: i64) -> i64:
    """Where these men can land by one jump along an axis."""
    over, span = enemy >> shift, 2 * shift
    return (men & over & up & free >> span) << span | (men >> span & over & free & down)
