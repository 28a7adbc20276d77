"""Writes SMT-LIB. The same text goes to Z3 and into certificates, so it is all standard."""

from collections.abc import Iterable, Sequence
from copy import copy

from attrs import frozen

from referee.rules.geometry import Grid, Naming

BOOL, INT, SQUARES = "Bool", "Int", "Squares"
NOWHERE = "nowhere"
_COMPASS = ("ne", "sw", "nw", "se", "n", "s", "e", "w")


class Theory:
    """Declarations, definitions and rules. Each rule holds if its switch `rule.ID` is true."""

    def __init__(self, logic: str) -> None:
        self.logic = logic
        self.lines: list[str] = []
        self.sorts: dict[str, str] = {}
        self.rules: list[str] = []
        self.width = 0
        self._text = ""

    @property
    def text(self) -> str:
        self._text = self._text or "\n".join(self.lines)
        return self._text

    def assuming(self, assertions: Iterable[str]) -> "Theory":
        theory = copy(self)
        theory.lines, theory._text = [*self.lines, *assertions], ""
        return theory

    def comment(self, words: str) -> None:
        self.lines.append(f"\n; {words}")

    def variable(self, name: str, sort: str) -> str:
        self.sorts[name] = sort
        self.lines.append(f"(declare-const {name} {sort})")
        return name

    def define(self, name: str, sort: str, value: str, parameters: str = "") -> str:
        self.lines.append(f"(define-fun {name} ({parameters}) {sort} {value})")
        return name

    def result(self, name: str, sort: str, value: str) -> str:
        """A definition whose value can be read from a model."""
        self.require(equal(self.variable(name, sort), value))
        return name

    def require(self, claim: str) -> None:
        self.lines.append(f"(assert {claim})")

    def rule(self, rule: str, claim: str) -> None:
        """Rules are stated in the order in which they take precedence."""
        self.rules.append(rule)
        self.require(implies(self.variable(switch(rule), BOOL), claim))

    def board(self, naming: Naming) -> None:
        grid = naming.grid
        self.width = grid.size
        self.comment("A set of squares has one bit a square. go-X moves each square one step.")
        self.lines.append(f"(define-sort {SQUARES} () (_ BitVec {grid.size}))")
        self.define(NOWHERE, SQUARES, self.mask(0))
        self.define("board", SQUARES, self.mask(grid.mask))
        for cell in naming.in_order(grid.mask):
            self.define(square(naming, cell), SQUARES, self.mask(1 << cell))
        for way, point in enumerate(_COMPASS):
            self.define(f"go-{point}", SQUARES, self._step(grid, way), f"(s {SQUARES})")
        pair = f"(a {SQUARES}) (b {SQUARES})"
        self.define("meets", BOOL, f"(distinct (bvand a b) {NOWHERE})", pair)
        self.define("without", SQUARES, "(bvand a (bvnot b))", pair)

    def _step(self, grid: Grid, way: int) -> str:
        inner = self.mask(sum(1 << cell for cell in grid.places if grid.step(cell, way) >= 0))
        shift = grid.shift(way)
        return f"({'bvshl' if shift > 0 else 'bvlshr'} (bvand s {inner}) {self.mask(abs(shift))})"

    def mask(self, bits: int) -> str:
        return f"(_ bv{bits} {self.width})"

    def one_square(self, name: str) -> str:
        """A variable that holds at most one square of the board."""
        self.variable(name, SQUARES)
        above = self.variable(f"{name}.above", SQUARES)
        self.require(equal(above, f"(bvshl {union(name, above)} {self.mask(1)})"))
        self.require(all_of(not_(meets(name, above)), within(name, "board")))
        return name


@frozen
class Case:
    """One written move in one position, as assertions for a theory.

    `rival` pins a move that the solver has found in the position, to stand for "any other move"
    in a rule. `premise` is a rule that others build on, and so is no fault beside them.
    """

    theory: Theory
    position: Sequence[str]
    move: Sequence[str]
    rival: Sequence[str] = ()
    witness: str | None = None
    premise: str = ""


def switch(rule: str) -> str:
    return f"rule.{rule}"


def facts(values: dict[str, str | int | bool]) -> list[str]:
    return [f"(assert (= {name} {literal(value)}))" for name, value in values.items()]


def literal(value: str | int | bool) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"(- {-value})" if isinstance(value, int) and value < 0 else str(value)


def _joined(operator: str, empty: str, terms: Iterable[str]) -> str:
    kept = [term for term in terms if term != empty]
    return f"({operator} {' '.join(kept)})" if len(kept) > 1 else kept[0] if kept else empty


def all_of(*claims: str) -> str:
    return _joined("and", "true", claims)


def any_of(*claims: str) -> str:
    return _joined("or", "false", claims)


def not_(claim: str) -> str:
    return f"(not {claim})"


def implies(premise: str, claim: str) -> str:
    return f"(=> {premise} {claim})"


def equal(left: str, right: str | int) -> str:
    return f"(= {left} {literal(right)})"


def among(value: str, choices: Iterable[str | int]) -> str:
    return any_of(*(equal(value, choice) for choice in choices))


def between(lowest: str | int, value: str, highest: str | int) -> str:
    return f"(<= {literal(lowest)} {value} {literal(highest)})"


def if_(condition: str, then: str | int, otherwise: str | int) -> str:
    if condition in ("true", "false") or then == otherwise:
        return literal(then if condition == "true" else otherwise)
    return f"(ite {condition} {literal(then)} {literal(otherwise)})"


def first_of(cases: Iterable[tuple[str, str | int]], otherwise: str | int) -> str:
    value = literal(otherwise)
    for condition, then in reversed(list(cases)):
        value = if_(condition, then, value)
    return value


def pick(index: str, values: Sequence[str]) -> str:
    return first_of(((equal(index, at), value) for at, value in enumerate(values[:-1])), values[-1])


def bits(value: int, width: int) -> str:
    return f"(_ bv{value} {width})"


def union(*sets: str) -> str:
    return _joined("bvor", NOWHERE, sets)


def common(*sets: str) -> str:
    return _joined("bvand", "board", sets)


def without(whole: str, part: str) -> str:
    return whole if part == NOWHERE else f"(without {whole} {part})"


def meets(first: str, second: str) -> str:
    return f"(meets {first} {second})"


def within(part: str, whole: str) -> str:
    return equal(without(part, whole), NOWHERE)


def some(squares: str) -> str:
    return f"(distinct {squares} {NOWHERE})"


def only_if(condition: str, squares: str) -> str:
    return if_(condition, squares, NOWHERE)


def go(way: int, squares: str) -> str:
    return f"(go-{_COMPASS[way]} {squares})"


def compass(way: int) -> str:
    return _COMPASS[way]


def square(naming: Naming, cell: int) -> str:
    return f"sq{naming.name(cell)}" if cell >= 0 else NOWHERE


def squares(naming: Naming, mask: int) -> str:
    return union(*(square(naming, cell) for cell in naming.in_order(mask)))


def path_names(length: int) -> list[str]:
    return ["from", *(f"via{at}" for at in range(1, length - 1)), "to"]
