"""`perft --divide`, `moves --format jsonl` and `Game.preview`."""

import json

import pytest
from calling import call

import referee
from referee.rules.catalogue import game_ids


@pytest.mark.parametrize(
    "game", ["international", "russian", "frisian", "turkish", "wolf-and-sheep", "goose", "dada"]
)
def test_divide_adds_up_to_perft(game):
    *lines, total = call("perft", 3, "--game", game, "--divide").stdout.splitlines()
    assert total == call("perft", 3, "--game", game).stdout.strip()
    assert sum(int(line.split()[-1]) for line in lines) == int(total)


def test_divide_counts_each_move():
    done = call("perft", 2, "--game", "international", "--fen", "W:W28:B18", "--divide")
    assert done.stdout == "28-22 1\n28-23 1\n2\n"
    assert call("perft", 0, "--game", "international", "--divide").returncode == 2


def test_divide_stops_at_a_win():
    words = "perft", 2, "--game", "breakthrough", "--fen", "W:W6,50:B20"
    assert call(*words, "--divide").stdout == "6-1 0\n50-44 2\n50-45 2\n4\n"
    assert call(*words).stdout == "4\n"


@pytest.mark.parametrize(
    ("game", "fen", "depth", "total"),
    [("breakthrough", "W:WK5,45:B6,10", 3, "0"), ("frisian", "W:W50:BK1,6:Q1=3", 2, "2")],
)
def test_perft_and_divide_agree_on_what_a_fen_rules_out(game, fen, depth, total):
    words = "perft", depth, "--game", game, "--fen", fen
    assert call(*words).stdout.split() == call(*words, "--divide").stdout.split()[-1:] == [total]


def test_moves_as_json_have_their_victims_and_the_position_after():
    done = call("moves", "--game", "international", "--fen", "W:W35:B30,19,1", "--format", "jsonl")
    move = {"move": "35x24x13", "victims": ["19", "30"], "position": "B:W13:B1"}
    assert json.loads(done.stdout) == move


@pytest.mark.parametrize("game_id", game_ids())
def test_a_preview_is_what_push_does_and_changes_nothing(game_id):
    game = referee.Game(game_id)
    before, move = game.position, game.legal_moves[-1]
    preview = game.preview(move)
    assert (game.position, game.moves) == (before, [])
    game.push(move)
    assert (preview.move, preview.victims, preview.position) == (move, (), game.position)
