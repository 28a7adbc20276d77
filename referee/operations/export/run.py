"""`export` and `log export`: runs the task over files or over logged games, and delivers."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing

from referee.batch.run import Plan, Run
from referee.batch.workers import Warn
from referee.log.queries import Filter, Queries
from referee.notation.files.records import Record
from referee.notation.files.sources import Inputs
from referee.notation.transcript import Transcript
from referee.operations.export.delivery import Delivery, Targets
from referee.operations.export.task import Exporting


def export_files(
    plan: Plan,
    task: Exporting,
    targets: Targets,
    delivering: Callable[[list[Record]], AbstractContextManager[None]],
    warn: Warn,
) -> Delivery:
    """Returns the finished delivery, with its counts. Records are written within `delivering`."""
    with ExitStack() as stack:
        delivery = Delivery(targets, plan.inputs, stack, warn)
        run = stack.enter_context(closing(Run(plan, warn)))
        with closing(run.parts(task)) as parts:
            for part in parts:
                with delivering(part.records):
                    delivery.take(part.origin.label, part.records, part.results)
        delivery.finish()
    return delivery


def export_logged(
    queries: Queries, chosen: Filter, task: Exporting, targets: Targets, warn: Warn
) -> Delivery:
    """As `export_files`. Each game is judged again under its logged settings."""
    with ExitStack() as stack:
        delivery = Delivery(targets, Inputs([str(queries.log.path)]), stack, warn)
        for record, settings, file_start, file, *_ in queries.submissions(chosen):
            judgement = task.judged(Transcript(record, task.ANNOTATES), settings, file_start, file)
            record.original = record.text.encode()
            delivery.take(file, [record], [None if judgement is None else task.result(judgement)])
        delivery.finish()
    return delivery
