"""The values that positions, results and names are read as, with no game judged."""

import doctest

import pytest

from referee.model.errors import Unreadable
from referee.notation import clocks, fen, json, pdn, transcript
from referee.notation.fen import FenPiece, apply_setup, parse_fen
from referee.notation.files.records import Record
from referee.notation.pdn.moves import FromZero
from referee.notation.results import winner_by_score
from referee.notation.roster import Roster
from referee.notation.transcript import Transcript


@pytest.mark.parametrize("module", [clocks, fen, json, pdn, transcript])
def test_the_example_in_the_docstring(module):
    failed, attempted = doctest.testmod(module)
    assert attempted > 0 == failed


def test_a_range_in_a_fen_has_both_ends_and_crowns_every_square():
    kings = [FenPiece(0, True, 46), FenPiece(0, True, 47)]
    men = [FenPiece(1, False, square) for square in (1, 2, 3)]
    assert list(parse_fen("W:WK46-47:B1-3").pieces) == kings + men


def test_a_backward_range_in_a_fen_is_refused():
    with pytest.raises(Unreadable, match="runs backward"):
        parse_fen("W:W50-31:B1")


def test_a_null_move_drops_the_counters():
    assert apply_setup("W:WK46:BK5:H48:F70", "B::") == "B:WK46:BK5"


def test_a_variation_is_counted_from_zero_too():
    transcript = Transcript(Record("1. 31-27 (1. 30-25) *")).counted_from_zero(FromZero(0))
    main = transcript.movetext().main
    ((_, variation),) = main.variations
    assert (str(main.written(0)), str(variation.written(0))) == ("32-28", "31-26")


@pytest.mark.parametrize(("score", "says"), [("6-4", "first"), ("2-10", "second"), ("5-5", "draw")])
def test_the_higher_score_wins(score, says):
    assert winner_by_score(score) == says


def test_names_that_lose_their_accents_keep_the_rest_of_the_line():
    roster = Roster({"Players": "Zoé, 민수, İpek"}, "goose", 2, 4)
    found = [roster.leading(line) for line in ("zoe 3", "민수 4", "i\u0307pek 5")]
    assert found == [(0, "3"), (1, "4"), (2, "5")]
