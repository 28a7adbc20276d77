"""A tag or a JSON value that is named for moves must not hide a foul."""

import json

import pytest

from referee.judging.detection import FileStart
from referee.judging.judge import replay_game
from referee.judging.settings import Settings
from referee.notation.files.records import Record
from referee.notation.transcript import Transcript

# White must now capture 28x19.
MOVES = "1. 32-28 19-23"


def replayed(text):
    return replay_game(Transcript(Record(text)), Settings(), FileStart())


def pdn(tags, moves=MOVES):
    return f'[GameType "20"]\n{tags}\n{moves} *'


def as_json(moves="32-28 19-23", **values):
    return json.dumps({"variant": "standard", "moves": moves, **values})


@pytest.mark.parametrize(
    "text",
    [
        pdn(f'[Moves "{MOVES} 2. 37-32"]\n[Moves ""]', ""),
        pdn(f'[Moves "{MOVES} 2. 37-32"]\n[Moves "{MOVES}"]'),
        pdn('[Moves "32-28 19-23 31-27"]'),
        pdn('[Moves2 "2. 37-32"]'),
        pdn('[LastMove "31-27"]'),
        as_json(lastMove="37-32"),
        as_json(lastMove="3732"),
        as_json(last_move=[37, 32]),
        as_json(lastMove={"from": 37, "to": 32}),
        as_json(tags={"LastMove": "37-32"}),
    ],
)
def test_a_foul_in_a_tag_or_a_value_is_not_legal(text):
    judgement = replayed(text)
    assert judgement.status.value not in ("legal", "illegal")
    assert "doubtful-reading" in [objection.rule for objection in judgement.objections]


@pytest.mark.parametrize(
    "text",
    [
        pdn(f'[Moves "{MOVES} 2-0"]\n[Moves "2"]'),
        pdn(f'[Moves "{MOVES} 2. 28x19 14x23"]'),
        pdn('[LastMove "19-23"]\n[FirstMove "32-28"]\n[BestMove "28x19"]'),
        pdn('[Round "37-32"]\n[Season "31-27"]\n[OpeningMoves "37-32"]\n[MoveTime "37:32"]'),
        pdn('[FEN "W:W28:B1"]\n[LastMove "6-1"]', ""),
        as_json(lastMove="1923", lastMoveAt=1760000060000, moveTimes=[37, 32]),
        as_json(lastMove=None),
        as_json("32-28 19-23 28x19 14x23", lastMove="1423"),
    ],
)
def test_a_tag_or_a_value_with_no_foul_is_harmless(text):
    assert replayed(text).status.value == "legal"
