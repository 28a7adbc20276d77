"""`referee verify`."""

from typing import TYPE_CHECKING, Annotated

import typer
from attrs import asdict

from referee.commands import common, flags
from referee.judging.settings import named_book
from referee.model.errors import RefereeError
from referee.report.formats import json_line
from referee.report.terminal import escape_controls
from referee.rules.catalogue import game_ids

if TYPE_CHECKING:
    from referee.analysis.verify import PropertyResult


def verify(
    game: Annotated[
        str | None, typer.Argument(help="A game's id, or a .toml rule book. Default: every game.")
    ] = None,
    option: flags.Options = None,
    samples: Annotated[
        int,
        typer.Option(
            min=0, metavar="N", help="How many random moves to put to both the engine and Z3."
        ),
    ] = 50,
    seed: Annotated[
        int, typer.Option(metavar="N", help="The seed of the samples and the searches.")
    ] = 1,
    proof_timeout: flags.ProofTimeout = 120.0,
    format: flags.TextOrJson = "text",
) -> int:
    """Check the rules themselves: can the game start, be won, or get stuck?

    It also proves properties of the rules and of the engine's code, and tests the engine.
    """
    from referee.analysis.verify import is_surprise
    from referee.operations.verify import verify_book

    if option and game is None:
        raise RefereeError("--option needs a game")
    surprises = 0
    for book in [
        named_book(name, common.parse_option_flags(option))
        for name in ([game] if game else game_ids())
    ]:
        for result in verify_book(book, samples, seed, proof_timeout):
            surprises += is_surprise(result)
            common.show(
                json_line(asdict(result)) if format == "jsonl" else _describe_result(result)
            )
    return 1 if surprises else 0


def _describe_result(result: "PropertyResult") -> str:
    from referee.analysis.verify import WARNING, is_surprise

    verdict, scope = result.result, result.bound or "no bound"
    if result.result == WARNING:
        return escape_controls(f"{result.game}: warning: {result.detail}") + "\n"
    if result.result == "impossible":
        verdict = "impossible, as Z3 proved"
    if is_surprise(result):
        verdict = f"UNEXPECTED: {verdict}"
    elif result.result == "counterexample":
        verdict += ", as expected"
    elif result.unexercised:
        verdict += f", never exercised: {', '.join(result.unexercised)}"
    if result.result == "proved":
        scope += "; not vacuous"
    lines = [f"{result.game}: {result.property}: {verdict} ({scope})"]
    for text in filter(None, (result.detail, result.transcript)):
        lines += [f"    {line}" for line in text.splitlines()]
    return "".join(f"{escape_controls(line.rstrip())}\n" for line in lines)
