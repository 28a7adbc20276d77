"""`referee rules`: the games, and each one's rules with their sources."""

import textwrap
from typing import Any

from attrs import asdict, fields_dict

from referee.report.terminal import columns, safe
from referee.rules.book import Option, Rule, RuleBook


def games_text(books: list[RuleBook]) -> str:
    rows = [
        (
            book.id,
            book.name,
            book.FORM,
            book.game_type,
            ", ".join(book.options),
        )
        for book in books
    ]
    table = columns([("id", "name", "written as", "GameType", "options"), *rows])
    return f"{table}\n`referee rules GAME` gives one game's rules, sources and options.\n"


def book_text(book: RuleBook) -> str:
    lines = [f"{book.name} ({book.id})", f"Source: {book.source}"]
    if aliases := book.aliases:
        lines.append(f"Also called: {', '.join(aliases)}")
    lines += ["", "Rules"]
    for rule in book.rules.values():
        lines += _entry(rule.id, rule)
    if remedy := book.remedy:
        lines += _entry(
            "remedy", Rule(id="remedy", statement=remedy.statement, source=remedy.source)
        )
    if book.options:
        lines += ["", "Options (* is in force)"]
    for key, option in book.options.items():
        values = "|".join(f"{v}*" if v == book.chosen[key] else v for v in option.values)
        lines += _entry(f"{key}={values}", option)
    return "\n".join(map(safe, lines)) + "\n"


def _entry(title: str, entry: Rule | Option) -> list[str]:
    indent = " " * 6
    doubt = "" if entry.confirmed else " (unconfirmed)"
    statement = textwrap.wrap(entry.statement, 96, initial_indent=indent, subsequent_indent=indent)
    return [f"  {title}  [{entry.source}]{doubt}", *statement]


def book_json(book: RuleBook) -> dict[str, Any]:
    return {
        "game": book.id,
        "name": book.name,
        "source": book.source,
        "game_type": book.game_type,
        "rules": [
            {key: getattr(rule, key) for key in fields_dict(Rule)} for rule in book.rules.values()
        ],
        "options": [_option_json(o, book.chosen[key]) for key, o in book.options.items()],
    }


def _option_json(option: Option, in_force: str) -> dict[str, Any]:
    tables = {"since": dict(option.since), "default_when": dict(option.default_when)}
    return asdict(option, recurse=False) | tables | {"in_force": in_force}
