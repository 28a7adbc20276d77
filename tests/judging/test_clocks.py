import pytest
from helpers import TRANSCRIPTS, judged, one, rules, tagged

from referee.judging.clocks.flags import clock_objections
from referee.judging.clocks.sheet import read_clock_sheet
from referee.judging.clocks.timing import run_clocks
from referee.notation.clocks import Period, TimeControl, read_time, read_time_control, time_used
from referee.rulings.time_claims import judge_time_claim

OPENING = "32-28 18-23 38-32 12-18 31-26 7-12 43-38 1-7"
SHUFFLE = "47-42 4-9 42-47 9-4 47-42 4-9 42-47 9-4 47-42 4-10"
KINGS = "W:WK47,36:BK4,15"


def game(command, values, control="60", moves=OPENING, result="*", **tags):
    """A ply for each of the values, which `|` parts. An empty one has no comment."""
    pairs = zip(moves.split(), values.split("|"), strict=False)
    text = " ".join(f"{move} {{[%{command} {value}]}}" if value else move for move, value in pairs)
    return tagged(f"{text} {result}", **{"GameType": "20", "TimeControl": control} | tags)


def claim(text, plies=None):
    judgement = judged(text, prove="none")
    history = judgement.replay.history
    return judge_time_claim(judgement, history, len(history) if plies is None else plies)


@pytest.mark.parametrize(
    ("written", "periods"),
    [
        ("3600", [Period(3600)]),
        ("4800 + 60", [Period(4800, increment=60)]),
        ("45/5400:30/1800", [Period(5400, 45), Period(1800, 30)]),
        ("45/5400+30:1800+30", [Period(5400, 45, 30), Period(1800, None, 30)]),
        ("300 d/5", [Period(300, delay=5)]),
    ],
)
def test_time_controls(written, periods):
    assert read_time_control(written) == TimeControl(tuple(periods))


@pytest.mark.parametrize("written", ["", "?", "-", "0", "0+0", "*0", "60:60", "0/60", "1h", "1:30"])
def test_what_is_no_time_control(written):
    assert read_time_control(written) is None


def test_times_as_people_write_them():
    times = ["1:02:03", "0:0:9.56", "4:05", "12.5", "-0:00:02", "0:61:00", "0:0:99", "soon"]
    assert list(map(read_time, times)) == [3723, 9.56, 245, 12.5, -2, None, None, None]
    used = ["2.15", "00:51", "0:48:14", "9999", "99m99", "0:1:12:47", ""]
    assert [time_used({"WhiteTime": t}, "white") for t in used] == [8100, 3060, 2894, *[None] * 4]


@pytest.mark.parametrize(
    ("text", "side", "ply", "says"),
    [
        (game("emt", "40|1|35", "60+2"), "white", 3, "0:01:00 for the game, plus 2 s a move"),
        (game("emt", "30|1|31|1", "2/60:600"), "white", 3, "period 1: 0:01:00 for 2 moves"),
        (game("emt", "30|1|20|1|41", "2/60:30"), "white", 5, "period 2: 0:00:30 for the rest"),
        (game("emt", "1|50|1|60|1|81", "1/60:1/65"), "black", 6, "period 3"),
        (game("emt", "1|31", TimeControlBlack="30"), "black", 2, "at move 1, Black"),
        (game("emt", "50|5|16", "*60"), "white", 3, "an hourglass"),
        (game("emt", "35|1|36", "60d5"), "white", 3, "a delay of 5 s"),
        (game("emt", "40|1||1|30"), "white", 5, "no later than move 3, White"),
        (game("egt", "40|1|61"), "white", 3, "the move took 0:00:21"),
        (game("mct", "4:00:01|4:00:01|4:01:30"), "white", 3, "the move took 0:01:29"),
        (game("clk", "0:00:10|0:00:50|0:00:00"), "white", 3, "fell at move 2, White"),
        (game("clk", "0:00:10|-0:00:01", "?"), "black", 2, "shows -0:00:01"),
        (game("clock", "w0:00:50 B0:01:00|W0:00:00 b0:00:58"), "white", 3, "at move 2, White"),
        (game("clk", "0:00:10|0:00:00", "", Termination="Time forfeit"), "black", 2, "Black's"),
        (game("", "|||", "3600", BlackTime="1.05"), "black", 4, "used 1:05:00 in all, of 1:00:00"),
        (game("emt", "61", moves="28x19", FEN="W:W28:B23"), "white", 1, "move 1, White"),
    ],
)
def test_a_flag_falls(text, side, ply, says):
    found = claim(text)
    assert (found.is_upheld, found.is_known, found.fallen, found.ply) == (True, True, side, ply)
    assert says in str(found.reason)
    verdict = one(text)
    assert (verdict.status, rules(verdict)) == ("legal", ["flag-fall"])


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (game("emt", "40|1|35", "60+30"), "White had 0:00:45 left"),
        (game("emt", "30|1|29|1|500", "2/60:600"), "White had 0:01:41 left"),
        (game("emt", "50|30|35", "*60"), "Black had 0:01:55 left"),
        (game("egt", "40|1|50|2"), "Black had 0:00:58 left"),
        (game("egt", "0:0:9.5|1|0:0:5.5|1"), "White had 0:00:45 left"),
        (game("clk", "0:00:10|0:00:50", "?"), "White had 0:00:10 left"),
        (game("", "|||", "3600", WhiteTime="0:31:00", BlackTime="1:00"), "White had 0:29:00"),
    ],
)
def test_both_flags_stand(text, says):
    found = claim(text)
    assert (found.is_upheld, found.is_known, found.fallen) == (False, True, None)
    assert says in str(found.reason)
    assert rules(one(text)) == []


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (game("", "|||"), "no clock readings"),
        (game("", "", Termination="Time forfeit"), "to check it by"),
        (game("", "|||", "4800+60", WhiteTime="11:41:02"), "mistyped"),
        (game("", "|", "-"), "without a clock"),
        (game("emt", "400|1", ""), "no TimeControl"),
        (game("emt", "40|1", "1h"), "no certain meaning"),
        (game("emt", "40|1||1"), "White's times are missing"),
        (game("emt", "40|1|35", "60+10"), "added before the move"),
        (game("egt", "30|55|70|90"), "times are missing"),
        (game("clock", "w0:00:03 B0:00:00", ""), "stopped or reset"),
        (game("clk", "0:00:00|0:00:00"), "ever shows more"),
        (game("clk", "0:00:09|0:00:00", Site="https://lidraughts.org/x"), "part of a second"),
        (game("clock", "w0:00:09 B0:01:00|W0:00:00 b0:00:00"), "both flags"),
        (game("clk", "50|50|0|40|30", "", Termination="time"), "the same clock shows 0:00:30"),
        ((TRANSCRIPTS / "goose.txt").read_text(), "a move list"),
    ],
)
def test_the_record_cannot_tell(text, says):
    found = claim(text)
    assert (found.is_upheld, found.is_known) == (False, False)
    assert says in str(found.reason)
    assert "flag-fall" not in rules(one(text))


def test_a_claim_is_judged_when_it_was_made():
    text = game("emt", "40|1|35")
    assert [claim(text, plies).is_upheld for plies in range(4)] == [False, False, False, True]


def test_a_draw_or_a_win_may_come_first():
    late = game("emt", "1|" * 8 + "99", moves=SHUFFLE, FEN=KINGS)
    assert (claim(late).is_upheld, claim(late).fallen) == (False, "white")
    assert "a draw came first, after move 4, Black" in str(claim(late).reason)
    assert "flag-fall" not in rules(one(late))
    assert claim(game("emt", "1|" * 7 + "99", moves=SHUFFLE, FEN=KINGS)).is_upheld
    assert not claim(game("clk", "9|9|||||||0", moves=SHUFFLE, FEN=KINGS)).is_known
    won = claim(game("clock", "w0:00:09 B0:00:00", moves="28x19", FEN="W:W28:B23"))
    assert not won.is_upheld
    assert "a win came first" in str(won.reason)


def test_periods_follow_the_numbers_of_a_set_up():
    moves = "40. 47-42 {[%clk 0:00:05]} 4-9 {[%clk 0:00:05]} 41. 42-47 {[%emt 0:00:06]} *"
    found = claim(tagged(moves, GameType="20", FEN=KINGS, TimeControl="40/7200:600"))
    assert "move 41, White" in str(found.reason)
    assert "period 2" in str(found.reason)


@pytest.mark.parametrize(("result", "warns"), [("2-0", 1), ("1-1", 1), ("0-2", 0), ("0-0", 0)])
def test_only_a_result_other_than_the_loss_warns(result, warns):
    text = game("emt", "40|1|35", result=result)
    assert rules(one(text)).count("flag-fall") == warns
    assert rules(one(text, ignore=["flag-fall"])) == []


@pytest.mark.parametrize(
    ("readings", "control", "notes"),
    [
        ("290|298|540|297|900", "300+2", 1),
        ("290|298|293|297", "300+2", 0),
        ("900|298", "300+2", 1),
        ("290|298|540", "?", 0),
        ("50|50|640|640", "2/60:600", 0),
        ("50|50|40|40|630|630", "2/60:600", 0),
        ("50|50|640|640|1200", "2/60:600", 1),
        ("50|65|45", "*60", 0),
    ],
)
def test_a_clock_that_gains_too_much(readings, control, notes):
    assert rules(one(game("clk", readings, control))) == ["clock-inconsistent"] * notes


def test_times_off_the_accepted_main_line_are_left_out():
    moves = "1. 32-28 {[%emt 1]} (1. 31-27 {[%emt 99]}) 19-23 {[%emt 2]} 2. 37-32 {[%emt 99]} *"
    judgement = judged(tagged(moves, GameType="20", TimeControl="60"), prove="none")
    readings = run_clocks(read_clock_sheet(judgement.transcript, judgement.replay)).readings
    assert [(r.white, r.black, r.spent) for r in readings] == [
        (59, 60, 1),
        (59, 58, 2),
    ]
    untimed = judged(game("", "||"))
    assert not read_clock_sheet(untimed.transcript, untimed.replay).has_times


def test_the_example_has_a_fallen_flag():
    found = claim((TRANSCRIPTS / "international-flag.pdn").read_text())
    assert (found.is_upheld, found.fallen, found.ply) == (True, "black", 10)


@pytest.mark.parametrize(
    ("tags", "notes"),
    [
        ({"Date": "2024.13.45", "PlyCount": "117"}, 2),
        ({"EventDate": "2023.02.29"}, 1),
        ({"White": "Émile Roux", "Black": "ROUX, Emile"}, 1),
        ({"Date": "2024.??.??", "PlyCount": "2", "White": "?", "Black": "?"}, 0),
        ({"Date": "spring", "PlyCount": "?", "White": "A. Roux", "Black": "Anne Roux"}, 0),
    ],
)
def test_tags_that_cannot_be(tags, notes):
    verdict = one(tagged("1. 32-28 19-23 *", GameType="20", **tags))
    assert (verdict.status, rules(verdict)) == ("legal", ["bad-tag"] * notes)


@pytest.mark.parametrize("control", ["60", "60+10", "2/60:30", "60d5", "*60"])
@pytest.mark.parametrize("plies", range(9))
def test_the_quick_look_at_the_times_used_misses_no_flag(control, plies):
    moves, falls = " ".join(OPENING.split()[:plies]), 0
    for seconds in range(55, 125, 5):
        used = f"0:{seconds // 60:02}:{seconds % 60:02}"
        for tag in ("WhiteTime", "BlackTime"):
            judgement = judged(tagged(moves, GameType="20", TimeControl=control, **{tag: used}))
            found = clock_objections(judgement.transcript, judgement.replay)
            assert [o.rule for o in judgement.objections] == [o.rule for o in found]
            falls += len(found)
    assert bool(falls) == (control != "*60")


@pytest.mark.parametrize(("control", "longest"), [("60", 60), ("60 d/5", 65)])
def test_a_move_may_take_all_the_time_left_and_the_delay(control, longest):
    in_time = claim(game("emt", f"{longest}|1", control))
    assert (in_time.is_upheld, in_time.is_known) == (False, True)
    assert claim(game("emt", f"{longest + 1}|1", control)).is_upheld


@pytest.mark.parametrize(("count", "notes"), [(1, 0), (2, 0), (3, 1)])
def test_ply_count_may_count_each_jump_that_is_written_as_a_move(count, notes):
    verdict = one(tagged("32x23 23x14", GameType=20, FEN="W:W32:B1,19,28", PlyCount=count))
    assert (verdict.plies, rules(verdict).count("bad-tag")) == (1, notes)


def readings(text):
    judgement = judged(text, prove="none")
    timing = run_clocks(read_clock_sheet(judgement.transcript, judgement.replay))
    return [(reading.white, reading.black) for reading in timing.readings]


@pytest.mark.parametrize(
    "written",
    ["w0:00:50,5 B0:01:00", "w0:00:50,5B0:01:00", "W0:00:50.5b0:01:00", "w0:00:50,5, B0:01:00"],
)
def test_a_decimal_comma_and_readings_with_no_blank_between(written):
    assert readings(game("clock", written)) == [(50.5, 60)]


@pytest.mark.parametrize(
    ("control", "values", "last"),
    [
        ("4800+60", "1:20|1:19|1:05|0:20", (3900, 1200)),
        ("4800+60", "1:20:00|1:19:00|1:05|0:20", (65, 20)),
        ("4800", "79:50|79:00|1:05|0:20", (65, 20)),
        ("90", "1:20|1:19|1:05|0:20", (65, 20)),
        ("", "1:20|1:19|1:05|0:20", (65, 20)),
        # White's clock switches to minutes and seconds, and Black's does not.
        ("3600", "0:59|0:59|19:30|0:40|0:45|0:30", (45, 1800)),
    ],
)
def test_two_fields_are_hours_and_minutes_where_the_time_control_shows_it(control, values, last):
    assert readings(game("clk", values, control))[-1] == last


def test_in_hours_and_minutes_zero_is_under_a_minute():
    text = game("clk", "0:59|0:59|0:00|0:52", "3600", result="2-0")
    assert not claim(text).is_known and "under a minute" in str(claim(text).reason)
    assert rules(one(text)) == []
    assert claim(game("clk", "0:59|0:59|10:00|0:52|0:00", "3600")).fallen == "white"


def test_a_clock_in_minutes_may_jump_by_one_on_a_smaller_increment():
    assert rules(one(game("clk", "1:20|1:20|1:21|1:20", "4800+30"))) == []
    assert rules(one(game("clk", "1:10|1:20|1:15|1:20", "4800+30"))) == ["clock-inconsistent"]


def test_playstrategy_counts_minutes_in_its_pgn():
    text = game("emt", "40|1", "3+2", Site="https://playstrategy.org/x")
    assert readings(text)[-1] == (142, 181)


@pytest.mark.parametrize(
    ("site", "gained", "found"),
    [
        ("https://lidraughts.org/x", "0:01:04", []),
        ("https://lidraughts.org/x", "0:05:00", ["clock-inconsistent"]),
        ("Paris", "0:01:04", ["clock-inconsistent"]),
    ],
)
def test_on_lidraughts_the_opponent_may_give_fifteen_seconds(site, gained, found):
    assert rules(one(game("clk", f"0:00:50|0:00:50|{gained}", Site=site))) == found


def lost_on_time(result="2-0", site="https://lidraughts.org/x"):
    values = "0:01:00|0:00:02|0:00:58"
    return game("clk", values, result=result, Site=site, Termination="Time forfeit")


def test_a_servers_loss_on_time_is_upheld_although_no_reading_is_zero():
    found = claim(lost_on_time())
    assert (found.is_upheld, found.fallen, found.ply) == (True, "black", 4)
    earlier = claim(lost_on_time(), 2)
    assert (earlier.is_upheld, earlier.is_known) == (False, True)


@pytest.mark.parametrize("text", [lost_on_time("0-2"), lost_on_time("1-1"), lost_on_time(site="?")])
def test_any_other_recorded_loss_on_time_is_neither_upheld_nor_refused(text):
    found = claim(text)
    assert (found.is_upheld, found.is_known) == (False, False)
    assert "stop at the last move" in str(found.reason)


def test_a_claim_by_the_side_whose_flag_fell_is_refused():
    judgement = judged(game("emt", "1|70"), prove="none")
    own, other = (
        judge_time_claim(judgement, judgement.replay.history, 2, by) for by in ("black", "white")
    )
    assert (own.is_upheld, own.is_known, own.fallen) == (False, True, "black")
    assert "only White can claim" in str(own.reason)
    assert other.is_upheld


def test_a_fallen_flag_is_found_in_a_game_written_jump_by_jump():
    moves = "1. 35x24 24x13 {[%clk 0:04:50]} 1-6 {[%clk 0:00:00]} *"
    text = tagged(moves, GameType=20, FEN="W:W35:B30,19,1", TimeControl="300")
    assert "flag-fall" in rules(one(text))
