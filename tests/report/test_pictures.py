"""What is drawn is what the engine says, in every game."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from drawing import drawn_positions, placed, read_off, view_of
from helpers import TRANSCRIPTS, tagged
from playing import play

from referee.games.pdn_moves import shortest_form
from referee.games.registry import blank_interpretation, rule_book
from referee.games.scene import Route, scene_of
from referee.report.html.positions import colours_of, position_view
from referee.rules.catalogue import game_ids

GOOSE_63 = str(TRANSCRIPTS.parent / "specs" / "examples" / "goose-63.toml")


def frames_of(moves, game=None, **tags):
    return view_of(tagged(moves, **tags), game=game)["line"]["frames"]


def short_text(played):
    """The game with no more of each route written than it needs."""
    rules = played.rules
    if rules.book.move_list:
        return played.text()
    pairs = zip(played.states, played.moves, strict=False)
    return played.text([str(shortest_form(rules, s, rules.parse(move))) for s, move in pairs])


def moved_along(pieces, routes):
    """Where the pieces stand if the arrows are followed. A stable has horses to spare."""
    standing = Counter(piece[:2] for piece in pieces if not piece[0].startswith("stable"))
    for route in routes:
        start, end = route["squares"][0], route.get("leads_to", route["squares"][-1])
        owner = route["owner"] if "owner" in route else next(o for s, o in +standing if s == start)
        standing -= Counter([(start, owner)])
        standing = Counter(
            {p: n for p, n in standing.items() if p[0] not in route.get("taken", ())}
        )
        standing[end, owner] += 1
    return standing


def check_legs(book, board, route, occupied):
    """Each leg is a step to the next square, or a straight line over one piece."""
    places = {square[0]: square[1:3] for square in board["squares"]}
    at = {place: key for key, place in places.items()}
    legs, jumped = list(pairwise(route["squares"])), []
    for start, end in legs:
        if book.engine in ("race", "trophy", "dada"):
            keys = list(places)
            numbers = board["labels"][route["owner"]] if "labels" in board else keys
            step = int(numbers[keys.index(end)]) - int(numbers[keys.index(start)])
            assert abs(step) == 1 or (book.engine == "trophy" and end == "1")
            continue
        across, down = (b - a for a, b in zip(places[start], places[end], strict=True))
        length = max(abs(across), abs(down))
        assert {abs(across), abs(down)} <= {0, length}
        x, y = places[start]
        between = [
            at.get((x + across * n // length, y + down * n // length)) for n in range(1, length)
        ]
        over = [key for key in between if key in occupied - {route["squares"][0]}]
        jumped += over
        if book.engine != "draughts":
            assert (length, len(over)) == (2, 1) or (length, len(legs)) == (1, 1)
    if book.engine == "draughts":
        assert set(jumped) == set(route.get("taken", ()))
        assert len(route.get("taken", ())) in (0, len(legs))


@pytest.mark.parametrize("game", game_ids())
def test_every_drawn_position_and_route_is_the_engines(game):
    played = play(game, Random(3), most=120)
    rules, view = played.rules, view_of(short_text(played))
    board, frames = view["board"], view["line"]["frames"]
    positions = drawn_positions(view["line"])
    assert len(frames) == len(played.states) > 2
    for frame, pieces, state in zip(frames, positions, played.states, strict=True):
        assert read_off(board, pieces) == placed(rules, state)
        assert (rules.players[frame["turn"]] if "turn" in frame else None) == rules.turn(state)
    if rules.book.engine == "stakes":
        assert not any("routes" in frame for frame in frames)
        return
    for frame, (before, after) in zip(frames, pairwise(positions), strict=False):
        routes = frame.get("routes", [])
        if rules.book.engine in ("race", "dada"):
            routes = [route | {"owner": frame["mover"]} for route in routes]
        moved, standing = moved_along(before, routes), moved_along(after, [])
        if rules.book.engine == "trophy" and moved.total() > standing.total():
            assert "is in" in " ".join(frames[frames.index(frame) + 1]["notes"])
            moved -= Counter([(routes[0]["squares"][-1], frame["mover"])])
        assert moved == standing
        for route in routes if "challenge" not in frame["move"] else ():
            assert "is_written" not in route
            check_legs(rules.book, board, route, {piece[0] for piece in before})


@pytest.mark.parametrize(
    ("tags", "move", "route"),
    [
        # A foul capture in short form: two men, where three had to be taken.
        (
            {"GameType": "20", "FEN": "W:W36,45:B31,22,40,30,20"},
            "36x18",
            {"squares": ("36", "27", "18"), "taken": ("31", "22")},
        ),
        # Stopping short, and round a corner.
        (
            {"GameType": "20", "FEN": "W:W36:B31,32,33"},
            "36x38",
            {"squares": ("36", "27", "38"), "taken": ("31", "32")},
        ),
        # Out of turn.
        (
            {"GameType": "20", "FEN": "B:W36:B31,32,5"},
            "36x38",
            {"squares": ("36", "27", "38"), "taken": ("31", "32")},
        ),
        ({"GameType": "20"}, "32-23", {"squares": ("32", "23"), "is_written": True}),
        (
            {"Game": "halma", "FEN": "W:Wc3:Bd4,f4,j1"},
            "c3-g3",
            {"squares": ("c3", "e5", "g3")},
        ),
        (
            {"Game": "halma", "FEN": "W:Wc3:Bd4,j1"},
            "c3-g3",
            {"squares": ("c3", "g3"), "is_written": True},
        ),
        (
            {"Game": "chaos", "Pieces": "3", "Position": "red d7 b6 g6, blue d6 e4 b3"},
            "red d7-f3",
            {"squares": ("d7", "d5", "f3")},
        ),
        ({"Game": "goose", "Position": "red 27, blue 1"}, "red 4", {"squares": ("27",)}),
        (
            {"Game": "goose", "Position": "red 7, blue 1"},
            "red 2",
            {"squares": ("7", "8", "9"), "leads_to": "19"},
        ),
        (
            {"Game": "goose", "Position": "red 59, blue 1"},
            "red 3",
            {"squares": ("59", "60", "61", "60")},
        ),
        (
            {"Game": "goose", "Position": "red 7, blue 1"},
            "red 2 -> 9",
            {"squares": ("7", "9"), "is_written": True},
        ),
        (
            {"Game": "ladders", "Ladders": "4-14"},
            "red 4",
            {"squares": ("0", "1", "2", "3", "4"), "leads_to": "14"},
        ),
        # With the layout lost, the line itself tells of the ladder.
        ({"Game": "ladders"}, "red 2 -> 30", {"squares": ("0", "1", "2"), "leads_to": "30"}),
    ],
)
def test_a_route_is_the_way_that_the_piece_went(tags, move, route):
    players = {"Players": "red blue"} if move.startswith("red") else {}
    assert frames_of(move, **tags, **players)[0]["routes"] == [route]


def test_a_goose_carries_a_piece_on_along_the_track():
    frames = frames_of("red 1+2", GOOSE_63, Players="red blue", Position="red 11, blue 1")
    assert frames[0]["routes"] == [{"squares": tuple(map(str, range(11, 18)))}]


def test_dadas_board_has_the_numbers_of_the_line_on_show():
    view = view_of((TRANSCRIPTS / "dada-disputed.txt").read_text())
    board, frames = view["board"], view["line"]["frames"]
    keys = [square[0] for square in board["squares"]]

    def ends(frame, routes):
        numbers = board["labels"][frame["counting"]]
        return [numbers[keys.index(frame[routes][0]["squares"][at])] for at in (0, -1)]

    assert [ends(frame, "routes") for frame in frames] == [["20", "25"], ["1", "4"], ["25", "34"]]
    assert ends(frames[2], "allowed") == ["25", "31"]


@pytest.mark.parametrize(
    ("lines", "learned", "note"),
    [
        ("red d5-d4\nblue challenge wrong", (-1, "", "?", "RG"), "blue: none of 3 known."),
        ("red d5-d4 shows green", (2, "", "", "✓"), "green: 1 of 3 known, on d4."),
    ],
)
def test_chaos_shows_what_had_been_learned_by_each_line(lines, learned, note):
    tags = {"Players": "red blue green", "Pieces": "3", "Position": "? d5 f5 g5 e6 b3 c3 c6 g3 f6"}
    line = view_of(tagged(lines, Game="chaos", **tags))["line"]
    *earlier, last = (
        {piece[0]: piece[1:] for piece in pieces if piece[3:] != ("?", "")}
        for pieces in drawn_positions(line)
    )
    assert (any(earlier), last) == (False, {"d4": learned})
    assert note in line["frames"][-1]["notes"]


def test_chaos_marks_the_lines_that_contradict_each_other():
    view = view_of((TRANSCRIPTS / "chaos-unknown-colours.txt").read_text())
    marked = [frame["move"] for frame in view["line"]["frames"] if frame.get("is_conflicting")]
    assert marked == ["blue challenge wrong", "blue challenge right"]


def test_corners_laps_and_the_wolf_are_marked():
    halma = view_of(tagged("", Game="halma"))["board"]
    homes = {square[0]: square[5] for square in halma["squares"] if square[5] >= 0}
    assert (len(homes), homes["j10"], homes["a1"]) == (30, 0, 1)
    wolf = view_of(tagged("", Game="wolf-and-sheep"))
    assert [piece[1:3] for piece in wolf["line"]["frames"][0]["add"] if piece[2:]] == [[1, "wolf"]]
    tags = {"Players": "red blue green", "Laps": "2", "Position": "red 40"}
    race = view_of(tagged("red 2 40-2", Game="trophy-race", **tags))
    laps = [piece[4] for at in drawn_positions(race["line"]) for piece in at if piece[1] == 0]
    assert laps == ["1/2", "2/2"]


@pytest.mark.parametrize(
    "players", [["ann", "blue", "Rouge", "red"], [f"player{n}" for n in range(40)]]
)
def test_no_two_players_have_one_colour(players):
    colours = dict(zip(players, colours_of(players), strict=True))
    assert len(set(colours.values())) == len(players)
    assert colours.get("blue", "#2b63c0") == "#2b63c0"


def test_moves_are_numbered_as_on_the_score_sheet():
    frames = frames_of("23... 19-23 24. 32-28", GameType="20", FEN="B:W32:B19")
    assert [frame.get("place") for frame in frames] == ["move 23, Black", "move 24, White", None]


def test_a_move_list_keeps_its_comments():
    line = view_of((TRANSCRIPTS / "dada-disputed.txt").read_text())["line"]
    assert line["frames"][2]["leading"] == ["Blue's 4 is red's 32."]


def test_a_live_position_has_the_routes_of_its_legal_moves():
    rules, state, *_ = blank_interpretation(rule_book("international"), {"FEN": "W:W36:B31,32"})
    view = position_view(rules, state)
    assert view["position"] == {"pieces": [["31", 1], ["32", 1], ["36", 0]], "turn": 0}
    route = {"squares": ("36", "27", "38"), "taken": ("31", "32")}
    assert view["moves"] == [
        {"move": "36x27x38", "player": "white", "throw": [], "routes": [route]}
    ]
    assert scene_of(rules).spelled_routes(state, "36x27") == [Route(("36", "27"), ("31",))]
    assert scene_of(rules).spelled_routes(state, "what") == []
