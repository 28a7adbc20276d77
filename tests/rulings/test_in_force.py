"""A ruling stays in force, whichever way it is given and asked for."""

import re
from pathlib import Path

import pytest
from arbiter import (
    LOG,
    REFUSED,
    SHUFFLE,
    TAGS,
    UPHELD,
    adjudicated,
    command,
    decide,
    dropped,
    game,
    on_show,
    points,
    rule,
    states,
)
from calling import call
from helpers import TRANSCRIPTS, lines_of, query, tagged, write

import referee
from referee.log.logbook import Logbook
from referee.web.desk import listing, rulings

FLAG = (TRANSCRIPTS / "international-flag.pdn").read_text()
LONG = (TRANSCRIPTS / "international-disputed.pdn").read_text()


def at_the_desk(text, asked):
    asked = rulings.RulingForm(kind="game", id=dropped(text)["first"], **asked)
    return int(rulings.submit_ruling(LOG, asked)["id"])


def test_a_claim_that_is_not_upheld_changes_nothing():
    decide(game(), "0-2")
    refused, undecided = rule(game(), **REFUSED), rule(game(), claim="time", ply=2)
    assert (refused.claim, undecided.claim) == ("refused", "undecided")
    assert refused.result == undecided.result == "0-2"
    assert (points(game()), states()) == ("0-2", ["in-force", "no-effect", "no-effect"])
    assert rule(FLAG, claim="time").result == rule(FLAG, claim="draw").result == "2-0"
    assert points(FLAG) == "2-0"


def test_a_claim_upheld_under_a_decision_counts_once_that_is_withdrawn():
    decide(game(), "0-2")
    assert rule(game(), **UPHELD).result == points(game()) == "0-2"
    referee.withdraw(1, db="l.db")
    assert (points(game()), states()) == ("1-1", ["withdrawn", "in-force"])


def test_a_claim_that_the_board_bears_out_is_in_force():
    drawn = game(SHUFFLE.replace("5. 47-41 ", ""))
    assert [rule(drawn, **UPHELD).logged.in_force for _ in range(2)] == [(1,), (1,)]


def test_an_upheld_claim_outlives_the_clocks_that_it_was_judged_by():
    rule(FLAG, claim="time")
    assert points(re.sub(r"\{.*?\}", "", FLAG)) == "2-0"


def test_a_choice_stands_until_the_next_and_later_rulings_build_on_it():
    text = tagged("1. 32-28 19-23 2. 37-32 0-2", **TAGS)
    assert rule(text).result is None
    rule(text, choice="stands")
    later = rule(text, claim="draw", ply=3)
    assert (later.choice, later.result, points(text)) == ("stands", "0-2", "0-2")
    assert rule(text, choice="corrected").logged.replaces == (2,)
    assert rule(text).result is None


def test_a_caution_stays():
    text = tagged("1. 11-15 22-18 2. 8-11", GameType=21)
    forfeit = rule(text, cautioned=True)
    assert forfeit.result_basis == rule(text, choice="corrected").result_basis == "forfeit"


def test_an_appeal_names_what_it_replaces_and_the_old_sheet_says_so():
    first = adjudicated(game(), result="0-2", reason="late", arbiter="Cy").stdout
    assert re.search(
        r"Number +1\n +Time +\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC\n +Status +In f", first
    )
    appeal = adjudicated(game(Round=2), result="1-1", reason="on appeal").stdout
    assert re.search(r"Replaces +Ruling 1 of .*, by Cy. Result: 0-2", appeal)
    for form in ("text", "html"):
        old = command("log", "rulings", 1, "--format", form).stdout
        assert "Replaced by ruling 2." in old and "Now in force: Ruling 2" in old
    assert states() == ["replaced", "in-force"]
    assert re.search(r"Rests on +Ruling 2 of", adjudicated(game(Round=2)).stdout)


def test_a_sheet_that_is_not_logged_has_a_time_and_no_number():
    decide(game(), "0-2")
    sheet = call("adjudicate", write("g.pdn", game()), "--no-log", "--prove", "none").stdout
    assert ("UTC" in sheet, "Number" in sheet, "2-0: Ann" in sheet) == (True, False, True)


def test_a_withdrawal_is_logged_and_brings_back_the_ruling_before():
    decide(game(), "0-2"), decide(game(), "1-1"), rule(game(), **REFUSED)
    said = command("log", "withdraw", 2, "--reason", "wrong game", "--arbiter", "Di").stdout
    assert re.search(r"Withdrawn on .*: wrong game\n +Withdrawn by Di.\n.*force: Ruling 1", said)
    assert (points(game()), states()) == ("0-2", ["in-force", "withdrawn", "no-effect"])
    sql = "SELECT result, withdrawn >= ruled, withdrawal_reason FROM rulings WHERE id = 2"
    assert query("l.db", sql) == [("1-1", 1, "wrong game")]
    # The claim's sheet keeps its boards and the result that it was given with.
    claim = on_show("3", "ruling")
    assert (claim["view"]["ruling"]["result"], claim["desk"]["caveat"]) == ("1-1", None)
    assert "Now in force: Ruling 1" in claim["desk"]["rulings"][0]["outdated"]
    for number, problem in ((2, "withdrawn already"), (9, "no ruling 9")):
        refused = command("log", "withdraw", number)
        assert (refused.returncode, problem in refused.stderr) == (2, True)


def test_a_ruling_that_is_given_again_is_new_only_if_it_was_undone():
    ids = [decide(game(), result).logged.id for result in ("0-2", "0-2", "1-1", "0-2")]
    referee.withdraw(3, db="l.db")
    assert [*ids, decide(game(), "0-2").logged.id] == [1, 1, 2, 3, 4]
    assert [rule(FLAG, claim="time").logged.id for _ in range(2)] == [5, 5]


def test_all_heeds_the_rulings_in_force():
    adjudicated(tagged("1. 32-28 19-23 2. 37-32 *", **TAGS), result="1-1", reason="agreed")
    corrected = write("g.pdn", tagged("1. 32-28 19-23 2. 37-32 *", **TAGS | {"Round": 2}) + LONG)
    done = command("adjudicate", corrected, "--all", "--prove", "none", "--format", "jsonl")
    assert [each["ruling"]["result"] for each in lines_of(done)] == ["1-1", "0-2"]


def test_a_corrected_file_replaces_the_earlier_one():
    def rounds():
        return [number for (number,) in query("l.db", "SELECT round FROM games ORDER BY 1")]

    first = game() + game("1. 47-41", Round=2)
    dropped(first), dropped(game(Round=3), replace=1)
    assert rounds() == ["3"]
    dropped(game(Round=4), replace=2)
    assert rounds() == ["4"]
    assert dropped(first, replace=3) == dropped(first)
    assert rounds() == ["1", "2"]
    # Another event's file of the same name, a file of another name, and pasted texts all stay.
    dropped(game("1. 36-31", Event="Cup", Round=5)), dropped(game(Round=6), "open.pdn.txt")
    dropped(game(Round=7), "-"), dropped(game(Round=8), "-")
    assert rounds() == ["1", "2", "5", "6", "7", "8"]


def test_as_referee_rules_withdraws_every_decision_and_no_claim():
    rule(game(), **UPHELD), decide(game(), "0-2"), decide(game(), "0-0")
    at_the_desk(game(), {"as_referee_rules": True, "arbiter": "Ann"})
    assert (points(game()), states()[:3]) == ("1-1", ["in-force", "withdrawn", "withdrawn"])


def test_with_logging_off_the_desk_adds_to_the_log_without_changing_it():
    decide(game(), "0-2")
    logbook = Logbook(Path("l.db"), False, Path("scratch.db"), "ab")
    reference = dropped(game(), logbook=logbook)["first"]
    asked = rulings.RulingForm(kind="game", id=reference, result="1-1", reason="agreed")
    appeal = rulings.submit_ruling(logbook, asked)["id"]
    assert on_show(appeal, "ruling", logbook)["view"]["ruling"]["logged"]["replaces"] == [1]
    rulings.submit_withdrawal(logbook, rulings.WithdrawalForm(ruling=appeal, arbiter="Ann"))
    assert on_show(reference, logbook=logbook)["view"]["ruling"]["result"] == "0-2"
    with pytest.raises(referee.RefereeError, match="logging is off"):
        rulings.submit_withdrawal(logbook, rulings.WithdrawalForm(ruling="1", arbiter="Ann"))
    assert states() == ["in-force"]


def test_a_move_list_can_be_decided_a_draw():
    text = (TRANSCRIPTS / "goose.txt").read_text()
    offered = {words: token for token, words in on_show(dropped(text)["first"])["desk"]["results"]}
    ruling = on_show(str(at_the_desk(text, {"result": offered["a draw"], "reason": "x"})), "ruling")
    assert ["Result", "A draw. The arbiter so decides: x"] in ruling["view"]["sheet"]
    assert set(points(text).split("-")) == {"0.5"}


@pytest.mark.parametrize(
    ("asked", "count"),
    [
        ({"file": "Avignon"}, 1),
        ({"file": "Paris"}, 0),
        ({"player": "best ann"}, 1),
        ({"player": "able cole"}, 0),
        ({"player": "able best", "of": "rulings"}, 1),
    ],
)
def test_the_log_is_searched_as_people_type(asked, count):
    dropped(game(), "avignon-open.pdn"), rule(game())
    assert len(listing.browse_log(LOG, listing.BrowseRequest(**asked))["rows"]) == count


def test_the_api_withdraws(api):
    asked = {"text": game(Event="By the API"), "result": "0-2", "reason": "late"}
    number = api.post("/api/adjudicate", json=asked).json()["ruling"]["logged"]["id"]
    plain = {"text": game(Event="By the API", Site="Here")}
    assert api.post("/api/adjudicate", json=plain).json()["ruling"]["result"] == "0-2"
    answers = [api.post(f"/api/log/rulings/{n}/withdraw", json={}) for n in (number, number, 10**9)]
    assert [answer.status_code for answer in answers] == [200, 400, 404]
    assert api.get(f"/api/log/rulings/{number}").json()["ruling"]["logged"]["state"] == "withdrawn"
    assert api.post("/api/adjudicate", json=plain).json()["ruling"]["result"] == "2-0"


def test_an_action_on_rulings_that_have_changed_unseen_is_refused():
    reference = dropped(game())["first"]
    decide(game(), "0-2"), decide(game(), "1-1"), rule(game())
    stale = {"kind": "game", "id": reference, "seen": ["1"], "arbiter": "Ann"}
    for asked in ({"as_referee_rules": True}, {"result": "2-0", "reason": "so it was"}):
        with pytest.raises(referee.RefereeError, match="have changed"):
            rulings.submit_ruling(LOG, rulings.RulingForm(**stale, **asked))
    with pytest.raises(referee.RefereeError, match="have changed"):
        rulings.submit_withdrawal(
            LOG, rulings.WithdrawalForm(ruling="1", arbiter="Ann", seen=["1"])
        )
    assert states() == ["replaced", "in-force", "no-effect"]
    rulings.submit_ruling(
        LOG, rulings.RulingForm(**stale | {"seen": ["1", "2"]}, as_referee_rules=True)
    )
    assert states()[:2] == ["withdrawn", "withdrawn"]
