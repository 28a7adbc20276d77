import csv
import io

import pytest
from calling import call
from events import SWISS, double_round_robin, event, game, points, results, rules
from helpers import TRANSCRIPTS, lines_of, write

from referee.operations.tournament import tournament
from referee.report.crosstable import figures_of, tables_of, text_of
from referee.report.terminal import width
from referee.tournaments.regulations import TieBreak

SHUFFLE = "1. 47-42 4-9 2. 42-47 9-4 3. 47-42 4-9 4. 42-47 9-4"
LONG = (
    "32-28 20-25 31-26 18-22 38-32 19-24 43-38 24-29 33x24 22x33 "
    "39x28 14-20 36-31 20x29 34x23 17-21 26x17 11x22x33 38x29 10-14"
)


def tables(found):
    return tables_of(found.standings, figures_of(found), 80)


def test_standings_follow_the_results_that_should_stand():
    found = event(
        game("Ann", "Bob", "2-0", 1, SHUFFLE, FEN="W:WK47,36:BK4,15"),
        game("Cy", "Ann", "0-2", 2, "1. 32-28 19-23 2. 37-32 23-29"),
        game("Bob", "Cy", "2-0", 3, "1. 32-28 19-23 2. 37-32"),
    )
    assert points(found) == {"Ann": 3, "Bob": 1, "Cy": 0}
    assert [(g.recorded, g.result) for g, _ in found.changes] == [("2-0", "1-1"), ("2-0", None)]
    assert (len(found.uncounted), rules(found)) == (1, ["illegal-game"] * 2)


def test_a_copy_counts_once_and_opposite_results_not_at_all():
    twice = event(game("Ann", "Bob", "2-0"), game("Ann", "Bob", "1-0"))
    assert (points(twice)["Ann"], rules(twice)) == (2, ["duplicate-game"])
    opposite = event(game("Ann", "Bob", "2-0"), game("Ann", "Bob", "0-2"))
    assert points(opposite) == {"Ann": 0, "Bob": 0}
    assert rules(opposite) == ["duplicate-game", "conflicting-results"]


@pytest.mark.parametrize(
    ("name", "number", "found", "players"),
    [
        ("Jean Francki", 1, ["paired-twice"], 3),
        ("FRANCKI, Jean", 2, ["name-variant"], 3),
        ("Jean Franchi", 2, ["name-variant"], 4),
        ("J. Francki", 2, ["name-variant"], 4),
        ("Jean Franchi", 1, [], 4),
    ],
)
def test_names_and_pairings(name, number, found, players):
    result = event(game("Jean Francki", "Player A", "2-0"), game(name, "Player B", "2-0", number))
    assert (rules(result), len(result.standings)) == (found, players)


def test_a_draw_may_come_too_soon():
    drawn = game("Ann", "Bob", "1-1")
    assert rules(event(drawn)) == rules(event(drawn, min_draw_moves=2)) == ["early-draw"]
    assert rules(event(drawn, min_draw_moves=1)) == []
    assert rules(event(game("Ann", "Bob", "1-1", GameType="98"))) == []


def test_move_lists_and_english_games_score_the_winner():
    assert points(event((TRANSCRIPTS / "goose.txt").read_text())) == {"ann": 1, "bob": 0}
    english = game("Ann", "Bob", "1-0", moves="1. 11-15", GameType="21")
    assert points(event(english)) == {"Bob": 1, "Ann": 0}


def test_every_format_keeps_names_as_text():
    path = write("t.pdn", game("=<b>Ann", "Bob", "1-1"))
    done = call("tournament", path, "--format", "jsonl")
    assert (done.returncode, lines_of(done)[0]["findings"][0]["rule"]) == (1, "early-draw")
    assert call("tournament", path, "--min-draw-moves", 0).returncode == 0
    assert "=<b>Ann" in call("tournament", path).stdout
    assert "=&lt;b&gt;Ann" in call("tournament", path, "--format", "html").stdout
    rows = csv.DictReader(io.StringIO(call("tournament", path, "--format", "csv").stdout))
    assert [row["player"] for row in rows] == ["'=<b>Ann", "Bob", ""]


def test_the_latest_logged_decision_counts():
    path = write("t.pdn", game("Ann", "Bob", "2-0"))

    def table(*options):
        (found,) = lines_of(call("tournament", path, "--format", "jsonl", *options))
        return {row["player"]: row["points"] for row in found["standings"]}, len(found["changes"])

    def decide(result):
        assert call("adjudicate", path, "--result", result, "--reason", "a phone").returncode == 0

    assert table() == ({"Ann": 2, "Bob": 0}, 0)
    decide("0-2")
    call("adjudicate", path)
    assert table() == ({"Ann": 0, "Bob": 2}, 1)
    assert table("--no-log") == ({"Ann": 2, "Bob": 0}, 0)
    decide("0-0")
    assert table() == ({"Ann": 0, "Bob": 0}, 1)
    decide("0-2")
    decide("0-2")
    assert table() == ({"Ann": 0, "Bob": 2}, 1)
    logged = lines_of(call("log", "rulings", "--format", "jsonl"))
    assert [row["result"] for row in logged] == ["0-2", "0-2", "0-0", "0-2"]
    assert call("tournament", path, "--db", "none.db").returncode == 2


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_findings_are_in_the_language_asked_for(format):
    path = write("t.pdn", game("Ann", "Bob", "1-1"))
    french = call("tournament", path, "--format", format, "--lang", "fr").stdout
    assert "early-draw" in french and "nulle" in french


def decide(path, result, *options):
    return call("adjudicate", path, "--result", result, "--reason", "a phone", *options)


def test_a_game_that_cannot_be_read_is_listed_and_can_be_decided():
    path = write("t.pdn", game("Ann", "Bob", "2-0", GameType="7", Result="2-0"))
    done = call("tournament", path)
    assert (done.returncode, "not judged" in done.stdout) == (3, True)
    decide(path, "0-2", "--db", "l.db")
    assert points(*tournament(path, db="l.db")) == {"Bob": 2, "Ann": 0}
    decide(path, "2-0", "--db", "l.db")
    (confirmed,) = tournament(path, db="l.db")
    assert (points(confirmed)["Ann"], confirmed.changes) == (2, ())


def test_a_ruling_follows_a_corrected_record_or_is_reported():
    path = write("t.pdn", game("Ann", "Bob", "2-0"))
    decide(path, "0-2", "--db", "l.db", "--arbiter", "The Chief")
    write(path, game("Ann", "Bob", "2-0", 2))
    (found,) = tournament(path, db="l.db")
    assert (points(found)["Bob"], rules(found)) == (2, [])
    assert found.to_dict()["changes"][0]["ruling"]["moved"]
    text = " ".join(call("tournament", path, "--db", "l.db").stdout.split())
    assert "another text of that game" in text
    assert "2-0 becomes 0-2 by ruling 1" in text and "The Chief" in text
    write(path, game("Ann", "Bob", "2-0", 2, moves="1. 33-28"))
    (found,) = tournament(path, db="l.db")
    assert (points(found)["Bob"], rules(found)) == (0, ["ruling-unmatched"])


def test_a_decision_on_one_copy_settles_the_game():
    path = write("t.pdn", game("Ann", "Bob", "2-0") + game("Ann", "Bob", "0-2"))
    decide(path, "1-1", "--index", 2, "--db", "l.db")
    assert points(*tournament(path, db="l.db")) == {"Ann": 1, "Bob": 1}


def test_the_command_and_the_library_agree():
    options = (
        "--tie-break",
        "solkoff",
        "--tie-break",
        "wins",
        "--points",
        "3,1,0",
        "--arbiter",
        "Me",
    )
    done = call("tournament", SWISS, "--format", "jsonl", *options)
    found = tournament(SWISS, tie_break="solkoff,wins", points=(3, 1, 0), arbiter="Me")
    assert (done.returncode, lines_of(done)) == (0, [each.to_dict() for each in found])
    table = call("tournament", SWISS, "--format", "csv", *options).stdout
    second = list(csv.DictReader(io.StringIO(table)))[1]
    assert [second[key] for key in ("points", "crosstable", "solkoff", "wins")] == [
        "6",
        "0(1) 3(4) 3F(5)",
        "16",
        "2",
    ]


def test_the_help_names_every_tie_break(monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    text = call("tournament", "--help").stdout
    assert [name for name in TieBreak if name not in text] == []


def test_a_table_with_shared_ranks_says_how_to_break_them():
    assert "--tie-break" in call("tournament", SWISS).stdout
    assert "--tie-break" not in call("tournament", SWISS, "--tie-break", "wins").stdout


@pytest.mark.parametrize("columns", [40, 80])
def test_the_text_fits_the_terminal(columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    folder = "a-long-name-for-a-folder/" * 4
    write(f"{folder}1.pdn", "".join(double_round_robin(8)))
    write(f"{folder}2.pdn", "".join(results(f"1 {'棋' * 50} B 2-0, 1 B C 2-0")))
    text = call("tournament", folder, "--tie-break", ",".join(TieBreak)).stdout
    assert max(map(width, text.splitlines())) <= columns
    assert ("2.pdn #1, #2" in text, "folder" in text, "TB10" in text) == (True, False, True)


@pytest.mark.parametrize("has_rounds", [True, False])
def test_a_round_robin_gets_its_whole_grid(has_rounds):
    found = event(*double_round_robin(18, has_rounds))
    columns = [c for table in tables(found) for c in table if c.role == "result"]
    assert [column.heading for column in columns] == [str(n) for n in range(1, 19)]
    for place, row in enumerate(found.standings):
        texts = " ".join(text_of(column.cells[place]) for column in columns).split()
        assert sum(int(text) for text in texts if text != "×") == row.points
    assert (found.lacks_games, rules(found)) == (False, [])


def test_a_table_has_no_more_cells_than_its_games_need():
    found = event(*(game(f"A {n}", f"B {n}", "2-0", n, "") for n in range(1, 101)))
    assert sum(len(column.cells) for table in tables(found) for column in table) == 6 * 200


def test_an_open_ending_is_reported_until_it_is_decided():
    book = write("own.toml", 'extends = "russian"\ntraits.men_capture_backward = false')
    moves = "c1-a3 h8-a1 e1-h4 a1-h8 a3-f8 h8-a1 g1-a7 a1-h8 h4-d8"
    text = game("Ann", "Bob", "1-0", 1, moves, GameType="25", FEN="W:WKc1,Ke1,Kg1:BKh8")
    (found,) = tournament(write("t.pdn", text), game=book)
    assert (points(found)["Ann"], rules(found)) == (1, ["open-ending"])
    decide("t.pdn", "1-0", "--game", book, "--db", "l.db")
    assert rules(*tournament("t.pdn", game=book, db="l.db")) == []


def test_the_report_has_each_fingerprint_and_shows_rulings_that_conflict():
    path = write("t.pdn", game("Ann", "Bob", "2-0"))
    decide(path, "1-1", "--db", "other.db")
    decide(path, "2-0", "--db", "l.db")
    (logged,) = lines_of(call("log", "rulings", "--db", "l.db", "--format", "jsonl"))
    for format in ("text", "jsonl", "csv", "html"):
        done = call("tournament", path, "--db", "l.db", "--format", format)
        assert (done.returncode, logged["fingerprint"] in done.stdout) == (0, True)
    call("log", "merge", "other.db", "--db", "l.db")
    (found,) = tournament(path, db="l.db")
    assert (points(found)["Ann"], rules(found)) == (2, ["ruling-conflict"])
    assert "Rulings that disagree" in call("tournament", path, "--db", "l.db").stdout


def test_two_players_of_one_name_in_two_orders_do_not_copy_each_others_games():
    moves = "1. 32-28 19-23 2. 28x19 14x23"
    alike = [game(name, "Cy", "2-0", "", moves) for name in ("Li Wei", "Wei Li")]
    found = event(*alike, game("Li Wei", "Wei Li", "0-2", "", "1. 33-28"))
    assert points(found) == {"Li Wei": 2, "Wei Li": 4, "Cy": 0}
