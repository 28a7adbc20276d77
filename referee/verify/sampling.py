"""Chooses sampled moves so that each rule gets its share."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from random import Random
from typing import Any, NamedTuple

from referee.games.protocol import AnyRules
from referee.games.registry import family_of
from referee.games.sampling import Sample
from referee.model.errors import Unreadable
from referee.rules.book import RuleBook

LEGAL = "legal"
# The engine is quick, so it sorts many samples for each one that Z3 gets.
_DRAWN_FOR_EACH = 4
_MOST_DRAWN = 6_000


class Trial(NamedTuple):
    """`tested` is the engine's ruling on the move, and then the ending if the game is over."""

    rules: AnyRules
    state: Any
    text: str
    tested: tuple[str, ...]


def samples(book: RuleBook, random: Random) -> Iterator[Sample]:
    """An endless run of positions, each with a written move."""
    found: Iterator[Sample] = family_of(book).module("samples").samples(book, random)
    return found


def sample_tags(book: RuleBook, random: Random) -> dict[str, str]:
    """Tags for a short game."""
    tags: dict[str, str] = family_of(book).module("samples").sample_tags(book, random)
    return tags


def aims(book: RuleBook) -> list[str]:
    """The fouls and endings that can arise under this book."""
    return list(family_of(book).module("samples").aims(book))


def trials(book: RuleBook, random: Random, count: int) -> list[Trial]:
    """So many samples, taken from each kind of ruling in turn."""
    missing = {LEGAL, *aims(book)}
    kinds: dict[tuple[str, ...], list[Trial]] = {}
    fewest = _DRAWN_FOR_EACH * count
    most = max(fewest, _MOST_DRAWN) if count >= len(missing) else fewest
    for drawn, sample in enumerate(islice(samples(book, random), most), 1):
        if trial := _tried(*sample):
            kinds.setdefault(trial.tested, []).append(trial)
            missing.difference_update(trial.tested)
        if drawn >= fewest and not missing:
            break
    # A legal move tests the whole next position, so those get a larger share.
    legal = kinds.pop((LEGAL,), [])
    shares = [legal[0::3], *kinds.values(), legal[1::3], legal[2::3]]
    return list(islice(filter(None, chain.from_iterable(zip_longest(*shares))), count))


def _tried(rules: AnyRules, state: Any, text: str) -> Trial | None:
    try:
        move = rules.parse(text)
    except Unreadable:
        return None
    ruling = LEGAL if rules.successors(state, move) else rules.foul(state, move).rule
    end = rules.ending(state)
    return Trial(rules, state, text, (ruling,) if end is None else (ruling, end.rule))
