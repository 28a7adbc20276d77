"""`adjudicate`: the full ruling on a game, given now or reopened from the log."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from referee.games.plies import Objection
from referee.judging.judgement import Judgement
from referee.judging.settings import GameName, checked_settings
from referee.judging.submissions import Submission, pick_game
from referee.log.logbook import Logbook, Receipt
from referee.log.rulings import LoggedRuling, keep_ruling
from referee.model.errors import RefereeError
from referee.model.kinds import Prove
from referee.model.limits import PROOF_SECONDS
from referee.model.messages import Citation
from referee.model.ruling import Ruling
from referee.model.verdict import Verdict
from referee.notation.files.sources import TextInput
from referee.report.ruling_sheet import RulingSheet, ruling_sheet
from referee.rulings.adjudication import adjudication_of, needs_ruling
from referee.rulings.issuing import ruling_of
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

    Raises `RefereeError` for a wrong argument, if `index` picks no game, or if the log at `db`
    cannot be written.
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
    ruled = rule_on(pick_game(TextInput(text), index, settings), request, logbook)
    if ruled.receipt.error is not None:
        raise ruled.receipt.error
    return ruled.sheet.ruling


def rule_on(
    game: Submission, request: RulingRequest, logbook: Logbook, certify: Certify | None = None
) -> Ruled:
    """Rules and logs. Raises `RefereeError`, and logs nothing, if the request does not fit."""
    adjudication = adjudication_of(game.judged(), request)
    certificate = None
    if certify is not None:
        from referee.rulings.certificate import certificate_of

        certificate = certificate_of(adjudication, *certify)
    receipt = logbook.keep(partial(keep_ruling, adjudication=adjudication))
    return Ruled(ruling_sheet(adjudication), adjudication.judgement, receipt, certificate)


def rule_on_all(
    games: Iterable[Submission], request: RulingRequest, logbook: Logbook
) -> tuple[list[Ruled], int]:
    """The rulings on those games that need one, and how many games there were."""
    rulings, count = [], 0
    for game in games:
        count += 1
        if needs_ruling(game.judged(in_full=False)):
            rulings.append(rule_on(game, request, logbook))
            if rulings[-1].receipt.error is not None:
                logbook = Logbook(None)  # A locked log is waited for only once.
    return rulings, count


def reopen(logged: LoggedRuling) -> RulingSheet:
    """The ruling as it was given. It has boards only if today's ruling would be the same."""
    given = logged.ruling
    judgement = _with_doubts(logged.game.proving(Prove.NONE).judged(), given.verdict)
    try:
        today = adjudication_of(judgement, logged.request)
    except RefereeError:
        return RulingSheet(given, judgement.record, None)
    is_same = _gist(ruling_of(today)) == _gist(given)
    return RulingSheet(given, judgement.record, today if is_same else None)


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
