"""Writes the result of `referee diff`, the differences between two rule books, as text."""

import json
from typing import Any

from referee.games.scene import scene_of
from referee.judging.judge import replay_text
from referee.model.diff import Diff, Example, Inclusion
from referee.model.messages import Message, Plural, Words, shown
from referee.report.diagram import ply_diagram
from referee.report.terminal import align_columns, escape_controls, paint_text
from referee.rules.book import RuleBook


def diff_text(diff: Diff, a: RuleBook, b: RuleBook, colour: bool) -> str:
    def heading(words: Words) -> str:
        return paint_text(escape_controls(shown(words)), "bold", colour)

    parts = [[escape_controls(f"A: {diff.a}"), escape_controls(f"B: {diff.b}")]]
    if diff.settings:
        rows = [(key, *map(_format_setting, values)) for key, values in diff.settings.items()]
        parts.append(align_columns([(shown(Message("Setting")), "A", "B"), *rows]).splitlines())
    else:
        parts.append([shown(Message("No setting differs."))])
    for example in diff.examples:
        book = a if example.legal_in == "a" else b
        parts.append([heading(_describe_example(example)), *_example_lines(example, book, colour)])
    parts.append([shown(words) for words in _conclusions(diff)])
    return "\n\n".join("\n".join(part) for part in parts) + "\n"


def _format_setting(value: Any) -> str:
    """Returns a setting as a rule book would write it, with `{...}` for a table."""
    if value is None:
        return "-"
    return "{...}" if isinstance(value, dict) else json.dumps(value, ensure_ascii=False)


def _describe_example(example: Example) -> Message:
    """Returns the sentence that says how an example tells the two rule books apart."""
    one, other = ("A", "B") if example.legal_in == "a" else ("B", "A")
    facts = {"one": one, "other": other, "move": example.move}
    if example.kind == "move":
        return Message("Only {one} allows {move}.", one=one, move=example.move)
    if example.kind == "effect":
        return Message(
            "After {move}, play can go on under {one} as it cannot under {other}.", **facts
        )
    return Message("After {move}, {one} has a winner that {other} does not.", **facts)


def _example_lines(example: Example, book: RuleBook, colour: bool) -> list[str]:
    replay = replay_text(example.transcript, book, history=True).replay
    assert replay is not None
    objection = Message(
        "Under {other}, this is {rule}: {reason}.",
        other="B" if example.legal_in == "a" else "A",
        rule=example.rule,
        reason=example.reason,
    )
    lines = [escape_controls(shown(objection))]
    if example.is_smallest and example.pieces:
        fewest = Plural(
            "Z3 proved that it takes at least {count} piece.",
            "Z3 proved that it takes at least {count} pieces.",
            example.pieces,
        )
        lines.append(shown(fewest))
    board = ply_diagram(scene_of(replay.rules), replay.history[0], colour)
    quoted = ["", *board, "", *map(escape_controls, example.transcript.splitlines())]
    return lines + [f"    {line}".rstrip() for line in quoted]


def _conclusions(diff: Diff) -> list[Words]:
    if diff.bound is None:
        return [
            Message(
                "The moves are not compared: that needs one family of games, the same board and "
                "dice, and the same names for the squares."
            )
        ]
    lines: list[Words] = [
        _describe_inclusion(diff.a_in_b, "A", "B"),
        _describe_inclusion(diff.b_in_a, "B", "A"),
    ]
    if "proved" in (diff.a_in_b, diff.b_in_a):
        lines.append(Message("The proof covers {bound}.", bound=diff.bound))
    return lines


def _describe_inclusion(answer: Inclusion, one: str, other: str) -> Message:
    if answer == "proved":
        return Message(
            "Z3 proved that every move of {one} is a move of {other}.", one=one, other=other
        )
    if answer == "no":
        return Message("Not every move of {one} is a move of {other}.", one=one, other=other)
    return Message(
        "It is unknown whether every move of {one} is a move of {other}: "
        "neither an example nor a proof was found.",
        one=one,
        other=other,
    )
