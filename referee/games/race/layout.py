"""The layout of a game of ladders, from its tags."""

import re
from collections.abc import Mapping

from referee.games.race.book import LAYOUT_TAGS, Layout
from referee.model.errors import Unreadable
from referee.model.messages import Message
from referee.notation.clauses import bad_position
from referee.notation.roster import folded, number, numbers_in


def layout_in(tags: Mapping[str, str], goal: int) -> Layout:
    ladders = _ladders(tags.get("Ladders", ""), goal)
    tortoises, rabbits = numbers_in(tags, "Tortoises"), numbers_in(tags, "Rabbits")
    seen: set[int] = set()
    marked = ([start for start, _ in set(ladders)], set(tortoises), set(rabbits))
    for tag, squares in zip(LAYOUT_TAGS, marked, strict=True):
        for square in sorted(squares):
            if not 1 <= square < goal:
                message = Message(
                    "only squares 1 to {last} can have an effect, not {square}",
                    last=goal - 1,
                    square=square,
                )
                raise bad_position(message, tag)
            if square in seen:
                raise bad_position(Message("square {square} has two effects", square=square), tag)
            seen.add(square)
    return Layout(goal, dict(ladders), tuple(tortoises), tuple(rabbits))


def _ladders(text: str, goal: int) -> list[tuple[int, int]]:
    ladders = []
    written = re.sub(r" ?(?:->|-) ?", "-", folded(text))
    for item in filter(None, re.split(r"[\s,;]+", written.rstrip("."))):
        match = re.fullmatch(r"(\d+)-(\d+)", item)
        if match is None:
            message = Message("a ladder is written 4-14, not {text!r}", text=item[:20])
            raise Unreadable("syntax", message, tag="Ladders")
        start, end = number(match[1], tag="Ladders"), number(match[2], tag="Ladders")
        if start == end or not 1 <= end <= goal:
            message = Message(
                "the ladder {ladder} must lead to another square from 1 to {goal}",
                ladder=item,
                goal=goal,
            )
            raise bad_position(message, "Ladders")
        ladders.append((start, end))
    return ladders
