import pytest
from arbiter import decide, game, points


@pytest.mark.parametrize("result", ["2-0", "1-1", "0-2", "0-0"])
@pytest.mark.parametrize("fen", ["W:WK47,36:BK4,15", "nonsense"])
def test_a_decision_scores_whether_or_not_the_game_can_be_read(fen, result):
    decide(game(FEN=fen), result)
    assert points(game(FEN=fen)) == result
