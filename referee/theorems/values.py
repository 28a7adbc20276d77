"""Values that depend on the position, and Python's operators on them.

Such a value is called symbolic, and any other is plain. An operation gives exactly what Python
would give in each position, or else raises `NotUnderstood`.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Final, NoReturn

from referee.proof.smt import Theory, cell_mask, equal
from referee.theorems.circuit import FALSE, TRUE, LogicCircuit

Operator = Callable[[Any, Any], Any]


class NotUnderstood(Exception):
    """The engine's code does something that cannot be followed exactly, so there is no proof."""


class Symbolic:
    """The base of the symbolic values. It keeps Python from taking one for a plain object."""

    def _refuse(self, *_: object) -> NoReturn:
        raise NotUnderstood("a symbolic value is used as a plain one")

    __bool__ = __eq__ = _refuse
    __hash__ = object.__hash__


class Bits(Symbolic):
    """An int of any size, as a wire for each bit from the lowest. The last wire is the sign."""

    def __init__(self, wires: tuple[int, ...]) -> None:
        self.wires = wires


class Choice(Symbolic):
    """One of a few plain values, such as a cell. `cases` has the wire under which each holds."""

    def __init__(self, cases: Mapping[Any, int]) -> None:
        self.cases = cases


# A value that the proof does not follow. A test of it may go either way.
UNTRACKED: Final = Symbolic()


def build_integer(wires: Iterable[int]) -> Bits | int:
    """Builds the int with these bits and sign. It is plain if every wire is a constant."""
    kept = list(wires)
    while len(kept) > 1 and kept[-1] == kept[-2]:
        kept.pop()
    if max(kept) > TRUE:
        return Bits(tuple(kept))
    return sum(bit << place for place, bit in enumerate(kept)) - (kept[-1] << len(kept))


def build_boolean(wire: int) -> Bits | int:
    return build_integer((wire, FALSE))


def is_boolean(value: object) -> bool:
    """Returns whether this is a symbolic value that is 0 or 1."""
    return isinstance(value, Bits) and value.wires[1:] == (FALSE,)


@lru_cache(maxsize=4096)
def _wires_of_plain(value: int) -> tuple[int, ...]:
    return tuple(value >> place & 1 for place in range(value.bit_length() + 1))


def _widen_wires(wires: Sequence[int], width: int) -> tuple[int, ...]:
    return (*wires, *[wires[-1]] * (width - len(wires)))


class Algebra(LogicCircuit):
    """A circuit with the operations on symbolic values."""

    def __init__(self, theory: Theory) -> None:
        super().__init__(theory)
        self._gates: dict[Operator, Callable[[int, int], int]] = {
            operator.and_: self.both,
            operator.or_: self.either,
            operator.xor: self.differ,
        }

    def variable(self, name: str, places: Iterable[int]) -> Bits | int:
        """Returns the int that a bit-vector of the theory holds. Only `places` can be set in it."""
        wires = {place: self.input(_bit_is_set(name, place)) for place in places}
        return build_integer(wires.get(place, FALSE) for place in range(max(wires) + 2))

    def cell(self, name: str, cells: Iterable[int]) -> Choice:
        """Returns the cell of the one square that a variable holds, or -1 if it holds none."""
        cases = {cell: self.input(_bit_is_set(name, cell)) for cell in cells}
        return Choice({**cases, -1: self.some(cases.values()) ^ 1})

    def mask_of(self, cell: Any) -> Any:
        """Returns the mask of one cell, which is empty for -1."""
        return self._one_of((cell_mask(case), wire) for case, wire in _list_cases(cell))

    def equals(self, value: Any, name: str) -> str:
        """Returns the claim that an int equals a bit-vector of the theory."""
        theirs = self.variable(name, range(self._theory.width_of(name)))
        return self.claim(self.truth(self._calculate(operator.eq, value, theirs)))

    def truth(self, value: Any) -> int:
        """Returns the wire for `bool(value)`."""
        if value is UNTRACKED:
            return self.open_input()
        if isinstance(value, Bits):
            return self.some(value.wires)
        return self.some(wire for case, wire in _list_cases(value) if case)

    def is_none(self, value: Any) -> int:
        """Returns the wire for `value is None`."""
        if value is UNTRACKED:
            return self.open_input()
        return value.cases.get(None, FALSE) if isinstance(value, Choice) else int(value is None)

    def bit_length(self, value: Any) -> int:
        """Returns `value.bit_length()`, which must be the same in all positions."""
        *wires, sign = self.wires_of(value)
        if sign != FALSE or wires[-1:] not in ([], [TRUE]):
            raise NotUnderstood("the highest bit of a mask is not known")
        return len(wires)

    def merge(self, condition: int, then: Any, otherwise: Any) -> Any:
        """Returns the value of `then if condition else otherwise`."""
        if then is otherwise:
            return then
        if then is UNTRACKED or otherwise is UNTRACKED:
            return UNTRACKED
        if isinstance(then, tuple) and isinstance(otherwise, tuple):
            return tuple(self.merge(condition, *pair) for pair in zip(then, otherwise, strict=True))
        if isinstance(then, Bits) or isinstance(otherwise, Bits):
            return build_integer(
                self.select(condition, *pair) for pair in self._pair_bits(then, otherwise)
            )
        ours, theirs = dict(_list_cases(then)), dict(_list_cases(otherwise))
        return self._one_of(
            (case, self.select(condition, ours.get(case, FALSE), theirs.get(case, FALSE)))
            for case in ours | theirs
        )

    def apply(self, operation: Operator, left: Any, right: Any) -> tuple[Any, int]:
        """Returns the result of an operator, and the wire under which Python would raise."""
        if left is UNTRACKED or right is UNTRACKED:
            return UNTRACKED, FALSE
        is_symbolic = isinstance(left, Symbolic) or isinstance(right, Symbolic)
        if is_symbolic and operation in self._gates:
            gate = self._gates[operation]
            return build_integer(gate(*pair) for pair in self._pair_bits(left, right)), FALSE
        if _is_wide(left) and operation in (operator.lshift, operator.rshift):
            return self._case_by_case(_shift_of[operation], [(left, TRUE)], _list_cases(right))
        if _is_wide(left) or _is_wide(right):
            return self._calculate(operation, left, right), FALSE
        return self._case_by_case(operation, _list_cases(left), _list_cases(right))

    def _case_by_case(
        self,
        operation: Operator,
        lefts: Sequence[tuple[Any, int]],
        rights: Sequence[tuple[Any, int]],
    ) -> tuple[Any, int]:
        results, raises = [], FALSE
        for left, left_holds in lefts:
            for right, right_holds in rights:
                holds = self.both(left_holds, right_holds)
                try:
                    results.append((operation(left, right), holds))
                except (ArithmeticError, LookupError, ValueError):
                    raises = self.either(raises, holds)
        return self._one_of(results), raises

    def _one_of(self, results: Iterable[tuple[Any, int]]) -> Any:
        """Returns the one of these values whose wire is true."""
        possible = [(value, wire) for value, wire in results if wire != FALSE]
        if len(possible) < 2:
            return possible[0][0] if possible else UNTRACKED
        if any(isinstance(value, Symbolic) for value, _ in possible):
            return build_integer(self._overlay_cases(possible))
        cases: dict[Any, int] = defaultdict(int)
        for value, wire in possible:
            cases[value] = self.either(cases[value], wire)
        if cases.keys() == {0, 1}:
            return build_boolean(cases[1])
        return Choice(dict(cases)) if len(cases) > 1 else possible[0][0]

    def _calculate(self, operation: Operator, left: Any, right: Any) -> Any:
        """Adds or compares ints that have too many values to take one at a time."""
        match operation:
            case operator.add:
                return build_integer(self._add_bits(self._pair_bits(left, right), FALSE))
            case operator.eq | operator.ne:
                differs = self.some(self.differ(*pair) for pair in self._pair_bits(left, right))
                return build_boolean(differs ^ (operation is operator.eq))
            case operator.lt | operator.ge:
                negated = [(ours, theirs ^ 1) for ours, theirs in self._pair_bits(left, right)]
                *_, is_negative = self._add_bits(negated, TRUE)
                return build_boolean(is_negative ^ (operation is operator.ge))
            case operator.gt | operator.le:
                mirrored = operator.lt if operation is operator.gt else operator.ge
                return self._calculate(mirrored, right, left)
        raise NotUnderstood(f"the operator {operation.__name__} is used on a mask")

    def _add_bits(self, pairs: Sequence[tuple[int, int]], carry: int) -> Iterator[int]:
        for first, second in (*pairs, pairs[-1]):
            is_odd = self.differ(first, second)
            yield self.differ(is_odd, carry)
            carry = self.select(is_odd, carry, first)

    def _pair_bits(self, left: Any, right: Any) -> list[tuple[int, int]]:
        """Pairs the bits of two ints, up to the sign of the longer."""
        ours, theirs = self.wires_of(left), self.wires_of(right)
        return list(
            zip(_widen_wires(ours, len(theirs)), _widen_wires(theirs, len(ours)), strict=True)
        )

    def wires_of(self, value: Any) -> Sequence[int]:
        if isinstance(value, Bits):
            return value.wires
        if isinstance(value, Choice):
            return self._overlay_cases(_list_cases(value))
        if not isinstance(value, int):
            raise NotUnderstood(f"a {type(value).__name__} is used as an int")
        return _wires_of_plain(value)

    def _overlay_cases(self, cases: Sequence[tuple[Any, int]]) -> list[int]:
        """Returns the bits of the one of these ints whose wire is true."""
        rows = [(self.wires_of(value), holds) for value, holds in cases]
        found = [FALSE] * max(len(wires) for wires, _ in rows)
        for wires, holds in rows:
            for place, wire in enumerate(_widen_wires(wires, len(found))):
                if wire != FALSE:
                    found[place] = self.either(found[place], self.both(holds, wire))
        return found


def _bit_is_set(name: str, place: int) -> str:
    return equal(f"((_ extract {place} {place}) {name})", "#b1")


def _is_wide(value: object) -> bool:
    return isinstance(value, Bits) and not is_boolean(value)


def _list_cases(value: Any) -> list[tuple[Any, int]]:
    """Lists the plain values that a value can have, each with its wire."""
    if isinstance(value, Choice):
        return list(value.cases.items())
    if is_boolean(value):
        return [(0, value.wires[0] ^ 1), (1, value.wires[0])]
    if isinstance(value, Symbolic):
        raise NotUnderstood("a mask or an object is used where a few values are expected")
    return [(value, TRUE)]


def _shift_left(value: Bits, places: int) -> Bits | int:
    if places < 0:
        raise ValueError(places)
    return build_integer((FALSE,) * places + value.wires)


def _shift_right(value: Bits, places: int) -> Bits | int:
    if places < 0:
        raise ValueError(places)
    return build_integer(value.wires[places:] or value.wires[-1:])


_shift_of: Final[dict[Operator, Operator]] = {
    operator.lshift: _shift_left,
    operator.rshift: _shift_right,
}
