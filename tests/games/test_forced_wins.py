"""IDF 7.2.7 and 7.2.8 ask for a winning position, not for a capture."""

import re
from pathlib import Path
from random import Random

import pytest
from helpers import one, tagged

import referee
from referee.games.draughts import forced_wins
from referee.games.draughts.state import WHITE, State
from referee.games.registry import rule_book, rules_for

TAGS = {"GameType": 25, "FEN": "W:WK30,K31:BK1"}
TRAP = "30-26 1-10 26-12 10-14 12-8 14-9 8-11 9-13 11-2"


def test_a_winning_position_in_time_is_no_draw_and_the_win_is_shown():
    ruling = referee.adjudicate(tagged(TRAP, **TAGS), claim="draw")
    assert (ruling.claim, ruling.claim_proof.result) == ("refused", "confirmed")
    assert ruling.verdict.outcome is None
    game = referee.Game.from_text(tagged(TRAP, **TAGS))
    for move in ruling.claim_details["rules"][-1]["winning_line"]:
        game.push(move)
    assert game.outcome().winner == "white"


def test_black_has_the_same_win_with_the_colours_swapped():
    turned = re.sub(r"\d+", lambda square: str(33 - int(square[0])), TRAP)
    text = tagged(turned, GameType=25, FEN="B:WK32:BK2,K3")
    ruling = referee.adjudicate(text, claim="draw")
    assert (ruling.claim, ruling.verdict.outcome) == ("refused", None)
    game = referee.Game.from_text(text)
    for move in ruling.claim_details["rules"][-1]["winning_line"]:
        game.push(move)
    assert game.outcome().winner == "black"


def test_the_win_may_be_played_out():
    verdict = one(tagged(f"{TRAP} 13-17 31x13 1-0", **TAGS), prove="all")
    assert (verdict.findings, verdict.result, verdict.proved_plies) == ((), "1-0", 11)


def test_without_a_win_the_fifth_move_draws():
    ruling = referee.adjudicate(tagged(TRAP.replace("11-2", "11-8"), **TAGS), claim="draw")
    assert (ruling.claim, ruling.verdict.outcome.ply) == ("upheld", 9)
    assert "a full search" in ruling.claim_details["rules"][-1]["words"]


@pytest.mark.parametrize("game", ["russian", "czech"])
def test_the_exact_answer_agrees_with_a_plain_search(game):
    rules, random = rules_for(rule_book(game), {}), Random(0)
    cells, wins = list(rules.naming.grid.places), 0
    for _ in range(40):
        first, second, lone = (1 << cell for cell in random.sample(cells, 3))
        state = State(first | second, lone, first | second | lone, random.randrange(2))
        is_won = forced_wins.can_force_win(rules.tables, state, WHITE)
        line = forced_wins.find_winning_line(rules.tables, state, WHITE) if is_won else []
        assert wins_within(rules, state, 3) == (is_won and len(line) <= 3)
        wins += is_won
    assert 0 < wins < 40


def wins_within(rules, state, plies):
    end = rules.ending(state)
    if end is not None or plies == 0:
        return end is not None and end.winner == "white"
    following = (rules.successors(state, move)[0][1] for move in rules.legal_moves(state))
    return (all if state.turn else any)(wins_within(rules, s, plies - 1) for s in following)


SHUFFLE = "c1-a3 h8-a1 e1-h4 a1-h8 a3-f8 h8-a1 g1-a7 a1-h8 h4-d8 1-0"
THREE_KINGS = tagged(SHUFFLE, FEN="W:WKc1,Ke1,Kg1:BKh8", Result="1-0")


def test_three_pieces_with_no_forced_win_are_a_draw_whatever_is_recorded():
    ruling = referee.adjudicate(THREE_KINGS, game="russian")
    assert (ruling.result, ruling.verdict.outcome.rule) == ("1/2-1/2", "long-diagonal")
    assert "cannot tell" not in ruling.result_reason


def test_where_the_search_cannot_tell_the_recorded_result_stands():
    own = Path("no-tablebase.toml")
    own.write_text('extends = "russian"\nname = "Ours"\ntraits.men_capture_backward = false\n')
    verdict = one(THREE_KINGS, game=own, prove="all")
    assert (verdict.result, [f.rule for f in verdict.findings]) == ("1-0", ["open-ending"])
    ruling = referee.adjudicate(THREE_KINGS, game=own)
    assert ruling.result == "1-0"
    assert "It is open whether it was a draw" in ruling.result_reason
    claimed = referee.adjudicate(THREE_KINGS, game=own, claim="draw")
    assert (claimed.claim, claimed.result) == ("undecided", "1-0")
    assert claimed.claim_proof.result == "confirmed"
    assert referee.Game.from_text(THREE_KINGS, game=own).outcome(claim_draw=True) is None
