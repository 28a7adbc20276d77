"""No winner is given as a fact on a guess about the variant or a clock."""

import pytest
from helpers import one, rules, tagged, verdicts

import referee

DIAGRAM = "W:W27,28,32:B12,13,18"
BROADCAST = "1. 34-30 {[%clock w1:29:52 B1:28:30]} 20-25 {[%clock W1:29:52 b1:28:30]} 2. 30-24 "


@pytest.mark.parametrize(
    ("fen", "result", "game", "found"),
    [
        (DIAGRAM, "2-0", "international", []),
        (DIAGRAM, "1-1", "international", []),
        (DIAGRAM, "1-0", "english", ["variant-uncertain"]),
        (DIAGRAM, "1/2-1/2", "english", []),
        (DIAGRAM, "*", "english", []),
        ("W:W27,48:B12", "1-0", "international", []),
        ("W:Wc3:Bf6", "2-0", "russian", []),
    ],
)
@pytest.mark.parametrize("prove", ["violations", "all"])
def test_a_diagrams_score_is_evidence_of_its_variant(fen, result, game, found, prove):
    verdict = one(tagged("*", FEN=fen, Result=result), prove=prove)
    assert (verdict.game, rules(verdict)) == (game, found)


def test_one_score_in_two_points_speaks_for_the_files_other_diagrams():
    text = "\n".join(tagged("*", FEN=DIAGRAM, Result=result) for result in ("*", "0-2"))
    assert [verdict.game for verdict in verdicts(text)] == ["international"] * 2


@pytest.mark.parametrize(
    ("annotator", "last", "found"),
    [
        ("https://lidraughts.org/@/someone", "w1:29:01 B0:00:00", []),
        ("https://lidraughts.org/@/someone", "w0:00:00 B1:28:30", ["flag-fall"]),
        ("someone", "w1:29:01 B0:00:00", ["flag-fall"]),
    ],
)
def test_the_zero_that_ends_a_broadcast_is_no_fallen_flag(annotator, last, found):
    tags = {"GameType": "20", "Result": "1-1", "TimeControl": "5400+30", "Annotator": annotator}
    text = tagged(f"{BROADCAST}{{[%clock {last}]}}", **tags)
    assert rules(one(text)) == found
    assert (referee.adjudicate(text, claim="time").claim == "upheld") == bool(found)
