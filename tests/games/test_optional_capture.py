"""The house rule that nobody has to capture."""

from pathlib import Path
from random import Random

import pytest
from calling import call
from helpers import ROOT, fault, one, rules, tagged, write
from playing import play

import referee
from referee.analysis.verify import check_trial, draw_trials
from referee.games.draughts import forced_wins
from referee.games.draughts.retrograde import make_tablebase
from referee.games.draughts.tablebase import tablebase_for
from referee.games.registry import rules_for
from referee.judging.settings import named_book

EXAMPLE = ROOT / "specs/examples/optional-capture.toml"
# White may take two pieces from 32, or one from 35.
TWO_CAPTURES = "W:W32,35,46:B5,18,28,30"
# The king reaches 43 by a step, or by taking all three pieces but the one on 5.
ROUND_TRIP = "W:WK34:B5,17,23,38"


def optional(parent, more=""):
    path = Path(f"optional-{parent}.toml")
    path.write_text(f'extends = "{parent}"\ntraits.capture_required = false\n{more}')
    return str(path)


def checked(moves, fen, parent="international"):
    return one(tagged(moves, FEN=fen), game=optional(parent), prove="all")


def test_the_example_book_lets_a_capture_be_declined():
    text = "1. 11-15 22-18 2. 8-11 18-14 3. 9x18 23x14 *"
    assert fault(one(text, game="english")).rule == "capture-required"
    verdict = one(text, game=EXAMPLE, prove="all")
    assert (rules(verdict), verdict.proved_plies) == ([], 6)


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        ("32x23", "capture-incomplete"),
        ("35x24", "capture-majority"),
        ("32-37", "illegal-move"),
        ("31-27", "no-piece"),
    ],
)
def test_a_capture_that_is_begun_follows_the_other_traits(move, rule):
    foul = fault(checked(move, TWO_CAPTURES))
    assert (foul.rule, foul.proof.result) == (rule, "confirmed")
    assert "had to capture" not in foul.message
    assert "46-41" not in foul.message
    assert set(foul.legal) == {"32x23x12", "32-27", "46-41"}


@pytest.mark.parametrize(
    ("move", "position", "findings"),
    [
        ("34-43", "B:WK43:B5,17,23,38", []),
        ("34x12x21x43", "B:WK43:B5", []),
        ("34x43", "B:WK43:B5", ["ambiguous-capture"]),
    ],
)
def test_the_sign_tells_a_step_from_a_capture_with_the_same_ends(move, position, findings):
    verdict = checked(move, ROUND_TRIP)
    assert (verdict.position, rules(verdict), verdict.proved_plies) == (position, findings, 1)
    plain = one(tagged(move, FEN=ROUND_TRIP), game=optional("international"))
    assert (plain.position, rules(plain)) == (position, findings)


@pytest.mark.parametrize(
    ("move", "position"),
    [("cb4", "B:Wb4,g1:Bd4,h8"), ("ce5", "B:We5,g1:Bh8"), ("x", "B:W15,32:B4")],
)
def test_an_abbreviated_move_may_step_or_capture(move, position):
    verdict = checked(f"1. {move}", "W:Wc3,g1:Bd4,h8", "russian")
    assert (verdict.position, verdict.proved_plies) == (position, 1)


def test_a_barred_king_breaks_the_limit_and_no_duty():
    foul = fault(checked("46-41", "W:WK46,35:B5,30:Q46=3", "frisian"))
    assert (foul.rule, foul.proof.result) == ("king-move-limit", "confirmed")


def test_a_game_lists_and_plays_both_kinds_of_move():
    game = referee.Game(optional("international"), position=TWO_CAPTURES)
    assert game.legal_moves == ["32x23x12", "32-27", "46-41"]
    game.push("46-41")
    game.push("5-10")
    assert game.position == "W:W32,35,41:B10,18,28,30"
    with pytest.raises(referee.AmbiguousMove):
        referee.Game(optional("international"), position=ROUND_TRIP).push("34x43")


@pytest.mark.parametrize("parent", ["english", "russian", "frisian", "turkish"])
def test_the_engine_and_z3_agree(parent):
    book = named_book(optional(parent), {})
    for trial in draw_trials(book, Random(1), 7):
        assert check_trial(trial, 120) == "confirmed", (
            trial.rules.position(trial.state),
            trial.text,
        )
    played = play(book, Random(1))
    verdict = one(played.text(), game=optional(parent))
    assert (verdict.status, verdict.plies) == ("legal", len(played.moves))


def test_the_shipped_tablebase_is_not_used():
    house = rules_for(named_book(optional("russian"), {}), {})
    assert tablebase_for(house.tables, house.start("W:WKa1,Kc1:BKh6")) is None


def test_a_tablebase_made_on_the_spot_lets_the_lone_king_decline():
    small = "board = { files = 6, ranks = 6, home_ranks = [1] }"
    house = rules_for(named_book(optional("brazilian", small), {}), {})
    random, state = Random(1), house.start("W:WKa1,Kc1:BKf4")
    tablebase = make_tablebase(house.tables, state, 0)
    for _ in range(150):
        position = state
        while (moves := house.legal_moves(position)) and position.ply < 8:
            if position.black & position.kings and position.white:
                is_won = forced_wins._defence_search_for(house.tables, 0).is_won(position)
                assert (tablebase.winner(position) == 0) == is_won, house.position(position)
            position = house.successors(position, random.choice(moves))[0][1]


def test_the_short_search_ends_where_both_sides_can_decline_for_ever():
    house = rules_for(named_book(optional("english"), {}), {})
    state = house.start("W:WK18,K29,K30:BK15")
    assert forced_wins.can_force_win(house.tables, state, 0)
    assert not forced_wins.can_force_win(house.tables, house.start("B:WK18,K29,K30:BK15"), 0)


def test_diff_shows_a_declined_capture():
    found = referee.diff("english", EXAMPLE)
    (example,) = found.examples
    assert (found.a_in_b, found.b_in_a, example.rule) == ("proved", "no", "capture-required")


def test_a_foul_is_certified():
    import z3

    write("game.pdn", tagged("1. 46-41 5-10 2. 35x24", FEN=TWO_CAPTURES))
    book = optional("international")
    call("adjudicate", "game.pdn", "--game", book, "--no-log", "--certificate", "ruling.smt2")
    solver = z3.Solver()
    solver.from_file("ruling.smt2")
    assert "capture-majority" in Path("ruling.smt2").read_text()
    assert solver.check() == z3.unsat
