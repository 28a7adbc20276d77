"""Team matches, the team table, and the roster."""

import csv
import io

import pytest
from calling import call
from events import event, game, points, results, rules
from helpers import ROOT, lines_of, write

import referee
from referee.model.errors import RefereeError
from referee.tournaments.team_roster import decode_roster, read_roster
from referee.web import answers

GAMES, ROSTER = ROOT / "docs/league/games.pdn", ROOT / "docs/league/roster.csv"
# The letter of a player's name is that of the team.
EVERYONE = "\n".join(f"{team}{n},{team}" for team in "ABCD" for n in (1, 2, 3))


def league(text, **options):
    return event(*results(text), **{"roster": EVERYONE} | options)


def table(found):
    return {row.team: (row.match_points, row.board_points) for row in found.teams}


def board(white, black, result, number, teams=("A", "B"), round=1):
    tags = {"Board": number, "WhiteTeam": teams[0], "BlackTeam": teams[1], "Result": result}
    return game(white, black, "*", round, "", **tags)


@pytest.mark.parametrize(
    ("text", "expected", "findings"),
    [
        ("1.1 A1 B1 2-0, 1.2 B2 A2 1-1", {"A": (2, 3), "B": (0, 1)}, []),
        ("1 A1 B1 2-0, 1 B2 A2 +/-", {"A": (1, 2), "B": (1, 2)}, []),
        ("1.1 A1 B1 0-0, 1.2 B2 A2 -/-", {"A": (0, 0), "B": (0, 0)}, []),
        ("1.1 A1 B1 0-2, 1.2 ? A2 -/+, 1.3 A3 BYE 2-0", {"A": (2, 4), "B": (0, 2)}, []),
        ("1.1 A1 BYE 1-1, 1.2 BYE A2 1-1", {"A": (1, 2)}, []),
        ("1.1 A1 ? +/-, 1.2 ? A2 -/+", {"A": (2, 4)}, []),
        ("1.1 A1 B1 6-4, 1.2 B2 A2 12-0", {"A": (0, 6), "B": (2, 16)}, []),
        ("1.1 A1 B1 2-0, 1.2 B2 A2 *", {"A": (0, 2), "B": (0, 0)}, ["missing-board"]),
        ("1.1 A1 B1 2-0, 1.3 B3 A3 1-1", {"A": (0, 3), "B": (0, 1)}, ["missing-board"]),
        ("1.1 A1 B1 2-0, 1.2 X A2 0-2", {"A": (0, 2), "B": (0, 0)}, ["no-team", "missing-board"]),
        ("1.1 A1 B1 2-0, 2.1 A1 A2 0-2", {"A": (2, 2), "B": (0, 0)}, ["same-team"]),
        ("1 A1 B1 2-0, 1 A2 C2 2-0", {"A": (4, 4), "B": (0, 0), "C": (0, 0)}, ["paired-twice"]),
        ("1 X Y 2-0, 1 Z W 2-0", {}, ["no-team"]),
        ("1 A1 B1 2-0, 1 B1 A1 1-1, 1 A2 B2 0-2, 1 B2 A2 0-2", {"A": (2, 5), "B": (0, 3)}, []),
    ],
)
def test_a_match_scores_by_the_sum_of_its_boards(text, expected, findings):
    found = league(text)
    assert (table(found), rules(found)) == (expected, findings)


@pytest.mark.parametrize("last", [("1.1", "1.2"), ("1.3", "1.4"), ("1.2.1", "1.2.2"), ("1", "1")])
def test_boards_are_numbered_within_their_match(last):
    found = league(f"1.2 B2 A2 1-1, 1.1 A1 B1 2-0, {last[0]} C1 D1 0-2, {last[1]} D2 C2 2-0")
    boards = [[(b.number, *b.players) for b in match.boards] for match in found.matches]
    assert boards == [[(1, "A1", "B1"), (2, "A2", "B2")], [(1, "C1", "D1"), (2, "C2", "D2")]]
    assert (rules(found), found.lacks_games) == ([], False)


def test_a_match_that_is_smaller_than_the_others_does_not_count():
    found = league("1.1 A1 B1 2-0, 1.2 B2 A2 1-1, 1.1 C1 D1 2-0")
    assert (table(found)["C"], rules(found), found.lacks_games) == ((0, 2), ["missing-board"], True)
    assert "C – D, round 1 has results on 1 of 2 boards" in str(found.findings[0].message)


def test_boards_with_nobody_at_them_are_not_copies():
    found = event(
        board("Ann", "?", "+/-", 1),
        board("?", "Bob", "-/+", 2),
        board("?", "?", "+/-", 3),
        board("?", "?", "+/-", 4),
    )
    assert (table(found), rules(found)) == ({"A": (2, 6), "B": (0, 2)}, [])


def test_a_players_team_comes_from_the_roster_or_the_other_games():
    games = board("Ann", "Bob", "2-0", 1), board("Bob", "Ann", "0-2", 1, ("b", ""), 2)
    assert table(event(*games)) == {"A": (4, 4), "B": (0, 0)}
    moved = event(*games, roster="ANN,C")
    assert (table(moved), rules(moved)) == ({"C": (4, 4), "B": (0, 0)}, ["two-teams"])
    twice = league("1 A1 B1 2-0", roster=f"{EVERYONE}\nA1,C")
    assert (table(twice), points(twice)["A1"], rules(twice)) == ({}, 2, ["two-teams"])


def test_a_board_may_be_a_match_of_its_own():
    text = "1 A1 B1 2-0, 1 B1 A1 1-1, 1 A2 B2 0-2, 1 B2 A2 2-0"
    assert table(league(text, by_match=True)) == {"A": (1, 2), "B": (1, 2)}
    (match,) = league("1.2 A2 B2 0-2, 1.2 B2 A2 2-0, 1.1 A1 B1 2-0, 1.1 B1 A1 1-1").matches
    assert [(b.number, b.points) for b in match.boards] == [(1, (3, 1)), (2, (0, 4))]


def test_matches_with_no_round_go_by_their_dates():
    games = [*results("? A1 B1 2-0", Date="2025.01.04"), *results("? B1 A1 2-0", Date="2025.02.01")]
    assert table(event(*games, roster=EVERYONE)) == {"A": (2, 2), "B": (2, 2)}


# Match points are A 4, B 4, C 3 and D 1. Board points are A 6, B 8, C 7 and D 3. A beat B.
ROUND_ROBIN = (
    "1.1 A1 B1 2-0, 1.2 B2 A2 1-1, 1.1 C1 D1 2-0, 1.2 D2 C2 2-0,"
    "2.1 A1 C1 0-2, 2.2 C2 A2 2-0, 2.1 B1 D1 2-0, 2.2 D2 B2 0-2,"
    "3.1 A1 D1 2-0, 3.2 D2 A2 1-1, 3.1 B1 C1 1-1, 3.2 C2 B2 0-2"
)


@pytest.mark.parametrize(
    ("options", "order"),
    [
        ({}, "BACD"),
        ({"team_order": "board-points,match-points"}, "BCAD"),
        ({"team_order": "match-points,head-to-head"}, "ABCD"),
        ({"team_order": "head-to-head,board-points"}, "ABCD"),
        ({"team_order": "head-to-head"}, "BACD"),
        ({"team_order": "match-points,top-boards"}, "ABCD"),
        ({"match_points": "2,2,0"}, "BCAD"),
    ],
)
def test_the_order_of_teams(options, order):
    assert "".join(table(league(ROUND_ROBIN, **options))) == order


def test_a_teams_solkoff_is_on_match_points():
    found = league(ROUND_ROBIN, team_order="match-points,solkoff")
    assert [(row.rank, row.tie_breaks["solkoff"]) for row in found.teams] == [
        *((1, 8), (1, 8), (3, 9), (4, 11))
    ]


def test_every_format_has_the_teams():
    def output(format):
        return call("tournament", GAMES, "--roster", ROSTER, "--format", format)

    (found,) = referee.tournament(GAMES, roster=ROSTER)
    assert table(found) == {"North": (3, 5), "South": (2, 4), "West": (1, 3)}
    done = output("jsonl")
    assert (done.returncode, lines_of(done)) == (0, [found.to_dict()])
    assert answers.Event.model_validate(found.to_dict()).matches[1].boards[1].kind == "forfeit"
    for format in ("text", "html"):
        text = output(format).stdout
        assert text.index("South") < text.index("2–0 F") < text.index("Players")
    rows = list(csv.DictReader(io.StringIO(output("csv").stdout)))
    assert [(row["kind"], row["team"], row["match_points"]) for row in rows[2:5]] == [
        *(("team", "West", "1"), ("match", "North", "2"), ("board", "North", ""))
    ]


def test_the_roster_is_never_overwritten():
    roster = write("r.csv", "Player A,North")
    assert call("tournament", GAMES, "--roster", roster, "-o", roster).returncode == 2
    assert roster.read_text() == "Player A,North"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Zoé Smit,Nord\nJan Ito,Nord\n",
        "Smit, Zoé;Nord\r\nIto, Jan;Nord\r\n;\r\n",
        '"Smit, Zoé", Nord\r"Ito, Jan", Nord\r',
        "Team\tPlayer name\tRating\nNord\tZoé Smit\t2100\n\nNord\tJan Ito\n",
        "sep=;\nLigue, 2025\nNom;Prénom;Club;Équipe\nSmit;Zoé;X;Nord\nIto;Jan;Y;Nord\n",
        "1|Nord|Zoé Smit|2100\n2|Nord|Jan Ito|\n",
        "Speler;Ploeg\nZoé Smit;Nord\nJan Ito;Nord\nBijgewerkt, 1 mei\n",
    ],
)
def test_a_roster_as_a_spreadsheet_saves_it(text, encoding):
    members = read_roster(decode_roster(text.encode(encoding)))
    found = [(set(m.player.name.replace(",", "").split()), m.team) for m in members if m.team]
    assert found == [({"Zoé", "Smit"}, "Nord"), ({"Jan", "Ito"}, "Nord")]


def test_the_games_encoding_settles_that_of_a_roster_in_a_code_page():
    assert decode_roster("Zoé,Nord".encode("cp850"), "cp850") == "Zoé,Nord"
    assert decode_roster("Zoé,Nord".encode(), "cp850") == "Zoé,Nord"


def test_a_roster_tells_namesakes_apart_by_id():
    namesakes = game("Jan", "Jan", "2-0", WhiteFmjdId=1, BlackFmjdId=2)
    found = event(namesakes, roster="Name,FMJD ID,Team\nJan,2,B\nJan,1,A")
    assert (table(found), rules(found)) == ({"A": (2, 2), "B": (0, 0)}, [])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "a player and a team"),
        (b"Ann\nBob\n", "a player and a team"),
        (b"Player,Team\n", "a player and a team"),
        (b"Smit,Jan,North\nIto,Ann,South", "3 columns with names"),
        (b"Player,Team\nAnn,North\nSmit, Jan,North", "line 3 of the roster has more cells"),
        (b'Ann,North\n"Bob,South\nCy,West\nDi,West\n', "line 2 of the roster cannot be read"),
        (b"PK\x03\x04" + bytes(range(256)) * 4, "save it as CSV"),
    ],
)
def test_a_roster_that_is_unclear_is_refused(data, words):
    with pytest.raises(RefereeError, match=words):
        read_roster(decode_roster(data))


@pytest.mark.parametrize(("boards", "rival"), [("1.1 A1 BYE 2-0", "BYE"), ("1.1 A1 ? +/-", "?")])
def test_a_team_with_no_rival_has_a_bye_only_if_the_record_says_so(boards, rival):
    assert [match.teams for match in league(boards).matches] == [("A", rival)]
