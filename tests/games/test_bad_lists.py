"""Each way in which a move list can be unreadable has its own words, and each limit its edge."""

import pytest
from helpers import fault, one, tagged

from referee.model import limits


def listed(game, lines="", **tags):
    return one(tagged(lines, **{"Game": game, "Players": "red blue"} | tags), prove="none")


@pytest.mark.parametrize(
    ("game", "tags", "words"),
    [
        ("goose", {"Players": "red ?"}, "'?' cannot be a name"),
        ("goose", {"Position": "? 5"}, "'?' is not one of the players"),
        ("goose", {"Position": "red 5; freed red"}, "nobody waits to be freed on 5"),
        ("goose", {"Position": "red 5 6"}, "takes one number for red, not '5 6'"),
        ("goose", {"Opening": "red 7, blue 1"}, "7"),
        ("ladders", {"Rabbits": "4 x"}, "the tag Rabbits takes numbers, not 'x'"),
        ("ladders", {"Ladders": "4"}, "a ladder is written 4-14, not '4'"),
        ("ladders", {"Ladders": "4-4"}, "the ladder 4-4 must lead to another square"),
        ("ladders", {"Ladders": "4-0"}, "the ladder 4-0 must lead to another square"),
        ("dada", {"Position": "red 63"}, "from 1 to 62, so there is no 63"),
        ("dada", {"Position": "red 0"}, "from 1 to 62, so there is no 0"),
        ("dada", {"Position": "red 1; entered red"}, "nothing follows 'entered'"),
        ("chaos", {"Position": "red b2 b2"}, "two pieces stand on b2"),
        ("chaos", {"Position": "red 22"}, "there is no square 22"),
        ("chaos", {"Position": "; last red"}, "the last move is written"),
        (
            "chaos",
            {"Pieces": 3, "Position": "? b1 c1 d1 e1 d4"},
            "5 pieces are listed, where there are 6",
        ),
    ],
)
def test_a_bad_tag_names_its_cause(game, tags, words):
    verdict = listed(game, **tags)
    assert verdict.status == "unreadable"
    assert words in fault(verdict).message


@pytest.mark.parametrize(
    ("game", "lines", "words"),
    [
        ("chaos", "red d8-d7 shows cat", "'cat' is not one of the players"),
        ("chaos", "red d8-d9", "there is no square d9: squares run from a1 to h8"),
        ("chaos", "red d8-i7", "there is no square i7: squares run from a1 to h8"),
        ("ladders", "red 4", "each line needs its square"),
        ("goose", "red 4 { why", "this comment is never closed"),
        ("goose", "red 4 } why", "closes no comment"),
    ],
)
def test_a_bad_line_names_its_cause(game, lines, words):
    verdict = listed(game, lines)
    assert (verdict.status, fault(verdict).rule) == ("unreadable", "syntax")
    assert words in fault(verdict).message


@pytest.mark.parametrize(
    ("limit", "judge"),
    [
        (limits.NUMBER_DIGITS, lambda n: listed("goose", Position="red " + "1" * n)),
        (limits.PATH_SQUARES, lambda n: listed("chaos", "red " + "-".join(["d8"] * n))),
        (limits.PLAYERS, lambda n: listed("goose", Players=" ".join(f"p{i}x" for i in range(n)))),
        (limits.ROSTER_CHARACTERS, lambda n: listed("goose", Players="a " + "b" * (n - 2))),
        (limits.PLIES, lambda n: listed("goose", Position=f"red 5; lost red {n}")),
        (limits.TAGS, lambda n: listed("goose", **{f"T{i}": "x" for i in range(n - 2)})),
    ],
    ids=["digits", "path", "players", "roster", "lost turns", "tags"],
)
def test_a_limit_is_allowed_and_one_more_is_not(limit, judge):
    def is_refused(size):
        return any(f"{limit:,}" in each.message for each in judge(size).findings)

    assert (is_refused(limit), is_refused(limit + 1)) == (False, True)


@pytest.mark.parametrize(("stake", "status"), [(0, "illegal"), (1, "legal")])
def test_the_least_stake_is_one(stake, status):
    assert listed("stakes", f"red stake {stake}").status == status
