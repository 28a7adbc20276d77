"""Each player's chance of winning a dice game that has no choices. The engine plays every throw.

For two players, the chances are worked out over every position that can arise. For more, or if
that takes too long, games are simulated.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import product
from math import sqrt
from random import Random
from typing import Any, Final

import numpy as np
from attrs import frozen

from referee.games.movelist import FACES
from referee.games.protocol import AnyRules
from referee.model import limits
from referee.model.deadline import OutOfTime, check_time, seconds_left, time_limit
from referee.model.messages import Message, game_count
from referee.model.solution import Solution

GAMES: Final = 10_000
# The sums stop once the chance that the game is still going on is below this.
_NEGLIGIBLE: Final = 1e-13
_DECIMALS: Final = 10
_MOST_POSITIONS: Final = 1_000_000


@frozen
class DiceGame:
    """A game that the dice alone decide, as the calculation of odds needs it.

    `after(state, dice)` plays the next throw, and the `starts` are equally likely. `is_hopeless`
    may spot a state that is not over, but that nobody can win any more.
    """

    rules: AnyRules
    starts: Sequence[Any]
    dice: int
    after: Callable[[Any, tuple[int, ...]], Any]
    is_hopeless: Callable[[Any], bool] = lambda _: False

    @property
    def throws(self) -> list[tuple[int, ...]]:
        """Every throw, each as likely as another. The order of the dice makes no difference."""
        return [tuple(sorted(dice)) for dice in product(FACES, repeat=self.dice)]

    def result(self, state: Any) -> int | None:
        """Returns the winner's index, one past the last if nobody wins, or None if not over."""
        end, players = self.rules.ending(state), self.rules.players
        if end is not None and end.winner is not None:
            return players.index(end.winner)
        return len(players) if end is not None or self.is_hopeless(state) else None


def compute_odds(game: DiceGame) -> Solution:
    """Returns each player's chance. Raises `OutOfTime` if not even one game can be simulated."""
    if len(game.rules.players) == 2:
        with suppress(OutOfTime, _TooManyPositions), time_limit(seconds_left() * 0.75):
            return compute_exact_odds(game)
    return simulate_odds(game, GAMES)


class _TooManyPositions(Exception):
    pass


class _Chain:
    """The graph of a game: every position by number, and every throw from source to target."""

    def __init__(self, game: DiceGame) -> None:
        self.results: dict[int, int] = {}
        self.sources: list[int] = []
        self.targets: list[int] = []
        self.chances: list[float] = []
        throws = Counter(game.throws)
        states = list(game.starts)
        numbers = {state: number for number, state in enumerate(states)}
        # The list grows as new positions are found.
        for number, state in enumerate(states):
            check_time()
            if len(states) > _MOST_POSITIONS:
                raise _TooManyPositions
            if (result := game.result(state)) is not None:
                self.results[number] = result
                continue
            for dice, ways in throws.items():
                after = game.after(state, dice)
                target = numbers.setdefault(after, len(states))
                if target == len(states):
                    states.append(after)
                self.sources.append(number)
                self.targets.append(target)
                self.chances.append(ways / len(FACES) ** game.dice)
        self.size = len(states)

    def endless(self) -> set[int]:
        """Returns the positions from which no throws lead to a result."""
        earlier: list[list[int]] = [[] for _ in range(self.size)]
        for source, target in zip(self.sources, self.targets, strict=True):
            earlier[target].append(source)
        endless, due = set(range(self.size)) - set(self.results), list(self.results)
        while due:
            found = endless.intersection(earlier[due.pop()])
            endless -= found
            due += found
        return endless


def compute_exact_odds(game: DiceGame) -> Solution:
    """Works out the odds exactly, by following each position's chance from throw to throw."""
    chain, nobody = _Chain(game), len(game.rules.players)
    results = chain.results | dict.fromkeys(chain.endless(), nobody)
    ends, winners = np.array(list(results)), np.array(list(results.values()))
    sources, targets = np.array(chain.sources, int), np.array(chain.targets, int)
    chances = np.array(chain.chances)
    standing, totals = np.zeros(chain.size), np.zeros(nobody + 1)
    standing[: len(game.starts)] = 1 / len(game.starts)
    while standing.sum() > _NEGLIGIBLE:
        check_time()
        totals += np.bincount(winners, standing[ends], len(totals))
        standing[ends] = 0
        standing = np.bincount(targets, standing[sources] * chances, chain.size).astype(float)
    *odds, rest = (round(float(total), _DECIMALS) for total in totals)
    return Solution(
        exact=True,
        odds=dict(zip(game.rules.players, odds, strict=True)),
        nobody=rest,
        error=0.0,
        words=Message("The dice decide. These chances are exact."),
    )


def simulate_odds(game: DiceGame, most: int) -> Solution:
    """Plays `most` games, or as many as there is time for. The seed is fixed."""
    random, players = Random(0), game.rules.players
    results: Counter[int | None] = Counter()
    with suppress(OutOfTime):
        for _ in range(most):
            results[_play(game, random)] += 1
    played = results.total()
    if not played:
        raise OutOfTime
    *odds, nobody = (results[result] / played for result in range(len(players) + 1))
    # 95% confidence at even chances, the worst case. An unfinished game may have any result.
    error = min(1.0, 1.96 * sqrt(0.25 / played) + results[None] / played)
    words = Message(
        "The dice decide. These chances come from simulating {games}, and each is right to "
        "within {points:.1f} percentage points, at 95% confidence.",
        games=game_count(played),
        points=100 * error,
    )
    return Solution(
        exact=False,
        odds=dict(zip(players, odds, strict=True)),
        nobody=nobody,
        error=round(error, _DECIMALS),
        simulated=played,
        words=words,
    )


def _play(game: DiceGame, random: Random) -> int | None:
    """Plays one random game, and returns its result, or None if it is too long."""
    state, throws = random.choice(game.starts), game.throws
    for _ in range(limits.PLIES):
        check_time()
        if (result := game.result(state)) is not None:
            return result
        state = game.after(state, random.choice(throws))
    return None
