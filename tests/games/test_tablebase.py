"""The tablebases, held to the engine."""

from pathlib import Path
from random import Random

import pytest

import referee
from referee.games.draughts import forced_wins
from referee.games.draughts.board import play_move
from referee.games.draughts.lookahead import list_successors
from referee.games.draughts.state import State
from referee.games.draughts.tablebase import FOLDER, tablebase_for
from referee.games.registry import rule_book, rules_for
from referee.judging.settings import named_book

GAMES = sorted(path.stem for path in FOLDER.glob("*.xz"))


def ending(rules, random, pieces):
    """Some pieces of either colour against a lone king, with either side to move."""
    lone, *army = (1 << cell for cell in random.sample(list(rules.naming.grid.places), pieces + 1))
    kings = lone + sum(piece for piece in army if random.random() < 0.6)
    white, black = random.sample([lone, sum(army)], 2)
    return State(white, black, kings, random.randrange(2))


def test_both_games_of_the_idf_have_one():
    assert GAMES == ["brazilian", "russian"]


@pytest.mark.parametrize("game", GAMES)
def test_each_entry_follows_from_those_that_the_engines_moves_lead_to(game):
    rules, random, seen = rules_for(rule_book(game), {}), Random(1), set()
    for _ in range(400):
        state = ending(rules, random, random.choice([1, 2, 3, 3, 3]))
        tablebase = tablebase_for(rules.tables, state)
        replies = [
            tablebase.plies(rules.successors(state, move)[0][1])
            for move in rules.legal_moves(state)
        ]
        lost = [plies for plies in replies if plies is not None and plies % 2 == 0]
        if lost:
            expected = min(lost) + 1
        else:
            expected = None if None in replies else max(replies, default=-1) + 1
        assert tablebase.plies(state) == expected, rules.position(state)
        seen.add(expected)
    assert None in seen
    assert len(seen) > 20


def test_the_full_search_agrees_where_both_apply():
    rules, random = rules_for(rule_book("brazilian"), {}), Random(2)
    solvers = [forced_wins._DefenceSearch(rules.tables, side) for side in (0, 1)]
    for _ in range(6):
        state = ending(rules, random, 2)
        winner = tablebase_for(rules.tables, state).winner(state)
        assert [solver.is_won(state) for solver in solvers] == [winner == 0, winner == 1]


@pytest.mark.parametrize(
    ("change", "has_one"),
    [
        ("", True),
        ("traits.kings_fly = false", False),
        ("traits.men_capture_backward = false", False),
        ('traits.kings_land = "behind"', False),
        ("board.files = 10", False),
        ('board.squares = "light"', False),
    ],
)
def test_a_users_book_gets_one_only_with_the_same_board_and_traits(change, has_one):
    Path("own.toml").write_text(f'extends = "russian"\nname = "Russian draughts"\n{change}\n')
    rules = rules_for(named_book("own.toml", {}), {})
    state = ending(rules, Random(0), 3)
    assert (tablebase_for(rules.tables, state) is not None) == has_one


@pytest.mark.parametrize("game", ["frisian", "russian", "turkish"])
def test_a_search_makes_its_moves_as_the_engine_does(game):
    rules, random = rules_for(rule_book(game), {}), Random(3)
    for _ in range(30):
        searched = real = ending(rules, random, 2)
        for _ in range(12):
            following = list_successors(rules.tables, searched)
            assert len(following) == len(list_successors(rules.tables, real))
            if not following:
                break
            move, searched = random.choice(following)
            real = play_move(rules.tables, real, move)
            assert rules.diagram(searched) == rules.diagram(real)


def test_a_long_win_against_the_long_diagonal_is_no_draw():
    text = """[Game "russian"] [FEN "W:Wa1,Kc7,Kh4:BKd4"] [Result "2-0"]
        1. c7-f4 d4-h8 2. f4-g3 h8-g7 3. g3-b8 g7-h8 4. h4-g3 h8-d4 5. g3-e1 2-0"""
    ruling = referee.adjudicate(text, claim="draw")
    assert (ruling.claim, ruling.winner, ruling.verdict.outcome) == ("refused", "white", None)
    assert len(ruling.claim_details["rules"][-1]["winning_line"]) > 10
