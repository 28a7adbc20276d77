"""The objections to a game's clocks, and the words for a fallen flag."""

from referee.games.plies import Objection, Replay
from referee.games.protocol import Ending
from referee.judging.clocks.sheet import OPPONENT, ClockSheet, read_clock_sheet
from referee.judging.clocks.timing import Fall, Gain, run_clocks
from referee.judging.results import recorded_winner
from referee.model.kinds import Form, Severity
from referee.model.messages import Message, Plural, Words, side_name
from referee.notation.clocks import TimeControl, format_clock
from referee.notation.sites import is_lidraughts
from referee.notation.transcript import Transcript


def clock_objections(transcript: Transcript, replay: Replay) -> list[Objection]:
    """Returns a warning of a fallen flag that the result ignores, and a note of bad readings.

    Neither is a violation, because real clock data is too unreliable.
    """
    if replay.rules.book.FORM is not Form.PDN:
        return []
    sheet = read_clock_sheet(transcript, replay)
    timing = run_clocks(sheet, is_whole=replay.fault is None, keeps_readings=False)
    objections = [_note_gains(sheet, timing.gains)] if timing.gains else []
    fall = timing.fall
    if fall is None or fall.doubt is not None:
        return objections
    ended = ending_before(replay, replay.final, replay.plies, fall.ply)
    winner = recorded_winner(transcript, replay) or (replay.end.winner if replay.end else None)
    if ended is None and winner not in (OPPONENT[fall.side], "both lose"):
        objections.append(_warn_of_fall(transcript, replay, sheet, fall))
    return objections


def ending_before(replay: Replay, state: object, plies: int, ply: int) -> tuple[Ending, int] | None:
    """Returns a win or an automatic draw before `ply`, and its ply, or None.

    `state` is the state after `plies` plies. A move counts once the clock is pressed, so a flag
    that falls on the deciding move comes first.
    """
    rules = replay.rules
    draw = rules.first_draw(state)
    is_automatic = draw is not None and not draw.needs_claim and rules.book.is_confirmed(draw.rule)
    if draw is not None and draw.ply is not None and is_automatic and draw.ply < ply:
        return draw, draw.ply
    end = rules.ending(state)
    return (end, plies) if end is not None and plies < ply else None


def describe_fall(sheet: ClockSheet, fall: Fall) -> Words:
    """Describes whose flag fell, where, on what evidence, and in which period."""
    place, side = sheet.numbering.place(fall.ply, fall.side), side_name(fall.side)
    if fall.earliest == fall.ply:
        words = Message("{side}'s flag fell at {place}", side=side, place=place)
    else:
        words = Message("{side}'s flag fell no later than {place}", side=side, place=place)
    control = sheet.controls[fall.side]
    if control is None:
        return Message("{fall}: {evidence}", fall=words, evidence=fall.evidence)
    period = describe_period(control, sheet.numbering.move_number(fall.ply))
    return Message(
        "{fall}: {evidence} ({period})", fall=words, evidence=fall.evidence, period=period
    )


def describe_period(control: TimeControl, move: int) -> Words:
    """Describes the period of the time control in which this move is made."""
    number, period, _ = control.period_at(move)
    time = format_clock(period.seconds)
    if control.is_hourglass:
        return Message("an hourglass of {time}", time=time)
    if period.moves is not None:
        moves = Plural("{count} move", "{count} moves", period.moves)
        words = Message(
            "period {number}: {time} for {moves}", number=number, time=time, moves=moves
        )
    elif number > 1:
        words = Message("period {number}: {time} for the rest", number=number, time=time)
    else:
        words = Message("{time} for the game", time=time)
    if period.increment:
        return Message(
            "{period}, plus {seconds:g} s a move", period=words, seconds=period.increment
        )
    if period.delay:
        return Message(
            "{period}, with a delay of {seconds:g} s", period=words, seconds=period.delay
        )
    return Message("{period}, with no increment", period=words)


def _warn_of_fall(
    transcript: Transcript, replay: Replay, sheet: ClockSheet, fall: Fall
) -> Objection:
    words = describe_fall(sheet, fall)
    winner = recorded_winner(transcript, replay)
    if winner is None:
        message = Message("{fall}, but no result is recorded", fall=words)
    else:
        result = transcript.recorded_result()
        message = Message("{fall}, but the result is {result}", fall=words, result=result)
    if winner == fall.side and not replay.rules.scoring.order_is_certain:
        message = Message("{reason}; files disagree on whose score comes first", reason=message)
    return Objection(
        Severity.WARNING,
        "flag-fall",
        message,
        offset=fall.offset,
        tag=fall.tag,
        ply_number=min(fall.ply, replay.plies) or None,
    )


def _note_gains(sheet: ClockSheet, gains: tuple[Gain, ...]) -> Objection:
    first, entry = gains[0], gains[0].entry
    message = Message(
        "at {place} the clock shows {shown}, but the time control allows {most} at most",
        place=sheet.numbering.place(entry.ply, entry.side),
        shown=format_clock(first.shown),
        most=format_clock(first.most),
    )
    if len(gains) > 1:
        others = Plural(
            "{count} later reading is too high as well",
            "{count} later readings are too high as well",
            len(gains) - 1,
        )
        message = Message("{first}; {others}", first=message, others=others)
    if is_lidraughts(sheet.tags):
        gifts = Message("on lidraughts, a player may give the opponent time")
        message = Message("{reason}; {doubt}", reason=message, doubt=gifts)
    return Objection(
        Severity.NOTE, "clock-inconsistent", message, offset=entry.offset, ply_number=entry.ply
    )
