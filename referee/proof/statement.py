"""The interface of a family's formal statement, and the properties that `verify` proves."""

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

    `options` has the possible values of a variable that the move leaves open. `rival` is a move
    that Z3 found in the position, for rules that compare with "any other move". `premise` is a rule
    that the others build on, and is reported only if no other is broken. `waived` rules are not
    applied. `stands_alone` is false if the case relies on earlier answers, which a certificate
    cannot do.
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
    # The values that Z3 has found for the theory's `hints`.
    hints: Facts = NOTHING


class Statement(ABC):
    """The rules of one game. A position is the values of the `state` variables of its theories."""

    @property
    @abstractmethod
    def positions(self) -> Theory:
        """The theory of a position alone: its variables, their constraints, and the endings."""

    @abstractmethod
    def facts(self, state: Any) -> Facts:
        """Returns an engine's state as facts. It must copy field for field, and derive nothing."""

    @abstractmethod
    def set_up(self, position: str | None, tags: Mapping[str, str]) -> Sequence[str]:
        """Returns the claims over `positions` that hold before the first move.

        `position` is the text of the set-up, or None for the usual start.
        """

    @abstractmethod
    def cases(self, position: Facts, move: Any) -> Iterator[Case]:
        """Yields the written move as a case of each theory to try.

        The first that applies is used.
        """

    def witness(self, case: Case) -> Words | str | None:
        """Returns what Z3 finds to explain its answer, such as the missed capture, or None."""
        return None

    def carried_out(self, position: Facts, move: Any) -> Iterator[Case]:
        """Yields a case for each way in which an illegal move can be left to stand."""
        return iter(())

    def read_first_counts(self, position: str | None) -> Facts:
        """Returns the draw counts that the text of a set-up gives."""
        return NOTHING

    def draws(self, counts: Facts, before: Facts | None, after: Facts) -> Iterator[Case]:
        """Yields one ply as cases of the draw rules. Each draw is an ending of their theory.

        A case's `position` is `counts`, and its `move` is the positions before and after the ply,
        the second under the names that `following` gives. At a set-up, `before` is None and
        `counts` is `read_first_counts`.
        """
        return iter(())


@frozen
class Property:
    """A claim about the rules: for every legal move, `premise` implies `claim`.

    A property with an `example` is expected to be false. That function writes the tags and moves of
    a counterexample.
    """

    words: str
    theory: Theory
    premise: str
    claim: str
    bound: str | None = None
    example: Callable[[Solver], str] | None = None


def read_square(naming: Naming, solver: Solver, name: str) -> str:
    """Returns the name of the one square that a variable holds in the solver's model."""
    return naming.name(solver.value(name).bit_length() - 1)


def claim_not_backward(t: Theory, naming: Naming, is_upward: bool) -> str:
    """Returns the claim that `to` is on no rank behind `from`."""
    grid = naming.grid
    rows = range(grid.ranks)
    behind = (grid.rank_mask(*(rows[:rank] if is_upward else rows[rank + 1 :])) for rank in rows)
    return all_of(
        *(
            implies(meets("from", t.mask(grid.rank_mask(rank))), not_(meets("to", t.mask(mask))))
            for rank, mask in zip(rows, behind, strict=True)
        )
    )
