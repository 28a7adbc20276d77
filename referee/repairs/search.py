"""Searches for the fewest corrections after which every move is legal.

Every single correction is tried, from the failing move back to the first. If none is enough,
the search goes on from those that carry the game furthest, for as long as that gets anywhere.
"""

import heapq
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from math import inf
from typing import Any, NamedTuple

from referee.games.plies import Replay
from referee.games.replay import find_first_foul
from referee.model.deadline import check_time
from referee.model.errors import Unreadable
from referee.repairs import slips

# A function that writes a move, given a state, an exact move, and a written move to imitate.
Spelling = Callable[[Any, Any, str], str]
# In ranking partial repairs, a correction and a point of a slip's cost are worth this many plies.
_PLIES_A_CORRECTION = 4
_PLIES_A_COST = 2
# Of the states that ambiguous moves lead to, at most this many are followed.
_MOST_STATES = 8
_MOST_WAITING = 50_000
# After another correction, a pair of moves is inserted only at a hole or this near to the failure.
_PAIR_DISTANCE = 4


class WrittenGame:
    """The written moves from `first` to `stop`. A capture written jump by jump counts as one.

    `spans` has the offsets of the first and last written part of each move. `naming` is the board's
    names for its squares in a PDN game, and None in a move list.
    """

    def __init__(
        self,
        replay: Replay,
        first: int,
        stop: int,
        spelling: Spelling,
    ) -> None:
        rules, moves = replay.rules, replay.moves
        # As far as the replay got, the position shows which tokens are the jumps of one capture.
        failed = [replay.fault.ply] if replay.fault and replay.fault.ply else []
        states = {ply.offset: ply.before for ply in (*replay.history, *failed)}
        self.naming = rules.naming
        self.texts: list[str] = []
        self.spans: list[tuple[int, int]] = []
        self._rules = rules
        self._sequence = moves
        self._spelling = spelling
        self.moves: list[Any] = []
        self._indexes = [first]
        while first < stop:
            written = moves.written(first, states.get(moves.written(first, None).offset))
            first = min(stop, first + written.width)
            self.moves.append(written.move)
            self._indexes.append(first)
            self.texts.append(written.text)
            self.spans.append((written.offset, moves.written(first - 1, None).offset))

    def step(self, state: Any, index: int) -> list[Any]:
        """Returns the states that the move at `index` can lead to, or none if it is refused."""
        try:
            return [after for _, after in self._rules.successors(state, self.moves[index])]
        except Unreadable:
            return []

    def reach(self, state: Any, index: int) -> int:
        """Returns the index of the first refused move from `index` on, or the number of moves."""
        indexes = self._indexes
        try:
            reached = find_first_foul(
                self._rules, self._sequence, state, indexes[index], indexes[-1]
            )
        except Unreadable:
            return index
        return bisect_right(indexes, reached) - 1

    def reach_past_foul(self, state: Any, index: int) -> int:
        """Returns the index that the game reaches if the illegal move at `index` is carried out."""
        afters = self._carry_out(state, index)
        return max((self.reach(after, index + 1) for after in afters), default=index)

    def fits_past_foul(self, state: Any, index: int, rule: str) -> bool:
        """Returns whether every later move fits once the illegal move at `index` is carried out.

        The later moves may break the same `rule` again, as when a capture is missed twice in a row.
        """
        states = self._carry_out(state, index)
        for at in range(index + 1, len(self.moves)):
            check_time()
            legal = [after for before in states for after in self.step(before, at)]
            states = legal[:_MOST_STATES] or [
                after
                for before in states
                for after in self._carry_out(before, at)
                if self._rules.foul(before, self.moves[at]).rule == rule
            ]
        return bool(states)

    def _carry_out(self, state: Any, index: int) -> list[Any]:
        """Returns the states after the move at `index` is made as written, legal or not."""
        reply = self.moves[index + 1] if index + 1 < len(self.moves) else None
        try:
            return list(self._rules.carried_out(state, self.moves[index], reply))
        except Unreadable:
            return []

    def spell_legal_moves(self, state: Any, like: str) -> Iterator[tuple[str, Any]]:
        """Yields each legal move, written in the style of `like`, with the state after it."""
        try:
            for move in self._rules.legal_moves(state):
                yield self._spelling(state, move, like), self._rules.successors(state, move)[0][1]
        except Unreadable:
            # The position is past the engine's limits, so no game through it is called legal.
            return


class Change(NamedTuple):
    """An edit of the move at `index_`: `now` replaces it or goes before it, or None deletes it."""

    index_: int
    now: str | None
    is_insertion: bool = False


class Correction(NamedTuple):
    """The changes that undo one slip."""

    slip: slips.Slip
    changes: tuple[Change, ...]


class _Node(NamedTuple):
    """A partial repair. It leaves `state` before the move `at`, and replays up to `reach`."""

    corrections: tuple[Correction, ...]
    state: Any
    at: int
    reach: int


Corrections = tuple[Correction, ...]


class RepairSearch:
    """A search for one game's repairs. `found` holds those so far, so they outlast a timeout.

    `holes` gives the number of plies that are known to be missing before a move. `is_sound` is the
    final check of corrections under which every move replays.
    """

    def __init__(
        self, game: WrittenGame, holes: Mapping[int, int], is_sound: Callable[[Corrections], bool]
    ) -> None:
        self.game = game
        self.holes = holes
        self.found: list[Corrections] = []
        self._is_sound = is_sound
        self._waiting: list[tuple[bool, float, int, _Node]] = []
        self._order = count()
        self._fewest = len(game.texts) + 2
        self._lowest_price = inf
        self.furthest = 0

    def try_singles(self, start: Any, enough: int | None = None) -> None:
        """Tries every single correction, but stops once `enough` different ones are found."""
        root = _Node((), start, 0, self.game.reach(start, 0))
        for child in self._expand_node(root):
            self._consider(root, child)
            if enough and len(self.found) >= enough and len(rank_repairs(self.found)) >= enough:
                return

    def try_several(self, most_idle_trials: int) -> None:
        """Combines corrections, until `most_idle_trials` trials in a row bring no progress."""
        left = most_idle_trials
        while self._waiting and left > 0:
            is_stalled, _, _, node = heapq.heappop(self._waiting)
            if len(node.corrections) >= self._fewest or (is_stalled and self.found):
                continue
            for child in self._expand_node(node):
                left = most_idle_trials if self._consider(node, child) else left - 1

    def _expand_node(self, node: _Node) -> Iterator[_Node]:
        """Yields the node with each possible correction added."""
        for correction, state, at in self._generate_corrections(node):
            check_time()
            yield _Node((*node.corrections, correction), state, at, self.game.reach(state, at))

    def _consider(self, parent: _Node, child: _Node) -> bool:
        """Keeps the child as a repair, or queues it. Returns whether it is the best one queued."""
        corrections, size = child.corrections, len(child.corrections)
        self.furthest = max(self.furthest, child.reach)
        if child.reach == len(self.game.texts) and self._is_sound(corrections):
            if size < self._fewest:
                self.found, self._fewest = [], size
            self.found.append(corrections)
            return False
        price = size * _PLIES_A_CORRECTION + total_cost(corrections) * _PLIES_A_COST - child.reach
        # Filling a known hole counts as progress, even if the game gets no further.
        is_hole = corrections[-1].slip is slips.ILLEGIBLE
        stalls = child.reach <= parent.reach and not is_hole
        if size < self._fewest and (len(self._waiting) < _MOST_WAITING or not stalls):
            heapq.heappush(self._waiting, (stalls, price, next(self._order), child))
        is_best = price < self._lowest_price
        self._lowest_price = min(self._lowest_price, price)
        return is_best

    def _generate_corrections(self, node: _Node) -> Iterator[tuple[Correction, Any, int]]:
        """Yields each correction, with the state after it and the index of the next move."""
        game, last = self.game, min(node.reach, len(self.game.texts) - 1)
        places, states = [], [node.state]
        for index in range(node.at, last + 1):
            check_time()
            places += [(index, state) for state in states]
            states = [after for state in states for after in game.step(state, index)][:_MOST_STATES]
        places.reverse()
        for index, state in places:
            yield from self._correct_move(index, state, index == last)
        if game.naming is not None:
            # Inserting a pair is slowest, so it comes last. Known holes are tried first.
            for index, state in sorted(places, key=lambda place: place[0] not in self.holes):
                if node.corrections and index not in self.holes and last - index > _PAIR_DISTANCE:
                    break
                slip = slips.ILLEGIBLE if self.holes.get(index, 0) > 1 else slips.PAIR_LEFT_OUT
                for first, between in game.spell_legal_moves(state, ""):
                    for second, after in game.spell_legal_moves(between, ""):
                        pair = Change(index, first, True), Change(index, second, True)
                        yield Correction(slip, pair), after, index

    def _correct_move(
        self, index: int, state: Any, is_failure: bool
    ) -> Iterator[tuple[Correction, Any, int]]:
        """Yields the corrections at one move: replace it, insert one, delete it, or swap two."""
        game, texts = self.game, self.game.texts
        was = texts[index]
        for now, after in game.spell_legal_moves(state, was):
            if now != was:
                slip = slips.classify_slip(was, now, game.naming)
                yield Correction(slip, (Change(index, now),)), after, index + 1
            # With two alternating sides, a single missing move makes the very next one fail.
            if is_failure or game.naming is None:
                slip = slips.ILLEGIBLE if index in self.holes else slips.LEFT_OUT
                yield Correction(slip, (Change(index, now, True),)), after, index
        for size in (1, 2):
            if index >= size and texts[index - size : index] == texts[index : index + size]:
                gone = tuple(Change(index + at, None) for at in range(size))
                yield Correction(slips.WRITTEN_TWICE, gone), state, index + size
        if is_failure and index + 1 < len(texts) and texts[index - 1 : index] != [was]:
            yield Correction(slips.STRAY, (Change(index, None),)), state, index + 1
        for other in (index + 1, index + 2):
            if other < len(texts) and texts[other] != was:
                states = [state]
                for at in (other, *range(index + 1, other), index):
                    states = [after for before in states for after in game.step(before, at)]
                swap = Change(index, texts[other]), Change(other, was)
                yield from ((Correction(slips.SWAPPED, swap), s, other + 1) for s in states)


def text_order(change: Change) -> tuple[int, bool]:
    """Returns a sort key that puts changes in the order of the text."""
    return change.index_, not change.is_insertion


def changes_of(corrections: Corrections) -> tuple[Change, ...]:
    return tuple(sorted((change for c in corrections for change in c.changes), key=text_order))


def rank_repairs(found: list[Corrections]) -> list[Corrections]:
    """Returns each repair once, the likeliest first. A tie goes to the slip nearest the failure."""
    ranked = sorted(found, key=lambda r: (round(total_cost(r), 3), -r[0].changes[0].index_))
    firsts: dict[tuple[Change, ...], Corrections] = {}
    for corrections in ranked:
        firsts.setdefault(changes_of(corrections), corrections)
    return list(firsts.values())


def total_cost(corrections: Corrections) -> float:
    return sum(correction.slip.cost for correction in corrections)
