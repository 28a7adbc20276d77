"""One game has one result, whichever command asks."""

import pytest
from helpers import one, tagged

import referee

SHUFFLE = "47-42 4-9 42-47 9-4 " * 2
DRAWN = {"FEN": "W:WK47,36:BK4"}
WON = {"FEN": "W:W28:B23"}
DRAWN_THEN_WON = f"{SHUFFLE} 47-42 4-10 42-48 10-4 48-43 4-31 36x27"


@pytest.mark.parametrize(
    ("moves", "tags", "result", "finding"),
    [
        ("32-28 0-2", {}, "0-2", None),
        ("32-28 *", {}, None, None),
        ("32-28 0-2", {"Result": "2-0"}, None, ("warning", "result-conflict")),
        ("28x19", WON, "2-0", None),
        ("28x19 1-0", WON, "1-0", None),
        ("28x19 0-2", WON, "2-0", ("violation", "result-mismatch")),
        ("28x19 0-2", WON | {"Termination": "time"}, "2-0", ("warning", "result-mismatch")),
        ("28x19 0-0", WON, "0-0", ("warning", "result-mismatch")),
        (f"{SHUFFLE} 2-0", DRAWN, "1-1", ("warning", "result-mismatch")),
        (f"{SHUFFLE} 47-42 2-0", DRAWN, "2-0", ("warning", "played-past-draw")),
        (f"{DRAWN_THEN_WON} 1-1", DRAWN, "1-1", ("warning", "result-mismatch")),
        (f"{DRAWN_THEN_WON} 0-2", DRAWN, "2-0", ("violation", "result-mismatch")),
        ("0-2", {"FEN": "B:W28:B"}, "0-2", None),
        ("32-28", {"Result": "1+ - 1-"}, "1+ - 1-", None),
        ("32-28", {"Result": "1 1/2 - 1/2", "ResultFormat": "Delfts"}, "1 1/2 - 1/2", None),
        ("32-28", {"Result": "1 1/2 - 1/2"}, None, ("warning", "notation")),
        ("32-28", {"Result": "1.02-0.98", "ResultFormat": "Goes"}, "1.02-0.98", None),
        ("32-28", {"Result": "1.02-0.50", "ResultFormat": "Goes"}, None, ("warning", "notation")),
        ("28x19", WON | {"Result": "1+ - 1-"}, "2-0", ("violation", "result-mismatch")),
    ],
)
def test_the_result_that_stands(moves, tags, result, finding):
    text = tagged(moves, GameType=20, **tags)
    verdict = one(text, prove="none")
    assert [(f.severity, f.rule) for f in verdict.findings][-1:] == ([finding] if finding else [])
    assert referee.adjudicate(text, prove="none").result == result
    assert verdict.result == (result if verdict.status == "legal" else None)


def test_a_draw_that_takes_a_claim_leaves_the_recorded_result():
    text = tagged("4-8 29-25 8-4 25-29 " * 2 + "1-0", GameType=21, FEN="B:WK29,32:BK4,1")
    assert (one(text).result, one(text).findings) == ("1-0", ())
    assert referee.adjudicate(text, claim="draw").result == "1/2-1/2"


def test_a_result_names_the_winner_and_their_colour():
    text = tagged("10x17", GameType=21, FEN="B:W14:B10", White="Ann", Black="Bob")
    ruling = referee.adjudicate(text)
    assert (ruling.result, ruling.winner, ruling.winner_name) == ("1-0", "black", "Bob")
    assert any(str(row.text).startswith("1-0: Bob (Black) wins.") for row in ruling.sheet)


def test_the_arbiters_decision_comes_first():
    text = tagged("28x19", GameType=20, **WON)
    ruling = referee.adjudicate(text, result="0-2", reason="a phone rang", arbiter="Ann")
    assert (ruling.result, ruling.result_basis, ruling.winner) == ("0-2", "arbiter", "black")
    assert (ruling.arbiter, "a phone rang" in ruling.result_reason) == ("Ann", True)
    with pytest.raises(referee.RefereeError, match="2-0, 0-2, 1-1 or"):
        referee.adjudicate(text, result="win", reason="because")
    with pytest.raises(referee.RefereeError, match="go together"):
        referee.adjudicate(text, result="2-0")
