"""Random positions and random written moves, for `verify` to put to both the engine and Z3."""

import re
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from referee.games.protocol import AnyRules
from referee.games.registry import blank_interpretation, family_of
from referee.model.errors import Unreadable
from referee.model.kinds import Form
from referee.rules.book import MoveListBook, RuleBook

Sample = tuple[AnyRules, Any, str]
TagMaker = Callable[[Any, Random], dict[str, str]]
_NAMES = ("red", "blue", "green", "yellow")
_OPPOSITES = (("right", "wrong"), ("fold", "call tie"), ("stake", "raise"))


def player_tags(book: MoveListBook, random: Random) -> dict[str, str]:
    count = random.randint(book.fewest, max(book.fewest, min(book.most, len(_NAMES))))
    return {"Game": book.id, **players_tag(book, count)}


def players_tag(book: RuleBook, count: int) -> dict[str, str]:
    """Names for so many players, if the game's transcripts need them."""
    names = [*_NAMES, *(f"player-{number}" for number in range(len(_NAMES) + 1, count + 1))]
    return {"Players": " ".join(names[:count])} if book.FORM is Form.MOVE_LIST else {}


def mutated(rules: AnyRules, text: str, random: Random) -> str:
    """The move with one thing changed. It may still be legal."""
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


def samples_from_play(book: RuleBook, random: Random, *more_tags: TagMaker) -> Iterator[Sample]:
    """An endless run of positions from short random games, each with some written moves.

    The games start from the family's `sample_tags`, or from `more_tags`, which make set-ups in
    which the rarer rules come up. An impossible set-up is skipped.
    """
    makers = [family_of(book).module("samples").sample_tags, *more_tags]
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
                yield rules, state, mutated(rules, random.choice(texts), random)
            if rules.ending(state) is not None:
                break
            for _ in range(random.choice((1, 1, 1, 8))):
                if moves := rules.legal_moves(state):
                    state = rules.successors(state, random.choice(moves))[0][1]
