"""Gives objections their places and sources."""

from collections import Counter

from attrs import evolve

from referee.games.protocol import Objection, Replay
from referee.model.kinds import Severity, Status
from referee.model.messages import ply_count
from referee.model.verdict import Finding
from referee.notation.numbering import missing_plies
from referee.notation.transcript import Transcript

_UNDECIDED_RULES = frozenset(
    {"illegible-move", "internal-error", "proof-disagrees", "solver-timeout", "unconfirmed-rule"}
)


def status_of(objections: list[Objection]) -> Status:
    if any(objection.severity == Severity.VIOLATION for objection in objections):
        return Status.ILLEGAL
    errors = {objection.rule for objection in objections if objection.severity == Severity.ERROR}
    if errors - _UNDECIDED_RULES:
        return Status.UNREADABLE
    return Status.UNDECIDED if errors else Status.LEGAL


def reading_objections(transcript: Transcript) -> list[Objection]:
    """What the reader had to interpret."""
    objections = [
        Objection(remark.severity, "notation", remark.message, offset=remark.offset)
        for remark in transcript.remarks()
    ]
    if transcript.parsed is not None and transcript.parsed.main.gaps:
        for gap in missing_plies(transcript.parsed.main, "FEN" in transcript.tags):
            if gap.missing > 1:
                message = f"the move numbers count {ply_count(gap.missing)} not written"
                objections.append(Objection("warning", "notation", message, offset=gap.offset))
    return objections


def in_order(transcript: Transcript, objections: list[Objection]) -> list[Objection]:
    """In the order of the text. A slip of notation that recurs is told once, with a count."""
    placed = sorted(objections, key=lambda objection: offset_of(transcript, objection))
    slips = Counter(objection.message for objection in placed if objection.rule == "notation")
    kept = []
    for objection in placed:
        count = slips.pop(objection.message, 0) if objection.rule == "notation" else 1
        if count > 1:
            objection = evolve(objection, message=f"{objection.message} ({count} times)")
        if count:
            kept.append(objection)
    return kept


def offset_of(transcript: Transcript, objection: Objection) -> int:
    if objection.ply is not None:
        return objection.ply.offset
    return objection.offset if objection.offset >= 0 else transcript.header.offset(objection.tag)


def finding(transcript: Transcript, replay: Replay | None, objection: Objection) -> Finding:
    record, ply = transcript.record, objection.ply
    line, column = record.place(offset_of(transcript, objection))
    source = position = None
    if replay is not None:
        source = replay.game.book.source(objection.clause or objection.rule)
        position = None if ply is None else replay.game.position(ply.before)
    return Finding(
        severity=objection.severity,
        rule=objection.rule,
        ply=objection.ply_number if ply is None else ply.number,
        line=line,
        column=column,
        player=None if ply is None else ply.player,
        move=None if ply is None else ply.text,
        message=str(objection.message),
        source=source,
        position=position,
        legal=objection.legal,
        legal_under=objection.legal_under,
        proof=objection.proof,
        conflicting_lines=tuple(record.place(offset)[0] for offset in objection.conflict),
    )
