import pytest
from helpers import LEGAL, tagged

import referee


def goose(**tags):
    return tagged("", **{"Game": "goose", "Players": "red blue"} | tags)


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        (LEGAL, tagged('32-28 /FEN "B:W31:B20"/ 20-25', GameType=20), "has a /FEN/ among"),
        (LEGAL, tagged("31-26", GameType=20, FEN="W:W31:B20"), "different positions"),
        (goose(), goose(Players="red green"), "different players: red, blue; red, green"),
        (goose(), goose(Position="red 5"), "different positions"),
        (
            goose(Game="ladders", Ladders="4-14"),
            goose(Game="ladders", Ladders="4-15"),
            "different boards or pieces",
        ),
    ],
)
def test_sheets_of_different_games_are_refused(a, b, words):
    with pytest.raises(referee.RefereeError, match=words):
        referee.compare(a, b)


def test_a_comment_stays_after_its_move_in_the_merged_game():
    a = tagged("1. 32-28 19-23 {an exchange} 2. 28x19 14x23", GameType=20)
    assert "19-23 {an exchange} 28x19" in " ".join(referee.compare(a, LEGAL).text.split())
