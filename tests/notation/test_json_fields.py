"""Which tag each key of a game in JSON gives."""

import json

import pytest
from helpers import fault, one


def read(**fields):
    return one(json.dumps({"variant": "standard", "moves": "32-28"} | fields))


@pytest.mark.parametrize(
    ("fields", "tag", "value"),
    [
        ({"tags": {"white": "Ann"}}, "White", "Ann"),
        ({"headers": {"Round": 3}}, "Round", "3"),
        ({"id": "g1"}, "GameId", "g1"),
        ({"initialFen": "startpos"}, "FEN", None),
        ({"fen": ""}, "FEN", None),
        ({"players": ["Ann", {"name": "Bob"}, None]}, "PlayerNames", "Ann, Bob, ?"),
        ({"result": "0-2", "winner": "white"}, "Result", "0-2"),
        ({"status": "outoftime"}, "Result", "1-1"),
        ({"status": "started"}, "Result", None),
        ({"clock": {"initial": 300}}, "TimeControl", "300+0"),
        ({"clock": {"initial": 300, "increment": "x"}}, "TimeControl", None),
        ({"createdAt": 1_700_000_061_999}, "UTCTime", "22:14:21"),
        ({"createdAt": 1_700_000_061_999}, "Date", "2023.11.14"),
        ({"createdAt": 1_700_000_061_999, "date": "2020.01.02"}, "Date", "2020.01.02"),
        ({"createdAt": 1_700_000_061}, "Date", None),
        ({"createdAt": 1_700_000_061_999_000}, "Date", None),
        ({"white": True}, "White", None),
    ],
)
def test_a_key_gives_its_tag(fields, tag, value):
    verdict = read(**fields)
    assert (verdict.status, verdict.tags.get(tag)) == ("legal", value)


def test_the_winner_of_a_move_list_is_its_result():
    game = {"game": "goose", "players": ["ann", "bob"], "moves": ["ann 1"], "winner": "bob"}
    assert one(json.dumps(game)).tags["Result"] == "bob"


def test_a_number_too_long_to_read_is_past_a_limit():
    assert fault(one('{"moves": "32-28", "n": ' + "1" * 5000 + "}")).rule == "limit"
