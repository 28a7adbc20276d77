"""Every form of transcript gives the same entries, and their spans can be edited in place."""

import json
from random import Random

import dressing
import pytest

from referee.judging.detection import FileStart
from referee.judging.judge import judge
from referee.judging.settings import Settings
from referee.notation.entries import Replacement, walk_entries
from referee.notation.files.records import Record
from referee.notation.transcript import Transcript


def read(text):
    return Transcript(Record(text))


def places(entries):
    return [f"{e.number}{e.side[0]} {e.text}".strip() for e in entries if e.is_ply]


def test_each_kind_of_entry_has_its_span():
    text = 'Title\n[Event "a"]\n1. 32-28! {c} (1. 31-27) ? /FEN "W:W32:B1"/ 2. 32-27 well done ½-½'
    assert [(e.kind, text[e.start : e.end]) for e in walk_entries(read(text).entries())] == [
        ("passed over", "Title"),
        ("move", "32-28"),
        ("mark", "!"),
        ("comment", "{c}"),
        ("variation", "(1. 31-27)"),
        ("move", "31-27"),
        ("gap", "?"),
        ("set-up", '/FEN "W:W32:B1"/'),
        ("move", "32-27"),
        ("passed over", "well done"),
        ("result", "½-½"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3228 1923", ["1w 3228", "1b 1923"]),
        ("32-28 (19-23)", ["1w 32-28", "1b 19-23"]),
        ("3228 2233 3324 3732", ["1w 3228", "1b 2233 3324", "2w 3732"]),
        ("1. 32-28 2. 28x19", ["1w 32-28", "1b", "2w 28x19"]),
        ("1. ? 19-23 2. xyz 14x23", ["1w ?", "1b 19-23", "2w xyz", "2b 14x23"]),
        ("1. 32-28 ? 19-23 2. 28x19", ["1w 32-28", "1b 19-23", "2w 28x19"]),
        ("1. 32-28 1. - - 19-23", ["1w 32-28", "1b 19-23"]),
        ("1. 32-28 1. 19-23", ["1w 32-28", "1b 19-23"]),
        ("1. 32-28 2. 19-23 3. 28x19", ["1w 32-28", "1b 19-23", "2w 28x19"]),
        ("1. 1-5 2-6 12. 3-7 4-8 3. 5-9", ["1w 1-5", "1b 2-6", "2w 3-7", "2b 4-8", "3w 5-9"]),
        ('[FEN "B:W32:B1"]\n1-7 32-27', ["1b 1-7", "2w 32-27"]),
        ('[FEN "B:W32:B1"]\n30... 1-7 32-27', ["30b 1-7", "31w 32-27"]),
    ],
)
def test_a_move_has_its_place_on_the_sheet(text, expected):
    assert places(read(text).entries()) == expected


@pytest.mark.parametrize(
    ("text", "expected", "last"),
    [
        ('[GameType "21"]\n11-15 23-19', ["1b 11-15", "1w 23-19"], "move"),
        ('[GameType "20"]\n32-28 17-2?', ["1w 32-28", "1b 17-2?"], "gap"),
        ('[Game "goose"]\n[Players "ann bob"]\nann 3\nbob 1', ["1a ann 3", "2b bob 1"], "move"),
    ],
)
def test_a_judgement_knows_the_sides_and_the_illegible_squares(text, expected, last):
    entries = judge(read(text), Settings(), FileStart()).entries()
    assert (places(entries), entries[-1].kind) == (expected, last)


@pytest.mark.parametrize(
    "moves",
    ["32–28 {é} 19-23", ["32–28", "19-23"], [3228, 1923], [[32, 28], {"from": 19, "to": 23}]],
)
def test_an_edit_keeps_json_valid(moves):
    transcript = read(json.dumps({"moves": moves, "id": "a"}))
    first, second = (entry for entry in transcript.entries() if entry.is_ply)
    edits = [
        Replacement(first.start, first.end, '31-27 {"é"}'),
        Replacement(second.start, second.start, "18-22 27x18 "),
    ]
    edited = transcript.edited(edits)
    assert json.loads(edited)["id"] == "a"
    entries = read(edited).entries()
    assert [str(e.move) for e in entries if e.move] == ["31-27", "18-22", "27x18", "19-23"]
    assert entries[1].text == '{"é"}'


@pytest.mark.parametrize("game", dressing.GAMES)
def test_the_entries_are_the_plies_that_were_replayed(game):
    random = Random(game)
    for _ in range(3):
        for text in dressing.as_played(dressing.sheet(game, 1, random), random):
            if text.startswith(("[{", "```")):
                continue
            judgement = judge(read(text), Settings(), FileStart(), history=True)
            moves = [entry for entry in judgement.entries() if entry.is_ply]
            played = [(ply.offset, ply.player) for ply in judgement.replay.history]
            assert [(move.start, move.side) for move in moves] == played, text


def test_the_jumps_of_a_games_first_capture_are_one_entry():
    text = '[FEN "W:W35:B30,19,1"] 35x24 24x13 1-6'
    moves = [entry.text for entry in Transcript(Record(text)).entries()]
    assert moves == ["35x24 24x13", "1-6"]


def test_a_remark_in_a_variation_goes_on_past_its_own_parentheses():
    text = "1. 32-28 (1. 33-28 is good (or so) they say) 19-23"
    entries = Transcript(Record(text)).entries()
    assert [entry.kind.value for entry in entries] == ["move", "variation", "move"]
