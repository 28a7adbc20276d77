"""Certificates, as Z3 and cvc5 answer them."""

from pathlib import Path

import cvc5
import pytest
import z3
from calling import call
from helpers import ILLEGAL, TRANSCRIPTS, judged, tagged, write

from referee.rulings.certificate import certificate

SHUFFLE = TRANSCRIPTS / "international-repetition.pdn"


def by_z3(text):
    context = z3.Context()
    return z3.Z3_eval_smtlib2_string(context.ref(), text).strip()


def by_cvc5(text):
    solver = cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "certificate")
    answer = ""
    while not (command := parser.nextCommand()).isNull():
        answer += command.invoke(solver, parser.getSymbolManager())
    return answer.strip()


def written(path, *flags):
    call("adjudicate", path, "--certificate", "out.smt2", "--no-log", *flags)
    return Path("out.smt2").read_text()


@pytest.mark.parametrize("name", ["wolf-and-sheep", "goose", "dada", "trophy-race", "stakes"])
def test_a_certificate_is_unsat_and_with_a_legal_move_sat(name):
    judgement = judged(next(TRANSCRIPTS.glob(f"{name}-disputed.*")).read_text())
    legal = judgement.replay.rules.spelled_moves(judgement.replay.final)[0]
    text = certificate(judgement)
    assert (by_z3(text), by_cvc5(text)) == ("unsat", "unsat")
    assert by_z3(certificate(judgement, legal)) == "sat"


@pytest.mark.parametrize(
    ("name", "legal"),
    [
        ("ladders-disputed.txt", "bob 3 -> 14"),
        ("chaos-unknown-colours.txt", "blue challenge wrong"),
    ],
)
def test_a_certificate_over_hidden_facts(name, legal):
    judgement = judged((TRANSCRIPTS / name).read_text())
    text = certificate(judgement)
    assert (by_z3(text), by_cvc5(text)) == ("unsat", "unsat")
    assert by_z3(certificate(judgement, legal)) == "sat"


def test_a_certificate_covers_the_game_from_its_first_move():
    text = written(write("a\n(assert false).pdn", ILLEGAL))
    assert by_z3(text) == "unsat"
    legal = text.replace("(= from sq37)", "(= from sq28)").replace("(= to sq32)", "(= to sq19)")
    another_first_move = text.replace(" sq32 sq28 ", " sq33 sq28 ", 1)
    assert [by_z3(edited) for edited in (legal, another_first_move)] == ["sat", "sat"]


def test_a_certificate_with_two_readings_and_a_lesser_capture():
    text = certificate(judged(tagged("30x14 4-8 14-5", Game="english", FEN="W:W30:B4,17,18,25,26")))
    assert (by_z3(text), by_cvc5(text)) == ("unsat", "unsat")
    judgement = judged(tagged("a1xc3xe1", Game="brazilian", FEN="W:WKa1:Bc7,e7,b2,d2"))
    assert by_z3(certificate(judgement)) == "unsat"
    assert by_z3(certificate(judgement, "a1xe1")) == "sat"


def test_the_file_for_one_position():
    path = write("g.pdn", ILLEGAL)
    text = written(path, "--one-position")
    assert "32-28" not in text
    assert (by_z3(text), by_cvc5(text)) == ("unsat", "unsat")
    assert by_z3(written(path, "--one-position", "--move", "28x19")) == "sat"
    assert call("adjudicate", path, "--one-position").returncode == 2


def test_a_certificate_of_a_win_against_the_recorded_result():
    text = written(write("g.pdn", tagged("28x19 0-2", GameType=20, FEN="W:W28:B23")))
    assert "result-mismatch" in text
    assert by_z3(text) == "unsat"


@pytest.mark.parametrize(
    ("flags", "ruling"),
    [
        (["--ply", 7, "--move", "9-4"], "upheld"),
        (["--ply", 7], "refused"),
        (["--ply", 2, "--move", "50-45"], "refused"),
    ],
)
def test_a_certificate_of_a_claim(flags, ruling):
    text = written(SHUFFLE, "--claim", "draw", *flags)
    assert f"is {ruling}" in text
    claimed_at = flags[1]
    assert f"Ply {claimed_at}:" in text
    assert (f"Ply {claimed_at + 1}:" in text) == (ruling == "upheld")
    assert by_z3(text) == "unsat"
    if ruling == "upheld":
        a_fourth_is_needed = text.replace(
            "repetition.value (_ bv3 16)", "repetition.value (_ bv4 16)"
        )
        assert by_z3(a_fourth_is_needed) == "sat"


def test_a_claim_certificate_starts_from_the_count_in_a_fen():
    game = tagged("47-42 4-9", GameType=20, FEN="W:WK47,36,46:BK4,5,15:H48")
    text = written(write("g.pdn", game), "--claim", "draw")
    assert "is upheld" in text
    assert by_z3(text) == "unsat"
