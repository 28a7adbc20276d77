"""Each kind of logged ruling has its own sentence."""

import json

import pytest
from arbiter import REFUSED, UPHELD, game, on_show, rule
from helpers import ILLEGAL, tagged

ENGLISH_FOUL = tagged("11-15 22-18 9-13", Game="english")


@pytest.mark.parametrize(
    ("text", "asked", "words"),
    [
        (game(), UPHELD, "Result: 1-1, a draw. The claim is upheld."),
        (game(), REFUSED, ". It settles nothing."),
        (game(), {"result": "*", "reason": "void"}, "No result. The arbiter so decides: void"),
        (game(), {"result": "1-1", "reason": "x", "arbiter": "Cy"}, ", by Cy. Result: 1-1"),
        (ILLEGAL, {"choice": "stands"}, "The opponent has chosen what becomes of"),
        (ENGLISH_FOUL, {"cautioned": True}, "The offender has been cautioned."),
    ],
    ids=["upheld", "refused", "no result", "signed", "choice", "caution"],
)
def test_the_summary_of_a_ruling(text, asked, words):
    rule(text, **asked)
    assert words in json.dumps(on_show("1", "ruling"), default=str)


def test_a_recorded_forfeit_is_said_to_be_the_records():
    ruling = rule(tagged("32-28 19-23 37-32 0-2", GameType=20, Termination="Illegal move"))
    assert ruling.result_reason.endswith("at the illegal move, and the recorded loss stands.")
    assert "forfeits the game, as the record says" in " ".join(str(r.text) for r in ruling.sheet)


def test_a_win_on_the_board_cites_its_source():
    ruling = rule(tagged("28x19", GameType=20, FEN="W:W28:B23"))
    assert "On the board" in ruling.result_reason and "(FMJD" in ruling.result_reason


def test_a_draw_that_needs_a_claim_is_not_applied_without_one():
    ruling = rule(tagged("4-8 29-25 8-4 25-29 " * 2, GameType=21, FEN="B:WK29,21:BK4,12"))
    assert ruling.result is None and "is not applied without a claim" in ruling.result_reason
