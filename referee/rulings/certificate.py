"""Writes a ruling's certificate: an SMT-LIB file that any solver can check."""

from collections.abc import Sequence

from attrs import evolve

from referee.games.plies import Objection, Ply, Replay
from referee.games.registry import interpretations
from referee.judging.hidden import puzzle_script
from referee.judging.judgement import Judgement
from referee.judging.proving import Audit, audit_claim
from referee.model.deadline import OutOfTime, time_limit
from referee.model.errors import RefereeError, Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Message
from referee.notation.files.records import transcript_hash
from referee.proof.game_prover import ProvedPly, ProvedSetUp
from referee.proof.script import QUOTE, Script, quote_text, write_comments, write_puzzle_certificate
from referee.rules.book import RuleBook, options_text
from referee.rulings.adjudication import Adjudication
from referee.rulings.claims import Claim
from referee.rulings.own_book import describe_own_book
from referee.version import VERSION

_OUT_OF_TIME = Message("Z3 ran out of time on the certificate: it needs a longer time limit")
_WHOLE_GAME = (
    "This file states the rules as functions, and then checks the set-up, each ply from the first, "
    "and the ruling. It asks whether any check fails, so unsat proves them all, and sat means that "
    "one does. The positions between the plies are checked, not trusted: compare only the set-up "
    "and the moves with the game."
)
_ONE_POSITION = (
    "This file states the rules as functions, takes one position as given, and checks the ruling "
    "there. It asks whether any check fails, so unsat proves them all, and sat means that one "
    "does. The position and any move are at the end: check them against the game."
)
_HIDDEN_FACTS = (
    "This file states each line of the game over the facts that the transcript hides, and then "
    "checks the ruling on the last line. It asks whether any check fails, so unsat proves them "
    "all, and sat means that one does. Compare the set-up and the lines with the game."
)
_HASH = (
    "The hash is the SHA-256 of the game's text in UTF-8, without the blanks around it. That text "
    "follows, with backslashes and all but printable ASCII escaped as in Python. To recompute it:"
)
_RECOMPUTE = (
    f"sed -n 's/^{QUOTE}//p' THIS-FILE | python3 -c \"import hashlib, sys; print(hashlib.sha256("
    "sys.stdin.read()[:-1].encode().decode('unicode_escape').encode()).hexdigest())\""
)


def certify_ruling(
    adjudication: Adjudication, instead: str | None = None, one_position: bool = False
) -> str | None:
    """Returns the certificate of the claim of a draw or, with no such claim, of the violation.

    The arguments and errors are those of `certify_violation`.
    """
    if adjudication.claim is None or adjudication.claim.draw is None:
        return certify_violation(adjudication.judgement, instead, one_position)
    try:
        return certify_claim(adjudication.judgement, adjudication.history, adjudication.claim)
    except OutOfTime:
        raise RefereeError(_OUT_OF_TIME) from None


def certify_violation(
    judgement: Judgement, instead: str | None = None, one_position: bool = False
) -> str | None:
    """Returns the SMT-LIB text for the game's violation, or for the move `instead` in its place.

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
            return _certify_result(judgement, replay, fault, one_position) if is_known else None
        ply, ruling = fault.ply, f"Ruling: {fault.rule}, {fault.message}."
        if instead is not None:
            ply = evolve(ply, text=instead, move=replay.rules.parse(instead))
            ruling = f"This move is a trial: does it break {fault.rule}?"
        return _certify_move(judgement, replay, fault, ply, ruling, one_position)
    except Unreadable as error:
        raise RefereeError(f"the move to certify: {error.message}") from None
    except OutOfTime:
        raise RefereeError(_OUT_OF_TIME) from None


def certify_claim(judgement: Judgement, history: Sequence[Ply], claim: Claim) -> str | None:
    """Returns the SMT-LIB text for a claim of a draw, whether it is upheld or refused.

    `history` may go on past the claim. Returns None for a game with no replay, or hidden facts.
    """
    replay, draw, state = judgement.replay, claim.draw, claim.state
    if replay is None or draw is None or replay.rules.has_hidden_facts:
        return None
    audit = Audit(replay.rules, judgement.settings.proof_seconds, is_certifying=True)
    audit.start(judgement.transcript, replay)
    audit.follow(history[: claim.plies])
    audit_claim(audit, state, draw.move, draw.run_out)
    script = _make_script(audit)
    ruling = f"The claim at ply {draw.ply} is {draw.verdict.value}: {draw.reason}"
    if audit.refused is not None:
        rule = replay.rules.foul(state, draw.announced).rule
        with audit.prover.limit_time():
            script.refuse(audit.refused, rule, f"The announced move: {draw.move}.")
    elif audit.end is not None or not audit.counted:
        script.end(audit.prover.position, audit.end, ruling)
    else:
        script.count(audit.counted, ruling)
    return script.text(_write_heading(judgement, replay, ruling, _WHOLE_GAME))


def _certify_move(
    judgement: Judgement,
    replay: Replay,
    fault: Objection,
    ply: Ply,
    ruling: str,
    one_position: bool,
) -> str:
    """Returns the certificate that asks whether `ply` breaks the rule of `fault`."""
    rules, seconds = replay.rules, judgement.settings.proof_seconds
    facts = [f"Position: {rules.placement(ply.before)}", f"Ply {ply.number}: {ply.text}. {ruling}"]
    if (statement := _rule_text(rules.book, fault.rule)) is not None:
        facts.append(f"The rule {fault.rule}: {statement}")
    if rules.has_hidden_facts:
        puzzle = puzzle_script(
            interpretations(rules.book, judgement.transcript)[0], fault, ply, seconds
        )
        if puzzle is not None:
            with time_limit(seconds):
                heading = _write_heading(judgement, replay, *facts, _HIDDEN_FACTS)
                return write_puzzle_certificate(puzzle, fault.rule, heading)
    audit = _audit_up_to(judgement, replay, ply.before, one_position)
    script, prover = _make_script(audit), audit.prover
    if one_position:
        script.set_up(ProvedSetUp((), prover.position), "The position.")
    refused = ProvedPly(ply.text, prover.answer_in_each_position(ply.move), None)
    with prover.limit_time():
        script.refuse(refused, fault.rule, f"The written move: {ply.text}.")
    how = _ONE_POSITION if one_position else _WHOLE_GAME
    return script.text(_write_heading(judgement, replay, *facts, how))


def _certify_result(
    judgement: Judgement, replay: Replay, fault: Objection, one_position: bool
) -> str:
    """Returns the certificate of how the game ends, where that contradicts the recorded result."""
    audit = _audit_up_to(judgement, replay, replay.final, one_position)
    audit.check_ending(replay.final)
    script, ruling = _make_script(audit), f"Ruling: {fault.rule}, {fault.message}."
    if one_position:
        script.set_up(ProvedSetUp((), audit.prover.position), "The last position.")
    script.end(audit.prover.position, audit.end, ruling)
    position = f"Position: {replay.rules.placement(replay.final)}"
    how = _ONE_POSITION if one_position else _WHOLE_GAME
    return script.text(_write_heading(judgement, replay, position, ruling, how))


def _audit_up_to(judgement: Judgement, replay: Replay, state: object, one_position: bool) -> Audit:
    """Returns an audit that has reached `state`, or with `one_position` takes it as given."""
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
    """Checks that Z3 agreed with every step of the audit in time, or raises `RefereeError`."""
    if audit.disagreement is not None:
        raise RefereeError(
            Message("there can be no certificate: {reason}", reason=audit.disagreement.message)
        )
    if audit.objections:
        raise RefereeError(_OUT_OF_TIME)


def _make_script(audit: Audit) -> Script:
    """Returns a script with every step that the audit has taken."""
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


def _write_heading(judgement: Judgement, replay: Replay, *paragraphs: str) -> list[str]:
    """Returns a certificate's opening comments: the game, its rules, `paragraphs` and its text."""
    book, record = replay.rules.book, judgement.record
    built_in = f"This rule book is referee's {book.id}, with the fingerprint {book.fingerprint}."
    return [
        *write_comments(
            f"Certificate by referee {VERSION} for game {record.index} of {judgement.file}.",
            f"Game: {book.name}. Options: {options_text(book.chosen) or 'none'}.",
            str(describe_own_book(book) or built_in),
            *paragraphs,
        ),
        "",
        *write_comments(f"Transcript SHA-256: {transcript_hash(record.text).hex()}", _HASH),
        f";   {_RECOMPUTE}",
        *quote_text(record.text),
        "",
    ]


def _rule_text(book: RuleBook, rule: str) -> str | None:
    stated = book.rules.get(rule)
    return None if stated is None else f"{stated.statement} ({stated.source})"
