"""`referee rules`: the games, and each one's rules with their sources."""

import textwrap
from typing import Any

from attrs import asdict

from referee.report.terminal import columns
from referee.rules.book import Option, Rule, RuleBook


def games_text(books: list[RuleBook]) -> str:
    rows = [
        (
            book.id,
            book.name,
            "move list" if book.is_move_list else "PDN",
            book.spec.get("game_type"),
            ", ".join(book.choices),
        )
        for book in books
    ]
    table = columns([("id", "name", "written as", "GameType", "options"), *rows])
    return f"{table}\n`referee rules GAME` gives one game's rules, sources and options.\n"


def book_text(book: RuleBook) -> str:
    lines = [f"{book.name} ({book.id})", f"Source: {book.spec['source']}"]
    if aliases := book.spec.get("aliases"):
        lines.append(f"Also called: {', '.join(aliases)}")
    lines += ["", "Rules"]
    for rule in book.rules.values():
        lines += _entry(rule.id, rule)
    if "remedy" in book.spec:
        remedy = book.spec["remedy"]
        lines += _entry("remedy", Rule("remedy", remedy["statement"], remedy["source"]))
    lines += ["", "Options (* is in force)"] * bool(book.choices)
    for key, option in book.choices.items():
        values = "|".join(value + "*" * (value == book.options[key]) for value in option.values)
        lines += _entry(f"{key}={values}", option)
    return "\n".join(lines) + "\n"


def _entry(title: str, entry: Rule | Option) -> list[str]:
    indent = " " * 6
    doubt = "" if entry.confirmed else " (unconfirmed)"
    statement = textwrap.wrap(entry.statement, 96, initial_indent=indent, subsequent_indent=indent)
    return [f"  {title}  [{entry.source}]{doubt}", *statement]


def book_json(book: RuleBook) -> dict[str, Any]:
    return {
        "game": book.id,
        "name": book.name,
        "source": book.spec["source"],
        "game_type": book.spec.get("game_type"),
        "rules": [asdict(rule) for rule in book.rules.values()],
        "options": [asdict(o) | {"in_force": book.options[key]} for key, o in book.choices.items()],
    }
