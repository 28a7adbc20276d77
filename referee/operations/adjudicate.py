"""`adjudicate`: the full ruling on a game, given now, reopened from the log, or withdrawn."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from referee.games.plies import Objection
from referee.judging.judgement import Judgement
from referee.judging.settings import GameName, Settings, checked_settings
from referee.judging.submissions import Submission, pick_game, submissions
from referee.log.database import now
from referee.log.logbook import Logbook, Receipt, is_logged, start_of
from referee.log.rulings import fetch_given, fetch_ruling, keep_ruling, keep_withdrawal, rulings_in
from referee.model.errors import RefereeError
from referee.model.kinds import Prove
from referee.model.limits import PROOF_SECONDS
from referee.model.messages import Citation, Message
from referee.model.ruling import Ruling
from referee.model.verdict import Verdict
from referee.notation.files.origin import STDIN
from referee.notation.files.sources import Inputs, TextInput
from referee.report.ruling_sheet import RulingSheet, ruling_sheet
from referee.rulings.adjudication import Adjudication, adjudication_of, needs_ruling
from referee.rulings.history import with_entry, with_time
from referee.rulings.in_force import GivenRuling, in_force_among, in_force_by_ruling
from referee.rulings.issuing import ruling_of
from referee.rulings.matching import Others, in_force_on, profile_of
from referee.rulings.request import RulingRequest


class Ruled(NamedTuple):
    """`certificate` is None unless one was asked for and there is something to certify."""

    sheet: RulingSheet
    judgement: Judgement
    receipt: Receipt
    certificate: str | None = None


class Certify(NamedTuple):
    """Certifies the move `instead` in place of the foul, and perhaps in its position alone."""

    instead: str | None = None
    one_position: bool = False


def adjudicate(
    text: str | bytes,
    *,
    index: int | None = None,
    game: GameName | None = None,
    options: Mapping[str, str] | None = None,
    claim: str | None = None,
    after: str | None = None,
    ply: int | None = None,
    move: str | None = None,
    by: str | None = None,
    choice: str | None = None,
    cautioned: bool = False,
    result: str | None = None,
    reason: str | None = None,
    arbiter: str | None = None,
    prove: str = "violations",
    proof_timeout: float = PROOF_SECONDS,
    ignore: Iterable[str] = (),
    encoding: str | None = None,
    db: str | os.PathLike[str] | None = None,
) -> Ruling:
    """Returns the full ruling on one game. The arguments are those of `referee adjudicate`.

    The rulings in force in the log at `db` count. Raises `RefereeError` for a wrong argument, if
    `index` picks no game, or if the log cannot be written.
    """
    request = RulingRequest(
        claim=claim,
        ply=ply,
        after=after,
        move=move,
        by=by,
        choice=choice,
        cautioned=cautioned,
        result=result,
        reason=reason,
        arbiter=arbiter,
    )
    settings = checked_settings(game, options, prove, ignore, encoding, proof_timeout)
    logbook = Logbook(None if db is None else Path(db))
    ruled = rule_in(TextInput(text), index, settings, request, logbook)
    if ruled.receipt.error is not None:
        raise ruled.receipt.error
    return ruled.sheet.ruling


def withdraw(ruling: int, *, db: str | os.PathLike[str], reason: str | None = None) -> Ruling:
    """Withdraws the ruling with this id in the log at `db`, and returns it as it now stands.

    Raises `RefereeError` if the log has no such ruling, or if it is withdrawn already.
    """
    return withdraw_ruling(Logbook(Path(db)), str(ruling), reason).ruling


def rule_in(
    inputs: Inputs,
    index: int | None,
    settings: Settings,
    request: RulingRequest,
    logbook: Logbook,
    certify: Certify | None = None,
    option: str = "index",
) -> Ruled:
    """Rules on the game at `index`, as `rule_on` does. `option` is the user's word for `index`."""
    given = rulings_in(logbook)
    inputs = _readable_twice(inputs) if given else inputs
    game = pick_game(inputs, index, settings, option)
    return rule_on(game, request, logbook, certify, partial(submissions, inputs, settings), given)


def rule_on(
    game: Submission,
    request: RulingRequest,
    logbook: Logbook,
    certify: Certify | None = None,
    others: Others = tuple,
    given: Sequence[GivenRuling] | None = None,
) -> Ruled:
    """Rules on top of what is in force, and logs. `given` spares reading the log's rulings.

    Raises `RefereeError`, and logs nothing, if the request does not fit.
    """
    adjudication = hear(game, request, rulings_in(logbook) if given is None else given, others)
    certificate = None
    if certify is not None:
        from referee.rulings.certificate import certificate_of

        certificate = certificate_of(adjudication, *certify)
    receipt = logbook.keep(partial(keep_ruling, adjudication=adjudication))
    sheet = issued(adjudication, logbook, receipt.reference)
    return Ruled(sheet, adjudication.judgement, receipt, certificate)


def rule_on_all(
    inputs: Inputs, settings: Settings, request: RulingRequest, logbook: Logbook
) -> tuple[list[Ruled], int]:
    """The rulings on those games that need one, and how many games there were."""
    given = rulings_in(logbook)
    inputs = _readable_twice(inputs) if given else inputs
    # A reading of its own, since this one is not at its end when a game asks for the others.
    others = partial(submissions, copy(inputs), settings)
    rulings, count = [], 0
    for game in submissions(inputs, settings):
        count += 1
        if needs_ruling(game.judged(in_full=False)):
            rulings.append(rule_on(game, request, logbook, None, others, given))
            if rulings[-1].receipt.error is not None:
                logbook = Logbook(None)  # A locked log is waited for only once.
    return rulings, count


def hear(
    game: Submission, request: RulingRequest, given: Sequence[GivenRuling], others: Others
) -> Adjudication:
    """The adjudication with what is in force on the game. Nothing is logged."""
    judgement = game.judged()
    in_force = in_force_on(profile_of(judgement), given, others) if given else None
    return adjudication_of(judgement, request, in_force)


def issued(adjudication: Adjudication, logbook: Logbook, reference: str | None) -> RulingSheet:
    """The sheet with its time and, if it was logged under `reference`, its number and state."""
    sheet = ruling_sheet(adjudication)
    if reference is None:
        return sheet._replace(ruling=with_time(sheet.ruling, now()))
    with logbook.opened(reference) as (log, number):
        new = fetch_given(log, number, start_of(reference))
    # A ruling that only repeats an earlier one has its id, and its place in the history.
    history = {ruling.id: ruling for ruling in (*adjudication.in_force.history, new)}
    return sheet._replace(ruling=with_entry(sheet.ruling, new, in_force_among(history.values())))


def withdraw_ruling(logbook: Logbook, reference: str, reason: str | None) -> RulingSheet:
    """Raises `NotLogged`, or `RefereeError` if the ruling cannot be withdrawn."""
    with logbook.opened(reference) as (log, number):
        if is_logged(reference) and not logbook.is_logging:
            raise RefereeError(Message("logging is off, so a logged ruling cannot be withdrawn"))
        keep_withdrawal(log, number, reason)
    return reopen(logbook, reference)


def reopen(logbook: Logbook, reference: str) -> RulingSheet:
    """The ruling as it was given, with what has become of it. Raises `NotLogged`.

    It has boards only if today's ruling would be the same.
    """
    with logbook.opened(reference) as (log, number):
        logged, ruling = fetch_ruling(log, number, start_of(reference))
    given = {each.id: each for each in rulings_in(logbook)}
    ruling = with_entry(ruling, given[logged.id], in_force_by_ruling(given.values())[logged.id])
    then = (evolve(given[id], withdrawal=None) for id in logged.rests_on if id in given)
    judgement = _with_doubts(logged.game.proving(Prove.NONE).judged(), ruling.verdict)
    try:
        today = adjudication_of(judgement, logged.request, in_force_among(then))
    except RefereeError:
        return RulingSheet(ruling, judgement.record, None)
    is_same = _gist(ruling_of(today)) == _gist(ruling)
    return RulingSheet(ruling, judgement.record, today if is_same else None)


def _readable_twice(inputs: Inputs) -> Inputs:
    """A pipe is read into memory, since matching a ruling may need its other games."""
    if inputs.files == [STDIN]:
        return TextInput(sys.stdin.buffer.read())
    if len(inputs.files) == 1 and Path(inputs.files[0]).is_fifo():
        return TextInput(Path(inputs.files[0]).read_bytes(), inputs.files[0])
    return inputs


def _gist(ruling: Ruling) -> object:
    findings = [(found.rule, found.ply) for found in ruling.verdict.findings]
    fates = [(item.finding.ply, item.fate) for item in ruling.irregularities]
    return findings, fates, ruling.plies, ruling.result, ruling.claim


def _with_doubts(judgement: Judgement, given: Verdict) -> Judgement:
    """The game is named this time, so a doubt about its variant has to be put back."""
    objections = list(judgement.objections)
    for place, found in enumerate(given.findings):
        if found.rule == "variant-uncertain":
            objections.insert(place, Objection(found.severity, found.rule, Citation(found.message)))
    return judgement._replace(objections=tuple(objections))
