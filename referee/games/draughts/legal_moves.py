"""Lists the legal moves as text, and plays one of them. Random playouts need this to be fast."""

from __future__ import annotations

from typing import TYPE_CHECKING

from referee.games.draughts.board import Board
from referee.games.draughts.captures import Move
from referee.games.draughts.spelling import drop_duplicate_routes
from referee.games.draughts.state import State
from referee.games.draughts.tables import Tables
from referee.rules.geometry import Naming

if TYPE_CHECKING:
    from mypy_extensions import i64


class _SpelledStep:
    """A quiet move between two cells, with its text."""

    def __init__(self, start: int, end: int, text: str) -> None:
        self.start = start
        self.end = end
        self.target = 1 << end
        self.text = text


class _StepsFromSquare:
    """The steps from one square, sorted by where they end."""

    def __init__(self, cell: int, steps: list[_SpelledStep], tables: Tables) -> None:
        self.cell = cell
        self.piece = 1 << cell
        self.king_steps = steps
        self.white_steps = [step for step in steps if tables.white.targets[cell] & step.target]
        self.black_steps = [step for step in steps if tables.black.targets[cell] & step.target]


class _ListedCaptures:
    """The moves of the last listed position that had a capture. One is usually played next."""

    def __init__(self, state: State, texts: list[str], moves: list[Move]) -> None:
        self.state = state
        self.texts = texts
        self.moves = moves


class MoveLister:
    """A lister of one variant's legal moves as text. The text of each step is made in advance."""

    def __init__(self, tables: Tables, naming: Naming) -> None:
        grid = naming.grid
        self._tables = tables
        self._naming = naming
        self._names = [naming.name(c) if c in grid.places else "" for c in range(grid.size)]
        self._squares: list[_StepsFromSquare] = []
        self._steps: dict[str, _SpelledStep] = {}
        self._captures: _ListedCaptures | None = None
        order = naming.in_order(grid.mask)
        for start in order:
            ends = {end for way in tables.king_steps for end in grid.ray(start, way)}
            steps = [
                _SpelledStep(start, end, f"{self._names[start]}-{self._names[end]}")
                for end in order
                if end in ends
            ]
            self._squares.append(_StepsFromSquare(start, steps, tables))
            self._steps.update({step.text: step for step in steps})

    def moves(self, state: State) -> list[str]:
        """Returns the legal moves as text, sorted by their squares."""
        if self._tables.first_king_wins and state.kings:
            return []
        board = Board(self._tables, state)
        if not board.capturers():
            return self._list_steps(board)
        moves = drop_duplicate_routes(self._naming, board.legal_moves())
        texts: list[str] = []
        for move in moves:
            text, sign = self._names[move.start], "x" if move.taken else "-"
            for landing in move.landings:
                text = text + sign + self._names[landing]
            texts.append(text)
        self._captures = _ListedCaptures(state, texts, moves)
        return texts.copy()

    def after(self, state: State, text: str) -> State | None:
        """Returns the state after a move that is spelled exactly as `moves` spells it, or None."""
        board, captures = Board(self._tables, state), self._captures
        if captures is not None and captures.state is state:
            if text not in captures.texts:
                return None
            move = captures.moves[captures.texts.index(text)]
            board.play(move.start, move.end, move.taken, move.ends_as_king)
            return board.state()
        step = self._steps.get(text)
        if step is None or not board.steppers() >> step.start & 1 or board.must_capture():
            return None
        if not board.targets(step.start) & step.target or (
            self._tables.first_king_wins and state.kings
        ):
            return None
        is_king = state.kings >> step.start & 1 == 1
        is_crowned = self._tables.side(state.turn).far_row & step.target != 0
        board.play(step.start, step.end, 0, is_king or is_crowned)
        return board.state()

    def _list_steps(self, board: Board) -> list[str]:
        texts: list[str] = []
        pieces, kings = board.steppers(), board.kings
        free = self._tables.mask ^ board.own ^ board.enemy
        is_black = board.turn == 1
        squares = self._squares
        index: i64 = 0
        while pieces:
            square = squares[index]
            index += 1
            if not pieces & square.piece:
                continue
            pieces ^= square.piece
            steps, targets = square.black_steps if is_black else square.white_steps, free
            if kings & square.piece:
                steps, targets = square.king_steps, board.targets(square.cell)
            for step in steps:
                if targets & step.target:
                    texts.append(step.text)
        return texts
