from pathlib import Path
from typing import Annotated

import typer

from referee.batch.sources import Inputs
from referee.commands import INTERNAL_ERROR, common
from referee.judging.settings import checked_settings
from referee.judging.tally import Tally
from referee.report.formats import json_line


def repair(
    file: common.File,
    index: common.Index = None,
    format: common.TextOrJson = "text",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write the game, with the best repair, here."),
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long to search.")
    ] = 10.0,
    limit: Annotated[int, typer.Option(min=1, help="How many repairs to list.")] = 10,
    game: common.Game = None,
    option: common.Options = None,
    encoding: common.Encoding = None,
    no_log: common.NeverLogs = False,
) -> int:
    """Find the fewest corrections that make a game legal."""
    from referee.dispute.draft import judge_rewritten
    from referee.dispute.repair import find_repairs
    from referee.report.pdn import exported
    from referee.report.repairs import repairs_text

    settings = checked_settings(game, common.option_table(option), encoding=encoding)
    inputs = Inputs([file])
    common.protect(inputs, output)
    judgement = common.one_game(inputs, index, settings)
    repairs = find_repairs(judgement, timeout, limit)
    with common.output_to(None) as out:
        out.write(
            json_line(repairs.to_dict())
            if format == "jsonl"
            else repairs_text(repairs, judgement.record, out.colour)
        )
    if common.exit_code(Tally.of(judgement)) == INTERNAL_ERROR:
        return INTERNAL_ERROR
    if judgement.status != "legal" and not repairs.repairs:
        return 1
    if output is not None:
        with common.output_to(output, is_data=True) as out:
            text = repairs.repairs[0].text if repairs.repairs else judgement.record.text
            out.write(exported(judge_rewritten(judgement, text)))
    return 0
