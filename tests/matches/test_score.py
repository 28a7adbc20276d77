from types import SimpleNamespace

import pytest

from referee.matches.conditions import Clock, checked_conditions
from referee.model.match import Match


def scored(wins, draws, losses, unfinished=0):
    points = [1] * wins + [0.5] * draws + [0] * losses + [None] * unfinished
    games = tuple(SimpleNamespace(points=each) for each in points)
    return Match(game="international", engines=("a", "b"), planned=len(games), games=games)


def test_the_elo_difference_and_its_error():
    # The score is 0.6 and its variance 0.14, so 95% is from 0.5267 to 0.6733: 18.5 to 125.6 Elo.
    match = scored(40, 40, 20, unfinished=7)
    assert (match.score, match.unfinished) == (0.6, 7)
    assert match.elo == pytest.approx(70.4, abs=0.1)
    assert match.elo_error == pytest.approx(53.6, abs=0.1)
    assert scored(20, 40, 40).elo == pytest.approx(-match.elo)


@pytest.mark.parametrize(
    ("games", "elo"), [((0, 0, 0), None), ((5, 0, 0), None), ((0, 9, 0), 0), ((1, 0, 1), 0)]
)
def test_no_figure_is_given_that_the_games_cannot_bear(games, elo):
    assert (scored(*games).elo, scored(*games).elo_error) == (elo, None)


def test_the_clock_adds_the_increment_before_the_move_and_a_period_after_its_last():
    clock = Clock(checked_conditions("2/10+1:5", None, 60, 100), first_move=1)
    assert (clock.level(), clock.allowed()) == ("moves=2 time=10.000 inc=1.000", 11)
    clock.press(4)
    assert clock.level() == "moves=1 time=7.000 inc=1.000"
    clock.press(7.5)
    assert (clock.level(), clock.allowed()) == ("time=5.500", 5.5)
