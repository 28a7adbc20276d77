"""A ruling as an SMT-LIB file that any solver can check."""

from collections.abc import Iterable, Sequence

from attrs import evolve

from referee.games.plies import Objection, Ply, Replay
from referee.games.registry import interpretations
from referee.judging.hidden import puzzle_script
from referee.judging.judgement import Judgement
from referee.judging.proving import Audit, audit_claim
from referee.model.deadline import OutOfTime
from referee.model.errors import RefereeError, Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Message
from referee.notation.files.records import transcript_hash
from referee.proof.answers import assertions_of
from referee.proof.game_prover import ProvedPly, ProvedSetUp
from referee.proof.script import Script, comments
from referee.proof.smt import Theory, switch
from referee.rules.book import RuleBook, options_text
from referee.rulings.adjudication import Adjudication
from referee.rulings.claims import DrawClaim
from referee.version import VERSION

_OUT_OF_TIME = Message("Z3 ran out of time on the certificate: it needs a longer time limit")
_WHOLE_GAME = (
    "This file states the rules as functions, and then checks the set-up, each ply from the first, "
    "and the ruling. It asks whether any check fails, so unsat proves them all, and sat means that "
    "one does. The positions between the plies are checked, not trusted: compare only the set-up "
    "and the moves with the game."
)
_ONE_POSITION = (
    "This file asserts the rules, the position, and that the written move obeys the rules. "
    "A solver answers unsat if no reading of the move does, and sat if the move is legal. "
    "The position and the move are at the end: check them against the game."
)


def certificate_of(
    adjudication: Adjudication, instead: str | None = None, one_position: bool = False
) -> str | None:
    """The certificate of the claim of a draw if there is one, and else as `certificate`."""
    if adjudication.claim is not None and adjudication.claim.draw is not None:
        return claim_certificate(
            adjudication.judgement, adjudication.history, adjudication.claim.draw
        )
    return certificate(adjudication.judgement, instead, one_position)


def certificate(
    judgement: Judgement, instead: str | None = None, one_position: bool = False
) -> str | None:
    """The SMT-LIB text for the game's violation, or for the move `instead` in its place.

    Returns None if there is nothing to certify. The judgement must have been made with history,
    unless `one_position` is set. Raises `RefereeError` if `instead` cannot be read, or if Z3
    disagrees or runs out of time.
    """
    replay = judgement.replay
    fault = next((o for o in judgement.objections if o.severity is Severity.VIOLATION), None)
    if replay is None or fault is None:
        return None
    try:
        if fault.ply is None:
            is_known = instead is None and not replay.rules.has_hidden_facts
            return _of_result(judgement, replay, fault, one_position) if is_known else None
        ply, ruling = fault.ply, f"Ruling: {fault.rule}, {fault.message}."
        if instead is not None:
            ply = evolve(ply, text=instead, move=replay.rules.parse(instead))
            ruling = "This move is a trial."
        return _of_move(judgement, replay, fault, ply, ruling, one_position)
    except Unreadable as error:
        raise RefereeError(f"the move to certify: {error.message}") from None
    except OutOfTime:
        raise RefereeError(_OUT_OF_TIME) from None


def claim_certificate(judgement: Judgement, history: Sequence[Ply], claim: DrawClaim) -> str | None:
    """The SMT-LIB text for a claim of a draw, upheld or refused. `history` may go on past it."""
    replay, plies = judgement.replay, history[: claim.ply]
    if replay is None or replay.rules.has_hidden_facts:
        return None
    met = [test.rule for test in claim.tests if test.has_run_out]
    audit = Audit(replay.rules, judgement.settings.proof_seconds, is_certifying=True)
    audit_claim(audit, judgement.transcript, replay, plies, claim.move, met)
    script = _script(audit)
    answer = "upheld" if claim.is_upheld else "refused"
    ruling = f"The claim at ply {claim.ply} is {answer}: {claim.reason}"
    if audit.refused is not None:
        script.refuse(audit.refused, f"The announced move: {claim.move}.")
    elif audit.end is not None or not audit.counted:
        script.end(audit.prover.position, audit.end, ruling)
    else:
        script.count(audit.counted, ruling)
    return script.text([*_heading(judgement, replay), ruling, _WHOLE_GAME])


def _of_move(
    judgement: Judgement,
    replay: Replay,
    fault: Objection,
    ply: Ply,
    ruling: str,
    one_position: bool,
) -> str:
    rules, seconds = replay.rules, judgement.settings.proof_seconds
    heading = [
        *_heading(judgement, replay),
        f"Position: {rules.placement(ply.before)}",
        f"Ply {ply.number}: {ply.text}. {ruling}",
    ]
    written = f"The written move: {ply.text}."
    if rules.has_hidden_facts:
        puzzle = puzzle_script(
            interpretations(rules.book, judgement.transcript)[0], fault, ply, seconds
        )
        if puzzle is not None:
            theory, position, move = puzzle.theory, puzzle.position, puzzle.move
            return _one_theory_script(rules.book, heading, theory, position, move, written)
    audit = _audit_up_to(judgement, replay, ply.before, one_position)
    prover = audit.prover
    if one_position:
        # The last theory is the one for any move, so that another can be put in by hand.
        with prover.in_time():
            *_, general = prover.statement.cases(prover.position, ply.move)
        position = general.theory.assertions({**general.position, **general.rival})
        move = assertions_of(general._replace(position={}, rival={}))
        return _one_theory_script(rules.book, heading, general.theory, position, move, written)
    script = _script(audit)
    script.refuse(ProvedPly(ply.text, prover.answers_on(ply.move), None), written)
    return script.text([*heading, _WHOLE_GAME])


def _of_result(judgement: Judgement, replay: Replay, fault: Objection, one_position: bool) -> str:
    audit = _audit_up_to(judgement, replay, replay.final, one_position)
    audit.check_ending(replay.final)
    script, ruling = _script(audit), f"Ruling: {fault.rule}, {fault.message}."
    if one_position:
        script.set_up(ProvedSetUp((), audit.prover.position), "The last position.")
    script.end(audit.prover.position, audit.end, ruling)
    heading = [*_heading(judgement, replay), f"Position: {replay.rules.placement(replay.final)}"]
    return script.text([*heading, ruling] if one_position else [*heading, ruling, _WHOLE_GAME])


def _audit_up_to(judgement: Judgement, replay: Replay, state: object, one_position: bool) -> Audit:
    audit = Audit(replay.rules, judgement.settings.proof_seconds, is_certifying=True)
    if one_position:
        audit.assume(state)
    else:
        audit.start(judgement.transcript, replay)
        audit.follow(replay.history)
        audit.arrive(state)
    _require_agreement(audit)
    return audit


def _require_agreement(audit: Audit) -> None:
    if audit.disagreement is not None:
        raise RefereeError(
            Message("there can be no certificate: {reason}", reason=audit.disagreement.message)
        )
    if audit.objections:
        raise RefereeError(_OUT_OF_TIME)


def _script(audit: Audit) -> Script:
    """A script with every step that the audit has taken."""
    _require_agreement(audit)
    book, plies = audit.rules.book, 0
    script = Script(audit.prover.statement.positions, lambda rule: _rule_text(book, rule))
    for step in audit.prover.steps:
        if isinstance(step, ProvedSetUp):
            script.set_up(step, "A set-up replaces the position." if plies else "The set-up.")
        else:
            plies += 1
            stands = "" if step.is_regular else ", an illegal move that stands"
            script.play(step, f"Ply {plies}: {step.text}{stands}.")
    return script


def _one_theory_script(
    book: RuleBook,
    heading: Sequence[str],
    theory: Theory,
    position: Iterable[str],
    move: Iterable[str],
    written: str,
) -> str:
    """A script of one theory, with values for its variables. It is sat if that does not apply."""
    lines = [*comments(*heading, _ONE_POSITION), f"(set-logic {theory.logic})", theory.text, ""]
    if theory.rules:
        lines += comments("The rules in force.")
    for rule in theory.rules:
        lines += comments(_rule_text(book, rule) or "")
        holds = (
            switch(rule) if theory.applies == "true" else f"(=> {theory.applies} {switch(rule)})"
        )
        lines.append(f"(assert {holds})")
    lines += ["", *comments("The position, and any other move that is compared."), *position]
    lines += ["", *comments(written), *move, "", "(check-sat)"]
    return "\n".join(lines) + "\n"


def _heading(judgement: Judgement, replay: Replay) -> list[str]:
    book = replay.rules.book
    return [
        f"Certificate by referee {VERSION} for game {judgement.record.index} of {judgement.file}.",
        f"Transcript SHA-256: {transcript_hash(judgement.record.text).hex()}",
        f"Game: {book.name}. Options: {options_text(book.chosen) or 'none'}.",
    ]


def _rule_text(book: RuleBook, rule: str) -> str | None:
    stated = book.rules.get(rule)
    return None if stated is None else f"{stated.statement} ({stated.source})"
