"""When two records are one game."""

import pytest
from helpers import judged, tagged

from referee.judging.copies import Link, groups_of, links_among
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
    assert links_among(enumerate(records)) == [Link(1, 0), Link(0, 2, ("occasion",))]


def test_copies_are_found_among_many_occasions():
    records = [record(GameId=str(number % 200)) for number in range(400)]
    copies = [link for link in links_among(enumerate(records)) if not link.conflicts]
    assert groups_of(copies) == [[number, number + 200] for number in range(200)]


def test_a_game_that_stops_at_a_foul_is_not_the_beginning_of_another():
    legal, foul, again, other = (
        identity_of(
            judged(tagged(f"32-28 19-23 {rest}", White="A", Black="B", GameType=20), prove="none")
        )
        for rest in ("28x19", "37-32", "3732", "38-32")
    )
    assert [conflicts_between(foul, each) for each in (legal, again, other)] == [None, [], None]
