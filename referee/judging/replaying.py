"""Replays a transcript under a rule book, and checks the fast replay against the careful one."""

from collections.abc import Sequence
from typing import Any

from referee.games.plies import Interpretation, Objection, Replay
from referee.games.protocol import Ending
from referee.games.registry import interpretations
from referee.games.replay import Branch, find_first_foul, replay, replay_without_fast_loop
from referee.judging.results import result_mismatch
from referee.model.errors import Unreadable
from referee.model.kinds import ProofResult, Scope, Severity
from referee.model.limits import PROOF_SECONDS
from referee.model.messages import Message, Words, ply_count
from referee.model.verdict import Proof
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook


def replay_under(
    transcript: Transcript,
    book: RuleBook,
    history: bool = False,
    seconds: float = PROOF_SECONDS,
    usual_only: bool = False,
) -> Replay:
    """Returns the replay of the first legal interpretation, or else of the one that gets furthest.

    `seconds` limits Z3, in games with hidden facts. With `usual_only`, no other naming of the
    squares or the sides is tried. Raises `Unreadable` if the game cannot be set up under this book.
    """
    best: Replay | None = None
    found = interpretations(book, transcript)
    for interpretation in found[:1] if usual_only else found:
        if interpretation.rules.has_hidden_facts:
            # Z3 loads only when it is needed.
            from referee.judging.hidden import replay_hidden

            hidden = replay_hidden(interpretation, transcript, seconds)
            return hidden._replace(guesses=interpretation.guesses)
        branches = (() if history else interpretation.replays) or replay(interpretation, history)
        result = branches[0]
        if len(branches) > 1:
            result = next((r for r in branches if result_mismatch(transcript, r) is None), result)
        guesses, broken_tag = interpretation.guesses, interpretation.broken_tag
        if guesses or broken_tag is not None:
            result = result._replace(guesses=guesses, broken_tag=broken_tag)
        if result.fault is None:
            return result
        if best is None or result.plies > best.plies:
            best = result
    assert best is not None
    return best


def try_replay(
    transcript: Transcript, book: RuleBook, seconds: float = PROOF_SECONDS, usual_only: bool = False
) -> Replay | None:
    """Returns the replay, or None if the transcript cannot even be set up under this book."""
    try:
        return replay_under(transcript, book, False, seconds, usual_only)
    except Unreadable:
        return None


def may_reach(transcript: Transcript, book: RuleBook, plies: int | None) -> bool:
    """Returns False only if a replay would stop short of `plies` plies, or with None of the end.

    It is several times quicker than an `try_replay`, because it does not diagnose the foul.
    """
    try:
        for rules, start, moves, *_ in interpretations(book, transcript):
            if rules.has_hidden_facts or moves.set_ups():
                return True
            stop = len(moves) if plies is None else min(plies, len(moves))
            if find_first_foul(rules, moves, start, 0, stop) >= stop:
                return True
    except Unreadable:
        return True
    return False


def compare_replays(known: Replay, scope: Scope) -> Objection | None:
    """Returns an error if the fast replay, which skims, differs from the careful one.

    `known` is either of them, and the other is made here.
    """
    interpretation = Interpretation(known.rules, known.start, known.moves)
    is_careful = len(known.history) == known.plies
    if not is_careful and any(
        _ends_alike(end, known) for end in replay_without_fast_loop(interpretation)
    ):
        return None
    others = replay(interpretation, history=not is_careful)
    if any(_summarise_replay(other) == _summarise_replay(known) for other in others):
        return None
    fast, careful = (others[0], known) if is_careful else (known, others[0])
    message = Message(
        "the fast replay {fast}, but the careful one {careful}. "
        "This is a bug in referee: please report it",
        fast=_describe_replay(fast),
        careful=_describe_replay(careful),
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
    """Returns the objections with Z3's first dispute in place of all faults, if there is one.

    The faults may rest on the disputed step.
    """
    disputes = [objection for objection in objections if objection.rule == "proof-disagrees"]
    if not disputes:
        return list(objections)
    return [*(o for o in objections if not o.severity.is_fault), disputes[0]]


def _ends_alike(end: Branch, fast: Replay) -> bool:
    rules, final = fast.rules, fast.final
    if (end.plies, end.state) != (fast.plies, final):
        return False
    return _ending_key(rules.first_draw(end.state)) == _ending_key(rules.first_draw(final))


def _ending_key(end: Ending | None) -> tuple[Any, ...] | None:
    return None if end is None else (end.rule, end.winner, end.ply)


def _summarise_replay(result: Replay) -> tuple[Any, ...]:
    return result.plies, result.final, result.digest, _ending_key(result.end)


def _describe_replay(result: Replay) -> Words:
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
