"""What a family's formal statement gives, so that Z3 can follow a whole game by it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import frozen

from referee.model.messages import Words
from referee.proof.smt import Facts, Theory, all_of, implies, meets, not_
from referee.proof.solver import Solver
from referee.rules.book import NOTHING
from referee.rules.geometry import Naming


class Case(NamedTuple):
    """One written move in one position, as values for the variables of a theory.

    `options` are the values that a variable may have, where the move leaves it open. `rival` is
    a move that Z3 has found in the position, to stand for "any other move" in a rule. `premise`
    is a rule that others build on, and so is no fault beside them. `waived` rules are not applied.
    A case `stands_alone` unless it rests on earlier answers, which a certificate cannot do.
    """

    theory: Theory
    position: Facts
    move: Facts
    rival: Facts = NOTHING
    options: Mapping[str, Sequence[int]] = NOTHING
    premise: str = ""
    waived: tuple[str, ...] = ()
    stands_alone: bool = True
    is_abbreviated: bool = False


class Statement(ABC):
    """The rules of one game. A position is the values of the `state` variables of its theories."""

    @property
    @abstractmethod
    def positions(self) -> Theory:
        """The `state` variables, with what it `require`s of them and each `ending`, but no move."""

    @abstractmethod
    def facts(self, state: Any) -> Facts:
        """The whole of an engine's state, field for field. It works nothing out."""

    @abstractmethod
    def set_up(self, position: str | None, tags: Mapping[str, str]) -> Sequence[str]:
        """Claims over `positions` that hold before the first move.

        `position` is the text of the set-up, or None for the usual start.
        """

    @abstractmethod
    def cases(self, position: Facts, move: Any) -> Iterator[Case]:
        """The written move, put to one theory after another until one `applies`."""

    def witness(self, case: Case) -> Words | str | None:
        """What Z3 finds beside the move that helps to explain a ruling on it."""
        return None

    def carried_out(self, position: Facts, move: Any) -> Iterator[Case]:
        """Each way in which an illegal move can be left to stand."""
        return iter(())

    def first_counts(self, position: str | None) -> Facts:
        """What the text of a set-up says of the counts of the draw rules."""
        return NOTHING

    def draws(self, counts: Facts, before: Facts | None, after: Facts) -> Iterator[Case]:
        """One ply, put to the draw rules, as in `cases`. A rule that is broken is a draw.

        Their positions are `counts`, or `first_counts` at a set-up, where `before` is None.
        Their move is the two positions, with the names of the second one `following`.
        """
        return iter(())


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
