"""Holds the fast replay, which users run, against the careful one, which Z3 checks."""

from collections.abc import Sequence
from typing import Any

from referee.games.account import Objection, Replay
from referee.games.protocol import Ending
from referee.games.replay import Reading, careful_ends, replay
from referee.games.sequence import Setup
from referee.model.kinds import ProofResult, Scope, Severity
from referee.model.messages import Message, Words, ply_count
from referee.model.verdict import Proof


def careful_mismatch(
    setup: Setup, known: Replay | None = None, scope: Scope = Scope.MOVE
) -> Objection | None:
    """An error if the two replays differ. `known` is one of them, if it has been made already."""
    known = known or replay(setup)[0]
    is_careful = len(known.history) == known.plies
    if not is_careful and any(_ends_alike(end, known) for end in careful_ends(setup)):
        return None
    others = replay(setup, history=not is_careful)
    if any(_gist(other) == _gist(known) for other in others):
        return None
    fast, careful = (others[0], known) if is_careful else (known, others[0])
    message = Message(
        "the fast replay {fast}, but the careful one {careful}. "
        "This is a bug in referee: please report it",
        fast=_account(fast),
        careful=_account(careful),
    )
    refused = next((r.fault for r in (careful, fast) if r.fault is not None), None)
    return Objection(
        Severity.ERROR,
        "proof-disagrees",
        message,
        None if refused is None else refused.ply,
        proof=Proof(result=ProofResult.DISAGREES, scope=scope),
    )


def without_disputed(objections: Sequence[Objection]) -> list[Objection]:
    """Once Z3 disputes a step, whatever the engine says after it stands on a disputed position."""
    disputes = [objection for objection in objections if objection.rule == "proof-disagrees"]
    if not disputes:
        return list(objections)
    return [*(o for o in objections if not o.severity.is_fault), disputes[0]]


def _ends_alike(end: Reading, fast: Replay) -> bool:
    rules, final = fast.rules, fast.final
    if (end.plies, end.state) != (fast.plies, final):
        return False
    return _how(rules.first_draw(end.state)) == _how(rules.first_draw(final))


def _how(end: Ending | None) -> tuple[Any, ...] | None:
    return None if end is None else (end.rule, end.winner, end.ply)


def _gist(result: Replay) -> tuple[Any, ...]:
    return result.plies, result.final, result.digest, _how(result.end)


def _account(result: Replay) -> Words:
    plies, position = ply_count(result.plies), result.rules.position(result.final)
    if result.end is None:
        return Message("reaches {position} after {plies}", position=position, plies=plies)
    return Message(
        "reaches {position} after {plies}, with {rule} at ply {ply}",
        position=position,
        plies=plies,
        rule=result.end.rule,
        ply=result.end_ply,
    )
