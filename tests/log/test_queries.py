"""Each condition of a query, at its edge."""

import doctest
from datetime import date
from pathlib import Path

import pytest
from helpers import ILLEGAL, tagged, write

import referee
from referee.judging.identity import result_key
from referee.log import database
from referee.log.database import Log
from referee.log.queries import Filter, Queries

GAMES = [
    tagged("32-28 19-23 28x19", GameType=20, White="Ann", Black="Bob", Date="2020.05.01"),
    tagged("32-28 19-23", GameType=20, White="Cy", Black="Dee", Date="2020.04.30"),
    tagged("28x19", GameType=20, FEN="W:W28:B23", White="Bob", Black="Cy"),
]


@pytest.mark.parametrize(
    ("chosen", "found"),
    [
        (Filter(player="bob"), [1, 3]),
        (Filter(since=date(2020, 5, 1)), [1]),
        (Filter(until=date(2020, 4, 30)), [2]),
        (Filter(min_plies=2), [1, 2]),
        (Filter(result=result_key("2-0")), [3]),
    ],
)
def test_a_filter_finds_just_its_games(chosen, found):
    list(referee.check_text("\n".join(GAMES), db="l.db"))
    with Log(Path("l.db")) as log:
        assert [row["index"] for row in Queries(log).games(chosen)] == found


def test_each_game_keeps_its_own_findings_and_their_proofs():
    given = list(referee.check_text("\n".join([*GAMES, ILLEGAL]), prove="all", db="l.db"))
    assert given[-1].findings[0].proof.scope == "game"
    with Log(Path("l.db")) as log:
        assert [Queries(log).verdict(number)[0] for number in (1, 2, 3, 4)] == given


def test_a_replaced_verdict_is_found_only_by_its_run():
    for _ in range(2):
        list(referee.check(write("g.pdn", GAMES[0]), db="l.db"))
    with Log(Path("l.db")) as log:
        found = [[row["run"] for row in Queries(log).games(Filter(run=run))] for run in (None, 1)]
    assert found == [[2], [1]]


def test_the_example_in_the_docstring():
    failed, attempted = doctest.testmod(database)
    assert attempted > 0 == failed
