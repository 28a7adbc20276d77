"""Gives objections their places and sources."""

from collections import Counter

from attrs import evolve

from referee.games.account import Objection
from referee.games.protocol import AnyRules, Ending
from referee.model.kinds import Severity, Status
from referee.model.messages import Message, Plural, ply_count
from referee.model.numbering import Numbering, has_moment
from referee.model.verdict import Finding, Outcome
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
    """The reader's remarks, and gaps in the move numbers, as objections."""
    objections = [
        Objection(remark.severity, remark.rule, remark.message, offset=remark.offset)
        for remark in transcript.remarks()
    ]
    if transcript.parsed is not None and transcript.parsed.main.gaps:
        for gap in missing_plies(transcript.parsed.main, "FEN" in transcript.tags):
            if gap.missing > 1:
                message = Message(
                    "the move numbers count {plies} not written", plies=ply_count(gap.missing)
                )
                objections.append(
                    Objection(Severity.WARNING, "notation", message, offset=gap.offset)
                )
    return objections


def in_order(transcript: Transcript, objections: list[Objection]) -> list[Objection]:
    """In the order of the text. A slip of notation that recurs is told once, with a count."""
    placed = sorted(objections, key=lambda objection: offset_of(transcript, objection))
    slips = Counter(objection.message for objection in placed if objection.rule == "notation")
    kept = []
    for objection in placed:
        count = slips.pop(objection.message, 0) if objection.rule == "notation" else 1
        if count > 1:
            times = Plural("{count} time", "{count} times", count)
            message = Message("{slip} ({times})", slip=objection.message, times=times)
            objection = evolve(objection, message=message)
        if count:
            kept.append(objection)
    return kept


def offset_of(transcript: Transcript, objection: Objection) -> int:
    if objection.ply is not None:
        return objection.ply.offset
    return objection.offset if objection.offset >= 0 else transcript.header.offset(objection.tag)


def finding(
    transcript: Transcript, rules: AnyRules | None, objection: Objection, numbering: Numbering
) -> Finding:
    if has_moment(objection.message):
        objection = evolve(objection, message=numbering.placed(objection.message))
    record = transcript.record
    line, column = record.place(offset_of(transcript, objection))
    conflict = tuple([record.place(offset)[0] for offset in objection.conflict])
    return worded(rules, objection, line, column, conflict)


def worded(
    rules: AnyRules | None,
    objection: Objection,
    line: int | None = None,
    column: int | None = None,
    conflicting_lines: tuple[int, ...] = (),
) -> Finding:
    """The objection as a finding. One about a move that was never written down has no line."""
    ply = objection.ply
    return Finding(
        severity=objection.severity,
        rule=objection.rule,
        ply=objection.ply_number if ply is None else ply.number,
        line=line,
        column=column,
        player=None if ply is None else ply.player,
        move=None if ply is None else ply.text,
        message=str(objection.message),
        source=None if rules is None else rules.book.source_of(objection.clause or objection.rule),
        position=None if rules is None or ply is None else rules.placement(ply.before),
        legal=objection.legal,
        legal_under=objection.legal_under,
        proof=objection.proof,
        conflicting_lines=conflicting_lines,
        words=objection.message,
    )


def outcome_of(end: Ending, plies: int) -> Outcome:
    """The ending of a game that has lasted so many plies."""
    ply = plies if end.ply is None else end.ply
    return Outcome(
        kind=end.kind, winner=end.winner, ply=ply, rule=end.rule, needs_claim=end.needs_claim
    )
