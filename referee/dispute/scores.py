"""A game's written moves, as the repair search sees them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from referee.games.draughts.board import Board
from referee.games.draughts.game import Draughts
from referee.games.draughts.replay import joined
from referee.games.draughts.spelling import spell
from referee.games.protocol import AnyGame, Foul
from referee.games.written_moves import event_of
from referee.model.errors import Unreadable
from referee.notation.written import Line, Written
from referee.rules.geometry import Naming


class Score(ABC):
    """`spans` has the offsets of the first and last written part of each move."""

    texts: list[str]
    spans: list[tuple[int, int]]
    naming: Naming | None = None

    @abstractmethod
    def step(self, state: Any, index: int) -> list[Any]:
        """The states that the move at `index` can lead to: none, if it is refused."""

    @abstractmethod
    def options(self, state: Any, like: str) -> Iterator[tuple[str, Any]]:
        """Each legal move, written in the manner of `like`, with the state after it."""

    def reach(self, state: Any, index: int) -> int:
        """The index of the first move from `index` on that is refused, or the number of moves."""
        while index < len(self.texts) and (states := self.step(state, index)):
            state, index = states[0], index + 1
        return index


class EventScore(Score):
    def __init__(self, game: AnyGame, moves: list[tuple[int, str, Any]]) -> None:
        self.game = game
        self.naming = None if game.book.is_move_list else getattr(game, "naming", None)
        self.spans = [(offset, offset) for offset, _, _ in moves]
        self.texts = [text for _, text, _ in moves]
        self.events = [event for _, _, event in moves]

    def step(self, state: Any, index: int) -> list[Any]:
        try:
            return [self.game.play(state, self.events[index])]
        except Foul:
            return []

    def options(self, state: Any, like: str) -> Iterator[tuple[str, Any]]:
        for text in self.game.legal(state):
            after = self.game.play(state, event_of(self.game, text))
            yield text if "->" in like or not like else text.partition(" -> ")[0], after


class DraughtsScore(Score):
    def __init__(self, game: Draughts, line: Line, first: int, stop: int) -> None:
        self.game = game
        self.naming = game.naming
        self.line = Line(0)
        self.spans, self.texts = [], []
        self.moves: list[Written] = []
        while first < stop:
            written, width = joined(line, first)
            self.line.append(written)
            self.moves.append(written)
            self.texts.append(str(written))
            first += width
            self.spans.append((written.offset, line.written(first - 1).offset))

    def step(self, state: Board, index: int) -> list[Board]:
        try:
            return [state.after(move) for move in self.game.meanings(state, self.moves[index])]
        except Unreadable:
            return []

    def reach(self, state: Board, index: int) -> int:
        boards, end = [state.copy()], len(self.moves)
        while index < end:
            if len(boards) == 1:
                index = boards[0].play_plain(self.line, index, end, self.game.naming.cells)
                if index == end:
                    break
            boards = list(
                {b.key(): b for board in boards for b in self.step(board, index)}.values()
            )
            if not boards:
                break
            index += 1
        return index

    def options(self, state: Board, like: str) -> Iterator[tuple[str, Board]]:
        moves = {
            (m.start, m.end, m.taken): m for m in ([] if state.is_over() else state.legal_moves())
        }
        ends = [(start, end) for start, end, _ in moves]
        for move in moves.values():
            squares = spell(self.game.naming, move).split("x")
            if like.count("x") < 2 and ends.count((move.start, move.end)) == 1:
                squares = squares[:1] + squares[1:][-1:]
            yield "x".join(squares), state.after(move)
