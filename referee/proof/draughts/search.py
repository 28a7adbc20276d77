"""Has Z3 find a capture that no other in the position outranks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Final, NamedTuple

from referee.games.draughts.book import Book
from referee.proof.draughts.chains import chain_theory
from referee.proof.draughts.plain import PLAIN_JUMPS, plain_theory
from referee.proof.evaluation import evaluate
from referee.proof.smt import Facts, Theory
from referee.proof.solver import Deadline, Solver, solving
from referee.rules.geometry import Naming, cells_of

_SHORT_CHAINS: Final = (3, 6)
_DEEPER: Final = 6
_PARTS: Final = ("victim", "way", "landing")


class Jump(NamedTuple):
    """`landings` are all the squares beyond the victim on which the piece may land."""

    victim: int
    way: int
    landings: int


class Capture(NamedTuple):
    start: int
    jumps: Sequence[Jump]
    end: int

    def as_rival(self, theory: Theory) -> Facts:
        values = dict.fromkeys(theory.rivals, 0) | {"rival.start": self.start}
        for number, jump in enumerate(self.jumps, 1):
            values |= {f"rival.{number}.victim": jump.victim, f"rival.{number}.way": jump.way}
        if "rival.end" in values:
            values["rival.end"] = self.end
        return values

    def spelled(self, naming: Naming) -> str:
        ray, path, landings = naming.grid.ray, [], cells_of(self.start)
        for jump in self.jumps:
            victim = jump.victim.bit_length() - 1
            path.append(next(cell for cell in landings if victim in ray(cell, jump.way)))
            landings = [cell for cell in ray(victim, jump.way) if jump.landings >> cell & 1]
        end = next(cell for cell in landings if self.end >> cell & 1)
        return "x".join(map(naming.name, [*path, end]))


class Search:
    """The captures of one position."""

    def __init__(self, book: Book, naming: Naming, position: Facts, deadline: Deadline) -> None:
        self.book = book
        self.naming = naming
        self.position = position
        self.deadline = deadline

    def plain_best(self) -> Capture | None:
        """A best capture, if the plain theory can show one to be so."""
        theory = plain_theory(self.book, self.naming, 0)
        levels = [f"played.{number}" for number in range(1, PLAIN_JUMPS + 1)]
        for cell in cells_of(evaluate(theory, self.position, "capturers")[0]):
            facts = {**self.position, "from": 1 << cell}
            is_best, *values = evaluate(
                theory, facts, "is-unbeaten", *(f"{n}.{part}" for n in levels for part in _PARTS)
            )
            if is_best:
                return _capture(1 << cell, values)
        return None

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
            values = [solver.value(f"{level}.{part}") for level in levels for part in _PARTS]
            capture = _capture(solver.value("rival.start"), values)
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


def _capture(start: int, values: Sequence[int]) -> Capture:
    """From the `_PARTS` of each jump. It may end on any of its last landings."""
    size = len(_PARTS)
    jumps = [Jump(*values[at : at + size]) for at in range(0, len(values), size) if values[at]]
    return Capture(start, jumps, jumps[-1].landings)
