"""`referee verify`."""

from typing import Annotated

import typer
from attrs import asdict

from referee.commands import common, flags
from referee.judging.settings import named_book
from referee.model.errors import RefereeError
from referee.report.formats import json_line
from referee.rules.catalogue import game_ids


def verify(
    game: Annotated[
        str | None, typer.Argument(help="A game's id, or a .toml rule book. Default: every game.")
    ] = None,
    option: flags.Options = None,
    samples: Annotated[
        int, typer.Option(min=0, help="Random moves to put to both engine and Z3.")
    ] = 50,
    seed: Annotated[int, typer.Option(help="The seed of those samples.")] = 1,
    proof_timeout: flags.ProofTimeout = 120.0,
    format: flags.TextOrJson = "text",
) -> int:
    """Prove properties of the rules, and compare the engine with the formal statement."""
    from referee.analysis.verify import is_surprise
    from referee.analysis.verify import verify as results_of

    if option and game is None:
        raise RefereeError("--option needs a game")
    surprises = 0
    for book in [
        named_book(name, common.option_table(option)) for name in ([game] if game else game_ids())
    ]:
        for result in results_of(book, samples, seed, proof_timeout):
            surprises += is_surprise(result)
            if format == "jsonl":
                common.show(json_line(asdict(result)))
                continue
            verdict = result.result + (", as expected" if result.transcript else "")
            if is_surprise(result):
                verdict = f"UNEXPECTED: {result.result}"
            elif result.unexercised:
                verdict = f"{result.result}, never exercised: {', '.join(result.unexercised)}"
            scope = result.bound or "no bound"
            if result.result == "proved":
                scope += "; not vacuous"
            lines = [f"{result.game}: {result.property}: {verdict} ({scope})"]
            lines += [
                f"    {line}".rstrip()
                for line in (result.transcript or result.detail or "").splitlines()
            ]
            common.show("\n".join(lines) + "\n")
    return 1 if surprises else 0
