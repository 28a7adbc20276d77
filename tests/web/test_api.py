"""The routes that other programs call."""

import asyncio
import gzip
import io
import json
import os
import socket
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
from events import SWISS
from helpers import ILLEGAL, LEGAL, TRANSCRIPTS, logged, one, tagged, write

import referee
from referee.log.logbook import Logbook
from referee.model.language import in_language
from referee.model.messages import shown
from referee.operations.tournament import tournament
from referee.rules.catalogue import game_ids
from referee.web import answers, service
from referee.web import server as serving
from referee.web.requests import CheckRequest, PlayRequest
from referee.web.workers import Unavailable, Workers

SLIP = (TRANSCRIPTS / "international-slip.pdn").read_text()
REPETITION = (TRANSCRIPTS / "international-repetition.pdn").read_text()


def play(api, **fields):
    answer = api.post("/api/play", json={"game": "international"} | fields).json()
    answers.PlayAnswer.model_validate(answer)
    return answer


def test_the_api_gives_what_the_library_does(api):
    expected = [one(ILLEGAL).to_dict()]
    assert api.post("/api/check", json={"text": ILLEGAL}).json() == expected
    answers.Verdict.model_validate(expected[0])
    latest = api.get("/api/log/games", params={"status": "illegal"}).json()[0]
    answers.LoggedGame.model_validate(latest)
    assert api.get(f"/api/log/games/{latest['id']}").json() == expected[0]
    assert api.post("/api/check", content=ILLEGAL.encode("utf-16")).json() == expected


def test_a_move_is_accepted_or_explained(api):
    accepted = play(api, moves=["32-28"], move="19-23", players=["Ann", "Bob"])
    assert (accepted["accepted"], accepted["turn"]) == (True, "white")
    assert accepted["legal_moves"] == ["28x19"]
    verdict = one(accepted["transcript"])
    assert (verdict.status, verdict.plies, verdict.tags["Black"]) == ("legal", 2, "Bob")

    refused = play(api, moves=["32-28", "19-23"], move="37-32", players=["Ann", "Bob"])
    finding = refused["finding"]
    assert (finding["rule"], finding["ply"], finding["legal"]) == ("capture-required", 3, ["28x19"])
    assert refused == accepted | {"accepted": False, "finding": finding}
    assert play(api, move="hello")["finding"]["rule"] == "syntax"
    assert play(api, position="W:W28:B23", move="28x19")["outcome"]["winner"] == "white"


def test_an_ambiguous_capture_lists_its_meanings(api):
    finding = play(api, game="english", position="B:W6,7,14,15:B2", move="2x18")["finding"]
    assert (finding["rule"], finding["legal"]) == ("ambiguous-capture", ["2x9x18", "2x11x18"])


def test_a_foul_among_the_earlier_moves_is_the_callers_error(api):
    answer = api.post("/api/play", json={"game": "russian", "moves": ["c3-d4", "c3-d4"]})
    assert (answer.status_code, "at ply 2" in answer.json()["detail"]) == (400, True)


@pytest.mark.parametrize("game", game_ids())
def test_every_game_can_be_played(game):
    first = service.answer_play(PlayRequest(game=game))["legal_moves"][0]
    answer = answers.PlayAnswer.model_validate(
        service.answer_play(PlayRequest(game=game, move=first))
    )
    assert (answer.accepted, answer.moves, one(answer.transcript).plies) == (True, [first], 1)


def test_rulings_and_repairs_are_as_described(api):
    claim = {"text": LEGAL + REPETITION, "index": 2, "claim": "draw", "move": "9-4"}
    ruled = answers.Adjudicated.model_validate(api.post("/api/adjudicate", json=claim).json())
    assert ruled.ruling.claim == "upheld"
    foul = answers.Adjudicated.model_validate(api.post("/api/adjudicate", content=ILLEGAL).json())
    assert foul.ruling.irregularities[0].rule == "capture-required"
    repaired = answers.Repaired.model_validate(api.post("/api/repair", content=SLIP).json())
    assert repaired.repairs[0].text == referee.repair(SLIP).repairs[0].text


def test_a_decision_is_logged_and_given_again(api):
    decided = {"text": ILLEGAL, "choice": "stands", "result": "0-2", "reason": "Left the hall"}
    ruled = api.post("/api/adjudicate?arbiter=Ann", json=decided).json()
    assert (ruled["ruling"]["result"], ruled["ruling"]["arbiter"]) == ("0-2", "Ann")
    latest = answers.LoggedRuling.model_validate(api.get("/api/log/rulings").json()[0])
    assert api.get(f"/api/log/rulings/{latest.id}").json() == ruled
    timed = api.post("/api/adjudicate?claim=time", content=LEGAL).json()
    assert answers.Adjudicated.model_validate(timed).ruling.claim_details.kind == "time"


def test_two_sheets_are_compared(api):
    sheets = {"a": LEGAL, "b": LEGAL.replace("19-23", "19-24")}
    found = answers.Compared.model_validate(api.post("/api/compare", json=sheets).json())
    assert [(d.ply, d.a, d.b) for d in found.differences] == [(2, "19-23", "19-24")]
    assert (found.unique, one(found.text).plies) == (True, 4)


def test_a_tournament_is_as_in_the_library_and_is_not_logged(api, served_log):
    before, text = logged(served_log), SWISS.read_text().replace("Player", "Guest")
    terms = {"tie_break": ["solkoff", "wins"], "points": [3, 1, 0], "by_match": True}
    (event,) = api.post("/api/tournament", json={"text": text, "ballot": "1. 32-28"} | terms).json()
    (expected,) = tournament(write("t.pdn", text), ballot=write("deck.pdn", "1. 32-28"), **terms)
    assert event == json.loads(json.dumps(expected.to_dict()).replace("t.pdn", "-"))
    assert "ballot" in {finding.rule for finding in answers.Event.model_validate(event).findings}
    assert logged(served_log) == before
    assert api.post("/api/tournament?tie_break=luck", content=text).status_code == 400

    api.post("/api/adjudicate?index=7&result=0-2&reason=a+phone", content=text)
    (ruled,) = api.post("/api/tournament?tie_break=solkoff,wins", content=text).json()
    assert answers.Event.model_validate(ruled).standings[0].player == "Guest D"


def test_words_are_in_english_unless_a_field_names_a_language(api):
    def message(**request):
        return api.post("/api/check", content=ILLEGAL, **request).json()[0]["findings"][0][
            "message"
        ]

    finding = one(ILLEGAL).findings[0]
    assert message(headers={"Accept-Language": "ru"}) == finding.message
    with in_language("ru"):
        assert message(params={"lang": "ru"}) == shown(finding.words)
    assert api.post("/api/check?lang=xx", content=ILLEGAL).status_code == 422


def test_no_message_speaks_of_a_flag(api):
    several = api.post("/api/adjudicate", content=LEGAL + LEGAL).json()
    assert several["detail"] == "the text holds 2 games: say which with index"
    for fields in ({"move": "32-28"}, {"claim": "draw", "move": "?"}, {"claim": "draw", "ply": 99}):
        answer = api.post("/api/adjudicate", json={"text": REPETITION} | fields)
        assert (answer.status_code, "--" in answer.text) == (400, False)


def test_every_route_describes_its_answer(api):
    described = api.get("/openapi.json").json()
    assert {"/api/play", "/api/check", "/api/repair", "/api/compare"} <= described["paths"].keys()
    for operations in (found for path, found in described["paths"].items() if "/api/" in path):
        for operation in operations.values():
            schema = operation["responses"]["200"]["content"]["application/json"]["schema"]
            name = schema.get("items", schema)["$ref"].rpartition("/")[2]
            assert described["components"]["schemas"][name]["required"]


@pytest.mark.parametrize("entry", ["games/999999", "games/-1", f"games/{10**30}", "rulings/999999"])
def test_an_unknown_id_is_not_found(api, entry):
    assert api.get(f"/api/log/{entry}").status_code == 404


def test_a_query_field_beside_a_json_body_is_used(api):
    (verdict,) = api.post("/api/check?game=brazilian", json={"text": "1. c3-d4"}).json()
    assert (verdict["game"], verdict["game_source"]) == ("brazilian", "option")
    assert api.post("/api/play?move=c3-d4", json={"game": "russian"}).json()["turn"] == "black"


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"headers": {"Host": "example.com"}, "content": LEGAL}, 403),
        ({"headers": {"Origin": "http://example.com"}, "content": LEGAL}, 403),
        ({"headers": {"Origin": "null"}, "content": LEGAL}, 403),
        ({"content": b" " * 2_000_001}, 413),
        ({"content": (b" " * 500_000,) * 5}, 413),
        ({"content": LEGAL * 2001}, 400),
        ({"content": gzip.compress(LEGAL.encode() * 50_000)}, 400),
        ({"json": {"text": LEGAL, "game": "../pyproject"}}, 400),
        ({"json": {"text": LEGAL, "path": "g.pdn"}}, 422),
        ({"json": {"text": LEGAL}, "params": {"gmae": "russian"}}, 422),
        ({"json": {"text": LEGAL, "game": "english"}, "params": {"game": "russian"}}, 422),
        ({"content": LEGAL, "params": {"game": ["russian", "english"]}}, 422),
        ({"content": LEGAL, "params": {"text": ILLEGAL}}, 422),
        ({"json": [LEGAL]}, 422),
        ({"content": b"{", "headers": {"Content-Type": "application/json"}}, 422),
    ],
)
def test_what_is_refused(api, options, status):
    assert api.post("/api/check", **options).status_code == status


def test_a_path_is_only_text(api):
    (verdict,) = api.post("/api/check", json={"text": str(write("g.pdn", LEGAL).absolute())}).json()
    assert verdict["status"] == "unreadable"
    book = TRANSCRIPTS.parent / "specs/examples/club.toml"
    assert api.post("/api/play", json={"game": str(book)}).status_code == 400


def test_archives_are_unpacked(api):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.pdn", LEGAL)
        archive.writestr("b.pdn.gz", gzip.compress(ILLEGAL.encode()))
    found = api.post("/api/check", content=packed.getvalue()).json()
    assert [(v["file"], v["status"]) for v in found] == [
        ("-!a.pdn", "legal"),
        ("-!b.pdn.gz", "illegal"),
    ]


def test_one_text_is_logged_once(api, served_log):
    text, before = tagged("1. 32-28 19-23 2. 37-32", Event="Once"), logged(served_log)
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda _: api.post("/api/check", content=text).json(), range(4)))
    assert found == [[one(text).to_dict()]] * 4
    assert logged(served_log) == before + 1
    api.post("/api/check?game=antidraughts", content=text)
    assert logged(served_log) == before + 2


def test_an_upload_that_broke_off_is_not_judged(api, served_log):
    text = tagged("1. 32-28 19-23 2. 37-32", Event="Broken off").encode()
    head = f"POST /api/check HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(text)}\r\n\r\n"
    with socket.create_connection((api.base_url.host, api.base_url.port)) as client:
        client.sendall(head.encode() + text[:-9])
        client.shutdown(socket.SHUT_WR)
        assert client.recv(100) == b""
    api.post("/api/check", content=text)
    found = api.get("/api/log/games", params={"event": "off  broken "}).json()
    assert [game["status"] for game in found] == ["illegal"]


def test_a_log_that_cannot_be_written_costs_no_verdict():
    logbook = Logbook(write("l.db", "not a log"), True, Path("scratch.db"), "abc")
    verdicts, problem = service.answer_check(logbook, CheckRequest(text=""), ILLEGAL)
    assert (b'"illegal"' in verdicts, "cannot use the log" in str(problem)) == (True, True)


def test_solver_time_is_capped_for_the_whole_request(monkeypatch):
    monkeypatch.setattr(serving, "PROOFS_SECONDS", 0.02)
    last = json.loads(
        service.answer_check(Logbook(None), CheckRequest(text=""), ILLEGAL * 300).body
    )[-1]
    assert (last["status"], last["findings"][0]["proof"]["result"]) == ("illegal", "timeout")


def run_apart(coroutine):
    """In a thread of its own, because Playwright may have a loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def test_slow_work_holds_up_no_one_and_stops_when_its_client_leaves():
    async def scenario(workers):
        gone = asyncio.Event()

        async def has_left():
            return gone.is_set()

        slow = asyncio.create_task(workers.run(partial(time.sleep, 600), has_left))
        await asyncio.sleep(0.1)
        other = await workers.run(os.getpid, has_left)
        assert other != os.getpid()
        assert not slow.done()
        gone.set()
        with pytest.raises(Unavailable):
            await slow

    workers = Workers(600)
    try:
        run_apart(scenario(workers))
    finally:
        workers.close()


def test_work_is_stopped_at_the_limit():
    async def stays():
        return False

    workers = Workers(0.1)
    try:
        with pytest.raises(Unavailable, match=r"stopped after 0\.1 seconds"):
            run_apart(workers.run(partial(time.sleep, 600), stays))
    finally:
        workers.close()
