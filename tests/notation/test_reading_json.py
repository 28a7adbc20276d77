import json
from pathlib import Path

import pytest
from calling import call
from helpers import LEGAL, fault, one, rules, verdicts, write

from referee.model import limits

GOOD = {"id": "a", "variant": "standard", "moves": "32-28 19-23 28x19 14x23"}
FOUL = {"id": "b", "variant": "standard", "moves": "32-28 19-23 37-32"}
LIDRAUGHTS = {
    "id": "q7ZvsdUF",
    "variant": "fromPosition",
    "createdAt": 1700000000000,
    "status": "mate",
    "players": {"white": {"user": {"name": "Zoé"}, "rating": 1500}, "black": {"aiLevel": 3}},
    "initialFen": "W:W32:B28,19:H0:F1",
    "winner": "white",
    "opening": {"moves": "31-26"},
    "moves": "32x23 23x14",
    "clock": {"initial": 300, "increment": 2, "totalTime": 380},
}


def statuses(text):
    return [verdict.status for verdict in verdicts(text, prove="none")]


def test_a_lidraughts_game_with_one_jump_a_token():
    verdict = one(json.dumps(LIDRAUGHTS))
    assert (verdict.status, verdict.game, verdict.plies) == ("legal", "international", 1)
    assert (verdict.outcome.winner, verdict.recorded_result) == ("white", "2-0")
    wanted = {"White": "Zoé", "WhiteElo": "1500", "Black": "AI level 3", "GameId": "q7ZvsdUF"}
    assert (wanted | {"TimeControl": "300+2", "Date": "2023.11.14"}).items() <= verdict.tags.items()


def test_the_winner_is_held_against_the_board():
    text = json.dumps(LIDRAUGHTS | {"winner": "black"})
    finding = fault(one(text))
    assert (finding.rule, finding.column) == ("result-mismatch", text.index('"black",') + 1)


@pytest.mark.parametrize(("status", "result"), [("draw", "1-1"), ("started", None)])
def test_a_status_with_no_winner(status, result):
    assert one(json.dumps(GOOD | {"status": status})).recorded_result == result


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda games: games,
        lambda games: {"count": 3, "meta": {"a": [1]}, "games": games, "next": None},
        lambda games: {"rounds": [{"games": games[:1]}, {"games": games[1:]}]},
        lambda games: dict(enumerate(games)),
    ],
)
def test_games_are_found_wherever_they_lie(wrap, indent):
    text = json.dumps(wrap([GOOD, FOUL, GOOD]), indent=indent)
    found = verdicts(text, prove="none")
    assert [verdict.status for verdict in found] == ["legal", "illegal", "legal"]
    finding = fault(found[1])
    assert text.splitlines()[finding.line - 1][finding.column - 1 :].startswith("37-32")


@pytest.mark.parametrize(
    "moves",
    [
        ["32-28", "19-23", "37-32"],
        "1. 32\u201328\n19-23 {é}\t2. 37-32",
        [[32, 28], [19, 23], [37, 32]],
        [3228, 1923, 3732],
        [{"from": 32, "to": 28}, {"move": "19-23"}, {"from": 37, "to": 32}],
    ],
)
def test_spellings_of_moves(moves):
    text = json.dumps(GOOD | {"moves": moves})
    finding = fault(one(text, prove="none"))
    assert (finding.rule, finding.ply) == ("capture-required", 3)
    assert text[finding.column - 1 :].lstrip('[{"from: ').startswith("37")


@pytest.mark.parametrize(
    "moves", [None, 7, [None], [""], [[[2, 1], [3, 0]]], [{"x": 1}], '32-28 [FEN "W:W1:B2"]']
)
def test_moves_that_cannot_be_read_are_never_legal(moves):
    assert statuses(json.dumps(GOOD | {"moves": moves})) == ["unreadable"]


def test_moves_given_twice_are_refused():
    assert statuses('{"moves": "32-28 19-23 37-32", "moves": "32-28"}') == ["unreadable"]


def test_a_line_cut_anywhere_costs_one_game():
    line = json.dumps(LIDRAUGHTS | {"analysis": [{"eval": 1}]})
    good = json.dumps(GOOD)
    for cut in range(1, len(line)):
        for broken in (line[:cut], line[cut:]):
            if broken.strip("]}"):
                found = statuses("\n".join([good, broken, good, good]))
                assert (found[0], found[-2:]) == ("legal", ["legal", "legal"]), broken
                assert "unreadable" in found[1:-2], broken


@pytest.mark.parametrize("indent", [None, 2])
def test_a_broken_object_in_an_array_costs_one_game(indent):
    text = json.dumps([GOOD, FOUL, GOOD], indent=indent).replace('37-32"', "37-32")
    assert statuses(text) == ["legal", "unreadable", "legal"]


def test_an_array_that_breaks_off_says_so():
    assert statuses(json.dumps([GOOD, GOOD])[:-1]) == ["legal", "legal", "unreadable"]


def test_json_and_pdn_share_a_file():
    text = f"{LEGAL}{json.dumps(FOUL)}\n{LEGAL}{json.dumps(FOUL, indent=1)}\n"
    assert statuses(text) == ["legal", "illegal", "legal", "illegal"]


def test_a_comment_that_looks_like_json_stays_a_comment():
    assert statuses('{"source": "a site"}\n' + LEGAL.replace("19-23", '{"a": 1} 19-23')) == [
        "legal"
    ]


def test_a_move_list_in_json():
    game = {"game": "goose", "players": ["Zoé", "Jean Pierre"], "moves": ["Zoé 3", "jean pierre 1"]}
    verdict = one(json.dumps(game))
    assert (verdict.game, verdict.status, verdict.plies) == ("goose", "legal", 2)


def test_a_list_far_larger_than_a_game_may_be_is_streamed():
    padded = GOOD | {"note": "x" * 100_000}
    assert statuses(json.dumps({"games": [padded] * 40})) == ["legal"] * 40


def test_an_oversized_object_costs_one_game():
    huge = GOOD | {"note": "x" * 2 * limits.GAME_CHARACTERS}
    first, second = verdicts(json.dumps([huge, GOOD]))
    assert (rules(first), second.status) == (["limit"], "legal")


def test_the_log_export_and_repair_take_json():
    write("games.ndjson", f"{json.dumps(LIDRAUGHTS)}\n{json.dumps(FOUL | {'white': 'Zoé'})}\n")
    assert call("check", "games.ndjson", "--db", "log.db").returncode == 1
    again = call("log", "show", 2, "--again", "--db", "log.db", "--format", "jsonl")
    assert json.loads(again.stdout)["findings"][0]["rule"] == "capture-required"
    exported = one(call("export", "games.ndjson", "--rejects", "bad.json").stdout)
    assert (exported.status, exported.plies, exported.tags["White"]) == ("legal", 1, "Zoé")
    assert statuses(Path("bad.json").read_bytes()) == ["illegal"]
    assert "28x19" in call("repair", "games.ndjson", "--index", 2).stdout


def test_a_winner_is_no_result_where_the_order_of_a_score_is_uncertain():
    tags = one(json.dumps({"variant": "english", "winner": "white", "moves": "11-15"})).tags
    assert (tags["Winner"], tags.get("Result")) == ("white", None)


def test_beside_a_start_the_key_fen_is_not_used():
    game = LIDRAUGHTS | {"fen": "B:W14:B"}
    assert one(json.dumps(game)).tags["FEN"] == LIDRAUGHTS["initialFen"]
