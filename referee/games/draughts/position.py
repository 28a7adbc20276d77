"""Generates the legal moves in a draughts position. No draw rule is applied."""

from __future__ import annotations

from typing import TYPE_CHECKING

from referee.games.draughts.captures import CaptureSearch, Move, capturers
from referee.games.draughts.state import State
from referee.games.draughts.tables import EDGE, Tables

if TYPE_CHECKING:
    from mypy_extensions import i64


class Position:
    """A state from the mover's side: `own` are the mover's pieces, and `enemy` the others."""

    def __init__(self, tables: Tables, state: State) -> None:
        turn = state.turn
        self.tables = tables
        self.own = state.black if turn else state.white
        self.enemy = state.white if turn else state.black
        self.kings = state.kings
        self.turn = turn
        # Frisian: the king that each side has been moving, and how many times in a row.
        self.own_king, self.own_run = state.run_of(turn)
        self.enemy_king, self.enemy_run = state.run_of(turn ^ 1)

    @property
    def white(self) -> int:
        return self.enemy if self.turn else self.own

    @property
    def black(self) -> int:
        return self.own if self.turn else self.enemy

    def barred_king(self) -> int:
        """Returns the cell of the mover's king that has reached the Frisian move limit, or -1."""
        limit = self.tables.king_move_limit
        is_barred = 0 < limit <= self.own_run and self.own & self.kings != self.own
        return self.own_king if is_barred else -1

    def capturers(self) -> int:
        """Returns a mask of the mover's pieces that can capture."""
        tables = self.tables
        return capturers(tables, tables.side(self.turn), self.own, self.enemy, self.kings)

    def must_capture(self) -> bool:
        """Returns whether the mover is bound to capture, so that no quiet move is legal."""
        return self.tables.capture_required and self.capturers() != 0

    def search(self) -> CaptureSearch:
        """Returns a new search of the mover's captures."""
        tables = self.tables
        return CaptureSearch(tables, tables.side(self.turn), self.own, self.enemy, self.kings)

    def targets(self, cell: int) -> int:
        """Returns a mask of the cells to which this piece could step, if it need not capture."""
        tables = self.tables
        free = tables.mask ^ self.own ^ self.enemy
        if not self.kings >> cell & 1:
            return tables.side(self.turn).targets[cell] & free
        targets = 0
        ways = tables.king_steps
        index: i64
        for index in range(len(ways)):
            way: i64 = ways[index]
            target = tables.step[cell * 8 + way]
            while target != EDGE and free >> target & 1:
                targets |= 1 << target
                target = tables.step[target * 8 + way] if tables.kings_fly else EDGE
        return targets

    def step(self, start: int, end: int) -> Move:
        """Returns the quiet move between two cells, without checking that it is legal."""
        is_king = (self.kings >> start | self.tables.side(self.turn).far_row >> end) & 1 == 1
        return Move(start, [end], [], is_king)

    def legal_captures(self) -> list[Move]:
        """Lists every route of every legal capture."""
        pieces = self.capturers()
        if not pieces:
            return []
        search = self.search()
        routes = search.routes(pieces)
        return [move for move in routes if move.is_complete and move.rank == search.best]

    def legal_moves(self) -> list[Move]:
        """Lists the legal captures, and then the legal steps."""
        moves = self.legal_captures()
        if moves and self.tables.capture_required:
            return moves
        pieces = self.steppers()
        while pieces:
            start = pieces.bit_length() - 1
            pieces ^= 1 << start
            targets = self.targets(start)
            while targets:
                end = targets.bit_length() - 1
                targets ^= 1 << end
                moves.append(self.step(start, end))
        return moves

    def is_over(self) -> bool:
        """Returns whether the mover has no legal move, or a first king has ended the game."""
        if self.tables.first_king_wins and self.kings:
            return True
        pieces = self.steppers()
        while pieces:
            cell = pieces.bit_length() - 1
            pieces ^= 1 << cell
            if self.targets(cell):
                return False
        return self.capturers() == 0

    def steppers(self) -> int:
        """Returns a mask of the mover's pieces, without a king that `barred_king` names."""
        barred = self.barred_king()
        return self.own if barred < 0 else self.own ^ 1 << barred

    def is_capture_coming(self) -> bool:
        """Returns whether the mover can capture, or must give the other side a capture."""
        if self.capturers():
            return True
        other = self.tables.side(self.turn ^ 1)
        for move in self.legal_moves():
            change = 1 << move.start | 1 << move.end
            kings = self.kings ^ change if self.kings >> move.start & 1 else self.kings
            if not capturers(self.tables, other, self.enemy, self.own ^ change, kings):
                return False
        return True
