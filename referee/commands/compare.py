from pathlib import Path
from typing import Annotated

import typer

from referee.batch.sources import Inputs
from referee.commands import common
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.settings import checked_settings
from referee.model.errors import RefereeError
from referee.notation.records import Record
from referee.notation.transcript import Transcript
from referee.report.formats import json_line

Sheet = Annotated[str, typer.Argument(help="One player's score sheet, or - for standard input.")]


def compare(
    a: Sheet,
    b: Sheet,
    index: Annotated[
        int | None, typer.Option(min=1, help="Which game of each file, counted from 1.")
    ] = None,
    index_b: Annotated[
        int | None, typer.Option(min=1, help="Which game of B, if not the same.")
    ] = None,
    format: common.TextOrJson = "text",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the merged game here.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long to search for a legal game.")
    ] = 10.0,
    game: common.Game = None,
    option: common.Options = None,
    encoding: common.Encoding = None,
    no_log: common.NeverLogs = False,
) -> int:
    """Compare the two score sheets of one game, and mend each with the other."""
    from referee.dispute.compare import compare_sheets
    from referee.report.comparison import comparison_text
    from referee.report.pdn import exported

    if a == b == "-":
        raise RefereeError("only one sheet can come from standard input")
    settings = checked_settings(game, common.option_table(option), encoding=encoding)
    sheets = []
    for inputs, place in ((Inputs([a]), index), (Inputs([b]), index_b or index)):
        common.protect(inputs, output)
        sheets.append(common.one_game(inputs, place, settings))
    comparison = compare_sheets(sheets[0], sheets[1], timeout)
    with common.output_to(None) as out:
        is_json = format == "jsonl"
        out.write(
            json_line(comparison.to_dict()) if is_json else comparison_text(comparison, out.colour)
        )
    if output is not None:
        if comparison.text is None:
            common.say(f"{output} was not written: the sheets give no legal game")
            return 1
        merged = Transcript(Record(comparison.text), annotated=True)
        with common.output_to(output, is_data=True) as out:
            out.write(exported(judge(merged, settings, Prefix())))
    return 1 if comparison.differences else 0
