"""Lines up two sheets, ply against ply, with as few differences as can be."""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.dispute.sheets import Entry
from referee.model.errors import RefereeError
from referee.model.messages import Message

# One move written differently costs less than one left out of each sheet.
_ILLEGIBLE = 8
_SIMILAR = 10
_DIFFERENT = 12
_GAP_OPENS = 7
_GAP_GOES_ON = 6
_MOST_PLACES = 300_000


class Row(NamedTuple):
    a: Entry | None
    b: Entry | None

    @property
    def agrees(self) -> bool:
        a, b = self
        return a is not None and b is not None and a.key is not None and a.key == b.key

    @property
    def is_one_move(self) -> bool:
        """As far as can be told without the position."""
        return self.agrees and len({entry.detail for entry in self if entry} - {None}) < 2


class _Place(NamedTuple):
    """How many entries of each sheet are used, and how many of each the last row took."""

    a: int
    b: int
    step: tuple[int, int]


def aligned(a: Sequence[Entry], b: Sequence[Entry]) -> list[Row]:
    """The cheapest rows, found by A*. Raises `RefereeError` if the sheets are nothing alike."""
    start = _Place(0, 0, (1, 1))
    waiting = [(0, 0, start, start)]
    before: dict[_Place, _Place] = {}
    while len(before) < _MOST_PLACES:
        _, cost, place, previous = heapq.heappop(waiting)
        if place in before:
            continue
        before[place] = previous
        if (place.a, place.b) == (len(a), len(b)):
            rows = []
            while place != start:
                in_a, in_b = place.step
                rows.append(Row(a[place.a - 1] if in_a else None, b[place.b - 1] if in_b else None))
                place = before[place]
            return rows[::-1]
        for step, price in _steps(a, b, place):
            following = _Place(place.a + step[0], place.b + step[1], step)
            still = _GAP_GOES_ON * abs(len(a) - following.a - len(b) + following.b)
            heapq.heappush(waiting, (cost + price + still, cost + price, following, place))
    raise RefereeError(Message("the sheets have too little in common to be of one game"))


def _steps(
    a: Sequence[Entry], b: Sequence[Entry], place: _Place
) -> Iterator[tuple[tuple[int, int], int]]:
    if place.a == len(a) or place.b == len(b):
        yield ((0, 1) if place.a == len(a) else (1, 0)), _GAP_GOES_ON
        return
    first, second = a[place.a], b[place.b]
    if Row(first, second).agrees:
        yield (1, 1), 0
        return
    yield (1, 1), _price(first, second)
    for step in ((1, 0), (0, 1)):
        yield step, _GAP_GOES_ON + (0 if step == place.step else _GAP_OPENS)


def _price(a: Entry, b: Entry) -> int:
    if a.move is None or b.move is None or a.text is None or b.text is None:
        return _ILLEGIBLE
    alike = sum(first == second for first, second in zip(a.text, b.text, strict=False))
    return _SIMILAR if 2 * alike >= len(a.text) else _DIFFERENT


def realigned(rows: Sequence[Row], stop: int) -> Iterator[list[Row]]:
    """Other alignments up to the row `stop`, in which each sheet has left out the other's moves."""
    end = stop
    while end < len(rows) and not rows[end].agrees:
        end += 1
    while end > 0:
        first = end
        while first > 0 and not rows[first - 1].agrees:
            first -= 1
        only_a = [Row(row.a, None) for row in rows[first:end] if row.a is not None]
        only_b = [Row(None, row.b) for row in rows[first:end] if row.b is not None]
        if only_a and only_b:
            yield [*rows[:first], *only_a, *only_b, *rows[end:]]
            yield [*rows[:first], *only_b, *only_a, *rows[end:]]
        end = first - 1
