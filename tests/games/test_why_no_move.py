"""An impossible move in Chaos or Halma is told what is wrong with it."""

import pytest
from helpers import fault, one, tagged


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ("d8-d7-d6", "d8-d7 is a step, and steps do not mix"),
        ("d8-d6", "d7"),
        ("d8-e8", "sideways only from the line in front"),
    ],
)
def test_in_chaos(move, words):
    verdict = one(tagged(f"red {move}", Game="chaos", Players="red blue"), prove="none")
    assert verdict.status == "illegal"
    assert words in fault(verdict).message


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ("e5-f6", "f6 is occupied"),
        ("e5-d6-c7", "e5-d6 is a step, and a step is a whole move"),
        ("e5-c7", "there is nothing to jump on d6"),
        ("e5-b8", "no chain of jumps leads from e5 to b8"),
    ],
)
def test_in_halma(move, words):
    verdict = one(tagged(move, Game="halma", FEN="W:We5:Bf6"), prove="none")
    assert verdict.status == "illegal"
    assert words in fault(verdict).message
