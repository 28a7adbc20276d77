"""What a certificate must show to prove that a move breaks one rule, and not just some rule.

Two things make the rule the reason. No reading of the move obeys it, together with any other rule
of Z3's core. And without it, some reading obeys those, and all the rules that take precedence.

Z3's answers only choose what the certificate checks. If the rule is not the reason, a check fails.
"""

from collections.abc import Collection
from typing import NamedTuple

from referee.proof.answers import Answer, answer_move, list_open_variables, narrow_answer
from referee.proof.puzzles import SET_UP, PuzzleScript
from referee.proof.smt import Facts, all_of
from referee.proof.solver import Solver
from referee.proof.statement import Case


class Breach(NamedTuple):
    """The evidence that a move breaks one rule.

    No reading of the move obeys the rules that `case` leaves in force, but `reading` obeys the
    `obeyed` ones.
    """

    case: Case
    obeyed: tuple[str, ...]
    reading: Facts


def find_breach(answer: Answer, rule: str) -> Breach:
    """Returns the evidence that `rule` is the reason why Z3 refused the move."""
    # Some start square of an abbreviated move always breaks the premise, which proves nothing.
    answer = answer if rule == answer.case.premise else narrow_answer(answer, rule)
    case, rules = answer.case, list(answer.case.theory.rules)
    blamed = {rule}
    if rule in answer.core:
        blamed.update(answer.core)
        # A core leaves out the rule that the others build on.
        if answer_move([_keep_rules(case, blamed)]).successors:
            blamed.add(case.premise)
    earlier = rules[: rules.index(rule)] if rule in rules else []
    obeyed = tuple(other for other in rules if other in {*earlier, *blamed} - {rule})
    found = answer_move([_keep_rules(case, obeyed)]).successors
    reading = found[0].choices if found else dict.fromkeys(list_open_variables(case), 0)
    return Breach(_keep_rules(case, blamed), obeyed, reading)


def _keep_rules(case: Case, rules: Collection[str]) -> Case:
    return case._replace(waived=tuple(rule for rule in case.theory.rules if rule not in rules))


class ExampleWorld(NamedTuple):
    """A choice of the hidden facts, in which `claim` is said to hold."""

    words: str
    claim: str
    world: Facts


def find_hidden_breach(puzzle: PuzzleScript, rule: str) -> tuple[str, list[ExampleWorld]]:
    """Returns the evidence that a puzzle's last line breaks `rule`.

    That is one claim that holds in no world, and an example for each claim that must hold in some.
    """
    theory, rules, names = puzzle.theory, puzzle.last_rules, list(puzzle.last_rules)
    solver = Solver(theory)

    def example(words: str, claim: str) -> ExampleWorld:
        values = solver.find(claim, theory.inputs) or [0] * len(theory.inputs)
        return ExampleWorld(words, claim, dict(zip(theory.inputs, values, strict=True)))

    *earlier_lines, _ = puzzle.lines
    examples = [example("the earlier lines are legal", all_of(SET_UP, *earlier_lines))]
    examples += (
        example(f"the last line obeys {other}", rules[other])
        for other in (names[: names.index(rule)] if rule in rules else names)
        if rules[other] != "true"
    )
    if rule == puzzle.general_rule:
        return all_of(SET_UP, *puzzle.lines), examples
    return rules.get(rule, "true"), examples
