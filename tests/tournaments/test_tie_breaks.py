"""The expected values are worked out from the definitions, in the comments."""

import pytest
from events import event, results, rules

from referee import RefereeError

# Scores: A 5, B 4, D 4, C 3, E 2. The opponents' scores, with W, D or L for the result:
# A: B 4 W, E 2 W, D 4 D.  B: A 5 L, C 3 W, E 2 W.  C: D 4 D, B 4 L, bye 0 W.
# D: C 3 D, bye 0 W, A 5 D.  E: bye 0 W, A 5 L, B 4 L.
SWISS = results(
    "1 A B 2-0, 1 C D 1-1, 1 E BYE 2-0, 2 E A 0-2, 2 B C 2-0, 2 D BYE 2-0,"
    "3 A D 1-1, 3 B E +/-, 3 C BYE 2-0"
)


def ranks(found):
    return {row.player: row.rank for row in found.standings}


def values(found, name):
    return {row.player: row.tie_breaks[name] for row in found.standings}


@pytest.mark.parametrize(
    ("name", "expected", "rank_of_d"),
    [
        ("solkoff", [4 + 2 + 4, 5 + 3 + 2, 4 + 4, 3 + 5, 5 + 4], 3),
        ("solkoff-short", [4 + 4, 5 + 3, 4 + 4, 3 + 5, 5 + 4], 2),
        ("solkoff-median", [4, 3, 4, 3, 4], 2),
        ("solkoff-truncated", [8, 8, 8, 8, 9], 2),
        ("solkoff-plus", [10 + 9 + 8, 10 + 8 + 9, 8 + 10, 8 + 10, 10 + 10], 3),
        ("sonneborn-berger", [8 + 4 + 4, 6 + 4, 4, 3 + 5, 0], 3),
        ("shmulyan", [4 + 2, 3 + 2 - 5, -4, 0, -5 - 4], 2),
        ("wins", [2, 2, 1, 1, 1], 3),
        ("head-to-head", [0, 0, 0, 0, 0], 2),
    ],
)
def test_each_value_with_byes_and_a_forfeit(name, expected, rank_of_d):
    found = event(*SWISS, tie_break=name)
    assert values(found, name) == dict(zip("ABCDE", expected, strict=True))
    assert ranks(found) == {"A": 1, "B": 2, "D": rank_of_d, "C": 4, "E": 5}
    assert rules(found) == []


def test_the_order_asked_for_decides():
    # Against A, who is first, D drew and B lost. But B has more wins.
    assert ranks(event(*SWISS, tie_break="best-result,wins"))["D"] == 2
    assert ranks(event(*SWISS, tie_break=["wins", "best-result"]))["D"] == 3


def test_truncated_solkoff_goes_on_as_far_as_it_must():
    # X, Y and Z lose every game. P has 6 points, Q, R and U have 4, and S and T have 2.
    found = event(
        *results(
            "1 X P 0-2, 2 X S 0-2, 3 X T 0-2, 1 Y Q 0-2, 2 Y R 0-2, 3 Y U 0-2,"
            "1 Z R 0-2, 2 Z Q 0-2, 4 P BYE 2-0, 5 P BYE 2-0, 4 U BYE 2-0"
        ),
        tie_break="solkoff-truncated",
    )
    # X met 2, 2 and 6; Y met 4, 4 and 4; Z met 4 and 4.
    last = {row.player: row.tie_break_steps["solkoff-truncated"] for row in found.standings[-3:]}
    assert list(last.items()) == [("X", (8, 6)), ("Y", (8, 4)), ("Z", (4,))]


def test_head_to_head_counts_only_those_who_are_still_level():
    # A, B and C have 4 points, and among them B has 3, A 2 and C 1.
    games = results(
        "1 A B 0-2, 2 A C 2-0, 3 B C 1-1, 3 A D 2-0, 1 C D 2-0, 2 B D 0-2, 4 C E 1-1, 4 B F 1-1"
    )
    alone = event(*games, tie_break="head-to-head")
    assert [values(alone, "head-to-head")[player] for player in "BAC"] == [3, 2, 1]
    # Only A has two wins, which leaves B and C with their draw.
    after = event(*games, tie_break="wins,head-to-head")
    assert [values(after, "head-to-head")[player] for player in "ABC"] == [0, 1, 1]
    assert [ranks(after)[player] for player in "ABC"] == [1, 2, 2]


def test_best_result_goes_down_the_table():
    # A 6, B 5, C and D 4, E 1. C and D both drew with A; then D drew with B, and C lost.
    found = event(
        *results(
            "? A B 2-0, ? A C 1-1, ? A D 1-1, ? A E 2-0, ? B C 2-0, ? B D 1-1, ? B E 2-0,"
            "? C D 1-1, ? C E 2-0, ? D E 1-1"
        ),
        tie_break="best-result",
    )
    assert list(ranks(found).items()) == [("A", 1), ("B", 2), ("D", 3), ("C", 4), ("E", 5)]
    assert values(found, "best-result") == {"A": 0, "B": 0, "D": 1, "C": 0, "E": 0}


def test_tenths_of_points_that_are_equal_share_a_rank():
    games = results("1 A X 1-1, 2 A Y 1-1, 3 A Z 1-1, 1 B Y 2-0")
    found = ranks(event(*games, points="0.3,0.1,0"))
    assert found["A"] == found["B"] == 1


@pytest.mark.parametrize(
    ("text", "is_missing"),
    [
        ("1 A B 2-0, 2 A C 2-0, 3 B C 2-0", False),
        ("1 A B 2-0, 1 C D 2-0, 2 A C 2-0, 2 B D 2-0", False),
        ("1 A B 2-0, 1 C D 2-0, 2 A C 2-0", True),
        ("1 A B 2-0, 1 C D 2-0, 3 A C 2-0, 3 B D 2-0", True),
        ("1 A B 2-0, 1 C D *", True),
        ("? A B 2-0, ? C D 2-0, ? A C 2-0", True),
        ("1 A B 2-0, 2 B A 2-0, 4 B A 1-1", True),
        ("999999999 A B 2-0, 999999999 C D 2-0", True),
    ],
)
def test_missing_games_make_tie_breaks_unsure(text, is_missing):
    found = event(*results(text), tie_break="wins,solkoff")
    assert (found.lacks_games, rules(found)) == (is_missing, ["missing-games"] * is_missing)
    assert rules(event(*results(text), tie_break="wins")) == rules(event(*results(text))) == []


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"tie_break": "buchholz"}, "solkoff, solkoff-short"),
        ({"tie_break": "wins,wins"}, "twice"),
        *(({"points": text}, "2,1,0") for text in ("2,1", "0,1,2", "a,b,c", "nan,1,0", "inf,1,0")),
        *(({"same_player": text}, "NAME=") for text in ("A", "A=", "A=BYE")),
    ],
)
def test_wrong_regulations_are_refused(options, words):
    with pytest.raises(RefereeError, match=words):
        event(*SWISS, **options)
