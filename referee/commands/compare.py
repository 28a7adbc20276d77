"""`referee compare`."""

from pathlib import Path
from typing import Annotated

import typer

from referee.commands import common, flags
from referee.judging.settings import make_settings
from referee.model.errors import RefereeError
from referee.model.limits import SEARCH_SECONDS
from referee.notation.files.sources import Inputs
from referee.report.formats import json_line
from referee.report.output import output_to, protect_inputs

Sheet = Annotated[str, typer.Argument(help="One player's score sheet, or - for standard input.")]


def compare(
    a: Sheet,
    b: Sheet,
    index: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Which game of each file, counted from 1."),
    ] = None,
    index_b: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Which game of the second file, if it is another one."
        ),
    ] = None,
    format: flags.TextOrJson = "text",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the merged game to this file."),
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long to search for a legal game.")
    ] = SEARCH_SECONDS,
    game: flags.Game = None,
    option: flags.Options = None,
    encoding: flags.Encoding = None,
    no_log: flags.NeverLogs = False,
) -> int:
    """Compare the two score sheets of one game, and mend each with the other."""
    from referee.judging.submissions import pick_game
    from referee.operations.compare import compare_games
    from referee.report.pdn.game import write_pdn
    from referee.report.repairs import comparison_text

    if a == b == "-":
        raise RefereeError("only one sheet can come from standard input")
    settings = make_settings(game, common.parse_option_flags(option), encoding=encoding)
    sheets = []
    for inputs, place in ((Inputs([a]), index), (Inputs([b]), index_b or index)):
        protect_inputs(output)
        sheets.append(pick_game(inputs, place, settings, "--index"))
    comparison, _, _, merged = compare_games(sheets[0], sheets[1], timeout)
    with output_to(None) as out:
        is_json = format == "jsonl"
        out.write(
            json_line(comparison.to_dict()) if is_json else comparison_text(comparison, out.colour)
        )
    if output is not None:
        if merged is None:
            common.say(f"{output} was not written: the sheets give no legal game")
            return 1
        with output_to(output, is_data=True) as out:
            out.write(write_pdn(merged))
    return 1 if comparison.differences else 0
