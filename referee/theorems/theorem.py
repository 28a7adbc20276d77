"""What a theorem about an engine is, and how Z3 proves it or finds where it fails."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from referee.model.deadline import OutOfTime
from referee.proof.comparison import Renaming, TheoryMerger
from referee.proof.smt import BOOL, Facts, Theory, any_of, not_
from referee.proof.solver import Solver
from referee.rules.book import RuleBook
from referee.theorems.values import Algebra


class Lemma(NamedTuple):
    """A term that must hold. It is proved in each of its `cases` in turn, and then outside them."""

    term: str
    cases: Sequence[str] = ()


class Question(NamedTuple):
    """Claims about an engine's circuit, in a theory that has the formal statement too.

    Each claim may rest on those before it. Each of the `instances` must be possible, or the claims
    are vacuous. A counterexample meets as many `wishes` as it can, the earliest first. `games`
    writes transcripts from its values, of which at least one should show the failure.
    """

    theory: Theory
    claims: Sequence[Lemma]
    instances: Sequence[str]
    wishes: Sequence[str]
    games: Callable[[Facts], Iterable[str]]


class Theorem(NamedTuple):
    """A theorem about an engine, which holds if all its `questions` do.

    Asking for those runs the engine's code.
    """

    words: str
    book: RuleBook
    bound: str
    questions: Callable[[], Iterable[Question]]


def copy_statement(statement: Theory, fixed: dict[str, str]) -> tuple[Theory, Renaming, Algebra]:
    """Copies a theory's definitions without its requirements, so that a circuit can be added.

    `fixed` gives terms for some variables. Returns the copy, the function that rewrites a term of
    the statement for it, and an empty circuit over it.
    """
    merger = TheoryMerger(statement)
    return merger.theory, merger.add(statement, fixed), Algebra(merger.theory)


class Attempt(NamedTuple):
    """The outcome of a question. `counterexample` has the variables' values where a claim fails."""

    counterexample: Facts | None = None
    is_vacuous: bool = False


def answer_question(question: Question) -> Attempt:
    """Proves the claims of a question, or finds a counterexample. Raises `OutOfTime`."""
    search = _LearningSolver(question.theory)
    for claim in question.claims:
        fails = search.add_switch(not_(claim.term))
        for case in (*claim.cases, not_(any_of(*claim.cases))):
            is_case = search.add_switch(case)
            if search.solver.allows(fails, is_case):
                return Attempt(search.simplify_model([fails], question.wishes))
        search.solver.add([f"(assert {claim.term})"])
    is_possible = (search.solver.allows(search.add_switch(term)) for term in question.instances)
    return Attempt(is_vacuous=not all(is_possible))


class _LearningSolver:
    """A solver that keeps what it learns from one question to the next."""

    def __init__(self, theory: Theory) -> None:
        self.solver = Solver(theory)
        self._theory = theory

    def add_switch(self, term: str) -> str:
        """Names a term, so that `Solver.allows` can be asked about it."""
        name = f"switch{len(self._theory.sorts)}"
        self._theory.sorts[name] = BOOL
        self.solver.add([f"(declare-const {name} Bool)", f"(assert (= {name} {term}))"])
        return name

    def simplify_model(self, switches: list[str], wishes: Sequence[str]) -> Facts:
        """Returns the last model, improved by each wish that can be met while there is time."""
        names = self._theory.inputs
        found = {name: self.solver.value(name) for name in names}
        with suppress(OutOfTime):
            for wish in map(self.add_switch, wishes):
                if self.solver.allows(*switches, wish):
                    switches.append(wish)
                    found = {name: self.solver.value(name) for name in names}
        return found
