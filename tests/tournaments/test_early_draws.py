import pytest
from events import event, game

MIDDLE_GAME = "W:W31,32,33,34:B17,18,19,20"


def early(moves, least, result="1-1", **tags):
    found = event(game("A", "B", result, moves=moves, **tags), min_draw_moves=least)
    return [str(each.message) for each in found.findings if each.rule == "early-draw"]


@pytest.mark.parametrize(
    ("moves", "tags", "made"),
    [
        ("1. 32-28 19-23 2. 28x19 14x23", {}, 2),
        ("1. 32-28 19-23 2. 28x19 14x23 3. 37-32", {}, 2),
        ("1. 32-28 19-23 2. 28x19 14x23", {"FEN": "W:W31-50:B1-20"}, 2),
        ("2. 31-26 20-25", {"FEN": MIDDLE_GAME}, 2),
        ("30. 31-26 20-25 31. 32-27 19-24", {"FEN": MIDDLE_GAME}, 31),
    ],
)
def test_a_draw_is_early_by_the_number_of_the_last_whole_move(moves, tags, made):
    assert early(moves, made, **tags) == []
    (message,) = early(moves, made + 1, **tags)
    assert f"after {made} moves each, and the minimum is {made + 1}" in message


def test_a_fragment_that_is_numbered_from_one_does_not_say_how_long_the_game_was():
    assert early("1. 31-26 20-25", 40, FEN=MIDDLE_GAME) == []


def test_only_an_agreed_draw_is_early():
    assert early("1. 32-28 19-23", 40, "2-0") == []
    assert early("1. 32-28 19-23", 40, Termination="Adjudication") == []
    assert early("", 40, Result="1-1") == []
