"""Repairs, as text."""

from referee.model.messages import Plural, and_list
from referee.model.repairs import Edit, Repairs
from referee.notation.records import Record
from referee.report.terminal import safe
from referee.report.text import finding_lines, headline


def repairs_text(repairs: Repairs, record: Record, colour: bool) -> str:
    verdict = repairs.verdict
    lines = [headline(verdict, colour)]
    for finding in verdict.findings:
        if finding.severity.is_fault:
            lines += finding_lines(verdict.file, finding, record, None, colour)[:4]
    lines += ["", _conclusion(repairs)]
    for place, repair in enumerate(repairs.repairs, 1):
        lines.append(
            safe(f"{place:>3}. {'; '.join(map(_edit, repair.edits))} ({and_list(repair.slips)})")
        )
    if repairs.timed_out:
        lines.append("The search ran out of time, so it may have missed a repair. Raise --timeout.")
    return "\n".join(lines) + "\n"


def _conclusion(repairs: Repairs) -> str:
    if repairs.verdict.status == "legal":
        return "The game is legal as written: there is nothing to repair."
    if not repairs.repairs:
        return "No repair was found."
    size = Plural("{count} correction", "{count} corrections", len(repairs.repairs[0].slips))
    if repairs.unique:
        return f"This is the only repair with {size}:"
    if repairs.repair_count == 1:
        return f"One repair with {size} was found; there may be others:"
    shown = (
        f"the likeliest {len(repairs.repairs)}"
        if len(repairs.repairs) < repairs.repair_count
        else "likeliest first"
    )
    return f"The record does not settle it: {repairs.repair_count} repairs with {size} ({shown}):"


def _edit(edit: Edit) -> str:
    place = "the result" if edit.ply is None else f"ply {edit.ply}"
    if edit.was is None:
        return f"{place}: put in {edit.now}"
    if edit.now is None:
        return f"{place}: take out {edit.was}"
    return f"{place}: {edit.was} should be {edit.now}"
