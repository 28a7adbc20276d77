"""One game's ruling: to show, to add to, and to save."""

from typing import Any, Literal

from attrs import asdict

from referee.games.scoring import BOTH_LOSE
from referee.log.logbook import Logbook, is_logged
from referee.log.queries import Queries
from referee.log.rows import text_key
from referee.log.rulings import fetch_ruling, rulings_on
from referee.model.errors import RefereeError
from referee.model.kinds import Fate, Form, Prove, Severity
from referee.model.messages import Message, Words, shown
from referee.operations.adjudicate import reopen, rule_on
from referee.operations.log import logged_game
from referee.report.ruling_sheet import RulingSheet, ruling_page, ruling_view
from referee.rulings.adjudication import Adjudication
from referee.rulings.certificate import certificate_of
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


class Ruling(Subject, Decisions):
    pass


def case(logbook: Logbook, subject: Subject) -> Json:
    ruled = _sheet_of(logbook, subject)
    verdict, asked = ruled.ruling.verdict, asdict(RulingRequest())
    time = caveat = None
    with logbook.opened(subject.id) as (log, number):
        if subject.kind == "ruling":
            kept = fetch_ruling(log, number)
            time, asked = kept.ruled, asdict(kept.request)
        else:
            logged, _ = Queries(log).verdict(number)
            if (logged.status, logged.plies) != (verdict.status, verdict.plies):
                caveat = Message(
                    "This is today's verdict. The logged one, by referee {version}, differs.",
                    version=logged.version,
                )
    if ruled.adjudication is None:
        caveat = Message("This is the ruling as it was given. Today's would differ.")
    others = [
        row | {"id": f"{start}{row['id']}"}
        for log, start in logbook.logs()
        for row in rulings_on(log, text_key(ruled.record.text), verdict.game)
    ]
    desk = {
        "asked": asked,
        "ruled": time,
        "is_logged": is_logged(subject.id),
        "caveat": caveat and shown(caveat),
        "rulings": [r for r in others if (subject.kind, subject.id) != ("ruling", r["id"])],
    }
    return {"view": ruling_view(ruled), "desk": desk | _what_can_be_asked(ruled.adjudication)}


def rule(logbook: Logbook, asked: Ruling) -> Json:
    game = logged_game(logbook, asked.kind, asked.id)
    reference, error = rule_on(game, asked.as_request(), logbook).receipt
    return {"id": reference, "log_problem": error and str(error)}


def ruling_file(logbook: Logbook, subject: Subject) -> Json:
    ruled = _sheet_of(logbook, subject)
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


def _sheet_of(logbook: Logbook, subject: Subject) -> RulingSheet:
    """A ruling as it was given; for a game, the ruling when nothing is asked."""
    if subject.kind == "game":
        game = logged_game(logbook, "game", subject.id)
        return rule_on(game, RulingRequest(), Logbook(None)).sheet
    with logbook.opened(subject.id) as (log, number):
        return reopen(fetch_ruling(log, number))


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
    results.append((rules.scoring.token(None), Message("a draw")))
    if rules.scoring.winner("0-0") == BOTH_LOSE:
        results.append(("0-0", Message("both lose")))
    return [*results, ("*", Message("no result"))]


JOBS: Jobs = {
    "case": (Subject, case),
    "rule": (Ruling, rule),
    "ruling-file": (Subject, ruling_file),
    "certificate": (Subject, certificate),
    "transcript": (Subject, transcript),
}
