"""Searches for the fewest corrections after which every move is legal.

Every single correction is tried, from the failing move back to the first. If none is enough,
the search goes on from those that carry the game furthest.
"""

import heapq
import time
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from referee.dispute import slips
from referee.dispute.written_game import WrittenGame

# How many plies of progress one more correction, or one point of cost, must buy.
_PLIES_A_CORRECTION = 4
_PLIES_A_COST = 2
_MOST_WAITING = 50_000


class Change(NamedTuple):
    """The written move at `index` becomes `now`, or goes if None; or `now` is put in before it."""

    index_: int
    now: str | None
    is_insertion: bool = False


class Correction(NamedTuple):
    slip: str
    cost: float
    changes: tuple[Change, ...]


class _Node(NamedTuple):
    corrections: tuple[Correction, ...]
    state: Any
    at: int
    reach: int


class Search:
    """`holes` gives the number of plies that are known to be missing before a move."""

    def __init__(self, game: WrittenGame, holes: Mapping[int, int], seconds: float) -> None:
        self.game = game
        self.holes = holes
        self.found: list[tuple[Correction, ...]] = []
        self.timed_out = False
        self._give_up = time.monotonic() + seconds

    def run(self, start: Any, is_sound: Any) -> None:
        """`is_sound` has the last word on a list of corrections that lets every move pass."""
        end = len(self.game.texts)
        order = count()
        waiting = [(False, 0.0, next(order), _Node((), start, 0, self.game.reach(start, 0)))]
        fewest = end + 2
        while waiting:
            is_stalled, _, _, node = heapq.heappop(waiting)
            if len(node.corrections) >= fewest or (is_stalled and self.found):
                continue
            for correction, state, at in self._corrections(node):
                if time.monotonic() > self._give_up:
                    self.timed_out = True
                    return
                child = _Node(
                    (*node.corrections, correction), state, at, self.game.reach(state, at)
                )
                size = len(child.corrections)
                if child.reach == end and is_sound(child.corrections):
                    self.found = [*(self.found if size == fewest else []), child.corrections]
                    fewest = size
                elif size < fewest and len(waiting) < _MOST_WAITING:
                    price = size * _PLIES_A_CORRECTION + cost(child.corrections) * _PLIES_A_COST
                    stalls = child.reach <= node.reach and correction.slip != slips.ILLEGIBLE[0]
                    heapq.heappush(waiting, (stalls, price - child.reach, next(order), child))

    def _corrections(self, node: _Node) -> Iterator[tuple[Correction, Any, int]]:
        """Each correction, with the state after it and the index of the move that comes next."""
        game, last = self.game, min(node.reach, len(self.game.texts) - 1)
        places, states = [], [node.state]
        for index in range(node.at, last + 1):
            places += [(index, state) for state in states]
            states = [after for state in states for after in game.step(state, index)][:8]
        places.reverse()
        for index, state in places:
            yield from self._in_place(index, state, index == last)
        if game.naming is not None:
            # The slowest kind comes last, and first where the numbers show a hole.
            for index, state in sorted(places, key=lambda place: place[0] not in self.holes):
                slip = slips.ILLEGIBLE if self.holes.get(index, 0) > 1 else slips.PAIR_LEFT_OUT
                for first, between in game.options(state, ""):
                    for second, after in game.options(between, ""):
                        pair = Change(index, first, True), Change(index, second, True)
                        yield Correction(*slip, pair), after, index

    def _in_place(
        self, index: int, state: Any, is_failure: bool
    ) -> Iterator[tuple[Correction, Any, int]]:
        game, texts = self.game, self.game.texts
        was = texts[index]
        for now, after in game.options(state, was):
            if now != was:
                slip = slips.misspelling(was, now, game.naming)
                yield Correction(*slip, (Change(index, now),)), after, index + 1
            # Between two sides, one missing move shows at once.
            if is_failure or game.naming is None:
                slip = slips.ILLEGIBLE if index in self.holes else slips.LEFT_OUT
                yield Correction(*slip, (Change(index, now, True),)), after, index
        for size in (1, 2):
            if index >= size and texts[index - size : index] == texts[index : index + size]:
                gone = tuple(Change(index + at, None) for at in range(size))
                yield Correction(*slips.WRITTEN_TWICE, gone), state, index + size
        if is_failure and index + 1 < len(texts) and texts[index - 1 : index] != [was]:
            yield Correction(*slips.STRAY, (Change(index, None),)), state, index + 1
        for other in (index + 1, index + 2):
            if other < len(texts) and texts[other] != was:
                states = [state]
                for at in (other, *range(index + 1, other), index):
                    states = [after for before in states for after in game.step(before, at)]
                swap = Change(index, texts[other]), Change(other, was)
                yield from ((Correction(*slips.SWAPPED, swap), s, other + 1) for s in states)


def cost(corrections: tuple[Correction, ...]) -> float:
    return sum(correction.cost for correction in corrections)
