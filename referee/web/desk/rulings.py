"""One game's ruling: to show, to add to, and to save."""

from functools import partial
from typing import Any, Literal

from attrs import asdict

from referee.games.scoring import BOTH_LOSE
from referee.log.logbook import Logbook, is_logged
from referee.log.queries import Queries
from referee.model.errors import RefereeError
from referee.model.kinds import Basis, Fate, Form, Prove, Severity
from referee.model.messages import Message, Series, Words, shown
from referee.model.verdict import Verdict
from referee.operations.adjudicate import Seen, preview_ruling, reopen, rule_on, withdraw_ruling
from referee.operations.log import logged_game, logged_others, verdict_of
from referee.report.html.views import result_text
from referee.report.ruling_sheet import RulingSheet, ruling_page, ruling_view
from referee.rulings.adjudication import Adjudication, draw_token
from referee.rulings.certificate import certificate_of
from referee.rulings.history import is_outdated, state_words
from referee.rulings.in_force import GivenRuling, InForce
from referee.rulings.profiles import built_in_book
from referee.rulings.request import RulingRequest
from referee.rulings.wording import person
from referee.web.desk import Jobs
from referee.web.desk.downloads import file_name, transcript_name
from referee.web.requests import Decisions, Posted

Json = dict[str, Any]
_CHOICE_MATTERS = (Fate.OPEN, Fate.TAKEN_BACK, Fate.FORFEITS)


class Subject(Posted):
    """A logged verdict, or a ruling."""

    kind: Literal["game", "ruling"]
    id: str


class RulingForm(Subject, Decisions):
    """With `as_referee_rules`, the arbiter's decisions on the game are withdrawn first.

    `seen` has the ids of the rulings on the page that are not withdrawn.
    """

    as_referee_rules: bool = False
    seen: list[str] | None = None


class Withdrawing(Posted):
    ruling: str
    reason: str | None = None
    arbiter: str | None = None
    seen: list[str] | None = None


def case(logbook: Logbook, subject: Subject) -> Json:
    ruled = _sheet_of(logbook, subject)
    verdict, in_force, caveat = ruled.ruling.verdict, ruled.in_force, None
    if subject.kind == "game":
        with logbook.opened(subject.id) as (log, number):
            logged, _ = Queries(log).verdict(number)
        if (logged.status, logged.plies) != (verdict.status, verdict.plies):
            caveat = Message(
                "This is today's verdict. The logged one, by referee {version}, differs.",
                version=logged.version,
            )
    if subject.kind == "game" and in_force.conflict_words is not None:
        caveat = Message("{rule}: {words}", rule="ruling-conflict", words=in_force.conflict_words)
    if ruled.adjudication is None:
        caveat = Message("This is the ruling as it was given. Today's would differ.")
    desk = {
        "is_logged": is_logged(subject.id),
        "caveat": caveat and shown(caveat),
        "game": verdict_of(logbook, subject.kind, subject.id),
        "rulings": [_listed(ruling, in_force, verdict) for ruling in reversed(in_force.history)],
    }
    return {"view": ruling_view(ruled), "desk": desk | _what_can_be_asked(ruled.adjudication)}


def _listed(ruling: GivenRuling, in_force: InForce, verdict: Verdict) -> Json:
    """`settles` names the panels in which the ruling can be withdrawn."""
    is_deciding = ruling in (in_force.deciding, *in_force.unmatched)
    result = ruling.result_on(verdict.tags, built_in_book(verdict.game), in_force.spellings)
    settles = {
        "claim": is_deciding and ruling.basis is Basis.CLAIM,
        "choice": ruling in (in_force.choosing, in_force.cautioning)
        or (ruling in in_force.unmatched and ruling.basis is Basis.NONE),
        "decision": is_deciding and ruling.basis is Basis.ARBITER,
    }
    return {
        "id": str(ruling.id),
        "ruled": ruling.ruled,
        "asked": asdict(ruling.request),
        "result": result_text(result, verdict.tags, verdict.game),
        "reason": shown(ruling.reason),
        "state": in_force.state_of(ruling),
        "settles": [panel for panel, is_settled in settles.items() if is_settled],
        "outdated": (is_outdated(ruling, in_force) or ruling in in_force.conflicting)
        and shown(Series(tuple(state_words(ruling, in_force)))),
    }


def rule(logbook: Logbook, asked: RulingForm) -> Json:
    seen = asked.seen
    for ruling in _sheet_of(logbook, asked).in_force.history if asked.as_referee_rules else ():
        if ruling.basis is Basis.ARBITER and ruling.withdrawal is None:
            withdraw_ruling(logbook, str(ruling.id), None, asked.arbiter, seen)
            seen = seen and [other for other in seen if other != str(ruling.id)]
    sheet = _ruled(logbook, asked, asked.as_request(), seen)
    logged, error = sheet.ruling.logged, sheet.log_error
    return {"id": logged and str(logged.id), "log_problem": error and str(error)}


def withdraw(logbook: Logbook, asked: Withdrawing) -> Json:
    withdraw_ruling(logbook, asked.ruling, asked.reason, asked.arbiter, asked.seen)
    return {}


def ruling_file(logbook: Logbook, subject: Subject) -> Json:
    """A sheet that leaves the desk has a number, so a game's ruling is logged first."""
    if subject.kind == "game":
        ruled = _ruled(logbook, subject, RulingRequest())
    else:
        ruled = reopen(logbook, subject.id)
    return _saved(ruled, "-ruling.html", ruling_page([ruled]))


def certificate(logbook: Logbook, subject: Subject) -> Json:
    ruled = _sheet_of(logbook, subject)
    text = None if ruled.adjudication is None else certificate_of(ruled.adjudication)
    if text is None:
        raise RefereeError(Message("This ruling has nothing that Z3 can certify."))
    return _saved(ruled, ".smt2", text)


def transcript(logbook: Logbook, subject: Subject) -> Json:
    judgement = logged_game(logbook, subject.kind, subject.id).proving(Prove.NONE).judged()
    return {"name": transcript_name(judgement), "text": judgement.record.text.strip() + "\n"}


def _ruled(
    logbook: Logbook, subject: Subject, request: RulingRequest, seen: Seen = None
) -> RulingSheet:
    game = logged_game(logbook, subject.kind, subject.id)
    others = partial(logged_others, logbook, subject.kind, subject.id)
    return rule_on(game, request, logbook, others, seen=seen)


def _sheet_of(logbook: Logbook, subject: Subject) -> RulingSheet:
    """Gives a ruling as it was given, or a game as it stands now."""
    if subject.kind == "ruling":
        return reopen(logbook, subject.id)
    game = logged_game(logbook, "game", subject.id)
    return preview_ruling(game, logbook, partial(logged_others, logbook, "game", subject.id))


def _saved(ruled: RulingSheet, ending: str, text: str) -> Json:
    verdict = ruled.ruling.verdict
    return {"name": file_name(verdict.file, verdict.index, ending), "text": text}


def _what_can_be_asked(heard: Adjudication | None) -> Json:
    if heard is None or heard.last is None:
        return {"players": [], "results": [(r, r) for r in ("2-0", "1-1", "0-2", "0-0", "*")]}
    rules, claim = heard.last.rules, heard.claim
    has_violation = any(o.severity is Severity.VIOLATION for o in heard.judgement.objections)
    is_choice_open = any(o.is_chosen or o.fate in _CHOICE_MATTERS for o in heard.offences)
    return {
        "players": [(player, shown(person(heard, player))) for player in rules.players],
        "results": [(token, shown(words)) for token, words in _results(heard)],
        "can_claim": rules.book.FORM is Form.PDN,
        "can_choose": is_choice_open and rules.book.remedy is not None,
        "has_certificate": has_violation or (claim is not None and claim.draw is not None),
    }


def _results(heard: Adjudication) -> list[tuple[str, Words]]:
    assert heard.last is not None
    rules = heard.last.rules
    results: list[tuple[str, Words]] = [
        (rules.scoring.token(player), Message("{player} wins", player=person(heard, player)))
        for player in rules.players
    ]
    results.append((draw_token(rules), Message("a draw")))
    if rules.scoring.winner("0-0") == BOTH_LOSE:
        results.append(("0-0", Message("both lose")))
    return [*results, ("*", Message("no result"))]


JOBS: Jobs = {
    "case": (Subject, case),
    "rule": (RulingForm, rule),
    "withdraw": (Withdrawing, withdraw),
    "ruling-file": (Subject, ruling_file),
    "certificate": (Subject, certificate),
    "transcript": (Subject, transcript),
}
