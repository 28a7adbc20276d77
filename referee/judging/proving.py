"""Has Z3 check the engine's rulings on one game."""

from attrs import evolve

from referee.games.protocol import Objection, Ply, Replay
from referee.judging.settings import Settings
from referee.model.messages import and_list
from referee.model.verdict import Proof
from referee.proof.checking import prove, prove_legal, statement_of


def proved(
    replay: Replay, objections: list[Objection], settings: Settings
) -> tuple[list[Objection], int | None]:
    """The objections with their proofs and, if every move is to be proved, how many were."""
    statement, seconds = statement_of(replay.game), settings.proof_seconds
    results, count = with_proofs(replay, objections, seconds), None
    if settings.prove == "all":
        count = 0
        for ply in replay.history:
            proof = prove_legal(statement, ply, seconds)
            count += proof.result == "confirmed"
            if proof.result != "confirmed":
                accepted = Objection(
                    "warning", "proof-timeout", "the engine accepts this move", ply
                )
                results.append(_with_proof(accepted, ply, proof, seconds))
    if any(objection.rule == "proof-disagrees" for objection in results):
        # Whatever the engine says after a disputed move stands on a disputed position.
        results = [objection for objection in results if objection.severity != "violation"]
    return results, count


def with_proofs(replay: Replay, objections: list[Objection], seconds: float) -> list[Objection]:
    statement = statement_of(replay.game)
    results = []
    for objection in objections:
        if _needs_proof(objection) and objection.ply is not None:
            rule = objection.rule if objection.severity == "violation" else None
            proof = prove(statement, objection.ply, rule, seconds)
            objection = _with_proof(objection, objection.ply, proof, seconds)
        results.append(objection)
    return results


def _needs_proof(objection: Objection) -> bool:
    is_ruling = objection.severity == "violation" or objection.rule == "sideways-exception"
    return is_ruling and objection.ply is not None and objection.proof is None


def _with_proof(objection: Objection, ply: Ply, proof: Proof, seconds: float) -> Objection:
    if proof.result == "timeout":
        message = f"{objection.message} (unproved: Z3 gave no answer in {seconds:g} seconds)"
        return evolve(objection, proof=proof, message=message)
    if proof.result == "confirmed":
        return evolve(objection, proof=proof)
    is_refused = objection.severity == "violation"
    engine = f"breaks {objection.rule} ({objection.message})" if is_refused else "is legal"
    agreed = "it is legal" if is_refused else "it leads to another position"
    solver = f"it breaks {and_list(proof.core)}" if proof.core else agreed
    message = (
        f"the engine says that {ply.text} {engine}, but Z3 says that {solver}. "
        "This is a bug in referee: please report it"
    )
    return evolve(objection, severity="error", rule="proof-disagrees", message=message, proof=proof)
