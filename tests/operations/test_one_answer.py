"""The command, the library and the API give one answer."""

import json

import pytest
from calling import call
from helpers import ILLEGAL, LEGAL, TRANSCRIPTS, tagged, write

import referee

SLIP, DISPUTED, REPETITION, WHITE, BLACK = (
    (TRANSCRIPTS / f"international-{name}.pdn").read_text("utf-8")
    for name in ("slip", "disputed", "repetition", "sheet-white", "sheet-black")
)
# The engine needs several times the shortest time limit for the captures of this position.
MAZE = tagged("46-41", GameType=40, FEN="W:WK46,K50:B7-10,12,14,17-20,27-30,32,34,37-40")


def by_command(job, text, asked):
    flags = [part for name, value in asked.items() for part in (f"--{name}", value)]
    done = call(job, "-", "--no-log", "--format", "jsonl", *flags, stdin=text)
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    ("job", "text", "asked"),
    [
        ("check", LEGAL + ILLEGAL + '[Event "?"] 1. 99-98', {}),
        ("check", ILLEGAL, {"prove": "all", "game": "international"}),
        ("adjudicate", DISPUTED, {"choice": "stands"}),
        ("adjudicate", REPETITION, {"claim": "draw", "arbiter": "Ann"}),
        ("adjudicate", LEGAL + ILLEGAL, {"index": 2, "result": "1-1", "reason": "agreed"}),
        ("repair", SLIP, {"limit": 2}),
        ("repair", LEGAL + SLIP, {"index": 2}),
    ],
    ids=lambda value: value if value in ("check", "adjudicate", "repair") else "",
)
def test_each_way_in_gives_the_same(api, job, text, asked):
    served = api.post(f"/api/{job}", json={"text": text, **asked}).json()
    if job == "check":
        answers = [verdict.to_dict() for verdict in referee.check_text(text, **asked)]
    else:
        answers, served = [getattr(referee, job)(text, **asked).to_dict()], [served]
    if job == "adjudicate":  # Only the server has a log.
        assert served[0]["ruling"]["logged"]["id"]
        served[0]["ruling"]["logged"] = None
    for repair in served[0].get("repairs", ()):
        assert repair.pop("text")
    assert by_command(job, text, asked) == answers == served


def test_two_sheets_compare_the_same(api):
    found = referee.compare(WHITE, BLACK)
    served = api.post("/api/compare", json={"a": WHITE, "b": BLACK}).json()
    assert served == found.to_dict() | {"text": found.text}
    done = call("compare", "-", write("b.pdn", BLACK), "--format", "jsonl", stdin=WHITE)
    assert json.loads(done.stdout.replace('"b.pdn"', '"-"')) == found.to_dict()


def test_a_repair_that_runs_out_of_time_says_so_everywhere(api):
    found = referee.repair(MAZE, timeout=0).to_dict()
    assert [finding["rule"] for finding in found["findings"]] == ["limit"]
    assert by_command("repair", MAZE, {"timeout": 0}) == [found]
    assert api.post("/api/repair", json={"text": MAZE, "timeout": 0}).json() == found


def test_a_comparison_that_runs_out_of_time_says_so_everywhere(api):
    with pytest.raises(referee.RefereeError, match="in the time allowed") as raised:
        referee.compare(MAZE, MAZE, timeout=0)
    done = call("compare", "-", write("b.pdn", MAZE), "--timeout", 0, stdin=MAZE)
    assert (done.returncode, done.stderr) == (2, f"referee: {raised.value}\n")
    served = api.post("/api/compare", json={"a": MAZE, "b": MAZE, "timeout": 0})
    assert (served.status_code, served.json()) == (400, {"detail": str(raised.value)})
