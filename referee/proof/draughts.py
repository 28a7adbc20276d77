"""Puts a draughts position and a written move to the rules."""

from contextlib import AbstractContextManager, nullcontext

from referee.games.draughts.book import Book
from referee.games.draughts.state import State
from referee.notation.written import Written
from referee.proof.draughts_properties import properties
from referee.proof.draughts_rules import draughts_theory
from referee.proof.smt import (
    Case,
    Theory,
    all_of,
    any_of,
    bits,
    equal,
    facts,
    implies,
    meets,
    not_,
    square,
    squares,
    switch,
)
from referee.proof.solver import Deadline, Solver, solving
from referee.rules.geometry import Naming, cells_of

__all__ = ["properties", "statement"]

_SHORT_CHAINS = (2, 4, 8)
_JUMP = ("victim", "way", "landing")
_PREMISE = "illegal-move"


class DraughtsStatement:
    def __init__(self, book: Book, naming: Naming) -> None:
        self.book = book
        self.naming = naming

    def case(self, state: State, event: Written, deadline: Deadline, in_full: bool) -> Case:
        """The solver finds how long a chain can be, and then a capture that none outranks."""
        position = self._position(state)
        longest = state.enemy.bit_count()
        for depth in (*_SHORT_CHAINS, *range(2 * _SHORT_CHAINS[-1], longest + 16, 8)):
            theory = draughts_theory(self.book, self.naming, depth)
            is_long = depth not in _SHORT_CHAINS
            searching: AbstractContextManager[Solver]
            if is_long:
                # With the position built in, Z3 searches a maze several times as fast.
                theory = theory.assuming(position)
                searching = nullcontext(Solver(theory, deadline))
            else:
                searching = solving(theory, position, deadline)
            with searching as solver:
                if not solver.allows("rival.1.jumps"):
                    return Case(theory, position, self._move(event, depth), premise=_PREMISE)
                if depth < longest and solver.allows(f"rival.{depth}.jumps"):
                    continue
                chain = self._best(solver, theory, depth, in_full and not is_long)
            rival, witness = self._pinned(chain)
            return Case(theory, position, self._move(event, depth), rival, witness, _PREMISE)
        raise AssertionError("the last depth has room for every piece")

    def unbounded(self, state: State, event: Written, case: Case) -> Case:
        """The same case with room for every enemy piece to be taken, so that it stands alone."""
        depth = max(_SHORT_CHAINS[0], state.enemy.bit_count(), len(case.rival) // 2 + 1)
        theory = draughts_theory(self.book, self.naming, depth)
        return Case(theory, case.position, self._move(event, depth), case.rival, case.witness)

    def leads_to(self, case: Case, after: State, deadline: Deadline) -> bool:
        """Is `after` among the positions that the solver finds the move to lead to?"""
        names = ("next.own", "next.enemy", "next.kings")
        theory = case.theory
        with solving(theory, [*case.position, *case.rival, *case.move], deadline) as solver:
            while solver.allows(*map(switch, theory.rules)):
                found = [solver.value(name) for name in names]
                if found == [after.enemy, after.own, after.kings]:
                    return True
                same = (equal(name, theory.mask(v)) for name, v in zip(names, found, strict=True))
                solver.add([f"(assert {not_(all_of(*same))})"])
        return False

    def _position(self, board: State) -> list[str]:
        values: dict[str, str | int | bool] = {
            "white": squares(self.naming, board.white),
            "black": squares(self.naming, board.black),
            "kings": squares(self.naming, board.kings),
            "white-to-move": board.turn == 0,
        }
        if self.book.traits.king_move_limit:
            king, run = board.run_of(board.turn)
            values["busy-king"] = square(self.naming, king)
            values["quiet-moves"] = bits(run, 16)
        return facts(values)

    def _move(self, written: Written, depth: int) -> list[str]:
        start, *vias, end = (square(self.naming, self.naming.cells[c]) for c in written.squares)
        ends = facts({"from": start, "to": end})
        if not vias:
            return ends
        path = implies("is-capture", _passes(vias, depth))
        return [*ends, f"(assert {all_of(not_('is-step'), path)})"]

    def _best(self, solver: Solver, theory: Theory, depth: int, is_canonical: bool) -> list[int]:
        """A best capture: its start, then the victim, direction and landings of each jump.

        A shared solver's models depend on what it was asked before. A canonical one does not.
        """
        jumps = [[f"rival.{n}.{part}" for part in _JUMP] for n in range(1, depth + 1)]
        width = int(theory.sorts["rival.rank"].split()[-1].rstrip(")"))
        solver.add(["(assert (and rival.1.jumps rival.complete))"])
        assert solver.allows()

        def chain() -> list[int]:
            values = [solver.value("rival.start")]
            for jump in jumps:
                if not solver.value(jump[0]):
                    break
                values += map(solver.value, jump)
            return values

        is_better = True
        while is_better:
            best, rank = chain(), bits(solver.value("rival.rank"), width)
            with solver.given([f"(assert (bvugt rival.rank {rank}))"]):
                is_better = solver.allows(keep_model=True)
        if not is_canonical:
            return best
        mask = f"(_ bv{{}} {theory.width})"
        solver.add([f"(assert (= rival.rank {rank}))"])
        solver.least("rival.start", "bvule", mask)
        for victim, way, _ in jumps:
            if not solver.least(victim, "bvule", mask):
                break
            solver.least(way, "bvule", "(_ bv{} 3)")
        assert solver.allows()
        return chain()

    def _pinned(self, chain: list[int]) -> tuple[list[str], str]:
        """A capture that the solver found, as assertions and as a written move."""
        naming = self.naming
        path, landings = [], cells_of(chain[0])
        values: dict[str, str | int | bool] = {"rival.start": squares(naming, chain[0])}
        for number, at in enumerate(range(1, len(chain), len(_JUMP)), 1):
            taken, way, reached = chain[at : at + len(_JUMP)]
            values[f"rival.{number}.victim"] = squares(naming, taken)
            values[f"rival.{number}.way"] = bits(way, 3)
            victim = taken.bit_length() - 1
            path.append(next(cell for cell in landings if victim in naming.grid.ray(cell, way)))
            landings = [cell for cell in naming.grid.ray(victim, way) if reached >> cell & 1]
        return facts(values), "x".join(map(naming.name, [*path, landings[0]]))


def _passes(vias: list[str], depth: int) -> str:
    """The squares lie, in order, on the landings of jumps that are not the last."""
    if len(vias) >= depth:
        return "false"
    lets = []
    for number in range(1, depth):
        bindings = []
        for seen, via in enumerate(vias, 1):
            here = all_of(meets(via, f"played.{number}.landing"), f"played.{number + 1}.jumps")
            now = all_of(f"seen{seen - 1}" if seen > 1 else "true", here)
            bindings.append(f"(seen{seen} {any_of(f'seen{seen}', now)})")
        lets.append(f"(let ({' '.join(bindings)})")
    none = " ".join(f"(seen{seen} false)" for seen in range(1, len(vias) + 1))
    return f"(let ({none}) {' '.join(lets)} seen{len(vias)}{')' * depth}"


statement = DraughtsStatement
