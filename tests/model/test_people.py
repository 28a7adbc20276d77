import pytest

from referee.model.errors import RefereeError
from referee.model.people import (
    Player,
    apply_settled_names,
    read_player,
    read_settled_names,
    who_is_who,
)


def players(game):
    """`Ann#7 v Bob` is a game of Ann, whose id is 7."""
    return [read_player(*name.split("#")) for name in game.split(" v ")]


def names(*games, same=(), exact=False):
    people = who_is_who(map(players, games), read_settled_names(same), exact)
    return sorted({person.name for person in people.values()})


@pytest.mark.parametrize(
    ("games", "expected"),
    [
        (["Jan Smit v ?", "SMIT, Jan v BYE"], ["Jan Smit"]),
        (["Engine 1.2 v ?", "Engine 2.1 v ?"], ["Engine 1.2", "Engine 2.1"]),
        (["Eng v ?", "Eng+ v ?", "Eng++ v ?"], ["Eng", "Eng+", "Eng++"]),
        (["Li Wei v Wei Li", "Li Wei v ?", "LI, Wei v ?"], ["Li Wei", "Wei Li"]),
        (["a_b v a-b", "A_B v ?", "a_b v ?"], ["a-b", "a_b"]),
        (["Jan#1 v ?", "Jan#2 v ?"], ["Jan (1)", "Jan (2)"]),
        (["Jan#1 v ?", "Jan#2 v ?", "Jan v ?"], ["Jan", "Jan (1)", "Jan (2)"]),
        (["Jan#1 v ?", "Jan v ?", "Jan#0 v ?", "Jan#? v ?", "Jan#001 v ?"], ["Jan"]),
        (["Skrabin#1 v ?", "Scriabine#1 v ?", "Scriabine v ?"], ["Skrabin"]),
        (["Ann#1 v Bob#1", "Bob#2 v Ann#1"], ["Ann", "Bob"]),
    ],
)
def test_who_is_who(games, expected):
    assert names(*games) == expected


def test_exact_names_are_joined_only_by_the_arbiter():
    games = ["a_b#1 v ?", "a-b#1 v ?", "A_B v ?", "c#2 v c#3"]
    assert names(*games, exact=True) == ["A_B", "a-b", "a_b", "c (2)", "c (3)"]
    assert names(*games, exact=True, same="a-b=A_B") == ["a-b", "a_b", "c (2)", "c (3)"]


def test_a_settled_name_goes_to_the_one_person_whom_it_fits_best():
    assert names("Li Wei v Wei Li", "L. W. v ?", same="Li Wei=L W") == ["Li Wei", "Wei Li"]
    namesakes = ["Jan#1 v Jan#2", "J. v ?"]
    assert names(*namesakes, same="Jan (2)=J.") == ["Jan (1)", "Jan (2)"]
    assert names(*namesakes, same="X=Jan") == ["J.", "Jan (1)", "Jan (2)"]
    assert names("A v ?", "C v ?", same="A=B\nb=C") == ["A"]


def test_one_game_keeps_the_names_that_are_not_settled():
    settled = read_settled_names(["Jan Smit=J. Smit"])
    assert apply_settled_names([Player("SMIT J"), Player("BYE")], settled) == ["Jan Smit", "BYE"]
    assert apply_settled_names(players("Ann#1 v Ann#2"), settled) == ["Ann", "Ann"]


@pytest.mark.parametrize("text", ["Ann", "Ann=", "Ann=BYE", "?=Ann"])
def test_an_equation_needs_two_names(text):
    with pytest.raises(RefereeError, match="NAME=OTHER NAME"):
        read_settled_names(text)
