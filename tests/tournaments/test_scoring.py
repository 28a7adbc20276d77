"""What a game scores, who gets it, and which event it belongs to."""

import pytest
from calling import call
from events import event, events, game, points, results, rules
from helpers import one, write

from referee.report.event_report import FINDING_TITLES
from referee.report.tournament import events_text


def scored(*written, **tags):
    """A plays a new opponent in each round."""
    rounds = enumerate(written, 1)
    return [game("A", f"X{n}", "*", n, "", Result=result, **tags) for n, result in rounds]


def text_of(found):
    return " ".join(events_text([found], 200).split())


@pytest.mark.parametrize(
    ("written", "tags", "expected"),
    [
        (["1 1/2-1/2", "½ - 1½", "1-0", "+/-"], {"ResultFormat": "Delfts"}, [1.5, 0.5, 2, 2]),
        (["1 1/2-1/2", "1-1"], {}, [1.5, 1]),
        (["1.02-0.98", "0,9-1,1"], {"ResultFormat": "Goes"}, [1.02, 0.9]),
        (["6-4", "0-12", "5-5", "+/-", "9-1 ff", "0-0"], {}, [6, 0, 5, 12, 9, 0]),
        (["1+ - 1-", "1-0"], {}, [1, 2]),
        (["6-4", "2-0", "2-0 ff"], {}, [6, 2, 2]),
    ],
)
def test_graded_results_score_what_they_say(written, tags, expected):
    found = event(*scored(*written, **tags))
    assert ([m.points for m in found.standings[0].meetings], rules(found)) == (expected, [])


def test_the_arbiters_points_flatten_graded_results():
    assert points(event(*scored("6-4", "5-5"), points="2,1,0"))["A"] == 3


def test_a_graded_event_keeps_its_table_when_it_is_exported():
    games = scored("6-4", "1-9", "2-0 ff", "+/-", "1+ - 1-")
    path = write("e.pdn", call("export", write("t.pdn", "".join(games))).stdout)
    tables = (
        call("tournament", file, "--tie-break", "plus-draws").stdout for file in (path, "t.pdn")
    )
    assert next(tables) == next(tables) != ""


def test_copies_with_two_grades_give_no_points():
    found = event(*scored("6-4"), *scored("12-0"))
    assert (points(found)["A"], rules(found)) == (0, ["duplicate-game", "conflicting-results"])
    assert points(event(*scored("2-0"), *scored("6-4")))["A"] == 6


@pytest.mark.parametrize(
    "written", ["2-0 ff", "1-0 FF", "2F-0F", "2-0 (w/o)", "2 – 0 forfait", "2:0 wo", "2-0R"]
)
def test_a_score_with_a_word_for_it_is_a_forfeit(written):
    (text,) = scored(written)
    (meeting,) = event(text).standings[0].meetings
    assert (meeting.points, meeting.kind, one(text).result) == (2, "forfeit", "+/-")


@pytest.mark.parametrize("written", ["2-0 w/o?", "1-1 ff", "adjourned", "2-O"])
def test_a_result_that_cannot_be_read_is_quoted(written):
    path = write("t.pdn", "".join(scored(written)))
    done = call("tournament", path, "--format", "jsonl")
    assert (done.returncode, "unread-result" in done.stdout) == (1, True)
    assert written in done.stdout.partition("unread-result")[2]
    call("adjudicate", path, "--result", "2-0 ff", "--reason", "absent")
    assert "unread-result" not in call("tournament", path, "--format", "jsonl").stdout


def test_a_site_has_no_minimum_of_moves():
    online = game("A", "B", "1-1", Site="https://lidraughts.org/abcdefgh")
    assert (rules(event(online)), rules(event(online, min_draw_moves=5))) == ([], ["early-draw"])


@pytest.mark.parametrize(("name", "is_swiss"), [("Club Swiss", True), ("Club Arena", False)])
def test_a_swiss_on_lidraughts_lacks_its_byes(name, is_swiss):
    found = event(*results("1 A B 2-0, 2 C A 2-0", Event=name, Site="lidraughts.org"))
    assert rules(found) == ["missing-games"] * is_swiss
    assert "points may be short" in text_of(found)


@pytest.mark.parametrize(
    ("first", "date", "text", "is_mixed"),
    [
        ("2024.03.01", "2025.03.01", "3 A C 2-0", True),
        ("2024.11.01", "2025.03.01", "1 E F 2-0, 2 F G 2-0", True),
        ("2024.03.01", "2024.04.01", "1 A C 2-0", True),
        ("2024.??.??", "2025.??.??", "1 E F 2-0, 2 F G 2-0", True),
        ("2024.??.??", "2025.??.??", "3 A C 2-0", False),
        ("2024.11.01", "2025.03.01", "3 A C 2-0", False),
        ("2024.11.01", "2025.03.01", "1 E F 2-0", False),
    ],
)
def test_two_events_under_one_name(first, date, text, is_mixed):
    games = [*results("1 A B 2-0, 1 C D 2-0, 2 D A 2-0", Date=first), *results(text, Date=date)]
    assert ("mixed-events" in rules(event(*games))) == is_mixed
    assert "mixed-events" not in rules(event(*games, as_event="Open"))


@pytest.mark.parametrize("stray", ['[Event "?"]\n*', "[Empty] 1. 33-28 *", '[Event "Other"]\n*'])
def test_a_record_that_names_nobody_is_no_event(stray):
    (found,) = events(stray, game("A", "B", "2-0"))
    assert (found.name, points(found), len(found.uncounted)) == ("Open", {"A": 2, "B": 0}, 1)
    alone = call("tournament", write("t.pdn", stray), "--format", "html").stdout
    assert 'class="signatures"' not in alone


def test_names_that_meet_keep_their_games_apart():
    games = (game(*pair, "2-0", 1) for pair in (("Li Wei", "Wei Li"), ("Wei Li", "Li Wei")))
    assert points(event(*games)) == {"Li Wei": 2, "Wei Li": 2}
    assert rules(event(game("Ann", "Ann", "2-0"))) == ["paired-twice"]


def test_a_name_that_fits_two_namesakes_is_left_to_the_arbiter():
    games = game("Jan", "Jan", "2-0", WhiteFmjdId=1, BlackFmjdId=2), game("Jan", "Bo", "2-0", 2)
    assert rules(event(*games)) == ["name-variant"] * 2
    settled = event(*games, same_player="Jan (2)=Jan")
    assert (points(settled), rules(settled)) == ({"Jan (1)": 2, "Jan (2)": 2, "Bo": 0}, [])


def test_two_versions_of_a_game_count_once():
    moves = "32-28 19-23 28x19 14x23 37-32 10-14"
    found = event(*(game("A", "B", "2-0", 1, f"{moves} {last}") for last in ("41-37", "42-37")))
    assert (points(found)["A"], rules(found)) == (2, ["duplicate-game"])
    assert "the moves differ" in text_of(found)


def test_the_report_is_worded_for_people():
    games = results("1 A B 1/2-1/2, 2 A C 1-0", GameType="25")
    assert "1½" in text_of(event(*games, tie_break="solkoff"))
    text = text_of(event(*games, tie_break="sonneborn-berger"))
    assert ("½" in text, "0.25" in text, "times the points taken" in text) == (False, True, True)
    won = game("A", "B", "*", moves="28x19", Result="-", FEN="W:W28:B23")
    assert "The record has no result, and gets 2-0." in text_of(event(won))
    drawn = text_of(event(game("A", "B", "1-1")))
    assert (str(FINDING_TITLES["early-draw"]) in drawn, "early-draw" in drawn) == (True, False)
