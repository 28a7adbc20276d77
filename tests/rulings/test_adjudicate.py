import hashlib

from helpers import ILLEGAL, LEGAL, TRANSCRIPTS, judged, lines_of, run, tagged, write

import referee
from referee.report.ruling_sheet import ruling_sheet, ruling_text
from referee.rulings.adjudication import adjudication_of

SHUFFLE = tagged("47-42 4-9 42-47 9-4 " * 2 + "46-41", GameType=20, FEN="W:WK47,36,46:BK4,5,15")


def ruling(moves, **tags):
    return referee.adjudicate(tagged(moves, **({"GameType": 20} | tags))).to_dict()["ruling"]


def fates(found):
    return [
        (item["ply"], item["rule"], item["player"], item["fate"])
        for item in found["irregularities"]
    ]


def claim(text, ply, move=None):
    return referee.adjudicate(text, claim="draw", ply=ply, move=move).to_dict()["ruling"]


def test_the_json_is_the_verdict_plus_the_ruling():
    games = write("g.pdn", LEGAL + ILLEGAL)
    done = run("adjudicate", games, "--index", 2, "--format", "jsonl")
    (found,) = lines_of(done)
    assert (
        found.pop("ruling")["transcript_sha256"]
        == hashlib.sha256(ILLEGAL.strip().encode()).hexdigest()
    )
    checked = lines_of(run("check", games, "--format", "jsonl", "--prove", "all"))[1]
    assert (found, done.returncode) == (checked, 1)
    assert "--index" in run("adjudicate", games).stderr
    assert run("adjudicate", games, "--index", 3).returncode == 2


def test_a_foul_that_the_opponent_has_not_answered_is_theirs_to_choose():
    found = ruling("32-28 19-23 37-32", Result="2-0")
    assert (fates(found), found["result"]) == ([(3, "capture-required", "white", "open")], None)
    assert "5.7" in found["remedy"]["source"]


def test_fouls_stand_once_the_opponent_plays_on():
    found = ruling("32-28 19-23 37-32 20-25 31-26 16-21", Result="2-0")
    assert fates(found) == [(ply, "capture-required", "white", "stands") for ply in (3, 5)]
    assert (found["plies"], found["result"]) == (6, "2-0")
    assert {item["proof"]["result"] for item in found["irregularities"]} == {"confirmed"}


def test_the_result_follows_the_board_as_it_was_played():
    found = ruling("28-32 23-29 32-27 29-34 40x29", FEN="W:W28,40:B23", Result="0-2")
    assert fates(found) == [(1, "illegal-move", "white", "stands")]
    assert (found["plies"], found["result"]) == (5, "2-0")


def test_a_move_out_of_turn_is_laid_to_whoever_made_it():
    assert fates(ruling("32-28 37-32 18-22")) == [(2, "wrong-turn", "white", "stands")]
    assert fates(ruling("32-28 37-32 41-37")) == [(2, "wrong-turn", "black", "stands")]


def test_a_move_that_cannot_be_carried_out_stops_the_replay():
    found = ruling("27-22 18-23 32-28", Result="2-0")
    assert (fates(found), found["result"]) == ([(1, "no-piece", "white", "impossible")], None)


def test_other_games_take_the_move_back():
    found = ruling("11-15 22-18 9-13 18x11", GameType=23)
    assert (fates(found), found["result"]) == (
        [(3, "capture-required", "black", "taken-back")],
        None,
    )


def test_which_result_stands():
    assert ruling("32-28", Result="0-2")["result"] == "0-2"
    assert ruling("32-28")["result"] is None
    assert ruling("28x19", FEN="W:W28:B23", Result="0-2")["result"] == "2-0"
    assert ruling("28x19 1-6", FEN="W:W28:B23")["result"] == "2-0"
    assert ruling("10x17", GameType=21, FEN="B:W14:B10")["result"] == "1-0"


def test_claims():
    upheld, refused = claim(SHUFFLE, 8), claim(SHUFFLE, 7)
    assert (upheld["claim"], upheld["result"]) == ("upheld", "1-1")
    assert upheld["claim_details"]["rules"][0]["plies"] == [0, 4, 8]
    repetition, kings = refused["claim_details"]["rules"]
    assert (refused["claim"], repetition["plies"], repetition["lacking"]) == ("refused", [3, 7], 1)
    assert (kings["value"], kings["lacking"]) == (7, 43)
    assert "Announcing 9-4" in refused["claim_details"]["reason"]
    assert [claim(SHUFFLE, 7, move)["claim"] for move in ("9-4", "9-3", "9-10")] == [
        "upheld",
        "refused",
        "refused",
    ]
    assert claim(SHUFFLE, 9)["claim"] == claim(LEGAL, 0)["claim"] == "refused"
    assert (
        run("adjudicate", write("g.pdn", SHUFFLE), "--claim", "draw", "--ply", 10).returncode == 2
    )


def test_every_example_can_be_adjudicated_as_text():
    for path in TRANSCRIPTS.iterdir():
        assert "SHA-256" in ruling_text(
            ruling_sheet(adjudication_of(judged(path.read_text(), prove="none"))), False
        )
