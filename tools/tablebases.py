"""Makes the tablebases in referee/games/draughts/tablebases/, by retrograde analysis.

    uv run python tools/tablebases.py russian brazilian

Every move comes from the engine. A game takes a minute or two. Run it again if the traits of one
of these games change, or a trait is added: until then the game has no tablebase, and a test fails.
"""

import lzma
import sys
from array import array

import numpy as np
from numpy.typing import NDArray

from referee.games.draughts.book import Book
from referee.games.draughts.lookahead import list_successors
from referee.games.draughts.state import BLACK, WHITE, State
from referee.games.draughts.tablebase import FOLDER, PositionIndex, make_heading
from referee.games.draughts.tables import Tables
from referee.games.registry import rule_book


class Moves:
    """Every move of one side. `targets` has a run for each of `movers`, beginning at `starts`."""

    def __init__(self, tables: Tables, index: PositionIndex, turn: int) -> None:
        movers, starts, targets = array("i"), array("i"), array("i")
        # One more than the plies to the end, or 0. The last entry is for a captured lone king.
        self.entries = np.zeros(index.size + 1, np.uint8)
        self.entries[index.size] = 1
        for white, kings in index.armies:
            for black in index.lone_kings:
                if white & black:
                    continue
                number = index.of(white, black, kings)
                following = list_successors(tables, State(white, black, kings | black, turn))
                if not following:
                    self.entries[number] = 1
                    continue
                movers.append(number)
                starts.append(len(targets))
                targets.extend(
                    index.of(s.white, s.black, s.kings) if s.black else index.size
                    for _, s in following
                )
        self.movers, self.starts, self.targets = map(np.array, (movers, starts, targets))

    def settle(self, plies: int, replies: NDArray[np.uint8]) -> int:
        """Enters the positions that last just so many plies, and returns how many there are."""
        is_known = (replies > 0) & (replies <= plies)
        is_lost = replies % 2 == 1
        if plies % 2:
            fits = np.logical_or.reduceat((is_known & is_lost)[self.targets], self.starts)
        else:
            fits = np.logical_and.reduceat((is_known & ~is_lost)[self.targets], self.starts)
        new = self.movers[fits & (self.entries[self.movers] == 0)]
        self.entries[new] = plies + 1
        return len(new)


def make(game: str) -> None:
    book = rule_book(game)
    assert isinstance(book, Book) and book.traits.goal == "last-to-move"
    tables = Tables(book)
    index = PositionIndex(tables.grid)
    white, black = Moves(tables, index, WHITE), Moves(tables, index, BLACK)
    plies = 1
    while white.settle(plies, black.entries) + black.settle(plies, white.entries):
        plies += 1
    packed = lzma.compress(make_heading(tables) + black.entries[: index.size].tobytes())
    (FOLDER / f"{game}.xz").write_bytes(packed)
    positions = len(white.movers) + len(black.movers)
    print(f"{game}: {positions:,} positions, longest win {plies - 1} plies, {len(packed):,} bytes")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        make(name)
