"""When a record's own word makes an illegal move a forfeit."""

import pytest

import referee

FOUL = "1. 32-28 19-23 2. 37-32"


def record(moves, result, termination):
    return f'[GameType "20"]\n[Result "{result}"]\n[Termination "{termination}"]\n\n{moves}'


@pytest.mark.parametrize(
    ("moves", "recorded", "termination", "result"),
    [
        (FOUL, "0-2", "rules infraction", "0-2"),
        (FOUL, "0-1", "Illegal move", "0-2"),
        (FOUL, "0-2", "normal", None),
        (FOUL, "2-0", "rules infraction", None),
        (FOUL, "1-1", "rules infraction", None),
        (FOUL + " 2-0", "0-2", "rules infraction", None),
    ],
)
def test_check_and_adjudicate_agree(moves, recorded, termination, result):
    text = record(moves, recorded, termination)
    (verdict,) = referee.check_text(text)
    assert (verdict.status, verdict.result) == ("illegal", result)
    ruling = referee.adjudicate(text)
    assert (ruling.result, ruling.result_basis) == (result, "forfeit" if result else "none")


def test_a_foul_that_was_played_past_is_no_forfeit():
    text = record(FOUL + " 23-29", "0-2", "rules infraction")
    assert next(referee.check_text(text)).result is None
    assert referee.adjudicate(text).result_basis == "record"


def test_the_arbiter_can_overrule_it():
    text = record(FOUL, "0-2", "rules infraction")
    assert referee.adjudicate(text, result="1-1", reason="Agreed.").result == "1-1"
    assert referee.adjudicate(text, choice="corrected").result is None
