"""Tries a game under other options and variants, to see whether its verdict would change."""

from functools import lru_cache
from typing import Final

from referee.games.plies import Objection, Replay
from referee.games.registry import interpretations, list_family_books
from referee.judging.replaying import may_reach, try_replay
from referee.judging.results import result_mismatch
from referee.model.kinds import Severity
from referee.model.messages import Citation, Message
from referee.notation.transcript import Transcript
from referee.rules.book import Option, RuleBook

# A book has this rule if its source is vague, and each option is a fair way to understand it.
READING_DEPENDENT: Final = "reading-dependent"


def is_foul(objection: Objection) -> bool:
    """Returns whether this is a violation, or would be one but for an unconfirmed option."""
    return objection.severity is Severity.VIOLATION or bool(objection.legal_under)


def try_unconfirmed_options(
    transcript: Transcript, book: RuleBook, objection: Objection, seconds: float
) -> Objection:
    """Turns a violation into an `unconfirmed-rule` error if an unconfirmed option allows it."""
    if objection.severity is not Severity.VIOLATION:
        return objection
    labels = tuple(
        label
        for option, label, other in _other_options(book)
        if not option.confirmed and _option_allows(transcript, book, other, objection, seconds)
    )
    if not labels:
        return objection
    message = Message(
        "{reason} ({rule}); but that rests on an unconfirmed fact, "
        "and the move is legal with {option}",
        reason=objection.message,
        rule=objection.rule,
        option=Citation(labels[0]),
    )
    doubt = objection._replace(severity=Severity.ERROR, rule="unconfirmed-rule", message=message)
    return doubt._replace(legal_under=labels)


def name_alternatives(
    transcript: Transcript, book: RuleBook, objection: Objection, seconds: float
) -> Objection:
    """Adds the confirmed options and the variants that allow a foul to its `legal_under`."""
    if not is_foul(objection):
        return objection
    labels = [
        label
        for option, label, other in _other_options(book)
        if label in objection.legal_under
        or (option.confirmed and _option_allows(transcript, book, other, objection, seconds))
    ]
    for other in _other_variants(book):
        if may_reach(transcript, other, None):
            replay = try_replay(transcript, other, seconds)
            if replay is not None and _is_legal(transcript, replay):
                labels.append(f"game={other.id}")
    return objection._replace(legal_under=tuple(labels)) if labels else objection


@lru_cache(maxsize=64)
def _other_options(book: RuleBook) -> list[tuple[Option, str, RuleBook]]:
    return list(book.other_options())


@lru_cache(maxsize=64)
def _other_variants(book: RuleBook) -> list[RuleBook]:
    return [
        each
        for each in list_family_books(book.engine)
        if each.is_variant and each.spec != book.spec
    ]


def _option_allows(
    transcript: Transcript, book: RuleBook, other: RuleBook, foul: Objection, seconds: float
) -> bool:
    """Returns whether the foul goes away under `other`, which is `book` with one option changed."""
    ply = None if foul.ply is None else foul.ply.number
    replay = try_replay(transcript, other, seconds) if may_reach(transcript, other, ply) else None
    if replay is None:
        return False
    # Renumbering the board excuses almost any move or two, so that needs a whole game.
    is_whole = replay.fault is None and transcript.start_position() is None
    if book.renames_squares(other) and not is_whole:
        return False
    return _is_legal(transcript, replay) or (ply is not None and replay.plies >= ply)


def note_option_dependence(
    transcript: Transcript, replay: Replay, seconds: float
) -> list[Objection]:
    """Returns a note on each other option under which a legal game would not be legal."""
    book, notes = replay.rules.book, []
    if not _is_legal(transcript, replay):
        return []
    for option, label, other in _other_options(book):
        fault = _find_fault_under(transcript, other, replay, seconds)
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


def _find_fault_under(
    transcript: Transcript, book: RuleBook, legal: Replay, seconds: float
) -> Objection | None:
    """Returns what is wrong with a legal game under another book, or None."""
    if not legal.rules.has_hidden_facts:
        replay = try_replay(transcript, book, seconds)
        return None if replay is None else replay.fault or result_mismatch(transcript, replay)
    # Z3 loads only when it is needed.
    from referee.judging.hidden import find_first_unexplained

    return find_first_unexplained(interpretations(book, transcript)[0], legal.start, seconds)


def _is_legal(transcript: Transcript, replay: Replay) -> bool:
    """Returns whether every move replayed, with no win on the board that the result denies."""
    wrong = result_mismatch(transcript, replay)
    return replay.fault is None and (wrong is None or replay.end is None or not replay.end.winner)
