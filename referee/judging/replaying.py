"""Replays a transcript under a rule book, with the engine that the book names."""

from functools import lru_cache

from referee.games.draughts.replay import replay as replay_draughts
from referee.games.draughts.seating import seatings
from referee.games.protocol import Objection, Replay
from referee.judging.choice import type_number
from referee.judging.results import mismatch
from referee.model.errors import Unreadable
from referee.model.limits import PROOF_SECONDS
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook


def replay_under(
    transcript: Transcript,
    book: RuleBook,
    history: bool = False,
    seconds: float = PROOF_SECONDS,
    usual_only: bool = False,
) -> Replay:
    """`seconds` limits the solver, in the games that cannot be replayed without it.

    With `usual_only`, no other naming of the squares or the sides is tried.
    """
    if book.engine != "draughts":
        # Most runs are all draughts, and start sooner without the other engines.
        from referee.judging.other_games import replay_other

        return replay_other(transcript, book, seconds)
    line, setup = transcript.movetext().main, transcript.setup()
    game_type = _long_form(book, transcript.tags.get("GameType", ""))
    best: Replay | None = None
    ways = seatings(book, game_type, transcript.is_algebraic(), setup is not None)
    for game, note in ways[:1] if usual_only else ways:
        readings = replay_draughts(game, setup, line, history)
        result = readings[0]
        if len(readings) > 1:
            result = next((r for r in readings if mismatch(transcript, r) is None), result)
        if note:
            result.remarks.append(Objection("note", "notation", note, tag="GameType"))
        if result.fault is None:
            return result
        if best is None or result.plies > best.plies:
            best = result
    assert best is not None
    return best


def attempt(
    transcript: Transcript, book: RuleBook, seconds: float = PROOF_SECONDS, usual_only: bool = False
) -> Replay | None:
    """The replay, or None if the transcript cannot even be set up under this book."""
    try:
        return replay_under(transcript, book, False, seconds, usual_only)
    except Unreadable:
        return None


@lru_cache(maxsize=1024)
def _long_form(book: RuleBook, game_type: str) -> str:
    """The GameType tag, if it is about this game."""
    return game_type if type_number(game_type) == book.spec.get("game_type", 20) else ""
