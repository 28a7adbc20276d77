"""Z3's search. Each thread loads a theory once, and asks its questions between push and pop."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from referee.model.deadline import OutOfTime, check_time, seconds_left
from referee.proof.smt import BOOL, INT, Theory

_KEPT_THEORIES = 4
_LONGEST_MS = 2**31
_TO_BITS = ("simplify", "propagate-values", "card2bv", "simplify", "bit-blast", "sat")
_local = threading.local()


class Solver:
    """A Z3 solver for one theory. Z3 is not thread-safe, so use it only in the thread that made it.

    A context of its own makes a solver's models repeatable; sharing one saves memory. A solver
    that `starts_afresh` keeps nothing from one question to the next. That lets it simplify each as
    a whole, which is much quicker when the position is left open.
    """

    def __init__(
        self, theory: Theory, shares_context: bool = False, starts_afresh: bool = False
    ) -> None:
        import z3

        check_time()
        self._z3 = z3
        self._theory = theory
        if shares_context and not hasattr(_local, "context"):
            _local.context = z3.Context()
        self._context = _local.context if shares_context else z3.Context()
        if starts_afresh:
            tactics = _TO_BITS if theory.logic == "QF_BV" else ("simplify", "smt")
            self._solver = z3.Then(*tactics, ctx=self._context).solver()
        elif theory.logic == "QF_BV":
            self._solver = z3.SolverFor("QF_BV", ctx=self._context)
        else:
            self._solver = z3.SimpleSolver(ctx=self._context)
        # Z3 would otherwise take Ctrl-C for itself, and report it as a timeout.
        self._solver.set("ctrl_c", False)
        self._solver.from_string(theory.text)
        self._constants: dict[str, Any] = {}
        self._model: Any = None

    @contextmanager
    def given(self, assertions: Iterable[str]) -> Iterator["Solver"]:
        """Adds assertions that hold until the block ends."""
        self._solver.push()
        try:
            self.add(assertions)
            yield self
        finally:
            self._solver.pop()

    def add(self, assertions: Iterable[str]) -> None:
        self._solver.from_string("\n".join(assertions))

    def allows(self, *switches: str, keep_model: bool = False) -> bool:
        """Returns whether some model makes these Boolean variables true. Raises `OutOfTime`.

        A model is costly, so it is built only when `value` needs it. `keep_model` builds it at
        once, so that it outlives the `given` block.
        """
        left = seconds_left()
        if left <= 0:
            raise OutOfTime
        self._solver.set("timeout", int(min(left * 1000 + 1, _LONGEST_MS)))
        answer = self._solver.check(*map(self._constant, switches))
        if answer == self._z3.unknown:
            raise OutOfTime
        is_possible = bool(answer == self._z3.sat)
        self._model = self._solver.model() if is_possible and keep_model else None
        return is_possible

    def find(self, claim: str, names: Sequence[str] = (), *switches: str) -> list[int] | None:
        """Returns the values of some variables in a model of `claim`, or None if there is none."""
        with self.given([f"(assert {claim})"]):
            return [self.value(name) for name in names] if self.allows(*switches) else None

    def fix_lowest(self, name: str, at_most: str, constant: str) -> int:
        """Fixes a variable at its lowest value, so that no answer depends on earlier questions.

        `at_most` is the comparison, and `constant` the format of a value.
        """
        assert self.allows()
        value = self.value(name)
        while found := self.find(f"(not ({at_most} {constant.format(value)} {name}))", [name]):
            value = found[0]
        self.add([f"(assert (= {name} {constant.format(value)}))"])
        return value

    def value(self, name: str) -> int:
        """Returns a variable's value in the model that `allows` last found."""
        if self._model is None:
            self._model = self._solver.model()
        value = self._model.eval(self._constant(name), model_completion=True)
        return int(self._z3.is_true(value) if self._theory.sorts[name] == BOOL else value.as_long())

    def core(self) -> set[str]:
        """Returns switches that contradict each other, after `allows` has found no model."""
        return {str(constant.decl().name()) for constant in self._solver.unsat_core()}

    def minimise_core(self, switches: Sequence[str], *fixed: str) -> list[str]:
        """Returns a minimal subset of these contradictory switches, preferring the earliest."""
        needed = list(switches)
        for candidate in reversed(switches):
            others = [switch for switch in needed if switch != candidate]
            if not self.allows(*others, *fixed):
                needed = others
        return needed

    def _constant(self, name: str) -> Any:
        if name not in self._constants:
            sort, z3 = self._theory.sorts[name], self._z3
            if sort in (BOOL, INT):
                constant = (z3.Bool if sort == BOOL else z3.Int)(name, self._context)
            else:
                constant = z3.BitVec(name, self._theory.width_of(name), self._context)
            self._constants[name] = constant
        return self._constants[name]


@contextmanager
def reuse_solver(theory: Theory, assertions: Iterable[str]) -> Iterator[Solver]:
    """Yields this thread's solver for the theory. The assertions hold until the block ends."""
    solvers: dict[str, Solver] = _local.__dict__.setdefault("solvers", {})
    solver = solvers.pop(theory.text, None) or Solver(theory, shares_context=True)
    # After a timeout or an interrupt the solver is dropped, not trusted.
    with solver.given(assertions):
        yield solver
    solvers[theory.text] = solver
    if len(solvers) > _KEPT_THEORIES:
        del solvers[next(iter(solvers))]
