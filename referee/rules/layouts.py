"""The squares of a race and their effects, from the rule book or the tags. Data, not logic."""

import re
from collections.abc import Mapping

from attrs import Factory, frozen

from referee.model.errors import Unreadable
from referee.notation.roster import folded, number, numbers_in
from referee.rules.book import RuleBook

LAYOUT_TAGS = ("Ladders", "Tortoises", "Rabbits")


@frozen
class Layout:
    goal: int
    leaps: Mapping[int, int] = Factory(dict)
    lose_turn: tuple[int, ...] = ()
    throw_again: tuple[int, ...] = ()
    exits: Mapping[int, tuple[int, ...]] = Factory(dict)
    held: tuple[int, ...] = ()
    eliminated: tuple[int, ...] = ()


def is_layout_lost(book: RuleBook, tags: Mapping[str, str]) -> bool:
    return "squares" not in book.spec and not any(tag in tags for tag in LAYOUT_TAGS)


def race_layout(book: RuleBook, tags: Mapping[str, str]) -> Layout:
    goal, squares = book.spec["goal"], book.spec.get("squares")
    if squares is None:
        return _from_tags(goal, tags)
    return Layout(
        goal,
        {int(square): int(square) + steps for square, steps in squares["move"].items()},
        tuple(squares["lose_turn"]),
        tuple(squares["throw_again"]),
        {int(square): tuple(dice) for square, dice in squares["leave_only_on"].items()},
        tuple(squares["held"]),
        tuple(squares["eliminated"]),
    )


def _from_tags(goal: int, tags: Mapping[str, str]) -> Layout:
    ladders = []
    written = re.sub(r" ?(?:->|-) ?", "-", folded(tags.get("Ladders", "")))
    for item in filter(None, re.split(r"[\s,;]+", written.rstrip("."))):
        match = re.fullmatch(r"(\d+)-(\d+)", item)
        if match is None:
            raise Unreadable(
                "syntax", f"a ladder is written 4-14, not {item[:20]!r}", tag="Ladders"
            )
        start, end = number(match[1], tag="Ladders"), number(match[2], tag="Ladders")
        if start == end or not 1 <= end <= goal:
            message = f"the ladder {item} must lead to another square from 1 to {goal}"
            raise Unreadable("bad-position", message, tag="Ladders")
        ladders.append((start, end))
    tortoises, rabbits = numbers_in(tags, "Tortoises"), numbers_in(tags, "Rabbits")
    seen: set[int] = set()
    marked = ([start for start, _ in set(ladders)], set(tortoises), set(rabbits))
    for tag, squares in zip(LAYOUT_TAGS, marked, strict=True):
        for square in sorted(squares):
            if not 1 <= square < goal:
                message = f"only squares 1 to {goal - 1} can have an effect, not {square}"
                raise Unreadable("bad-position", message, tag=tag)
            if square in seen:
                raise Unreadable("bad-position", f"square {square} has two effects", tag=tag)
            seen.add(square)
    return Layout(goal, dict(ladders), tuple(tortoises), tuple(rabbits))
