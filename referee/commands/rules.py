"""`referee rules`."""

from typing import Annotated

import typer

from referee.commands import common, flags
from referee.games.registry import rule_book
from referee.judging.settings import named_book
from referee.report.formats import json_line
from referee.rules.catalogue import game_ids


def rules(
    game: Annotated[
        str | None,
        typer.Argument(
            help="A game's id, or a .toml rule book. Without one, the games are listed."
        ),
    ] = None,
    option: flags.Options = None,
    format: flags.TextOrJson = "text",
) -> None:
    """List the games, or one game's rules, sources and options."""
    from referee.report.rule_books import book_json, book_text, games_text

    options = common.parse_option_flags(option)
    books = [named_book(game, options)] if game else [rule_book(game) for game in game_ids()]
    if format == "jsonl":
        common.show("".join(json_line(book_json(book)) for book in books))
    else:
        common.show(book_text(books[0]) if game else games_text(books))
