"""Random positions and random written moves, for `verify` to put to both the engine and Z3."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, Generic, Protocol

from attrs import frozen

from referee.games.protocol import AnyRules, OwnRules
from referee.games.registry import OwnBook, blank_interpretation, family_module
from referee.model.errors import Unreadable
from referee.model.kinds import Form
from referee.rules.book import MoveListBook, RuleBook

Sample = tuple[AnyRules, Any, str]
_NAMES = ("red", "blue", "green", "yellow")
_OPPOSITES = (("right", "wrong"), ("fold", "call tie"), ("stake", "raise"))


def player_tags(book: RuleBook, random: Random) -> dict[str, str]:
    """Returns the Game tag and, for a move list, a random number of players."""
    if not isinstance(book, MoveListBook):
        return {"Game": book.id}
    count = random.randint(book.fewest, max(book.fewest, min(book.most, len(_NAMES))))
    return {"Game": book.id, **players_tag(book, count)}


def players_tag(book: RuleBook, count: int) -> dict[str, str]:
    """Returns a `Players` tag with so many names, if the game's transcripts need one."""
    names = [*_NAMES, *(f"player-{number}" for number in range(len(_NAMES) + 1, count + 1))]
    return {"Players": " ".join(names[:count])} if book.FORM is Form.MOVE_LIST else {}


def mutate_move(rules: AnyRules, text: str, random: Random) -> str:
    """Returns the move with one thing changed at random. The result may still be legal."""
    if rules.book.FORM is Form.MOVE_LIST and random.random() < 0.4:
        name, rest = text.split(" ", 1)
        others = [
            f"{random.choice(rules.players)} {rest}",
            f"{name} pass",
            f"{text} shows {random.choice(rules.players)}",
            re.sub(r"(\w+)-(\w+)", r"\2-\1", text),
        ]
        others += [re.sub(r"(?:\w+-\w+ ?)+", word, text) for word in ("pass", "enter", "challenge")]
        for pair in _OPPOSITES:
            others += [f"{name} {rest.replace(old, new)}" for old, new in (pair, pair[::-1])]
        return random.choice([other for other in others if other != text])
    words = list(re.finditer(r"(?<![a-wyz])([a-l]?)(\d+)", text))
    if not words:
        return text
    word = random.choice(words)
    letter, step = word[1], random.choice((-2, -1, -1, 0, 1, 1, 2))
    if letter:
        letter = chr(max(ord("a"), ord(letter) + random.choice((-1, 0, 1))))
    elif random.random() < 0.4:
        step = random.randint(-11, 11)
    return f"{text[: word.start()]}{letter}{max(1, int(word[2]) + step)}{text[word.end() :]}"


def samples_from_play(book: RuleBook, random: Random) -> Iterator[Sample]:
    """Yields positions from short random games, each with a written move, without end.

    The games start from the family's `tags` or its `set_ups`. An impossible set-up is skipped.
    """
    sampler = sampler_of(book)
    makers = [sampler.tags, *sampler.set_ups]
    while True:
        try:
            rules, state, *_ = blank_interpretation(book, random.choice(makers)(book, random))
        except Unreadable:
            continue
        texts = rules.spelled_moves(state) or rules.spelled_moves(rules.start())
        for _ in range(random.randint(1, 12)):
            earlier, texts = texts, rules.spelled_moves(state) or texts
            if not texts:
                break
            yield rules, state, random.choice(texts)
            yield rules, state, random.choice(earlier)
            for _ in range(4):
                yield rules, state, mutate_move(rules, random.choice(texts), random)
            if rules.ending(state) is not None:
                break
            for _ in range(random.choice((1, 1, 1, 8))):
                if moves := rules.legal_moves(state):
                    state = rules.successors(state, random.choice(moves))[0][1]


@frozen(kw_only=True)
class Sampler(Generic[OwnBook, OwnRules]):
    """The functions by which `verify` and the tests make random games of one family."""

    # The ids of the fouls and endings that the samples should reach.
    aims: Callable[[OwnBook], list[str]]
    # For each dotted key of a book, the rules that put it into words.
    stated_in: Callable[[OwnBook], Mapping[str, Sequence[str]]]
    # A guess for a state, which guides the search for a won game.
    distance_to_win: Callable[[OwnRules, Any], float]
    distance_to_stuck: Callable[[OwnRules, Any], float] | None = None
    # Only for a game that can be stuck while pieces can still move.
    is_stuck: Callable[[OwnRules, Any], bool] | None = None
    # The tags of a short game, and those of set-ups in which the rarer rules come up.
    tags: Callable[[OwnBook, Random], dict[str, str]] = player_tags
    set_ups: Sequence[Callable[[OwnBook, Random], dict[str, str]]] = ()
    # An endless run of positions, each with a written move.
    samples: Callable[[OwnBook, Random], Iterator[Sample]] = samples_from_play
    # For draws and a fast replay: a rule, and a whole game that reaches it if one was found.
    games: Callable[[OwnBook, Random], Iterable[tuple[str, str | None]]] = lambda book, random: ()


class SampleHooks(Protocol[OwnBook, OwnRules]):
    """The protocol of a family's `samples.py`."""

    @property
    def SAMPLER(self) -> Sampler[OwnBook, OwnRules]: ...  # noqa: N802


def sampler_of(book: RuleBook) -> Sampler[RuleBook, AnyRules]:
    hooks: SampleHooks[RuleBook, AnyRules] = family_module(book.engine, "samples")
    return hooks.SAMPLER
