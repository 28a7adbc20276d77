"""The fewest corrections that make a game legal."""

from referee.dispute.draft import draft_of, edit_note, judge_rewritten, text_order, with_blanks
from referee.dispute.search import Search, cost
from referee.games.account import Replay
from referee.judging.judgement import Judgement
from referee.model.kinds import Status
from referee.model.repairs import Edit, Repair, Repairs
from referee.notation.rewriting import editable_text


def find_repairs(judgement: Judgement, seconds: float, most: int) -> Repairs:
    verdict = judgement.verdict()
    if judgement.status is Status.LEGAL:
        return Repairs(verdict=verdict)
    text = editable_text(judgement.transcript)
    if text != judgement.record.text:
        judgement = judge_rewritten(judgement, text)
    legible = with_blanks(judgement)
    replay = legible.replay
    if replay is None or legible.status is Status.LEGAL:
        return Repairs(verdict=verdict)
    if replay.fault is None:
        fixed = _with_true_result(legible, replay)
        return Repairs(verdict=verdict, repairs=fixed, repair_count=len(fixed))
    draft = draft_of(judgement.record.text, legible)
    search = Search(draft.game, draft.holes, seconds)
    if replay.rules.has_hidden_facts:
        search.found, search.timed_out = draft.try_conflicting_lines(seconds)
    else:
        search.run(draft.start, draft.is_sound)
    # Of equal slips, the one nearest to the failure is the likeliest.
    distinct = {
        tuple(sorted((c for x in r for c in x.changes), key=text_order)): r for r in search.found
    }
    ranked = sorted(distinct.values(), key=lambda r: (round(cost(r), 3), -r[0].changes[0].index_))
    is_exhaustive = not (search.timed_out or replay.rules.has_hidden_facts) and all(
        len(r) == 1 for r in ranked
    )
    is_only = False if len(ranked) > 1 else True if ranked and is_exhaustive else None
    return Repairs(
        verdict=verdict,
        repairs=tuple(map(draft.repair, ranked[:most])),
        repair_count=len(ranked),
        unique=is_only,
        timed_out=search.timed_out,
    )


def _with_true_result(judgement: Judgement, replay: Replay) -> tuple[Repair, ...]:
    transcript, was = judgement.transcript, judgement.transcript.recorded_result()
    if replay.end is None or judgement.status is not Status.ILLEGAL:
        return ()
    now, text = replay.rules.scoring.token(replay.end.winner), judgement.record.text
    if transcript.parsed is not None and transcript.terminator():
        text = text[: transcript.parsed.terminator_offset].rstrip()
    body = transcript.header.body
    quoted = now.replace("\\", "\\\\").replace('"', '\\"')
    text = (
        f'{text[:body]}\n[Result "{quoted}"]\n{text[body:]}\n{edit_note(f"the result was {was}")}'
    )
    return (Repair(edits=(Edit(ply=None, was=was, now=now),), slips=("wrong result",), text=text),)
