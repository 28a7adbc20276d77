"""What the server makes of the score sheet on the Board tab."""

import random

import pytest
from helpers import TRANSCRIPTS, fault, one

from referee.model.errors import RefereeError
from referee.rules.catalogue import game_ids
from referee.web.desk import entering, mending, sheet_view
from referee.web.desk.entering import EntryRequest, SheetRequest

OPENING = ["32-28", "19-23", "28x19", "14x23"]
PLAYERS = {"Players": "red, blue"}


def written(typed, game="international", **fields):
    return entering.write_typed(EntryRequest(game=game, typed=typed, **fields))["sheet"]


def view(game="international", **fields):
    return entering.show_sheet(EntryRequest(game=game, **fields))


@pytest.mark.parametrize("game", game_ids())
def test_every_game_can_be_entered(game):
    chance, moves = random.Random(1), []
    tags = PLAYERS if next(g for g in entering.describe_games() if g["id"] == game)["seats"] else {}
    for _ in range(3):
        move = chance.choice(view(game, tags=tags, moves=moves)["picture"]["moves"])["move"]
        moves.append(move)
    verdict = one(view(game, tags=tags, moves=moves)["file"]["text"])
    assert (verdict.game, verdict.status, verdict.plies) == (game, "legal", 3)


@pytest.mark.parametrize(
    "name", ["international-slip.pdn", "goose-disputed.txt", "stakes.txt", "chaos-disputed.txt"]
)
def test_a_pasted_transcript_keeps_its_verdict(name):
    text = (TRANSCRIPTS / name).read_text()
    shown = view(**written(text, moves=OPENING))
    before, after = one(text), one(shown["file"]["text"])
    assert (shown["status"], after.plies, after.result) == (
        before.status,
        before.plies,
        before.result,
    )


@pytest.mark.parametrize(
    ("typed", "fields", "moves"),
    [
        ("1.32 - 28,19-23! 2 28x19", {}, ["32 - 28", "19-23!", "28x19"]),
        ("32-28 {a; b} (33-28 (31-27)) $1", {}, ["32-28 {a; b} (33-28 (31-27)) $1"]),
        ("{first} 32-28 l9-23 hello", {}, ["{first} 32-28", "l9-23 {hello}"]),
        ("1. 32-28 2. 28x19 3... ?", {}, ["32-28", "?", "28x19", "?", "?", "?"]),
        ("1. 32-28 19-23 1. 28x19", {}, OPENING[:3]),
        ("2... 13x24", {"moves": OPENING}, [*OPENING[:3], "13x24"]),
        ("2. a 1. b", {"moves": OPENING}, ["b", "19-23", "a", "14x23"]),
        ("? 1-7", {"moves": OPENING, "picked": 1}, ["32-28", "?", "1-7", *OPENING[2:]]),
        (
            "1... a b",
            {"moves": OPENING, "picked": 1, "inserts": True},
            ["32-28", "a", "b", *OPENING[1:]],
        ),
        ("3228 1923 2819", {}, ["3228", "1923", "2819"]),
        ("1. 32-28 (19-23) 2. 28x19 (14x23)", {}, OPENING),
        ("1. 32-28 (19-23 {c})", {}, ["32-28", "19-23 {c}"]),
        ("(19-23)", {"moves": OPENING[:1]}, OPENING[:2]),
        ("1. 32-28 (33-28)", {}, ["32-28 (33-28)"]),
        ("2819 1908 1223", {}, ["2819 1908", "1223"]),
        ("1. 32-28 19-23 22. 28x19 14x23 3. 37-32", {}, [*OPENING, "37-32"]),
        ("1. 32-28 2. 19-23 3. 28x19 4. 14x23", {}, OPENING),
        ("1. 33-28 {b}", {"moves": ["32-28?! {a}"]}, ["33-28 {a} {b}"]),
        ("1. 33-28 {a}", {"moves": ["32-28 {a}"]}, ["33-28 {a}"]),
        ("1. 32-28 19-23 1:58\n2. 28x19", {}, ["32-28", "19-23 {1:58}", "28x19"]),
        (
            "1. 32-28 19-23\nA quiet start.\n2. 28x19",
            {},
            ["32-28", "19-23 {A quiet start.}", "28x19"],
        ),
        ("1. 33-28 18-23", {"moves": OPENING}, ["33-28", "18-23", *OPENING[2:]]),
        ("hello", {"moves": OPENING}, [*OPENING, "hello"]),
        ("32-28 % a", {}, ["32-28 {a}"]),
        (
            "1. red 4 {a; b}\n# c; d\n2. blue 1",
            {"game": "goose", "tags": PLAYERS},
            ["red 4 {a; b}", "{c; d} blue 1"],
        ),
        ("1. 23-29", {"position": "B:W40:B23"}, ["23-29"]),
        (
            "red 4; ?\n?\n# odd",
            {"game": "goose", "tags": PLAYERS},
            ["red 4", "blue ?", "red ? {odd}"],
        ),
        (
            "1. red 2",
            {"game": "goose", "tags": PLAYERS, "moves": ["red 4", "blue 1"]},
            ["red 2", "blue 1"],
        ),
    ],
)
def test_typed_text_goes_where_it_says(typed, fields, moves):
    assert list(written(typed, **fields)["moves"]) == moves


@pytest.mark.parametrize(
    ("typed", "fields", "words"),
    [
        ('32-28 * [Event "Next"] 1. 33-28', {}, "one game"),
        ("2. 28-22", {"position": "W:W28:B5:F9", "moves": ["28-23"]}, "starts at move 9"),
        ("1. 32-28 19-23\n#2. 37-32", {}, "if it was played it is a foul"),
        ("32-28 {open", {}, "never closed"),
        ("9999. 32-28", {}, "more than 10,000 plies"),
        ('[Game "chess"]', {}, "chess"),
        ('{"white": "Ann", "plies": ["32-28", "19-23"]}', {}, 'an object with "moves"'),
        ('{"white": "Ann", "moves": "", "pdn": "1. 32-28 19-23"}', {}, '"pdn" seems to hold'),
        ('{"moves": [], "plies": ["32-28", "19-23"]}', {}, "no game|seems to hold"),
        ('{"moves": "32-28"}\n{"moves": "33-28"}', {}, "JSON is broken"),
        ('[Event "Cup"]\n[White "An', {}, "breaks off"),
    ],
)
def test_text_with_no_place_on_the_sheet_is_refused(typed, fields, words):
    with pytest.raises(RefereeError, match=words):
        written(typed, **fields)


@pytest.mark.parametrize(
    ("typed", "left_out"),
    [
        ('{"moves": ["32-28"]}', None),
        ('[Event "Cup"]\n[Annotator "Ann, 1990"]\n1. 32-28', None),
        ('{"white": "Ann", "moves": "32-28", "rest": "19-23 28x19"}', '"rest": 19-23 28x19'),
        ('Round one\n[Event "Cup"]\n{adjourned}\n[White "Ann"]\n32-28', "Round one; {adjourned}"),
    ],
)
def test_what_a_pasted_game_loses_is_told(typed, left_out):
    answer = entering.write_typed(EntryRequest(game="international", typed=typed))
    assert answer["sheet"]["moves"] == ("32-28",)
    told = [f"Left out, as the sheet has no place for it: {left_out}"] if left_out else []
    assert answer["changes"] == told


@pytest.mark.parametrize(
    ("fields", "rule", "index", "stop"),
    [
        ({"game": "russian", "position": "B:Wc3:Bf6", "moves": ["f6-g7"]}, "illegal-move", 0, 1),
        ({"moves": ["28-23", "19-24"]}, "no-piece", 0, 0),
        ({"moves": ["32-28", "hello"]}, "syntax", 1, 1),
        ({"moves": ["32-28", "?"]}, "illegible-move", 1, 1),
        ({"moves": ["32-28", "?", "28x19"]}, "illegible-move", 1, 1),
        (
            {"game": "goose", "tags": PLAYERS, "moves": ["red 4 -> 9", "blue 1"]},
            "wrong-square",
            0,
            0,
        ),
        ({"game": "goose", "tags": PLAYERS, "moves": ["red 4", "bob 1"]}, "syntax", 1, 1),
        ({"game": "halma", "moves": ["e1-f2", "f10-a6"]}, "illegal-move", 1, 1),
        ({"position": "W:W99", "moves": ["32-28"]}, "bad-position", None, 0),
        (
            {"position": "W:W28:B23", "moves": ["28x19"], "tags": {"Result": "0-2"}},
            "result-mismatch",
            None,
            1,
        ),
    ],
)
def test_the_fault_on_the_sheet_is_the_judges(fields, rule, index, stop):
    shown = view(**fields)
    (found,) = (each for each in shown["findings"] if each["is_fault"])
    verdict = one(shown["file"]["text"])
    assert (found["finding"]["rule"], found["index"], shown["stop"]) == (rule, index, stop)
    assert (fault(verdict).rule, verdict.status) == (rule, shown["status"])
    assert shown["picture"] is not None


@pytest.mark.parametrize(
    ("tag", "tags", "options"),
    [
        ("", {"White": "Ann"}, {"majority": "on"}),
        ('[Black "Bob"]', {"Black": "Bob"}, {}),
    ],
)
def test_a_pasted_game_keeps_the_head_only_if_it_has_none(tag, tags, options):
    head = {"tags": {"White": "Ann", "Result": "2-0"}, "options": {"majority": "on"}}
    sheet = written(f'{tag}[FEN "W:W28:B23"] 28x19', "dames", moves=OPENING, **head)
    assert (sheet["tags"], sheet["options"], sheet["moves"]) == (tags, options, ("28x19",))


@pytest.mark.parametrize(
    ("game", "names", "before", "after"),
    [
        ("chaos", ["A", "B"], "A b8-b7 {A} shows B", "Ann b8-b7 {A} shows Ben"),
        ("chaos", ["Challenge", "Right"], "right challenge right", "Ben challenge right"),
        ("dada", ["Pass", "Enter"], "pass 2+3 pass", "Ann 2+3 pass"),
        ("goose", ["A", "B"], "b4", "Ben 4"),
        ("goose", ["Zoé", "Zoé Marie"], "zoe marie 4 -> 4", "Ben 4 -> 4"),
        ("goose", ["A", "B"], "b rolled badly", "Ben rolled badly"),
    ],
)
def test_renaming_changes_the_names_in_a_line_and_no_other_word(game, names, before, after):
    tags = {"Players": ", ".join(names)}
    asked = EntryRequest(game=game, tags=tags, moves=[before], names=["Ann", "Ben"])
    assert entering.rename_on_sheet(asked)["moves"] == (after,)


def test_renaming_reaches_the_position_and_the_tags_that_name_players():
    tags = {"Players": "Turn, B", "Opening": "turn 2, b 5", "Site": "B", "Result": "B"}
    position = "turn 2, B 4; turn B"
    asked = EntryRequest(game="goose", tags=tags, position=position, names=["Ann", "Ben"])
    renamed = entering.rename_on_sheet(asked)
    assert renamed["position"] == "Ann 2, Ben 4; turn Ben"
    assert list(renamed["tags"].values()) == ["Ann, Ben", "Ann 2, Ben 5", "B", "Ben"]


def test_a_second_foul_is_marked_too():
    found = view(moves=["32-28", "19-23", "37-32", "20-25", "41-37"])["findings"]
    assert [each["index"] for each in found] == [2, 4]


def test_a_repair_that_puts_a_move_in_shifts_the_others():
    sheet = SheetRequest(
        game="international", moves=["32-28", "28x19", "14x23"], tags={"White": "Ann"}
    )
    repaired = mending.find_sheet_repairs(None, sheet)["repairs"][0]["sheet"]
    assert [move.split()[0] for move in repaired["moves"]] == OPENING
    assert (repaired["tags"], view(**repaired)["status"]) == ({"White": "Ann"}, "legal")


def test_legal_moves_are_offered_in_the_notation_of_the_sheet():
    assert "9-13" in view("russian", moves=["22-18"])["legal_moves"]


@pytest.mark.parametrize(("move", "first"), [("5-10", "Black"), ("46-41", "White")])
def test_whoever_begins_has_the_first_column(move, first):
    assert view("wolf-and-sheep", moves=[move])["columns"][0] == first


def test_the_board_is_drawn_even_if_its_moves_cannot_be_traced_in_time(monkeypatch):
    monkeypatch.setattr(sheet_view, "_ROUTES_SECONDS", 0)
    picture = view()["picture"]
    assert (picture["moves"], len(picture["position"]["pieces"])) == ([], 40)
