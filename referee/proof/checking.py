"""Z3's ruling on one move, and whether it bears the engine out."""

from typing import Any, Protocol

from attrs import frozen

from referee.model.kinds import ProofResult
from referee.model.verdict import Proof
from referee.proof.smt import Case, switch
from referee.proof.solver import Deadline, Timeout, solving


class Statement(Protocol):
    def case(self, state: Any, move: Any, deadline: Deadline, in_full: bool) -> Case:
        """The move as assertions. With `in_full`, also what the solver finds beside it."""


@frozen
class Answer:
    """`core` names the rules that the move breaks: none, if it is legal."""

    case: Case
    core: tuple[str, ...]


def rule_on(statement: Statement, state: Any, move: Any, deadline: Deadline) -> Answer:
    return _answer(statement.case(state, move, deadline, True), deadline)


def _answer(case: Case, deadline: Deadline) -> Answer:
    rules = {switch(rule): rule for rule in case.theory.rules}
    with solving(case.theory, [*case.position, *case.rival, *case.move], deadline) as solver:
        if solver.allows(*rules):
            return Answer(case, ())
        core = [rules[name] for name in solver.minimal(list(rules))]
    return Answer(case, tuple(rule for rule in core if rule != case.premise or len(core) == 1))


def prove(statement: Statement, before: Any, move: Any, rule: str | None, seconds: float) -> Proof:
    """Z3 rules on the move. Only then is that compared with the engine's `rule` (None: legal)."""
    try:
        answer = rule_on(statement, before, move, Deadline(seconds))
    except Timeout:
        return Proof(result=ProofResult.TIMEOUT)
    agrees = not answer.core if rule is None else rule in answer.core
    result = ProofResult.CONFIRMED if agrees else ProofResult.DISAGREES
    return Proof(result=result, core=answer.core, witness=answer.case.witness)


def prove_legal(statement: Statement, before: Any, move: Any, after: Any, seconds: float) -> Proof:
    """As `prove`, but quicker. If the statement has `leads_to`, Z3 must also reach `after`."""
    deadline = Deadline(seconds)
    leads_to = getattr(statement, "leads_to", None)
    try:
        case = statement.case(before, move, deadline, False)
        if leads_to is not None and leads_to(case, after, deadline):
            return Proof(result=ProofResult.CONFIRMED)
        core = _answer(case, deadline).core
    except Timeout:
        return Proof(result=ProofResult.TIMEOUT)
    agrees = leads_to is None and not core
    return Proof(result=ProofResult.CONFIRMED if agrees else ProofResult.DISAGREES, core=core)
