"""Judges a claim of a win on time."""

from collections.abc import Sequence

from attrs import evolve, frozen

from referee.games.plies import Ply, Replay
from referee.judging.clocks.flags import describe_fall, describe_period, ending_before
from referee.judging.clocks.sheet import OPPONENT, ClockSheet, read_clock_sheet
from referee.judging.clocks.timing import Fall, Timing, run_clocks
from referee.judging.judgement import Judgement
from referee.judging.results import recorded_winner
from referee.model.errors import RefereeError
from referee.model.kinds import Form, OutcomeKind
from referee.model.messages import Message, Series, Words, side_name
from referee.notation.clocks import format_clock, written_time_control
from referee.notation.sites import is_lost_on_time, is_online


@frozen
class TimeClaim:
    """The answer to a claim on time. `is_known` is false if the record cannot tell.

    `fallen` is the side whose flag is known to have fallen, even if the game was over by then.
    `ply` is the move on which it fell, which may be one that was never completed.
    """

    is_upheld: bool
    fallen: str | None
    ply: int | None
    reason: Words
    is_known: bool = True


def judge_time_claim(
    judgement: Judgement, history: Sequence[Ply], plies: int, by: str | None = None
) -> TimeClaim:
    """Judges a claim after `plies` plies of `history`. Raises `RefereeError` if it has fewer.

    `by` is the claimant's side, if it is known.
    """
    claim = _judge_by_clocks(judgement, history, plies)
    if not claim.is_upheld or by is None or by != claim.fallen:
        return claim
    own = Message(
        "it is the claimant's own flag that fell, so only {side} can claim the game.",
        side=side_name(OPPONENT[by]),
    )
    return evolve(claim, is_upheld=False, reason=Series((own, claim.reason)))


def _judge_by_clocks(judgement: Judgement, history: Sequence[Ply], plies: int) -> TimeClaim:
    """Judges the claim by the clock readings and the Termination tag, whoever makes it."""
    if not 0 <= plies <= len(history):
        raise RefereeError(f"there is no ply {plies} to claim at: {len(history)} could be replayed")
    replay = judgement.replay
    if replay is None:
        return _leave_undecided(Message("the moves cannot be read"))
    if replay.rules.book.FORM is not Form.PDN:
        return _leave_undecided(Message("a move list has no clock readings"))
    sheet = read_clock_sheet(judgement.transcript, replay, history)
    is_whole = sum(ply.width for ply in history) == len(replay.moves)
    timing = run_clocks(sheet, plies, is_whole)
    state = history[plies - 1].after if plies else replay.start
    fall = timing.fall
    if fall is not None and fall.doubt is None:
        return _judge_flag_fall(replay, sheet, fall, state, plies)
    ended = ending_before(replay, state, plies, plies + 1)
    # A reading follows a move, so none shows a flag that fell after the last one.
    may_have_fallen_since = (
        is_lost_on_time(sheet.tags) and is_whole and plies == len(history) and ended is None
    )
    if may_have_fallen_since and is_online(sheet.tags):
        side = replay.rules.turn(state)
        if side is not None and recorded_winner(judgement.transcript, replay) == OPPONENT[side]:
            evidence = Message("the server that kept the clocks records a loss on time")
            fall = Fall(side, plies + 1, plies + 1, evidence)
            return _judge_flag_fall(replay, sheet, fall, state, plies)
    if fall is not None and not ending_before(replay, state, plies, fall.earliest):
        why = Message(
            "at {place}, {evidence}, but {doubt}",
            place=sheet.numbering.place(fall.ply, fall.side),
            evidence=fall.evidence,
            doubt=fall.doubt,
        )
        return _leave_undecided(why)
    if fall is None and len(timing.left) == len(OPPONENT):
        if may_have_fallen_since:
            why = Message(
                "Termination says {tag!r}, but the clock readings stop at the last move",
                tag=sheet.tags["Termination"][:40],
            )
            return _leave_undecided(why)
        return TimeClaim(False, None, None, _describe_time_left(sheet, timing, plies))
    if ended is not None:
        reason = Message(
            "no flag is shown to have fallen before the game ended {when}: {detail}.",
            when=sheet.numbering.after(ended[1]),
            detail=ended[0].detail,
        )
        return TimeClaim(False, None, None, reason)
    return _leave_undecided(_describe_missing_times(sheet, timing))


def _judge_flag_fall(
    replay: Replay, sheet: ClockSheet, fall: Fall, state: object, plies: int
) -> TimeClaim:
    """Upholds the claim on a flag that surely fell, unless the game may have ended first."""
    words = describe_fall(sheet, fall)
    ended = ending_before(replay, state, plies, fall.ply)
    if ended is None:
        sentences = [Message("{fall}.", fall=words)]
        draw = replay.rules.first_draw(state)
        if draw is not None and draw.ply is not None and draw.ply < fall.ply:
            sentences.append(
                Message(
                    "A draw could have been claimed {when} ({detail}), but no claim is recorded.",
                    when=sheet.numbering.after(draw.ply),
                    detail=draw.detail,
                )
            )
        return TimeClaim(True, fall.side, fall.ply, Series(tuple(sentences)))
    end, end_ply = ended
    when = sheet.numbering.after(end_ply)
    if end_ply >= fall.earliest:
        reason = Message(
            "{fall}. The game ended {when} ({detail}), "
            "and the record cannot tell which came first.",
            fall=words,
            when=when,
            detail=end.detail,
        )
        return TimeClaim(False, fall.side, fall.ply, reason, is_known=False)
    if end.kind is OutcomeKind.WIN:
        first = Message("a win came first, {when}: {detail}.", when=when, detail=end.detail)
    else:
        first = Message("a draw came first, {when}: {detail}.", when=when, detail=end.detail)
    return TimeClaim(
        False, fall.side, fall.ply, Message("{first} {fall}.", first=first, fall=words)
    )


def _describe_time_left(sheet: ClockSheet, timing: Timing, plies: int) -> Words:
    clocks = []
    for side, control in sheet.controls.items():
        time = format_clock(timing.left[side])
        words = Message("{side} had {time} left", side=side_name(side), time=time)
        if control is not None:
            move = sheet.numbering.move_number(sheet.next_turn(side, plies))
            words = Message("{left} ({period})", left=words, period=describe_period(control, move))
        clocks.append(words)
    return Message(
        "no flag had fallen {when}: {white}, and {black}.",
        when=sheet.numbering.after(plies),
        white=clocks[0],
        black=clocks[1],
    )


def _describe_missing_times(sheet: ClockSheet, timing: Timing) -> Words:
    side = next((side for side in OPPONENT if side not in timing.left), "white")
    written = written_time_control(sheet.tags, side)
    if written == "-":
        return Message("the game was played without a clock")
    if not sheet.has_times:
        if is_lost_on_time(sheet.tags):
            return Message(
                "Termination says {tag!r}, but there are no clock readings to check it by",
                tag=sheet.tags["Termination"][:40],
            )
        return Message("there are no clock readings")
    if sheet.controls[side] is None and any(entry.spent is not None for entry in sheet.entries):
        if written in ("", "?"):
            return Message("there is no TimeControl to hold the times against")
        return Message("the time control {tag!r} has no certain meaning", tag=written[:40])
    return Message("some of {side}'s times are missing", side=side_name(side))


def _leave_undecided(why: Words) -> TimeClaim:
    reason = Message("the record cannot tell whether a flag fell: {why}.", why=why)
    return TimeClaim(False, None, None, reason, is_known=False)
