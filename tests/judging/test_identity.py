"""When two records with the same moves are one game."""

import pytest

from referee.judging.identity import Conflict, Facts, are_copies


@pytest.mark.parametrize(
    ("white", "black", "result", "conflicts"),
    [
        ("ann", "Bob", "1-0", []),
        (None, None, None, []),
        ("Cy", "Bob", "2-0", [Conflict.PLAYERS]),
        ("Ann", "Cy", "2-0", [Conflict.PLAYERS]),
        ("Ann", "Bob", "0-2", [Conflict.RESULT]),
    ],
)
def test_what_two_records_disagree_on(white, black, result, conflicts):
    first = Facts.of("Ann", "Bob", None, "2-0")
    assert first.conflicts(Facts.of(white, black, None, result)) == conflicts


def test_other_players_make_another_game_only_below_twenty_plies():
    assert not are_copies(19, [Conflict.PLAYERS])
    assert are_copies(20, [Conflict.PLAYERS])
    assert are_copies(19, [Conflict.RESULT])
