"""`referee check`."""

from functools import partial
from typing import Annotated, Literal

import typer

from referee.batch.run import Plan
from referee.commands import common, flags
from referee.commands.progress import Progress
from referee.judging.settings import checked_settings
from referee.model.errors import RefereeError
from referee.model.limits import PROOF_SECONDS
from referee.notation.files.origin import STDIN
from referee.notation.files.records import Record
from referee.operations.check import write_report
from referee.report.output import output_to, protect
from referee.report.text import Style


def check(
    paths: flags.Paths,
    game: flags.Game = None,
    option: flags.Options = None,
    format: Annotated[
        Literal["text", "jsonl", "csv", "html"], typer.Option(help="The output format.")
    ] = "text",
    output: flags.Output = None,
    db: flags.Db = None,
    no_log: flags.NoLog = False,
    prove: flags.Prove = "violations",
    proof_timeout: flags.ProofTimeout = PROOF_SECONDS,
    strict: flags.Strict = False,
    ignore: flags.Ignore = None,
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
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="List every game, however many.")
    ] = False,
) -> int:
    """Give a verdict on each game."""
    options = common.option_table(option)
    settings = checked_settings(game, options, prove, ignore or (), encoding, proof_timeout)
    if resume and no_log:
        raise RefereeError("--resume needs the log, so it cannot go with --no-log")
    if follow and (resume or cluster or format == "html" or STDIN in paths):
        others = "--resume, --cluster, --format html or standard input"
        raise RefereeError(f"--follow watches files, so it cannot go with {others}")
    inputs, log = common.find_inputs(paths), common.log_path(db, no_log)
    protect(inputs, output, log)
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
        style = Style(format, follow or verbose or format != "text", strict, out.colour)
        if follow:
            from referee.operations.follow import follow as keep_following

            keep_following(plan, style, out, common.say, partial(common.report_log_error, db=db))

        def show(text: str, records: list[Record]) -> None:
            with progress.past(records, is_printing=bool(text) and output is None):
                out.write(text)

        tally, log_error = write_report(plan, style, show, progress.say, output is not None)
    common.report_skipped(inputs)
    has_usage_error = common.report_log_error(log_error, db) or bool(inputs.missing)
    return common.exit_code(tally, strict, has_usage_error)
