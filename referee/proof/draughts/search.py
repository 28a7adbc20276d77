"""Has Z3 find a capture that no other outranks, where there are too many to list."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from referee.games.draughts.book import Book
from referee.proof.draughts.chains import chain_theory
from referee.proof.draughts.routes import PARTS, Capture, capture_of
from referee.proof.smt import Facts, Theory
from referee.proof.solver import Deadline, Solver, solving
from referee.rules.geometry import Naming

_SHORT_CHAINS: Final = (3, 6)
_DEEPER: Final = 6


class Search:
    """The captures of one position."""

    def __init__(self, book: Book, naming: Naming, position: Facts, deadline: Deadline) -> None:
        self.book = book
        self.naming = naming
        self.position = position
        self.deadline = deadline

    @contextmanager
    def deep_enough(self, vias: int, is_irregular: bool) -> Iterator[tuple[Theory, Solver]]:
        """The shallowest theory that has room for every capture, with the position in a solver."""
        enemy = self.position["black" if self.position["white-to-move"] else "white"]
        deeper = range(_SHORT_CHAINS[-1] + _DEEPER, enemy.bit_count() + _DEEPER + 1, _DEEPER)
        for depth in (*_SHORT_CHAINS, *deeper):
            theory = chain_theory(self.book, self.naming, depth, vias, is_irregular)
            with self._solver(theory, depth in _SHORT_CHAINS) as solver:
                if depth >= enemy.bit_count() or not solver.allows("rival.is-cut"):
                    yield theory, solver
                    return

    @contextmanager
    def _solver(self, theory: Theory, is_shared: bool) -> Iterator[Solver]:
        # The written move takes no part in this search.
        given = theory.assertions({**self.position, "from": 0})
        if is_shared:
            with solving(theory, given, self.deadline) as solver:
                yield solver
        else:
            # With the position built in, Z3 searches a maze several times as fast.
            yield Solver(theory.assuming(given), self.deadline)

    def best(self, theory: Theory, solver: Solver, is_canonical: bool = False) -> Capture | None:
        """A shared solver's models depend on what it was asked before. A canonical one does not."""
        levels = [name[: -len(".way")] for name in theory.rivals if name.endswith(".way")]

        def found() -> Capture:
            values = [solver.value(f"{level}.{part}") for level in levels for part in PARTS]
            capture = capture_of(solver.value("rival.start"), values)
            if "rival.end" in theory.rivals and not self.book.traits.may_stop_short:
                return capture._replace(end=solver.value("rival.end"))
            return capture

        if not solver.allows("rival.is-capture"):
            return None
        is_better = True
        while is_better:
            best, rank = found(), theory.written("rival.rank", solver.value("rival.rank"))
            with solver.given([f"(assert (bvugt rival.rank {rank}))"]):
                is_better = solver.allows("rival.is-capture", keep_model=True)
        if not is_canonical or len(levels) not in _SHORT_CHAINS:
            return best
        mask = f"(_ bv{{}} {theory.width})"
        solver.add([f"(assert (and rival.is-capture (= rival.rank {rank})))"])
        solver.least("rival.start", "bvule", mask)
        for level in levels:
            if not solver.least(f"{level}.victim", "bvule", mask):
                break
            solver.least(f"{level}.way", "bvule", "(_ bv{} 3)")
        if "rival.end" in theory.rivals:
            solver.least("rival.end", "bvule", mask)
        solver.allows()
        return found()
