"""A game's written moves, as the repair search sees them."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import Any

from referee.games.protocol import AnyRules
from referee.games.replay import reach
from referee.games.sequence import MoveSequence
from referee.model.errors import Unreadable
from referee.rules.geometry import Naming

# A state, an exact move in it, and a written move whose manner to follow.
Spelling = Callable[[Any, Any, str], str]


class WrittenGame:
    """The moves from `first` to `stop`. A capture that is written jump by jump counts as one.

    `spans` has the offsets of the first and last written part of each move. `naming` is given
    where two sides take turns to name squares, so that slips of the squares can be told.
    """

    def __init__(
        self,
        rules: AnyRules,
        moves: MoveSequence,
        first: int,
        stop: int,
        spelling: Spelling,
        naming: Naming | None,
    ) -> None:
        self.naming = naming
        self.texts: list[str] = []
        self.spans: list[tuple[int, int]] = []
        self._rules = rules
        self._sequence = moves
        self._spelling = spelling
        self.moves: list[Any] = []
        self._indexes = [first]
        while first < stop:
            written = moves.written(first, None)
            first = min(stop, first + written.width)
            self.moves.append(written.move)
            self._indexes.append(first)
            self.texts.append(written.text)
            self.spans.append((written.offset, moves.written(first - 1, None).offset))

    def step(self, state: Any, index: int) -> list[Any]:
        """The states that the move at `index` can lead to: none, if it is refused."""
        try:
            return [after for _, after in self._rules.successors(state, self.moves[index])]
        except Unreadable:
            return []

    def reach(self, state: Any, index: int) -> int:
        """The index of the first move from `index` on that is refused, or the number of moves."""
        indexes = self._indexes
        try:
            reached = reach(self._rules, self._sequence, state, indexes[index], indexes[-1])
        except Unreadable:
            return index
        return bisect_right(indexes, reached) - 1

    def reach_past_foul(self, state: Any, index: int) -> int:
        """How far the game goes if the illegal move at `index` was made just as it is written."""
        reply = self.moves[index + 1] if index + 1 < len(self.moves) else None
        try:
            afters = self._rules.carried_out(state, self.moves[index], reply)
        except Unreadable:
            return index
        return max((self.reach(after, index + 1) for after in afters), default=index)

    def options(self, state: Any, like: str) -> Iterator[tuple[str, Any]]:
        """Each legal move, written in the manner of `like`, with the state after it."""
        try:
            for move in self._rules.legal_moves(state):
                yield self._spelling(state, move, like), self._rules.successors(state, move)[0][1]
        except Unreadable:
            # The position is past the engine's limits, so no game through it is called legal.
            return
