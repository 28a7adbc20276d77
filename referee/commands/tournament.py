"""`referee tournament`."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import typer

from referee.batch.run import Plan
from referee.commands import common, flags
from referee.commands.exit_codes import ILLEGAL, UNJUDGED, USAGE_ERROR
from referee.judging.settings import make_settings
from referee.model.kinds import Status
from referee.report.output import keep_if_input_is_missing, output_to, protect_inputs
from referee.tournaments.regulations import (
    STEP_MEANINGS,
    Step,
    TeamStep,
    TieBreak,
    check_regulations,
)


def _explain_steps(steps: Iterable[Step]) -> str:
    return "\n\n".join(f"{step}: {STEP_MEANINGS[step]}." for step in steps)


def tournament(
    paths: flags.Paths,
    format: Annotated[
        Literal["text", "jsonl", "csv", "html"], typer.Option(help="The output format.")
    ] = "text",
    output: flags.Output = None,
    tie_break: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B,...", help=f"The tie-breaks, in order.\n\n{_explain_steps(TieBreak)}"
        ),
    ] = None,
    points: Annotated[
        str | None,
        typer.Option(
            metavar="WIN,DRAW,LOSS",
            help="Such as 2,1,0. Default: the rule book's, or what graded results say.",
        ),
    ] = None,
    by_match: Annotated[
        bool, typer.Option("--by-match", help="Score two players' games in a round as one match.")
    ] = False,
    ballot: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The openings or positions that games must start from."),
    ] = None,
    same_player: Annotated[
        list[str] | None,
        typer.Option(metavar="A=B", help="Count these names as one player, who is shown as A."),
    ] = None,
    exact_names: Annotated[
        bool, typer.Option("--exact-names", help="Join no names but those of --same-player.")
    ] = False,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A CSV file with a player and a team in each row."),
    ] = None,
    match_points: Annotated[
        str | None,
        typer.Option(metavar="WIN,DRAW,LOSS", help="The points for a team match. Default: 2,1,0."),
    ] = None,
    team_order: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B,...",
            help="How teams are ranked: by these steps, and by any tie-break on match points. "
            f"Default: match-points,board-points.\n\n{_explain_steps(TeamStep)}",
        ),
    ] = None,
    arbiter: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who signs the report.")
    ] = None,
    min_draw_moves: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="The moves that each side must make before agreeing a draw. "
            "Default: the rule book's number.",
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
    no_log: flags.NoRulings = False,
) -> int:
    """Give each event's crosstable and standings, and what an arbiter must look at."""
    from referee.operations.tournament import read_roster_file, score_files
    from referee.report.tournament import events_csv, events_text, tournament_page

    regulations = check_regulations(
        tie_break=tie_break or (),
        points=points,
        by_match=by_match,
        same_player=same_player or (),
        exact_names=exact_names,
        roster=None if roster is None else read_roster_file(roster, encoding),
        match_points=match_points,
        team_order=team_order or (),
        as_event=as_event,
        min_draw_moves=min_draw_moves,
        arbiter=arbiter,
    )
    settings = make_settings(game, common.parse_option_flags(option), prove, (), encoding)
    inputs, log = common.find_inputs(paths), common.log_path(db, no_log)
    deck = None if ballot is None else common.find_inputs([ballot])
    protect_inputs(output, log)
    keep_if_input_is_missing(inputs, output)
    rulings = log if log is not None and (db is not None or log.exists()) else None
    plan = Plan(inputs=inputs, settings=settings, jobs=jobs, cluster=cluster)
    events = score_files(plan, regulations, deck, rulings, common.say)
    with output_to(output, is_data=format != "text") as sink:
        if format == "html":
            sink.write(tournament_page(events))
        elif format == "csv":
            sink.write(events_csv(events, regulations))
        elif format == "jsonl":
            sink.write("".join(json.dumps(event.to_dict()) + "\n" for event in events))
        else:
            sink.write(events_text(events, shutil.get_terminal_size().columns))
    common.report_skipped(inputs)
    if inputs.missing:
        return USAGE_ERROR
    statuses = {game.status for event in events for game in event.games}
    # `illegal-game` also lists a game that could not be judged, which has an exit code of its own.
    rules = {finding.rule for event in events for finding in event.findings} - {"illegal-game"}
    if Status.ILLEGAL in statuses or rules or any(event.changes for event in events):
        return ILLEGAL
    return UNJUDGED if statuses - {Status.LEGAL} else 0
