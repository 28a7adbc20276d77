"""Describes a ruling among the others on its game: its number, state and what it replaces."""

from collections.abc import Iterable, Iterator

from attrs import evolve

from referee.model.kinds import RulingState
from referee.model.messages import Message, Words
from referee.model.ruling import LogEntry, Ruling, SheetRow
from referee.rulings.adjudication import Adjudication
from referee.rulings.in_force import GivenRuling, InForce, readable_time

_RESTS_ON = Message("Rests on")


def make_log_entry(given: GivenRuling, in_force: InForce) -> LogEntry:
    """Returns a ruling's entry in the log. `in_force` is what is in force on its game."""
    later, withdrawal = in_force.replaced_by.get(given), given.withdrawal
    rivals = in_force.conflicting if given in in_force.conflicting else ()
    return LogEntry(
        id=given.id,
        fingerprint=given.fingerprint,
        ruled=given.ruled,
        state=in_force.state_of(given),
        replaces=tuple(earlier.id for earlier in in_force.replaced(given)),
        replaced_by=None if later is None else later.id,
        conflicts_with=tuple(rival.id for rival in rivals if rival is not given),
        withdrawn=None if withdrawal is None else withdrawal.time,
        withdrawn_by=None if withdrawal is None else withdrawal.arbiter,
        withdrawal_reason=None if withdrawal is None else withdrawal.reason,
        in_force=tuple(ruling.id for ruling in in_force.rulings),
    )


def add_log_entry(ruling: Ruling, given: GivenRuling, in_force: InForce) -> Ruling:
    """Returns the ruling with its log entry, and its number, time and state atop its sheet."""
    rows = [SheetRow(Message("Number"), str(given.id)), _time_row(given.ruled)]
    rows += (SheetRow(Message("Replaces"), earlier.summary) for earlier in in_force.replaced(given))
    for place, words in enumerate(describe_state(given, in_force)):
        rows.append(SheetRow(None if place else Message("Status"), words))
    rows.append(SheetRow(Message("Fingerprint"), given.fingerprint))
    return evolve(ruling, logged=make_log_entry(given, in_force), sheet=(*rows, *ruling.sheet))


def add_time_row(ruling: Ruling, time: str) -> Ruling:
    """Returns a ruling that is not logged, and so has no number, with its time atop its sheet."""
    return evolve(ruling, sheet=(_time_row(time), *ruling.sheet))


def renumber_earlier_rulings(earlier: Iterable[GivenRuling], ruling: Ruling) -> Ruling:
    """Returns the ruling with those that it rests on named by their numbers in this log.

    A ruling that was merged in had other numbers in its own log.
    """
    summaries = (each.summary for each in earlier)
    rows = (
        row._replace(text=next(summaries, row.text)) if row.label == _RESTS_ON else row
        for row in ruling.sheet
    )
    return evolve(ruling, sheet=tuple(rows))


def describe_state(given: GivenRuling, in_force: InForce) -> Iterator[Words]:
    """Yields what has become of a ruling and, if it is outdated, what is in force now."""
    state, later = in_force.state_of(given), in_force.replaced_by.get(given)
    if given.withdrawal is not None:
        yield from describe_withdrawal(given)
    elif state is RulingState.UNMATCHED:
        yield Message("Unmatched: no record in its file takes this ruling, so it does not count.")
    elif later is not None and state is RulingState.IN_FORCE:
        yield Message("Replaced in part by ruling {id}.", id=later.id)
    elif later is not None:
        yield Message("Replaced by ruling {id}.", id=later.id)
    elif state is RulingState.IN_FORCE:
        yield Message("In force.")
    if in_force.conflict_words is not None:
        yield Message("{rule}: {words}", rule="ruling-conflict", words=in_force.conflict_words)
    if is_outdated(given, in_force):
        named = (given, *in_force.conflicting)
        for ruling in (other for other in in_force.rulings if other not in named):
            yield Message("Now in force: {ruling}", ruling=ruling.summary)
        if not in_force.rulings:
            yield Message("No ruling is in force on this game now.")


def describe_withdrawal(given: GivenRuling) -> Iterator[Words]:
    """Yields the sentences on when, why and by whom a ruling was withdrawn, if it was."""
    if given.withdrawal is None:
        return
    time, reason = readable_time(given.withdrawal.time), given.withdrawal.reason
    if reason is None:
        yield Message("Withdrawn on {time}.", time=time)
    else:
        yield Message("Withdrawn on {time}: {reason}", time=time, reason=reason)
    if given.withdrawal.arbiter is not None:
        yield Message("Withdrawn by {arbiter}.", arbiter=given.withdrawal.arbiter)


def is_outdated(given: GivenRuling, in_force: InForce) -> bool:
    """Returns whether the rulings in force are not just this one and those that it rests on."""
    others = {ruling.id for ruling in in_force.rulings if ruling is not given}
    is_void = in_force.state_of(given) not in (RulingState.IN_FORCE, RulingState.NO_EFFECT)
    return is_void or others != set(given.rests_on)


def make_earlier_rows(adjudication: Adjudication) -> Iterator[SheetRow]:
    """Yields the sheet's rows for the earlier rulings that this one rests on."""
    in_force = adjudication.in_force
    for ruling in adjudication.rests_on:
        yield SheetRow(_RESTS_ON, ruling.summary)
        if ruling in in_force.moved:
            yield SheetRow(None, Message("It was given on another text of this game."))


def _time_row(time: str) -> SheetRow:
    return SheetRow(Message("Time"), readable_time(time))
