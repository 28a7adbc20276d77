"""When two records are one game."""

import pytest
from helpers import judged, tagged

from referee.judging.copies import Link, find_links, group_links
from referee.judging.identity import Facts, Identity, conflicts_between, identity_of


def record(plies=30, white="Anna Francki", black="Bob", result="2-0", **tags):
    return Identity(
        "international", bytes(range(plies + 1)), plies, Facts.of(tags, white, black, result)
    )


@pytest.mark.parametrize(
    ("one", "other", "conflicts"),
    [
        (record(), record(white="francki, anna", result="1-0"), []),
        (record(), record(white=None, black=None, result=None), []),
        (record(), record(white="Anna Franchi"), []),
        (record(20), record(20, "Cy"), ["players"]),
        (record(20), record(20, black="Cy"), ["players"]),
        (record(19), record(19, "Cy"), None),
        (record(19), record(19, "Anna Franchi"), None),
        (record(19), record(19, result="0-2"), ["result"]),
        (record(), record(9, white=None), None),
        (record(Round="1"), record(Round="2", result="0-2"), ["occasion"]),
        (record(Round="1"), record(9, Round="2"), None),
        (record(), record(0), None),
        (record(Round="1"), record(0, Round="1"), []),
        (record(0, Round="1", Event="A"), record(0, Round="1", Event="B"), None),
        (record(0, Event="A", GameId="x"), record(0, Event="B", GameId="x"), []),
    ],
)
def test_what_two_records_disagree_on(one, other, conflicts):
    assert conflicts_between(one, other) == conflicts_between(other, one) == conflicts


def test_a_record_with_no_round_does_not_join_two_rounds():
    records = [record(), record(Round="1"), record(Round="2")]
    assert find_links(enumerate(records)) == [Link(1, 0), Link(0, 2, ("occasion",))]


def test_copies_are_found_among_many_occasions():
    records = [record(GameId=str(number % 200)) for number in range(400)]
    copies = [link for link in find_links(enumerate(records)) if not link.conflicts]
    assert group_links(copies) == [[number, number + 200] for number in range(200)]


def test_a_game_that_stops_at_a_foul_is_not_the_beginning_of_another():
    legal, foul, again, other = (
        identity_of(
            judged(tagged(f"32-28 19-23 {rest}", White="A", Black="B", GameType=20), prove="none")
        )
        for rest in ("28x19", "37-32", "3732", "38-32")
    )
    assert [conflicts_between(foul, each) for each in (legal, again, other)] == [None, [], None]


def played(moves, white="A", black="B", **tags):
    text = tagged(moves, White=white, Black=black, GameType=20, **{"Round": 1} | tags)
    return identity_of(judged(text, prove="none"))


OPENING = "32-28 19-23 28x19 14x23 37-32 10-14"


@pytest.mark.parametrize(
    ("moves", "tags", "is_version"),
    [
        (f"{OPENING} 42-37 5-10", {}, True),
        (f"{OPENING} 42-37", {}, True),
        ("32-28 19-23 28x19 14x23 37-32 9-14 41-37 3-9", {}, True),
        (f"{OPENING} 42-37 5-10", {"Round": 2}, False),
        (f"{OPENING} 42-37 5-10", {"white": "C"}, False),
        (f"{OPENING} 42-37 5-10", {"WhiteFmjdId": 2}, False),
        ("33-29 17-22 39-33 11-17 44-39 6-11 50-44 1-6", {}, False),
    ],
)
def test_two_versions_of_one_pairing(moves, tags, is_version):
    records = [played(f"{OPENING} 41-37 5-10", WhiteFmjdId=1), played(moves, **tags)]
    assert find_links(enumerate(records)) == [Link(0, 1, ("moves",))] * is_version


def test_copies_go_by_who_is_who():
    def conflicts(one, other):
        return conflicts_between(played(OPENING, **one), played(OPENING, **other))

    there, back = {"white": "Li Wei", "black": "Wei Li"}, {"white": "Wei Li", "black": "Li Wei"}
    assert (conflicts(there, there), conflicts(there, back)) == ([], None)
    assert conflicts({"WhiteFmjdId": 1}, {"WhiteFmjdId": 2}) is None
    assert conflicts({"WhiteFmjdId": 1}, {"WhiteFmjdId": 1, "white": "Z"}) == []
    assert conflicts({"white": "Engine 1.2"}, {"white": "Engine 2.1"}) is None
