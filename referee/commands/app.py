"""Puts the commands together."""

import os
import shlex
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer

from referee.batch.build import is_compiled
from referee.commands import common
from referee.commands.exit_codes import USAGE_ERROR
from referee.commands.language import Lang
from referee.version import VERSION

# Every command, in the order of the help, with the arguments of the example that ends its own.
EXAMPLES = {
    "check": "games.pdn",
    "adjudicate": "games.pdn --index 1 --claim draw",
    "repair": "games.pdn --output repaired.pdn",
    "compare": "white.pdn black.pdn --output merged.pdn",
    "tournament": "games.pdn --tie-break solkoff,wins",
    "match": '"dame hub" "./scan hub" --games 20 --output match.pdn',
    "export": "games.pdn --unique --output clean.pdn --rejects rest.pdn",
    "rules": "russian",
    "moves": "--game russian --fen W:Wc3:Bd4",
    "perft": "--game english 5",
    "verify": "goose",
    "solve": "--game russian --fen W:Wc5,Ke1,Kh2:BKd8",
    "diff": "russian brazilian",
    "serve": "--port 8080",
    "log runs": "--format csv",
    "log games": "--status illegal",
    "log show": "1 --transcript",
    "log rulings": "--event Open",
    "log withdraw": '1 --reason "The appeal came too late"',
    "log totals": "--file games.pdn",
    "log duplicates": "--min-plies 20",
    "log export": "--status legal --output found.pdn",
    "log forget": "1",
    "log merge": "other-laptop.db",
}
_NAMES = tuple(dict.fromkeys(command.split()[0] for command in EXAMPLES))
# Every other command is the function of its name in the module of its name.
_MODULES = {"perft": "moves"}


def run(arguments: list[str]) -> None:
    """Runs the command that these arguments name. Raises `SystemExit` with its exit code."""
    first = arguments[0] if arguments else ""
    if first not in _NAMES and (os.path.exists(first) or first.lower().endswith((".pdn", ".txt"))):
        common.say(
            f"{first} is no command; to judge it, run: referee check {shlex.join(arguments)}"
        )
        raise SystemExit(USAGE_ERROR)
    # Only the command that is asked for is loaded, so that it starts sooner.
    app = build_app([first] if first in _NAMES else _NAMES)
    app(arguments, prog_name="referee", windows_expand_args=False)


def build_app(names: Sequence[str] = _NAMES) -> typer.Typer:
    app = typer.Typer(
        help="Rule on transcripts of draughts and other board games, and have Z3 check the ruling.",
        epilog=_write_example("check"),
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name in names:
        module = import_module(f"referee.commands.{_MODULES.get(name, name)}")
        if name in EXAMPLES:
            app.command(epilog=_write_example(name))(common.command(getattr(module, name)))
            continue
        for each in module.app.registered_commands:
            each.epilog = _write_example(f"{name} {each.name or each.callback.__name__}")
        app.add_typer(module.app, name=name, epilog=_write_example(f"{name} games"))
    return app


def _write_example(command: str) -> str:
    return f"Example: referee {command} {EXAMPLES[command]}"


def _print_version(is_asked: bool) -> None:
    if is_asked:
        build = "compiled" if is_compiled() else "pure Python"
        print(f"referee {VERSION} ({build})")
        raise typer.Exit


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
