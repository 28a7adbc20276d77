import json
import pickle
import tracemalloc

import pytest
from calling import call
from helpers import TRANSCRIPTS, judged, one, tagged, write

import referee
from referee import Game

SHUFFLE = ["47-42", "4-9", "42-47", "9-4"]


def played(game, moves):
    for move in moves:
        game.push(move)
    return game


@pytest.mark.parametrize(
    "spelling", ["c3-d4", "c3d4", " C3 - D4 ", "22-18", "c3:d4", "1. c3-d4?!", "cd4"]
)
def test_push_takes_any_spelling(spelling):
    assert played(Game("russian"), [spelling]).moves == ["c3-d4"]


def test_an_illegal_move_comes_with_its_finding():
    with pytest.raises(referee.RefereeError) as raised:
        played(Game("international"), ["32-28", "19-23", "37-32"])
    error = pickle.loads(pickle.dumps(raised.value))
    assert isinstance(error, referee.IllegalMove)
    assert (error.finding.rule, error.finding.legal) == ("capture-required", ("28x19",))
    assert "4.2" in error.finding.source


def test_an_ambiguous_capture_is_never_picked():
    game = Game("english", "B:W6,7,14,15:B2")
    with pytest.raises(referee.AmbiguousMove) as raised:
        game.push("2x18")
    assert raised.value.candidates == game.legal_moves == ["2x9x18", "2x11x18"]
    assert game.moves == []
    game.push("2x11x18")
    assert game.position == "W:W6,14:B18"


def test_from_text_takes_an_ambiguous_capture_only_if_later_moves_settle_it():
    text = '[GameType "21"] [FEN "B:W6,7,14,15:B2"] 1. 2x18'
    with pytest.raises(referee.AmbiguousMove):
        Game.from_text(text)
    assert Game.from_text(f"{text} 14-9").moves == ["2x11x18", "14-9"]


def test_a_draw_is_an_outcome_and_does_not_stop_play():
    game = played(Game("international", "W:WK47,36:BK4,15"), SHUFFLE * 2)
    drawn = game.outcome()
    assert (drawn.kind, drawn.rule, drawn.ply) == ("draw", "repetition", 8)
    assert '[Result "1-1"]' in game.transcript()
    game.push("36-31")
    assert game.outcome() == drawn
    game.pop(), game.pop()
    assert game.outcome() is None


def test_a_draw_that_takes_a_claim_lasts_while_its_position_does():
    game = played(Game("english", "B:WK29,32:BK4,1"), ["4-8", "29-25", "8-4", "25-29"] * 2)
    assert game.outcome() is None
    assert game.outcome(claim_draw=True).needs_claim
    game.push("1-5")
    assert game.outcome(claim_draw=True) is None


def test_a_win_stops_play():
    game = played(Game("international", "W:W28:B23", players=["Ann", "Bob"]), ["28x19"])
    assert (game.outcome().winner, game.turn, game.legal_moves) == ("white", None, [])
    assert one(game.transcript()).tags["Black"] == "Bob"
    with pytest.raises(referee.IllegalMove, match="game-over"):
        game.push("19-14")


def test_frisian_counters_are_part_of_the_position():
    moves = ["47-42", "1-6", "42-47", "2-7", "47-42", "7-11"]
    game = played(Game("frisian", "W:WK47,45:B1,2"), moves)
    assert game.position == "W:WK42,45:B6,11:Q42=3"
    assert Game("frisian", game.position).legal_moves == game.legal_moves == ["45-40"]


def test_an_open_start_is_settled_by_the_moves():
    game = Game("wolf-and-sheep")
    assert {"1-6", "5-10", "46-41"} <= set(game.legal_moves)
    played(game, ["46-41", "5-10"])
    assert game.position.endswith(":B10")
    assert one(game.transcript()).position == game.position


def test_a_throw_narrows_the_moves():
    game = Game("dada", "red 3, blue", players=["red", "blue"])
    assert game.legal_moves_for(5, 2) == ["red 2+5 3-10"]
    assert len(game.legal_moves) > 21


def test_with_a_lost_layout_a_move_must_fit_the_earlier_ones():
    game = played(Game("ladders", players=["ann", "bob"]), ["ann 4 -> 14"])
    assert [move for move in game.legal_moves_for(4) if "bob" in move] == ["bob 4 -> 14"]
    with pytest.raises(referee.IllegalMove, match="inconsistent-board"):
        game.push("bob 4 -> 4")
    assert one(game.transcript()).plies == 1


def test_a_recorded_result_goes_when_the_moves_change():
    game = Game.from_text(tagged("32-28 19-23", GameType=20, Result="0-2", Event="Club"))
    assert one(game.transcript()).recorded_result == "0-2"
    game.push("28x19")
    verdict = one(game.transcript())
    assert (verdict.recorded_result, verdict.tags["Event"]) == ("*", "Club")


def test_from_text_keeps_a_turned_board_and_starts_at_a_set_up():
    turned = Game.from_text(tagged("19-23 32-28", GameType="20,W,10,10,N1,0"))
    assert turned.legal_moves == ["23x32"]
    later = Game.from_text(tagged('32-28 /FEN "B:W28:B23,1"/ 23x32', GameType=20))
    assert (later.moves, later.position) == (["23x32"], "W:W:B1,32")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["rusian"], "did you mean russian"),
        (["russian", "W:Wa2:Bb8"], "a2"),
        (["dames", None, {"majority": "maybe"}], "off or on"),
        (["goose", None, None, ["ann"]], "Players lists 1"),
        (["goose", None, None, "ann bob"], "a list of names"),
        (["english", None, None, ["a", "b", "c"]], "2 players"),
    ],
)
def test_a_wrong_argument_is_named(arguments, words):
    with pytest.raises(referee.RefereeError, match=words):
        Game(*arguments)


def test_pop_at_the_start_is_an_error():
    with pytest.raises(referee.RefereeError):
        Game("pool").pop()


def test_enums_are_still_their_strings():
    verdict = one(tagged("32-28 19-23 37-32", GameType=20))
    assert verdict.status is referee.Status.ILLEGAL
    assert (f"{verdict.status}", json.dumps(verdict.findings[0].severity)) == (
        "illegal",
        '"violation"',
    )
    assert (verdict.turn, verdict.position) == ("white", verdict.findings[0].position)
    assert pickle.loads(pickle.dumps(verdict)) == verdict


def test_a_state_cannot_be_changed_by_playing_from_it():
    first = judged(tagged("32-28 19-23", GameType=20)).replay
    assert first.rules.position(first.start) == Game("international").position
    assert len({first.start, first.final, first.history[0].before}) == 2


def test_memory_is_linear_in_the_length_of_a_game():
    def peak(plies):
        text = tagged(" ".join(SHUFFLE * (plies // 4)), GameType=20, FEN="W:WK47,36:BK4,15")
        tracemalloc.start()
        assert judged(text).replay.plies == plies
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(4)
    assert peak(1600) < 5 * peak(400)


def test_moves_reads_a_file_of_any_game():
    goose = call("moves", TRANSCRIPTS / "goose.txt", "--ply", 2)
    assert len(goose.stdout.splitlines()) == 6
    two = write(
        "two.pdn", tagged("32-28 *", GameType=20) + tagged("32-28 19-23 37-32", GameType=20)
    )
    assert call("moves", two, "--index", 2, "--ply", 2).stdout == "28x19\n"
    refused = call("moves", two, "--index", 2)
    assert (refused.returncode, "capture-required" in refused.stderr) == (2, True)
