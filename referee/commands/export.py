from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from referee.batch.exporting import Exporting
from referee.batch.run import Plan, Run
from referee.commands import common
from referee.commands.check import listed_inputs, report_skipped
from referee.commands.progress import Progress
from referee.judging.settings import checked_settings
from referee.model.messages import game_count


def export(
    paths: common.Paths,
    output: common.Output = None,
    rejects: Annotated[
        Path | None, typer.Option(help="Write the other games here, untouched.")
    ] = None,
    game: common.Game = None,
    option: common.Options = None,
    prove: common.Prove = "violations",
    strict: common.Strict = False,
    jobs: common.Jobs = None,
    encoding: common.Encoding = None,
    no_log: common.NeverLogs = False,
) -> int:
    """Write the legal games as clean PDN 3.0."""
    settings = checked_settings(game, common.option_table(option), prove, (), encoding)
    inputs, skipped = listed_inputs(paths)
    common.protect(inputs, output, rejects)
    plan = Plan(
        paths=paths,
        settings=settings,
        jobs=jobs,
        size=inputs.size,
        keeps_originals=rejects is not None,
    )
    with ExitStack() as stack:
        out = stack.enter_context(common.output_to(output, is_data=True))
        others = rejects and stack.enter_context(common.output_to(rejects, is_binary=True))
        run = stack.enter_context(closing(Run(plan, inputs.sources(), common.say)))
        progress = stack.enter_context(Progress(inputs))
        for part in stack.enter_context(closing(run.parts(Exporting()))):
            with progress.hidden(output is None):
                out.write("".join(filter(None, part.results)))
            for record, text in zip(part.records, part.results, strict=True):
                if others and not text:
                    for data in record.untouched():
                        others.write(data)
            progress.advance(part.records)
    report_skipped(skipped)
    legal = run.tally.statuses["legal"]
    rejected = run.tally.statuses.total() - legal
    where = f"are in {rejects}" if rejects else "were left out (--rejects FILE keeps them)"
    rest = f"; {rejected:,} not legal {where}" if rejected else ""
    common.say(f"exported {game_count(legal)}{rest}")
    return common.exit_code(run.tally, strict, bool(inputs.missing))
