from contextlib import closing
from typing import Annotated, Literal

import typer

from referee.batch.fitting import VariantAdvice
from referee.batch.reporting import Reporting
from referee.batch.run import Plan, Run
from referee.batch.sources import Inputs
from referee.commands import common
from referee.commands.progress import Progress
from referee.judging.settings import checked_settings
from referee.log.origin import STDIN
from referee.model.errors import RefereeError
from referee.model.limits import PROOF_SECONDS
from referee.model.messages import Plural, and_list, game_count
from referee.report import formats
from referee.report.text import summary

_FEW_GAMES = 20


def find_inputs(paths: list[str]) -> tuple[Inputs, list[str]]:
    """The inputs, and a list that fills with the files passed over. Missing ones are reported."""
    skipped: list[str] = []
    inputs = Inputs(paths, skipped.append)
    for error in inputs.missing[: None if inputs.files else -1]:
        common.say(error)
    if not inputs.files:
        raise inputs.missing[-1]
    return inputs, skipped


def report_skipped(skipped: list[str]) -> None:
    if skipped:
        files = Plural("{count} file", "{count} files", len(skipped))
        names = skipped if len(skipped) <= 4 else [*skipped[:3], f"{len(skipped) - 3:,} others"]
        common.say(f"passed over {files} with no sign of a transcript: {and_list(names)}")


def check(
    paths: common.Paths,
    game: common.Game = None,
    option: common.Options = None,
    format: Annotated[
        Literal["text", "jsonl", "csv", "html"], typer.Option(help="The output format.")
    ] = "text",
    output: common.Output = None,
    db: common.Db = None,
    no_log: common.NoLog = False,
    prove: common.Prove = "violations",
    proof_timeout: common.ProofTimeout = PROOF_SECONDS,
    strict: common.Strict = False,
    ignore: common.Ignore = None,
    jobs: common.Jobs = None,
    cluster: common.Cluster = None,
    resume: Annotated[
        bool,
        typer.Option("--resume", help="Go on with the last run that has these paths and options."),
    ] = False,
    follow: Annotated[
        bool, typer.Option("--follow", help="Keep watching, and report each game that changes.")
    ] = False,
    encoding: common.Encoding = None,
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
    inputs, skipped = find_inputs(paths)
    log = common.log_path(db, no_log)
    common.protect(inputs, output, log)
    plan = Plan(
        paths=paths,
        settings=settings,
        log=log,
        resume=resume,
        jobs=jobs,
        cluster=cluster,
        size=inputs.size,
        is_live=True,
    )
    if follow:
        from referee.commands.follow import keep_following

        with common.output_to(output, format != "text") as out:
            keep_following(plan, formats.Style(format, True, strict, out.colour), out, db)
    with (
        common.output_to(output, format != "text") as out,
        closing(Run(plan, inputs.sources(), common.say)) as run,
    ):
        if resume and not run.is_resumed and run.log_error is None:
            common.say("the log has no run with these paths and options, so this one starts afresh")
        in_full = verbose or format != "text" or run.has_at_most(_FEW_GAMES)
        style = formats.Style(format, in_full, strict, out.colour)
        try:
            _report(run, style, out, Progress(inputs), output is not None)
        except KeyboardInterrupt:
            if log is not None and run.log_error is None:
                common.say("interrupted; the same command with --resume goes on")
            else:
                common.say("interrupted")
            raise
    report_skipped(skipped)
    if run.kept:
        common.say(f"{game_count(run.kept)} already in the log: counted, not judged again")
    has_usage_error = common.report_log_error(run.log_error, db) or bool(inputs.missing)
    return common.exit_code(run.tally, strict, has_usage_error)


def _report(
    run: Run, style: formats.Style, out: common.Sink, progress: Progress, is_file: bool
) -> None:
    origin, advice = None, VariantAdvice(common.say)
    with progress, closing(run.parts(Reporting(style))) as parts:
        out.write(formats.opening(style))
        for part in parts:
            # A report in a file is written anew, so it needs the earlier verdicts too.
            if is_file and part.origin is not origin:
                for verdict, record in run.kept_verdicts(part.origin):
                    out.write(formats.rendered(style, verdict, record, None))
            origin = part.origin
            reports = list(filter(None, part.results))
            text = "".join(report.text for report in reports)
            with progress.hidden(bool(text) and not is_file):
                out.write(text)
                fitting = (game for report in reports for game in report.fitting)
                advice.note(part.origin, len(part.records), fitting)
            progress.advance(part.records)
    advice.conclude()
    out.write(formats.closing(style))
    tally = run.tally
    if style.format == "text" and (tally.statuses.total() > 1 or not style.in_full):
        out.write(summary(tally.statuses, tally.findings, tally.plies, out.colour))
