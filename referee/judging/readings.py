"""The other options and variants under which a refused move would stand."""

from attrs import evolve

from referee.games.protocol import Objection, Replay
from referee.judging.replaying import attempt
from referee.judging.results import mismatch
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook, game_ids, rule_book


def weigh_readings(
    transcript: Transcript, book: RuleBook, violation: Objection, seconds: float
) -> Objection:
    """The violation with its `legal_under`, or an error if it rests on an unconfirmed fact."""
    labels, unconfirmed = [], []
    for option, label, other in book.other_readings():
        replay = attempt(transcript, other, seconds)
        if replay is None:
            continue
        is_whole = _is_legal(transcript, replay)
        if is_whole or (violation.ply is not None and replay.plies >= violation.ply.number):
            # Renumbering the board excuses almost any move or two, so that needs a whole game.
            if other.spec.get("board") != book.spec.get("board") and (
                not is_whole or transcript.setup() is not None
            ):
                continue
            labels.append(label)
            unconfirmed += [label] * (not option.confirmed)
    if book.engine == "draughts":
        for other in map(rule_book, game_ids()):
            if other.id != book.id and _is_a_variant(other):
                replay = attempt(transcript, other, seconds)
                if replay is not None and _is_legal(transcript, replay):
                    labels.append(f"game={other.id}")
    violation = evolve(violation, legal_under=tuple(labels))
    if not unconfirmed:
        return violation
    message = (
        f"{violation.message} ({violation.rule}); but that rests on an unconfirmed fact, "
        f"and the move is legal with {unconfirmed[0]}"
    )
    return evolve(violation, severity="error", rule="unconfirmed-rule", message=message)


def _is_a_variant(book: RuleBook) -> bool:
    return book.engine == "draughts" and not book.spec["traits"].get("lone_black_man")


def _is_legal(transcript: Transcript, replay: Replay) -> bool:
    return replay.fault is None and mismatch(transcript, replay) is None
