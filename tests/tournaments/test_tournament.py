import csv
import io

import pytest
from calling import call
from helpers import TRANSCRIPTS, judged, lines_of, tagged, write

from referee.tournaments.pairings import pairing_of
from referee.tournaments.standings import events_of

SHUFFLE = "1. 47-42 4-9 2. 42-47 9-4 3. 47-42 4-9 4. 42-47 9-4"


def game(white, black, result, number=1, moves="1. 32-28 19-23", **tags):
    named = {"Event": "Open", "Round": number, "White": white, "Black": black, "GameType": "20"}
    return tagged(f"{moves} {result}", **named | tags)


def event(*games, **options):
    (found,) = events_of((pairing_of(judged(text, prove="none")) for text in games), **options)
    return found


def points(found):
    return {standing.player: standing.points for standing in found.standings}


def rules(found):
    return [finding.rule for finding in found.findings]


def test_standings_follow_the_results_that_should_stand():
    found = event(
        game("Ann", "Bob", "2-0", 1, SHUFFLE, FEN="W:WK47,36:BK4,15"),
        game("Cy", "Ann", "0-2", 2, "1. 32-28 19-23 2. 37-32 23-29"),
        game("Bob", "Cy", "2-0", 3, "1. 32-28 19-23 2. 37-32"),
    )
    assert points(found) == {"Ann": 3, "Bob": 1, "Cy": 0}
    assert [(g.recorded, g.result) for g, _ in found.changes] == [("2-0", "1-1"), ("2-0", None)]
    assert (len(found.uncounted), rules(found)) == (1, [])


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
    assert [row["result"] for row in logged] == ["0-2", "2-0", "0-0", "0-2"]
    assert call("tournament", path, "--db", "none.db").returncode == 2


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_findings_are_in_the_language_asked_for(format):
    path = write("t.pdn", game("Ann", "Bob", "1-1"))
    french = call("tournament", path, "--format", format, "--lang", "fr").stdout
    assert "early-draw" in french and "nulle" in french
