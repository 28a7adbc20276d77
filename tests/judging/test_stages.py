"""The three stages of judging: what each adds, and how much work a caller asks of them."""

import cProfile
import doctest
from collections import Counter

import pytest
from helpers import ILLEGAL, TRANSCRIPTS, fault, one, rules, tagged

import referee
from referee.games.registry import list_family_books, rule_book
from referee.games.replay import find_first_foul, replay_from
from referee.judging import judge, proving
from referee.judging.settings import Settings
from referee.judging.submissions import pick_game
from referee.model.deadline import OutOfTime
from referee.notation.files.sources import TextInput
from referee.proof.evaluation import Evaluator
from referee.proof.game_prover import GameProver

DISPUTED = (TRANSCRIPTS / "international-disputed.pdn").read_text()
SHUFFLE = tagged("47-42 4-9 42-47 9-4 " * 2, GameType=20, FEN="W:WK47,36:BK4,15")
COUNTED = {
    "first stages": judge.replay_game,
    "second stages": judge.explain_game,
    "third stages": judge.prove_game,
    "replays": replay_from,
    "trial replays": find_first_foul,
    "fouls proved": GameProver.refuse,
    "plies proved": GameProver.play,
    "evaluations": Evaluator.values,
}


def count_work(function, *arguments, **options):
    profile = cProfile.Profile()
    profile.runcall(function, *arguments, **options)
    calls = Counter({entry.code: entry.callcount for entry in profile.getstats()})
    return {name: calls[counted.__code__] for name, counted in COUNTED.items()}


def test_the_example_in_the_docstring():
    failed, attempted = doctest.testmod(judge)
    assert attempted > 0 == failed


def test_a_ruling_judges_its_game_once_and_proves_each_foul_and_ply_once():
    ruling, work = referee.adjudicate(DISPUTED), count_work(referee.adjudicate, DISPUTED)
    del work["evaluations"]
    book = rule_book("international")
    variants = [each for each in list_family_books(book.engine) if each.is_variant]
    standing = [each for each in ruling.irregularities if each.fate == "stands"]
    assert work == {
        # The second is only to see whether the other edition of the rules would rule otherwise.
        "first stages": 2,
        "second stages": 1,
        "third stages": 1,
        # Each edition to the foul and on past it, a variant that fits, and the fast loop's check.
        "replays": 6,
        # One for each other option and variant.
        "trial replays": len([*book.other_options()]) + len(variants) - 1,
        "fouls proved": len(ruling.irregularities),
        "plies proved": ruling.plies - len(standing),
    }


@pytest.mark.parametrize(
    ("claim", "announced", "verdict"),
    [
        ({}, 0, "upheld"),
        ({"ply": 7, "move": "9-4"}, 1, "upheld"),
        ({"ply": 3}, 0, "refused"),
        ({"ply": 0, "move": "47-42"}, 1, "refused"),
    ],
)
def test_a_claim_reuses_the_plies_that_are_proved(claim, announced, verdict):
    work = count_work(referee.adjudicate, SHUFFLE, claim="draw", **claim)
    assert work["plies proved"] == 8 + announced
    answer = referee.adjudicate(SHUFFLE, claim="draw", **claim).to_dict()["ruling"]
    proof = answer["claim_proof"]
    assert (answer["claim"], proof["result"], proof["scope"]) == (verdict, "confirmed", "game")


def test_a_table_proves_a_foul_once_and_no_legal_ply():
    work = count_work(referee.tournament, TRANSCRIPTS / "international-disputed.pdn")
    assert (work["first stages"], work["fouls proved"], work["plies proved"]) == (1, 1, 0)


def test_a_table_explains_and_proves_a_ruled_game_once():
    referee.adjudicate(DISPUTED, result="1-1", reason="agreed", arbiter="A", db="l.db")
    path = TRANSCRIPTS / "international-disputed.pdn"
    work = count_work(referee.tournament, path, db="l.db")
    assert (work["second stages"], work["third stages"], work["fouls proved"]) == (1, 1, 1)
    (pairing,) = referee.tournament(path, db="l.db")[0].games
    assert pairing.result == "1-1"


def test_a_foul_with_no_capture_on_the_board_is_one_question_to_z3():
    game = pick_game(TextInput(tagged("32-28 20-26", GameType=20)), 1, Settings())
    assert count_work(game.judged)["evaluations"] == 1


@pytest.mark.parametrize("path", sorted(TRANSCRIPTS.glob("*-disputed.*")), ids=lambda p: p.name)
def test_the_first_stage_has_the_status_and_the_result(path):
    game = pick_game(TextInput(path.read_bytes()), 1, Settings())
    replayed, judged = game.replayed(in_full=False), game.judged(in_full=False)
    assert (replayed.status, replayed.result()) == (judged.status, judged.result())


def test_the_first_stage_tries_no_variant_and_proves_nothing():
    work = count_work(pick_game(TextInput(DISPUTED), 1, Settings()).replayed)
    assert (work["replays"], work["trial replays"], work["evaluations"]) == (1, 0, 0)


def run_out_of_time(*_):
    raise OutOfTime


def test_running_out_of_time_while_explaining_is_a_limit_and_no_bug(monkeypatch):
    monkeypatch.setattr(judge, "name_alternatives", run_out_of_time)
    assert rules(one(ILLEGAL)) == ["limit"]


def test_running_out_of_time_while_proving_leaves_the_foul_standing(monkeypatch):
    monkeypatch.setattr(proving, "_attach_proof", run_out_of_time)
    verdict = one(ILLEGAL)
    assert (verdict.status, fault(verdict).proof.result) == ("illegal", "timeout")
