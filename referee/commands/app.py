"""Puts the commands together."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from referee.commands import common, log
from referee.commands.adjudicate import adjudicate
from referee.commands.check import check
from referee.commands.compare import compare
from referee.commands.export import export
from referee.commands.language import Lang
from referee.commands.moves import moves, perft
from referee.commands.repair import repair
from referee.commands.rules import rules
from referee.commands.serve import serve
from referee.commands.tournament import tournament
from referee.commands.verify import verify
from referee.games import replay
from referee.version import VERSION

app = typer.Typer(
    help="Gives rulings on draughts and board game transcripts, and has Z3 check them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS: tuple[Callable[..., int | None], ...] = (
    check,
    adjudicate,
    repair,
    compare,
    tournament,
    export,
    rules,
    moves,
    perft,
    verify,
    serve,
)
for function in _COMMANDS:
    app.command()(common.command(function))
app.add_typer(log.app, name="log")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        build = "pure Python" if replay.__file__.endswith(".py") else "compiled"
        print(f"referee {VERSION} ({build})")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Show the version and build."
        ),
    ] = False,
    lang: Lang = None,
) -> None:
    # Given before the command, it is that command's default.
    if lang is not None:
        context.default_map = _with_language(context.command, lang)


def _with_language(command: object, lang: str) -> dict[str, Any]:
    below = getattr(command, "commands", {})
    return {"lang": lang} | {name: _with_language(each, lang) for name, each in below.items()}
