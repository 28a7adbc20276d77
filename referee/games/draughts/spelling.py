"""Writes draughts moves and positions as text."""

from __future__ import annotations

from functools import cache
from typing import Final

from referee.games.draughts.captures import Move
from referee.games.draughts.state import BLACK, WHITE, State
from referee.notation.pdn.moves import Written
from referee.rules.geometry import Naming


class Speller:
    """A writer of FENs for one naming of the squares. It uses lookup tables, for speed."""

    def __init__(self, naming: Naming) -> None:
        size = naming.grid.size
        self.naming = naming
        self.order: list[int] = naming.in_order(naming.grid.mask)
        self.men: list[str] = [naming.name(c) if c in naming.codes else "" for c in range(size)]
        self.kings: list[str] = ["K" + name for name in self.men]

    def fen(self, state: State) -> str:
        white: list[str] = []
        black: list[str] = []
        occupied = state.white | state.black
        for cell in self.order:
            if occupied >> cell & 1:
                name = self.kings[cell] if state.kings >> cell & 1 else self.men[cell]
                (white if state.white >> cell & 1 else black).append(name)
        return ("B:W" if state.turn else "W:W") + ",".join(white) + ":B" + ",".join(black)

    def king_runs(self, state: State) -> str:
        """Writes the Frisian FEN's field for each king's quiet moves in a row, if it has any."""
        runs = [state.run_of(WHITE), state.run_of(BLACK)]
        written = [f"{self.men[cell]}={run}" for cell, run in runs if cell >= 0]
        return ":Q" + ",".join(written) if written else ""


speller_of: Final = cache(Speller)


def write_in_full(naming: Naming, move: Move) -> Written:
    """Returns the move as a `Written`, with every landing."""
    codes = naming.codes
    return Written(
        [codes[move.start], *[codes[c] for c in move.landings]], "x" if move.taken else "-"
    )


def spell_move(naming: Naming, move: Move) -> str:
    """Writes the move as text, with every landing."""
    squares = [naming.name(cell) for cell in [move.start, *move.landings]]
    return ("x" if move.taken else "-").join(squares)


def drop_duplicate_routes(naming: Naming, moves: list[Move]) -> list[Move]:
    """Returns each move once, however many routes it has, in the order of the squares."""
    if len(moves) < 2:
        return moves
    firsts: dict[tuple[int, int, int, bool], Move] = {}
    for move in sorted(moves, key=lambda m: [naming.codes[c] for c in [m.start, *m.landings]]):
        firsts.setdefault((move.start, move.end, move.taken, move.ends_as_king), move)
    return list(firsts.values())


def spell_moves(naming: Naming, moves: list[Move]) -> list[str]:
    return [spell_move(naming, move) for move in drop_duplicate_routes(naming, moves)]


def name_squares(naming: Naming, mask: int) -> str:
    """Writes the names of a mask's squares, with commas between them."""
    return ", ".join([naming.name(cell) for cell in naming.in_order(mask)])
