"""Proofs that something never happens in a game that is played from the usual start."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from referee.proof.comparison import claim_legal
from referee.proof.smt import Theory, all_of, any_of, between, following, not_
from referee.proof.solver import Solver
from referee.proof.survey import Survey


class Reach:
    """Questions on what a game can reach from its usual start.

    Each method returns whether Z3 proves its claim, and raises `OutOfTime` at the deadline.
    """

    def __init__(self, survey: Survey, tags: Mapping[str, str]) -> None:
        self._survey = survey
        self._positions = survey.statement.positions
        self._start = all_of(*survey.statement.set_up(None, tags))
        self._is_won = any_of(*(end.name for end in self._positions.ends if end.winner is not None))

    def has_no_first_move(self) -> bool:
        moves = self._survey.moves
        has_move = any(_can_hold(t, all_of(self._start, claim_legal(t))) for t in moves)
        return not has_move and _can_hold(self._positions, self._start)

    def is_never_won(self) -> bool:
        return self._rules_out(self._invariant, self._is_won)

    def is_never_stuck(self) -> bool:
        premise, is_stuck = self._survey.premise, self._survey.is_stuck
        if is_stuck is None:
            return False
        claim = all_of(is_stuck, not_(self._is_won))
        # The invariant takes a question for each square, and is seldom needed.
        return self._rules_out(premise, claim) or self._rules_out(self._invariant, claim)

    def _rules_out(self, invariant: str, claim: str) -> bool:
        """Returns whether Z3 proves that the claim never holds together with the invariant.

        The invariant must also hold at the start, or the proof would be vacuous.
        """
        t, start = self._positions, self._start
        is_founded = _can_hold(t, start) and not _can_hold(t, all_of(start, not_(invariant)))
        return is_founded and not _can_hold(t, all_of(invariant, claim))

    @cached_property
    def _invariant(self) -> str:
        """The claim that the pieces stand on a set of squares that no legal move leads out of."""
        pieces = self._survey.squares
        if not pieces:
            return "true"
        squares = set(Solver(self._positions).find(self._start, pieces) or ())

        def stand_there(names: Sequence[str]) -> str:
            return all_of(*(_is_in(name, squares) for name in names))

        solvers = {t: Solver(t) for t in self._survey.moves}
        after = [following(piece) for piece in pieces]
        while True:
            leaves = all_of(stand_there(pieces), not_(stand_there(after)))
            found = (
                solver.find(all_of(leaves, claim_legal(t)), after) for t, solver in solvers.items()
            )
            further = next(filter(None, found), None)
            if further is None:
                return stand_there(pieces)
            squares.update(further)


def _is_in(name: str, squares: set[int]) -> str:
    """Returns the claim that a variable is one of these squares.

    The claim is written as ranges, since a long track would otherwise make each question slow.
    """
    firsts = sorted(square for square in squares if square - 1 not in squares)
    lasts = sorted(square for square in squares if square + 1 not in squares)
    return any_of(*(between(first, name, last) for first, last in zip(firsts, lasts, strict=True)))


def _can_hold(theory: Theory, claim: str) -> bool:
    return Solver(theory, shares_context=True, starts_afresh=True).find(claim) is not None
