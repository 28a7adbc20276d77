"""A ruling among the others on its game: its number, what it replaces, and what became of it."""

from collections.abc import Iterator

from attrs import evolve

from referee.judging.winners import with_winner
from referee.model.kinds import Basis, RulingState
from referee.model.messages import Message, Series, Words
from referee.model.ruling import LogEntry, Ruling, SheetRow
from referee.notation.transcript import Transcript
from referee.rulings.adjudication import Adjudication
from referee.rulings.in_force import GivenRuling, InForce


def entry_of(given: GivenRuling, in_force: InForce) -> LogEntry:
    later, withdrawal = in_force.replaced_by.get(given), given.withdrawal
    return LogEntry(
        id=given.id,
        ruled=given.ruled,
        state=in_force.state_of(given),
        replaces=tuple(earlier.id for earlier in in_force.replaced(given)),
        replaced_by=None if later is None else later.id,
        withdrawn=None if withdrawal is None else withdrawal.time,
        withdrawal_reason=None if withdrawal is None else withdrawal.reason,
        in_force=tuple(ruling.id for ruling in in_force.rulings),
    )


def with_entry(ruling: Ruling, given: GivenRuling, in_force: InForce) -> Ruling:
    """The ruling with its entry, and a sheet that begins with its number, time and state."""
    rows = [SheetRow(Message("Number"), str(given.id)), _time_row(given.ruled)]
    rows += (SheetRow(Message("Replaces"), described(r)) for r in in_force.replaced(given))
    for place, words in enumerate(state_words(given, in_force)):
        rows.append(SheetRow(None if place else Message("Status"), words))
    return evolve(ruling, logged=entry_of(given, in_force), sheet=(*rows, *ruling.sheet))


def with_time(ruling: Ruling, time: str) -> Ruling:
    """A ruling that is not logged has no number, but its sheet still says when it was given."""
    return evolve(ruling, sheet=(_time_row(time), *ruling.sheet))


def state_words(given: GivenRuling, in_force: InForce) -> Iterator[Words]:
    """What has become of a ruling and, if it is outdated, what is in force now."""
    state, later = in_force.state_of(given), in_force.replaced_by.get(given)
    if given.withdrawal is not None:
        time, reason = _readable(given.withdrawal.time), given.withdrawal.reason
        if reason is None:
            yield Message("Withdrawn on {time}.", time=time)
        else:
            yield Message("Withdrawn on {time}: {reason}", time=time, reason=reason)
    elif later is not None and state is RulingState.IN_FORCE:
        yield Message("Replaced in part by ruling {id}.", id=later.id)
    elif later is not None:
        yield Message("Replaced by ruling {id}.", id=later.id)
    elif state is RulingState.IN_FORCE:
        yield Message("In force.")
    if is_outdated(given, in_force):
        for ruling in (other for other in in_force.rulings if other is not given):
            yield Message("Now in force: {ruling}", ruling=described(ruling))
        if not in_force.rulings:
            yield Message("No ruling is in force on this game now.")


def is_outdated(given: GivenRuling, in_force: InForce) -> bool:
    """Is something else in force on its game than this ruling and those that it rests on?"""
    others = {ruling.id for ruling in in_force.rulings if ruling is not given}
    is_void = in_force.state_of(given) in (RulingState.WITHDRAWN, RulingState.REPLACED)
    return is_void or others != set(given.rests_on)


def earlier_rows(adjudication: Adjudication) -> Iterator[SheetRow]:
    """The earlier rulings that stay in force."""
    for ruling in adjudication.rests_on:
        yield SheetRow(Message("Rests on"), described(ruling))
        if ruling in adjudication.in_force.moved:
            yield SheetRow(None, Message("It was given on another text with the same moves."))


def described(ruling: GivenRuling) -> Words:
    """`Ruling 1 of 2026-03-01 14:05:09 UTC, by A. Result: 1-1, a draw.` Then its reason."""
    facts = {"id": ruling.id, "time": _readable(ruling.ruled)}
    sentences: list[Words] = [
        Message("Ruling {id} of {time}.", **facts)
        if ruling.arbiter is None
        else Message("Ruling {id} of {time}, by {arbiter}.", arbiter=ruling.arbiter, **facts)
    ]
    if ruling.result is not None:
        result = with_winner(ruling.result, Transcript(ruling.game.record).tags, ruling.text_key[1])
        sentences.append(Message("Result: {result}.", result=result))
    elif ruling.basis is Basis.ARBITER:
        sentences.append(Message("No result."))
    return Series((*sentences, ruling.reason))


def _time_row(time: str) -> SheetRow:
    return SheetRow(Message("Time"), _readable(time))


def _readable(time: str) -> str:
    return time.replace("T", " ").replace("Z", " UTC")
