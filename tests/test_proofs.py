import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from attrs import evolve
from helpers import ILLEGAL, LEGAL, fault, lines_of, one, run, tagged, verdicts, write

from referee.games.draughts.tables import tables_of
from referee.games.race.rules import Race
from referee.games.registry import rule_book
from referee.rules.catalogue import game_ids
from referee.verify.results import properties_of, settle

TWO_CAPTURES = "W:W32,35:B1,19,27,30"


@pytest.fixture
def tables():
    return tables_of(rule_book("international"))


def test_an_engine_that_refuses_a_legal_move_is_overruled(tables, monkeypatch):
    monkeypatch.setattr(tables, "kings_fly", False)
    verdict = one(tagged("46-28", GameType=20, FEN="W:WK46:B1"))
    assert (verdict.status, fault(verdict).rule) == ("undecided", "proof-disagrees")
    assert fault(verdict).proof.result == "disagrees"


def test_an_engine_that_names_the_wrong_rule_is_overruled(tables, monkeypatch):
    monkeypatch.setattr(tables, "kings_fly", False)
    verdict = one(tagged("46-28", GameType=20, FEN="W:WK46,35:B30"))
    assert (fault(verdict).rule, fault(verdict).proof.core) == (
        "proof-disagrees",
        ("capture-required",),
    )


def test_an_engine_that_accepts_a_foul_is_caught_by_proving_all(tables, monkeypatch):
    monkeypatch.setattr(tables, "man_rank", 0)
    text = tagged("32x21", GameType=20, FEN=TWO_CAPTURES)
    assert one(text).status == "legal"
    verdict = one(text, prove="all")
    assert (verdict.status, verdict.proved_plies) == ("undecided", 0)
    assert fault(verdict).proof.core == ("capture-majority",)


def test_an_engine_that_reaches_the_wrong_position_is_caught(tables, monkeypatch):
    monkeypatch.setattr(tables.white, "far_row", 0)
    assert (
        fault(one(tagged("6-1", GameType=20, FEN="W:W6:B20"), prove="all")).rule
        == "proof-disagrees"
    )


def test_a_bug_in_a_dice_game_is_caught(monkeypatch):
    monkeypatch.setattr(Race, "_throw", lambda self, square, die: (square + die,) * 2)
    assert fault(one(tagged("a 3 -> 5", Game="goose", Players="a b"))).rule == "proof-disagrees"


def test_a_crash_in_one_game_is_reported_and_the_next_is_judged(monkeypatch):
    monkeypatch.setattr(Race, "_throw", None)
    first, second = verdicts(tagged("a 3", Game="goose", Players="a b") + LEGAL)
    assert (first.status, fault(first).rule, second.status) == (
        "undecided",
        "internal-error",
        "legal",
    )


def test_a_timeout_leaves_the_ruling_and_says_so():
    verdict = one(ILLEGAL, proof_timeout=1e-9)
    assert (verdict.status, fault(verdict).proof.result) == ("illegal", "timeout")
    assert "unproved" in fault(verdict).message
    lids = tagged("", Game="chaos", Players="a b", Pieces=3, Position="? d5 f5 g5 e6 b3 c4")
    assert one(lids, proof_timeout=1e-9).status == "undecided"


def test_the_longest_capture_is_proved():
    fen = "B:BK17,K24:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46"
    proof = fault(one(tagged("17-12", GameType=20, FEN=fen), proof_timeout=300)).proof
    assert (proof.result, proof.witness.count("x")) == ("confirmed", 14)


def test_a_verdict_does_not_depend_on_what_was_proved_before():
    texts = [
        tagged(m, GameType=20, FEN="W:W28,K50:B22,23,33,12") for m in ("28x17", "50-45", "28-27")
    ]
    fresh = [
        lines_of(run("check", "-", "--no-log", "--format", "jsonl", stdin=t))[0] for t in texts
    ]
    with ThreadPoolExecutor(3) as threads:
        again = list(threads.map(lambda text: one(text).to_dict(), texts[::-1] * 3))
    assert again == fresh[::-1] * 3


def test_z3_is_not_loaded_for_a_legal_game():
    code = "import referee, sys; list(referee.check(sys.argv[1])); sys.exit('z3' in sys.modules)"
    for text, is_loaded in ((LEGAL, 0), (ILLEGAL, 1)):
        assert (
            subprocess.run([sys.executable, "-c", code, write("g.pdn", text)]).returncode
            == is_loaded
        )


@pytest.mark.parametrize("game", game_ids())
def test_the_properties_of_each_game(game):
    book = rule_book(game)
    results = [settle(book, claim, 300) for claim in properties_of(book)]
    assert results
    assert [result.result for result in results] == [result.expected for result in results]


def test_a_false_or_empty_property_is_not_called_proved():
    book = rule_book("wolf-and-sheep")
    claim = next(properties_of(book))
    assert settle(book, evolve(claim, premise="(meets from black)"), 60).result == "counterexample"
    assert settle(book, evolve(claim, premise="(meets from free)"), 60).result == "vacuous"


def test_verify_prints_a_counterexample_that_check_replays():
    done = run("verify", "goose", "--samples", 5, "--format", "jsonl")
    (transcript,) = (result["transcript"] for result in lines_of(done) if result["transcript"])
    assert (done.returncode, one(transcript).outcome.kind) == (0, "deadlock")
    assert run("verify", "goose", "--proof-timeout", 1e-9).returncode == 1
