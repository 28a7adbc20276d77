"""The other options and variants under which a refused move would stand."""

from attrs import evolve

from referee.games.account import Objection, Replay
from referee.games.registry import siblings
from referee.judging.replaying import attempt, may_reach
from referee.judging.results import mismatch
from referee.model.kinds import Severity
from referee.model.messages import Message
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook


def weigh_readings(
    transcript: Transcript, book: RuleBook, violation: Objection, seconds: float
) -> Objection:
    """The violation with its `legal_under`, or an error if it rests on an unconfirmed fact."""
    labels, unconfirmed = [], []
    for option, label, other in book.other_readings():
        is_hopeful = may_reach(transcript, other, violation.ply and violation.ply.number)
        replay = attempt(transcript, other, seconds) if is_hopeful else None
        if replay is None:
            continue
        is_whole = _is_legal(transcript, replay)
        if is_whole or (violation.ply is not None and replay.plies >= violation.ply.number):
            # Renumbering the board excuses almost any move or two, so that needs a whole game.
            if book.renames_squares(other) and (not is_whole or transcript.setup() is not None):
                continue
            labels.append(label)
            if not option.confirmed:
                unconfirmed.append(label)
    for other in siblings(book.engine):
        if other.is_variant and other.spec != book.spec and may_reach(transcript, other, None):
            replay = attempt(transcript, other, seconds)
            if replay is not None and _is_legal(transcript, replay):
                labels.append(f"game={other.id}")
    violation = evolve(violation, legal_under=tuple(labels))
    if not unconfirmed:
        return violation
    message = Message(
        "{reason} ({rule}); but that rests on an unconfirmed fact, "
        "and the move is legal with {option}",
        reason=violation.message,
        rule=violation.rule,
        option=unconfirmed[0],
    )
    return evolve(violation, severity=Severity.ERROR, rule="unconfirmed-rule", message=message)


def _is_legal(transcript: Transcript, replay: Replay) -> bool:
    wrong = mismatch(transcript, replay)
    return replay.fault is None and (wrong is None or replay.end is None or not replay.end.winner)
