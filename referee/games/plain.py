"""The base of the engines that have no draws, and in which a written move has one meaning."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any, Generic, Self

from attrs import astuple

from referee.games.protocol import DrawTest, Ending, Foul, Move, State
from referee.model.messages import Message
from referee.rules.geometry import Naming


class PlainRules(ABC, Generic[State, Move]):
    """Builds the rest of `Rules` from `play`, `choices` and `ending`."""

    has_hidden_facts = False

    @property
    def naming(self) -> Naming | None:
        return None

    @abstractmethod
    def start(self, position: str | None = None) -> State: ...

    @abstractmethod
    def play(self, state: State, move: Move) -> State:
        """The state after a move in a game that is not over. Raises `Foul`."""

    @abstractmethod
    def choices(self, state: State) -> Sequence[Move]:
        """The legal moves in a game that is not over."""

    @abstractmethod
    def ending(self, state: State) -> Ending | None: ...

    @abstractmethod
    def spell(self, state: State, move: Move) -> str: ...

    def completed(self, move: Move, before: State, after: State) -> Move:
        """A legal move with its omitted details filled in, such as the square after a throw."""
        return move

    def starts(self, position: str | None = None) -> Sequence[State]:
        return [self.start(position)]

    def tags(self) -> Mapping[str, str]:
        return {}

    def in_notation(self, is_algebraic: bool) -> Self:
        return self

    def first_slot(self, state: State) -> int:
        return 0

    def perft(self, state: State, depth: int) -> int:
        moves = self.legal_moves(state)
        if depth <= 1:
            return len(moves) if depth else 1
        return sum(self.perft(self.play(state, move), depth - 1) for move in moves)

    def throw(self, move: Move) -> tuple[int, ...]:
        return ()

    def legal_moves(self, state: State) -> Sequence[Move]:
        return [] if self.ending(state) else self.choices(state)

    def spelled(self, state: State, moves: Sequence[Move]) -> list[str]:
        return [self.spell(state, move) for move in moves]

    def play_spelled(self, state: State, text: str) -> State | None:
        return None

    def spelled_moves(self, state: State) -> list[str]:
        return self.spelled(state, self.legal_moves(state))

    def _state_or_foul(self, state: State, move: Move) -> State | Foul:
        end = self.ending(state)
        if end is not None:
            message = Message("the game was already over: {detail}", detail=end.detail)
            return Foul("game-over", message)
        try:
            return self.play(state, move)
        except Foul as foul:
            return foul

    def successors(self, state: State, move: Move) -> Sequence[tuple[Move, State]]:
        after = self._state_or_foul(state, move)
        return [] if isinstance(after, Foul) else [(self.completed(move, state, after), after)]

    def foul(self, state: State, move: Move) -> Foul:
        foul = self._state_or_foul(state, move)
        assert isinstance(foul, Foul)
        return foul

    def is_exact(self, move: Move, meaning: Move) -> bool:
        return True

    def first_draw(self, state: State) -> Ending | None:
        return None

    def draw_tests(self, state: State) -> Sequence[DrawTest]:
        return ()

    def carried_out(self, state: State, move: Move, reply: Move | None) -> Sequence[State]:
        """None of these games lets an illegal move stand."""
        return ()

    def digest(self, states: Sequence[Any]) -> int:
        values = repr([astuple(state) for state in states])
        return int.from_bytes(blake2b(values.encode(), digest_size=8).digest()) >> 2
