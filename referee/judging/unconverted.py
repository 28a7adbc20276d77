"""Has Z3 check the engine's rulings on one game."""

from attrs import evolve

from referee.games.account import Objection, Ply, Replay
from referee.games.protocol import AnyRules
from referee.games.registry import family_of
from referee.judging.settings import Settings
from referee.model.kinds import ProofResult, Prove, Severity
from referee.model.messages import Message, and_list
from referee.model.verdict import Proof
from referee.proof.checking import Statement, prove, prove_legal


def statement_of(rules: AnyRules) -> Statement:
    """The formal statement of a game, from its rule book and what its tags say of the board."""
    formal = family_of(rules.book).formal_statement()
    statement: Statement = formal.statement(rules.book, rules.equipment)
    return statement


def proved(
    replay: Replay, objections: list[Objection], settings: Settings
) -> tuple[list[Objection], int | None]:
    """The objections with their proofs and, if every move is to be proved, how many were."""
    statement, seconds = statement_of(replay.rules), settings.proof_seconds
    results, count = with_proofs(replay, objections, seconds), None
    if settings.prove is Prove.ALL:
        count = 0
        for ply in replay.history:
            proof = prove_legal(statement, ply.before, ply.move, ply.after, seconds)
            count += proof.result is ProofResult.CONFIRMED
            if proof.result is not ProofResult.CONFIRMED:
                accepted = Objection(
                    Severity.WARNING, "proof-timeout", Message("the engine accepts this move"), ply
                )
                results.append(_with_proof(accepted, ply, proof, seconds))
    if any(objection.rule == "proof-disagrees" for objection in results):
        # Whatever the engine says after a disputed move stands on a disputed position.
        results = [
            objection for objection in results if objection.severity is not Severity.VIOLATION
        ]
    return results, count


def with_proofs(replay: Replay, objections: list[Objection], seconds: float) -> list[Objection]:
    statement = statement_of(replay.rules)
    results = []
    for objection in objections:
        if objection.needs_proof and objection.ply is not None:
            rule = objection.rule if objection.severity is Severity.VIOLATION else None
            proof = prove(statement, objection.ply.before, objection.ply.move, rule, seconds)
            objection = _with_proof(objection, objection.ply, proof, seconds)
        results.append(objection)
    return results


def _with_proof(objection: Objection, ply: Ply, proof: Proof, seconds: float) -> Objection:
    if proof.result is ProofResult.TIMEOUT:
        message = Message(
            "{reason} (unproved: Z3 gave no answer in {seconds:g} seconds)",
            reason=objection.message,
            seconds=seconds,
        )
        return evolve(objection, proof=proof, message=message)
    if proof.result is ProofResult.CONFIRMED:
        return evolve(objection, proof=proof)
    if objection.severity is Severity.VIOLATION:
        engine = Message(
            "it breaks {rule} ({reason})", rule=objection.rule, reason=objection.message
        )
        solver = Message("it is legal")
    else:
        engine, solver = Message("it is legal"), Message("it leads to another position")
    if proof.core:
        solver = Message("it breaks {rules}", rules=and_list(proof.core))
    message = Message(
        "of {move} the engine says that {engine}, but Z3 says that {solver}. "
        "This is a bug in referee: please report it",
        move=ply.text,
        engine=engine,
        solver=solver,
    )
    return evolve(
        objection, severity=Severity.ERROR, rule="proof-disagrees", message=message, proof=proof
    )
