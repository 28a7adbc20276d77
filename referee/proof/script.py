"""What Z3 found on its way through a game, as one SMT-LIB script that checks it all again.

Each theory becomes one function. Each step becomes a check that calls it, and the script asserts
that some check fails: `unsat` therefore proves every one, and a contradiction proves nothing.
"""

import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence

from referee.proof.answers import Ruling, open_variables, readings_of
from referee.proof.following import Counted, Played, SetUp, reached_by
from referee.proof.functions import VEIL, Functions, comments
from referee.proof.smt import (
    BOOL,
    NOWHERE,
    SQUARES,
    End,
    Facts,
    Theory,
    all_of,
    among,
    any_of,
    equal,
    following,
    not_,
)


class Script:
    """`explain` gives the words for a rule, if it has any."""

    def __init__(self, positions: Theory, explain: Callable[[str], str | None]) -> None:
        self._positions = positions
        self._functions = Functions(explain)
        self._game: list[str] = []
        self._checks: list[str] = []
        self._last_move: list[str] = []
        # For each step, the term that stands for each variable's value after it.
        self._named: list[dict[tuple[str, int], str]] = [{}]

    def text(self, heading: Sequence[str]) -> str:
        failure = "\n  ".join(
            textwrap.wrap(not_(all_of(*self._checks)), 98, break_on_hyphens=False)
        )
        lines = [
            *comments(*heading),
            f"(set-logic {self._positions.logic})",
            *self._functions.lines,
            *self._game,
            "",
            "; The question: does any of the checks fail?",
            f"(assert {failure})",
            *self._last_move,
            "",
            "(check-sat)",
        ]
        return "\n".join(lines) + "\n"

    def set_up(self, step: SetUp, words: str) -> None:
        theory = self._positions
        self._begin(words, step.position)
        claim = all_of(*step.claims, *theory.requirements)
        self._check(
            self._functions.call(
                self._functions.define(theory, "set-up", claim), self._now(step.position)
            )
        )

    def play(self, step: Played, words: str) -> None:
        """The move leads to the next position, and to none but those that Z3 found."""
        position, ruling = step.position or {}, step.rulings[0]
        self._begin(words, position)
        choices = next(s.choices for s in ruling.successors if s.position == position)
        theory = ruling.case.theory
        given = {
            name: theory.written(name, v) for name, v in {**ruling.case.move, **choices}.items()
        }
        rivals = {name: self._unknown(theory, name) for name in theory.rivals}
        options = _within_options(ruling, given)
        claims = [*options, self._leads(ruling, given | rivals, self._now(position), "false")]
        for other in step.rulings if step.is_regular else ():
            if other is not ruling or choices:
                claims.append(self._only_to(other, reached_by(step.rulings)))
        self._check(all_of(*claims))

    def refuse(self, step: Played, words: str) -> None:
        """The move leads nowhere. It stands at the very end, where it is easily changed."""
        self._begin(words, {})
        case = step.rulings[0].case
        self._game += [f"(declare-const {name} {case.theory.sorts[name]})" for name in case.move]
        if case.theory.width:
            self._game.append(f"(declare-const {VEIL} {SQUARES}) (assert (= {VEIL} {NOWHERE}))")
        self._last_move = ["", *comments(words), *case.theory.assertions(case.move)]
        self._check(all_of(*(self._only_to(ruling, [], case.move) for ruling in step.rulings)))

    def end(self, position: Facts, end: End | None, words: str) -> None:
        theory = self._positions
        self._game += ["", *comments(words)]
        earlier = theory.ends if end is None else theory.ends[: theory.ends.index(end)]
        claim = all_of(
            *(not_(other.name) for other in earlier), "true" if end is None else end.name
        )
        self._check(
            self._functions.call(
                self._functions.define(theory, "ending", claim), self._now(position)
            )
        )

    def count(self, counted: Sequence[Counted], words: str) -> None:
        """The draw rules through all the steps, and which of them the last one meets."""
        self._game += ["", *comments("The draw rules, from one position to the next.")]
        earlier: dict[str, str] = {}
        for steps, case, counts, _ in counted:
            theory = case.theory
            given = {
                name: earlier.get(name, theory.written(name, case.position.get(name, 0)))
                for name in theory.states
            }
            for name, value in case.move.items():
                part = name.removeprefix(following(""))
                named = self._named[steps - 1 if part == name else steps]
                given[name] = named.get((part, value), theory.written(name, value))
            earlier = self._define(theory, {n: v for n, v in counts.items() if v}, steps)
            after = [earlier.get(name, theory.written(name, 0)) for name in theory.states]
            arguments = [given[name] for name in theory.inputs]
            self._check(
                self._functions.call(
                    self._functions.relation(theory), [*arguments, *after, "false"]
                )
            )
        self._game += ["", *comments(words)]
        met = (end.name if end.rule in counted[-1].met else not_(end.name) for end in theory.ends)
        self._check(
            self._functions.call(self._functions.define(theory, "claim", all_of(*met)), arguments)
        )

    def _begin(self, words: str, position: Facts) -> None:
        self._game += ["", *comments(words)]
        names = self._define(self._positions, position, len(self._named))
        self._named.append({(name, position[name]): term for name, term in names.items()})

    def _define(self, theory: Theory, values: Facts, step: int) -> dict[str, str]:
        names = {name: f"{name}@{step}" for name in values}
        self._game += [
            f"(define-fun {names[name]} () {theory.sorts[name]} {theory.written(name, value)})"
            for name, value in values.items()
        ]
        return names

    def _now(self, position: Facts) -> list[str]:
        return [self._named[-1][name, position[name]] for name in self._positions.states]

    def _unknown(self, theory: Theory, name: str) -> str:
        """A fresh constant: a check holds only if it does whatever the value."""
        term = f"any.{name}@{len(self._game)}"
        self._game.append(f"(declare-const {term} {theory.sorts[name]})")
        return term

    def _leads(
        self,
        ruling: Ruling,
        given: Mapping[str, str],
        after: Sequence[str],
        otherwise: str,
        veil: str = NOWHERE,
    ) -> str:
        theory, position = ruling.case.theory, ruling.case.position
        before = {
            name: self._named[-2].get((name, value), theory.written(name, value))
            for name, value in position.items()
        }
        arguments = [{**before, **given}[name] for name in theory.inputs]
        later = dict(zip(self._positions.states, after, strict=True))
        arguments += [*(later[name] for name in theory.states), otherwise]
        if readings_of(ruling.case) is not None:
            relation = self._functions.relation(theory, ruling.case.waived)
            return self._functions.call(relation, arguments, veil)
        lines, claim = self._functions.instance(theory, ruling.case.waived, arguments)
        self._game += [f"; The rules for a search ({theory.title}), written out.", *lines]
        return claim

    def _only_to(self, ruling: Ruling, ends: Sequence[Facts], declared: Iterable[str] = ()) -> str:
        case, theory = ruling.case, ruling.case.theory
        values = {**dict.fromkeys(theory.rivals, 0), **case.rival, **case.move}
        given = {name: theory.written(name, value) for name, value in values.items()}
        given |= {name: name for name in declared if name in case.move}
        given |= {name: self._unknown(theory, name) for name in open_variables(case)}
        after = {name: self._unknown(theory, following(name)) for name in self._positions.states}
        is_known = (
            all_of(*(equal(after[name], theory.written(name, v)) for name, v in end.items()))
            for end in ends
        )
        leads = self._leads(
            ruling, given, list(after.values()), "true", VEIL if declared else NOWHERE
        )
        return any_of(not_(all_of(*_within_options(ruling, given), leads)), *is_known)

    def _check(self, claim: str) -> None:
        name = f"check{len(self._checks) + 1}"
        self._checks.append(name)
        self._game.append(f"(define-fun {name} () {BOOL} {claim})")


def _within_options(ruling: Ruling, terms: Mapping[str, str]) -> list[str]:
    theory = ruling.case.theory
    return [
        among(terms[name], (theory.written(name, value) for value in values))
        for name, values in ruling.case.options.items()
    ]
