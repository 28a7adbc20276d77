"""The desk's jobs on one game's rulings: showing, giving, withdrawing and downloading them."""

from functools import partial
from typing import Any, Literal

from attrs import asdict
from pydantic import Field

from referee.games.scoring import BOTH_LOSE
from referee.log.logbook import Logbook, is_logged
from referee.log.queries import Queries
from referee.model.errors import RefereeError, StalePage
from referee.model.kinds import Basis, Fate, Form, Prove, Severity
from referee.model.messages import Message, Series, Words, shown
from referee.model.verdict import Verdict
from referee.operations.adjudicate import (
    Seen,
    give_ruling,
    preview_ruling,
    reopen_ruling,
    require_as_seen,
    rule_on,
    withdraw_ruling,
)
from referee.operations.log import fetch_logged_game, fetch_other_games, verdict_of
from referee.operations.replacing import replaced_words
from referee.operations.upload import GAMES
from referee.report.html.views import result_text
from referee.report.ruling_sheet import RulingSheet, ruling_page, ruling_view
from referee.rulings.adjudication import Adjudication, draw_token
from referee.rulings.certificate import certify_ruling
from referee.rulings.history import describe_state, is_outdated
from referee.rulings.in_force import GivenRuling, InForce
from referee.rulings.profiles import built_in_book
from referee.rulings.request import RulingRequest
from referee.rulings.wording import name_player
from referee.web.desk import Jobs
from referee.web.desk.downloads import file_name, transcript_name
from referee.web.desk.succession import (
    predecessors_of,
    records_for,
    successor_of,
    unmatched_in_file,
)
from referee.web.requests import Decisions, Posted

Json = dict[str, Any]
_CHOICE_MATTERS = (Fate.OPEN, Fate.TAKEN_BACK, Fate.FORFEITS)


class Subject(Posted):
    """A request that names a logged verdict or a ruling."""

    kind: Literal["game", "ruling"]
    id: str


class ViewRequest(Subject):
    """A request to show a subject. `records` are verdicts proposed to take the ruling."""

    records: list[str] = Field([], max_length=GAMES)


class ActionRequest(Subject):
    """A request to act on a subject. `seen` has the ids of the page's unwithdrawn rulings."""

    seen: list[str] | None = None


class RulingForm(ActionRequest, Decisions):
    """A request for a ruling. `as_referee_rules` first withdraws the arbiter's decisions."""

    as_referee_rules: bool = False


class WithdrawalForm(Posted):
    ruling: str
    reason: str | None = None
    arbiter: str | None = None
    seen: list[str] | None = None


class GivingForm(Posted):
    """A request to give a ruling to another record. `seen` has that record's rulings."""

    ruling: str
    record: str
    arbiter: str | None = None
    seen: list[str]


def show_case(logbook: Logbook, subject: ViewRequest) -> Json:
    """Returns what a game's screen shows: its ruling, its other rulings, and what can be asked."""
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
    desk = _describe_succession(logbook, subject, in_force) | {
        "is_logged": is_logged(subject.id),
        "caveat": caveat and shown(caveat),
        "rulings": [
            _describe_ruling(ruling, in_force, verdict) for ruling in reversed(in_force.history)
        ],
    }
    return {"view": ruling_view(ruled), "desk": desk | _describe_forms(ruled.adjudication)}


def _describe_succession(logbook: Logbook, subject: ViewRequest, in_force: InForce) -> Json:
    """Says what replaced the record and what it replaced, and where a stray ruling can go."""
    game, records, unmatched = verdict_of(logbook, subject.kind, subject.id), None, []
    successor = game and successor_of(logbook, game, in_force.text_hash)
    earlier = predecessors_of(logbook, game) if game else []
    if game and earlier and not successor:
        location = fetch_logged_game(logbook, "game", game).location
        unmatched = unmatched_in_file(logbook, location, in_force)
    for ruling in in_force.history if subject.kind == "ruling" else ():
        is_stray = ruling in in_force.unmatched or (subject.records and not ruling.withdrawal)
        if str(ruling.id) == subject.id and is_stray:
            records = records_for(logbook, ruling, subject.records)
    return {
        "game": successor["game"] if successor else game,
        "successor": successor,
        "earlier": earlier,
        "unmatched": unmatched,
        "records": records,
    }


def _describe_ruling(ruling: GivenRuling, in_force: InForce, verdict: Verdict) -> Json:
    """Describes a ruling for a game's list. `settles` names the panels that can withdraw it."""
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
        "summary": shown(ruling.summary),
        "state": in_force.state_of(ruling),
        "settles": [panel for panel, is_settled in settles.items() if is_settled],
        "outdated": (is_outdated(ruling, in_force) or ruling in in_force.conflicting)
        and shown(Series(tuple(describe_state(ruling, in_force)))),
    }


def submit_ruling(logbook: Logbook, asked: RulingForm) -> Json:
    """Gives and logs the ruling that the form asks for, and returns its id."""
    _require_current(logbook, asked)
    seen = asked.seen
    if asked.as_referee_rules:
        in_force = _sheet_of(logbook, asked).in_force
        require_as_seen(in_force, seen)
        for ruling in in_force.history:
            if ruling.basis is Basis.ARBITER and ruling.withdrawal is None:
                withdraw_ruling(logbook, str(ruling.id), None, _require_name(asked.arbiter), seen)
                seen = seen and [other for other in seen if other != str(ruling.id)]
    return _receipt(_rule_on_subject(logbook, asked, asked.as_request(), seen))


def submit_withdrawal(logbook: Logbook, asked: WithdrawalForm) -> Json:
    withdraw_ruling(logbook, asked.ruling, asked.reason, _require_name(asked.arbiter), asked.seen)
    return {}


def give_to_record(logbook: Logbook, asked: GivingForm) -> Json:
    """Moves a ruling to another record, and returns the id of the new ruling."""
    _require_current(logbook, Subject(kind="game", id=asked.record))
    game = fetch_logged_game(logbook, "game", asked.record)
    others, arbiter = (
        partial(fetch_other_games, logbook, "game", asked.record),
        _require_name(asked.arbiter),
    )
    return _receipt(give_ruling(logbook, asked.ruling, game, others, arbiter, asked.seen))


def ruling_to_print(logbook: Logbook, subject: ActionRequest) -> Json:
    """Returns the id of the ruling to print. A game that has no ruling is given one."""
    return _receipt(_sheet_to_print(logbook, subject))


def download_ruling(logbook: Logbook, subject: ActionRequest) -> Json:
    """Returns the name and the HTML of the ruling to download."""
    ruled = _sheet_to_print(logbook, subject)
    return _describe_download(ruled, "-ruling.html", ruling_page([ruled]))


def _sheet_to_print(logbook: Logbook, subject: ActionRequest) -> RulingSheet:
    """Returns the ruling on show, or the one in force on the game on show.

    A sheet that leaves the desk has a number, so a game that has no ruling gets one.
    """
    sheet = _sheet_of(logbook, subject)
    in_force = sheet.in_force
    require_as_seen(in_force, subject.seen)
    if subject.kind == "ruling":
        return sheet
    _require_current(logbook, subject)
    on_show = in_force.text_hash, sheet.ruling.verdict.game
    plain = [
        ruling
        for ruling in in_force.history
        if not ruling.request.bears_on_result and not is_outdated(ruling, in_force)
        if (ruling.profile.text_hash, ruling.game_id) == on_show
    ]
    if logged := in_force.rulings or plain:
        return reopen_ruling(logbook, str(logged[-1].id))
    return _rule_on_subject(logbook, subject, RulingRequest(), subject.seen)


def _require_current(logbook: Logbook, subject: Subject) -> None:
    """Checks that no other text has replaced the subject's record, or raises `StalePage`."""
    game = verdict_of(logbook, subject.kind, subject.id)
    successor = game and successor_of(logbook, game)
    if successor and successor["is_gone"]:
        raise StalePage(replaced_words())


def _require_name(arbiter: str | None) -> str:
    """Returns the arbiter's name for a withdrawal. Raises `RefereeError` if there is none."""
    if name := (arbiter or "").strip():
        return name
    raise RefereeError(Message("A withdrawal needs the name of the arbiter who makes it."))


def _receipt(sheet: RulingSheet) -> Json:
    """Returns a ruling's id, and the reason if it could not be logged."""
    logged, error = sheet.ruling.logged, sheet.log_error
    return {"id": logged and str(logged.id), "log_problem": error and str(error)}


def download_certificate(logbook: Logbook, subject: Subject) -> Json:
    """Returns the name and the text of a ruling's certificate, or raises `RefereeError`."""
    ruled = _sheet_of(logbook, subject)
    text = None if ruled.adjudication is None else certify_ruling(ruled.adjudication)
    if text is None:
        raise RefereeError(Message("This ruling has nothing that Z3 can certify."))
    return _describe_download(ruled, ".smt2", text)


def download_transcript(logbook: Logbook, subject: Subject) -> Json:
    """Returns the name and the text of the subject's transcript, to download."""
    judgement = fetch_logged_game(logbook, subject.kind, subject.id).proving(Prove.NONE).judged()
    return {"name": transcript_name(judgement), "text": judgement.record.text.strip() + "\n"}


def _rule_on_subject(
    logbook: Logbook, subject: Subject, request: RulingRequest, seen: Seen = None
) -> RulingSheet:
    game = fetch_logged_game(logbook, subject.kind, subject.id)
    others = partial(fetch_other_games, logbook, subject.kind, subject.id)
    return rule_on(game, request, logbook, others, seen=seen)


def _sheet_of(logbook: Logbook, subject: Subject) -> RulingSheet:
    """Returns a ruling as it was given, or a game as it stands now."""
    if subject.kind == "ruling":
        return reopen_ruling(logbook, subject.id)
    game = fetch_logged_game(logbook, "game", subject.id)
    return preview_ruling(game, logbook, partial(fetch_other_games, logbook, "game", subject.id))


def _describe_download(ruled: RulingSheet, ending: str, text: str) -> Json:
    verdict = ruled.ruling.verdict
    return {"name": file_name(verdict.file, verdict.index, ending), "text": text}


def _describe_forms(heard: Adjudication | None) -> Json:
    """Returns the players and results that the forms offer, and which forms apply to the game."""
    if heard is None or heard.last is None:
        return {"players": [], "results": [(r, r) for r in ("2-0", "1-1", "0-2", "0-0", "*")]}
    rules, claim = heard.last.rules, heard.claim
    has_violation = any(o.severity is Severity.VIOLATION for o in heard.judgement.objections)
    is_choice_open = any(o.is_chosen or o.fate in _CHOICE_MATTERS for o in heard.offences)
    return {
        "players": [(player, shown(name_player(heard, player))) for player in rules.players],
        "results": [(token, shown(words)) for token, words in _results(heard)],
        "can_claim": rules.book.FORM is Form.PDN,
        "can_choose": is_choice_open and rules.book.remedy is not None,
        "has_certificate": has_violation or (claim is not None and claim.draw is not None),
    }


def _results(heard: Adjudication) -> list[tuple[str, Words]]:
    """Returns each result that an arbiter can give, as it is written and in words."""
    assert heard.last is not None
    rules = heard.last.rules
    results: list[tuple[str, Words]] = [
        (rules.scoring.token(player), Message("{player} wins", player=name_player(heard, player)))
        for player in rules.players
    ]
    results.append((draw_token(rules), Message("a draw")))
    if rules.scoring.winner("0-0") == BOTH_LOSE:
        results.append(("0-0", Message("both lose")))
    return [*results, ("*", Message("no result"))]


JOBS: Jobs = {
    "case": (ViewRequest, show_case),
    "rule": (RulingForm, submit_ruling),
    "withdraw": (WithdrawalForm, submit_withdrawal),
    "give": (GivingForm, give_to_record),
    "ruling-to-print": (ActionRequest, ruling_to_print),
    "ruling-file": (ActionRequest, download_ruling),
    "certificate": (Subject, download_certificate),
    "transcript": (Subject, download_transcript),
}
