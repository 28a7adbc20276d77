"""One game as the page draws it: the verdict, the board, and a frame for each ply."""

from collections.abc import Sequence
from typing import Any

from referee.games.account import Objection, Ply, Replay
from referee.games.protocol import AnyRules
from referee.games.scene import Scene, scene_of
from referee.judging.judge import replay_with_history
from referee.judging.judgement import Judgement
from referee.model.verdict import Finding, Verdict
from referee.notation.records import Record
from referee.report.table import sides
from referee.report.text import excerpt, proof_words

View = dict[str, Any]
_MOST_ARROWS = 3
_HAS_A_REQUIRED_MOVE = ("capture-", "wrong-square", "no-overtaking", "reclaim-", "pass-")


def verdict_view(verdict: Verdict, record: Record, judgement: Judgement | None) -> View:
    white, black = sides(verdict)
    names = (
        f"{white or '?'} – {black or '?'}" if white or black else verdict.tags.get("Players", "")
    )
    view: View = {"verdict": verdict.to_dict(), "names": names}
    known: list[Objection | None] = [None] * len(verdict.findings)
    game = None
    if judgement is not None and judgement.replay is not None:
        known, game = list(judgement.objections), judgement.replay.rules
    pairs = zip(verdict.findings, known, strict=True)
    return view | {"details": [finding_details(f, record, game, o) for f, o in pairs]}


def finding_details(
    finding: Finding, record: Record, game: AnyRules | None, objection: Objection | None
) -> View:
    rule = game.book.rules.get(objection.clause or finding.rule) if game and objection else None
    return {
        "excerpt": excerpt(record, finding),
        "statement": rule and rule.statement,
        "proof": finding.proof and proof_words(finding),
    }


def board_view(replay: Replay, history: Sequence[Ply], faults: list[Objection]) -> View:
    """Frame N is the position before ply N + 1. Its pieces are told as changes from the last."""
    scene = scene_of(replay.rules)
    by_ply = {fault.ply.number: fault for fault in faults if fault.ply is not None}
    plies = list(history) + [
        f.ply for n, f in by_ply.items() if n > len(history) and f.ply is not None
    ]
    states = [ply.before for ply in plies]
    if not plies or plies[-1].after is not None:
        states.append(plies[-1].after if plies else replay.start)
    frames = []
    shown: set[tuple[Any, ...]] = set()
    for number, state in enumerate(states):
        pieces: set[tuple[Any, ...]] = set(scene.pieces(state))
        frame: View = {"add": sorted(pieces - shown), "remove": sorted(shown - pieces)}
        if number < len(plies):
            frame |= _next_move(scene, plies[number], by_ply.get(number + 1))
        frames.append(frame)
        shown = pieces
    return {
        "squares": scene.squares,
        "owners": scene.owners,
        "legend": str(scene.legend or ""),
        "frames": frames,
    }


def _next_move(scene: Scene, ply: Ply, fault: Objection | None) -> View:
    move: View = {"move": ply.text, "paths": scene.paths(ply.before, ply.exact or ply.move)}
    if fault is not None:
        is_forced = fault.rule.startswith(_HAS_A_REQUIRED_MOVE) or len(fault.legal) <= _MOST_ARROWS
        required = fault.legal[:_MOST_ARROWS] if is_forced else ()
        move["foul"] = fault.rule
        move["required"] = [p for text in required for p in scene.written_paths(ply.before, text)]
    return move


def game_view(
    verdict: Verdict, record: Record, judgement: Judgement | None, has_board: bool = True
) -> View:
    view = verdict_view(verdict, record, judgement)
    replay = replay_with_history(judgement) if judgement is not None and has_board else None
    if replay is not None:
        view["board"] = board_view(replay, replay.history, [replay.fault] if replay.fault else [])
    return view
