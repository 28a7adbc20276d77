import json
import pickle
from unittest.mock import ANY

import pytest
from calling import call
from helpers import ILLEGAL, LEGAL, TRANSCRIPTS, lines_of, one, query, tagged, write

import referee
from referee.rulings import wording

SHUFFLE = "47-42 4-9 42-47 9-4 " * 2
TWO_ENGLISH_FOULS = "11-15 22-18 9-13 18x11 10-14"


def ruled(moves, tags, **asked):
    return referee.adjudicate(tagged(moves, **tags), **asked)


def fates(ruling):
    return [(item.finding.ply, item.fate) for item in ruling.irregularities]


def sheet(ruling):
    return " ".join(str(row.text) for row in ruling.sheet)


@pytest.mark.parametrize(
    ("game", "moves", "article"),
    [
        ("russian", "c3-d4 b6-c5 a3-b4 c5:a3 0-1", "IDF rules (2016) art. 5.4"),
        ("brazilian", "c3-d4 b6-c5 a3-b4 c5xa3 0-1", "IDF rules (2016) art. 5.4"),
        ("english", "11-15 22-18 9-13 18x11 0-1", "1.26"),
        ("frisian", "32-28 19-23 31-26 23x32 0-1", "art. 10, 27"),
    ],
)
def test_a_foul_stands_once_the_opponent_replies(game, moves, article):
    ruling = ruled(moves, {"Game": game})
    assert (fates(ruling)[0], ruling.plies, ruling.result) == ((3, "stands"), 4, "0-1")
    assert article in ruling.remedy["source"]


@pytest.mark.parametrize(
    ("asked", "fate", "plies"),
    [
        ({}, "open", 2),
        ({"choice": "stands"}, "stands", 3),
        ({"choice": "corrected"}, "taken-back", 2),
    ],
)
def test_the_opponents_choice(asked, fate, plies):
    ruling = ruled("32-28 19-23 37-32", {"GameType": 20}, **asked)
    assert (fates(ruling), ruling.plies, ruling.result) == ([(3, fate)], plies, None)


def test_a_choice_comes_too_late_after_a_reply():
    ruling = ruled("32-28 19-23 37-32 20-25", {"GameType": 20}, choice="corrected")
    assert (fates(ruling), "changes nothing" in sheet(ruling)) == ([(3, "stands")], True)


def test_in_italian_a_missed_capture_stands_only_by_choice():
    moves, tags = "22-19 10-14 23-20 14x23 28x19 1-0", {"GameType": 22}
    assert fates(ruled(moves, tags)) == [(3, "open")]
    assert ruled(moves, tags, choice="stands").plies > 3


def test_in_english_a_second_illegal_move_that_is_called_forfeits():
    english = {"GameType": 21}
    first = ruled("11-15 22-18 9-13", english)
    assert (fates(first), first.result) == ([(3, "taken-back")], None)
    for second in (
        ruled(TWO_ENGLISH_FOULS, english),
        ruled("11-15 22-18 9-13", english, cautioned=True),
    ):
        assert (fates(second)[-1][1], second.result, second.winner) == ("forfeits", "0-1", "white")
    condoned = ruled(TWO_ENGLISH_FOULS, english, choice="stands")
    assert (fates(condoned), condoned.result) == ([(3, "stands"), (5, "stands")], None)
    others = ruled("11-15 22-18 9-13 21-17", english)
    assert fates(others) == [(3, "stands"), (4, "taken-back")]


@pytest.mark.parametrize(
    ("fen", "kind", "move", "rule"),
    [
        ("W:W28,37:B1,23", "same", None, None),
        ("B:W19,37:B1", "legal-move", "28x19", None),
        ("B:W28,32:B1,23", "illegal-move", "37-32", "capture-required"),
        ("B:W28,37:B1,19", "taken-back", None, None),
        ("B:W28,37:B1,23", "turn", None, None),
        ("W:W28,37,50:B2", "other", None, None),
    ],
)
def test_what_a_set_up_in_mid_game_stands_for(fen, kind, move, rule):
    ruling = ruled(f'32-28 19-23 /FEN "{fen}"/', {"GameType": 20, "FEN": "W:W32,37:B1,19"})
    (set_up,) = ruling.set_ups
    assert (set_up["ply"], set_up["kind"], set_up["move"], set_up["rule"]) == (2, kind, move, rule)
    assert [f.rule for f in ruling.verdict.findings] == ["position-replaced"]


def test_a_foul_that_a_set_up_undoes_was_put_right():
    tags = {"GameType": 20, "FEN": "W:W28,37:B1,23"}
    ruling = ruled('37-32 /FEN "W:W28,37:B1,23"/ 28x19 1-6 2-0', tags)
    assert (fates(ruling), ruling.result) == ([(1, "put-right")], "2-0")


def test_a_claim_says_who_made_it_and_what_was_announced():
    tags = {"GameType": 20, "FEN": "W:WK47,36:BK4,15", "White": "Ann", "Black": "Bob"}
    ruling = ruled(SHUFFLE, tags, claim="draw", after="4, White", move="9-4")
    assert (ruling.claim, ruling.claim_details["ply"], ruling.claim_details["by"]) == (
        "upheld",
        7,
        "black",
    )
    assert "Bob (Black) claims a draw after move 4, White, and announces 9-4." in sheet(ruling)
    assert ruled(SHUFFLE, tags, claim="draw", by="bob").claim_details["by"] == "black"
    for asked in (
        {"after": "9w"},
        {"after": "soon"},
        {"by": "Cy"},
        {"ply": 7, "by": "Ann", "move": "9-4"},
    ):
        with pytest.raises(referee.RefereeError):
            ruled(SHUFFLE, tags, claim="draw", **asked)


def test_an_announced_move_is_shown_on_the_board():
    done = call(
        "adjudicate",
        TRANSCRIPTS / "international-repetition.pdn",
        "--claim",
        "draw",
        "--ply",
        7,
        "--move",
        "9-4",
    )
    assert (done.stdout.count("[ B]"), "= announced: 9-4" in done.stdout) == (1, True)
    assert "announces 9-4" in " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (tagged("1. 32-28 19-23 2. 37-32", GameType=20), "move 2, White"),
        (tagged("1. 11-15 22-18 2. 9-13", GameType=21), "move 2, Black"),
        (tagged("37... 19-23 38. 37-32", GameType=20, FEN="B:W28,37:B19"), "move 38, White"),
        (tagged("19-23 37-32", GameType=20, FEN="B:W28,37:B19"), "move 2, White"),
        (tagged("19-23 37-32", GameType=20, FEN="B:W28,37:B19:H0:F12"), "move 13, White"),
        (tagged('1. 32-28 /FEN "W:W28,37:B23"/ 20. 37-32', GameType=20), "move 20, White"),
        (tagged("ann 4\nann 2", Game="goose", Players="ann bob"), "move 2"),
    ],
)
def test_a_place_is_given_as_on_the_score_sheet(text, place):
    assert (
        f", {place}: " in call("check", write("g.txt", text), "--no-log", "--prove", "none").stdout
    )


def test_the_edition_follows_the_date_and_the_ruling_names_the_other():
    moves = "1-6 46-5 6-1 5-46 2-7 46-5 7-2 5-41 3-8 41-46 8-3 46-5"
    tags = {"GameType": 20, "FEN": "W:WK1,K2,K3:BK46"}
    editions = {
        "2024.08.01": "2024",
        "2024.07.31": "2015",
        "2024.??.??": "2015",
        "2025": "2024",
        "?": "2015",
    }
    for date, edition in editions.items():
        assert one(tagged("", Date=date, **tags)).options["edition"] == edition
    new = ruled(moves, tags | {"Date": "2025.03.01"}, claim="draw")
    assert (new.claim, new.verdict.options["ending-count"]) == ("upheld", "both")
    assert new.other_editions == ({"option": "edition=2015", "result": None, "claim": "refused"},)
    assert "Under edition=2015 the ruling would differ" in sheet(new)
    assert ruled("32-28", {"GameType": 20, "Date": "2025.03.01"}).other_editions == ()


def test_an_option_that_is_given_beats_the_date_and_survives_export():
    text = tagged("32-28", GameType=20, Date="2025.03.01")
    for options in ({"edition": "2015"}, {"ending-count": "fresh"}, {}):
        game = referee.Game.from_text(text, options=options)
        assert options.items() <= game.options.items()
        assert one(game.transcript()).options == game.options
    assert "Options" not in game.transcript()


def test_a_ruling_is_logged_once_and_reopens_as_it_was_given(monkeypatch):
    game = write("g.pdn", tagged(SHUFFLE + "47-42", FEN="W:WK47,36:BK4,15", White="Ann"))
    asked = ("adjudicate", game, "--claim", "draw", "--ply", 8, "--arbiter", "Cy", "--db", "l.db")
    text, data = call(*asked).stdout, call(*asked, "--format", "jsonl").stdout
    game.unlink()
    ((number, result, claim, arbiter, ruling),) = query(
        "l.db", "SELECT id, result, claim, arbiter, ruling FROM rulings"
    )
    assert (result, claim, arbiter) == ("1-1", "upheld", "Cy")
    assert json.loads(ruling) | {"logged": ANY} == json.loads(data)["ruling"]
    assert (
        lines_of(call("log", "rulings", "--db", "l.db", "--format", "jsonl"))[0]["white"] == "Ann"
    )
    # A later release may word things otherwise.
    monkeypatch.setattr(wording, "describe_claim", lambda *_: "other words")
    assert call("log", "rulings", number, "--db", "l.db").stdout == text
    assert call("log", "rulings", number, "--db", "l.db", "--format", "jsonl").stdout == data
    assert call("log", "rulings", 9, "--db", "l.db").returncode == 2


def test_all_rules_on_the_games_that_need_it():
    drawn = tagged(f"{SHUFFLE} 2-0", GameType=20, FEN="W:WK47,36:BK4,15")
    games = write("g.pdn", LEGAL + ILLEGAL + LEGAL + drawn)
    done = call("adjudicate", games, "--all", "--format", "jsonl", "--db", "l.db")
    assert [(v["index"], v["ruling"]["result"]) for v in lines_of(done)] == [(2, None), (4, "1-1")]
    assert (done.returncode, "2 of 4 games" in done.stderr) == (1, True)
    assert query("l.db", "SELECT count(*) FROM rulings") == [(2,)]
    assert call("adjudicate", games, "--all", "--claim", "draw").returncode == 2


def test_a_ruling_is_a_frozen_value():
    ruling = referee.adjudicate(ILLEGAL)
    assert pickle.loads(pickle.dumps(ruling)) == ruling
    with pytest.raises(AttributeError):
        ruling.result = "2-0"


def test_a_claim_on_a_game_that_cannot_be_read_is_not_dropped():
    ruling = referee.adjudicate("hello", claim="draw")
    assert (ruling.claim, "cannot be judged" in sheet(ruling)) == ("undecided", True)


def test_a_foul_stands_if_the_set_up_after_it_does_not_undo_it():
    tags = {"GameType": 20, "FEN": "W:W28,37:B1,23"}
    assert fates(ruled('37-32 /FEN "B:W28,32:B1,23"/ 1-6', tags))[0] == (1, "stands")


@pytest.mark.parametrize(
    ("moves", "claim", "winner"),
    [
        ("32-28 {[%emt 61]} 19-23 {[%emt 1]}", "upheld", "black"),
        ("32-28 {[%emt 1]} 19-23 {[%emt 61]}", "upheld", "white"),
        ("32-28 {[%emt 1]} 19-23 {[%emt 1]}", "refused", None),
        ("32-28 19-23", "undecided", None),
    ],
)
def test_who_wins_a_claim_on_time(moves, claim, winner):
    ruling = ruled(moves, {"GameType": 20, "TimeControl": 60}, claim="time")
    assert (ruling.claim, ruling.winner) == (claim, winner)
