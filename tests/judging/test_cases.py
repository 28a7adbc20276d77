"""Small transcripts, each with what its verdict must say."""

import tomllib
from pathlib import Path

import pytest
from helpers import TRANSCRIPTS, rules, verdicts

import referee
from referee.rules.catalogue import game_ids

CASES = {
    f"{path.stem}/{name}": case
    for path in sorted(Path(__file__).parent.with_name("cases").glob("*.toml"))
    for name, case in tomllib.loads(path.read_text("utf-8")).items()
}


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    case = CASES[name]
    game = case["args"].removeprefix("--game ") if "args" in case else None
    got = verdicts(case["text"].encode(case.get("encoding", "utf-8")), game=game)
    wants = case["want"] if isinstance(case["want"], list) else [case["want"]]
    assert len(got) == len(wants)
    for want, verdict in zip(wants, got, strict=True):
        first = next((f for f in verdict.findings if f.severity in ("violation", "error")), None)
        seen = verdict.to_dict() | {
            "rule": first and first.rule,
            "ply": first and first.ply,
            "proof": first and first.proof and first.proof.result,
            "outcome": verdict.outcome.kind if verdict.outcome else "none",
            "winner": verdict.outcome and verdict.outcome.winner,
        }
        for key, value in want.items():
            if key in ("has", "lacks"):
                assert (value in rules(verdict)) == (key == "has")
            elif key == "legal_under":
                assert value in first.legal_under
            elif key == "says":
                assert value in first.message
            elif key == "tags":
                assert value.items() <= verdict.tags.items()
            else:
                assert str(seen[key]) in str(value).split("|"), (key, verdict.findings)


@pytest.mark.parametrize("game", game_ids())
def test_each_game_has_a_whole_and_a_disputed_example(game):
    (whole,) = referee.check(TRANSCRIPTS.glob(f"{game}.*"))
    (disputed,) = referee.check(TRANSCRIPTS.glob(f"{game}-disputed.*"))
    assert (whole.game, whole.status, whole.outcome.kind) == (game, "legal", "win")
    assert (disputed.game, disputed.status) == (game, "illegal")
    assert [f.proof.result for f in disputed.findings if f.severity == "violation"] == ["confirmed"]
