"""A name that is no player's is quoted as it was typed, wherever it stands."""

import pytest
from helpers import fault, one, tagged


@pytest.mark.parametrize(
    ("game", "position", "lines", "name"),
    [
        ("goose", "", "Zoe 4\nDda 3", "Dda"),
        ("goose", "", "Zoe 4\n2. DÄDD: 3", "DÄDD"),
        ("goose", "Zoe 4, Dda 3", "", "Dda"),
        ("goose", "Zoe 4; turn Dda", "", "Dda"),
        ("goose", "Zoe 4; lost Dda 1", "", "Dda"),
        ("chaos", "", "Zoe d8-d7 shows Dda", "Dda"),
        ("stakes", "", "Zoe stake 1\nDad call loser Dda", "Dda"),
        ("stakes", "", "Zoe stake 1\nDad fold -> Dda 1", "Dda"),
    ],
)
def test_a_mistyped_name_keeps_its_capitals(game, position, lines, name):
    text = tagged(lines, Game=game, Players="Zoe, Dad", Position=position)
    message = fault(one(text, prove="none")).message
    assert f"{name!r} is not one of the players (Zoe and Dad)" in message
