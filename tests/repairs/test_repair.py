from pathlib import Path
from random import Random

import pytest
from calling import call
from helpers import LEGAL, TRANSCRIPTS, judged, lines_of, one, tagged, verdicts, write
from playing import play

from referee.model.deadline import OutOfTime, seconds_left, spare_seconds, time_limit
from referee.repairs.one_sheet import apply_certain_repair, find_repairs

MOVES = play("international", Random(4), 60).moves


def numbered(moves):
    words = (f"{at // 2 + 1}. " * (at % 2 == 0) + move for at, move in enumerate(moves))
    return tagged(" ".join(words), GameType=20)


def repairs(text, seconds=30):
    return find_repairs(judged(text, prove="none"), seconds, 1000)


def edits(repair):
    return [(edit.ply, edit.was, edit.now) for edit in repair.edits]


def changed(changes):
    return [changes.get(at, move) for at, move in enumerate(MOVES)]


def test_a_slip_long_before_the_failure():
    found = repairs((TRANSCRIPTS / "international-slip.pdn").read_text())
    assert found.verdict.findings[0].ply == 11
    assert (edits(found.repairs[0]), found.repairs[0].slips) == (
        [(5, "31-26", "31-27")],
        ("one digit",),
    )


@pytest.mark.parametrize(
    ("was", "slip"),
    [("32-58", "one digit"), ("23-28", "swapped digits"), ("19-23", "mirrored move")],
)
def test_kinds_of_slip(was, slip):
    found = repairs(tagged(f"{was} 19-23 28x19 14x23 37-32", GameType=20))
    assert (edits(found.repairs[0]), found.repairs[0].slips) == ([(1, was, "32-28")], (slip,))


@pytest.mark.parametrize(
    ("mark", "was"), [("??", "??"), ("...", "..."), ("", None), ("3e-2l", "3e-2l")]
)
def test_an_illegible_or_missing_move_is_filled_in(mark, was):
    found = repairs(numbered(changed({21: mark})))
    assert edits(found.repairs[0]) == [(22, was, MOVES[21])]
    assert one(found.repairs[0].text).plies == 60


def test_a_pair_left_out():
    found = repairs(numbered(MOVES[:20] + MOVES[22:]))
    assert [(21, None, MOVES[20]), (22, None, MOVES[21])] in map(edits, found.repairs)


def test_two_moves_swapped():
    found = repairs(numbered(changed({20: MOVES[21], 21: MOVES[20]})))
    assert found.repairs[0].slips == ("two moves swapped",)


def test_two_slips_far_apart():
    found = repairs(numbered(changed({10: "9" + MOVES[10][1:], 40: "9" + MOVES[40][1:]})))
    assert [(ply, now) for ply, _, now in edits(found.repairs[0])] == [
        (11, MOVES[10]),
        (41, MOVES[40]),
    ]
    assert found.unique is not True


def test_whether_the_repair_is_the_only_one():
    assert repairs(tagged("29x19", GameType=20, FEN="W:W28:B23")).unique is True
    assert repairs(tagged("32-29", GameType=20)).unique is False


def test_running_out_of_time_is_told():
    done = call("repair", write("g.pdn", numbered(changed({30: "99-98"}))), "--timeout", 0)
    assert (done.returncode, "ran out of time" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("text", "edit"),
    [
        (
            tagged("a 3 -> 5\nb 2 -> 7\na 2 -> 7\nb 2 -> 4", Game="goose", Players="a b"),
            (2, "b 2 -> 7", "b 2 -> 2"),
        ),
        (
            tagged("a 1 -> 1\nb ?\na 1 -> 2\nb 2 -> 4", Game="goose", Players="a b"),
            (2, "b ?", "b 2 -> 2"),
        ),
        (
            tagged("a 4 -> 14\nb 4 -> 15\na 1 -> 15\nb 2 -> 16", Game="ladders", Players="a b"),
            (2, "b 4 -> 15", "b 4 -> 14"),
        ),
        (tagged("b2-d4 i9-g7 d4-e6 g7-f6 e5-g7", Game="halma"), (3, "d4-e6", "d4-e5")),
        (tagged("28x19 0-2", GameType=20, FEN="W:W28:B23"), (None, "0-2", "2-0")),
    ],
)
def test_other_games_and_results(text, edit):
    best = repairs(text).repairs[0]
    assert (edits(best), one(best.text).status) == ([edit], "legal")


def test_the_command_writes_the_repaired_game_and_leaves_the_input():
    text = LEGAL.replace("19-23", "19-28")
    done = call("repair", write("g.pdn", text), "--format", "jsonl", "--output", "fixed.pdn")
    assert lines_of(done)[0]["repairs"][0]["edits"] == [{"ply": 2, "was": "19-28", "now": "19-23"}]
    assert "19-23 {repair: was 19-28}" in Path("fixed.pdn").read_text()
    assert (done.returncode, call("check", "fixed.pdn").returncode) == (0, 0)
    assert Path("g.pdn").read_text() == text
    assert "nothing to repair" in call("repair", "fixed.pdn").stdout


def test_a_real_foul_is_told_from_a_slip():
    done = call("repair", TRANSCRIPTS / "international-disputed.pdn")
    assert (done.returncode, "so it was really played" in done.stdout) == (1, True)


def test_the_search_gives_up_by_itself_on_a_record_that_is_beyond_repair():
    found = repairs(numbered([*MOVES[:30], *reversed(MOVES[30:])]), seconds=10)
    assert (found.repairs, found.timed_out) == ((), False)


def test_the_time_limit_holds_inside_the_capture_search():
    rules = judged(tagged("", GameType=40)).rules
    maze = rules.start("W:WK46,K50:B7-10,12,14,17-20,27-30,32,34,37-40")
    with time_limit(0), pytest.raises(OutOfTime):
        rules.legal_moves(maze)
    with time_limit(0):
        verdict = one(tagged("46-41", GameType=40, FEN=rules.position(maze)))
    assert [finding.rule for finding in verdict.findings] == ["limit"]


def test_a_game_that_was_not_judged_in_time_is_told_so():
    maze = "W:WK46,K50:B7-10,12,14,17-20,27-30,32,34,37-40"
    with time_limit(0):
        late = judged(tagged("46-41", GameType=40, FEN=maze))
    assert find_repairs(late, 1, 1).timed_out
    assert not repairs(tagged("(" * 200, GameType=20)).timed_out


def test_places_are_moves_and_not_plies():
    done = call("repair", TRANSCRIPTS / "international-slip.pdn")
    assert "move 3, White: 31-26 should be 31-27 (one digit)" in done.stdout


def test_only_the_only_repair_is_applied():
    repaired = apply_certain_repair(judged(tagged("29x19", GameType=20, FEN="W:W28:B23")))
    assert (repaired.status, "28x19 {repair: was 29x19}" in repaired.record.text) == ("legal", True)
    assert apply_certain_repair(judged(tagged("32-29", GameType=20))) is None
    assert apply_certain_repair(judged(tagged("28x19 0-2", GameType=20, FEN="W:W28:B23"))) is None


def test_a_whole_file_is_repaired_and_no_game_is_lost():
    foul = (TRANSCRIPTS / "international-disputed.pdn").read_text().strip()
    write("all.pdn", "\n".join([LEGAL, LEGAL.replace("19-23", "19-28"), foul]))
    done = call("repair", "all.pdn", "--output", "fixed.pdn")
    assert (done.returncode, "3 games: 1 legal as written" in done.stdout) == (1, True)
    fixed = Path("fixed.pdn").read_text()
    assert [v.status for v in verdicts(fixed, prove="none")] == ["legal", "legal", "illegal"]
    assert foul in fixed
    lines = lines_of(call("repair", "all.pdn", "--format", "jsonl"))
    assert [bool(line["repairs"]) for line in lines] == [False, True, False]
    assert call("repair", "all.pdn", "--index", 2).returncode == 0


def test_an_inner_time_limit_gets_only_what_is_left_of_the_outer():
    with time_limit(5, reserve=100), time_limit(1000):
        assert spare_seconds() <= 5 < seconds_left() <= 105
    assert seconds_left() > 1000


def test_a_proof_leaves_the_reserve_to_the_engine():
    with time_limit(0, reserve=1000):
        verdict = one(tagged("32-28 19-23 37-32", GameType=20))
    assert (verdict.status, verdict.findings[0].proof.result) == ("illegal", "timeout")


@pytest.mark.parametrize(
    ("moves", "fitting"),
    [("28-22", 0), ("28-22 1-6 22-17", 2), ("50-45 1-6 45-40 6-11", 3)],
    ids=["the last move", "play goes on", "the capture is missed twice"],
)
def test_a_foul_that_may_have_been_played_is_not_repaired(moves, fitting):
    text = tagged(moves, GameType=20, FEN="W:W28,33,39,50:B1,23")
    found = repairs(text)
    assert (found.may_have_been_played, found.fitting_plies, bool(found.unique)) == (
        True,
        fitting,
        False,
    )
    assert apply_certain_repair(judged(text)) is None
    done = call("repair", write("g.pdn", text), "--output", "fixed.pdn")
    assert (done.returncode, Path("fixed.pdn").exists()) == (1, False)
    assert "may have been played" in done.stdout.split("\n\n")[1].splitlines()[0]
