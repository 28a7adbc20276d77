from random import Random

import pytest
from helpers import one, tagged

from referee.games.registry import blank_interpretation, rule_book

SHUFFLE = "47-42 4-9 42-47 9-4 "


def wander(game_id, fen, plies, keeps=lambda state, diagonal: True):
    """Quiet king moves that repeat no position and give no capture."""
    rules, start, *_ = blank_interpretation(rule_book(game_id), {"FEN": fen})
    diagonal = rules.naming.grid.long_diagonal()
    for seed in range(200):
        random, state, moves, seen = Random(seed), start, [], {start}
        while len(moves) < plies:
            legal = list(rules.legal_moves(state))
            random.shuffle(legal)
            tried = (rules.successors(state, move)[0] for move in legal)
            good = (
                (move, after)
                for move, after in tried
                if after.kings != state.kings
                and after.kings.bit_count() == state.kings.bit_count()
                and after not in seen
                and keeps(after, diagonal)
                and "x" not in "".join(rules.spelled_moves(after))
            )
            move, state = next(good, (None, None))
            if move is None:
                break
            seen.add(state)
            moves.append(str(move))
        else:
            return moves
    raise AssertionError("no such walk")


def off_diagonal(state, diagonal):
    return not state.kings & diagonal


def holds_diagonal(state, diagonal):
    return (state.white | state.black) & diagonal == state.black


@pytest.mark.parametrize(
    ("game", "options", "fen", "keeps", "rule", "ply"),
    [
        ("international", "", "W:WK47,K48,36:BK1,K2,15", None, "king-moves", 50),
        ("international", "", "W:WK47,K48,K50:BK5", holds_diagonal, "three-against-king", 32),
        (
            "international",
            "edition=2024",
            "W:WK47,K48,K50:BK5",
            holds_diagonal,
            "long-diagonal",
            10,
        ),
        ("english", "", "W:WK29,K30,K31:BK1,K2,K3", None, "king-moves", 80),
        ("italian", "", "W:WK29,K30,K31:BK1,K2,K3", None, "king-moves", 80),
        ("russian", "", "W:WKc1,Ke1,Kg1:BKb8", off_diagonal, "kings-against-king", 29),
        ("russian", "", "B:WKc1,Ke1,Kg1:BKb8", off_diagonal, "kings-against-king", 30),
        ("russian", "", "W:WKc1,Ke1,Kg1:BKh8", holds_diagonal, "long-diagonal", 9),
        ("russian", "", "W:WKc1,Ke1:BKb8", None, "two-against-king", 9),
        ("brazilian", "", "W:WKc1,Ke1:BKb8,Kd8", None, "king-moves", 30),
        ("brazilian", "federation=brazil", "W:WKc1,Ke1:BKb8,Kd8", None, "two-against-two", 10),
        ("portuguese", "", "W:WKb1,Kd1:BKc8,Ke8", None, "king-moves", 40),
        ("portuguese", "", "W:WKb1,Kd1,Kh1:BKc8", None, "three-kings-against-king", 24),
        ("pool", "", "W:WK30,K31,K32:BK1", None, "three-kings-against-king", 26),
        ("frisian", "king-against-king=four-plies", "W:WK47:BK1", None, "king-against-king", 4),
        ("frisian", "", "W:WK47,K48:BK1", None, "two-kings-against-king", 13),
    ],
)
def test_a_count_runs_out_at_its_ply_and_not_before(game, options, fen, keeps, rule, ply):
    moves = wander(game, fen, ply, keeps or (lambda *_: True))
    tags = {"Game": game, "Options": options, "FEN": fen}
    outcome = one(tagged(" ".join(moves), **tags)).outcome
    assert (outcome.kind, outcome.rule, outcome.ply) == ("draw", rule, ply)
    assert outcome.needs_claim == (game == "english")
    assert one(tagged(" ".join(moves[:-1]), **tags)).outcome is None


def test_a_man_move_restarts_the_king_count_but_not_the_ending_count():
    moves = " ".join(["36-31", *wander("international", "B:WK47,K48,31:BK1,K2,15", 50)])
    assert one(tagged(moves, GameType=20, FEN="W:WK47,K48,36:BK1,K2,15")).outcome.ply == 51
    moves = " ".join(["36-31", *wander("international", "B:WK47,31:BK1", 9)])
    assert one(tagged(moves, GameType=20, FEN="W:WK47,36:BK1")).outcome.ply == 10


@pytest.mark.parametrize(("count", "ply"), [("fresh", 11), ("both", 11), ("kept", 32)])
def test_a_capture_between_the_two_endings(count, ply):
    moves = " ".join(["1x45", *wander("international", "W:WK47,K48:BK45", ply - 1)])
    text = tagged(moves, GameType=20, FEN="B:WK47,K48,23:BK1", Options=f"ending-count={count}")
    assert one(text).outcome.ply == ply


def test_a_repetition_names_each_occurrence():
    verdict = one(tagged(SHUFFLE * 2 + "46-41", GameType=20, FEN="W:WK47,36,46:BK4,5,15"))
    (warning,) = verdict.findings
    assert (warning.rule, warning.ply, warning.column) == ("played-past-draw", 8, 37)
    assert "at the start; after move 2, Black; after move 4, Black" in warning.message


def test_a_win_comes_before_a_draw_that_was_played_past():
    verdict = one(tagged(SHUFFLE * 2 + "47-41 4-31 36x27", GameType=20, FEN="W:WK47,36,46,50:BK4"))
    assert (verdict.outcome.kind, verdict.outcome.ply) == ("win", 11)
    assert verdict.findings[0].rule == "played-past-draw"


def test_turkish_men_repeat_sideways():
    moves = "a3-b3 h6-g6 b3-a3 g6-h6 " * 2
    assert one(tagged(moves, Game="turkish", FEN="W:Wa3,a2:Bh6,h7")).outcome.rule == "repetition"


def test_italian_repetition_is_an_unconfirmed_option():
    text = tagged("29-25 4-8 25-29 8-4 " * 2, Game="italian", FEN="W:WK29:BK4")
    assert one(text).outcome is None
    verdict = one(text, options={"repetition": "third"})
    assert (verdict.outcome.ply, verdict.findings[0].rule) == (8, "unconfirmed-rule")


def test_frisian_lone_kings_draw_unless_a_capture_is_on():
    assert one(tagged("", Game="frisian", FEN="W:WK47:BK1")).outcome.kind == "draw"
    assert one(tagged("", Game="frisian", FEN="W:WK47:BK33")).outcome is None


def test_a_count_that_the_fen_has_run_out_is_a_draw_before_any_move():
    outcome = one(tagged("*", GameType=20, FEN="W:WK47,36:BK4,15:H50")).outcome
    assert (outcome.rule, outcome.ply) == ("king-moves", 0)


def test_a_count_ends_with_the_material_that_it_is_for():
    def outcome(third_king, moves):
        return one(tagged(moves, Game="pool", FEN=f"B:WK{third_king},Kg1,Ka3:BKh8:H24")).outcome

    assert outcome("c1", "1... h8-g7 2. g1-h2").rule == "three-kings-against-king"
    assert outcome("d4", "1... h8:c3 2. g1-h2 c3-a1 3. h2-g1") is None
