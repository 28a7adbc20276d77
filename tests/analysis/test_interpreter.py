"""The interpreter against Python itself, on every input of some small functions."""

import sys
from itertools import product
from types import ModuleType

import pytest

from referee.proof.evaluation import evaluate
from referee.proof.smt import Theory
from referee.theorems import source
from referee.theorems.interpreter import Interpreter
from referee.theorems.values import Algebra, NotUnderstood

MODULE = "referee.trial"
PRELUDE = """
NEXT = bytes([2, 3, 1, 9])

class Counter:
    def __init__(self, first, step=2):
        self.total, self.step = first, step

    @property
    def is_odd(self):
        return self.total & 1 == 1

    def add(self, is_double):
        self.total += self.step * 2 if is_double else self.step
        return self.is_odd

def onward(cell, *, NEXT=(0, 0, 0, 0)):
    return NEXT[cell]

def f(a, b, cell):
"""
BODIES = {
    "bits": "return (a & ~b | a << 2 ^ b >> 1) + b",
    "signs": "return (~a >> 1 < ~b) | (a >= b) << 1 | (a != b) << 2 | (-1 < a <= b) << 3",
    "cells": "return (a >> cell & 1) + NEXT[cell] * 2 - cell",
    "a guarded shift": "return 0 if cell < 0 else a & 1 << cell",
    "and, or": "return (a and b) or (cell + 2 and not a)",
    "a ray": """
        while cell != 9 and not a >> NEXT[cell] & 1:
            cell = NEXT[cell]
        return cell + 1""",
    "past a table's end": "return NEXT[NEXT[cell]]",
    "each bit": """
        found = 0
        while a:
            top = a.bit_length() - 1
            a ^= 1 << top
            if top == cell:
                continue
            if b >> top & 1:
                break
            found |= 2 << top
        return found | a & 1""",
    "early returns": """
        for place in range(3):
            if a >> place & 1:
                if a >> place & 1:
                    return place
                return 7
            if b == place:
                raise KeyError
        return 5""",
    "objects": """
        counter = Counter(a)
        if b & 1 and counter.add(cell == 1) or counter.add(b > 3):
            counter.step = 1
        counter.add(False)
        return counter.total""",
}


def interpreted(monkeypatch, body):
    """Returns the function, and a theory with the claims that it raises and that it gives `r`."""
    text, module = f"{PRELUDE}        {body.strip()}\n", ModuleType(MODULE)
    exec(text, vars(module))
    monkeypatch.setitem(sys.modules, MODULE, module)
    monkeypatch.setattr(source, "read_module", lambda _: text)
    theory = Theory("QF_BV")
    for name in ("a", "b", "cell", "r"):
        theory.add_variable(name, "(_ BitVec 8)")
    algebra = Algebra(theory)
    masks = (algebra.variable(name, range(3)) for name in "ab")
    interpreter = Interpreter(algebra)
    result = interpreter.call(module.f, *masks, algebra.cell("cell", range(4)))
    return module.f, theory, (algebra.claim(interpreter.raises), algebra.equals(result, "r"))


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_the_circuit_gives_what_python_gives(monkeypatch, body):
    function, theory, claims = interpreted(monkeypatch, body)
    for a, b, cell in product(range(8), range(8), range(-1, 4)):
        given = {"a": a, "b": b, "cell": 1 << cell + 1 >> 1}
        try:
            expected = function(a, b, cell)
        except (LookupError, ValueError):
            assert evaluate(theory, {**given, "r": 0}, *claims)[0], given
        else:
            assert list(evaluate(theory, {**given, "r": expected}, *claims)) == [0, 1], given


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("while cell != 7:\n            cell = -cell", "may never end"),
        ("while a:\n            a ^= a & 1", "does not clear the highest bit"),
        ("if a:\n            NEXT = 1\n        return NEXT", "`NEXT` may have no value"),
        ("return Counter(a) == Counter(b)", "an object is used"),
        ("return (a, 1) == (b, 1)", "used as a plain one"),
        ("return NEXT[a]", "is used on a mask"),
        ("return onward(cell)", "the call of onward is not a plain one"),
        ("return a is b", "Is is not known"),
        ("return Counter(a, step=1)", "is not known"),
        ("try:\n            pass\n        finally:\n            pass", "`try:` is not known"),
    ],
)
def test_it_refuses_what_it_cannot_follow_exactly(monkeypatch, body, reason):
    with pytest.raises(NotUnderstood, match=f"{MODULE}, line .*{reason}"):
        interpreted(monkeypatch, body)
