"""Repairs, as text."""

from referee.model.kinds import Status
from referee.model.messages import Message, Plural, Series, Words, and_list, shown
from referee.model.repairs import Edit, Repair, Repairs
from referee.notation.records import Record
from referee.report.terminal import safe
from referee.report.text import finding_lines, headline


def repairs_text(repairs: Repairs, record: Record, colour: bool) -> str:
    verdict = repairs.verdict
    lines = [headline(verdict, colour)]
    for finding in verdict.findings:
        if finding.severity.is_fault:
            told = finding_lines(verdict.file, finding, record, None, colour, verdict.numbering)
            lines += told[:4]
    lines += ["", shown(conclusion(repairs))]
    for place, repair in enumerate(repairs.repairs, 1):
        lines.append(safe(f"{place:>3}. {shown(repair_words(repair))}"))
    if repairs.timed_out:
        late = Message(
            "The search ran out of time, so it may have missed a repair. Raise --timeout."
        )
        lines.append(shown(late))
    return "\n".join(lines) + "\n"


def conclusion(repairs: Repairs) -> Words:
    if repairs.verdict.status is Status.LEGAL:
        return Message("The game is legal as written: there is nothing to repair.")
    if not repairs.repairs:
        return _why_none(repairs)
    size = Plural("{count} correction", "{count} corrections", len(repairs.repairs[0].slips))
    count, given = repairs.repair_count, len(repairs.repairs)
    if repairs.unique:
        return Message("This is the only repair with {size}:", size=size)
    if count == 1:
        return Message("One repair with {size} was found; there may be others:", size=size)
    if given < count:
        return Message(
            "The record does not settle it: {count} repairs with {size} (the likeliest {listed}):",
            count=count,
            size=size,
            listed=given,
        )
    return Message(
        "The record does not settle it: {count} repairs with {size} (likeliest first):",
        count=count,
        size=size,
    )


def repair_words(repair: Repair) -> Words:
    edits = Series(tuple(map(edit_words, repair.edits)), "; ")
    return Message("{edits} ({slips})", edits=edits, slips=and_list(repair.slip_words))


def _why_none(repairs: Repairs) -> Words:
    if repairs.fitting_plies:
        return Message(
            "No slip explains it: the next {count} plies fit the move as it is written, "
            "so it was really played. It needs a ruling.",
            count=repairs.fitting_plies,
        )
    if repairs.timed_out or repairs.verdict.status is not Status.ILLEGAL:
        return Message("No repair was found.")
    return Message(
        "No slip explains it: no single correction makes the game legal, "
        "and no set of likely ones was found."
    )


def edit_words(edit: Edit) -> Words:
    if edit.was is None:
        return Message("{place}: put in {move}", place=edit.place, move=edit.now)
    if edit.now is None:
        return Message("{place}: take out {move}", place=edit.place, move=edit.was)
    return Message("{place}: {was} should be {now}", place=edit.place, was=edit.was, now=edit.now)
