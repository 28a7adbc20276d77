"""Repairs, as text."""

from typing import Any

from referee.dispute.repair import Repairs
from referee.model.messages import Plural, and_list
from referee.report.terminal import safe
from referee.report.text import finding_lines, headline


def repairs_text(repairs: Repairs, colour: bool) -> str:
    judgement = repairs.judgement
    lines = [headline(judgement.verdict(), colour)]
    for finding in judgement.findings():
        if finding.severity in ("violation", "error"):
            lines += finding_lines(judgement.file, finding, judgement.record, None, colour)[:4]
    lines += ["", _conclusion(repairs)]
    for place, repair in enumerate(repairs.best, 1):
        lines.append(
            safe(f"{place:>3}. {'; '.join(map(_edit, repair.edits))} ({and_list(repair.slips)})")
        )
    if repairs.timed_out:
        lines.append("The search ran out of time, so it may have missed a repair. Raise --timeout.")
    return "\n".join(lines) + "\n"


def _conclusion(repairs: Repairs) -> str:
    if repairs.judgement.status == "legal":
        return "The game is legal as written: there is nothing to repair."
    if not repairs.best:
        return "No repair was found."
    size = Plural("{count} correction", "{count} corrections", len(repairs.best[0].slips))
    if repairs.is_only:
        return f"This is the only repair with {size}:"
    if repairs.count == 1:
        return f"One repair with {size} was found; there may be others:"
    shown = (
        f"the likeliest {len(repairs.best)}"
        if len(repairs.best) < repairs.count
        else "likeliest first"
    )
    return f"The record does not settle it: {repairs.count} repairs with {size} ({shown}):"


def _edit(edit: dict[str, Any]) -> str:
    place = "the result" if edit["ply"] is None else f"ply {edit['ply']}"
    if edit["was"] is None:
        return f"{place}: put in {edit['now']}"
    if edit["now"] is None:
        return f"{place}: take out {edit['was']}"
    return f"{place}: {edit['was']} should be {edit['now']}"
