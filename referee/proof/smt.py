"""Builds SMT-LIB text. It is all standard, since certificates use the same text as Z3 does.

`Theory` collects declarations and rules. The functions after it each write one term.
"""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from referee.rules.geometry import Grid, Naming

BOOL, INT, SQUARES = "Bool", "Int", "Squares"
NOWHERE = "nowhere"
_COMPASS = ("ne", "sw", "nw", "se", "n", "s", "e", "w")

# Values of variables. A bit-vector, such as a set of squares, is an int.
Facts = Mapping[str, int]


class Definition(NamedTuple):
    name: str
    sort: str
    value: str
    parameters: str = ""

    def __str__(self) -> str:
        return f"(define-fun {self.name} ({self.parameters}) {self.sort} {self.value})"


class End(NamedTuple):
    """A win or a deadlock, which holds if the Boolean `name` does.

    `winner` is a player's number.
    """

    name: str
    rule: str
    winner: int | None


class Theory:
    """Variables, definitions over them, and rules. A rule holds if its switch `rule.ID` is true.

    A theory that is meant for only some cases says in `applies` which they are. Its `hints` are
    definitions that Z3 evaluates along with the rules, to spare a witness its own question.
    """

    def __init__(self, logic: str, title: str = "move") -> None:
        self.logic = logic
        self.title = title
        self.lines: list[str] = []
        self.sorts: dict[str, str] = {}
        self.shared: list[str | Definition] = []
        self.inputs: list[str] = []
        self.states: list[str] = []
        self.rivals: list[str] = []
        self.definitions: list[Definition] = []
        self.equations: dict[str, str] = {}
        self.comments: dict[int, str] = {}
        self.requirements: list[str] = []
        self.rules: dict[str, str] = {}
        self.ends: list[End] = []
        self.hints: list[str] = []
        self.applies = "true"
        self.naming: Naming | None = None
        self.width = 0
        self._text = ""

    @property
    def text(self) -> str:
        self._text = self._text or "\n".join(self.lines)
        return self._text

    def with_assertions(self, assertions: Iterable[str]) -> "Theory":
        """Returns a copy of the theory with these assertions added."""
        theory = copy(self)
        theory.lines, theory._text = [*self.lines, *assertions], ""
        return theory

    def comment(self, words: str) -> None:
        self.comments[len(self.definitions)] = words
        self.lines.append(f"\n; {words}")

    def add_variable(self, name: str, sort: str) -> str:
        """Declares a part of the written move. If the move does not give it, the solver chooses."""
        self.inputs.append(name)
        return self._declare(name, sort)

    def add_state(self, name: str, sort: str) -> str:
        """Declares a part of the position.

        A theory of moves gives its next value by `define_next`.
        """
        self.states.append(name)
        return self.add_variable(name, sort)

    def add_rival(self, name: str, sort: str) -> str:
        """Declares a part of "any other move": the rules must hold whatever its value."""
        self.rivals.append(name)
        return self.add_variable(name, sort)

    def define(self, name: str, sort: str, value: str, parameters: str = "") -> str:
        """Defines a name for a term, and returns the name."""
        definition = Definition(name, sort, value, parameters)
        self.sorts[name] = sort
        self.definitions.append(definition)
        self.lines.append(str(definition))
        return name

    def define_result(self, name: str, sort: str, value: str, equation: str = "") -> str:
        """Adds a definition whose value can be read from a solver's model.

        If `equation` is given, the solver gets that instead. `value` must be its only solution.
        """
        self.definitions.append(Definition(name, sort, value))
        self._declare(name, sort)
        self.equations[name] = equation or equal(name, value)
        self.lines.append(f"(assert {self.equations[name]})")
        return name

    def define_next(self, state: str, value: str | int) -> str:
        """Defines the value of a part of the position after the move."""
        return self.define_result(following(state), self.sorts[state], literal(value))

    def require(self, claim: str) -> None:
        """Adds a constraint on every position or move. If it fails, the theory gives no answer."""
        self.requirements.append(claim)
        self.lines.append(f"(assert {claim})")

    def add_rule(self, rule: str, claim: str) -> None:
        """Adds a rule. Rules must be added in their order of precedence."""
        self.rules[rule] = claim
        self.lines.append(f"(assert {implies(self._declare(switch(rule), BOOL), claim)})")

    def add_ending(self, rule: str, claim: str, winner: int | None) -> str:
        """Adds a way for the game to end. The first one that holds counts."""
        name = self.define(f"end{len(self.ends)}.{rule}", BOOL, claim)
        self.ends.append(End(name, rule, winner))
        return name

    def share(self, line: str | Definition) -> None:
        """Adds a line that has no variables, and is the same in all the theories of one game."""
        self.shared.append(line)
        self.lines.append(str(line))

    def add_board(self, naming: Naming) -> None:
        """Adds the sort for sets of squares, a name for each square, and the functions on sets."""
        grid = naming.grid
        self.naming, self.width = naming, grid.size
        self.share("; A set of squares has one bit a square. go-X moves each square one step.")
        self.share(f"(define-sort {SQUARES} () (_ BitVec {grid.size}))")
        one, two = f"(s {SQUARES})", f"(a {SQUARES}) (b {SQUARES})"
        masks = {NOWHERE: 0, "board": grid.mask}
        masks |= {square(naming, cell): 1 << cell for cell in naming.in_order(grid.mask)}
        lowest_gone = f"(bvand s (bvsub s {self.mask(1)}))"
        for definition in (
            *(Definition(name, SQUARES, self.mask(mask)) for name, mask in masks.items()),
            *(
                Definition(f"go-{point}", SQUARES, self._write_step(grid, way), one)
                for way, point in enumerate(_COMPASS)
            ),
            Definition("meets", BOOL, f"(not (= (bvand a b) {NOWHERE}))", two),
            Definition("without", SQUARES, "(bvand a (bvnot b))", two),
            Definition("but-first", SQUARES, lowest_gone, one),
        ):
            self.share(definition)

    def mask(self, bits: int) -> str:
        return f"(_ bv{bits} {self.width})"

    def add_square(self, name: str) -> str:
        """Declares a variable that holds at most one square of the board."""
        self.require(at_most_one(self.add_variable(name, SQUARES)))
        return name

    def width_of(self, name: str) -> int:
        sort = self.sorts[name]
        return self.width if sort == SQUARES else int(sort.split()[-1].rstrip(")"))

    def write_value(self, name: str, value: int) -> str:
        """Returns the value of a variable, as a term."""
        sort = self.sorts[name]
        if sort == SQUARES and self.naming is not None and not value & ~self.naming.grid.mask:
            return squares(self.naming, value)
        if sort in (BOOL, INT):
            return literal(bool(value) if sort == BOOL else int(value))
        return bits(int(value), self.width_of(name))

    def assertions(self, values: Facts) -> list[str]:
        return [f"(assert (= {name} {self.write_value(name, v)}))" for name, v in values.items()]

    def _declare(self, name: str, sort: str) -> str:
        self.sorts[name] = sort
        self.lines.append(f"(declare-const {name} {sort})")
        return name

    def _write_step(self, grid: Grid, way: int) -> str:
        inner = self.mask(sum(1 << cell for cell in grid.places if grid.step(cell, way) >= 0))
        shift = grid.shift(way)
        return f"({'bvshl' if shift > 0 else 'bvlshr'} (bvand s {inner}) {self.mask(abs(shift))})"


def switch(rule: str) -> str:
    """Returns the name of the Boolean that puts a rule in force."""
    return f"rule.{rule}"


def following(state: str) -> str:
    """Returns the name of a position's variable after the move."""
    return f"next.{state}"


def literal(value: str | int | bool) -> str:
    """Returns a number or a Boolean as an SMT term. A term is returned as it is."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"(- {-value})" if isinstance(value, int) and value < 0 else str(value)


def _join_terms(operator: str, empty: str, terms: Iterable[str]) -> str:
    kept = [term for term in terms if term != empty]
    return f"({operator} {' '.join(kept)})" if len(kept) > 1 else kept[0] if kept else empty


def all_of(*claims: str) -> str:
    return _join_terms("and", "true", claims)


def any_of(*claims: str) -> str:
    return _join_terms("or", "false", claims)


def not_(claim: str) -> str:
    return {"true": "false", "false": "true"}.get(claim) or f"(not {claim})"


def implies(premise: str, claim: str) -> str:
    return f"(=> {premise} {claim})"


def equal(left: str, right: str | int) -> str:
    return f"(= {left} {literal(right)})"


def among(value: str, choices: Iterable[str | int]) -> str:
    """Returns the claim that a value equals one of the choices."""
    return any_of(*(equal(value, choice) for choice in choices))


def between(lowest: str | int, value: str, highest: str | int) -> str:
    return f"(<= {literal(lowest)} {value} {literal(highest)})"


def if_(condition: str, then: str | int, otherwise: str | int) -> str:
    if condition in ("true", "false") or then == otherwise:
        return literal(then if condition == "true" else otherwise)
    return f"(ite {condition} {literal(then)} {literal(otherwise)})"


def and_then(*claims: str) -> str:
    """Returns the claim that all hold, as `all_of` does.

    Evaluation stops at the first that fails.
    """
    *conditions, last = [claim for claim in claims if claim != "true"] or ["true"]
    for condition in reversed(conditions):
        last = if_(condition, last, "false")
    return last


def or_else(*claims: str) -> str:
    """Returns the claim that one holds, as `any_of` does.

    Evaluation stops at the first that holds.
    """
    *conditions, last = [claim for claim in claims if claim != "false"] or ["false"]
    return first_of(((condition, "true") for condition in conditions), last)


def first_of(cases: Iterable[tuple[str, str | int]], otherwise: str | int) -> str:
    """Returns the term for the first case whose condition holds, or else for `otherwise`."""
    value = literal(otherwise)
    for condition, then in reversed(list(cases)):
        value = if_(condition, then, value)
    return value


def pick(index: str, values: Sequence[str]) -> str:
    """Returns the term for `values[index]`."""
    return first_of(((equal(index, at), value) for at, value in enumerate(values[:-1])), values[-1])


def bits(value: int, width: int) -> str:
    """Returns a number as a bit-vector of this width."""
    return f"(_ bv{value} {width})"


def union(*sets: str) -> str:
    return _join_terms("bvor", NOWHERE, sets)


def common(*sets: str) -> str:
    """Returns the intersection of these sets of squares."""
    return _join_terms("bvand", "board", sets)


def without(whole: str, part: str) -> str:
    return whole if part == NOWHERE else f"(without {whole} {part})"


def meets(first: str, second: str) -> str:
    """Returns the claim that two sets share a square."""
    return f"(meets {first} {second})"


def within(part: str, whole: str) -> str:
    """Returns the claim that every square of `part` is in `whole`."""
    return equal(f"(bvand {part} {whole})", part)


def some(squares: str) -> str:
    """Returns the claim that a set of squares is not empty."""
    return not_(equal(squares, NOWHERE))


def at_most_one(squares: str) -> str:
    """Returns the claim that a set has no square, or just one of the board."""
    return all_of(equal(f"(but-first {squares})", NOWHERE), within(squares, "board"))


def only_if(condition: str, squares: str) -> str:
    """Returns the set that is `squares` if the condition holds, and otherwise empty."""
    return if_(condition, squares, NOWHERE)


def go(way: int, squares: str) -> str:
    """Returns the set of squares, each moved one step in this direction."""
    return f"(go-{_COMPASS[way]} {squares})"


def compass(way: int) -> str:
    """Returns a direction's name in the theories, such as `ne`."""
    return _COMPASS[way]


def square(naming: Naming, cell: int) -> str:
    return f"sq{naming.name(cell)}" if cell >= 0 else NOWHERE


def cell_mask(cell: int) -> int:
    """Returns the set of one cell, which is empty for a square that is not on the board."""
    return 1 << cell if cell >= 0 else 0


def squares(naming: Naming, mask: int) -> str:
    return union(*(square(naming, cell) for cell in naming.in_order(mask)))


def path_names(length: int) -> list[str]:
    """Returns the variables for a path of so many squares: `from`, `via1` and so on, and `to`."""
    return ["from", *(f"via{at}" for at in range(1, length - 1)), "to"]
