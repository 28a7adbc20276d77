"""Stake games for `verify` to try."""

from collections.abc import Iterator
from random import Random

from referee.games.sampling import Sample, player_tags, samples_from_play
from referee.games.stakes.book import Book

sample_tags = player_tags


def samples(book: Book, random: Random) -> Iterator[Sample]:
    return samples_from_play(book, random)


def aims(book: Book) -> list[str]:
    return ["game-over", "wrong-turn", "bad-raise", "wrong-count", "illegal-move", "win"]
