"""Puts a draughts position and a written move to the rules."""

from itertools import count

from referee.games.draughts.board import Board
from referee.geometry import Naming, cells_of
from referee.notation.written import Written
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
from referee.rulebook import RuleBook

_DEPTH_STEP = 4


class DraughtsStatement:
    def __init__(self, book: RuleBook, naming: Naming) -> None:
        self.book = book
        self.naming = naming

    def case(self, state: Board, event: Written, deadline: Deadline, in_full: bool) -> Case:
        """The solver finds how long a chain can be, and then the capture that outranks all.

        With `in_full`, that capture is spelt out and pinned jump by jump, not just by its rank.
        """
        position = self._position(state)
        for depth in count(_DEPTH_STEP, _DEPTH_STEP):
            theory = draughts_theory(self.book, self.naming, depth)
            with solving(theory, position, deadline) as solver:
                if not solver.allows("rival.1.jumps"):
                    return Case(theory, position, self._move(event, depth), premise="illegal-move")
                if solver.allows(f"rival.{depth}.jumps"):
                    continue
                rival = [f"(assert (and rival.1.jumps rival.complete {self._best(solver, theory)}))"]
                witness = None
                if in_full:
                    solver.add(rival)
                    rival, witness = self._pinned(solver, theory, depth)
            return Case(theory, position, self._move(event, depth), rival, witness, "illegal-move")
        raise AssertionError

    def unbounded(self, state: Board, event: Written, case: Case) -> Case:
        """The same case with room for every enemy piece to be taken, so that it stands alone."""
        depth = max(_DEPTH_STEP, state.enemy.bit_count())
        theory = draughts_theory(self.book, self.naming, depth)
        return Case(theory, case.position, self._move(event, depth), case.rival, case.witness)

    def leads_to(self, case: Case, after: Board, deadline: Deadline) -> bool:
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

    def _position(self, board: Board) -> list[str]:
        values: dict[str, str | int | bool] = {
            "white": squares(self.naming, board.white),
            "black": squares(self.naming, board.black),
            "kings": squares(self.naming, board.kings),
            "white-to-move": board.turn == 0,
        }
        if self.book.spec["traits"]["king_move_limit"]:
            values["busy-king"] = square(self.naming, board.own_king)
            values["quiet-moves"] = bits(board.own_run, 16)
        return facts(values)

    def _move(self, written: Written, depth: int) -> list[str]:
        start, *vias, end = (square(self.naming, self.naming.cells[c]) for c in written.squares)
        ends = facts({"from": start, "to": end})
        if not vias:
            return ends
        path = implies("is-capture", _passes(vias, depth))
        return [*ends, f"(assert {all_of(not_('is-step'), path)})"]

    def _best(self, solver: Solver, theory: Theory) -> str:
        width = int(theory.sorts["rival.rank"].split()[-1].rstrip(")"))
        claim, best = "true", bits(0, width)
        while found := solver.find(claim, ["rival.rank"], "rival.1.jumps", "rival.complete"):
            best = bits(found[0], width)
            claim = f"(bvugt rival.rank {best})"
        return equal("rival.rank", best)

    def _pinned(self, solver: Solver, theory: Theory, depth: int) -> tuple[list[str], str]:
        """One best capture, always the same one, as assertions and as a written move."""
        naming, mask = self.naming, f"(_ bv{{}} {theory.width})"
        start = solver.least("rival.start", "bvule", mask).bit_length() - 1
        values: dict[str, str | int | bool] = {"rival.start": square(naming, start)}
        path, landings = [], [start]
        for number in range(1, depth + 1):
            name = f"rival.{number}"
            victim = solver.least(f"{name}.victim", "bvule", mask).bit_length() - 1
            values[f"{name}.victim"] = square(naming, victim)
            if victim < 0:
                break
            way = solver.least(f"{name}.way", "bvule", "(_ bv{} 3)")
            values[f"{name}.way"] = bits(way, 3)
            path.append(next(cell for cell in landings if victim in naming.grid.ray(cell, way)))
            assert solver.allows()
            reached = cells_of(solver.value(f"{name}.landing"))
            landings = [cell for cell in naming.grid.ray(victim, way) if cell in reached]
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
