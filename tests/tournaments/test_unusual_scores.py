import pytest
from arbiter import command, decide, game, points
from events import event
from events import game as event_game
from helpers import write


@pytest.mark.parametrize("result", ["2-0", "1-1", "0-2", "0-0"])
@pytest.mark.parametrize("fen", ["W:WK47,36:BK4,15", "nonsense"])
def test_a_decision_scores_whether_or_not_the_game_can_be_read(fen, result):
    decide(game(FEN=fen), result)
    assert points(game(FEN=fen)) == result


@pytest.mark.parametrize(("result", "is_changed"), [("2-0", False), ("0-2", True)])
def test_a_decision_on_an_unreadable_game_is_a_change_only_if_it_differs(result, is_changed):
    text = game(FEN="nonsense", Result="2-0")
    decide(text, result)
    shown = command("tournament", write("g.pdn", text)).stdout
    assert ("so it was" in shown) == is_changed


@pytest.mark.parametrize(("result", "first"), [("1+ - 1-", "A"), ("1- - 1+", "B")])
def test_a_plus_draw_breaks_a_tie(result, first):
    found = event(event_game("A", "B", "*", moves="", Result=result), tie_break="plus-draws")
    assert [(row.player == first, row.rank) for row in found.standings] == [(True, 1), (False, 2)]
