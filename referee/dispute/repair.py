"""The fewest corrections that make a game legal."""

from typing import Any

from attrs import Factory, define

from referee.dispute.draft import LIST_LINE, Draft, Repair, edit_note, judge_rewritten, text_order
from referee.dispute.search import Search, cost
from referee.games.protocol import Replay
from referee.judging.judgement import Judgement
from referee.judging.other_games import has_hidden_facts
from referee.judging.results import result_token
from referee.notation import lexicon

_MOST_GARBLED = 10


@define
class Repairs:
    """`is_only` is None where the search cannot tell. `count` includes those not listed."""

    judgement: Judgement
    best: list[Repair] = Factory(list)
    count: int = 0
    is_only: bool | None = None
    timed_out: bool = False

    def to_dict(self) -> dict[str, Any]:
        return self.judgement.verdict().to_dict() | {
            "repairs": [repair.to_dict() for repair in self.best],
            "repair_count": self.count,
            "unique": self.is_only,
            "timed_out": self.timed_out,
        }


def find_repairs(judgement: Judgement, seconds: float, most: int) -> Repairs:
    if judgement.status == "legal":
        return Repairs(judgement)
    legible = _with_blanks(judgement)
    replay = legible.replay
    if replay is None or legible.status == "legal":
        return Repairs(judgement)
    if replay.fault is None:
        fixed = _with_true_result(legible, replay)
        return Repairs(judgement, fixed, len(fixed))
    draft = Draft(judgement.record.text, legible, replay)
    search = Search(draft.score, draft.holes, seconds)
    if has_hidden_facts(replay.game):
        search.found, search.timed_out = draft.try_conflicting_lines(seconds)
    else:
        search.run(draft.start, draft.is_sound)
    # Of equal slips, the one nearest to the failure is the likeliest.
    distinct = {
        tuple(sorted((c for x in r for c in x.changes), key=text_order)): r for r in search.found
    }
    ranked = sorted(distinct.values(), key=lambda r: (round(cost(r), 3), -r[0].changes[0].index_))
    is_exhaustive = not (search.timed_out or has_hidden_facts(replay.game)) and all(
        len(r) == 1 for r in ranked
    )
    is_only = False if len(ranked) > 1 else True if ranked and is_exhaustive else None
    return Repairs(
        judgement, list(map(draft.repair, ranked[:most])), len(ranked), is_only, search.timed_out
    )


def _with_blanks(judgement: Judgement) -> Judgement:
    """The game with each garbled or illegible move blanked out, so that it is a hole to fill."""
    for _ in range(_MOST_GARBLED):
        text = judgement.record.text
        error = next((o for o in judgement.objections if o.severity == "error"), None)
        if judgement.replay is not None or error is None or error.offset < 0:
            break
        if "Players" in judgement.transcript.tags:
            word, blank = LIST_LINE.match(text, error.offset), " "
        else:
            word, blank = lexicon.WORD.match(text, error.offset), "?"
        if word is None or not (
            error.rule == "illegible-move" or str(error.message).startswith("cannot read")
        ):
            break
        judgement = judge_rewritten(
            judgement, text[: word.start()] + blank * len(word[0]) + text[word.end() :]
        )
    return judgement


def _with_true_result(judgement: Judgement, replay: Replay) -> list[Repair]:
    transcript, was = judgement.transcript, judgement.transcript.recorded_result()
    if replay.end is None or judgement.status != "illegal":
        return []
    now, text = result_token(replay.game.book, replay.end.winner), judgement.record.text
    if transcript.parsed is not None and transcript.terminator():
        text = text[: transcript.parsed.terminator_offset].rstrip()
    body = transcript.header.body
    quoted = now.replace("\\", "\\\\").replace('"', '\\"')
    text = (
        f'{text[:body]}\n[Result "{quoted}"]\n{text[body:]}\n{edit_note(f"the result was {was}")}'
    )
    return [Repair([{"ply": None, "was": was, "now": now}], ["wrong result"], text)]
