import pytest
from helpers import tagged, write

from referee.games.registry import rule_book, rules_for
from referee.judging.settings import make_settings
from referee.matches.openings import read_openings
from referee.model.errors import RefereeError
from referee.notation.files.sources import Inputs


def openings(game, moves, **tags):
    inputs = Inputs([str(write("book.pdn", tagged(moves, **tags)))])
    return read_openings(inputs, rules_for(rule_book(game), {}), make_settings(game=game))


@pytest.mark.parametrize(
    ("game", "game_type", "move"),
    [
        ("international", "20", "32-28"),
        ("international", "20,W,10,10,N2,0", "32-28"),
        ("frisian", "40", "32-28"),
        ("english", "21", "11-15"),
        ("russian", "25", "c3-d4"),
    ],
)
def test_openings_of_the_right_game_type_are_taken(game, game_type, move):
    (opening,) = openings(game, f"1. {move} *", GameType=game_type)
    assert (opening.fen, list(opening.moves)) == (None, [move])


def test_openings_of_another_game_type_are_refused():
    with pytest.raises(RefereeError, match="a game of frisian, and the match is international"):
        openings("international", "1. 32-28 *", GameType=40)
