from collections import Counter
from collections.abc import Generator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.batch.run import Plan, Run
from referee.batch.sources import Inputs
from referee.commands import INTERNAL_ERROR, common
from referee.judging.settings import checked_settings
from referee.judging.tally import Tally
from referee.model.kinds import Status
from referee.model.messages import Message, game_count, shown
from referee.notation.records import Record
from referee.report.formats import json_line

if TYPE_CHECKING:
    from referee.batch.repairing import Repaired, Repairing


def repair(
    file: Annotated[str, typer.Argument(help="A file or folder, or - for standard input.")],
    index: Annotated[
        int | None, typer.Option(min=1, help="Only this game, counted from 1.")
    ] = None,
    format: common.TextOrJson = "text",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write each game, with its best repair, here."),
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long to search in one game.")
    ] = 10.0,
    limit: Annotated[int, typer.Option(min=1, help="How many repairs to list.")] = 10,
    game: common.Game = None,
    option: common.Options = None,
    jobs: common.Jobs = None,
    encoding: common.Encoding = None,
    no_log: common.NeverLogs = False,
) -> int:
    """Find the fewest corrections that make each game legal."""
    from referee.batch.repairing import Repairing
    from referee.report.repairs import repairs_text

    settings = checked_settings(game, common.option_table(option), encoding=encoding)
    inputs = Inputs([file])
    if inputs.missing:
        raise inputs.missing[0]
    common.protect(inputs, output)
    task = Repairing(seconds=timeout, most=limit, writes=output is not None)
    plan = Plan(
        paths=[file], settings=settings, jobs=jobs, size=inputs.size, keeps_originals=task.writes
    )
    tally = Tally()
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        out = stack.enter_context(common.output_to(None))
        games = stack.enter_context(closing(_games(inputs, index, plan, task, tally)))
        written = None
        for record, found, is_alone in games:
            counts[_kind(found)] += 1
            if format == "jsonl":
                out.write(json_line(found.repairs.to_dict()))
            elif is_alone or found.repairs.verdict.status is not Status.LEGAL:
                out.write(repairs_text(found.repairs, record, out.colour))
                out.write("" if is_alone else "\n")
            if output is not None and (found.is_mended or not is_alone):
                written = written or stack.enter_context(common.output_to(output, is_binary=True))
                for data in record.untouched() if found.text is None else [found.text.encode()]:
                    written.write(data)
        if format == "text" and counts.total() > 1:
            out.write(f"{shown(_summary(counts))}\n")
    if common.exit_code(tally) == INTERNAL_ERROR:
        return INTERNAL_ERROR
    return 1 if counts["none"] else 0


def _games(
    inputs: Inputs, index: int | None, plan: Plan, task: "Repairing", tally: Tally
) -> Generator[tuple[Record, "Repaired", bool], None, None]:
    """Each game, what was found for it, and whether it is the only one."""
    from referee.dispute.repair import judged_in_time

    if index is not None:
        judging = partial(common.one_game, inputs, index)
        judgement = judged_in_time(judging, plan.settings, task.seconds)
        tally.count(judgement)
        yield judgement.record, task.result(judgement), True
        return
    with closing(Run(plan, inputs.sources(), common.say)) as run:
        is_alone = run.has_at_most(1)
        with closing(run.parts(task)) as parts:
            for part in parts:
                for record, found in zip(part.records, part.results, strict=True):
                    assert found is not None
                    yield record, found, is_alone
    tally.add(run.tally)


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
