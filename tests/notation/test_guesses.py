"""A verdict is held against each guess of the reader."""

import json

import pytest
from helpers import fault, one, rules, tagged, verdicts

START = "1. 32-28 19-23"
LIST = '[Game "goose"]\n[Players "ann bob"]\n'


def summary(text):
    return [(v.status, v.plies) for v in verdicts(text, prove="none")]


def site_game(**fields):
    return one(json.dumps({"variant": "standard", **fields}))


@pytest.mark.parametrize(
    "moves",
    [
        "White 32 onto 28\nBlack 19 onto 23\nWhite 37 onto 32",
        f"{START}\nThen came 37→32 and the end. 0-2",
        f"{START}\nWhite went from 37 over to square 32.",
        f"{START}\nThen 37 {{!}} to 32",
        f"{START}\nThen came 29 to 24",
        f"{START} 0-2\nWhite had played 37 to 32",
        f"{START} (2. 37-32 0-2)",
        f"{START} {{oops :{{ }} 2. 37-32 {{ha :}} }} *",
        f"{START} 37. 32.",
        f"{START} (37) (32)",
    ],
)
def test_two_squares_close_together_may_be_a_foul(moves):
    verdict = one(tagged(moves, GameType=20))
    assert (verdict.status, fault(verdict).rule) == ("undecided", "move-skipped")


@pytest.mark.parametrize(
    "moves",
    [
        f"{START} (I had planned 37-32 later on.) 2. 28x19",
        f"{START} 2. 28x19 1-1\nPlayed in round 3, board 8.",
        f"{START} 2. 28x19 3. 4. 5.",
        f"{START} 2. 28x19 {{a {{b}} c}}",
    ],
)
def test_asides_and_figures_that_hide_nothing(moves):
    assert summary(tagged(moves, GameType=20)) == [("legal", 3)]


@pytest.mark.parametrize(
    "text",
    [
        tagged("*", GameType=20, Moves=f"{START} 2. 37-32"),
        tagged("*", White="A", Zetten="11-15 23-19"),
        tagged("*", GameType=20, Event="32 to 28, 19 to 23"),
        tagged("White 32 onto 28", GameType=20),
        json.dumps({"variant": "standard", "moves": [], "pdn": START}),
        json.dumps({"variant": "standard", "moves": "", "plies": [[32, 28], [19, 23]]}),
        f'{LIST}[Moves "ann 3, bob 9"]',
    ],
)
def test_a_record_with_no_moves_may_hold_them_elsewhere(text):
    verdict = one(text)
    assert (verdict.status, fault(verdict).rule) == ("undecided", "doubtful-reading")


@pytest.mark.parametrize(
    "tags",
    [
        {"Event": "Match 31-27 May, games 9-13", "Round": "32.28"},
        {"WhiteTeam": "Lyon 1-2", "Board": "11.15", "OriginalResult": "1.02-0.98"},
        {"Opening": "1. 32-28 19-23"},
    ],
)
def test_figures_in_the_tags_of_an_unplayed_game_are_no_moves(tags):
    assert summary(tagged("2-0", GameType=20, **tags)) == [("legal", 0)]


def test_a_list_with_a_misspelt_game_tag_is_told_what_to_add():
    verdict = one('[Event "Night"]\n[Gmae "goose"]\n\nann 3 -> 5\nbob 9')
    assert verdict.status == "unreadable"
    assert '[Players "ann, bob"]' in fault(verdict).message


def test_a_tag_among_the_lines_of_a_list_does_not_end_it():
    verdict = one(f'{LIST}ann 3\n[Note "tea"]\nbob 9')
    assert (verdict.plies, fault(verdict).rule, verdict.tags["Note"]) == (1, "bad-die", "tea")
    assert summary(f'{LIST}ann 3\n[Position "ann 8"]\nbob 1') == [("unreadable", 0)]
    games = verdicts(f'{LIST}ann 3\n[Result "ann"]\n\n{LIST}ann 1\nbob 1')
    assert [(v.plies, v.recorded_result) for v in games] == [(1, "ann"), (2, None)]


def test_a_game_inside_another_is_named():
    verdict = site_game(moves="32-28", rematch=[{"moves": "32-23"}])
    assert verdict.status == "unreadable"
    assert '"rematch"' in fault(verdict).message
    assert site_game(moves="32-28", opening={"moves": "32-28"}, stats={"moves": 1}).plies == 1


@pytest.mark.parametrize(
    ("winner", "result"), [("white ", "2-0"), (" P2", "0-2"), ("Ann", "2-0"), ("draw", "1-1")]
)
def test_the_winner_of_a_json_game(winner, result):
    assert site_game(moves="32-28", white="ann", winner=winner).recorded_result == result


def test_a_winner_who_is_nobody_gets_a_warning():
    (finding,) = site_game(moves="32-28", winner="blanc").findings
    assert (finding.severity, finding.column) == ("warning", 53)


@pytest.mark.parametrize(
    "moves",
    [
        "3329 1722 3228 2233 3324",
        "33-29 17-22 32-28 22-33 33-24",
        "33 - 29 - 17 - 22 32 - 28 22 - 33 - 24",
        [[33, 29], [17, 22], [32, 28], [22, 33], [33, 24]],
    ],
)
def test_the_jumps_of_one_capture_need_no_x(moves):
    verdict = site_game(moves=moves)
    assert (verdict.status, verdict.plies) == ("legal", 4)


def test_two_steps_of_one_piece_are_no_capture():
    verdict = site_game(moves="3228 2823")
    assert (verdict.plies, fault(verdict).rule) == (1, "wrong-turn")


def test_a_flag_may_fall_between_two_jumps_with_no_sign():
    verdict = site_game(moves="3329 1722 3228 2233", status="outoftime", winner="white")
    assert (verdict.status, verdict.plies) == ("legal", 3)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (tagged(f"{START} 1:58\n2. 28x19 14x23 1:55", GameType=20), ("legal", 4)),
        (tagged(f"{START} 1:58\n2. 28x19 14x23 1985", GameType=20), ("legal", 4)),
        (tagged(f"{START} 0:58\n2. 28x19 10:00 14x23 0:09:55", GameType=20), ("legal", 4)),
        (tagged(f"{START} 0:58\n2. 37-32 0:01", GameType=20), ("illegal", 2)),
        (tagged(f"{START} 2. 0:19 14x23", GameType=20), ("unreadable", 0)),
        # A row that is written twice, a row with a wrong number, and a foul that was taken back.
        (tagged(f"{START} 2. 28x19 14x23\n2. 28x19 14x23", GameType=20), ("undecided", 4)),
        (tagged(f"{START} 2. 28x19 14x23\n2. 37-32 10-14 4. 32-22", GameType=20), ("illegal", 6)),
        (tagged(f"{START} 2. 37-32 2. 28x19", GameType=20), ("illegal", 2)),
        (tagged(f"{START} 2. 28x19 19:56 14x23", GameType=20), ("legal", 4)),
        (tagged("1. c3-d4 b6-a5\n\n1947", GameType=25), ("legal", 2)),
        (tagged(f"{START} 1:58\n2. 28x19 14x23 3. 37-26", GameType=20), ("illegal", 4)),
        (tagged(f"{START} 2. 3732", GameType=20), ("illegal", 2)),
        (tagged("32:28 19:23 37:32", GameType=20), ("illegal", 2)),
        (tagged(f"{START} 3732", GameType=20), ("undecided", 2)),
        (tagged(f"{START} 12:30 2. 28x19", GameType=20), ("undecided", 2)),
        (tagged("32-28-19-23 28x19", GameType=20), ("undecided", 0)),
        (tagged("32-28\n% 19-23\n28x19", GameType=20), ("undecided", 1)),
        (tagged("32-28 (19-23) 28x19 (14x23)", GameType=20), ("legal", 4)),
        (tagged("32-28 (19-23) 28x19 14x23", GameType=20), ("legal", 4)),
        (tagged("32-28 (19-23) 37-32", GameType=20), ("illegal", 2)),
        (tagged("1. 32-28 (19-28)", GameType=20), ("undecided", 1)),
    ],
)
def test_a_foul_stands_only_if_no_other_reading_is_rid_of_it(text, expected):
    verdict = one(text)
    assert (verdict.status, verdict.plies) == expected
    assert ("doubtful-reading" in rules(verdict)) == (verdict.status == "undecided")


@pytest.mark.parametrize(
    ("moves", "rule"),
    [
        ("1. 32-28 17-2?", "illegible-move"),
        ("1. 32-28 ?9-23", "illegible-move"),
        ("1. 32-28 17-2??", "illegal-move"),
        ("1. 32-28 17-27?", "illegal-move"),
    ],
)
def test_a_question_mark_may_be_a_digit(moves, rule):
    assert fault(one(tagged(moves, GameType=20))).rule == rule


@pytest.mark.parametrize(
    "text",
    [
        "* 32-28\n* 19-23\n* 28x19\n* 14x23",
        "* 1. 32-28 19-23\n* 2. 28x19 14x23",
        "# A game\n\n- 32-28 19-23\n- 28x19 14x23",
        "1. 32-28 19-23\n1. 28x19 14x23 1-1",
        "1. 11-15\n1. 23-19\n1. 8-11\n1. 22-17",
        "1. c3-d4 f6-g5 (quiet)\n1. **d4-c5** b6xd4 at once",
    ],
)
def test_a_markdown_list_is_one_game(text):
    assert summary(text) == [("legal", 4)]


def test_a_markdown_list_of_games_is_several():
    assert summary(f"* {START}\n* 1. 33-28\n* 32-28 19-23 28x19") == [
        ("legal", n) for n in (2, 1, 3)
    ]
    assert summary(f"{START}\n1. 33-28 18-23") == [("legal", 2)] * 2


@pytest.mark.parametrize(
    "tags",
    [
        {"Site": "https://playstrategy.org/a", "Variant": "From Position"},
        {"Site": "https://playstrategy.org/a", "Variant": "International"},
        {"GameType": 99},
        {"GameType": 20, "SetUp": 1},
    ],
)
def test_a_record_may_leave_out_its_start(tags):
    verdict = one(tagged("1. 31-27 24-29", **tags))
    assert (verdict.status, fault(verdict).rule) == ("undecided", "doubtful-reading")


def test_a_fen_lists_each_side_once():
    assert fault(one(tagged("1. 19-23", GameType=20, FEN="W:B:W32:B19"))).rule == "bad-position"


@pytest.mark.parametrize(("counts", "status"), [("+0+347", "illegal"), ("+0+247", "legal")])
def test_lidraughts_counts_a_frisian_kings_moves_in_the_fen(counts, status):
    fen = f"W:WK47,35:B1,2,3:H3:F30:{counts}"
    assert one(tagged("30. 47-42", GameType=40, FEN=fen)).status == status


@pytest.mark.parametrize(
    "moves",
    [
        "1. 32-28 (1. 31-27 -- 2. 27-22) 19-23",
        "1. 32-28 (1. 31-27 Z0 2. 27-22) 19-23",
        "1. 32-28 (1. -- 19-23 2. -- 23-28) 19-23",
        f"{START} (1... Z0 2. 37-32)",
        f"{START} (1. -- 18-23)",
        "1. 32-28 (1. 32-27 19-23; 1. 31-26 16-21 2. 36-31) 19-23",
        "1. 32-28 (32-27 19-23; 31-26) 19-23",
        "1. 32-28 (1. 32-27 19-23; 2. 37-32 14-19; 2. 38-32) 19-23",
    ],
)
def test_null_moves_and_semicolons_in_variations(moves):
    verdict = one(tagged(moves, GameType=20))
    assert (verdict.status, verdict.plies) == ("legal", 2)
    assert "variation-illegal" not in rules(verdict)
