"""Stake games for `verify` to try."""

from collections.abc import Iterator
from random import Random

from referee.games.sampling import Sample, player_tags, samples_from_play
from referee.games.stakes.book import Book, StakesState
from referee.games.stakes.engine import Stakes

sample_tags = player_tags


def samples(book: Book, random: Random) -> Iterator[Sample]:
    return samples_from_play(book, random)


def aims(book: Book) -> list[str]:
    return ["game-over", "wrong-turn", "bad-raise", "wrong-count", "illegal-move", "win"]


def distance_to_win(stakes: Stakes, state: StakesState) -> float:
    """The tokens that the nearest loser has still to take, less the stake on the table."""
    return stakes.tokens - max(state.held) - max(state.named, default=0)


def stated_in(book: Book) -> dict[str, tuple[str, ...]]:
    return {"pot": ("tokens",)}
