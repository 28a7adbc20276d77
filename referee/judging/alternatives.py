"""Tries a game under other options and variants: would a foul be legal, or a legal game not?"""

from typing import Final

from attrs import evolve

from referee.games.plies import Objection, Replay
from referee.games.registry import interpretations, siblings
from referee.judging.replaying import attempt, may_reach
from referee.judging.results import result_mismatch
from referee.model.kinds import Severity
from referee.model.messages import Citation, Message
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook

# A book has this rule if its source is vague, and each option is a fair way to understand it.
READING_DEPENDENT: Final = "reading-dependent"


def with_alternatives(
    transcript: Transcript, book: RuleBook, violation: Objection, seconds: float
) -> Objection:
    """The violation, with the options and variants that allow the move in `legal_under`.

    If one of those options is unconfirmed, the violation becomes an `unconfirmed-rule` error.
    """
    labels, unconfirmed = [], []
    for option, label, other in book.other_options():
        is_worth_replaying = may_reach(
            transcript, other, None if violation.ply is None else violation.ply.number
        )
        replay = attempt(transcript, other, seconds) if is_worth_replaying else None
        if replay is None:
            continue
        is_whole = _is_legal(transcript, replay)
        if is_whole or (violation.ply is not None and replay.plies >= violation.ply.number):
            # Renumbering the board excuses almost any move or two, so that needs a whole game.
            if book.renames_squares(other) and (
                replay.fault is not None or transcript.start_position() is not None
            ):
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
        option=Citation(unconfirmed[0]),
    )
    return evolve(violation, severity=Severity.ERROR, rule="unconfirmed-rule", message=message)


def option_dependent_notes(
    transcript: Transcript, replay: Replay, seconds: float
) -> list[Objection]:
    """For a legal game, a note on each other option under which it is not."""
    book, notes = replay.rules.book, []
    if not _is_legal(transcript, replay):
        return []
    for option, label, other in book.other_options():
        fault = _fault_under(transcript, other, replay, seconds)
        if fault is not None:
            message = Message(
                "the game is legal with {ours}, but not with {other}: {reason}",
                ours=Citation(f"{option.key}={book.chosen[option.key]}"),
                other=Citation(label),
                reason=fault.message,
            )
            offset = fault.offset if fault.ply is None else fault.ply.offset
            number = None if fault.ply is None else fault.ply.number
            notes.append(
                Objection(
                    Severity.NOTE, READING_DEPENDENT, message, None, offset, fault.tag, number
                )
            )
    return notes


def _fault_under(
    transcript: Transcript, book: RuleBook, legal: Replay, seconds: float
) -> Objection | None:
    """What is wrong with a legal game under another book, if anything."""
    if not legal.rules.has_hidden_facts:
        replay = attempt(transcript, book, seconds)
        return None if replay is None else replay.fault or result_mismatch(transcript, replay)
    # Z3 loads only when it is needed.
    from referee.judging.hidden import first_unexplained

    return first_unexplained(interpretations(book, transcript)[0], legal.start, seconds)


def _is_legal(transcript: Transcript, replay: Replay) -> bool:
    """Did every move replay, with no win on the board that the recorded result denies?"""
    wrong = result_mismatch(transcript, replay)
    return replay.fault is None and (wrong is None or replay.end is None or not replay.end.winner)
