"""Tablebases: the result of best play for up to three pieces against a lone king.

`tools/tablebases.py` makes the files in `tablebases/`. Each is compressed with xz. Its first line
gives the board and the traits that it was made for, and it serves no other rules. Then comes a
byte for each position in which the lone king is to move: 0 if neither side can force a win, and
otherwise one more than the plies that the game lasts. No draw rule is applied.
"""

import json
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import combinations
from pathlib import Path
from typing import Final

from attrs import asdict

from referee.games.draughts.captures import Move
from referee.games.draughts.lookahead import list_successors
from referee.games.draughts.state import BLACK, WHITE, State
from referee.games.draughts.tables import Tables
from referee.rules.geometry import Grid, cells_of

FOLDER: Final = Path(__file__).with_name("tablebases")
MOST_PIECES: Final = 3


class PositionIndex:
    """The numbering of a file's positions, in which White's pieces face Black's lone king."""

    def __init__(self, grid: Grid) -> None:
        cells = [1 << cell for cell in sorted(grid.places)]
        self.lone_kings = {king: number for number, king in enumerate(cells)}
        # A key is White's pieces and the kings among them. Armies of the same material are numbered
        # together, so that the file compresses well.
        self.armies: dict[tuple[int, int], int] = {}
        for size in range(MOST_PIECES + 1):
            for crowned in range(size + 1):
                for kings in map(sum, combinations(cells, crowned)):
                    for men in map(sum, combinations(cells, size - crowned)):
                        if not men & kings:
                            self.armies[men | kings, kings] = len(self.armies)
        self.size = len(self.armies) * len(cells)

    def of(self, white: int, black: int, kings: int) -> int:
        return self.armies[white, white & kings] * len(self.lone_kings) + self.lone_kings[black]


class Tablebase:
    """The endings in which the side `stronger` faces a lone king.

    `entry` looks up a position in which that king is to move.
    """

    def __init__(self, tables: Tables, stronger: int, entry: Callable[[State], int]) -> None:
        self._tables = tables
        self._stronger = stronger
        self._entry = entry

    def winner(self, state: State) -> int | None:
        """Returns the side that wins with best play, or None for a draw."""
        plies = self.plies(state)
        return None if plies is None else state.turn if plies % 2 else state.turn ^ 1

    def line(self, state: State) -> list[Move]:
        """Returns the moves of best play to the end of the game, or none for a draw."""
        line = []
        for left in reversed(range(self.plies(state) or 0)):
            move, state = next(
                s for s in list_successors(self._tables, state) if self.plies(s[1]) == left
            )
            line.append(move)
        return line

    def plies(self, state: State) -> int | None:
        """Returns how many plies the game lasts with best play, or None for a draw.

        The side to move wins if the number is odd.
        """
        if not state.own:
            return 0
        if state.turn == self._stronger:
            return _choose_best_length(
                [self.plies(after) for _, after in list_successors(self._tables, state)]
            )
        entry = self._entry(state)
        return entry - 1 if entry else None


def _choose_best_length(following: list[int | None]) -> int | None:
    """Returns a position's plies with best play, given those of the positions after its moves."""
    lengths = [plies + 1 for plies in following if plies is not None]
    if wins := [plies for plies in lengths if plies % 2]:
        return min(wins)
    return None if None in following else max(lengths, default=0)


def find_stronger_side(state: State, most: int) -> int | None:
    """Returns the side that has at most `most` pieces against a lone king, or None."""
    for side, own, other in (WHITE, state.white, state.black), (BLACK, state.black, state.white):
        if own.bit_count() <= most and other.bit_count() == 1 and other & state.kings:
            return side
    return None


def tablebase_for(tables: Tables, state: State) -> Tablebase | None:
    """Returns the shipped tablebase that has this position under these rules, or None."""
    stronger = find_stronger_side(state, MOST_PIECES)
    if stronger is None or (entries := _read_entries(tables)) is None:
        return None

    def entry(position: State) -> int:
        masks = [position.enemy, position.own, position.kings]
        if stronger == BLACK:
            masks = [_rotate_mask(tables.grid, mask) for mask in masks]
        return entries[_index_of(tables.grid).of(*masks)]

    return Tablebase(tables, stronger, entry)


def _rotate_mask(grid: Grid, mask: int) -> int:
    """Returns the same squares as they are seen from the other side of the board."""
    places = (grid.places[cell] for cell in cells_of(mask))
    return sum(1 << grid.cell(grid.files - 1 - f, grid.ranks - 1 - r) for f, r in places)


def make_heading(tables: Tables) -> bytes:
    """Returns the first line of a tablebase file for these rules."""
    grid = tables.grid
    rules = {"board": [grid.files, grid.ranks, grid.squares], "traits": asdict(tables.traits)}
    return json.dumps(rules, sort_keys=True).encode() + b"\n"


@lru_cache(maxsize=16)
def _read_entries(tables: Tables) -> bytes | None:
    """Reads the entries of the file that was made for these rules, or returns None."""
    try:
        import lzma
    except ImportError:
        # Some Pythons are built without it. The search then says which endings it cannot tell.
        return None
    for path in sorted(FOLDER.glob("*.xz")):
        with lzma.open(path) as file:
            if file.readline() == make_heading(tables):
                return file.read()
    return None


_index_of = cache(PositionIndex)
