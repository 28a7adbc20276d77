from itertools import product
from random import Random

import pytest
from calling import call
from helpers import fault, judged, one, rules, tagged, write

from referee import Game
from referee.games.draughts.engine import DraughtsMoves
from referee.games.draughts.state import State
from referee.games.registry import list_family_books, rule_book, rules_for
from referee.notation.pdn.moves import Line, Written
from referee.rules.geometry import cells_of

MAZE = "W:WK1,K4,K5,K45:B7,8,9,10,17,18,20,27,28,29,30,36,37,38,39,40"


# Counts as the dctl project publishes them.
@pytest.mark.parametrize(
    ("game", "fen", "depth", "count"),
    [
        ("international", None, 5, 27117),
        ("international", "B:BK17,K24:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46", 4, 5432),
        ("international", "W:W6,7,8,9,10:B41,42,43,44,45", 4, 7578),
        ("frisian", None, 5, 21265),
        ("brazilian", None, 5, 7473),
        ("russian", None, 5, 7482),
        ("pool", None, 5, 7482),
        ("english", None, 6, 36768),
        ("czech", None, 6, 36768),
        ("spanish", None, 6, 36473),
        ("italian", "W:WK27,K28,17,20,9,K12,8:B21,24,K19,K13,14,K11,4", 4, 6756),
        ("canadian", None, 4, 10053),
        ("turkish", None, 4, 7538),
        ("thai", None, 5, 26592),
    ],
)
def test_perft(game, fen, depth, count):
    engine = rules_for(rule_book(game), {})
    assert engine.perft(engine.start(fen), depth) == count


@pytest.mark.parametrize(
    ("game", "fen", "move", "rule", "words"),
    [
        ("international", "W:W28:B1", "28-32", "illegal-move", "may not move backward"),
        ("international", "W:W28:B1", "28-19", "illegal-move", "one square at a time"),
        ("international", "W:W28:B1", "28-27", "illegal-move", "not on one diagonal"),
        ("international", "W:W28:B1", "28-58", "illegal-move", "58 is not a playing square"),
        ("international", "W:W28,22:B1", "28-22", "illegal-move", "22 is occupied"),
        ("international", "W:W28,22:B1", "28x17", "illegal-move", "own side's piece on 22"),
        ("international", "W:W28:B1", "28x17", "illegal-move", "nothing to capture"),
        ("international", "W:WK46:B37,32", "46x28", "illegal-move", "two pieces, on 37 and 32"),
        ("international", "W:WK46:B32,22", "46x19", "capture-incomplete", "land on 28"),
        ("international", "W:W32,35:B19,27,30", "35x24", "capture-incomplete", "go on over 19"),
        ("international", "W:W32,35:B19,27,30", "32x21", "capture-majority", "where 2 had to"),
        ("brazilian", "W:Wb6:Bc7,f6", "b6xd8xh4", "illegal-move", "only passes d8"),
        ("english", "W:W11:B7,6", "11x2x9", "illegal-move", "ends the move"),
        ("english", "W:W15:B19", "15x24", "illegal-move", "not capture backward"),
        ("italian", "W:W22:BK18,1", "22x13", "illegal-move", "not capture the king"),
        ("czech", "W:Wa3,Kh2:Bb4,f4", "a3xc5", "capture-majority", "where a king had to"),
        ("spanish", "W:Wd3:BKc4,e4", "d3xf5", "capture-majority", "1 king had to"),
        ("thai", "W:WKa1:Bc3,h2", "a1xe5", "illegal-move", "directly behind c3"),
        ("turkish", "W:WKd4:Bd6,d2", "d4xd7xd1", "illegal-move", "straight back"),
    ],
)
def test_a_refusal_says_exactly_what_is_wrong(game, fen, move, rule, words):
    finding = fault(one(tagged(move, Game=game, FEN=fen)))
    assert (finding.rule, finding.proof.result) == (rule, "confirmed")
    assert words in finding.message


def test_a_missed_capture_in_full():
    finding = fault(one('[GameType "20"]\n\n1. 32-28 19-23\n2. 37-32 *'))
    assert (finding.ply, finding.line, finding.column) == (3, 4, 4)
    assert (finding.player, finding.move, finding.legal) == ("white", "37-32", ("28x19",))
    assert finding.source == "FMJD Annex 1 (2015) art. 4.2"
    assert finding.position.startswith("W:W28,31,33,")
    assert (finding.proof.core, finding.proof.witness) == (("capture-required",), "28x19")


def test_frisian_two_kings_outrank_three_men():
    game = Game("frisian", "W:W46,50:BK41,K32,44,33,22")
    assert {move[:8] for move in game.legal_moves} == {"46x37x28"}


def test_frisian_king_count_clears_after_a_man_moves():
    moves = "47-42 1-6 42-47 2-7 47-42 7-11 45-40 11-16 42-47"
    assert one(tagged(moves, Game="frisian", FEN="W:WK47,45:B1,2")).status == "legal"


def test_a_king_may_be_written_on_any_square_of_a_straight_stretch():
    for between in (28, 23, 19):
        assert one(tagged(f"46x{between}x5", GameType=20, FEN="W:WK46:B32,14,1")).plies == 1


def test_a_maze_is_replayed():
    verdict = one(tagged("4x4", GameType=20, FEN=MAZE), prove="none")
    assert (verdict.status, verdict.plies) == ("legal", 1)


def test_jumps_written_as_plies_are_one_ply():
    verdict = one(tagged("1. 35x24 24x13 2. 1-6", GameType=20, FEN="W:W35:B30,19,1"))
    assert (verdict.status, verdict.plies, rules(verdict)) == ("legal", 2, ["notation"])


def test_a_fault_in_a_variation_has_its_own_ply_and_place():
    (finding,) = one('[GameType "20"]\n1. 32-28 19-23\n(1... 18-23 2. 28-23) 2. 28x19').findings
    assert (finding.rule, finding.ply, finding.line, finding.column) == (
        "variation-illegal",
        3,
        3,
        16,
    )


@pytest.mark.parametrize(
    ("tags", "severity"),
    [
        ({}, "violation"),
        ({"Termination": "Normal"}, "violation"),
        ({"Termination": "time"}, "warning"),
    ],
)
def test_a_wrong_result_is_excused_only_by_termination(tags, severity):
    (finding,) = one(tagged("28x19 0-2", GameType=20, FEN="W:W28:B23", **tags)).findings
    assert (finding.rule, finding.severity, finding.ply) == ("result-mismatch", severity, None)


def test_tag_and_terminator_conflict_only_in_meaning():
    assert rules(one(tagged("32-28 1-0", GameType=20, Result="2-0"))) == []
    assert rules(one(tagged("32-28 1-1", GameType=20, Result="2-0"))) == ["result-conflict"]


def test_an_unconfirmed_fact_never_makes_a_game_illegal():
    verdict = one(tagged("b6:d8", Game="spantsiretti", FEN="W:Wb6:Bc7,f6"))
    assert (verdict.status, fault(verdict).rule) == ("undecided", "unconfirmed-rule")
    assert (
        one(tagged("5-9", Game="thai")).status
        == one(tagged("25-21", Game="thai")).status
        == "legal"
    )


def test_the_long_game_type_can_turn_the_board_or_be_wrong():
    assert rules(one(tagged("19-23 32-28", GameType="20,W,10,10,N1,0"))) == []
    wrong = one(tagged("32-28 19-23", GameType="20,W,10,10,N1,0"))
    assert (wrong.status, rules(wrong)) == ("legal", ["notation"])
    assert one(tagged("c3-d4 f6-e5", GameType="23,B,8,8,A1,1")).status == "legal"
    assert fault(one(tagged("22-18", GameType="20,W,8,8,N2,0"))).rule == "unknown-game"


def test_in_algebraic_english_the_opener_is_black():
    assert fault(one(tagged("c3-d4 b6-c5 e3-f4", Variant="American/English"))).player == "black"


def test_the_digest_is_of_the_moves_and_not_their_spelling():
    def digest(moves):
        return judged(tagged(moves, GameType=20)).replay.digest

    assert digest("32-28 19-23 28x19") == digest("1. 3228 {x} 19 - 23 2. 28-19")
    assert digest("32-28 19-23") != digest("33-28 19-23")
    assert digest("31-26 20-25 32-27") != digest("32-27 20-25 31-26")


@pytest.mark.parametrize("game_id", [book.id for book in list_family_books("draughts")])
def test_the_fast_loop_takes_only_what_the_careful_replay_does(game_id):
    """Every pair of squares a few cells apart, with either sign, in crowded positions of men."""
    rules, random, taken = rules_for(rule_book(game_id), {}), Random(2), 0
    cells, codes = list(rules.naming.grid.places), rules.naming.codes
    for _ in range(12):
        men = random.sample(cells, len(cells) // random.choice((2, 3, 5)))
        white, black = (sum(1 << cell for cell in men[side::2]) for side in (0, 1))
        state = rules.start(rules.placement(State(white, black, 0, random.randrange(2))))
        for start, end, sign in product(cells_of(state.own), cells, "-x"):
            if abs(start - end) <= 16:
                line = Line(0)
                line.append(move := Written([codes[start], codes[end]], sign))
                after, reached, *_ = DraughtsMoves(rules, line, True, False).skim(state, 0, 1)
                if reached:
                    ((exact, careful),) = rules.successors(state, move)
                    assert (after, after.digest, sign) == (careful, careful.digest, exact.sign)
                    taken += 1
    assert taken


@pytest.mark.parametrize(
    ("game_id", "fen", "move", "is_skimmed"),
    [
        ("international", "W:W48:B43,33,22", "48x17", True),
        ("international", "W:W48:B43,33,22", "48x28", False),  # It stops short.
        ("international", "W:W48,46:B41,43,33", "46x37", False),  # Another takes more.
        ("international", "W:W48:B43,42,33,32", "48x48", True),  # Either way round takes all four.
        ("international", "W:W48:B43,42,33,32,22,12", "48x8", False),  # By the left or the right.
        ("russian", "W:Wb6:Bc7,e7,c3", "b6xf6", False),  # Crowned on the way, it must take c3 too.
        ("spanish", "W:W10:B14", "10x19", True),
    ],
)
def test_captures_that_the_fast_loop_settles(game_id, fen, move, is_skimmed):
    rules = rules_for(rule_book(game_id), {})
    state, line = rules.start(fen), Line(0)
    line.append(written := rules.parse(move))
    after, reached, *_ = DraughtsMoves(rules, line, True, False).skim(state, 0, 1)
    meanings = [state for _, state in rules.successors(state, written)]
    assert (reached == 1, len(meanings) == 1) == (is_skimmed, is_skimmed)
    assert after == (meanings[0] if is_skimmed else state)


def test_a_man_that_is_crowned_in_mid_capture_has_its_landing_read_as_a_kings():
    verdict = one(tagged("1. b6:d8:f6:e3 *", GameType=25, FEN="W:Wb6:Bc7,e7,f4,h8"))
    assert (verdict.status, verdict.position) == ("legal", "B:WKe3:Bh8")


def test_a_king_that_comes_round_to_a_piece_it_has_jumped_is_told_so():
    foul = fault(one(tagged("1. 46x23x12x21x32x19 *", GameType=20, FEN="W:WK46:B28,18,17,27")))
    assert foul.message.startswith("the piece on 28 has been jumped already")


def test_white_opens_with_a_lone_man_against_it():
    assert fault(one(tagged("1. 3-8 *", Game="one-against-all"))).ply == 1


@pytest.mark.parametrize(
    ("game", "fen", "move", "cause"),
    [
        ("breakthrough", "W:W6:B20", "6-1", "White has the first king"),
        ("international", "W:W32:B28", "32x23", "Black has no piece left"),
        ("international", "W:W41,37,47:B36", "37-32", "Black has no legal move"),
    ],
)
def test_a_ruling_says_how_the_game_was_won(game, fen, move, cause):
    path = write("a.pdn", tagged(f"1. {move} *", Game=game, FEN=fen))
    assert cause in " ".join(call("adjudicate", path, "--no-log").stdout.split())
