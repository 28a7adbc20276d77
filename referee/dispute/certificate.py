"""A ruling as an SMT-LIB file that any solver can check."""

import textwrap

from attrs import evolve

from referee.games.account import Objection, Ply, Replay
from referee.games.registry import setups
from referee.judging.hidden import puzzle_case
from referee.judging.judgement import Judgement
from referee.judging.proving import statement_of
from referee.model.errors import RefereeError, Unreadable
from referee.notation.fingerprint import transcript_hash
from referee.proof.smt import Case, switch
from referee.proof.solver import Deadline, Timeout
from referee.rules.book import options_text
from referee.version import VERSION


def certificate(judgement: Judgement, instead: str | None = None) -> str | None:
    """For the game's violation, or for the move `instead` in its place. None if it has none."""
    replay = judgement.replay
    fault = next((o for o in judgement.objections if o.severity == "violation"), None)
    if replay is None or fault is None or fault.ply is None:
        return None
    ply = fault.ply
    try:
        if instead is not None:
            ply = evolve(ply, text=instead, move=replay.rules.parse(instead))
        case = _case(judgement, replay, fault, ply)
    except Unreadable as error:
        raise RefereeError(f"--move: {error.message}") from None
    except Timeout:
        raise RefereeError("Z3 ran out of time on the certificate; raise --proof-timeout") from None

    book = replay.rules.book
    options = options_text(book.chosen) or "none"
    ruling = (
        f"Ruling: {fault.rule}, {fault.message}." if instead is None else "This move is a trial."
    )
    heading = [
        f"Certificate by referee {VERSION} for game {judgement.record.index} of {judgement.file}.",
        f"Transcript SHA-256: {transcript_hash(judgement.record.text).hex()}",
        f"Game: {book.name}. Options: {options}.",
        f"Position: {replay.rules.placement(ply.before)}",
        f"Ply {ply.number}: {ply.text}. {ruling}",
        "This file asserts the rules, the position, and that the written move obeys the rules. "
        "A solver answers unsat if no reading of the move does, and sat if the move is legal. "
        "The position and the move are at the end: check them against the game.",
    ]
    lines = [*_comments(*heading), f"(set-logic {case.theory.logic})", case.theory.text, ""]
    if case.theory.rules:
        lines += _comments("The rules in force.")
    for rule in case.theory.rules:
        if rule in book.rules:
            lines += _comments(f"{book.rules[rule].statement} ({book.rules[rule].source})")
        lines.append(f"(assert {switch(rule)})")
    lines += ["", *_comments("The position."), *case.position]
    if case.rival:
        rival = f"Another move in this position, {case.witness}. The definitions above check it."
        lines += ["", *_comments(rival), *case.rival]
    lines += ["", *_comments(f"The written move: {ply.text}."), *case.move, "", "(check-sat)"]
    return "\n".join(lines) + "\n"


def _case(judgement: Judgement, replay: Replay, fault: Objection, ply: Ply) -> Case:
    seconds = judgement.settings.proof_seconds
    if replay.rules.has_hidden_facts:
        case = puzzle_case(setups(replay.rules.book, judgement.transcript)[0], fault, ply, seconds)
        if case is not None:
            return case
    statement = statement_of(replay.rules)
    case = statement.case(ply.before, ply.move, Deadline(seconds), True)
    unbounded = getattr(statement, "unbounded", None)
    return case if unbounded is None else unbounded(ply.before, ply.move, case)


def _comments(*paragraphs: str) -> list[str]:
    """ASCII only, so that no name can end the comment."""
    wrapper = textwrap.TextWrapper(98, break_long_words=False, break_on_hyphens=False)
    texts = (text.encode("unicode_escape").decode() for text in paragraphs)
    return [f"; {line}" for text in texts for line in wrapper.wrap(text)]
