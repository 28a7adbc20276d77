"""Holds a verdict against the guesses that it rests on."""

from collections.abc import Iterable

from referee.games.plies import Guess, Objection, Replay
from referee.model.kinds import Severity


def weigh_guesses(replay: Replay, guesses: Iterable[Guess]) -> Replay:
    """Returns the replay that stands when each guess has been made in every other way.

    A foul stands only if no other way is rid of it, and a winner only if none names another.
    """
    fault = replay.fault
    for guess in guesses:
        if fault is None:
            if any(_winner(rival) != _winner(replay) for rival in _legal(guess.rivals())):
                replay = _doubted(replay, guess.doubt)
        elif fault.severity is Severity.VIOLATION:
            rivals = [rival for rival in guess.rivals() if _is_rid_of(fault, rival)]
            legal = _legal(rivals)
            if guess.note is not None and len(legal) == 1:
                return legal[0]._replace(remarks=(guess.note, *legal[0].remarks))
            if rivals:
                replay = _doubted(replay, guess.doubt)
    return replay


def _legal(replays: Iterable[Replay]) -> list[Replay]:
    return [replay for replay in replays if replay.fault is None]


def _winner(replay: Replay) -> str | None:
    return None if replay.end is None else replay.end.winner


def _is_rid_of(foul: Objection, rival: Replay) -> bool:
    return rival.fault is None


def _doubted(replay: Replay, doubt: Objection) -> Replay:
    if doubt.severity is Severity.ERROR:
        return replay._replace(fault=doubt)
    return replay._replace(remarks=(doubt, *replay.remarks))
