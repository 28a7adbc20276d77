"""`referee repair`."""

from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.batch.run import Plan
from referee.commands import common, flags
from referee.commands.exit_codes import INTERNAL_ERROR
from referee.judging.settings import checked_settings
from referee.model.kinds import Status
from referee.model.limits import SEARCH_SECONDS
from referee.model.messages import Message, game_count, shown
from referee.notation.files.sources import Inputs
from referee.report.formats import json_line
from referee.report.output import output_to, protect_inputs

if TYPE_CHECKING:
    from referee.operations.repair import Repaired


def repair(
    file: Annotated[str, typer.Argument(help="A file or folder, or - for standard input.")],
    index: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only this game, counted from 1.")
    ] = None,
    format: flags.TextOrJson = "text",
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write the games to this file, each with its best repair.",
        ),
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long to search in one game.")
    ] = SEARCH_SECONDS,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many repairs to list.")] = 10,
    game: flags.Game = None,
    option: flags.Options = None,
    jobs: flags.Jobs = None,
    encoding: flags.Encoding = None,
    no_log: flags.NeverLogs = False,
) -> int:
    """Find slips of the pen: the fewest corrections that make a game legal."""
    from referee.operations.repair import Repairing, repair_archive
    from referee.report.repairs import repairs_text

    settings = checked_settings(game, common.option_table(option), encoding=encoding)
    inputs = Inputs([file])
    inputs.require_all()
    protect_inputs(output)
    task = Repairing(seconds=timeout, most=limit, writes=output is not None)
    plan = Plan(inputs=inputs, settings=settings, jobs=jobs, keeps_originals=task.writes)
    has_bug = False
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        out = stack.enter_context(output_to(None))
        games = stack.enter_context(closing(repair_archive(plan, task, index, common.say)))
        written = None
        for record, found, is_alone in games:
            counts[_kind(found)] += 1
            has_bug |= any(f.rule == "internal-error" for f in found.repairs.verdict.findings)
            if format == "jsonl":
                out.write(json_line(found.repairs.to_dict()))
            elif is_alone or found.repairs.verdict.status is not Status.LEGAL:
                out.write(repairs_text(found.repairs, record, out.colour))
                out.write("" if is_alone else "\n")
            if output is not None and (found.is_mended or not is_alone):
                written = written or stack.enter_context(output_to(output, is_binary=True))
                for data in (
                    record.original_bytes() if found.text is None else [found.text.encode()]
                ):
                    written.write(data)
        if format == "text" and counts.total() > 1:
            out.write(f"{shown(_summary(counts))}\n")
    if has_bug:
        return INTERNAL_ERROR
    return 1 if counts["none"] else 0


def _kind(found: "Repaired") -> str:
    if found.repairs.verdict.status is Status.LEGAL:
        return "legal"
    return "only" if found.repairs.unique else "open" if found.is_mended else "none"


def _summary(counts: Counter[str]) -> Message:
    return Message(
        "{games}: {legal:,} legal as written, {only:,} with just one repair, "
        "{open:,} with a repair that may not be the only one, {none:,} with none",
        games=game_count(counts.total()),
        legal=counts["legal"],
        only=counts["only"],
        open=counts["open"],
        none=counts["none"],
    )
