"""What lidraughts and PlayStrategy export. Each input is made up, in the shape of the site's."""

import json

import pytest
from calling import call
from helpers import fault, one, rules, tagged, write

# Black is to play 17x28x39 or to lose, and has made the first jump.
BEFORE_THE_CAPTURE = "33-28 18-22 39-33 22-27 32x21 16x27 31x22 19-23 28x19"
PLAYSTRATEGY = "https://playstrategy.org/x"
PLAYERS = {"p1": {"user": {"name": "ada"}, "rating": 1500}, "p2": {"user": {"name": "bram"}}}


def lidraughts(moves, status="outoftime", winner="white", **keys):
    game = {"variant": "standard", "status": status, "winner": winner, "moves": moves}
    return json.dumps(game | keys)


def playstrategy(variant, moves, winner="p1", **keys):
    game = {"lib": 1, "variant": variant, "players": PLAYERS, "winner": winner, "moves": moves}
    return json.dumps(game | keys)


def test_game_type_99_is_international_draughts():
    verdict = one(tagged("1. 32-27 20-24", GameType=99, FEN="W:W31,32,33:B18,19,20"))
    assert (verdict.status, verdict.game, verdict.plies) == ("legal", "international", 2)


@pytest.mark.parametrize(
    ("status", "winner"),
    [("outoftime", "white"), ("resign", "white"), ("resign", "black"), ("draw", None)],
)
def test_a_game_may_end_in_the_middle_of_a_capture(status, winner):
    verdict = one(lidraughts(f"{BEFORE_THE_CAPTURE} 17x28", status, winner), prove="all")
    assert (verdict.status, verdict.plies, verdict.proved_plies) == ("legal", 9, 9)
    assert "17x28 is not counted" in verdict.findings[-1].message


@pytest.mark.parametrize(
    "text",
    [
        lidraughts(f"{BEFORE_THE_CAPTURE} 17x28", "mate"),
        lidraughts(f"{BEFORE_THE_CAPTURE} 17x28", "started", None),
        lidraughts(f"{BEFORE_THE_CAPTURE} 17x28", winner="black"),
        lidraughts(f"{BEFORE_THE_CAPTURE} 17x28 33x22"),
        tagged(f"{BEFORE_THE_CAPTURE} 17x28 2-0", GameType=20, Termination="Time forfeit"),
    ],
)
def test_a_half_capture_is_a_foul_unless_the_game_ended_there(text):
    assert (fault(one(text)).rule, fault(one(text)).ply) == ("capture-incomplete", 10)


@pytest.mark.parametrize(
    ("moves", "is_legal"),
    [("42x15", True), ("42x15 15x4", True), ("42x24", False), ("42x29", False), ("42x4", False)],
)
def test_a_half_capture_must_be_the_start_of_a_legal_one(moves, is_legal):
    verdict = one(lidraughts(moves, winner="black", initialFen="W:WK42:B8,9,10,38"))
    assert (verdict.status, verdict.plies) == ("legal" if is_legal else "illegal", 0)


@pytest.mark.parametrize(
    ("variant", "moves", "game", "first"),
    [
        ("international", "32-28 19-23 28x19 14x23", "international", "White"),
        ("draughtsFromPosition", "32-28 19-23", "international", "White"),
        ("portuguese", "22-18 11-15 18x11 8x15", "portuguese", "White"),
        ("pool", "22-18 11-15 18x11 8x15", "pool", "White"),
        ("english", "22-18 11-15 18x11 8x15", "english", "Black"),
        ("english", "11-15 22-18 15x22 25x18", "english", "Black"),
    ],
)
def test_playstrategys_first_player_opens_and_has_the_first_score(variant, moves, game, first):
    verdict = one(playstrategy(variant, moves), prove="all")
    assert (verdict.status, verdict.game, verdict.recorded_result) == ("legal", game, "2-0")
    assert (verdict.tags[first], verdict.tags[f"{first}Elo"]) == ("ada", "1500")


@pytest.mark.parametrize(
    ("variant", "fen", "move"),
    [("international", "W:W28:B23", "28x19"), ("english", "W:W22:B18", "22x15")],
)
def test_playstrategys_winner_is_held_against_the_board(variant, fen, move):
    right, wrong = (one(playstrategy(variant, move, p, initialFen=fen)) for p in ("p1", "p2"))
    assert "result-mismatch" not in rules(right) and "result-mismatch" in rules(wrong)


def test_another_kind_of_game_from_playstrategy_is_refused():
    assert "not draughts" in fault(one(playstrategy("standard", "e4 e5", lib=0))).message


def test_playstrategys_spanish_is_portuguese_on_the_russian_board():
    text = tagged("1. c3-d4 f6-e5 2. d4xf6 g7xe5 1-0", Site=PLAYSTRATEGY, Variant="Spanish")
    verdict = one(text, prove="all")
    assert (verdict.status, verdict.game, verdict.proved_plies) == ("legal", "portuguese", 4)
    assert fault(one(text.replace("d4xf6", "b2-c3"))).rule == "capture-required"
    assert one(text.replace(PLAYSTRATEGY, "Madrid")).game == "spanish"
    for flags in ((), ("--notation", "numeric"), ("--notation", "algebraic")):
        again = one(call("export", write("ps.pdn", text), *flags).stdout)
        assert (again.status, again.game, again.plies) == ("legal", "portuguese", 4)


def test_playstrategys_name_for_breakthrough():
    assert one(tagged("1. 32-28", Variant="BRKTHRU")).game == "breakthrough"


@pytest.mark.parametrize("number", ["3", "3 of 10", "# 12", "3/10", "No. 4", "2 из 6"])
def test_a_game_tag_may_be_the_number_of_the_game(number):
    text = tagged("1. 32-28", Game=number, GameType=20)
    assert one(text).game == "international"
    assert f'[Game "{number}"]' in call("export", write("match.pdn", text)).stdout


def test_a_game_tag_with_digits_may_still_name_a_game():
    assert one(tagged("1. 32-28", Game="10x10")).game_source == "tag"
    assert fault(one(tagged("1. 32-28", Game="9x9"))).rule == "unknown-game"


def test_export_keeps_a_half_capture_as_a_remark():
    write("game.ndjson", lidraughts(f"{BEFORE_THE_CAPTURE} 17x28 28x39 {{too late}}"))
    exported = " ".join(call("export", "game.ndjson").stdout.split())
    assert "5. 28x19 {too late} {" in exported and "middle of the capture 17x28x39}" in exported
    assert (one(exported).plies, rules(one(exported))) == (9, [])
