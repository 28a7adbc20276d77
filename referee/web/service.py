"""The work behind each API route. A function here calls one operation, and returns its JSON."""

from typing import Any, NamedTuple

from referee.judging.submissions import pick_game
from referee.log.logbook import Logbook
from referee.log.queries import GAME_COLUMNS, Filter, Page, Queries
from referee.model.errors import LogError
from referee.notation.files.sources import TextInput
from referee.operations import log as listing
from referee.operations.adjudicate import reopen_ruling, rule_on_game_at, withdraw_ruling
from referee.operations.compare import compare_games
from referee.operations.play import try_move
from referee.operations.repair import repair_game
from referee.operations.tournament import score_upload
from referee.operations.upload import check_upload
from referee.play.game import Game
from referee.web.requests import (
    AdjudicateRequest,
    CheckRequest,
    CompareRequest,
    GamesQuery,
    LogQuery,
    PlayRequest,
    RepairRequest,
    TournamentRequest,
    WithdrawRequest,
)
from referee.web.server import json_bytes, within_a_request

Json = dict[str, Any]
LISTED_COLUMNS = (*GAME_COLUMNS, "result", "checked", "hash")


class LoggedAnswer(NamedTuple):
    """An answer as JSON, with the error that kept it out of the log, if there was one."""

    body: bytes
    error: LogError | None


def answer_play(asked: PlayRequest) -> Json:
    game = Game(asked.game, asked.position, asked.options, asked.players, asked.tags)
    finding = try_move(game, asked.moves, asked.move)
    outcome = game.outcome(asked.claim_draw)
    return {
        "accepted": finding is None,
        "finding": finding and finding.to_dict(),
        "position": game.position,
        "turn": game.turn,
        "moves": game.moves,
        "legal_moves": game.legal_moves,
        "outcome": outcome and outcome.to_dict(),
        "transcript": game.transcript(),
    }


def answer_check(logbook: Logbook, asked: CheckRequest, text: str | bytes) -> LoggedAnswer:
    with within_a_request():
        judgements, receipt = check_upload(TextInput(text), asked.settings(asked.prove), logbook)
    verdicts = [judgement.verdict().to_dict() for judgement in judgements]
    return LoggedAnswer(json_bytes(verdicts), receipt.error)


def answer_adjudicate(
    logbook: Logbook, asked: AdjudicateRequest, text: str | bytes
) -> LoggedAnswer:
    request, settings = asked.as_request(), asked.settings(asked.prove)
    with within_a_request():
        ruled = rule_on_game_at(TextInput(text), asked.index, settings, request, logbook)
    return LoggedAnswer(json_bytes(ruled.ruling.to_dict()), ruled.log_error)


def answer_compare(asked: CompareRequest) -> Json:
    a = pick_game(TextInput(asked.a), asked.index, asked.settings())
    b = pick_game(TextInput(asked.b), asked.index_b or asked.index, asked.settings())
    found = compare_games(a, b, asked.timeout).comparison
    return found.to_dict() | {"text": found.text}


def answer_repair(asked: RepairRequest, text: str | bytes) -> Json:
    game = pick_game(TextInput(text), asked.index, asked.settings())
    _, found = repair_game(game, asked.timeout, asked.limit)
    repairs = [repair.to_dict() | {"text": repair.text} for repair in found.repairs]
    return found.to_dict() | {"repairs": repairs}


def answer_tournament(logbook: Logbook, asked: TournamentRequest, text: str | bytes) -> list[Json]:
    settings, regulations = asked.settings(asked.prove), asked.regulations()
    with within_a_request():
        events = score_upload(TextInput(text), settings, regulations, asked.deck(), logbook)
    return [event.to_dict() for event in events]


def list_games(logbook: Logbook, asked: GamesQuery) -> list[Json]:
    page = Page(asked.limit, asked.offset, is_latest_first=True)
    chosen = Filter(player=asked.player, event=asked.event, status=asked.status, rule=asked.rule)
    return [
        row
        for log in logbook.main_log()
        for row, _ in listing.list_logged_games(Queries(log), chosen, page, LISTED_COLUMNS)
    ]


def fetch_logged_verdict(logbook: Logbook, verdict_id: int) -> Json:
    with logbook.opened(str(max(0, verdict_id))) as (log, number):
        return Queries(log).verdict(number)[0].to_dict()


def list_rulings(logbook: Logbook, asked: LogQuery) -> list[Json]:
    page = Page(asked.limit, asked.offset, is_latest_first=True)
    return [
        row
        for log in logbook.main_log()
        for row, _ in listing.list_logged_rulings(log, asked.player, asked.event, page=page)
    ]


def fetch_logged_ruling(logbook: Logbook, ruling_id: int) -> Json:
    return reopen_ruling(logbook, str(max(0, ruling_id))).ruling.to_dict()


def answer_withdraw(logbook: Logbook, ruling_id: int, asked: WithdrawRequest) -> Json:
    sheet = withdraw_ruling(logbook, str(max(0, ruling_id)), asked.reason, asked.arbiter)
    return sheet.ruling.to_dict()
