"""`referee check`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from referee.batch.run import Plan
from referee.commands import common, flags
from referee.commands.progress import Progress
from referee.judging.settings import make_settings
from referee.model.errors import RefereeError
from referee.model.limits import PROOF_SECONDS
from referee.notation.files.origin import STDIN
from referee.notation.files.records import Record
from referee.operations.check import write_report
from referee.report.output import (
    keep_if_input_is_missing,
    output_to,
    protect_inputs,
    require_writable,
)
from referee.report.text import Style


def check(
    paths: flags.Paths,
    game: flags.Game = None,
    option: flags.Options = None,
    format: Annotated[
        Literal["text", "concise", "github", "jsonl", "csv", "html"],
        typer.Option(help="The output format. concise is for editors, and github for its Actions."),
    ] = "text",
    output: flags.Output = None,
    db: flags.Db = None,
    no_log: flags.NoLog = False,
    prove: flags.Prove = "violations",
    proof_timeout: flags.ProofTimeout = PROOF_SECONDS,
    strict: flags.Strict = False,
    ignore: flags.Ignore = None,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Neither show nor fail on the findings in this file."),
    ] = None,
    update_baseline: Annotated[
        bool,
        typer.Option("--update-baseline", help="Write the present findings to the --baseline."),
    ] = False,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    resume: Annotated[
        bool,
        typer.Option("--resume", help="Go on with the last run that has these paths and options."),
    ] = False,
    follow: Annotated[
        bool, typer.Option("--follow", help="Keep watching, and report each game that changes.")
    ] = False,
    encoding: flags.Encoding = None,
    warnings: Annotated[
        bool, typer.Option("--warnings", help="Above 20 games, list those with warnings too.")
    ] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="List every game, however many.")
    ] = False,
) -> int:
    """Give a verdict on each game."""
    options = common.parse_option_flags(option)
    settings = make_settings(game, options, prove, ignore or (), encoding, proof_timeout)
    if resume and no_log:
        raise RefereeError("--resume needs the log, so it cannot go with --no-log")
    if follow and (resume or cluster or baseline or format == "html" or STDIN in paths):
        others = "--resume, --cluster, --baseline, --format html or standard input"
        raise RefereeError(f"--follow watches files, so it cannot go with {others}")
    if update_baseline and baseline is None:
        raise RefereeError("--update-baseline needs --baseline FILE, the file to write")
    inputs, log = common.find_inputs(paths), common.log_path(db, no_log)
    known = None
    if baseline is not None:
        from referee.report.baseline import Baseline

        known = Baseline(baseline, update_baseline)
        inputs.leave_out(baseline)
        if update_baseline:
            require_writable(None if baseline.exists() else baseline)
            keep_if_input_is_missing(inputs, baseline)
    protect_inputs(output, log, None if baseline is None or baseline.exists() else baseline)
    plan = Plan(
        inputs=inputs,
        settings=settings,
        log=log,
        resume=resume,
        jobs=jobs,
        cluster=cluster,
        is_live=True,
    )
    with output_to(output, format != "text", streams=follow) as out, Progress(inputs) as progress:
        in_full = follow or verbose or format != "text"
        style = Style(format, in_full, warnings or strict or known is not None, out.colour)
        if follow:
            from referee.operations.follow import follow as keep_following

            keep_following(plan, style, out, common.say, partial(common.report_log_error, db=db))

        def show(text: str, records: list[Record]) -> None:
            with progress.past(records, is_printing=bool(text) and output is None):
                out.write(text)

        tally, log_error = write_report(plan, style, show, progress.say, output is not None, known)
    common.report_skipped(inputs)
    has_usage_error = common.report_log_error(log_error, db) or bool(inputs.missing)
    return common.exit_code(tally, strict, has_usage_error)
