import pytest
from helpers import fault, one, tagged


@pytest.mark.parametrize(
    ("game", "fen", "words"),
    [
        ("international", "W:W31:X20", "starts with W or B"),
        ("international", "W:W31:W20", "two lists of pieces for W"),
        ("international", "W:W31,3?:B20", "cannot read '3?' in the FEN"),
        ("international", "W:W33-31:B20", "the range 33-31 in the FEN runs backward"),
        ("halma", "W:WKa1:Bj10", "Halma has no kings"),
        ("halma", "W:W1:B2", "Halma has no kings"),
    ],
)
def test_a_bad_fen_names_its_cause(game, fen, words):
    verdict = one(tagged("", Game=game, FEN=fen))
    assert (verdict.status, fault(verdict).rule) == ("unreadable", "bad-position")
    assert words in fault(verdict).message


def test_a_range_may_be_of_one_square():
    assert one(tagged("31-26 20-25", GameType=20, FEN="W:W31-31:B20")).status == "legal"
