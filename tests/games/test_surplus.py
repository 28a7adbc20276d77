"""Set-ups in which a side has more pieces than it starts the game with."""

import pytest
from helpers import one, rules, tagged

HALMA = ",".join(f"{file}{rank}" for file in "cdefg" for rank in "3456")


@pytest.mark.parametrize(
    ("game", "fen", "warnings"),
    [
        ("international", "W:W31-50:B1", 0),
        ("international", "W:W30-50:B1", 1),
        ("international", "W:W30-50:B1-20,K21", 2),
        ("english", "B:W32:B1-13", 1),
        ("one-against-all", "W:W31-50:B3", 0),
        ("one-against-all", "W:W31-50:B3,4", 1),
        ("halma", "W:Wd4:Bg7", 0),
        ("halma", f"W:W{HALMA}:Bg7", 1),
    ],
)
def test_at_the_start_and_in_mid_game(game, fen, warnings):
    for text in (tagged("*", Game=game, FEN=fen), tagged(f'/FEN "{fen}"/ *', Game=game)):
        verdict = one(text)
        assert verdict.status == "legal"
        assert [f.rule for f in verdict.findings].count("impossible-position") == warnings


def test_the_warning_says_how_many_and_can_be_ignored():
    text = tagged('1. 32-28 /FEN "B:W30-50:B1"/ 1... 1-6 *', GameType=20)
    (found,) = (f for f in one(text).findings if f.rule == "impossible-position")
    assert found.severity == "warning"
    assert "21 pieces in this set-up, but starts the game with 20" in found.message
    assert "impossible-position" not in rules(one(text, ignore=["impossible-position"]))


@pytest.mark.parametrize(
    "tags",
    [
        {"Game": "wolf-and-sheep", "FEN": "W:W41,46-50:B3"},
        {"Game": "chaos", "Players": "a b", "Pieces": 3, "Position": "a b2 c2 d2 e2, b b5 c5 d5"},
        {"Game": "dada", "Players": "a b", "Position": "a 1 2 3 4 5"},
    ],
)
def test_other_games_cannot_read_such_a_position(tags):
    assert one(tagged("", **tags)).status == "unreadable"
