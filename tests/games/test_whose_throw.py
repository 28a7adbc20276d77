"""A throw out of turn is told why it is another player's turn."""

import pytest
from helpers import fault, one, tagged

OPENING = "the highest opening throw starts"


def wrong_turn(lines, **tags):
    foul = fault(one(tagged(lines, Game="goose", Players="red blue green", **tags)))
    assert foul.rule == "wrong-turn"
    return foul.message


def test_the_opening_throws_are_named_only_before_the_first_move():
    throws = "red 2, blue 5, green 1"
    assert OPENING in wrong_turn("red 1", Opening=throws)
    assert OPENING not in wrong_turn("blue 1\nred 1", Opening=throws)


@pytest.mark.parametrize(
    ("position", "words"),
    [
        ("red 5, blue 4; turn blue; lost red 1", "red lost a turn on 5"),
        ("red 60, blue 4; out red; turn blue", "red was eliminated on 60"),
    ],
)
def test_what_keeps_a_player_from_throwing(position, words):
    assert words in wrong_turn("red 1", Position=position)
