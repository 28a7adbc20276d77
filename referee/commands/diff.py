"""`referee diff`."""

from typing import Annotated

import typer

from referee.commands import common, flags
from referee.commands.exit_codes import UNJUDGED
from referee.judging.settings import named_book
from referee.model.diff import DIFF_SECONDS
from referee.report.formats import json_line
from referee.report.output import output_to

Book = Annotated[str, typer.Argument(help="A game's id, or a .toml rule book.")]


def diff(
    a: Book,
    b: Book,
    option_a: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="A rule option for the first book."),
    ] = None,
    option_b: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="A rule option for the second book."),
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long to look for examples and proofs.")
    ] = DIFF_SECONDS,
    format: flags.TextOrJson = "text",
    no_log: flags.NeverLogs = False,
) -> int:
    """Show how two rule books differ, with a move that only one of them allows."""
    from referee.operations.diff import diff_books
    from referee.report.diff import diff_text

    books = (
        named_book(a, common.parse_option_flags(option_a)),
        named_book(b, common.parse_option_flags(option_b)),
    )
    difference = diff_books(*books, timeout)
    with output_to(None) as out:
        if format == "jsonl":
            out.write(json_line(difference.to_dict()))
        else:
            out.write(diff_text(difference, *books, out.colour))
    return UNJUDGED if difference.differs is None else int(difference.differs)
