"""Finds the fewest corrections that make the game on one score sheet legal."""

from attrs import evolve

from referee.judging.judgement import Judgement
from referee.judging.results import standing_result
from referee.model.deadline import OutOfTime, check_time, time_limit
from referee.model.kinds import Prove, Status
from referee.model.limits import LEAST_JUDGING_SECONDS, SEARCH_SECONDS
from referee.model.messages import Message
from referee.model.repairs import Edit, Repair, Repairs
from referee.notation.entries import EntryKind, Replacement
from referee.notation.pdn.tags import format_own_comment, tag_line
from referee.repairs import slips
from referee.repairs.draft import Draft, blank_out_gaps, draft_of, judge_rewritten
from referee.repairs.search import Corrections, RepairSearch, rank_repairs

# The search is limited by a count of trials, so that it gives up at the same point on any machine.
_TRIALS_A_SECOND = 200
_MOST_TRIALS = 10**9
# If this many plies fit the position after an illegal move, the move was really played.
_CONVINCING_PLIES = 6


def find_repairs(judgement: Judgement, seconds: float, most: int) -> Repairs:
    """Returns the likeliest repairs of a game, up to `most` of them.

    If time runs out, the result has those found so far, and `timed_out` is set.
    """
    return _search_for_repairs(judgement, seconds, most, needs_unique=False)


def apply_certain_repair(judgement: Judgement, seconds: float = SEARCH_SECONDS) -> Judgement | None:
    """Returns the game with its `Repairs.certain_repair`, judged afresh, or None if it has none."""
    repair = _search_for_repairs(judgement, seconds, 1, needs_unique=True).certain_repair
    if repair is None:
        return None
    prove = Prove.ALL if judgement.settings.prove is Prove.ALL else Prove.NONE
    repaired = judge_rewritten(judgement, repair.text, history=False, prove=prove)
    return repaired if repaired.status is Status.LEGAL else None


def _search_for_repairs(
    judgement: Judgement, seconds: float, most: int, needs_unique: bool
) -> Repairs:
    """Searches for the game's repairs. With `needs_unique`, stops once none can be certain."""
    no_repairs = Repairs(verdict=judgement.verdict())
    if judgement.status is Status.LEGAL:
        return no_repairs
    if any(objection.rule == "limit" for objection in judgement.objections):
        return evolve(no_repairs, timed_out=isinstance(judgement.failure, OutOfTime))
    search, timed_out, fitting = None, False, None
    try:
        with time_limit(max(seconds, LEAST_JUDGING_SECONDS)):
            legible = blank_out_gaps(judgement)
            if legible.replay is None:
                check_time()
            replay = legible.replay
            if replay is None or legible.status is Status.LEGAL:
                return no_repairs
            if replay.fault is None:
                fixed = _repair_result(judgement)
                return evolve(no_repairs, repairs=fixed, repair_count=len(fixed))
            draft = draft_of(judgement, legible)
            search = RepairSearch(draft.game, draft.holes, draft.is_sound)
            with time_limit(seconds):
                fitting = _count_plies_after_foul(draft)
                if fitting is None or not needs_unique:
                    fitting = _run_search(search, draft, seconds, needs_unique, fitting)
    except OutOfTime:
        timed_out = True
    if search is None:
        return evolve(no_repairs, timed_out=True)
    ranked = rank_repairs(search.found)
    is_exhaustive = not (timed_out or draft.replay.rules.has_hidden_facts)
    is_only = bool(ranked) and is_exhaustive and _is_sure(draft, ranked[0])
    return evolve(
        no_repairs,
        repairs=tuple(map(draft.repair, ranked[:most])),
        repair_count=len(ranked),
        unique=False if len(ranked) > 1 or (ranked and fitting is not None) else is_only or None,
        timed_out=timed_out,
        fitting_plies=fitting or 0,
        may_have_been_played=fitting is not None,
    )


def _is_sure(draft: Draft, corrections: Corrections) -> bool:
    """Returns whether a repair that has no rival can be relied on.

    It must be a single correction, and fill the gap if the game fails at one. No other rules or
    reading may fit the game, for then it has no slip.
    """
    if len(corrections) > 1:
        return False
    if draft.fails_at_a_gap() and corrections[0].slip is not slips.ILLEGIBLE:
        return False
    return not any(
        objection.rule in ("variant-uncertain", "doubtful-reading")
        or (objection.severity.is_fault and objection.legal_under)
        for objection in draft.legible.objections
    )


def _count_plies_after_foul(draft: Draft) -> int | None:
    """Returns how many plies follow the illegal move, if all fit it as played, or else None."""
    fault, game = draft.replay.fault, draft.game
    if fault is None or draft.fails_at_a_gap() or draft.replay.rules.has_hidden_facts:
        return None
    foul = game.reach(draft.start, 0)
    is_played = foul < len(game.texts) and game.fits_past_foul(draft.replay.final, foul, fault.rule)
    return len(game.texts) - foul - 1 if is_played else None


def _run_search(
    search: RepairSearch, draft: Draft, seconds: float, needs_unique: bool, fitting: int | None
) -> int | None:
    """Runs the search, which leaves its repairs in `search.found`.

    Returns the number of later plies that show that the foul was really played, or else `fitting`.
    """
    if draft.replay.rules.has_hidden_facts:
        if not needs_unique:
            search.found.extend(filter(draft.is_sound, draft.list_conflict_corrections()))
        return fitting
    search.try_singles(draft.start, 2 if needs_unique else None)
    if search.found or needs_unique or (fitting or 0) >= _CONVINCING_PLIES:
        return fitting
    game = draft.game
    foul = game.reach(draft.start, 0)
    if foul < len(game.texts) and not draft.holes:
        reach = game.reach_past_foul(draft.replay.final, foul)
        if reach > search.furthest and reach - foul > _CONVINCING_PLIES:
            return reach - foul - 1
    search.try_several(int(min(seconds * _TRIALS_A_SECOND, _MOST_TRIALS)))
    return fitting


def _repair_result(judgement: Judgement) -> tuple[Repair, ...]:
    """Returns the repair that corrects only the recorded result, if the board gives another."""
    transcript, replay = judgement.transcript, judgement.replay
    if replay is None or judgement.status is not Status.ILLEGAL:
        return ()
    was, now = transcript.recorded_result(), standing_result(transcript, replay).token
    if now is None or now == was:
        return ()
    entries = judgement.entries()
    if transcript.header.is_json:
        head = "\n".join(tag_line(*tag) for tag in transcript.tags.items() if tag[0] != "Result")
        moves = " ".join(entry.text for entry in entries if entry.kind is not EntryKind.RESULT)
    else:
        results = [entry for entry in entries if entry.kind is EntryKind.RESULT]
        text = transcript.edited(Replacement(result.start, result.end, "") for result in results)
        head, moves = text[: transcript.header.body], text[transcript.header.body :].rstrip()
    note = format_own_comment("repair", Message("the result was {result}", result=was))
    text = f"{head}\n{tag_line('Result', now)}\n{moves}\n{note}"
    edit = Edit(ply=None, place=Message("the result"), was=was, now=now)
    return (Repair(edits=(edit,), slip_words=(slips.WRONG_RESULT.words,), text=text),)
