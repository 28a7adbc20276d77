"""Byes, forfeits, rounds, matches, ballots and names."""

import pytest
from calling import call
from events import event, events, game, points, results, rules
from helpers import one, write

import referee
from referee.operations.tournament import tournament


def cells(found, player):
    (row,) = (row for row in found.to_dict()["standings"] if row["player"] == player)
    return row["crosstable"]


@pytest.mark.parametrize("name", ["BYE", "bye", "(Vrij)", "Dummy 2", "exempt", "Свободен"])
def test_a_bye_is_no_player(name):
    found = event(game("Ann", name, "2-0", moves=""), game(name, "Bob", "1-1", moves=""))
    assert (points(found), rules(found)) == ({"Ann": 2, "Bob": 1}, [])
    assert [(cell["kind"], cell["opponents"]) for cell in cells(found, "Bob")] == [("bye", [])]


def test_a_surname_is_no_bye():
    assert points(event(game("Ann", "Bye, Player", "0-2"))) == {"Bye, Player": 2, "Ann": 0}


@pytest.mark.parametrize(
    ("written", "result", "scores"),
    [
        *((written, "+/-", (2, 0)) for written in ("+/-", "+:-", "+ : –")),
        *((written, "-/+", (0, 2)) for written in ("-/+", "-:+")),
        ("-/-", "-/-", (0, 0)),
    ],
)
def test_a_forfeit_has_one_result_whoever_asks(written, result, scores):
    text = game("Ann", "Bob", "*", moves="", Result=written)
    verdict = one(text)
    assert (verdict.result, verdict.findings) == (result, ())
    assert referee.adjudicate(text).result == result
    exported = call("export", write("f.pdn", text)).stdout
    assert f'[Result "{scores[0]}-{scores[1]}"]' in exported
    found = event(text)
    assert (points(found)["Ann"], points(found)["Bob"]) == scores
    for table in (found, event(exported)):
        assert cells(table, "Ann")[0]["kind"] == "forfeit"
    assert points(event(exported)) == points(found)


@pytest.mark.parametrize(
    ("termination", "moves", "kind"),
    [
        ("Forfeit", "", "forfeit"),
        ("no show", "", "forfeit"),
        ("Time forfeit", "", "played"),
        ("Forfeit", "1. 32-28", "played"),
    ],
)
def test_a_termination_shows_a_forfeit_only_with_no_moves(termination, moves, kind):
    found = event(game("Ann", "Bob", "2-0", moves=moves, Termination=termination))
    assert cells(found, "Bob")[0]["kind"] == kind


def test_an_event_has_one_scale_of_points():
    played = game("Ann", "Bob", "1-0", moves="1. c3-d4", GameType="25")
    bye = game("Cy", "BYE", "1-0", moves="")
    assert points(event(played, bye)) == {"Ann": 1, "Cy": 1, "Bob": 0}
    assert points(event(played, bye, points="3, 1½, 1/2")) == {"Ann": 3, "Cy": 3, "Bob": 0.5}


@pytest.mark.parametrize(
    ("text", "rounds_of_a", "twice"),
    [
        ("1.1 A B 2-0, 1.2 C D 2-0, 2.1 C A 2-0, 2.2 B D 2-0", [("1", "1"), ("2", "1")], 0),
        ("1.1 A B 2-0, 1.2 C D 2-0, 1.3 E A 2-0", [("1", "1"), ("1", "3")], 1),
        ("1.1 A B 2-0, 1.2 B A 2-0", [("1.1", None), ("1.2", None)], 0),
        ("1.1 A B 2-0, 1.2 B A 2-0, 1.3 A C 2-0", [(f"1.{n}", None) for n in (1, 2, 3)], 1),
        ("1.1 A B 2-0, 1.1 C D 2-0, 1.2 C A 2-0, 1.2 B D 2-0", [("1.1", None), ("1.2", None)], 0),
        ("1 A B 2-0, 1 B A 2-0, 1 C D 2-0, 1 D C 2-0", [("1", None)] * 2, 0),
        ("1 A B 2-0, 1 B A 2-0, 1 C D 2-0", [("1", None)] * 2, 2),
    ],
)
def test_the_pairings_show_what_a_round_means(text, rounds_of_a, twice):
    found = event(*results(text))
    assert [(cell["round"], cell["board"]) for cell in cells(found, "A")] == rounds_of_a
    assert rules(found) == ["paired-twice"] * twice


def test_matches_score_by_the_sum_of_their_games():
    games = results(
        "1.1 A B 1-0, 1.2 B A 1/2-1/2, 1.1 C D 1-0, 1.2 D C 1-0, 1 E BYE 1-0,"
        "2 A C 0-0, 2 C A 0-0, 2 B D 1-0, 2 D B *, 2 E F +/-",
        GameType="25",
    )
    found = event(*games, by_match=True, points=(2, 1, 0), tie_break="wins")
    rows = {
        row["player"]: (row["points"], row["game_points"], row["games"], row["tie_breaks"]["wins"])
        for row in found.to_dict()["standings"]
    }
    assert rows == {
        "E": (4, 2, 2, 2),
        "A": (2, 1.5, 4, 1),
        "C": (1, 1, 4, 0),
        "D": (1, 1, 3, 0),
        "B": (0, 1.5, 3, 0),
        "F": (0, 0, 1, 0),
    }
    assert ([cell["points"] for cell in cells(found, "B")], rules(found)) == ([0, None], [])


@pytest.mark.parametrize("text", ["1.1 A B 2-0, 1.2 A B 2-0", "1 A B 2-0"])
def test_a_match_has_both_colours(text):
    assert rules(event(*results(text), by_match=True)) == ["match-mismatch"]
    assert rules(event(*results(text))) == []


DISPLACED = "W:Wa5,c1,e1,g1,b2,d2,f2,h2,a3,c3,e3,g3:Bb8,d8,f8,h8,a7,c7,e7,g7,b6,d6,f6,h6"
DECK = f'1. c3-d4 f6-g5 2. g3-h4 *\n\n1. c3-b4 *\n\n[FEN "{DISPLACED}"]\n*\n'


@pytest.mark.parametrize(
    ("moves", "tags", "found"),
    [
        ("1. g3-h4 f6-g5 2. h4xf6", {}, ["ballot"]),
        ("1. c3-d4 f6-g5 2. g3-h4 b6-a5", {}, []),
        ("1. c3-b4 b6-a5", {}, ["match-mismatch"]),
        ("1. c3-d4", {"FEN": DISPLACED}, ["match-mismatch"]),
        ("", {}, []),
    ],
)
def test_games_start_from_the_deck(moves, tags, found):
    first = game("A", "B", "1-0", "1.1", "1. c3-d4 f6-g5 2. g3-h4", GameType="25")
    path = write("t.pdn", first + game("B", "A", "1-0", "1.2", moves, GameType="25", **tags))
    for by_match in (True, False):
        (result,) = tournament(path, ballot=write("deck.pdn", DECK), by_match=by_match)
        assert rules(result) == found


@pytest.mark.parametrize("bad", ["1. 32-28 19-23 2. 37-32 *", '[Event "A deck"]\n*'])
def test_a_deck_with_a_bad_opening_is_refused(bad):
    deck = write("deck.pdn", f"1. 32-28 *\n\n{bad}\n")
    done = call("tournament", write("t.pdn", game("A", "B", "2-0")), "--ballot", deck)
    assert (done.returncode, done.stdout) == (2, "")
    assert "opening 2 of the deck, at line 3" in done.stderr


def test_the_arbiter_says_who_is_one_player():
    games = results("1 Skrabin B 2-0, 2 B Scriabine 0-2, 3 Skrjabin C 2-0")
    found = event(*games, same_player=["Scriabine=Skrjabin", "A. Skrabin=skrabin=Scriabine", "B=Z"])
    assert (points(found), rules(found)) == ({"A. Skrabin": 6, "B": 0, "C": 0}, [])
    assert "No game has 'Z', who was to count as 'B'." in found.to_dict()["remarks"]


@pytest.mark.parametrize("moves", ["", "1. 32-28"])
def test_copies_are_found_after_the_names_are_settled(moves):
    games = (
        game("Skrabin", "B", "2-0", 1, moves),
        game("Scriabine", "B", "2-0", 1, moves, Event="X"),
    )
    found = event(*games, same_player="Skrabin=Scriabine", as_event="Open")
    assert (points(found), rules(found)) == ({"Skrabin": 2, "B": 0}, ["duplicate-game"])


def test_a_short_name_is_found_among_many_that_share_a_word():
    crowd = [game(f"Player {n}", f"Player {n + 100}", "2-0", 1, "") for n in range(40)]
    pair = [game("Player Zeta", "X", "2-0", 1, ""), game("Player Z.", "Y", "2-0", 2, "")]
    (finding,) = event(*crowd, *pair).findings
    assert finding.names == ("Player Zeta", "Player Z.")


@pytest.mark.parametrize(
    ("text", "name", "date", "is_variant"),
    [
        ("2 A C 2-0, 2 B D 2-0", "Town Ch.", "2025.05.02", True),
        ("2 A C 2-0, 2 B D 2-0", "Town Ch.", "2025.09.02", False),
        ("2 A C 2-0, 2 B D 2-0", "Town Ch.", "2025.??.??", False),
        ("2 A X 2-0, 2 Y Z 2-0", "Town Ch.", "2025.05.02", False),
        ("1 A C 2-0, 1 B D 2-0", "Town Blitz", "2025.05.02", False),
        ("1.1 A C 2-0, 1.2 B D 2-0", "Town Blitz", "2025.05.02", False),
        ("2 A C 2-0, 2 B D 2-0", "League", "2025.05.02", False),
    ],
)
def test_two_spellings_of_an_event(text, name, date, is_variant):
    first = results("1 A B 2-0, 1 C D 2-0", Event="Town Championship", Date="2025.05.01")
    games = [*first, *results(text, Event=name, Date=date)]
    assert list(map(rules, events(*games))) == [["event-variant"] * is_variant] * 2
    assert "event-variant" not in rules(event(*games, as_event="Town"))


@pytest.mark.parametrize(
    ("written", "dates"),
    [
        (("2025.05.03", "2025.05.01", "?"), ("2025-05-01", "2025-05-03")),
        (("2025.05.03", "2025.05.??"), ("2025-05",)),
        (("2025.07.12", "09.07.2025"), ("2025",)),
        (("?",), ()),
    ],
)
def test_an_events_dates_say_no_more_than_is_certain(written, dates):
    games = (game("A", "B", "2-0", number, Date=date) for number, date in enumerate(written, 1))
    assert event(*games).dates == dates
