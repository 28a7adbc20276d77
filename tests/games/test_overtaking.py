"""In dada, a horse that ends beyond a blocker has overtaken it; any other error is a miscount."""

import pytest
from helpers import fault, one, tagged


@pytest.mark.parametrize(
    ("position", "throw", "rule"),
    [
        *[("red 8 12", f"3+4 8-{end}", "no-overtaking") for end in (13, 14, 15, 16, 30)],
        *[("red 8 12", f"3+4 8-{end}", "wrong-square") for end in (7, 9, 10, 12)],
        ("red 8 14", "3+4 8-15", "no-overtaking"),
        ("red 8 14", "3+4 8-16", "no-overtaking"),
        ("red 8 15", "3+4 8-16", "wrong-square"),
        ("red 8 20", "3+4 8-21", "wrong-square"),
        ("red 60 59", "3+4 60-57", "no-overtaking"),
        ("red 60 59", "3+4 60-58", "no-overtaking"),
        ("red 60 59", "3+4 60-56", "wrong-square"),
    ],
)
def test_the_rule_that_a_misplaced_horse_breaks(position, throw, rule):
    foul = fault(one(tagged(f"red {throw}", Game="dada", Players="red blue", Position=position)))
    assert (foul.rule, foul.proof.result) == (rule, "confirmed")
