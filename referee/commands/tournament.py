import json
from typing import Annotated, Literal

import typer

from referee.batch.run import Plan, results
from referee.commands import ILLEGAL, UNJUDGED, USAGE_ERROR, common
from referee.commands.check import find_inputs, report_skipped
from referee.judging.settings import checked_settings
from referee.log.database import Log
from referee.model.kinds import Status


def tournament(
    paths: common.Paths,
    format: Annotated[
        Literal["text", "jsonl", "csv", "html"], typer.Option(help="The output format.")
    ] = "text",
    output: common.Output = None,
    min_draw_moves: Annotated[
        int | None,
        typer.Option(
            min=0, help="Moves by each side before an agreed draw. Default: the rule book's."
        ),
    ] = None,
    as_event: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take all the games as this one event.")
    ] = None,
    game: common.Game = None,
    option: common.Options = None,
    prove: common.Prove = "violations",
    jobs: common.Jobs = None,
    cluster: common.Cluster = None,
    encoding: common.Encoding = None,
    db: common.Db = None,
    no_log: Annotated[
        bool, typer.Option("--no-log", help="Count no claim or decision from the log.")
    ] = False,
) -> int:
    """Give each event's crosstable and standings, and what an arbiter must look at."""
    from referee.batch.entering import Entering
    from referee.dispute.tournament import events_of
    from referee.log.kept_rulings import Requests, requests_in
    from referee.report.table import csv_row
    from referee.report.tournament import CSV_COLUMNS, event_csv, event_text, tournament_page

    settings = checked_settings(game, common.option_table(option), prove, (), encoding)
    inputs, skipped = find_inputs(paths)
    log = common.log_path(db, no_log)
    common.protect(inputs, output, log)
    requests: Requests = {}
    if log is not None and (db is not None or log.exists()):
        with Log(log, create=False) as opened:
            requests = requests_in(opened)
    plan = Plan(paths=paths, settings=settings, jobs=jobs, cluster=cluster, size=inputs.size)
    entries = list(results(Entering(requests), plan, inputs.sources(), common.say))
    events = events_of(entries, min_draw_moves, as_event)
    with common.output_to(output, is_data=format != "text") as sink:
        if format == "html":
            sink.write(tournament_page(events))
        elif format == "csv":
            sink.write(csv_row(CSV_COLUMNS) + "".join(map(event_csv, events)))
        elif format == "jsonl":
            sink.write("".join(json.dumps(event.to_dict()) + "\n" for event in events))
        else:
            sink.write("\n\n".join(map(event_text, events)))
    report_skipped(skipped)
    statuses = {entry.status for entry in entries}
    if inputs.missing:
        return USAGE_ERROR
    if Status.ILLEGAL in statuses or any(event.findings or event.changes for event in events):
        return ILLEGAL
    return UNJUDGED if statuses - {Status.LEGAL} else 0
