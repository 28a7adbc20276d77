"""`adjudicate`: the full ruling on a game, given now, reopened from the log, or withdrawn."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from referee.games.plies import Objection
from referee.judging.judgement import Judgement
from referee.judging.settings import GameName, Settings, make_settings
from referee.judging.submissions import Submission, iter_submissions, pick_game
from referee.log.database import now
from referee.log.logbook import Logbook, is_logged, reference_prefix
from referee.log.rulings import (
    RulingsChanged,
    fetch_given,
    fetch_logbook_rulings,
    fetch_ruling,
    fetch_rulings_near,
    keep_ruling,
    keep_withdrawal,
)
from referee.model.errors import RefereeError, StalePage
from referee.model.kinds import Prove
from referee.model.limits import PROOF_SECONDS
from referee.model.messages import Citation, Message, Series, Words, shown
from referee.model.ruling import Ruling
from referee.model.verdict import Verdict
from referee.notation.files.sources import Inputs, TextInput
from referee.operations.log import find_in_force_by_ruling
from referee.report.ruling_sheet import RulingSheet, ruling_sheet
from referee.rulings.adjudication import adjudication_of, needs_ruling
from referee.rulings.history import (
    add_log_entry,
    add_time_row,
    describe_withdrawal,
    renumber_earlier_rulings,
)
from referee.rulings.in_force import GivenRuling, InForce, in_force_among, sort_rulings
from referee.rulings.issuing import ruling_of
from referee.rulings.matching import Others, in_force_on
from referee.rulings.profiles import NameRules, profile_of
from referee.rulings.request import RulingRequest

# The ids of the rulings on a game that a caller was shown, and that were not withdrawn then.
Seen = Collection[str] | None


class CertificateRequest(NamedTuple):
    """A request for a certificate: of the move `instead` of the foul, or of `one_position` only."""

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
    settings = make_settings(game, options, prove, ignore, encoding, proof_timeout)
    logbook = Logbook(None if db is None else Path(db))
    sheet = rule_on_game_at(TextInput(text), index, settings, request, logbook)
    if sheet.log_error is not None:
        raise sheet.log_error
    return sheet.ruling


def withdraw(
    ruling: int,
    *,
    db: str | os.PathLike[str],
    reason: str | None = None,
    arbiter: str | None = None,
) -> Ruling:
    """Withdraws the ruling with this id in the log at `db`, and returns it as it now stands.

    Raises `RefereeError` if the log has no such ruling, or if it is withdrawn already.
    """
    return withdraw_ruling(Logbook(Path(db)), str(ruling), reason, arbiter).ruling


def rule_on_game_at(
    inputs: Inputs,
    index: int | None,
    settings: Settings,
    request: RulingRequest,
    logbook: Logbook,
    certify: CertificateRequest | None = None,
    option: str = "index",
) -> RulingSheet:
    """Rules on the game at `index`, as `rule_on` does. `option` is the user's word for `index`."""
    with ExitStack() as stack:
        inputs.keep_pipes(stack)  # Matching a ruling may need the other games.
        game = pick_game(inputs, index, settings, option)
        return rule_on(
            game, request, logbook, lambda _: iter_submissions(inputs, settings), certify
        )


def rule_on(
    game: Submission,
    request: RulingRequest,
    logbook: Logbook,
    others: Others,
    certify: CertificateRequest | None = None,
    seen: Seen = None,
) -> RulingSheet:
    """Rules on a game, building on the rulings in force, and logs the new ruling.

    Raises `RefereeError`, and logs nothing, if the request does not fit, or if the game's rulings
    are no longer those that the caller has `seen`.
    """
    judgement = game.explained()
    profile = profile_of(judgement, game.location)
    while True:
        given = fetch_rulings_near(logbook, profile)
        in_force = in_force_on(profile, given, others)
        require_as_seen(in_force, seen)
        adjudication, certificate = adjudication_of(judgement, request, in_force), None
        if certify is not None:
            from referee.rulings.certificate import certify_ruling

            certificate = certify_ruling(adjudication, *certify)
        # If another arbiter was quicker, this ruling is made again on top of theirs.
        with suppress(RulingsChanged):
            reference, error = keep_ruling(logbook, adjudication, profile, given)
            break
    sheet = ruling_sheet(adjudication)._replace(log_error=error, certificate=certificate)
    if reference is None:
        return sheet._replace(ruling=add_time_row(sheet.ruling, now()))
    with logbook.opened(reference) as (log, number):
        new = fetch_given(log, number, reference_prefix(reference))
    # A ruling that only repeats an earlier one has its id, and its place in the history.
    history = {ruling.id: ruling for ruling in (*in_force.history, new)}
    in_force = in_force_among(history.values(), profile)
    return sheet._replace(ruling=add_log_entry(sheet.ruling, new, in_force), in_force=in_force)


def rule_on_all(
    inputs: Inputs, settings: Settings, request: RulingRequest, logbook: Logbook
) -> tuple[list[RulingSheet], int]:
    """Rules on each game that needs it. Returns the rulings, and the number of games read."""
    with ExitStack() as stack:
        inputs.keep_pipes(stack)
        disputed, count = [], 0
        for game in iter_submissions(inputs, settings):
            count += 1
            if needs_ruling(game.replayed(in_full=False)):
                disputed.append(game)
        rulings = []
        for game in disputed:
            rulings.append(
                rule_on(game, request, logbook, lambda _: iter_submissions(inputs, settings))
            )
            if rulings[-1].log_error is not None:
                logbook = evolve(logbook, is_logging=False)  # A locked log is waited for only once.
    return rulings, count


def preview_ruling(game: Submission, logbook: Logbook, others: Others) -> RulingSheet:
    """Returns the ruling that a game would get now, without logging it."""
    judgement = game.explained()
    profile = profile_of(judgement, game.location)
    in_force = in_force_on(profile, fetch_rulings_near(logbook, profile), others)
    sheet = ruling_sheet(adjudication_of(judgement, in_force=in_force))
    return sheet._replace(ruling=add_time_row(sheet.ruling, now()))


def withdraw_ruling(
    logbook: Logbook,
    reference: str,
    reason: str | None,
    arbiter: str | None = None,
    seen: Seen = None,
) -> RulingSheet:
    """Withdraws a ruling, and returns it as it now stands.

    Raises `NotLogged`, or `RefereeError` if the ruling cannot be withdrawn, or if its game's
    rulings are no longer those that the caller has `seen`.
    """
    _require_changeable(logbook, reference)
    with logbook.opened(reference, changes=True) as (log, number), log.transaction():
        if seen is not None:
            require_as_seen(_find_among_others(logbook, reference)[1], seen)
        keep_withdrawal(log, number, reason, arbiter)
    return reopen_ruling(logbook, reference)


def require_as_seen(in_force: InForce, seen: Seen) -> None:
    """Raises `StalePage`, which lists the changes, if the rulings are not those `seen`."""
    changes: list[Words] = []
    for ruling in in_force.history if seen is not None else ():
        is_standing, was_seen = ruling.withdrawal is None, str(ruling.id) in (seen or ())
        if ruling.request.bears_on_result and is_standing != was_seen:
            changes += (ruling.summary, *describe_withdrawal(ruling))
    if changes:
        raise StalePage(
            Message(
                "Nothing was done, because the rulings on this game have changed. {changes}",
                changes=Series(tuple(changes)),
            )
        )


def give_ruling(
    logbook: Logbook, reference: str, game: Submission, others: Others, arbiter: str, seen: Seen
) -> RulingSheet:
    """Moves a ruling to another record: rules the same on that, and withdraws the old ruling.

    `seen` are the rulings on that record. Raises as `rule_on` and `withdraw_ruling` do.
    """
    _require_changeable(logbook, reference)
    old, in_force, _ = _find_among_others(logbook, reference)
    later = [in_force.replaced_by[old]] if old in in_force.replaced_by else []
    require_as_seen(evolve(in_force, history=(old, *later)), [reference])
    judgement = game.replayed(in_full=False)
    request = evolve(old.request, arbiter=arbiter)
    if request.result is not None:
        result = old.result_on(judgement.transcript.tags, judgement.book, NameRules())
        request = evolve(request, result=result or request.result)
    sheet = rule_on(game, request, logbook, others, seen=seen)
    logged = sheet.ruling.logged
    if logged and sheet.log_error is None and str(logged.id) != reference:
        reason = Message("given to another record, as ruling {id}", id=logged.id)
        withdraw_ruling(logbook, reference, shown(reason), arbiter)
    return sheet


def _require_changeable(logbook: Logbook, reference: str) -> None:
    if is_logged(reference) and not logbook.is_logging:
        raise RefereeError(Message("logging is off, so a logged ruling cannot be withdrawn"))


def reopen_ruling(logbook: Logbook, reference: str) -> RulingSheet:
    """Returns a logged ruling as it was given, with what has become of it since.

    The sheet has boards only if today's ruling would be the same. Raises `NotLogged`.
    """
    with logbook.opened(reference) as (log, number):
        ruling = fetch_ruling(log, number)
    logged, in_force, earlier = _find_among_others(logbook, reference)
    ruling = add_log_entry(renumber_earlier_rulings(earlier, ruling), logged, in_force)
    then = in_force_among((evolve(each, withdrawal=None) for each in earlier), logged.profile)
    judgement = _restore_variant_warning(
        logged.profile.game.proving(Prove.NONE).explained(), ruling.verdict
    )
    sheet = RulingSheet(ruling, judgement.record, None, in_force)
    with suppress(RefereeError):
        today = adjudication_of(judgement, logged.request, then)
        if _summarise_ruling(ruling_of(today)) == _summarise_ruling(ruling):
            sheet = sheet._replace(adjudication=today)
    return sheet


def _find_among_others(
    logbook: Logbook, reference: str
) -> tuple[GivenRuling, InForce, list[GivenRuling]]:
    """Returns a logged ruling, what is in force on its game, and the rulings that it rests on."""
    with logbook.opened(reference) as (log, number):
        own = fetch_given(log, number, reference_prefix(reference))

    def find_in_force(given: Sequence[GivenRuling]) -> InForce:
        logs = (log for log, _ in logbook.logs())
        return find_in_force_by_ruling(logs, given, [own.id])[own.id]

    rulings = sort_rulings(fetch_rulings_near(logbook, own.profile))
    in_force = find_in_force(rulings)
    if in_force.text_hash not in (None, own.profile.text_hash):
        # The record has been changed, so it may also take rulings that are not near its old text.
        rulings = sort_rulings(fetch_logbook_rulings(logbook))
        in_force = find_in_force(rulings)
    given = {each.id: each for each in rulings}
    return given[own.id], in_force, [given[id] for id in own.rests_on if id in given]


def _summarise_ruling(ruling: Ruling) -> object:
    """Returns the parts of a ruling that must be equal for its boards to be the same."""
    findings = [(found.rule, found.ply) for found in ruling.verdict.findings]
    fates = [(item.finding.ply, item.fate) for item in ruling.irregularities]
    return findings, fates, ruling.plies, ruling.result, ruling.claim


def _restore_variant_warning(judgement: Judgement, given: Verdict) -> Judgement:
    """Restores the `variant-uncertain` warning, which judging again drops."""
    objections = list(judgement.objections)
    for place, found in enumerate(given.findings):
        if found.rule == "variant-uncertain":
            objections.insert(place, Objection(found.severity, found.rule, Citation(found.message)))
    return judgement._replace(objections=tuple(objections))
