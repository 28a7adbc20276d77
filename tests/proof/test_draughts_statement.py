"""The formal statement of draughts: its theories against each other, and what they prove."""

import doctest
from importlib import import_module
from itertools import islice
from random import Random

import pytest
from attrs import evolve
from helpers import fault, one, tagged

from referee.analysis.verify import check_sample_games, prove_property
from referee.games.draughts.captures import CaptureSearch
from referee.games.draughts.samples import samples
from referee.games.registry import rule_book
from referee.judging.proving import statement_of
from referee.model.errors import Unreadable
from referee.proof.answers import answer_move
from referee.proof.draughts import properties, routes
from referee.proof.game_prover import list_reached

FOUR_OR_TWO = "W:WK42:B8,9,10,38"


def verdict_on(move, fen, game="international", **options):
    verdict = one(tagged(move, Game=game, FEN=fen), prove="all", options=options)
    return "legal" if verdict.status == "legal" else fault(verdict).rule


@pytest.mark.parametrize(
    ("fen", "move", "expected"),
    [
        (FOUR_OR_TWO, "42x24x2", "capture-majority"),
        (FOUR_OR_TWO, "42x2", "legal"),
        (FOUR_OR_TWO, "42x15x4x13x2", "legal"),
        (FOUR_OR_TWO, "42x13x2", "legal"),
        # No capture lands on just these squares, so 29 may stand for 15 on the same stretch.
        (FOUR_OR_TWO, "42x29x2", "legal"),
        # A king that goes straight on really lands on any square between two victims.
        ("W:WK46:B41,19", "46x28x14", "legal"),
    ],
)
def test_a_written_path_that_is_a_complete_capture_means_that_capture(fen, move, expected):
    assert verdict_on(move, fen) == expected
    assert (one(tagged(move, GameType=20, FEN=fen)).status == "legal") == (expected == "legal")


@pytest.mark.parametrize(
    ("move", "options", "expected"),
    [
        ("46x32", {}, "legal"),
        ("46x19", {}, "capture-incomplete"),
        ("46x30", {}, "legal"),
        ("46x32", {"king-landing": "must-go-on"}, "capture-incomplete"),
        ("46x32", {"majority": "on"}, "capture-majority"),
        ("46x19", {"stop-short": "yes"}, "legal"),
    ],
)
def test_a_king_in_dames_lands_where_it_likes(move, options, expected):
    assert verdict_on(move, "W:WK46:B37,24,1", "dames", **options) == expected


def test_a_king_in_dames_cannot_stop_in_line_with_another_victim():
    assert verdict_on("46x28", "W:WK46:B41,19,1", "dames") == "capture-incomplete"


@pytest.mark.parametrize("game", ["brazilian", "italian", "thai"])
def test_the_search_rules_as_the_evaluation_does(game):
    compared = 0
    for rules, state, text in islice(samples(rule_book(game), Random(3)), 12):
        statement = statement_of(rules)
        try:
            cases = list(statement.cases(statement.facts(state), rules.parse(text)))
        except Unreadable:
            continue
        quick, searched = answer_move(cases), answer_move(cases[-1:])
        assert quick.case.theory is not searched.case.theory
        assert (
            len(list_reached([quick, searched]))
            == len(quick.successors)
            == len(searched.successors)
        )
        assert set(quick.core) <= set(searched.core)
        compared += 1
    assert compared > 8


def test_a_maze_with_too_many_routes_is_searched(monkeypatch):
    text = tagged("c3xa5", Game="brazilian", FEN="W:Wc3:Bb4,d4,f6")
    monkeypatch.setattr(routes, "_MOST_ROUTES", 0)
    found = fault(one(text))
    assert (found.rule, found.proof.result) == ("capture-majority", "confirmed")
    assert found.proof.witness.count("x") == found.legal[0].count("x")


def claim_about(game, words):
    return next(claim for claim in properties(rule_book(game)) if words in claim.words)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("italian", "meets a king later"),
        ("italian", "never takes a king"),
        ("russian", "ends as a king"),
        ("english", "jumps no further"),
    ],
)
def test_a_property_of_one_variant_holds_there_and_not_in_another(game, words):
    claim = claim_about(game, words)
    other = claim_about("brazilian", "A man never steps").theory
    assert prove_property(rule_book(game), claim, 120).result == "proved"
    result = prove_property(rule_book("brazilian"), evolve(claim, theory=other), 120).result
    assert result in ("counterexample", "vacuous")


def agreement(game):
    book = rule_book(game)
    return [checked.result for checked in check_sample_games(book, Random(1), 60)], book


@pytest.mark.parametrize("game", ["frisian", "portuguese"])
def test_verify_steers_a_game_to_each_draw_rule(game):
    results, book = agreement(game)
    assert results == ["confirmed"] * (1 + len(book.draws))


def test_verify_runs_the_fast_loop(monkeypatch):
    monkeypatch.setattr(CaptureSearch, "find", lambda self, *_: True)
    assert agreement("spanish")[0] == ["disagrees"]


def test_the_example_in_the_docstring():
    # The package's attribute `statement` is the function, which hides the module.
    failed, attempted = doctest.testmod(import_module("referee.proof.draughts.statement"))
    assert attempted > 0 == failed
