"""A ruling stays with its game and its player when the record is corrected."""

import json
import zipfile
from pathlib import Path

import pytest
from arbiter import LOG, UPHELD, adjudicated, command, dropped, game, listed, on_show, states
from calling import call
from helpers import TRANSCRIPTS, lines_of, tagged, write

import referee
from referee.judging import submissions
from referee.web.desk import listing, rulings, tournaments

OTHER_MOVES, NO_MOVES = "1. 47-41 2-0", "2-0"
SWAPPED = {"White": "Bob Best", "Black": "Ann Able"}
STRANGERS = {"White": "Cy Cole", "Black": "Di Dale"}
DECISION = {"result": "0-2", "reason": "her phone rang"}


def outcome(path="g.pdn", **options):
    """Gives each record's result by a ruling, or None, and whether a ruling is unmatched."""
    events = referee.tournament(path, db="l.db", prove="none", **options)
    games = sorted((each for event in events for each in event.games), key=lambda g: g.index)
    found = [finding.rule for event in events for finding in event.findings]
    return [each.result if each.ruling else None for each in games], "ruling-unmatched" in found


def results_listed(path):
    command("check", path, "--prove", "none")
    return [row["result"] if row["ruling"] else None for row in listed("games", "--file", path)]


# The corrected text, and the results by the ruling in its own file and in another.
CORRECTIONS = {
    "a comment": (game() + "{seen}", ["0-2"], ["0-2"]),
    "a move": (game(OTHER_MOVES), ["0-2"], ["0-2"]),
    "spelling": (game(Event="OPEN", White="Able, A."), ["0-2"], ["0-2"]),
    "a board number": (game(OTHER_MOVES, Round="1.4"), ["0-2"], ["0-2"]),
    "no round": (game(Round="?"), ["0-2"], ["0-2"]),
    "short names": (game(White="A. Able", Black="B. Best"), ["0-2"], ["0-2"]),
    "round": (game(Round=2), ["0-2"], [None]),
    "event": (game(Event="Cup"), ["0-2"], [None]),
    "season": (game(Date="2026.??.??"), ["0-2"], [None]),
    "site's id": (game(OTHER_MOVES, GameId="b"), [None], [None]),
    "both names": (game(**STRANGERS), ["0-2"], [None]),
    "colours and a move": (game(OTHER_MOVES, **SWAPPED), ["2-0"], [None]),
    "colours and a name": (game(White="Bob Best", Black="Cy Cole"), ["2-0"], [None]),
    "the loser moves over": (game(White="Cy Cole", Black="Ann Able"), ["2-0"], [None]),
    "round and moves": (game(OTHER_MOVES, Round=2), [None], [None]),
    "names and moves": (game(OTHER_MOVES, **STRANGERS), [None], [None]),
    "names and round": (game(Round=2, **STRANGERS), [None], [None]),
    "the very text first": (game(OTHER_MOVES) + game(), [None, "0-2"], [None, "0-2"]),
    "pairing before file": (game(**STRANGERS) + game(OTHER_MOVES), [None, "0-2"], [None, "0-2"]),
    "two fit": (game(Round=2) + game(Round=3), [None, None], [None, None]),
    "the same twice": (game(OTHER_MOVES) * 2, ["0-2", "0-2"], ["0-2", "0-2"]),
    "moves tell two apart": (game(OTHER_MOVES) + game(Site="x"), [None, "0-2"], [None, "0-2"]),
}


@pytest.mark.parametrize("name", CORRECTIONS)
def test_a_decision_goes_to_the_one_corrected_record(name):
    text, in_own_file, elsewhere = CORRECTIONS[name]
    if name in ("season", "site's id"):
        adjudicated(game(Date="2025.03.07", GameId="a"), **DECISION)
    else:
        adjudicated(game(), **DECISION)
    assert outcome(write("other.pdn", text)) == (elsewhere, False)
    assert (results_listed("other.pdn"), states()) == (elsewhere, ["in-force"])

    is_lost = not any(in_own_file)
    assert outcome(write("g.pdn", text)) == (in_own_file, is_lost)
    assert states() == ["unmatched" if is_lost else "in-force"]
    assert results_listed("g.pdn") == in_own_file
    ruled = adjudicated(text, index=len(in_own_file), format="jsonl")
    assert ("ruling 1 on Ann Able – Bob Best fits" in ruled.stderr) == is_lost
    (last,) = lines_of(ruled)
    assert last["ruling"]["result"] == (in_own_file[-1] or "2-0")


def test_a_record_with_no_moves_must_keep_its_players_and_its_occasion():
    adjudicated(game(NO_MOVES), **DECISION)
    assert outcome(write("g.pdn", game(NO_MOVES, **SWAPPED))) == (["2-0"], False)
    assert outcome(write("g.pdn", game(NO_MOVES, Round=2))) == ([None], True)
    assert outcome(write("g.pdn", game(NO_MOVES, White="Cy"))) == ([None], True)


def test_with_no_round_the_day_is_the_occasion():
    adjudicated(game(Round="?", Date="2025.03.07"), **DECISION)
    days = [game(OTHER_MOVES, Round="?", Date=day) for day in ("2025.03.08", "2025-03-07", "?")]
    assert outcome(write("other.pdn", "".join(days))) == ([None, "0-2", None], False)


def test_a_file_with_no_occasion_may_be_used_for_the_next_game():
    adjudicated(game(Event="?", Round="?"), **DECISION)
    assert outcome(write("g.pdn", game(OTHER_MOVES, Event="?", Round="?"))) == ([None], True)
    assert outcome(write("g.pdn", game(Event="?", Round="?", White="Cy"))) == (["0-2"], False)


def test_what_may_be_the_game_in_another_file_is_reported():
    adjudicated(game(), **DECISION)
    assert outcome(write("other.pdn", game(**SWAPPED))) == ([None], True)
    two = game(OTHER_MOVES) + game("1. 36-31 2-0")
    assert outcome(write("other.pdn", two)) == ([None, None], True)


def test_a_pasted_text_and_a_pipe_are_no_file():
    referee.adjudicate(game(), db="l.db", prove="none", **DECISION)
    for text, result in ((game(Round=2), "2-0"), (game(OTHER_MOVES), "0-2")):
        done = call("adjudicate", "-", "--format", "jsonl", "--db", "l.db", stdin=text)
        assert json.loads(done.stdout)["ruling"]["result"] == result
    assert states()[0] == "in-force"


def test_a_file_is_known_by_its_absolute_path(monkeypatch):
    adjudicated(game(), **DECISION)
    db, own = Path("l.db").absolute(), write("g.pdn", game(Round=2)).absolute()
    monkeypatch.chdir(write("next/g.pdn", game(Round=2)).parent)
    tables = [referee.tournament(path, db=db)[0] for path in (own, "g.pdn")]
    assert [event.games[0].result for event in tables] == ["0-2", "2-0"]


def test_a_member_of_an_archive_is_a_file():
    def pack(text):
        with zipfile.ZipFile("a.zip", "w") as packed:
            packed.writestr("g.pdn", text)

    pack(game())
    command("adjudicate", "a.zip", "--result", "0-2", "--reason", "late", "--prove", "none")
    pack(game(**SWAPPED))
    assert (outcome("a.zip"), states()) == ((["2-0"], False), ["in-force"])
    pack(game(OTHER_MOVES, Round=2))
    assert (outcome("a.zip"), states()) == (([None], True), ["unmatched"])
    assert "(ruling-unmatched)" in command("adjudicate", "a.zip").stderr


def test_a_file_that_is_dropped_on_the_desk_again_is_the_same_file():
    def table():
        (event,) = tournaments.show_tournament(LOG, tournaments.TableRequest(event="Open"))[
            "events"
        ]
        return json.dumps(event["sections"])

    def replace_with(text):
        (earlier,) = dropped(text)["question"]
        return dropped(text, replace=earlier["id"])

    rulings.submit_ruling(
        LOG, rulings.RulingForm(kind="game", id=dropped(game())["first"], **DECISION)
    )
    assert on_show(replace_with(game(**SWAPPED))["first"])["view"]["ruling"]["result"] == "2-0"
    assert "fits no record" not in table()
    replace_with(game(OTHER_MOVES, Round=2))
    assert "fits no record" in table()
    (row,) = listing.browse_log(LOG, listing.BrowseRequest(of="rulings"))["rows"]
    (shown,) = on_show("1", "ruling")["desk"]["rulings"]
    assert (row["state"], shown["state"], shown["settles"]) == (*["unmatched"] * 2, ["decision"])


def test_a_table_of_one_event_does_not_miss_the_rulings_of_its_file_s_other_event():
    upload = dropped(game(Event="Cup") + game())
    rulings.submit_ruling(LOG, rulings.RulingForm(kind="game", id=upload["first"], **DECISION))
    (event,) = tournaments.show_tournament(LOG, tournaments.TableRequest(event="Open"))["events"]
    assert "ruling" not in json.dumps(event["sections"])


def test_a_claim_needs_the_same_moves_up_to_its_point_and_stays_with_the_board():
    adjudicated(game(), **UPHELD)
    later = "1. 47-42 4-9 2. 42-47 9-4 3. 47-42 4-9 4. 42-47 9-4 5. 36-31 2-0"
    assert outcome(write("g.pdn", game(later, **SWAPPED))) == (["1-1"], False)
    assert outcome(write("g.pdn", game(later.replace("4. 42-47", "4. 42-48")))) == ([None], True)
    assert states() == ["unmatched"]


def test_a_choice_needs_its_foul():
    def played(moves):
        return game(f"1. 32-28 19-23 {moves} 0-2", FEN="W:W31-50:B1-20")

    adjudicated(played("2. 37-32"), choice="stands")
    assert results_listed("g.pdn") == ["0-2"]
    assert outcome(write("g.pdn", played("2. 37-32 23-29"))) == (["0-2"], False)
    assert results_listed("g.pdn") == ["0-2"]
    assert outcome(write("g.pdn", played("2. 38-32"))) == ([None], True)


def test_an_appeal_carries_the_earlier_ruling_along():
    adjudicated(game(), **DECISION)
    adjudicated(game(Round=2), result="1-1", reason="on appeal")
    assert outcome(write("g.pdn", game(OTHER_MOVES, Round=2))) == (["1-1"], False)
    command("log", "withdraw", 2)
    assert (outcome(), states()) == ((["0-2"], False), ["in-force", "withdrawn"])


def test_only_a_ruling_that_would_count_is_unmatched():
    for result in ("0-2", "1-1", "0-0"):
        adjudicated(game(), result=result, reason="so it was")
    command("log", "withdraw", 3)
    write("g.pdn", game(OTHER_MOVES, Round=2))
    assert states() == ["replaced", "unmatched", "withdrawn"]
    assert "Unmatched: no record" in command("log", "rulings", 2).stdout


def test_the_arbiter_s_spellings_and_the_players_ids_say_who_is_who():
    adjudicated(game(WhiteFmjdId=7), **DECISION)
    assert outcome(write("a.pdn", game(OTHER_MOVES, White="Ann Wed", WhiteFmjdId=7)))[0] == ["0-2"]
    assert outcome(write("a.pdn", game(OTHER_MOVES, WhiteFmjdId=8)))[0] == [None]
    write("a.pdn", game(OTHER_MOVES, Event="Opne", White="Annie", Black="Bobby"))
    settled = ["Ann Able=Annie", "Bob Best=Bobby"]
    assert outcome("a.pdn", same_player=settled)[0] == [None]
    assert outcome("a.pdn", same_player=settled, as_event="Open")[0] == ["0-2"]
    write("a.pdn", game(OTHER_MOVES, White="ABLE, Ann"))
    assert [outcome("a.pdn", exact_names=exact)[0] for exact in (False, True)] == [["0-2"], [None]]


@pytest.mark.parametrize(
    ("result", "swapped"),
    [("+/-", "-/+"), ("1/2-1/2", "1/2-1/2"), ("6-4", "4-6"), ("1+ - 1-", "1- - 1+"), ("*", None)],
)
def test_any_score_follows_the_players(result, swapped):
    adjudicated(game(), result=result, reason="so it was")
    assert outcome(write("g.pdn", game(**SWAPPED)))[0] == [swapped]


def test_the_winner_is_kept_where_black_s_score_comes_first():
    def english(**names):
        return tagged("1. 11-15 *", Event="Open", Round=1, GameType=21, **names)

    def winner(text):
        return lines_of(adjudicated(text, format="jsonl"))[0]["ruling"]["winner_name"]

    adjudicated(english(P1="Ann", P2="Bob"), result="1-0", reason="late")
    assert winner(english(Black="Ann", White="Bob")) == "Ann"
    assert winner(english(White="Ann", Black="Bob")) == "Ann"


def test_in_a_move_list_a_decision_follows_the_winner_to_a_new_name():
    text = (TRANSCRIPTS / "goose.txt").read_text()
    adjudicated(text, result="bob", reason="so it was")
    assert outcome(write("g.pdn", text.replace("bob", "robert"))) == (["robert"], False)


def test_listing_judges_nothing_again(monkeypatch):
    adjudicated(game(), **DECISION)
    command("check", "g.pdn", write("moved.pdn", game(OTHER_MOVES, Round=7)))
    monkeypatch.setattr(submissions, "judge", None)
    assert [row["result"] for row in listed("games")] == ["0-2", "2-0"]
    assert [row["id"] for row in listed("games", "--result", "0-1")] == [1]
    assert [row["id"] for row in listed("games", "--result", "2-0", "--limit", 1)] == [2]
    assert [row["result"] for row in listing.browse_log(LOG, listing.BrowseRequest())["rows"]][
        1
    ] == "0-2"
    assert states() == ["in-force"]


@pytest.mark.parametrize(
    ("variant", "moves", "opener"), [(20, "1. 32-28", "White"), (21, "1. 11-15", "Black")]
)
def test_a_decision_follows_a_player_whom_a_site_calls_p1(variant, moves, opener):
    def played(first, second):
        return tagged(f"{moves} *", Event="Open", Round=1, GameType=variant, P1=first, P2=second)

    ruled = adjudicated(played("Ann", "Bob"), result="1-0", reason="late")
    assert f"Ann ({opener}) wins" in " ".join(ruled.stdout.split())
    write("g.pdn", played("Bob", "Ann"))
    assert results_listed("g.pdn") == ["0-1"]
