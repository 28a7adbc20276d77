"""Two formal statements in one theory, to ask Z3 where they differ.

Both get the same position, the same written move, the same reading of it and the same rival move.
So if Z3 finds no difference, there is none. But one that it finds may not be real: the first book
may refuse the move for another rival, or the second allow it by another reading.
"""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import product

from referee.model.diff import ExampleKind
from referee.proof.smt import (
    End,
    Facts,
    Theory,
    all_of,
    any_of,
    equal,
    following,
    not_,
)
from referee.proof.solver import Solver
from referee.proof.survey import Survey
from referee.rules.book import NOTHING

Renaming = Callable[[str], str]
_WORD = re.compile(r"[^\s()]+")


class TheoryMerger:
    """Copies the definitions of several theories into one.

    A term that two of them share gets one name. Z3 then need not prove that it equals itself.
    """

    def __init__(self, first: Theory) -> None:
        self.theory = Theory(first.logic)
        self.theory.naming, self.theory.width = first.naming, first.width
        for line in first.shared:
            self.theory.share(line)
        self._names: dict[tuple[str, str, str], str] = {}

    def add(self, source: Theory, bound: Mapping[str, str] = NOTHING) -> Renaming:
        """Copies the definitions of `source`, and returns the function that renames its terms.

        `bound` gives terms for some of its variables. The others are shared by name.
        """
        t, names = self.theory, dict(bound)

        def renamed(term: str) -> str:
            return _WORD.sub(lambda word: names.get(word[0], word[0]), term)

        for name in source.inputs:
            if name not in bound and name not in t.sorts:
                (t.add_state if name in source.states else t.add_variable)(name, source.sorts[name])
        for name, sort, value, parameters in source.definitions:
            term, fresh = (sort, renamed(value), parameters), f"{name}~{len(self._names)}"
            names[name] = self._names.setdefault(term, fresh)
            if names[name] != fresh:
                continue
            if name in source.equations:
                t.define_result(fresh, sort, term[1], renamed(source.equations[name]))
            else:
                t.define(fresh, *term)
        return renamed


def claim_legal(theory: Theory) -> str:
    """Returns the claim that the theory's move meets every requirement and every rule."""
    return all_of(*theory.requirements, *theory.rules.values())


class MoveComparison:
    """One shape of move under two books, in the positions where our book allows it.

    `claims` has the ways in which their book may differ. It refuses the move; or the move has
    another effect, leading elsewhere or ending only their game; or the move gives another result.
    """

    def __init__(self, ours: Survey, theirs: Survey, our_move: Theory, their_move: Theory) -> None:
        merger = TheoryMerger(our_move)
        self._theory = t = merger.theory
        self._ours, in_theirs = merger.add(our_move), merger.add(their_move)
        t.require(self._ours(all_of(ours.premise, our_move.applies, claim_legal(our_move))))
        t.require(in_theirs(all_of(theirs.premise, their_move.applies)))
        for rival in ours.rivals if our_move.rivals else ():
            terms = {name: our_move.write_value(name, value) for name, value in rival.items()}
            t.require(merger.add(our_move, terms)(claim_legal(our_move)))

        shared = [following(name) for name in our_move.states if name in their_move.states]
        pairs = {self._ours(name): in_theirs(name) for name in shared}
        wishes = [*map(self._ours, ours.plain), *map(in_theirs, theirs.plain)]
        self.plain = list(dict.fromkeys(wishes))
        our_ends = _list_ends_after(merger, ours.statement.positions, self._ours)
        their_ends = _list_ends_after(merger, theirs.statement.positions, in_theirs)
        we_end, they_end = (any_of(*(end.name for end in ends)) for ends in (our_ends, their_ends))
        clashes = (
            all_of(our_end.name, their_end.name)
            for our_end, their_end in product(our_ends, their_ends)
            if our_end.winner != their_end.winner
        )
        moves_otherwise = (not_(equal(a, b)) for a, b in pairs.items())
        they_allow = in_theirs(claim_legal(their_move))
        self.claims: dict[ExampleKind, str] = {
            "move": not_(they_allow),
            "effect": all_of(they_allow, any_of(*moves_otherwise, all_of(they_end, not_(we_end)))),
            "result": all_of(they_allow, any_of(*clashes)),
        }

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self._theory, shares_context=True, starts_afresh=True)

    def find(self, claim: str, narrowed: str = "true") -> Facts | None:
        """Returns a position where the claim holds, or None. `narrowed` is in our book's terms."""
        names = self._theory.states
        values = self._solver.find(all_of(claim, self._ours(narrowed)), names)
        return None if values is None else dict(zip(names, values, strict=True))

    def claim_position(self, position: Facts) -> str:
        t = self._theory
        return all_of(
            *(equal(name, t.write_value(name, value)) for name, value in position.items())
        )


def _list_ends_after(merger: TheoryMerger, positions: Theory, in_move: Renaming) -> list[End]:
    """Returns the endings of the position after the move. At most one of them holds."""
    after = merger.add(positions, {name: in_move(following(name)) for name in positions.states})
    claims = [after(end.name) for end in positions.ends]
    return [
        end._replace(name=all_of(claims[place], not_(any_of(*claims[:place]))))
        for place, end in enumerate(positions.ends)
    ]
