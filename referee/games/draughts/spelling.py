"""Moves and positions, written out."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Final

from referee.games.draughts.board import Board
from referee.games.draughts.captures import Move
from referee.games.draughts.state import BLACK, WHITE, State
from referee.notation.written import Written
from referee.rules.geometry import Naming

if TYPE_CHECKING:
    from mypy_extensions import i64


class Speller:
    """The names of one board's squares and steps, looked up and not worked out each time."""

    def __init__(self, naming: Naming) -> None:
        size = naming.grid.size
        self.naming = naming
        self.order: list[int] = naming.in_order(naming.grid.mask)
        self.men: list[str] = [naming.name(c) if c in naming.codes else "" for c in range(size)]
        self.kings: list[str] = ["K" + name for name in self.men]
        self._steps: list[list[tuple[int, str]] | None] = [None] * size

    def fen(self, state: State) -> str:
        white: list[str] = []
        black: list[str] = []
        for cell in self.order:
            if state.white >> cell & 1:
                white.append(self.kings[cell] if state.kings >> cell & 1 else self.men[cell])
            elif state.black >> cell & 1:
                black.append(self.kings[cell] if state.kings >> cell & 1 else self.men[cell])
        return ("B:W" if state.turn else "W:W") + ",".join(white) + ":B" + ",".join(black)

    def king_runs(self, state: State) -> str:
        """The FEN's field for the kings that are being moved again and again, if there are any."""
        runs = [state.run_of(WHITE), state.run_of(BLACK)]
        written = [f"{self.men[cell]}={run}" for cell, run in runs if cell >= 0]
        return ":Q" + ",".join(written) if written else ""

    def steps(self, board: Board) -> list[str]:
        """The mover's quiet moves, in the order of the squares."""
        spelled: list[str] = []
        pieces = board.steppers()
        for start in self.order:
            if pieces >> start & 1:
                targets = board.targets(start)
                lines = self._lines_from(start)
                index: i64 = 0
                while targets:
                    end, text = lines[index]
                    if targets >> end & 1:
                        targets ^= 1 << end
                        spelled.append(text)
                    index += 1
        return spelled

    def _lines_from(self, start: int) -> list[tuple[int, str]]:
        lines = self._steps[start]
        if lines is None:
            ends = {end for way in range(8) for end in self.naming.grid.ray(start, way)}
            lines = [
                (end, f"{self.men[start]}-{self.men[end]}") for end in self.order if end in ends
            ]
            self._steps[start] = lines
        return lines


speller_of: Final = cache(Speller)


def written_in_full(naming: Naming, move: Move) -> Written:
    codes = naming.codes
    return Written(
        [codes[move.start], *[codes[c] for c in move.landings]], "x" if move.taken else "-"
    )


def spell(naming: Naming, move: Move) -> str:
    """The move with its full path."""
    squares = [naming.name(cell) for cell in [move.start, *move.landings]]
    return ("x" if move.taken else "-").join(squares)


def distinct(naming: Naming, moves: list[Move]) -> list[Move]:
    """Each move once, however many routes it has, in the order of the squares."""
    if len(moves) < 2:
        return moves
    firsts: dict[tuple[int, int, int, bool], Move] = {}
    for move in sorted(moves, key=lambda m: [naming.codes[c] for c in [m.start, *m.landings]]):
        firsts.setdefault((move.start, move.end, move.taken, move.ends_as_king), move)
    return list(firsts.values())


def spell_all(naming: Naming, moves: list[Move]) -> list[str]:
    return [spell(naming, move) for move in distinct(naming, moves)]


def names(naming: Naming, mask: int) -> str:
    return ", ".join([naming.name(cell) for cell in naming.in_order(mask)])
