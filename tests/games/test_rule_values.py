"""Positions in which one value of a rule book, or one counter, decides the ruling."""

from random import Random

import pytest
from helpers import fault, one, tagged

from referee import Game


@pytest.mark.parametrize(
    ("fen", "capture"),
    [
        pytest.param("W:W46,48:BK41,33,43", "48x39x28", id="two men outrank a king"),
        pytest.param("W:W46,50:BK24,K40,32,33,41", "50x30x19", id="two kings outrank three men"),
    ],
)
def test_the_worth_of_a_frisian_king(fen, capture):
    assert Game("frisian", fen).legal_moves == [capture]
    other = {"48x39x28": "46x37", "50x30x19": "46x37x28x39"}[capture]
    foul = fault(one(tagged(other, Game="frisian", FEN=fen)))
    assert (foul.rule, foul.proof.result) == ("capture-majority", "confirmed")


def test_each_frisian_king_has_its_own_count():
    tags = {"Game": "frisian", "FEN": "W:WK46,K50,36:BK3"}
    by_two_kings = "46-41 3-8 41-46 8-3 46-41 3-8 50-45 8-3 45-50 3-8 50-45 8-3"
    assert one(tagged(by_two_kings, **tags)).status == "legal"
    foul = fault(one(tagged(f"{by_two_kings} 45-50", **tags)))
    assert (foul.rule, foul.ply) == ("king-move-limit", 13)


def shuffled(fen, opening, plies):
    """A Russian game with no capture, promotion or repetition, and a man's move every 20 plies."""
    random, game, seen = Random(1), Game("russian", fen), set()
    game.push(opening)
    while len(game.moves) < plies:
        seen.add(game.position)
        if not _play_quietly(game, seen, random):
            game.pop()
    return game.moves


def _play_quietly(game, seen, random):
    before, moves = game.position, game.legal_moves
    for move in random.sample(moves, len(moves)):
        if (f"K{move[:2]}" in before) == (len(game.moves) % 20 == 19):
            continue
        game.push(move)
        is_quiet = all("-" in reply for reply in game.legal_moves) and game.legal_moves
        if is_quiet and game.position not in seen and game.position.count("K") == before.count("K"):
            return True
        game.pop()
    return False


@pytest.mark.parametrize(
    ("fen", "rule", "plies"),
    [
        ("W:WKc1,a7:BKf8,h8", "small-ending", 60),
        ("W:WKc1,a7,g1:BKf8,h8,d8", "medium-ending", 120),
    ],
)
def test_a_promotion_restarts_a_russian_ending_and_a_mans_move_does_not(fen, rule, plies):
    moves = shuffled(fen, "a7-b8", plies + 1)
    verdict = one(tagged(" ".join(moves), Game="russian", FEN=fen), prove="all")
    assert (verdict.status, verdict.outcome.rule, verdict.outcome.ply) == ("legal", rule, plies + 1)


def test_a_lost_layout_counts_back_from_the_goal():
    tags = {"Game": "ladders", "Players": "a b", "Position": "a 97, b 95"}
    assert one(tagged("a 5 -> 96\nb 1 -> 96", **tags)).status == "legal"
    # Both land on 96, so they must rest alike.
    assert fault(one(tagged("a 5 -> 96\nb 1 -> 50", **tags))).rule == "inconsistent-board"


def test_a_jumped_piece_blocks_the_way_until_the_capture_ends():
    # Were each lifted at once, the king could take 4.
    assert Game("international", "W:WK47:B21,22,27,37,42").legal_moves == ["47x33x17x26"]


@pytest.mark.parametrize("square", range(1, 61))
def test_each_square_of_goose_does_what_the_booklet_says(square):
    leads = {3: 5, 9: 19, 12: 8, 21: 25, 30: 32, 36: 38, 42: 32, 51: 53}
    start = max(s for s in range(square) if s not in (*leads, 27, 33, 57))
    game = Game("goose", f"red {start}, blue 0")
    game.push(f"red {square - start}")
    assert game.position.startswith(f"red {leads.get(square, square)},")
    assert (game.turn == "red") == (square in (45, 54))
    if game.turn == "blue":
        game.push("blue 1")
        assert (game.turn == "blue") == (square in (6, 18, 24, 39, 48, 57, 60))
    if game.turn == "red":
        stays = f"-> {leads.get(square, square)}"
        leaving = [line[4] for line in game.legal_moves if not line.endswith(stays)]
        if square in (27, 33):
            assert leaving == {27: ["3", "6"], 33: ["2", "4"]}[square]


def test_the_halma_corners_are_triangles():
    white, black = (side[1:].split(",") for side in Game("halma").position.split(":")[1:])
    reach = [sorted(ord(s[0]) - ord("a") + int(s[1:]) - 1 for s in side) for side in (white, black)]
    assert (len(white), reach[0][-1], len(black), reach[1][0]) == (15, 4, 15, 14)
