"""One game's ruling: to show, to add to, and to save."""

from functools import partial
from typing import Any

from attrs import asdict

from referee.dispute.adjudication import Adjudication, adjudicate
from referee.dispute.asked import Asked
from referee.dispute.certificate import case_certificate
from referee.dispute.decisions import person
from referee.games.scoring import BOTH_LOSE
from referee.log.kept_rulings import keep_ruling
from referee.log.queries import Queries
from referee.log.rows import text_key
from referee.log.rulings import fetch_ruling
from referee.model.errors import RefereeError
from referee.model.kinds import Fate, Form, Severity
from referee.model.messages import Message, Words, shown
from referee.report.ruling_sheet import Given, ruling_page, ruling_view
from referee.web.desk import asks
from referee.web.desk.listing import rulings_on
from referee.web.desk.subjects import file_name, given_of, judgement_of
from referee.web.logbook import Logbook, is_logged

Json = dict[str, Any]
_CHOICE_MATTERS = (Fate.OPEN, Fate.TAKEN_BACK, Fate.FORFEITS)


def case(logbook: Logbook, subject: asks.Subject) -> Json:
    ruled = given_of(logbook, subject)
    verdict, asked = ruled.ruling.verdict, asdict(Asked())
    time = caveat = None
    with logbook.opened(subject.id) as (log, number):
        if subject.kind == "ruling":
            row = fetch_ruling(log, number)
            time, asked = row["ruled"], asked | row["details"].get("asked", {})
        else:
            logged, _ = Queries(log).verdict(number)
            if (logged.status, logged.plies) != (verdict.status, verdict.plies):
                caveat = Message(
                    "This is today's verdict. The logged one, by referee {version}, differs.",
                    version=logged.version,
                )
    if ruled.case is None:
        caveat = Message("This is the ruling as it was given. Today's would differ.")
    others = rulings_on(logbook, text_key(ruled.record.text).hex(), verdict.game)
    desk = {
        "asked": asked,
        "ruled": time,
        "is_logged": is_logged(subject.id),
        "caveat": caveat and shown(caveat),
        "rulings": [r for r in others if (subject.kind, subject.id) != ("ruling", r["id"])],
    }
    return {"view": ruling_view(ruled), "desk": desk | _what_can_be_asked(ruled.case)}


def rule(logbook: Logbook, asked: asks.Ruling) -> Json:
    heard = adjudicate(judgement_of(logbook, asked), asked.as_asked())
    kept = logbook.keep(partial(keep_ruling, case=heard))
    return {"id": kept.reference, "log_problem": kept.problem}


def ruling_file(logbook: Logbook, subject: asks.Subject) -> Json:
    ruled = given_of(logbook, subject)
    return _saved(ruled, "-ruling.html", ruling_page([ruled]))


def certificate(logbook: Logbook, subject: asks.Subject) -> Json:
    ruled = given_of(logbook, subject)
    text = None if ruled.case is None else case_certificate(ruled.case)
    if text is None:
        raise RefereeError(Message("This ruling has nothing that Z3 can certify."))
    return _saved(ruled, ".smt2", text)


def transcript(logbook: Logbook, subject: asks.Subject) -> Json:
    judgement = judgement_of(logbook, subject)
    is_list = judgement.book is not None and judgement.book.FORM is Form.MOVE_LIST
    name = file_name(judgement.file, judgement.record.index, ".txt" if is_list else ".pdn")
    return {"name": name, "text": judgement.record.text.strip() + "\n"}


def _saved(ruled: Given, ending: str, text: str) -> Json:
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
