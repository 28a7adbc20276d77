"""Requests that cannot be ruled on, and claims and forfeits just inside and outside their rules."""

import pytest
from helpers import LEGAL, tagged

import referee

SHUFFLE = "4-8 29-25 8-4 25-29 " * 2
KINGS = "B:WK29,21:BK4,12"


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"claim": "win"}, "a claim is .*, not 'win'"),
        ({"choice": "both"}, "the choice is .*, not 'both'"),
        ({"ply": 2}, "goes with a claim"),
        ({"claim": "time", "move": "37-32"}, "goes with the claim of a draw"),
        ({"claim": "draw", "move": "nonsense"}, "the announced move: "),
        ({"claim": "time", "ply": 5}, "no ply 5"),
        ({"claim": "draw", "ply": 5}, "no ply 5"),
        ({"result": "2-0"}, "go together"),
        ({"reason": "late"}, "go together"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(asked, words):
    with pytest.raises(referee.RefereeError, match=words):
        referee.adjudicate(LEGAL, **asked)


@pytest.mark.parametrize("claim", ["draw", "time"])
@pytest.mark.parametrize("ply", [0, 4])
def test_a_claim_may_be_made_at_either_end(claim, ply):
    assert referee.adjudicate(LEGAL, claim=claim, ply=ply).claim != "upheld"


def test_an_announced_move_with_two_meanings_is_refused():
    text = tagged("", GameType=21, FEN="B:W6,7,14,15:B2")
    with pytest.raises(referee.AmbiguousMove):
        referee.adjudicate(text, claim="draw", move="2x18")


@pytest.mark.parametrize(
    ("moves", "termination", "is_forfeit"),
    [
        ("32-28 19-23 37-32 0-2", "Rules infraction", True),
        ("32-28 19-23 37-32 0-2", "illegal move", True),
        ("32-28 19-23 37-32 0-2", "Normal", False),
        ("32-28 19-23 37-32 2-0", "Rules infraction", False),
        ("32-28 19-23 37-32 1-1", "Rules infraction", False),
        ("32-28 19-23 37-32 14-19 0-2", "Rules infraction", False),
    ],
)
def test_a_record_may_say_that_its_last_move_lost_the_game(moves, termination, is_forfeit):
    ruling = referee.adjudicate(tagged(moves, GameType=20, Termination=termination))
    assert (ruling.result_basis == "forfeit") == is_forfeit


@pytest.mark.parametrize(("plies", "is_mentioned"), [(7, False), (8, True)])
def test_a_flag_fall_mentions_a_draw_that_could_have_been_claimed(plies, is_mentioned):
    moves = f"{SHUFFLE} 4-8".split()[: plies + 1]
    timed = " ".join(f"{move} {{[%emt 0:00:01]}}" for move in moves[:-1])
    text = tagged(f"{timed} {moves[-1]} {{[%emt 0:05:00]}}", GameType=21, FEN=KINGS, TimeControl=60)
    ruling = referee.adjudicate(text, claim="time")
    assert ruling.claim == "upheld"
    assert ("could have been claimed" in ruling.claim_details["reason"]) == is_mentioned


def test_a_claim_in_a_game_with_no_moves_is_refused():
    assert referee.adjudicate(tagged("*", GameType=20), claim="draw").claim == "refused"


def test_a_claim_at_the_end_is_judged_after_a_last_set_up():
    def is_upheld(count):
        text = tagged(f'1. 32-28 19-23 /FEN "W:WK47,36:BK4,15:H{count}"/ *', GameType=20)
        return referee.adjudicate(text, claim="draw").claim == "upheld"

    assert (is_upheld(50), is_upheld(0)) == (True, False)


def test_a_claim_on_time_is_by_the_player_whose_flag_stands():
    text = tagged(
        "1. 32-28 {[%clk 0:04:50]} 19-23 {[%clk 0:00:00]} *", GameType=20, TimeControl=300
    )
    assert (
        referee.adjudicate(text, claim="time").to_dict()["ruling"]["claim_details"]["by"] == "white"
    )
