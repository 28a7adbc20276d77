"""Writes theories as SMT-LIB functions, so that a script can apply one to many plies."""

import re
import textwrap
from collections.abc import Callable, Sequence
from typing import Final

from referee.proof.smt import (
    BOOL,
    NOWHERE,
    SQUARES,
    Definition,
    Theory,
    all_of,
    equal,
    following,
    if_,
)

VEIL: Final = "no-square"
_NAME: Final = re.compile(r"[^\s()]+")
_NUMBER: Final = re.compile(r"\(_ bv\d+ \d+\)")
_WHY_VEILED: Final = (
    f"The parameter {VEIL} is always the empty set. It keeps the masks of go-X from a solver until "
    "the function is called: cvc5 would otherwise spend minutes cutting each term along them."
)


def comments(*paragraphs: str) -> list[str]:
    """ASCII only, so that no name can end the comment."""
    wrapper = textwrap.TextWrapper(98, break_long_words=False, break_on_hyphens=False)
    texts = (text.encode("unicode_escape").decode() for text in paragraphs)
    return [f"; {line}" for text in texts for line in wrapper.wrap(text)]


class Functions:
    """`lines` define them. `explain` gives the words for a rule, if it has any."""

    def __init__(self, explain: Callable[[str], str | None]) -> None:
        self.lines: list[str] = []
        self._explain = explain
        self._shared: set[str | Definition] = set()
        self._veiled: dict[str, str] = {}
        self._relations: dict[tuple[Theory, tuple[str, ...]], str] = {}
        self._count = 0

    def call(self, function: str, arguments: Sequence[str], veil: str = NOWHERE) -> str:
        first = [function, veil] if self._veiled else [function]
        return f"({' '.join([*first, *arguments])})"

    def relation(self, theory: Theory, waived: tuple[str, ...] = ()) -> str:
        """A function of the theory's variables, then the position after, then `otherwise`."""
        if (theory, waived) not in self._relations:
            claim, extra = self._leads(theory, waived), _afterwards(theory)
            self._relations[theory, waived] = self.define(theory, theory.title, claim, extra)
        return self._relations[theory, waived]

    def instance(
        self, theory: Theory, waived: tuple[str, ...], arguments: Sequence[str]
    ) -> tuple[list[str], str]:
        """A call of the `relation` written out: its lines, and the claim.

        A solver searches this far sooner, since each result has a name and an equation.
        """
        self._share(theory)
        self._count += 1
        claim = self._leads(theory, waived)
        variables = [*((n, theory.sorts[n]) for n in theory.inputs), *_afterwards(theory)]
        needed = _needed(theory, claim)
        names = {name: f"{name} {NOWHERE}" for name in self._veiled}
        names |= {n: f"{n}/{self._count}" for n in (*dict(variables), *theory.sorts)}
        lines = [
            str(Definition(names[name], sort, argument))
            for (name, sort), argument in zip(variables, arguments, strict=True)
        ]
        for term, sort, value, parameters in theory.definitions:
            if term in theory.equations and term in needed:
                equation = _lifted(theory.equations[term], names)
                lines.append(f"(declare-const {names[term]} {sort}) (assert {equation})")
            elif term in needed:
                parts = (_lifted(part, names) for part in (value, parameters))
                lines.append(str(Definition(names[term], sort, *parts)))
        code = (line for line in claim.splitlines() if not line.lstrip().startswith(";"))
        return lines, _lifted("".join(code), names)

    def _leads(self, theory: Theory, waived: tuple[str, ...]) -> str:
        """The move obeys the rules and leads to `after.*`; `otherwise` where it cannot tell."""
        parts = []
        for rule, claim in theory.rules.items():
            if rule not in waived:
                words = comments(f"{rule}: {self._explain(rule) or 'see the rule book'}")
                parts.append("\n  ".join(["", *words, claim]))
        parts += [f"\n  {equal(following(name), f'after.{name}')}" for name in theory.states]
        return all_of(*theory.requirements, if_(theory.applies, all_of(*parts), "otherwise"))

    def define(
        self, theory: Theory, title: str, claim: str, extra: Sequence[tuple[str, str]] = ()
    ) -> str:
        """Defines a claim as a function of the theory's variables, and gives its name.

        The definitions that it needs are bound by `let`. One with parameters cannot be, so it
        stands alone, and takes what it uses as further ones.
        """
        self._share(theory)
        self._count += 1
        name, calls, needed = f"{title}.{self._count}", dict(self._veiled), _needed(theory, claim)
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
            value = _lifted(value, calls)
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
        self.lines += [head, *body, f"  {_lifted(claim, calls)}{')' * (lets + 1)}"]
        return name

    def _share(self, theory: Theory) -> None:
        for line in theory.shared:
            if line in self._shared:
                continue
            self._shared.add(line)
            if isinstance(line, Definition):
                value = _lifted(line.value, self._veiled)
                if line.name.startswith("go-"):
                    value = _NUMBER.sub(rf"(bvxor {VEIL} \g<0>)", value)
                if value != line.value:
                    self.lines += [] if self._veiled else comments(_WHY_VEILED)
                    self._veiled[line.name] = f"{line.name} {VEIL}"
                    line = line._replace(
                        value=value, parameters=f"({VEIL} {SQUARES}) {line.parameters}"
                    )
            self.lines.append(str(line))


def _afterwards(theory: Theory) -> list[tuple[str, str]]:
    return [*((f"after.{name}", theory.sorts[name]) for name in theory.states), ("otherwise", BOOL)]


def _needed(theory: Theory, claim: str) -> set[str]:
    names = set(_NAME.findall(claim))
    for definition in reversed(theory.definitions):
        if definition.name in names:
            names.update(_NAME.findall(definition.value))
    return names


def _lifted(term: str, calls: dict[str, str]) -> str:
    """With some names replaced, as by a function and its further arguments."""
    return _NAME.sub(lambda word: calls.get(word[0], word[0]), term)
