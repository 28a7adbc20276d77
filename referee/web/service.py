"""The work behind the API's routes for whole games. It runs in the workers."""

from functools import partial
from typing import Any

from referee.dispute.adjudication import Adjudication
from referee.dispute.adjudication import adjudicate as rule_on
from referee.dispute.asked import Asked
from referee.dispute.repair import find_repairs
from referee.dispute.ruling import ruling_of
from referee.log.database import Log
from referee.log.filters import Filter
from referee.log.queries import GAME_COLUMNS, Queries
from referee.log.rulings import fetch_ruling, list_rulings
from referee.model.errors import LogError
from referee.proof.solver import time_budget
from referee.web.logbook import Logbook, log_once
from referee.web.requests import (
    AdjudicateRequest,
    CheckRequest,
    GamesQuery,
    LogQuery,
    RepairRequest,
)
from referee.web.server import json_bytes
from referee.web.uploads import SOLVER_SECONDS, judge_all, judge_picked

Json = dict[str, Any]
_GAME_COLUMNS = (*GAME_COLUMNS, "result", "checked", "hash")


def check(logbook: Logbook, asked: CheckRequest, text: str | bytes) -> tuple[bytes, str | None]:
    """The verdicts as JSON, and why they could not be logged."""
    judged = judge_all(asked, text, asked.prove)
    verdicts = json_bytes([judgement.verdict().to_dict() for judgement in judged.judgements])
    try:
        if logbook.is_logging:
            logbook.write(partial(log_once, judged))
    except LogError as error:
        return verdicts, str(error)
    return verdicts, None


def adjudicate(asked: AdjudicateRequest, text: str | bytes) -> Json:
    return ruling_of(adjudication(asked, text)).to_dict()


def adjudication(asked: AdjudicateRequest, text: str | bytes) -> Adjudication:
    claim = Asked(claim=asked.claim, ply=asked.ply, move=asked.move)
    with time_budget(SOLVER_SECONDS):
        return rule_on(judge_picked(asked, text, asked.prove, asked.index), claim)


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
        return list(Queries(log).games(chosen, asked.limit, asked.offset, True, _GAME_COLUMNS))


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
