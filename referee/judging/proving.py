"""Has Z3 check the engine's rulings: on a game, on a claim, or on a single move."""

from collections.abc import Collection, Sequence
from typing import Any

from attrs import evolve

from referee.games.account import Objection, Ply, Replay
from referee.games.protocol import AnyRules
from referee.games.replay import advanced, objection_to
from referee.games.sequence import Setup, WrittenMove
from referee.judging.audit import Audit
from referee.judging.careful import careful_mismatch, without_disputed
from referee.judging.findings import in_order, status_of
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.model.kinds import ProofResult, Prove, Scope
from referee.model.verdict import Proof
from referee.notation.transcript import Transcript


def proved(
    transcript: Transcript, replay: Replay, objections: list[Objection], settings: Settings
) -> tuple[list[Objection], int | None]:
    """The objections with their proofs and, if every move is to be proved, how many were."""
    if replay.rules.has_hidden_facts:
        # Z3 has judged each line already. What is left are remarks, and the recorded result.
        count = replay.plies if settings.prove is Prove.ALL else None
        return proved_alone(replay, objections, settings.proof_seconds), count
    if settings.prove is Prove.ALL:
        return proved_in_full(transcript, replay, objections, settings.proof_seconds)
    return proved_alone(replay, objections, settings.proof_seconds), None


def proved_alone(
    replay: Replay, objections: Sequence[Objection], seconds: float
) -> list[Objection]:
    """The objections with their proofs, each in the position that the engine gives."""
    results = []
    for objection in objections:
        if objection.needs_proof:
            audit = Audit(replay.rules, seconds)
            audit.assume(replay.final if objection.ply is None else objection.ply.before)
            objection = _proved(audit, objection, replay.final)
        results.append(objection)
    return without_disputed(results)


def proved_from_start(
    transcript: Transcript,
    replay: Replay,
    history: Sequence[Ply],
    objections: Sequence[Objection],
    seconds: float,
) -> tuple[list[Objection], Audit]:
    """The objections in the same order, with the proofs that Z3 came to as it followed the game.

    `history` leads from the start to the end of `replay`, and may have fouls that stand. The
    audit has what else Z3 did not bear out.
    """
    audit, results = Audit(replay.rules, seconds), list(objections)
    due: dict[int, list[int]] = {}
    for place, objection in enumerate(objections):
        if objection.needs_proof:
            number = len(history) + 1 if objection.ply is None else objection.ply.number
            due.setdefault(number, []).append(place)
    audit.start(transcript, replay)
    for ply in (*history, None):
        state = replay.final if ply is None else ply.before
        if audit.disagreement is None:
            audit.arrive(state, ply)
        for place in due.get(len(history) + 1 if ply is None else ply.number, ()):
            if audit.disagreement is None:
                results[place] = _proved(audit, objections[place], state)
        if audit.disagreement is None and ply is not None:
            audit.advance(ply)
    if audit.disagreement is None:
        audit.check_ending(replay.final)
        audit.check_first_draw(replay.final)
    return results, audit


def proved_in_full(
    transcript: Transcript, replay: Replay, objections: Sequence[Objection], seconds: float
) -> tuple[list[Objection], int]:
    """The objections with their proofs and Z3's own, and how many plies it confirmed."""
    results, audit = proved_from_start(transcript, replay, replay.history, objections, seconds)
    results += [objection for objection in audit.objections if objection not in results]
    return without_disputed(results), audit.proved_plies


def at_game_scope(judgement: Judgement) -> Judgement:
    """A judgement that was made with history, with its proofs taken back to the first move."""
    replay, settings, transcript = judgement.replay, judgement.settings, judgement.transcript
    if replay is None or settings.prove is not Prove.VIOLATIONS or replay.rules.has_hidden_facts:
        return judgement
    disputes = [o for o in judgement.objections if o.rule == "proof-disagrees"]
    objections = [_reopened(o) for o in judgement.objections if o not in disputes]
    if disputes and replay.fault is not None:
        objections.append(replay.fault)
    mismatch = careful_mismatch(Setup(replay.rules, replay.start, replay.moves), replay, Scope.GAME)
    count = 0
    if mismatch is None:
        objections, count = proved_in_full(transcript, replay, objections, settings.proof_seconds)
    # A proof's scope already says that Z3 ran out of time on the way.
    objections = [objection for objection in objections if objection.rule != "proof-timeout"]
    objections = without_disputed([*objections, *filter(None, [mismatch]), *disputes])
    ordered = tuple(in_order(transcript, objections))
    return judgement._replace(objections=ordered, status=status_of(objections), proved_plies=count)


def audit_claim(
    audit: Audit,
    transcript: Transcript,
    replay: Replay,
    history: Sequence[Ply],
    announced: str | None,
    met: Collection[str],
) -> Proof:
    """A claim after the plies of `history`, in which the engine finds the draw rules `met`.

    The proof's core has the rules that Z3 finds met, or else why no claim can be heard: the rule
    that the announced move breaks, or the one that has ended the game.
    """
    rules, state = replay.rules, history[-1].after if history else replay.start
    audit.start(transcript, replay)
    audit.follow(history)
    if announced is not None and audit.disagreement is None:
        audit.forget_set_ups()
        written = WrittenMove(rules.parse(announced), announced, -1)
        plies = advanced(rules, state, written, len(history))
        if not plies:
            foul = _proved(audit, objection_to(rules, state, written, len(history)), state)
            return foul.proof or audit.proof(ProofResult.TIMEOUT)
        audit.advance(plies[0])
        state = plies[0].after
    if audit.disagreement is None:
        audit.check_ending(state)
    if audit.end is None:
        audit.check_claim(state, met)
    failed = audit.disagreement or next(iter(audit.objections), None)
    if failed is not None and failed.proof is not None:
        return failed.proof
    core = [audit.end.rule] if audit.end else audit.counted[-1].met if audit.counted else ()
    return audit.proof(ProofResult.CONFIRMED, core)


def proved_past_fouls(
    judgement: Judgement, last: Replay, history: Sequence[Ply], fouls: Sequence[Objection]
) -> list[Objection]:
    """The fouls of a game that went on past some of them, each with its proof from the start.

    `last` is the replay after the last one that stands. If Z3 disputes a step on the way, the
    list stops there, with that dispute.
    """
    replay, settings = judgement.replay, judgement.settings
    if replay is None or settings.prove is Prove.NONE:
        return list(fouls)
    whole = last._replace(start=replay.start)
    reopened = [_reopened(foul) for foul in fouls]
    results, audit = proved_from_start(
        judgement.transcript, whole, history, reopened, settings.proof_seconds
    )
    dispute = audit.disagreement
    if dispute is None:
        return results
    return [*(foul for foul in results if foul.proof is not None and foul is not dispute), dispute]


def proved_claim(
    judgement: Judgement, history: Sequence[Ply], announced: str | None, met: Collection[str]
) -> Proof | None:
    """As `audit_claim`. None if the settings ask for no proof, or facts are hidden."""
    replay, settings = judgement.replay, judgement.settings
    if replay is None or settings.prove is Prove.NONE or replay.rules.has_hidden_facts:
        return None
    audit = Audit(replay.rules, settings.proof_seconds)
    return audit_claim(audit, judgement.transcript, replay, history, announced, met)


def check_move(rules: AnyRules, state: Any, move: Any, seconds: float) -> tuple[str, Proof]:
    """The engine's ruling (`legal` or a rule), and Z3's word on it and on its successors."""
    audit, written = Audit(rules, seconds), WrittenMove(move, str(move), -1)
    audit.assume(state)
    plies = advanced(rules, state, written, 0)
    if not plies:
        foul = objection_to(rules, state, written, 0)
        return foul.rule, _proved(audit, foul, state).proof or audit.proof(ProofResult.TIMEOUT)
    audit.advance(plies[0])
    found = audit.follower.possible
    said = [audit.follower.statement.facts(ply.after) for ply in plies]
    if not audit.objections and not all(p in found and p in said for p in (*found, *said)):
        return "legal", audit.proof(ProofResult.DISAGREES)
    return "legal", _verdict_of(audit)


def check_ending(rules: AnyRules, state: Any, seconds: float) -> Proof:
    """Z3's word on whether the game is over in this state, and on who has won."""
    audit = Audit(rules, seconds)
    audit.assume(state)
    audit.check_ending(state)
    return _verdict_of(audit)


def _proved(audit: Audit, objection: Objection, state: Any) -> Objection:
    """An objection with no ply is to the recorded result, and rests on the ending."""
    if objection.ply is not None:
        return audit.ruled(objection, objection.ply)
    known = len(audit.objections)
    audit.check_ending(state)
    if len(audit.objections) == known:
        return evolve(objection, proof=_verdict_of(audit, known))
    return audit.disagreement or audit.unproved(objection)


def _verdict_of(audit: Audit, known: int = 0) -> Proof:
    for objection in audit.objections[known:]:
        if objection.proof is not None:
            return objection.proof
    return audit.proof(ProofResult.CONFIRMED, [] if audit.end is None else [audit.end.rule])


def _reopened(objection: Objection) -> Objection:
    is_confirmed = objection.proof is not None and objection.proof.result is ProofResult.CONFIRMED
    return evolve(objection, proof=None) if is_confirmed else objection
