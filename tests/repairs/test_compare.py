import pickle
from pathlib import Path
from random import Random

import pytest
from calling import call
from helpers import TRANSCRIPTS, judged, lines_of, one, tagged, write
from playing import play

import referee

MOVES = play("international", Random(4), 60).moves


def sheet(changes=None, moves=MOVES, **tags):
    written = [(changes or {}).get(at, move) for at, move in enumerate(moves)]
    return tagged(" ".join(written), **{"GameType": 20} | tags)


def rows(comparison):
    return [(d.ply, d.a, d.b, "".join(d.legal)) for d in comparison.differences]


def digest(text):
    return judged(text, prove="none").replay.digest


def is_the_game(comparison):
    return comparison.unique and digest(comparison.text) == digest(sheet())


def test_sheets_that_agree():
    found = referee.compare(sheet(), sheet())
    assert (rows(found), len(found.merged), is_the_game(found)) == ([], 60, True)
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize(
    ("a", "b", "differences"),
    [
        ({10: "9-8"}, {}, [(11, "9-8", MOVES[10], "b")]),
        ({}, {10: ""}, [(11, MOVES[10], None, "a")]),
        ({10: "??"}, {}, [(11, "??", MOVES[10], "b")]),
        ({10: "3e-2l"}, {}, [(11, "3e-2l", MOVES[10], "b")]),
        ({10: f"{MOVES[10]} 9-8"}, {}, [(12, "9-8", None, "b")]),
        ({10: ""}, {30: "9-8"}, [(11, None, MOVES[10], "b"), (31, MOVES[30], "9-8", "a")]),
        ({10: ""}, {11: ""}, [(11, None, MOVES[10], "b"), (12, MOVES[11], None, "a")]),
        ({0: ""}, {59: ""}, [(1, None, MOVES[0], "b"), (60, MOVES[59], None, "a")]),
    ],
)
def test_one_sheet_mends_the_other(a, b, differences):
    found = referee.compare(sheet(a), sheet(b))
    assert (rows(found), is_the_game(found)) == (differences, True)


def test_slips_anywhere_on_both_sheets_are_mended():
    random = Random(1)
    for _ in range(10):
        places = random.sample(range(0, 58, 3), 4)
        slips = [(at, random.choice(["", "9-8", "?", f"{MOVES[at]} 1-2"])) for at in places]
        found = referee.compare(sheet(dict(slips[:2])), sheet(dict(slips[2:])))
        assert digest(found.text) == digest(sheet()), slips


def test_a_sheet_that_stops_early_contradicts_nothing():
    found = referee.compare(sheet(moves=MOVES[:50]), sheet())
    assert [(d.ply, d.plies) for d in found.differences] == [(51, 10)]
    assert is_the_game(found)


def test_two_legal_readings_are_not_settled_in_silence():
    found = referee.compare(*(tagged(f"{m} 20-25", GameType=20) for m in ("32-28", "32-27")))
    assert (rows(found), found.unique) == ([(1, "32-28", "32-27", "ab")], False)
    assert "32-28 {sheet B has 32-27, which is legal too}" in found.text


def test_a_foul_on_both_sheets_gives_no_game():
    found = referee.compare(*(tagged(f"32-28 19-23 37-32 {m}", GameType=20) for m in ("1-7", "")))
    assert (found.merged, found.unique, rows(found)) == (None, False, [(4, "1-7", None, "")])
    assert str(found.failure) == "neither sheet gets past move 2, White"


@pytest.mark.parametrize(
    ("a", "b", "tags"),
    [
        ("35x13 1-6", "35x24x13 1-6", {"GameType": 20, "FEN": "W:W35:B30,19,1"}),
        ("35x24 24x13 1-6 2-0", "35x13 1-6 1-0", {"GameType": 20, "FEN": "W:W35:B30,19,1"}),
        ("c3-d4 f6-e5 d4:f6", "22-18 11-15 18x11", {"GameType": 25}),
        ("a 3\nb 1 -> 1", "A 3 -> 5\nb 1", {"Game": "goose", "Players": "a b"}),
    ],
)
def test_another_spelling_is_no_difference(a, b, tags):
    found = referee.compare(tagged(a, **tags), tagged(b, **tags))
    assert (rows(found), found.unique, one(found.text).status) == ([], True, "legal")


def test_a_move_on_both_sheets_is_never_dropped():
    found = referee.compare(*(tagged(f"32-28 {m} 38-32", GameType=20) for m in ("??", "")))
    assert (found.merged, rows(found)) == (None, [(2, "??", None, "")])


def test_abbreviated_moves_line_up_with_whole_ones():
    sheets = ("cd4 fe5 d:f6 g:e5", "c3-d4 f6-e5 g7:e5")
    found = referee.compare(*(tagged(moves, GameType=25) for moves in sheets))
    assert rows(found) == [(3, "dxf6", None, "a")]


def test_differences_past_a_foul_are_shown():
    sheets = (f"a 3 -> 9\nb 1 -> {end}" for end in (1, 2))
    found = referee.compare(*(tagged(lines, Game="goose", Players="a b") for lines in sheets))
    assert rows(found) == [(2, "b 1 -> 1", "b 1 -> 2", "")]


def test_results_that_differ():
    found = referee.compare(sheet(Result="2-0"), sheet(Result="1-1"))
    assert (rows(found), one(found.text).recorded_result) == ([(None, "2-0", "1-1", "ab")], None)
    won = (tagged(f"28x19 {result}", GameType=20, FEN="W:W28:B23") for result in ("0-2", "2-0"))
    found = referee.compare(*won)
    assert (rows(found), one(found.text).recorded_result) == ([(None, "0-2", "2-0", "b")], "2-0")


@pytest.mark.parametrize("game", ["goose", "chaos", "stakes", "dada", "halma", "wolf-and-sheep"])
def test_other_games_with_a_move_left_out(game):
    text = next(TRANSCRIPTS.glob(f"{game}.*")).read_text()
    whole = judged(text, prove="none")
    ply, following = whole.replay.history[2:4]
    text = whole.record.text
    found = referee.compare(text[: ply.offset] + text[following.offset :], text)
    assert ([(d.a, d.taken) for d in found.differences], digest(found.text)) == (
        [(None, "b")],
        whole.replay.digest,
    )


def test_hidden_facts():
    a, b = (
        tagged(f"a 4 -> 14\nb 4 -> {end}\na 1 -> 15\nb 2 -> 16", Game="ladders", Players="a b")
        for end in (15, 14)
    )
    found = referee.compare(a, b)
    assert (rows(found), found.unique) == ([(2, "b 4 -> 15", "b 4 -> 14", "b")], True)


def test_a_sheet_with_no_tags_follows_the_other():
    found = referee.compare("35x13 1-7", tagged("35x13 1-6", GameType=20, FEN="W:W35:B30,19,1"))
    assert rows(found) == [(2, "1-7", "1-6", "ab")]


@pytest.mark.parametrize(
    ("b", "reason"),
    [
        (tagged("c3-d4", GameType=25), "different games"),
        (tagged("32-28", GameType=20, FEN="W:W32:B1"), "different positions"),
        (tagged("32-28 {", GameType=20), "never closed"),
    ],
)
def test_sheets_that_cannot_be_compared(b, reason):
    with pytest.raises(referee.RefereeError, match=reason):
        referee.compare(sheet(), b)


def test_the_command():
    a, b = (TRANSCRIPTS / f"international-sheet-{side}.pdn" for side in ("white", "black"))
    done = call("compare", a, b, "--format", "jsonl", "--output", "merged.pdn")
    (found,) = lines_of(done)
    assert (done.returncode, found["unique"]) == (1, True)
    assert [(d["ply"], d["legal"]) for d in found["differences"]] == [(5, ["b"]), (10, ["a"])]
    assert one(Path("merged.pdn").read_text()).plies == len(found["merged"])
    assert "move 3, White" in call("compare", a, b).stdout
    assert call("compare", a, a).returncode == 0
    assert call("compare", write("a.pdn", sheet()), b, "--output", "a.pdn").returncode == 2


@pytest.mark.parametrize("tag", [{"Options": "majority=on"}, {"Date": "2025.01.01"}])
def test_the_merged_game_names_the_rules_that_it_was_judged_under(tag):
    a, b = write("a.pdn", sheet({5: ""})), write("b.pdn", sheet(**tag))
    assert call("compare", a, b, "--output", "merged.pdn").returncode == 1
    written, given = (
        one(Path("merged.pdn").read_text()),
        one(referee.compare(sheet({5: ""}), sheet(**tag)).text),
    )
    assert (written.status, written.plies) == (given.status, given.plies) == ("legal", len(MOVES))
    assert written.options == given.options


def test_a_sheet_that_stops_early_is_one_difference_and_other_players_are_a_warning():
    a = tagged("32-28 19-23 28x19 14x23 37-32", GameType=20, White="Ann", Black="Bob Roy")
    found = referee.compare(a, tagged("32-28 19-23", GameType=20, White="Cy", Black="B. Roy"))
    assert [(d.ply, d.a, d.b, d.plies) for d in found.differences] == [(3, "28x19", None, 3)]
    assert (len(found.merged), found.text.count("sheet B")) == (5, 1)
    assert found.to_dict()["warnings"] == [
        "The sheets may be of different games: White is Ann on sheet A, and Cy on sheet B."
    ]


@pytest.mark.parametrize("rest", ["37-32", "37-32 23-29", "28x19 14x23 37-31 23-19 41-37"])
def test_a_foul_on_the_longer_sheet_is_not_cut_off(rest):
    short, long = (tagged(f"32-28 19-23 {moves}", GameType=20) for moves in ("", rest))
    for sheets, name in (((long, short), "A"), ((short, long), "B")):
        found = referee.compare(*sheets)
        assert (found.merged, [d.legal for d in found.differences]) == (None, [()])
        assert str(found.failure).startswith(f"only sheet {name} goes on to move ")


def test_a_move_after_the_end_of_the_game_is_dropped():
    sheets = (tagged(moves, GameType=20, FEN="W:W28:B23") for moves in ("28x19", "28x19 1-6"))
    found = referee.compare(*sheets)
    assert (found.merged, [d.legal for d in found.differences]) == (("28x19",), [("a",)])
