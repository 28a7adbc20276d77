"""The base of the engines that have no draws, and in which a written move has one meaning."""

from abc import abstractmethod
from collections.abc import Sequence

from referee.games.protocol import Foul, Move, Rules, State
from referee.model.messages import Message


class PlainRules(Rules[State, Move]):
    """An engine that gets its legal moves, successors and fouls from `play` and `choices`."""

    @abstractmethod
    def play(self, state: State, move: Move) -> State:
        """Returns the state after a move in a game that is not over. Raises `Foul`."""

    @abstractmethod
    def choices(self, state: State) -> Sequence[Move]:
        """Returns the legal moves in a game that is not over."""

    def completed(self, move: Move, before: State, after: State) -> Move:
        """Returns a legal move with omitted details filled in, such as the square after a throw."""
        return move

    def legal_moves(self, state: State) -> Sequence[Move]:
        return [] if self.ending(state) else self.choices(state)

    def spelled(self, state: State, moves: Sequence[Move]) -> list[str]:
        return [self.spell(state, move) for move in moves]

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
