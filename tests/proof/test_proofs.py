"""Z3 against the draughts engine: planted bugs, scopes, endings, claims and timeouts."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from attrs import evolve
from helpers import ILLEGAL, LEGAL, fault, one, tagged, verdicts, write

import referee
from referee.games.draughts import engine
from referee.games.draughts.board import Board
from referee.games.draughts.engine import Draughts, standard_draughts
from referee.games.draughts.state import State
from referee.games.draughts.tables import tables_of
from referee.games.registry import rule_book
from referee.judging.proving import check_ending, check_move

TWO_CAPTURES = "W:W32,35:B1,19,27,30"
CROWNED_AND_BACK = tagged("6-1 20-25 1-29", GameType=20, FEN="W:W6:B20")
# In English draughts 30x14 takes either 25 and 17, or 26 and 18.
TWO_MEANINGS = "W:W30:B17,18,25,26"
SHUFFLE = tagged("47-42 4-9 42-47 9-4 " * 2, GameType=20, FEN="W:WK47,36,46:BK4,5,15")


@pytest.fixture
def tables():
    return tables_of(rule_book("international"))


def ruling(text, **options):
    return referee.adjudicate(text, **options).to_dict()


def assert_disputed(text, says=""):
    """Both ways to the scope `game` find the bug, and confirm nothing that stands on it."""
    for verdict in (one(text, prove="all").to_dict(), ruling(text)):
        (finding,) = (f for f in verdict["findings"] if f["proof"])
        assert (verdict["status"], finding["rule"]) == ("undecided", "proof-disagrees")
        assert (finding["proof"]["result"], finding["proof"]["scope"]) == ("disagrees", "game")
        assert says in finding["message"]
    assert verdict["ruling"]["result"] is None


def test_an_engine_that_refuses_a_legal_move_is_overruled(tables, monkeypatch):
    monkeypatch.setattr(tables, "kings_fly", False)
    verdict = one(tagged("46-28", GameType=20, FEN="W:WK46:B1"))
    assert (verdict.status, fault(verdict).rule) == ("undecided", "proof-disagrees")
    assert (fault(verdict).proof.result, fault(verdict).proof.scope) == ("disagrees", "move")


def test_an_engine_that_names_the_wrong_rule_is_overruled(tables, monkeypatch):
    monkeypatch.setattr(tables, "kings_fly", False)
    found = fault(one(tagged("46-28", GameType=20, FEN="W:WK46,35:B30")))
    assert (found.rule, found.proof.core) == ("proof-disagrees", ("capture-required",))


def test_an_engine_that_accepts_a_foul_is_caught_by_proving_all(tables, monkeypatch):
    monkeypatch.setattr(tables, "man_rank", 0)
    text = tagged("32x21", GameType=20, FEN=TWO_CAPTURES)
    assert one(text).status == "legal"
    verdict = one(text, prove="all")
    assert (verdict.status, verdict.proved_plies) == ("undecided", 0)
    assert fault(verdict).proof.core == ("capture-majority",)


def test_no_crowning_is_confirmed_in_its_position_but_not_from_the_start(tables, monkeypatch):
    monkeypatch.setattr(tables.white, "far_row", 0)
    proof = fault(one(CROWNED_AND_BACK)).proof
    assert (proof.result, proof.scope) == ("confirmed", "move")
    assert_disputed(CROWNED_AND_BACK, "of 6-1")


@pytest.mark.parametrize("prove", ["violations", "none"])
def test_no_crowning_in_the_fast_loop_alone(prove, monkeypatch):
    play_plain = Board.play_plain

    def without_crowning(self, *arguments):
        play = self.play
        self.play = lambda start, end, taken, _: play(start, end, taken, self.kings >> start & 1)
        return play_plain(self, *arguments)

    monkeypatch.setattr(Board, "play_plain", without_crowning)
    assert fault(one(CROWNED_AND_BACK, prove=prove)).rule == "proof-disagrees"
    assert_disputed(CROWNED_AND_BACK, "the fast replay")


def test_a_victim_that_stays_on_the_board(monkeypatch):
    play = Board.play
    monkeypatch.setattr(Board, "play", lambda self, a, b, _, is_king: play(self, a, b, 0, is_king))
    assert_disputed(LEGAL, "of 28x19")


def test_one_frisian_count_for_two_kings(monkeypatch):
    text = tagged("46-41 3-8 47-42", GameType=40, FEN="W:WK46,K47,35:B3")
    assert one(text, prove="all").proved_plies == 3
    play = Board.play

    def shared(self, start, *rest):
        self.own_king = start if self.own_run else -1
        play(self, start, *rest)

    monkeypatch.setattr(Board, "play", shared)
    assert_disputed(text, "of 47-42")


def test_a_wrong_usual_start(monkeypatch):
    openings = standard_draughts(rule_book("international"), False).openings
    usual = openings.usual
    monkeypatch.setattr(openings, "usual", State(usual.white & usual.white - 1, usual.black, 0, 0))
    assert_disputed(LEGAL, "the set-up")


@pytest.mark.parametrize(
    "text",
    [
        tagged("46-41", GameType=20, FEN="W:WK46:B1"),
        tagged('1. 32-28 /FEN "W:WK46:B1"/ 46-41', GameType=20),
    ],
)
def test_a_set_up_that_loses_its_kings(text, monkeypatch):
    assert one(text, prove="all").status == "legal"
    monkeypatch.setattr(
        Board, "begin", lambda self, _: State(self.white, self.black, 0, self.turn, ply=self.ply)
    )
    assert_disputed(text, "does not start from")


def test_a_reading_that_the_engine_drops(monkeypatch):
    texts = [
        tagged(f"30x14 {reply}", GameType=21, FEN=TWO_MEANINGS) for reply in ("17-22", "18-22")
    ]
    assert [one(text, prove="all").proved_plies for text in texts] == [2, 2]
    meanings = engine.find_meanings
    monkeypatch.setattr(engine, "find_meanings", lambda *arguments: meanings(*arguments)[:1])
    (text,) = (text for text in texts if one(text).status == "illegal")
    assert_disputed(text, "another reading")


def test_a_win_for_the_wrong_side(monkeypatch):
    text = tagged("28x19 2-0", GameType=20, FEN="W:W28:B23")
    found = fault(one(text.replace("2-0", "0-2")))
    assert (found.rule, found.proof.result) == ("result-mismatch", "confirmed")
    assert found.proof.core == ("no-pieces",)
    ending = Draughts.ending
    monkeypatch.setattr(
        Draughts, "ending", lambda *given: ending(*given) and evolve(ending(*given), winner="black")
    )
    assert fault(one(text)).rule == "proof-disagrees"
    assert_disputed(text, "white wins")


def test_a_win_that_the_engine_misses(monkeypatch):
    monkeypatch.setattr(Draughts, "ending", lambda self, state: None)
    assert_disputed(tagged("28x19 *", GameType=20, FEN="W:W28:B23"), "not over")


@pytest.mark.parametrize("occurrences", [2, 4])
def test_a_draw_too_soon_or_never(occurrences, tables, monkeypatch):
    assert one(SHUFFLE, prove="all").outcome.rule == "repetition"
    monkeypatch.setattr(tables.draws, "occurrences", occurrences)
    assert_disputed(SHUFFLE, "a draw arises at ply 8")


@pytest.mark.parametrize(
    ("ply", "move", "claim", "core"),
    [
        (8, None, "upheld", ["repetition"]),
        (7, "9-4", "upheld", ["repetition"]),
        (7, None, "refused", []),
        (7, "50-45", "refused", ["no-piece"]),
    ],
)
def test_a_claim_has_a_proof(ply, move, claim, core):
    found = ruling(SHUFFLE, claim="draw", ply=ply, move=move)["ruling"]
    assert found["claim"] == claim
    proof = found["claim_proof"]
    assert (proof["result"], proof["scope"], proof["core"]) == ("confirmed", "game", core)


def test_a_claim_that_the_engine_upholds_wrongly(monkeypatch):
    tests = Draughts.draw_tests
    monkeypatch.setattr(
        Draughts, "draw_tests", lambda *given: [evolve(t, is_met=True) for t in tests(*given)]
    )
    found = ruling(SHUFFLE, claim="draw", ply=3)["ruling"]
    assert found["claim_proof"]["result"] == "disagrees"
    assert found["claim"] != "upheld"


@pytest.mark.parametrize(
    "moves",
    [
        "1. 32-28 19-23 2. 37-32 23-29 3. 41-37 14-19 *",
        "1. 32-28 19-23 2. 28-32 23-28 3. 37-26 *",
        "1. 32-28 31-27 19-23 37-31 *",
    ],
)
def test_z3_follows_a_game_past_fouls_that_stand(moves):
    fouls = ruling(tagged(moves, GameType=20))["ruling"]["irregularities"]
    assert fouls[0]["stands"]
    assert len(fouls) > 1
    assert {(f["proof"]["result"], f["proof"]["scope"]) for f in fouls} == {("confirmed", "game")}


def test_a_foul_that_is_carried_out_wrongly(monkeypatch):
    carried_out = Draughts.carried_out

    def crowning_all(*given):
        return [State(s.white, s.black, s.white, s.turn, ply=s.ply) for s in carried_out(*given)]

    monkeypatch.setattr(Draughts, "carried_out", crowning_all)
    found = ruling(tagged("1. 32-28 19-23 2. 37-32 14-19 2-0", GameType=20))["ruling"]
    assert (found["irregularities"][-1]["rule"], found["result"]) == ("proof-disagrees", None)


def test_an_impossible_position_confirms_nothing():
    rules = standard_draughts(rule_book("international"))
    start = rules.start()
    shared = State(start.white, start.black | start.white & -start.white, 0, 0)
    for move in ("32-28", "32-22"):
        assert check_move(rules, shared, rules.parse(move), 20)[1].result == "disagrees"
    assert check_ending(rules, shared, 20).result == "disagrees"


def test_each_scope():
    assert fault(one(ILLEGAL)).proof.scope == "move"
    assert fault(one(ILLEGAL, prove="all")).proof.scope == "game"
    assert ruling(ILLEGAL)["findings"][0]["proof"]["scope"] == "game"
    assert ruling(ILLEGAL, prove="none")["findings"][0]["proof"] is None
    assert ruling(LEGAL)["proved_plies"] == 4


def test_a_crash_in_one_game_is_reported_and_the_next_is_judged(monkeypatch):
    monkeypatch.setattr(engine, "diagnose_move", None)
    first, second = verdicts(ILLEGAL + LEGAL)
    assert (first.status, fault(first).rule) == ("undecided", "internal-error")
    assert second.status == "legal"


def test_a_timeout_leaves_the_ruling_and_says_so():
    verdict = one(ILLEGAL, proof_timeout=1e-9)
    assert (verdict.status, fault(verdict).proof.result) == ("illegal", "timeout")
    assert "unproved" in fault(verdict).message
    verdict = one(LEGAL, prove="all", proof_timeout=1e-9)
    assert (verdict.status, verdict.proved_plies) == ("legal", 0)
    assert {finding.rule for finding in verdict.findings} == {"proof-timeout"}


def test_the_longest_capture_is_proved():
    fen = "B:BK17,K24:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46"
    proof = fault(one(tagged("17-12", GameType=20, FEN=fen), proof_timeout=300)).proof
    assert (proof.result, proof.witness.count("x")) == ("confirmed", 14)


def test_a_verdict_does_not_depend_on_the_thread_or_on_what_was_proved_before():
    fen = "W:W28,K50:B22,23,33,12"
    texts = [tagged(move, GameType=20, FEN=fen) for move in ("28x17", "50-45", "28-27")]
    first = [one(text).to_dict() for text in texts]
    with ThreadPoolExecutor(3) as threads:
        again = list(threads.map(lambda text: one(text).to_dict(), texts[::-1] * 3))
    assert again == first[::-1] * 3


def test_z3_is_not_loaded_for_a_legal_game():
    code = "import referee, sys; list(referee.check(sys.argv[1])); sys.exit('z3' in sys.modules)"
    for text, is_loaded in ((LEGAL, 0), (ILLEGAL, 1)):
        done = subprocess.run([sys.executable, "-c", code, write("g.pdn", text)])
        assert done.returncode == is_loaded
