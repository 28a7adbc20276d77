"""Hub's form of a capture: from, to, and then the pieces taken."""

from random import Random

import pytest
import z3
from calling import call
from helpers import fault, one, rules, tagged, write

import referee
from referee.games.draughts.board import Board
from referee.games.draughts.engine import standard_draughts
from referee.games.draughts.samples import random_state
from referee.games.registry import rule_book
from referee.judging.proving import check_move, statement_of
from referee.proof.answers import answer_move

EXCHANGE = "1. 32-28 19-23 2. 28x19x23 14x23x19 *"
FOUR_OR_TWO = "W:WK42:B8,9,10,38"
VARIANTS = ["international", "russian", "frisian", "english", "italian", "turkish", "thai", "dames"]


def in_hubs_form(game, route, random):
    victims = random.sample(route.victims, len(route.victims))
    return "x".join(map(game.naming.name, [route.start, route.end, *victims]))


def test_a_game_is_legal_with_a_note_and_is_proved():
    verdict = one(tagged(EXCHANGE, GameType=20), prove="all")
    assert (verdict.status, verdict.plies, verdict.proved_plies) == ("legal", 4, 4)
    assert {(f.rule, f.severity) for f in verdict.findings} == {("notation", "note")}
    assert "Hub's form" in verdict.findings[0].message


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        ("42x2x38x10x9x8", "legal"),
        ("42x2x8x38x9x10", "legal"),
        ("42x2x38x8", "capture-majority"),
        ("42x15x38", "capture-incomplete"),
        ("42x2x38x10x9", "illegal-move"),
        ("42x2x38x10x9x9", "illegal-move"),
        ("42x2x38x10x9x8x8", "illegal-move"),
        ("42x2x38x10x9x7", "illegal-move"),
        ("42x7x38x10x9x8", "illegal-move"),
    ],
)
def test_the_victims_must_be_exactly_those_of_a_legal_capture(move, expected):
    verdict = one(tagged(move, GameType=20, FEN=FOUR_OR_TWO), prove="all")
    if expected == "legal":
        assert (verdict.status, verdict.proved_plies) == ("legal", 1)
    else:
        assert (fault(verdict).rule, fault(verdict).proof.result) == (expected, "confirmed")


def test_a_wrong_victim_is_named():
    found = fault(one(tagged("1. 32-28 19-23 2. 28x19x14", GameType=20)))
    assert "the capture from 28 to 19 takes 23, not 14" in found.message


@pytest.mark.parametrize(
    ("moves", "ply"), [("28x19 19x23 14x23", 4), ("28x19x23 23x14", 4), ("28x19x23 14x23x23", 4)]
)
def test_two_plies_are_never_joined_into_hubs_form(moves, ply):
    found = fault(one(tagged(f"32-28 19-23 {moves}", GameType=20)))
    assert (found.ply, found.proof.result) == (ply, "confirmed")


def test_a_turkish_path_may_still_end_where_a_victim_stood():
    verdict = one(tagged("a4xc4xb4", Game="turkish", FEN="W:WKa4:Bb4,c5,b7,h8"), prove="all")
    assert fault(verdict).rule == "capture-incomplete"
    fen = "W:WKa4:Bb4,d5,c6,b5,h8"
    assert one(tagged("a4xd4xb4", Game="turkish", FEN=fen), prove="all").status == "legal"


@pytest.mark.parametrize("variant", VARIANTS)
def test_random_games_go_as_they_do_with_paths(variant):
    game, random = standard_draughts(rule_book(variant)), Random(1)
    for _ in range(3):
        played, written, state = referee.Game(variant), [], game.start()
        while len(written) < 100 and game.turn(state) and played.legal_moves:
            before, move = state, random.choice(game.legal_moves(state))
            state = game.successors(before, move)[0][1]
            cells = [game.cells[code] for code in move.squares]
            routes = Board(game.tables, before).legal_moves()
            route = next(r for r in routes if [r.start, *r.landings] == cells)
            written.append(in_hubs_form(game, route, random) if route.victims else str(move))
            played.push(written[-1])
        by_path = one(tagged(" ".join(played.moves), Game=variant))
        verdict = one(tagged(" ".join(written), Game=variant))
        assert (verdict.status, verdict.plies) == ("legal", len(written))
        assert verdict.position == by_path.position == game.position(state)
        assert "ambiguous-capture" not in rules(verdict)


@pytest.mark.parametrize("variant", VARIANTS)
def test_z3_agrees_on_random_captures_and_on_wrong_victims(variant):
    game, random, rulings = standard_draughts(rule_book(variant)), Random(2), []
    while len(rulings) < 12:
        state = random_state(game, random)
        board = Board(game.tables, state)
        routes = [r for r in board.search().routes(board.capturers()) if len(r.victims) < 4]
        if not routes:
            continue
        route = max(random.choices(routes, k=3), key=lambda r: len(r.victims))
        text = in_hubs_form(game, route, random)
        other = game.naming.name(random.choice(list(game.naming.codes)))
        for written in (text, f"{text.rpartition('x')[0]}x{other}"):
            ruling, proof = check_move(game, state, game.parse(written), 60)
            assert proof.result == "confirmed", (game.position(state), written)
            rulings.append(ruling)
    assert {"legal", "illegal-move"} <= set(rulings)


@pytest.mark.parametrize(
    ("move", "core"),
    [
        ("32x12x18x28", ()),
        ("32x21x27", ("capture-majority",)),
        ("32x12x28", ("illegal-move",)),
    ],
)
def test_the_search_of_all_chains_reads_it_too(move, core):
    game = standard_draughts(rule_book("international"))
    statement = statement_of(game)
    *_, search = statement.cases(statement.facts(game.start("W:W32:B18,27,28")), game.parse(move))
    answer = answer_move([search])
    assert (answer.core, len(answer.successors)) == (core, 0 if core else 1)


def test_export_writes_plain_pdn():
    write("hub.pdn", tagged(EXCHANGE, GameType=20))
    assert "2. 28x19 14x23 *" in call("export", "hub.pdn").stdout


@pytest.mark.parametrize("flags", [(), ("--one-position",)])
@pytest.mark.parametrize(
    "text",
    [
        tagged("1. 32-28 19-23 2. 28x19x23 14x23x13", GameType=20),
        tagged("a3xa5xa4 h6xh4xh5 a5xc5xh4", Game="turkish", FEN="W:Wa3,h5:Ba4,h6,b5"),
    ],
)
def test_a_certificate_proves_a_wrong_victim(text, flags):
    call("adjudicate", "--no-log", write("a.pdn", text), "--certificate", "a.smt2", *flags)
    solver = z3.Solver()
    solver.from_file("a.smt2")
    assert solver.check() == z3.unsat


def test_a_sheet_in_hubs_form_agrees_with_one_in_pdn():
    hub = write("hub.pdn", tagged(EXCHANGE, GameType=20))
    plain = write("plain.pdn", tagged("1. 32-28 19-23 2. 28x19 14x23", GameType=20))
    assert "The sheets agree" in call("compare", hub, plain).stdout


def test_an_impossible_path_that_stands_ends_on_its_last_square_for_z3_too():
    text = tagged("1. 32x23x18x12 1-6 *", GameType=20, FEN="W:W32,50:B1,18,28")
    done = call("adjudicate", "--no-log", write("a.pdn", text))
    assert "stands" in done.stdout and "proof-disagrees" not in done.stdout
    assert "a bug in referee" not in " ".join(done.stdout.split())
