"""The work behind the API's routes for whole games. It runs in the workers."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from referee.dispute.adjudication import adjudicate as rule_on
from referee.dispute.compare import compare_sheets
from referee.dispute.issuing import ruling_of
from referee.dispute.repair import find_repairs
from referee.log.database import Log
from referee.log.filters import Filter
from referee.log.kept_rulings import keep_ruling
from referee.log.queries import GAME_COLUMNS, Queries
from referee.log.rulings import fetch_ruling, list_rulings
from referee.model.errors import LogError
from referee.proof.solver import time_budget
from referee.web.logbook import Logbook, log_once
from referee.web.requests import (
    AdjudicateRequest,
    CheckRequest,
    CompareRequest,
    GamesQuery,
    LogQuery,
    RepairRequest,
)
from referee.web.server import json_bytes
from referee.web.uploads import SOLVER_SECONDS, judge_all, judge_picked

Json = dict[str, Any]
LISTED_COLUMNS = (*GAME_COLUMNS, "result", "checked", "hash")


class Logged(NamedTuple):
    """An answer as JSON, and why it could not be logged."""

    body: bytes
    problem: str | None = None


def check(logbook: Logbook, asked: CheckRequest, text: str | bytes) -> Logged:
    judged = judge_all(asked, text, asked.prove)
    verdicts = [judgement.verdict().to_dict() for judgement in judged.judgements]
    return _logged(logbook, verdicts, partial(log_once, judged))


def adjudicate(logbook: Logbook, asked: AdjudicateRequest, text: str | bytes) -> Logged:
    decisions = asked.as_asked()
    with time_budget(SOLVER_SECONDS):
        case = rule_on(judge_picked(asked, text, asked.prove, asked.index), decisions)
    return _logged(logbook, ruling_of(case).to_dict(), partial(keep_ruling, case=case))


def _logged(logbook: Logbook, answer: object, writer: Callable[[Log], int]) -> Logged:
    try:
        if logbook.is_logging:
            logbook.write(writer)
    except LogError as error:
        return Logged(json_bytes(answer), str(error))
    return Logged(json_bytes(answer))


def compare(asked: CompareRequest) -> Json:
    with time_budget(SOLVER_SECONDS + asked.timeout):
        a = judge_picked(asked, asked.a, "violations", asked.index)
        b = judge_picked(asked, asked.b, "violations", asked.index_b or asked.index)
        found = compare_sheets(a, b, asked.timeout)
    return found.to_dict() | {"text": found.text}


def repair(asked: RepairRequest, text: str | bytes) -> Json:
    with time_budget(SOLVER_SECONDS + asked.timeout):
        judgement = judge_picked(asked, text, "violations", asked.index)
        found = find_repairs(judgement, asked.timeout, asked.limit)
    repairs = [repair.to_dict() | {"text": repair.text} for repair in found.repairs]
    return found.to_dict() | {"repairs": repairs}


def logged_games(logbook: Logbook, asked: GamesQuery) -> list[Json]:
    if not logbook.path.exists():
        return []
    chosen = Filter(player=asked.player, event=asked.event, status=asked.status, rule=asked.rule)
    with Log(logbook.path, create=False) as log:
        return list(Queries(log).games(chosen, asked.limit, asked.offset, True, LISTED_COLUMNS))


def logged_verdict(logbook: Logbook, verdict_id: int) -> Json:
    with logbook.opened(str(max(0, verdict_id))) as (log, number):
        return Queries(log).verdict(number)[0].to_dict()


def logged_rulings(logbook: Logbook, asked: LogQuery) -> list[Json]:
    if not logbook.path.exists():
        return []
    with Log(logbook.path, create=False) as log:
        page = asked.limit, asked.offset
        return list(list_rulings(log, asked.player, asked.event, *page, is_latest_first=True))


def logged_ruling(logbook: Logbook, ruling_id: int) -> Json:
    with logbook.opened(str(max(0, ruling_id))) as (log, number):
        ruled: Json = fetch_ruling(log, number)["verdict"]
        return ruled
