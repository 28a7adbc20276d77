"""The name of each slip of the pen, and which of two is the likelier."""

from itertools import pairwise

import pytest

from referee.games.registry import rule_book, rules_for
from referee.repairs.slips import classify_slip


def slip(was, now, game="international"):
    return classify_slip(was, now, rules_for(rule_book(game), {}).naming)


@pytest.mark.parametrize(
    ("was", "now", "game", "words"),
    [
        ("32-29", "32-28", "international", "one digit"),
        ("32-8", "32-28", "international", "one digit"),
        ("32-82", "32-28", "international", "swapped digits"),
        ("28-32", "32-28", "international", "squares reversed"),
        ("19-28", "32-28", "international", "mirrored square"),
        ("19-23", "32-28", "international", "mirrored move"),
        ("41-28", "32-28", "international", "another square"),
        ("41-37", "32-28", "international", "another move"),
        ("32x23x14", "32-28", "international", "another move"),
        ("c3-b4", "c3-d4", "russian", "one letter"),
        ("32-2o8", "32-28", "international", "another square"),
    ],
)
def test_a_slip_is_named(was, now, game, words):
    assert str(slip(was, now, game).words) == words


@pytest.mark.parametrize(
    "likeliest_first",
    [
        ("32-29", "32-8", "32-2", "32-82", "19-28", "28-32", "19-23", "41-28", "41-37"),
        ("32-29", "32x29"),
        ("33-29", "41-37", "32x23x14"),
    ],
)
def test_slips_are_ranked(likeliest_first):
    costs = [slip(was, "32-28").cost for was in likeliest_first]
    assert all(a < b for a, b in pairwise(costs))
