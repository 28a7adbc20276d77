from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.model.dates import read_date
from referee.model.names import matches_query, may_be_one_person, name_key


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("Hein Meijer", "Meijer, Hein"),
        ("KOPP  Patrick ", "Kopp,Patrick"),
        ("Jiří Šysel", "Jiri Sysel"),
        ("Jean-Paul O’Hara", "OHara, Jean Paul"),
        ("Søren Łoś", "Los Soren"),
        ("Шутилкин Н.", "Н. ШУТИЛКИН"),
    ],
)
def test_one_name_in_two_spellings(name, other):
    assert name_key(name) == name_key(other) != ""
    assert matches_query(name, other)


def test_different_and_unknown_names():
    assert name_key("Hein Meijer") != name_key("Hans Meijer")
    assert {name_key(name) for name in ("?", "", " - ", "N.N.", None)} == {""}
    assert may_be_one_person("P. Roozenburg", "Roozenburg, Piet")
    assert not may_be_one_person("W. Roozenburg", "Roozenburg, Piet")
    assert not may_be_one_person("Player 1", "Player 12")
    assert not may_be_one_person("?", "?")


def test_searching():
    assert all(
        matches_query("Meijer, Hein", query) for query in ("eije", " hein  mei", "H. Meijer")
    )
    assert not any(matches_query("Player B", query) for query in ("player a", "%", "b b"))
    assert not matches_query(None, "a")


@pytest.mark.parametrize(
    ("written", "pdn", "is_whole"),
    [
        ("2009.03.01", "2009.03.01", True),
        ("2009.3.1", "2009.03.01", True),
        ("20090301", "2009.03.01", True),
        ("1950-??-??", "1950.??.??", True),
        ("1950.", "1950.??.??", True),
        ("1950.00.00", "1950.??.??", True),
        ("????.02.29", "????.02.29", True),
        ("", "????.??.??", True),
        ("25.12.1999", "1999.12.25", True),
        ("12/25/1999", "1999.12.25", True),
        ("04-04-1999", "1999.04.04", True),
        ("12 april 2003", "2003.04.12", True),
        ("1er août 2003", "2003.08.01", True),
        ("May 3rd, 2003", "2003.05.03", True),
        ("9 мая 1985 г.", "1985.05.09", True),
        ("03.04.1999", "1999.??.??", False),
        ("03.04.99", "????.??.??", False),
        ("195?.??.??", "????.??.??", False),
        ("2003.08.10 - 2003.08.17", "2003.08.??", False),
        ("1998/1999", "????.??.??", False),
        ("1998/99", "????.??.??", False),
        ("spring 1950", "1950.??.??", False),
        ("2020-01-02T10:11:12Z", "2020.01.02", False),
    ],
)
def test_dates(written, pdn, is_whole):
    found = read_date(written)
    assert (found.pdn(), found.is_whole, found.is_impossible) == (pdn, is_whole, False)


@pytest.mark.parametrize("written", ["2023.13.45", "2023.02.29", "31.04.2023", "32 May 2023"])
def test_impossible_dates(written):
    assert (read_date(written).pdn(), read_date(written).is_impossible) == ("2023.??.??", True)


def test_a_date_is_in_a_period_only_if_that_is_certain():
    assert read_date("03.04.1999").is_within(date(1999, 3, 4), date(1999, 4, 3))
    assert not read_date("03.04.1999").is_within(date(1999, 4, 1), None)
    assert not read_date("?").is_within(None, date(2000, 1, 1))


@given(st.lists(st.sampled_from(["1999", "9999", "0000", "12", "31", "??", "mai", "²", "x"])))
def test_the_standard_form_reads_back(fields):
    pdn = read_date(".".join(fields)).pdn()
    assert (read_date(pdn).pdn(), read_date(pdn).is_impossible) == (pdn, False)
