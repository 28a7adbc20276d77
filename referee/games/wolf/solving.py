"""Solves wolf and sheep, by working back from the end of the game.

A flock is a placing of the sheep, as a mask. For each flock, one more mask has the squares from
which the wolf wins. Sheep only go forward, so the flocks fall into layers by the steps that they
have made, and each layer is worked out from the next, all its flocks at once.

There are no draws. If the sheep never have a move again, then none stands in the wolf's way home.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from referee.games.stepping.book import SIDES, Men
from referee.games.wolf.engine import SHEEP, WOLF, WolfAndSheep
from referee.model.deadline import check_time
from referee.model.messages import Message
from referee.model.solution import Solution, cannot_tell, forced_win, merge_solutions

# The booklet's game has 2.1 million.
_MOST_FLOCKS: Final = 20_000_000
Masks = NDArray[Any]


class _TooManyFlocks(Exception):
    pass


def solve(rules: WolfAndSheep, state: Men) -> Solution:
    try:
        wins = _wins_from(rules, state.sides[SHEEP])
    except _TooManyFlocks:
        why = Message("the sheep can stand in over {most:,} ways", most=_MOST_FLOCKS)
        return cannot_tell(why)
    # If either side may open, one that has no move cannot.
    turns = [side for side in rules.movers(state) if rules.can_move(state, side)]
    return merge_solutions([_play_out_win(rules, wins, Men(state.sides, turn)) for turn in turns])


class _Wins:
    """The winner of each position that can follow from one flock."""

    def __init__(self, rules: WolfAndSheep, flock: int) -> None:
        self._rules = rules
        self._sheep_steps, self._wolf_steps = _steps(rules, SHEEP), _steps(rules, WOLF)
        # A wide board does not fit a machine word, and needs Python's own integers.
        self._type = np.uint64 if rules.grid.size <= 64 else object
        self._layers = self._layers_from(flock)
        # By layer: the wolf's winning squares with the sheep to move, and with the wolf to move.
        self._squares: dict[int, tuple[Masks, Masks]] = {}
        for layer in reversed(range(len(self._layers))):
            self._squares[layer] = self._winning_squares(layer)

    def winner(self, state: Men) -> int:
        assert state.turn is not None
        flock = np.array(state.sides[SHEEP], self._type)
        for layer, flocks in enumerate(self._layers):
            place = int(np.searchsorted(flocks, flock))
            if place < len(flocks) and flocks[place] == flock:
                squares = int(self._squares[layer][state.turn][place])
                return WOLF if squares & state.sides[WOLF] else SHEEP
        raise LookupError(state)

    def _layers_from(self, flock: int) -> list[Masks]:
        layers = [np.array([flock], self._type)]
        while moved := [after for _, _, after in self._sheep_moves(layers[-1])]:
            ordered = np.sort(np.concatenate(moved))
            layers.append(ordered[np.append(True, ordered[1:] != ordered[:-1])])
            if sum(map(len, layers)) > _MOST_FLOCKS:
                raise _TooManyFlocks
        return layers

    def _sheep_moves(self, flocks: Masks) -> Iterator[tuple[Masks, Masks, Masks]]:
        """Yields each move of a sheep, ignoring the wolf: the flocks, the target and the result."""
        for shift, origins in self._sheep_steps.items():
            movers = flocks & origins & ~(flocks >> shift)
            while len(which := np.flatnonzero(movers)):
                check_time()
                others = movers[which] & (movers[which] - 1)
                sheep = movers[which] ^ others
                yield which, sheep << shift, flocks[which] ^ sheep ^ (sheep << shift)
                movers[which] = others

    def _winning_squares(self, layer: int) -> tuple[Masks, Masks]:
        flocks = self._layers[layer]
        free = flocks ^ self._rules.grid.mask
        # The wolf's squares on which no move of the sheep saves them, and on which they have none.
        unstoppable, jammed = free.copy(), free.copy()
        for which, target, after in self._sheep_moves(flocks):
            places = np.searchsorted(self._layers[layer + 1], after)
            unstoppable[which] &= self._squares[layer + 1][WOLF][places] | target
            jammed[which] &= target
        home = free & self._rules.fold
        sheep_to_move = home | (unstoppable & ~jammed)
        while True:
            wolf_to_move = home | (self._a_step_from(sheep_to_move) & free)
            # Where the sheep have no move, the wolf moves again.
            more = sheep_to_move | (wolf_to_move & jammed)
            if np.array_equal(more, sheep_to_move):
                return sheep_to_move, wolf_to_move
            sheep_to_move = more

    def _a_step_from(self, targets: Masks) -> Masks:
        """Returns the squares from which the wolf can step to one of these."""
        squares = np.zeros_like(targets)
        for shift, origins in self._wolf_steps.items():
            squares |= (targets >> shift if shift > 0 else targets << -shift) & origins
        return squares


# The starts of one game differ only in the wolf, so they share the work.
_wins_from = lru_cache(maxsize=1)(_Wins)


def _steps(rules: WolfAndSheep, side: int) -> Counter[int]:
    """Returns a side's steps on an empty board: each shift of a cell, and the cells it fits."""
    steps: Counter[int] = Counter()
    for cell in rules.grid.places:
        for target in rules.targets(Men((0, 0), side), side, cell):
            steps[target - cell] |= 1 << cell
    return steps


def _play_out_win(rules: WolfAndSheep, wins: _Wins, state: Men) -> Solution:
    """Returns the winner, with a line in which the wolf heads home and the sheep crowd it."""
    winner, line = wins.winner(state), []
    while moves := rules.legal_moves(state):
        options = [(move, rules.play(state, move)) for move in moves]
        options = [option for option in options if wins.winner(option[1]) == winner]
        move, after = min(options, key=lambda option: _score_position(rules, option[1]))
        line.append(rules.spell(state, move))
        state = after
    return forced_win(SIDES[winner], line)


def _score_position(rules: WolfAndSheep, after: Men) -> int:
    """Scores a position for the side that has just moved. Lower is better."""
    wolf = after.sides[WOLF].bit_length() - 1
    if after.turn == SHEEP:
        return rules.grid.places[wolf][1]
    return len(rules.targets(after, WOLF, wolf))
