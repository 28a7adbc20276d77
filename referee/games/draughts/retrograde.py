"""Makes a tablebase on the spot, for two pieces against a lone king on any board.

An army is a placing of the stronger side's pieces. The arrays have a row for each cell of the lone
king and a column for each army. The engine gives every capture. It gives the quiet moves once, for
each side alone on the board, and the other side can then only stand in their way.
"""

from functools import cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from referee.games.draughts.captures import capturers
from referee.games.draughts.lookahead import list_successors
from referee.games.draughts.state import State
from referee.games.draughts.tablebase import Tablebase
from referee.games.draughts.tables import Tables
from referee.model.deadline import check_time
from referee.rules.geometry import Grid

PositionSet = NDArray[np.bool_]


class Army(NamedTuple):
    """A placing of the stronger side's pieces.

    `run` is for the Frisian limit: the king that has been moving, and how many times in a row.
    """

    pieces: int
    kings: int
    run: tuple[int, int] = (-1, 0)


def make_tablebase(tables: Tables, state: State, stronger: int) -> Tablebase:
    """Makes a tablebase of every position that can follow from this one.

    The variant must be one in which a side with no move loses.
    """
    moves = _MoveGraph(tables, stronger, state)
    shape = tables.grid.size, len(moves.armies)
    # As in a file, an entry is one more than the plies to the end, or 0 for a draw.
    army_entries, king_entries = np.zeros(shape, np.uint16), np.zeros(shape, np.uint16)
    turns = [
        (army_entries, king_entries, moves.army_reaches),
        (king_entries, army_entries, moves.king_reaches),
    ]
    for plies in count():
        check_time()
        found = False
        for entries, replies, reaches in turns:
            is_known = (replies > 0) & (replies <= plies)
            if plies % 2:
                fits = reaches(is_known & (replies % 2 == 1))
            else:
                fits = ~reaches(~(is_known & (replies % 2 == 0)))
            new = fits & (entries == 0) & ~moves.occupied
            entries[new] = plies + 1
            found |= bool(new.any())
        # Taking the lone king ends the game outside the arrays, so there may be no entry for 0.
        if plies and not found:
            break

    def entry(position: State) -> int:
        return int(king_entries[position.own.bit_length() - 1, moves.number_of(position)])

    return Tablebase(tables, stronger, entry)


class _MoveGraph:
    """Every move in every position that can follow from `start`."""

    def __init__(self, tables: Tables, stronger: int, start: State) -> None:
        self._tables, self._stronger = tables, stronger
        self.armies: list[Army] = []
        self._numbers: dict[Army, int] = {}
        self._captures = cache(self._find_captures)
        grid = tables.grid
        firsts: list[int] = []
        targets: list[int] = []
        paths: list[int] = []
        threats: list[int] = []
        losses: list[tuple[int, int, int, int]] = []
        self.number_of(start)
        # The list grows as new armies are found.
        for number, army in enumerate(self.armies):
            check_time()
            # numpy needs a move for every army, so each begins with one that is always blocked.
            firsts.append(len(targets))
            targets.append(number)
            paths.append(grid.mask)
            for move, after in list_successors(tables, self._make_state(army, 0, stronger)):
                targets.append(self.number_of(after))
                paths.append(_mask_crossed_cells(grid, move.start, move.end))
            threatened, captures = self._captures(army.pieces, army.kings)
            threats.append(threatened)
            losses += [(number, *capture) for capture in captures]
        self.occupied = _unpack_masks(
            grid, _pack_masks(grid, [army.pieces for army in self.armies])
        )
        self._firsts, self._targets = np.array(firsts), np.array(targets)
        self._unblocked = ~_pack_masks(grid, paths)
        self._threatened = _unpack_masks(grid, _pack_masks(grid, threats))
        self._losses = np.array(losses, int).reshape(-1, 4).T
        self._king_steps = [
            (cell, move.end, ~self.occupied[_list_crossed_cells(grid, cell, move.end)].any(axis=0))
            for cell in grid.places
            for move, _ in list_successors(
                tables, self._make_state(Army(0, 0), 1 << cell, stronger ^ 1)
            )
        ]

    def army_reaches(self, wanted: PositionSet) -> PositionSet:
        """Returns the positions in which the army can take the king, or move to a wanted one."""
        by_army = np.packbits(wanted.T, axis=1, bitorder="little")
        reached = np.bitwise_or.reduceat(by_army[self._targets] & self._unblocked, self._firsts)
        return _unpack_masks(self._tables.grid, reached) | self._threatened

    def king_reaches(self, wanted: PositionSet) -> PositionSet:
        """Returns the positions in which the lone king has a legal move to a wanted one."""
        reached = np.zeros_like(wanted)
        for start, end, is_clear in self._king_steps:
            reached[start] |= wanted[end] & is_clear
        armies, starts, ends, remnants = self._losses
        if self._tables.capture_required:
            reached[starts, armies] = False
        is_wanted = wanted[ends, remnants]
        reached[starts[is_wanted], armies[is_wanted]] = True
        return reached

    def number_of(self, state: State) -> int:
        """Returns the number of the army in this position. A new army gets the next number."""
        pieces = state.black if self._stronger else state.white
        kings = pieces & state.kings
        # Only a side that has a man counts its king's moves.
        army = Army(pieces, kings, state.run_of(self._stronger) if pieces != kings else (-1, 0))
        if army not in self._numbers:
            self._numbers[army] = len(self.armies)
            self.armies.append(army)
        return self._numbers[army]

    def _find_captures(self, pieces: int, kings: int) -> tuple[int, list[tuple[int, int, int]]]:
        """Returns a mask of the cells where this army can take the king, and the king's captures.

        Each capture is its start, its end, and the number of the army that is left.
        """
        tables, weaker = self._tables, self._stronger ^ 1
        threatened, captures = 0, []
        for cell in tables.grid.places:
            king = 1 << cell
            if king & pieces:
                continue
            if capturers(tables, tables.side(self._stronger), pieces, king, kings | king):
                threatened |= king
            if capturers(tables, tables.side(weaker), king, pieces, kings | king):
                following = list_successors(
                    tables, self._make_state(Army(pieces, kings), king, weaker)
                )
                captures += [(cell, m.end, self.number_of(s)) for m, s in following if m.taken]
        return threatened, captures

    def _make_state(self, army: Army, king: int, turn: int) -> State:
        if self._stronger:
            return State(king, army.pieces, army.kings | king, turn, (-1, 0, *army.run))
        return State(army.pieces, king, army.kings | king, turn, (*army.run, -1, 0))


def _list_crossed_cells(grid: Grid, start: int, end: int) -> list[int]:
    """Returns the cells that a quiet move passes over or ends on."""
    ray = grid.ray(start, grid.direction(start, end))
    return ray[: ray.index(end) + 1]


@cache
def _mask_crossed_cells(grid: Grid, start: int, end: int) -> int:
    return sum(1 << cell for cell in _list_crossed_cells(grid, start, end))


def _pack_masks(grid: Grid, masks: list[int]) -> NDArray[Any]:
    """Packs each mask into a row of bytes."""
    data = b"".join(mask.to_bytes((grid.size + 7) // 8, "little") for mask in masks)
    return np.frombuffer(data, np.uint8).reshape(len(masks), -1)


def _unpack_masks(grid: Grid, rows: NDArray[Any]) -> PositionSet:
    """Unpacks rows of bytes into an array with a row for each cell and a column for each mask."""
    bits = np.unpackbits(rows, axis=1, count=grid.size, bitorder="little")
    return np.ascontiguousarray(bits.T, bool)
