"""Certificates, as Z3 and cvc5 answer them."""

import json
import re
import subprocess
from pathlib import Path

import cvc5
import pytest
import z3
from attrs import evolve
from calling import call
from helpers import ILLEGAL, TRANSCRIPTS, fault, judged, one, tagged, write

from referee.model.errors import RefereeError
from referee.rulings.certificate import certify_violation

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
    text = certify_violation(judgement)
    assert (by_z3(text), by_cvc5(text)) == ("unsat", "unsat")
    assert by_z3(certify_violation(judgement, legal)) == "sat"


@pytest.mark.parametrize(
    ("name", "legal"),
    [
        ("ladders-disputed.txt", "bob 3 -> 14"),
        ("chaos-unknown-colours.txt", "blue challenge wrong"),
    ],
)
def test_a_certificate_over_hidden_facts(name, legal):
    judgement = judged((TRANSCRIPTS / name).read_text())
    text = certify_violation(judgement)
    assert (by_z3(text), by_cvc5(text)) == ("unsat", "unsat")
    assert by_z3(certify_violation(judgement, legal)) == "sat"


def test_a_certificate_covers_the_game_from_its_first_move():
    text = written(write("a\n(assert false).pdn", ILLEGAL))
    assert by_z3(text) == "unsat"
    legal = text.replace("(= from sq37)", "(= from sq28)").replace("(= to sq32)", "(= to sq19)")
    another_first_move = text.replace(" sq32 sq28 ", " sq33 sq28 ", 1)
    assert [by_z3(edited) for edited in (legal, another_first_move)] == ["sat", "sat"]


def test_a_certificate_with_two_readings_and_a_lesser_capture():
    text = certify_violation(
        judged(tagged("30x14 4-8 14-5", Game="english", FEN="W:W30:B4,17,18,25,26"))
    )
    assert (by_z3(text), by_cvc5(text)) == ("unsat", "unsat")
    judgement = judged(tagged("a1xc3xe1", Game="brazilian", FEN="W:WKa1:Bc7,e7,b2,d2"))
    assert by_z3(certify_violation(judgement)) == "unsat"
    assert by_z3(certify_violation(judgement, "a1xe1")) == "sat"


def test_the_file_for_one_position():
    path = write("g.pdn", ILLEGAL)
    text = written(path, "--one-position")
    assert "Ply 1:" not in text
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


def naming(judgement, rule):
    """The judgement, as if the engine had blamed its foul on another rule."""
    objections = [o._replace(rule=rule) if o.ply and o.proof else o for o in judgement.objections]
    return judgement._replace(objections=tuple(objections))


def listed(game, *lines, players="ann bob", **tags):
    return tagged("\n".join(lines), Game=game, Players=players, **tags)


def lids(*lines):
    return listed("chaos", *lines, players="red blue", Pieces=3, Position="? d5 f5 g5 e6 b3 c4")


TAKE = "W:W28,45:B23,5"
# A game, the rule that it breaks, and a rule of the same game that is not the reason.
FOULS = [
    (tagged("45-40", GameType=20, FEN=TAKE), "capture-required", "illegal-move"),
    (tagged("45-35", GameType=20, FEN=TAKE), "illegal-move", "capture-required"),
    # This move breaks `illegal-move` too, but `no-piece` takes precedence.
    (tagged("44-40", GameType=20, FEN=TAKE), "no-piece", "illegal-move"),
    (tagged("1. cd4 bc5 2. ab4", GameType=25), "capture-required", "illegal-move"),
    (tagged("1. ab6", GameType=25), "illegal-move", "capture-required"),
    (tagged("d4-d7", Game="halma", FEN="W:Wd4:Bg7"), "illegal-move", "no-piece"),
    (tagged("20-25", Game="wolf-and-sheep"), "no-piece", "illegal-move"),
    (listed("goose", "ann 2 -> 4"), "wrong-square", "bad-die"),
    (listed("dada", "bob 1+2", "ann 1+2"), "wrong-turn", "bad-die"),
    (listed("trophy-race", "ann 7 pass"), "bad-die", "wrong-turn"),
    (listed("chaos", "red b8-a8", players="red blue"), "illegal-move", "no-sideways"),
    (lids("red d5-d6"), "no-backward", "impossible-colours"),
    (lids("red d5-d6"), "no-backward", "illegal-move"),
    (lids("red d5-d4 shows red", "blue d4-d5 shows blue"), "impossible-colours", "wrong-colour"),
]


@pytest.mark.parametrize(("game", "rule", "other"), FOULS, ids=range(len(FOULS)))
def test_a_certificate_proves_the_rule_that_it_names(game, rule, other):
    assert fault(one(game)).rule == rule
    judgement = judged(game)
    for one_position in (False, True):
        right = certify_violation(judgement, one_position=one_position)
        wrong = certify_violation(naming(judgement, other), one_position=one_position)
        assert (by_z3(right), by_z3(wrong)) == ("unsat", "sat")
    assert (by_cvc5(right), by_cvc5(wrong)) == ("unsat", "sat")


@pytest.mark.parametrize("name", ["stakes", "ladders"])
def test_a_disputed_game_cannot_be_blamed_on_another_rule(name):
    judgement = judged((TRANSCRIPTS / f"{name}-disputed.txt").read_text())
    text = certify_violation(naming(judgement, "wrong-turn"))
    assert (by_z3(text), by_cvc5(text)) == ("sat", "sat")


@pytest.mark.parametrize("flags", [[], ["--one-position"]])
def test_another_foul_in_the_same_place_is_not_certified(flags):
    path = write("g.pdn", ILLEGAL)
    text = written(path, *flags)
    edited = text.replace("(= to sq32)", "(= to sq26)")
    assert (by_z3(text), by_z3(edited)) == ("unsat", "sat")
    assert by_z3(written(path, *flags, "--move", "37-26")) == "sat"
    assert by_z3(written(path, *flags, "--move", "33-29")) == "unsat"


def test_the_transcript_stays_a_comment_and_gives_the_hash():
    hostile = "{Éva\\n \r(assert false)\x0b\x1a\u2028\x85|\n;| x \n\n(exit)\t\\}"
    path = write("g.pdn", ILLEGAL.replace("19-23", f"19-23 {hostile}"))
    text = written(path, "--one-position", "--move", "28x19")
    assert all(line.isascii() and line.isprintable() for line in text.split("\n"))
    assert ';| [GameType "20"]' in text
    assert by_z3(text) == "sat"
    (command,) = re.findall(r"^;   (sed .*)$", text, re.MULTILINE)
    shell = ["sh", "-c", command.replace("THIS-FILE", "out.smt2")]
    recomputed = subprocess.run(shell, capture_output=True, text=True, check=True).stdout.strip()
    ruling = json.loads(call("adjudicate", path, "--no-log", "--format", "jsonl").stdout)["ruling"]
    assert recomputed == ruling["transcript_sha256"]
    assert f"Transcript SHA-256: {recomputed}" in text


def test_a_users_book_is_named_even_if_it_borrows_a_name():
    book = write("international.toml", 'extends = "international"\nname = "International draughts"')
    path = write("g.pdn", ILLEGAL)
    fingerprint = json.loads(call("rules", book, "--format", "jsonl").stdout)["fingerprint"]
    named = f"it is the file international.toml, with the fingerprint {fingerprint}"
    ruled = call("adjudicate", path, "--game", book, "--certificate", "out.smt2").stdout
    Path(book).unlink()
    reopened = call("log", "rulings", 1).stdout
    for text in (ruled, reopened, Path("out.smt2").read_text().replace("\n;", "")):
        assert named in " ".join(text.split())
    logged = json.loads(call("log", "rulings", 1, "--format", "jsonl").stdout)["ruling"]
    assert logged["rule_book"] == {"file": "international.toml", "fingerprint": fingerprint}
    assert "is referee's international," in written(path)
    assert "fingerprint" not in call("adjudicate", path, "--no-log").stdout


def test_a_certificate_follows_a_set_up_just_before_the_foul_and_quotes_the_rule():
    text = tagged('1. 32-28 18-23 /FEN "W:W28,37:B5,23"/ 2. 37-32 *', GameType=20)
    judgement = judged(text)
    certificate = certify_violation(judgement)
    assert "The rule capture-required: " in certificate
    assert (by_z3(certificate), by_z3(certify_violation(judgement, "28x19"))) == ("unsat", "sat")


def test_there_is_no_certificate_if_z3_disputes_an_earlier_move():
    judgement = judged(ILLEGAL)
    first, second = judgement.replay.history
    forged = judgement.replay._replace(history=(evolve(first, after=second.after), second))
    with pytest.raises(RefereeError, match="there can be no certificate"):
        certify_violation(judgement._replace(replay=forged))


@pytest.mark.parametrize(("count", "announced"), [(50, ()), (49, ("--move", "47-42"))])
def test_a_claim_just_after_a_set_up_is_proved_in_the_new_position(count, announced):
    text = tagged(f'1. 32-28 19-23 /FEN "W:WK47,36:BK4,15:H{count}"/ *', GameType=20)
    certificate = written(write("a.pdn", text), "--claim", "draw", *announced)
    assert ("is upheld" in certificate, by_z3(certificate)) == (True, "unsat")
