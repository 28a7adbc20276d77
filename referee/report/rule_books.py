"""Writes the output of `referee rules`: the list of games, and each one's rules and sources."""

import textwrap
from typing import Any

from attrs import asdict, fields_dict

from referee.model.kinds import Form
from referee.model.messages import Citation, Message, id_list, shown
from referee.report.terminal import align_columns, escape_controls
from referee.rules.book import Option, Rule, RuleBook


def games_text(books: list[RuleBook]) -> str:
    forms = {Form.PDN: "PDN", Form.MOVE_LIST: shown(Message("move list"))}
    heading = (
        "id",
        shown(Message("name")),
        shown(Message("written as")),
        "GameType",
        shown(Message("options")),
    )
    rows = [
        (
            book.id,
            _translate_citation(book.name),
            forms[book.FORM],
            book.game_type,
            shown(id_list(book.options)),
        )
        for book in books
    ]
    hint = Message("`referee rules GAME` gives one game's rules, sources and options.")
    return f"{align_columns([heading, *rows])}\n{shown(hint)}\n"


def book_text(book: RuleBook) -> str:
    lines = [
        f"{_translate_citation(book.name)} ({book.id})",
        shown(Message("Source: {source}", source=Citation(book.source))),
    ]
    if not book.spec.is_shipped:
        lines.append(shown(Message("Fingerprint: {fingerprint}", fingerprint=book.fingerprint)))
    if book.aliases:
        lines.append(shown(Message("Also called: {names}", names=", ".join(book.aliases))))
    lines += ["", shown(Message("Rules"))]
    for rule in book.rules.values():
        lines += _rule_lines(rule.id, rule.statement, rule.source, rule.confirmed)
    if book.remedy is not None:
        lines += _rule_lines("remedy", book.remedy.statement, book.remedy.source, True)
    if book.options:
        lines += ["", shown(Message("Options (* is in force)"))]
    for key, option in book.options.items():
        values = "|".join(
            _translate_citation(f"{key}={value}").partition("=")[2]
            + "*" * (value == book.chosen[key])
            for value in option.values
        )
        lines += _rule_lines(
            f"{_translate_citation(key)}={values}",
            option.statement,
            option.source,
            option.confirmed,
        )
    return "\n".join(map(escape_controls, lines)) + "\n"


def _rule_lines(title: str, statement: str, source: str, is_confirmed: bool) -> list[str]:
    indent = " " * 6
    doubt = "" if is_confirmed else " " + shown(Message("(unconfirmed)"))
    lines = textwrap.wrap(
        _translate_citation(statement), 96, initial_indent=indent, subsequent_indent=indent
    )
    return [f"  {title}  [{_translate_citation(source)}]{doubt}", *lines]


def _translate_citation(text: str) -> str:
    return shown(Citation(text))


def book_json(book: RuleBook) -> dict[str, Any]:
    return {
        "game": book.id,
        "name": book.name,
        "source": book.source,
        "fingerprint": book.fingerprint,
        "game_type": book.game_type,
        "rules": [
            {key: getattr(rule, key) for key in fields_dict(Rule)}
            | {"statement": _translate_citation(rule.statement)}
            for rule in book.rules.values()
        ],
        "options": [_option_json(o, book.chosen[key]) for key, o in book.options.items()],
    }


def _option_json(option: Option, in_force: str) -> dict[str, Any]:
    tables = {"since": dict(option.since), "default_when": dict(option.default_when)}
    return (
        asdict(option, recurse=False)
        | tables
        | {"statement": _translate_citation(option.statement), "in_force": in_force}
    )
