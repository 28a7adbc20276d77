"""`referee tournament`."""

import json
from typing import Annotated, Literal

import typer

from referee.batch.run import Plan
from referee.commands import common, flags
from referee.commands.exit_codes import ILLEGAL, UNJUDGED, USAGE_ERROR
from referee.judging.settings import checked_settings
from referee.model.kinds import Status
from referee.report.output import output_to, protect


def tournament(
    paths: flags.Paths,
    format: Annotated[
        Literal["text", "jsonl", "csv", "html"], typer.Option(help="The output format.")
    ] = "text",
    output: flags.Output = None,
    min_draw_moves: Annotated[
        int | None,
        typer.Option(
            min=0, help="Moves by each side before an agreed draw. Default: the rule book's."
        ),
    ] = None,
    as_event: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take all the games as this one event.")
    ] = None,
    game: flags.Game = None,
    option: flags.Options = None,
    prove: flags.Prove = "violations",
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    encoding: flags.Encoding = None,
    db: flags.Db = None,
    no_log: Annotated[
        bool, typer.Option("--no-log", help="Count no claim or decision from the log.")
    ] = False,
) -> int:
    """Give each event's crosstable and standings, and what an arbiter must look at."""
    from referee.operations.tournament import events_in_files
    from referee.report.csv import csv_row
    from referee.report.tournament import CSV_COLUMNS, event_csv, event_text, tournament_page

    settings = checked_settings(game, common.option_table(option), prove, (), encoding)
    inputs, log = common.find_inputs(paths), common.log_path(db, no_log)
    protect(inputs, output, log)
    rulings = log if log is not None and (db is not None or log.exists()) else None
    plan = Plan(inputs=inputs, settings=settings, jobs=jobs, cluster=cluster)
    events, statuses = events_in_files(plan, rulings, min_draw_moves, as_event, common.say)
    with output_to(output, is_data=format != "text") as sink:
        if format == "html":
            sink.write(tournament_page(events))
        elif format == "csv":
            sink.write(csv_row(CSV_COLUMNS) + "".join(map(event_csv, events)))
        elif format == "jsonl":
            sink.write("".join(json.dumps(event.to_dict()) + "\n" for event in events))
        else:
            sink.write("\n\n".join(map(event_text, events)))
    common.report_skipped(inputs)
    if inputs.missing:
        return USAGE_ERROR
    if Status.ILLEGAL in statuses or any(event.findings or event.changes for event in events):
        return ILLEGAL
    return UNJUDGED if statuses - {Status.LEGAL} else 0
