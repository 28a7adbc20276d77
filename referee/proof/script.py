"""Writes a certificate: one SMT-LIB script that repeats all that Z3 checked in a game.

`Functions` turns each theory into a function. `Script` turns each step into a check that calls one,
and asserts that some check fails. So `unsat` proves every check, and contradictory checks give
`sat` instead of proving anything.
"""

import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Final

from referee.proof.answers import Answer, list_assignments, list_open_variables
from referee.proof.breaches import Breach, find_breach, find_hidden_breach
from referee.proof.game_prover import Counted, ProvedPly, ProvedSetUp, list_reached
from referee.proof.puzzles import PuzzleScript
from referee.proof.smt import (
    BOOL,
    NOWHERE,
    SQUARES,
    Definition,
    End,
    Facts,
    Theory,
    all_of,
    among,
    any_of,
    equal,
    following,
    if_,
    not_,
)
from referee.proof.statement import Case

VEIL: Final = "no-square"
QUOTE: Final = ";| "
_QUESTION: Final = "; The question: does any of the checks fail?"
_NAME: Final = re.compile(r"[^\s()]+")
_NUMBER: Final = re.compile(r"\(_ bv\d+ \d+\)")
_WHY_VEILED: Final = (
    f"The parameter {VEIL} is always the empty set. It keeps the masks of go-X from a solver until "
    "the function is called: cvc5 would otherwise spend minutes cutting each term along them."
)


def write_comments(*paragraphs: str) -> list[str]:
    """Returns SMT-LIB comment lines, escaped to ASCII so that a user's text cannot end one."""
    wrapper = textwrap.TextWrapper(98, break_long_words=False, break_on_hyphens=False)
    return [f"; {line}" for text in paragraphs for line in wrapper.wrap(_escape_text(text))]


def quote_text(text: str) -> list[str]:
    """Returns a text as comment lines that begin with `QUOTE`, and can be restored exactly."""
    return [QUOTE + _escape_text(line) for line in text.split("\n")]


def _escape_text(text: str) -> str:
    return text.encode("unicode_escape").decode()


class Functions:
    """The theories as SMT-LIB functions, in `lines`. `explain` gives a rule's wording, if any.

    For cvc5's sake, some functions take `VEIL` as an extra first argument: see `_WHY_VEILED`.
    """

    def __init__(self, explain: Callable[[str], str | None]) -> None:
        self.lines: list[str] = []
        self._explain = explain
        self._shared: set[str | Definition] = set()
        self._veiled: dict[str, str] = {}
        self._relations: dict[tuple[Theory, tuple[str, ...]], str] = {}
        self._count = 0

    def call(self, function: str, arguments: Sequence[str], veil: str = NOWHERE) -> str:
        """Returns the term that calls one of the functions, with the veil if they take one."""
        first = [function, veil] if self._veiled else [function]
        return f"({' '.join([*first, *arguments])})"

    def define_relation(self, theory: Theory, waived: tuple[str, ...] = ()) -> str:
        """Defines a function for whether a move is legal and leads to a position. Returns its name.

        The function's arguments are the theory's variables, the position after the move, and the
        value to return if the theory does not apply.
        """
        if (theory, waived) not in self._relations:
            claim, extra = self._claim_leads(theory, waived), _list_extra_parameters(theory)
            self._relations[theory, waived] = self.define(theory, theory.title, claim, extra)
        return self._relations[theory, waived]

    def inline_relation(
        self, theory: Theory, waived: tuple[str, ...], arguments: Sequence[str]
    ) -> tuple[list[str], str]:
        """Writes a call of the relation out in full.

        Returns the lines that it needs, and the claim. A solver searches this much faster, since
        each result has a name and an equation.
        """
        self._share(theory)
        self._count += 1
        claim = self._claim_leads(theory, waived)
        variables = [
            *((n, theory.sorts[n]) for n in theory.inputs),
            *_list_extra_parameters(theory),
        ]
        needed = _find_needed(theory, claim)
        names = {name: f"{name} {NOWHERE}" for name in self._veiled}
        names |= {n: f"{n}/{self._count}" for n in (*dict(variables), *theory.sorts)}
        lines = [
            str(Definition(names[name], sort, argument))
            for (name, sort), argument in zip(variables, arguments, strict=True)
        ]
        for term, sort, value, parameters in theory.definitions:
            if term in theory.equations and term in needed:
                equation = _substitute_names(theory.equations[term], names)
                lines.append(f"(declare-const {names[term]} {sort}) (assert {equation})")
            elif term in needed:
                parts = (_substitute_names(part, names) for part in (value, parameters))
                lines.append(str(Definition(names[term], sort, *parts)))
        code = (line for line in claim.splitlines() if not line.lstrip().startswith(";"))
        return lines, _substitute_names("".join(code), names)

    def _claim_leads(self, theory: Theory, waived: tuple[str, ...]) -> str:
        """Returns the claim that, if the theory applies, a legal move leads to `after.*`."""
        parts = []
        for rule, claim in theory.rules.items():
            if rule not in waived:
                words = write_comments(f"{rule}: {self._explain(rule) or 'see the rule book'}")
                parts.append("\n  ".join(["", *words, claim]))
        parts += [f"\n  {equal(following(name), f'after.{name}')}" for name in theory.states]
        return all_of(*theory.requirements, if_(theory.applies, all_of(*parts), "otherwise"))

    def define(
        self, theory: Theory, title: str, claim: str, extra: Sequence[tuple[str, str]] = ()
    ) -> str:
        """Defines a claim as a function of the theory's variables, and returns its name.

        The definitions that it needs are bound by `let`. One with parameters cannot be, so it
        becomes a function of its own, with the names that it uses as extra parameters.
        """
        self._share(theory)
        self._count += 1
        name, calls, needed = (
            f"{title}.{self._count}",
            dict(self._veiled),
            _find_needed(theory, claim),
        )
        variables = [*((n, theory.sorts[n]) for n in theory.inputs), *extra]
        if calls:
            variables.insert(0, (VEIL, SQUARES))
        local, body, lets = dict(variables), [], 0
        self.lines.append("")
        for place, (term, sort, value, parameters) in enumerate(theory.definitions):
            if place in theory.comments:
                body.append(f"  ; {theory.comments[place]}")
            if term not in needed:
                continue
            value = _substitute_names(value, calls)
            if parameters:
                free = set(_NAME.findall(value)) - set(_NAME.findall(parameters))
                used = [n for n in local if n in free]
                calls[term] = " ".join([f"{name}.{term}", *used])
                parameters = " ".join([*(f"({n} {local[n]})" for n in used), parameters])
                self.lines.append(str(Definition(f"{name}.{term}", sort, value, parameters)))
            else:
                local[term] = sort
                body.append(f"  (let (({term} {value}))")
                lets += 1
        head = f"(define-fun {name} ({' '.join(f'({n} {sort})' for n, sort in variables)}) {BOOL}"
        self.lines += [head, *body, f"  {_substitute_names(claim, calls)}{')' * (lets + 1)}"]
        return name

    def _share(self, theory: Theory) -> None:
        """Adds those of a theory's shared lines that are new, with the veil where it is needed."""
        for line in theory.shared:
            if line in self._shared:
                continue
            self._shared.add(line)
            if isinstance(line, Definition):
                value = _substitute_names(line.value, self._veiled)
                if line.name.startswith("go-"):
                    value = _NUMBER.sub(rf"(bvxor {VEIL} \g<0>)", value)
                if value != line.value:
                    self.lines += [] if self._veiled else write_comments(_WHY_VEILED)
                    self._veiled[line.name] = f"{line.name} {VEIL}"
                    line = line._replace(
                        value=value, parameters=f"({VEIL} {SQUARES}) {line.parameters}"
                    )
            self.lines.append(str(line))


def _list_extra_parameters(theory: Theory) -> list[tuple[str, str]]:
    return [*((f"after.{name}", theory.sorts[name]) for name in theory.states), ("otherwise", BOOL)]


def _find_needed(theory: Theory, claim: str) -> set[str]:
    """Returns the names on which a claim depends, directly or through definitions."""
    names = set(_NAME.findall(claim))
    for definition in reversed(theory.definitions):
        if definition.name in names:
            names.update(_NAME.findall(definition.value))
    return names


def _substitute_names(term: str, calls: dict[str, str]) -> str:
    """Returns the term with each name in `calls` replaced."""
    return _NAME.sub(lambda word: calls.get(word[0], word[0]), term)


class Script:
    """A certificate, built step by step. `explain` gives a rule's wording, if it has any."""

    def __init__(self, positions: Theory, explain: Callable[[str], str | None]) -> None:
        self._positions = positions
        self._functions = Functions(explain)
        self._game: list[str] = []
        self._checks: list[str] = []
        self._last_move: list[str] = []
        # For each step, the term that stands for each variable's value after it.
        self._named: list[dict[tuple[str, int], str]] = [{}]

    def text(self, heading: Sequence[str]) -> str:
        """Returns the whole certificate, which begins with the comment lines of `heading`."""
        failure = "\n  ".join(
            textwrap.wrap(not_(all_of(*self._checks)), 98, break_on_hyphens=False)
        )
        lines = [
            *heading,
            f"(set-logic {self._positions.logic})",
            *self._functions.lines,
            *self._game,
            "",
            _QUESTION,
            f"(assert {failure})",
            *self._last_move,
            "",
            "(check-sat)",
        ]
        return "\n".join(lines) + "\n"

    def set_up(self, step: ProvedSetUp, words: str) -> None:
        """Checks that the position is the one that the set-up's text describes."""
        theory = self._positions
        self._begin_step(words, step.position)
        claim = all_of(*step.claims, *theory.requirements)
        self._check(
            self._functions.call(
                self._functions.define(theory, "set-up", claim), self._name_position(step.position)
            )
        )

    def play(self, step: ProvedPly, words: str) -> None:
        """Checks that the move leads to the next position, and only to those that Z3 found."""
        position, answer = step.position or {}, step.answers[0]
        self._begin_step(words, position)
        choices = next(s.choices for s in answer.successors if s.position == position)
        theory = answer.case.theory
        given = {
            name: theory.write_value(name, v) for name, v in {**answer.case.move, **choices}.items()
        }
        rivals = {name: self._declare_unknown(theory, name) for name in theory.rivals}
        options = _claim_options(answer.case, given)
        claims = [
            *options,
            self._claim_leads(answer, given | rivals, self._name_position(position), "false"),
        ]
        for other in step.answers if step.is_regular else ():
            if other is not answer or choices:
                claims.append(self._claim_leads_only_to(other, list_reached(step.answers)))
        self._check(all_of(*claims))

    def refuse(self, step: ProvedPly, rule: str, words: str) -> None:
        """Checks that the move is illegal, and that `rule` is the reason.

        The move goes last in the script, to be easy to edit.
        """
        self._begin_step(words, {})
        case = step.answers[0].case
        self._game += [f"(declare-const {name} {case.theory.sorts[name]})" for name in case.move]
        if case.theory.width:
            self._game.append(f"(declare-const {VEIL} {SQUARES}) (assert (= {VEIL} {NOWHERE}))")
        self._last_move = ["", *write_comments(words), *case.theory.assertions(case.move)]
        breach = find_breach(step.answers[0], rule)
        blamed = [other for other in case.theory.rules if other not in breach.case.waived]
        is_whole = breach.case.options == case.options
        move = "the move" if is_whole else "the move, from one of the squares that it may mean,"
        self._game += write_comments(f"No reading of {move} obeys {' and '.join(blamed) or rule}.")
        self._check(self._claim_illegal(breach.case))
        obeyed = ", ".join(breach.obeyed) or "none"
        self._game += write_comments(
            f"{rule} is the reason: one reading obeys these rules: {obeyed}."
        )
        self._check(self._claim_obeyed(breach))
        # The first check has covered the engine's position, unless it took only one start square.
        others = step.answers[1:] if is_whole else step.answers
        if others:
            self._game += write_comments(
                "The move is illegal in every position that the game may be in."
            )
            self._check(all_of(*(self._claim_illegal(answer.case) for answer in others)))

    def _claim_illegal(self, case: Case) -> str:
        """Returns the claim that no reading of the move is legal.

        If there are few readings, they are checked one by one, which is quicker.
        """
        cases = [case]
        if readings := list_assignments(case):
            cases = [case._replace(move={**case.move, **one}, options={}) for one in readings]
        return all_of(*(self._claim_leads_only_to(Answer(one), [], case.move) for one in cases))

    def _claim_obeyed(self, breach: Breach) -> str:
        """Returns the claim that the breach's reading of the move obeys its `obeyed` rules."""
        case, theory = breach.case, breach.case.theory
        given = self._name_previous_position(case) | {name: name for name in case.move}
        given |= {name: theory.write_value(name, value) for name, value in breach.reading.items()}
        given |= {name: self._declare_unknown(theory, name) for name in theory.rivals}
        rules = (theory.rules[rule] for rule in breach.obeyed)
        claim = all_of(*theory.requirements, theory.applies, *rules)
        function = self._functions.define(theory, "obeys", claim)
        obeys = self._functions.call(function, [given[name] for name in theory.inputs], VEIL)
        return all_of(*_claim_options(case, given), obeys)

    def end(self, position: Facts, end: End | None, words: str) -> None:
        """Checks that `end` is the first ending that holds or, if it is None, that none does."""
        theory = self._positions
        self._game += ["", *write_comments(words)]
        earlier = theory.ends if end is None else theory.ends[: theory.ends.index(end)]
        claim = all_of(
            *(not_(other.name) for other in earlier), "true" if end is None else end.name
        )
        self._check(
            self._functions.call(
                self._functions.define(theory, "ending", claim), self._name_position(position)
            )
        )

    def count(self, counted: Sequence[Counted], words: str) -> None:
        """Checks the draw counts at each step, and which draw rules the last step meets."""
        self._game += ["", *write_comments("The draw rules, from one position to the next.")]
        earlier: dict[str, str] = {}
        for steps, case, counts, _ in counted:
            theory = case.theory
            given = {
                name: earlier.get(name, theory.write_value(name, case.position.get(name, 0)))
                for name in theory.states
            }
            for name, value in case.move.items():
                part = name.removeprefix(following(""))
                named = self._named[steps - 1 if part == name else steps]
                given[name] = named.get((part, value), theory.write_value(name, value))
            earlier = self._define(theory, {n: v for n, v in counts.items() if v}, steps)
            after = [earlier.get(name, theory.write_value(name, 0)) for name in theory.states]
            arguments = [given[name] for name in theory.inputs]
            self._check(
                self._functions.call(
                    self._functions.define_relation(theory), [*arguments, *after, "false"]
                )
            )
        self._game += ["", *write_comments(words)]
        met = (end.name if end.rule in counted[-1].met else not_(end.name) for end in theory.ends)
        self._check(
            self._functions.call(self._functions.define(theory, "claim", all_of(*met)), arguments)
        )

    def _begin_step(self, words: str, position: Facts) -> None:
        self._game += ["", *write_comments(words)]
        names = self._define(self._positions, position, len(self._named))
        self._named.append({(name, position[name]): term for name, term in names.items()})

    def _define(self, theory: Theory, values: Facts, step: int) -> dict[str, str]:
        names = {name: f"{name}@{step}" for name in values}
        self._game += [
            f"(define-fun {names[name]} () {theory.sorts[name]} {theory.write_value(name, value)})"
            for name, value in values.items()
        ]
        return names

    def _name_position(self, position: Facts) -> list[str]:
        return [self._named[-1][name, position[name]] for name in self._positions.states]

    def _name_previous_position(self, case: Case) -> dict[str, str]:
        """Returns the terms for the position in which the present step's move is played."""
        return {
            name: self._named[-2].get((name, value), case.theory.write_value(name, value))
            for name, value in case.position.items()
        }

    def _declare_unknown(self, theory: Theory, name: str) -> str:
        """Declares a fresh constant, so that a check must hold for every value of it."""
        term = f"any.{name}@{len(self._game)}"
        self._game.append(f"(declare-const {term} {theory.sorts[name]})")
        return term

    def _claim_leads(
        self,
        answer: Answer,
        given: Mapping[str, str],
        after: Sequence[str],
        otherwise: str,
        veil: str = NOWHERE,
    ) -> str:
        """Returns the claim that the move, with the `given` terms, leads to `after`."""
        theory, before = answer.case.theory, self._name_previous_position(answer.case)
        arguments = [{**before, **given}[name] for name in theory.inputs]
        later = dict(zip(self._positions.states, after, strict=True))
        arguments += [*(later[name] for name in theory.states), otherwise]
        if list_assignments(answer.case) is not None:
            relation = self._functions.define_relation(theory, answer.case.waived)
            return self._functions.call(relation, arguments, veil)
        lines, claim = self._functions.inline_relation(theory, answer.case.waived, arguments)
        self._game += [f"; The rules for a search ({theory.title}), written out.", *lines]
        return claim

    def _claim_leads_only_to(
        self, answer: Answer, ends: Sequence[Facts], declared: Iterable[str] = ()
    ) -> str:
        """Returns the claim that the move leads to no position but `ends`."""
        case, theory = answer.case, answer.case.theory
        values = {**dict.fromkeys(theory.rivals, 0), **case.rival, **case.move}
        given = {name: theory.write_value(name, value) for name, value in values.items()}
        given |= {name: name for name in declared if name in case.move}
        given |= {name: self._declare_unknown(theory, name) for name in list_open_variables(case)}
        after = {
            name: self._declare_unknown(theory, following(name)) for name in self._positions.states
        }
        is_known = (
            all_of(*(equal(after[name], theory.write_value(name, v)) for name, v in end.items()))
            for end in ends
        )
        leads = self._claim_leads(
            answer, given, list(after.values()), "true", VEIL if declared else NOWHERE
        )
        return any_of(not_(all_of(*_claim_options(case, given), leads)), *is_known)

    def _check(self, claim: str) -> None:
        name = f"check{len(self._checks) + 1}"
        self._checks.append(name)
        self._game.append(f"(define-fun {name} () {BOOL} {claim})")


def _claim_options(case: Case, terms: Mapping[str, str]) -> list[str]:
    theory = case.theory
    return [
        among(terms[name], (theory.write_value(name, value) for value in values))
        for name, values in case.options.items()
    ]


def write_puzzle_certificate(puzzle: PuzzleScript, rule: str, heading: Sequence[str]) -> str:
    """Returns the certificate of a game with hidden facts, whose last line breaks `rule`.

    The theory's requirements become a definition, so that an example must be shown to meet them.
    """
    theory = puzzle.theory
    asserted = {f"(assert {claim})" for claim in theory.requirements}
    lines = [*heading, f"(set-logic {theory.logic})"]
    lines += (line for line in theory.lines if line not in asserted)
    lines += [
        "",
        *write_comments("What holds of the hidden facts, and what each line asks of them."),
    ]
    lines.append(
        str(Definition("requirements", BOOL, "\n  ".join(["(and", *theory.requirements]) + ")"))
    )
    impossible, examples = find_hidden_breach(puzzle, rule)
    failures = [
        (f"No choice of the hidden facts avoids {rule}.", all_of("requirements", impossible))
    ]
    for words, claim, world in examples:
        chosen = (equal(name, theory.write_value(name, value)) for name, value in world.items())
        failure = all_of(*chosen, not_(all_of("requirements", claim)))
        failures.append((f"With this choice, {words}.", failure))
    names = [f"check{number}-fails" for number in range(1, len(failures) + 1)]
    for name, (words, failure) in zip(names, failures, strict=True):
        lines += ["", *write_comments(words), str(Definition(name, BOOL, failure))]
    lines += ["", _QUESTION, f"(assert {any_of(*names)})", "", "(check-sat)"]
    return "\n".join(lines) + "\n"
