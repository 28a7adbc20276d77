import json
from pathlib import Path

import pytest
from calling import call
from helpers import ROOT, one

from referee.analysis import playability as module
from referee.analysis.playability import check_playability
from referee.analysis.stale_rules import find_stale_rules
from referee.games.registry import FAMILIES, list_family_books, rule_book
from referee.judging.settings import named_book

SHORT_RACE = """extends = "common/dice"
engine = "race"
source = "Ours"
players = [2, 2]
goal = 12
"""
WALL = "squares.move = { 6 = -5, 7 = -5, 8 = -5, 9 = -5, 10 = -5, 11 = -7 }"


def own_book(text):
    Path("own.toml").write_text(text)
    return named_book("own.toml", {})


def results(book, seconds=600):
    return [answer.result for answer in check_playability(book, 1, seconds)]


@pytest.mark.parametrize("family", FAMILIES)
def test_a_game_of_each_family_is_shown_to_start_and_to_be_won(family):
    answers = check_playability(list_family_books(family)[0], 1, 600)
    started, won = one(next(answers).transcript), one(next(answers).transcript)
    assert (started.status, started.plies) == ("legal", 1)
    assert (won.status, won.outcome.kind) == ("legal", "win")


def test_goose_gets_stuck_from_the_first_move():
    *_, stuck = check_playability(rule_book("goose"), 1, 600)
    verdict = one(stuck.transcript)
    assert "Position" not in verdict.tags
    assert (verdict.status, verdict.outcome.kind) == ("legal", "deadlock")


def test_chaos_gets_stuck_where_everybody_may_pass():
    *_, stuck = check_playability(rule_book("chaos"), 1, 600)
    rounds = [
        stuck.transcript + "red pass\nblue pass\n",
        stuck.transcript + "blue pass\nred pass\n",
    ]
    assert "legal" in [one(text).status for text in rounds]


def test_wolf_and_sheep_cannot_get_stuck():
    assert results(rule_book("wolf-and-sheep")) == ["shown", "shown", "impossible"]


@pytest.mark.parametrize(
    ("squares", "expected"),
    [
        (WALL, ["shown", "impossible", "impossible"]),
        (WALL.replace("11 = -7", "11 = 0"), ["shown", "shown", "impossible"]),
        ("squares.eliminated = [6, 7, 8, 9, 10, 11]", ["shown", "impossible", "shown"]),
    ],
)
def test_a_race_with_a_wall_of_six_squares_cannot_be_won(squares, expected):
    assert results(own_book(SHORT_RACE + squares)) == expected


def test_a_search_that_fails_proves_nothing(monkeypatch):
    search = module._search_moves
    monkeypatch.setattr(module, "_search_moves", lambda *_: None)
    book = own_book(SHORT_RACE + "squares.held = [11]")
    assert results(book) == ["not found"]
    monkeypatch.setattr(
        module, "_search_moves", lambda r, q, *s: None if q.distance else search(r, q, *s)
    )
    assert results(book) == ["shown", "not found", "not found"]


def test_running_out_of_time_is_not_found():
    assert results(rule_book("goose"), 1e-9) == ["not found"]


@pytest.mark.parametrize(
    ("text", "question"),
    [
        (SHORT_RACE + WALL, "The game can be won"),
        (
            'extends = "dames"\nboard = { files = 4, ranks = 4, home_ranks = [1, 2] }',
            "The game can start",
        ),
    ],
)
def test_a_game_that_does_not_work_fails(text, question):
    own_book(text)
    done = call("verify", "own.toml", "--samples", 0, "--format", "jsonl")
    answers = {row["property"]: row["result"] for row in map(json.loads, done.stdout.splitlines())}
    assert (answers[question], done.returncode) == ("impossible", 1)


@pytest.mark.parametrize(
    ("changes", "stale"),
    [
        ("traits.kings_fly = false", ["rules.king-move", "rules.king-capture"]),
        (
            'traits.kings_fly = false\nrules.king-move.statement = "One step."',
            ["rules.king-capture"],
        ),
        ("traits.kings_fly = true\ntraits.king_must_go_on = true", []),
        ("draws.king-moves.plies = 20", ["draws.king-moves"]),
        ('traits.goal = "first-king"', []),
        (
            'options.x = { values = ["a", "b"], statement = "X." }\n'
            'when."x=b".traits.precedence = []',
            ["rules.capture-majority"],
        ),
    ],
)
def test_a_changed_trait_needs_its_rule_restated(changes, stale):
    warnings = find_stale_rules(own_book(f'extends = "international"\n{changes}'))
    assert [warning.split(" but ")[1].split()[0] for warning in warnings] == stale


@pytest.mark.parametrize("path", sorted(ROOT.glob("specs/examples/*.toml")), ids=lambda p: p.stem)
def test_the_example_books_restate_their_rules(path):
    assert find_stale_rules(named_book(path, {})) == []


def test_a_stale_rule_is_a_warning_and_no_failure():
    own_book('extends = "stakes"\npot = 5')
    done = call("verify", "own.toml", "--samples", 0)
    assert "warning: own.toml changes pot, but rules.tokens still says: There are 21" in done.stdout
    assert done.returncode == 0
