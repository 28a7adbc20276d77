from types import SimpleNamespace

import pytest

from referee.matches.conditions import Clock, read_conditions
from referee.model.match import Match


def scored(*points):
    games = tuple(SimpleNamespace(points=each) for each in points)
    return Match(game="international", engines=("a", "b"), planned=len(games), games=games)


def test_the_elo_difference_and_its_error_from_the_pairs():
    # The pairs score 0.5, 0.5 and 0.25, so 95% is from 0.2833 to 0.5500: -161.2 to 34.9 Elo.
    points = 1, 0, 0.5, 0.5, 0.5, 0
    match = scored(*points)
    assert (match.elo, match.elo_error) == pytest.approx((-58.5, 98.0), abs=0.1)
    mirrored = scored(*(1 - each for each in points))
    assert (mirrored.elo, mirrored.elo_error) == pytest.approx((-match.elo, match.elo_error))


def test_half_a_pair_counts_for_the_score_but_not_for_the_error():
    match = scored(1, 0, None, 1, 0.5, 0.5, 0.5, 0, 1)
    assert (match.score, match.unfinished) == (4.5 / 8, 1)
    assert match.elo_error == pytest.approx(98.0, abs=0.1)


@pytest.mark.parametrize(
    ("points", "elo"), [((), None), ((1,) * 5, None), ((0.5,) * 9, 0), ((1, 0, 0, 1), 0)]
)
def test_no_figure_is_given_that_the_games_cannot_bear(points, elo):
    assert (scored(*points).elo, scored(*points).elo_error) == (elo, None)


def test_the_clock_adds_the_increment_before_the_move_and_a_period_after_its_last():
    clock = Clock(read_conditions("2/10+1:5", None, 60, 100), first_move=1)
    assert (clock.level(), clock.allowed()) == ("moves=2 time=10.000 inc=1.000", 11)
    clock.press(4)
    assert clock.level() == "moves=1 time=7.000 inc=1.000"
    clock.press(7.5)
    assert (clock.level(), clock.allowed()) == ("time=5.500", 5.5)
