"""A Boolean circuit that is simplified as it is built, and written as SMT-LIB for Z3.

A wire is an int. `FALSE` and `TRUE` are wires, and `wire ^ 1` is the negation of `wire`.
"""

from collections.abc import Iterable
from functools import reduce
from typing import Final

from referee.proof.smt import BOOL, Theory, not_

FALSE: Final = 0
TRUE: Final = 1
# A node is a claim of the theory, the two inputs of an `and`, or the three of an `ite`.
Node = str | tuple[int, ...]


class LogicCircuit:
    """Gates over the claims of one theory. Equal gates are built once, and share a wire."""

    def __init__(self, theory: Theory) -> None:
        self._theory = theory
        self._nodes: list[Node] = ["false"]
        self._wires: dict[Node, int] = {}
        self._written: set[int] = set()

    def input(self, claim: str) -> int:
        """Returns the wire that is true just when this claim of the theory holds."""
        return self._wire(claim)

    def open_input(self) -> int:
        """Returns a new wire that may be true or false, whatever the position."""
        return self.input(self._theory.add_variable(f"open{len(self._nodes)}", BOOL))

    def both(self, first: int, second: int) -> int:
        low, high = (first, second) if first < second else (second, first)
        if low == FALSE or low ^ 1 == high:
            return FALSE
        return high if low in (TRUE, high) else self._wire((low, high))

    def either(self, first: int, second: int) -> int:
        return self.both(first ^ 1, second ^ 1) ^ 1

    def differ(self, first: int, second: int) -> int:
        return self.select(first, second ^ 1, second)

    def select(self, condition: int, then: int, otherwise: int) -> int:
        """Returns the wire for `then if condition else otherwise`."""
        if condition == TRUE or then == otherwise:
            return then
        if condition == FALSE:
            return otherwise
        if then in (TRUE, condition):
            return self.either(condition, otherwise)
        if then in (FALSE, condition ^ 1):
            return self.both(condition ^ 1, otherwise)
        if otherwise in (FALSE, condition):
            return self.both(condition, then)
        if otherwise in (TRUE, condition ^ 1):
            return self.either(condition ^ 1, then)
        return self._wire((condition, then, otherwise))

    def every(self, wires: Iterable[int]) -> int:
        return reduce(self.both, wires, TRUE)

    def some(self, wires: Iterable[int]) -> int:
        return reduce(self.either, wires, FALSE)

    def claim(self, wire: int) -> str:
        """Returns the claim that a wire is true, and adds the gates behind it to the theory."""
        needed, due = set(), [wire // 2]
        while due:
            number = due.pop()
            node = self._nodes[number]
            if isinstance(node, tuple) and number not in self._written:
                self._written.add(number)
                needed.add(number)
                due += [part // 2 for part in node]
        # A gate is always newer than its inputs, so this order defines those first.
        for number in sorted(needed):
            parts = [self._name(int(part)) for part in self._nodes[number]]
            gate = "and" if len(parts) == 2 else "ite"
            self._theory.define_result(f"gate{number}", BOOL, f"({gate} {' '.join(parts)})")
        return self._name(wire)

    def _name(self, wire: int) -> str:
        node = self._nodes[wire // 2]
        name = node if isinstance(node, str) else f"gate{wire // 2}"
        return not_(name) if wire % 2 else name

    def _wire(self, node: Node) -> int:
        wire = self._wires.setdefault(node, 2 * len(self._nodes))
        if wire == 2 * len(self._nodes):
            self._nodes.append(node)
        return wire
