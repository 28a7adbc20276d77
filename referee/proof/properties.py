"""Claims about the rules, each over every position that a formal statement can describe."""

from collections.abc import Callable

from attrs import frozen

from referee.proof.smt import Theory, all_of, implies, meets, not_
from referee.proof.solver import Solver
from referee.rules.geometry import Naming


@frozen
class Property:
    """Every legal move of which `premise` holds also has `claim`.

    `example` writes a counterexample's tags and moves. A claim that has one is expected to fail.
    """

    words: str
    theory: Theory
    premise: str
    claim: str
    bound: str | None = None
    example: Callable[[Solver], str] | None = None


def square_in(naming: Naming, solver: Solver, name: str) -> str:
    """The name of the one square that a variable holds in the solver's model."""
    return naming.name(solver.value(name).bit_length() - 1)


def never_back(t: Theory, naming: Naming, is_upward: bool) -> str:
    """The claim that `to` is on no rank behind `from`."""
    grid = naming.grid
    rows = range(grid.ranks)
    behind = (grid.rank_mask(*(rows[:rank] if is_upward else rows[rank + 1 :])) for rank in rows)
    return all_of(
        *(
            implies(meets("from", t.mask(grid.rank_mask(rank))), not_(meets("to", t.mask(mask))))
            for rank, mask in zip(rows, behind, strict=True)
        )
    )
