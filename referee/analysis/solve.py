"""What follows from a position, with best play or by the dice. Each family solves what it can."""

from collections.abc import Sequence
from typing import Any, Protocol

from attrs import evolve

from referee.games.protocol import AnyRules, OwnRules
from referee.games.registry import family_module, has_module
from referee.judging.findings import outcome_of
from referee.model.messages import Citation, Message, Series, Words
from referee.model.solution import Solution, cannot_tell, merge_solutions


class SolvingHooks(Protocol[OwnRules]):
    """A family's `solving.py`, which it has if any of its positions can be solved."""

    def solve(self, rules: OwnRules, state: Any, /) -> Solution: ...


def solve_states(rules: AnyRules, states: Sequence[Any]) -> Solution:
    """Returns the solution that holds for all the `states` that the game may be in.

    The likeliest state comes first. Raises `OutOfTime` at the deadline.
    """
    solution = merge_solutions([_solve_state(rules, state) for state in states])
    if len(states) > 1 and solution.exact:
        always = Message("That holds for every start.")
        solution = evolve(solution, words=Series((solution.words, always)))
    return solution if states[0] is None else _add_draw(rules, states[0], solution)


def _solve_state(rules: AnyRules, state: Any) -> Solution:
    """Solves one state with its family's solver. `state` is None if hidden facts leave it open."""
    end = None if state is None else rules.ending(state)
    if end is not None:
        words = Message("The game is over: {detail}.", detail=end.detail)
        return Solution(exact=True, winner=end.winner, words=words)
    if not has_module(rules.book.engine, "solving"):
        return cannot_tell(Message("the players have choices, and this game has no solver"))
    hooks: SolvingHooks[AnyRules] = family_module(rules.book.engine, "solving")
    return hooks.solve(rules, state)


def _add_draw(rules: AnyRules, state: Any, solution: Solution) -> Solution:
    """Adds any draw that arises before the solution's line ends, since solvers ignore draws."""
    is_past = rules.first_draw(state) is not None
    for text in solution.line:
        move = rules.parse(text)
        state = next(s for exact, s in rules.successors(state, move) if rules.is_exact(move, exact))
    draw = rules.first_draw(state)
    if draw is None or draw.is_open:
        return solution
    facts = {"ply": draw.ply, "rule": draw.rule}
    when: Words = Message("But on this line a draw comes first, at ply {ply} ({rule}).", **facts)
    if is_past:
        when = Message("A draw has already arisen, at ply {ply} ({rule}).", **facts)
    words = Series((solution.words, when, Citation(rules.book.rules[draw.rule].statement)))
    return evolve(solution, draw=outcome_of(draw, 0), words=words)
