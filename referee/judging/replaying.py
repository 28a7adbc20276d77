"""Replays a transcript under a rule book, in the way that reads it best."""

from referee.games.account import Replay
from referee.games.registry import setups
from referee.games.replay import reach, replay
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
    best: Replay | None = None
    found = setups(book, transcript)
    for setup in found[:1] if usual_only else found:
        if setup.rules.has_hidden_facts:
            # Z3 loads only when it is needed.
            from referee.judging.hidden import replay_hidden

            return replay_hidden(setup, transcript, seconds)
        readings = replay(setup, history)
        result = readings[0]
        if len(readings) > 1:
            result = next((r for r in readings if mismatch(transcript, r) is None), result)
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


def may_reach(transcript: Transcript, book: RuleBook, plies: int | None) -> bool:
    """False only if a replay would stop short of so many plies, or of the end if that is None.

    It is several times quicker than an `attempt`, since it does not ask why.
    """
    try:
        for rules, start, moves, _ in setups(book, transcript):
            if rules.has_hidden_facts or moves.setups():
                return True
            stop = len(moves) if plies is None else min(plies, len(moves))
            if reach(rules, moves, start, 0, stop) >= stop:
                return True
    except Unreadable:
        return True
    return False
