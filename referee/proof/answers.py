"""Z3's answer on one written move: the positions that it leads to, or the rules that it breaks.

A move may leave variables open, such as the order of two dice. An assignment gives each of them a
value. A few assignments are evaluated one by one; if there are many, Z3 searches.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from referee.model.deadline import check_time
from referee.proof.evaluation import get_evaluator
from referee.proof.smt import BOOL, Facts, Theory, all_of, among, equal, following, not_, switch
from referee.proof.solver import reuse_solver
from referee.proof.statement import Case

# Up to this many assignments, evaluating each is quicker than a search.
_FEW_ASSIGNMENTS = 64


class Successor(NamedTuple):
    """A position after the move, and the values of the open variables that lead to it."""

    position: Facts
    choices: Facts


class Answer(NamedTuple):
    """Z3's answer on a move: its `successors` if it is legal, or else the rules broken, its `core`.

    With neither, the position or the move is not one that the theory can describe.
    """

    case: Case
    successors: Sequence[Successor] = ()
    core: tuple[str, ...] = ()


def answer_move(cases: Iterable[Case]) -> Answer:
    """Returns Z3's answer on a move, by the first of the cases whose theory applies."""
    for case in cases:
        assignments = list_assignments(case)
        answer = _search_case(case) if assignments is None else _evaluate_case(case, assignments)
        if answer is not None:
            return answer
    raise ValueError("no theory applies to this move")


def breaks_rule(answer: Answer, rule: str) -> bool:
    """Returns whether a refused move breaks this rule."""
    return rule in narrow_answer(answer, rule).core


def narrow_answer(answer: Answer, rule: str) -> Answer:
    """Returns the answer for the start square from which an abbreviated move breaks this rule.

    If there is no such square, or the move is not abbreviated, the answer is returned as it is.
    """
    case = answer.case
    if rule in answer.core or not (answer.core and case.is_abbreviated):
        return answer
    narrowed = (answer_move([case._replace(options={"from": [s]})]) for s in case.options["from"])
    return next((narrow for narrow in narrowed if rule in narrow.core), answer)


def list_open_variables(case: Case) -> list[str]:
    """Returns the names of the move's variables to which the case gives no value."""
    theory = case.theory
    return [name for name in _list_move_variables(theory) if name not in case.move]


def list_assignments(case: Case) -> list[Facts] | None:
    """Returns each choice of values for what the move leaves open, or None for too many."""
    names, domains, count = list_open_variables(case), [], 1
    for name in names:
        domain = case.options.get(name, (False, True) if case.theory.sorts[name] == BOOL else None)
        if domain is None:
            return None
        count *= len(domain)
        if count > _FEW_ASSIGNMENTS and case.stands_alone:
            return None
        domains.append(domain)
    return [dict(zip(names, values, strict=True)) for values in product(*domains)]


def write_assertions(case: Case) -> list[str]:
    theory = case.theory
    options = (
        among(name, (theory.write_value(name, value) for value in values))
        for name, values in case.options.items()
    )
    given = theory.assertions({**case.position, **case.move, **case.rival})
    return [*given, *(f"(assert {claim})" for claim in options)]


@lru_cache(maxsize=256)
def _list_move_variables(theory: Theory) -> list[str]:
    return [name for name in theory.inputs if name not in {*theory.states, *theory.rivals}]


@lru_cache(maxsize=256)
def _list_questions(theory: Theory) -> tuple[str, ...]:
    """Returns the terms whose values make up an answer, in the order of `_evaluate_case`."""
    after = map(following, theory.states)
    return (
        theory.applies,
        all_of(*theory.requirements),
        *theory.rules.values(),
        *after,
        *theory.hints,
    )


def _evaluate_case(case: Case, assignments: list[Facts]) -> Answer | None:
    """Answers by evaluating each assignment. Returns None if the theory does not apply."""
    theory, given = case.theory, {**case.position, **case.move, **case.rival}
    questions = get_evaluator(theory, _list_questions(theory))
    first_hint = len(theory.rules) + len(theory.states)
    successors: dict[tuple[int, ...], Successor] = {}
    breaches = []
    for choices in assignments:
        check_time()
        applies, is_described, *values = questions.values({**given, **choices})
        if not applies:
            return None
        if not is_described:
            continue
        broken = {rule for rule, holds in zip(theory.rules, values, strict=False) if not holds}
        breaches.append(broken.difference(case.waived))
        if not breaches[-1]:
            after = tuple(values[len(theory.rules) : first_hint])
            position = dict(zip(theory.states, after, strict=True))
            successors.setdefault(after, Successor(position, choices))
    if successors or not breaches:
        return Answer(case, list(successors.values()))
    core = _find_core(case, lambda rules: any(b.isdisjoint(rules) for b in breaches))
    hints = dict(zip(theory.hints, values[first_hint:], strict=True))
    return Answer(case._replace(hints=hints), core=core)


def _search_case(case: Case) -> Answer:
    """Answers by having Z3 search for every position that the move can lead to."""
    theory, names = case.theory, list_open_variables(case)
    with reuse_solver(theory, write_assertions(case)) as solver:

        def allows(rules: Iterable[str]) -> bool:
            return solver.allows(*map(switch, rules))

        def successors() -> Iterator[Successor]:
            while allows(rule for rule in theory.rules if rule not in case.waived):
                position = {name: solver.value(following(name)) for name in theory.states}
                yield Successor(position, {name: solver.value(name) for name in names})
                same = (equal(following(n), theory.write_value(n, v)) for n, v in position.items())
                solver.add([f"(assert {not_(all_of(*same))})"])

        found = list(successors())
        return Answer(case, found, () if found else _find_core(case, allows))


def _find_core(case: Case, allows: Callable[[Sequence[str]], bool]) -> tuple[str, ...]:
    """Returns a minimal set of rules that no assignment obeys, preferring the earliest rules."""
    needed = [rule for rule in case.theory.rules if rule not in case.waived]
    for candidate in needed[::-1]:
        others = [rule for rule in needed if rule != candidate]
        if not allows(others):
            needed = others
    return tuple(rule for rule in needed if rule != case.premise or len(needed) == 1)
