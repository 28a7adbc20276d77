"""The routes that other programs call."""

import sys
from functools import partial
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import FastAPI, Query, Request, Response

from referee.report.terminal import escape_controls
from referee.web import answers, service
from referee.web.requests import (
    AdjudicateRequest,
    CheckRequest,
    CompareRequest,
    GamesQuery,
    LogQuery,
    PlayRequest,
    RepairRequest,
    Strict,
    TournamentRequest,
    WithdrawRequest,
    describe_body,
    read_json,
    read_upload,
)
from referee.web.server import Server, json_response

LOG_ERROR_HEADER = "Referee-Log-Error"
_PROBLEMS = {
    400: "The request cannot be carried out.",
    401: "The server has a token, and the request lacks it.",
    403: "The Host or the Origin is another site.",
    404: "The log has nothing with this id.",
    413: "The body is too large.",
    503: "The log cannot be read, or the request ran too long.",
}


def _describe_route(answer: Any, *statuses: int) -> dict[str, Any]:
    """Returns the route arguments that describe its answer and its error statuses."""
    problems: dict[int, Any] = {
        status: {"model": answers.Problem, "description": _PROBLEMS[status]}
        for status in (*statuses, 401, 403, 503)
    }
    problems[422] = {"model": answers.FieldProblems, "description": "A field is wrong."}
    return {"response_model": answer, "responses": dict(sorted(problems.items()))}


def _describe_post(asked: type[Strict], answer: Any, *statuses: int) -> dict[str, Any]:
    """Returns the route arguments that describe a POST's body, answer and error statuses."""
    return _describe_route(answer, 400, 413, *statuses) | {"openapi_extra": describe_body(asked)}


def _respond_with_log_error(answer: service.LoggedAnswer) -> Response:
    """Returns the response for an answer. A log failure goes in a header, and to the terminal."""
    response = json_response(answer.body)
    if answer.error is not None:
        print(f"referee: warning: {escape_controls(answer.error)}", file=sys.stderr)
        response.headers[LOG_ERROR_HEADER] = quote(escape_controls(answer.error), safe=" /:,;'")
    return response


def add_api(app: FastAPI, server: Server) -> None:
    logbook = server.logbook.without_scratch()

    @app.post("/api/play", **_describe_post(PlayRequest, answers.PlayAnswer))
    async def play(request: Request) -> Response:
        """Rules on one move of a game in progress. Nothing is kept or logged."""
        asked = await read_json(request, PlayRequest)
        return await server.play(request, partial(service.answer_play, asked))

    @app.post("/api/check", **_describe_post(CheckRequest, list[answers.Verdict]))
    async def check(request: Request) -> Response:
        """Returns a verdict for each game. If logging fails, `Referee-Log-Error` says why."""
        asked = await read_upload(request, CheckRequest)
        return _respond_with_log_error(
            await server.run(request, partial(service.answer_check, logbook, *asked))
        )

    @app.post("/api/adjudicate", **_describe_post(AdjudicateRequest, answers.Adjudicated))
    async def adjudicate(request: Request) -> Response:
        """Returns one game's verdict with its `ruling`, which is logged as by `/api/check`."""
        asked = await read_upload(request, AdjudicateRequest)
        return _respond_with_log_error(
            await server.run(request, partial(service.answer_adjudicate, logbook, *asked))
        )

    @app.post("/api/compare", **_describe_post(CompareRequest, answers.Compared))
    async def compare(request: Request) -> Response:
        """Returns where two score sheets of one game differ, and the legal game that they give."""
        asked = await read_json(request, CompareRequest)
        return await server.answer(request, partial(service.answer_compare, asked))

    @app.post("/api/repair", **_describe_post(RepairRequest, answers.Repaired))
    async def repair(request: Request) -> Response:
        """Returns one game's verdict with the fewest corrections that make it legal."""
        asked = await read_upload(request, RepairRequest)
        return await server.answer(request, partial(service.answer_repair, *asked))

    @app.post("/api/tournament", **_describe_post(TournamentRequest, list[answers.Event]))
    async def tournament(request: Request) -> Response:
        """Returns each event's standings and findings. Logged rulings count; nothing is logged."""
        asked = await read_upload(request, TournamentRequest)
        return await server.answer(request, partial(service.answer_tournament, logbook, *asked))

    @app.get("/api/log/games", **_describe_route(list[answers.LoggedGame]))
    async def logged_games(request: Request, asked: Annotated[GamesQuery, Query()]) -> Response:
        """Lists logged games with their newest verdicts, the latest first."""
        return await server.answer(request, partial(service.list_games, logbook, asked))

    @app.get("/api/log/games/{verdict}", **_describe_route(answers.Verdict, 404))
    async def logged_verdict(request: Request, verdict: int) -> Response:
        """Returns one logged verdict in full."""
        return await server.answer(request, partial(service.fetch_logged_verdict, logbook, verdict))

    @app.get("/api/log/rulings", **_describe_route(list[answers.LoggedRuling]))
    async def logged_rulings(request: Request, asked: Annotated[LogQuery, Query()]) -> Response:
        """Lists logged rulings, the latest first."""
        return await server.answer(request, partial(service.list_rulings, logbook, asked))

    @app.get("/api/log/rulings/{ruling}", **_describe_route(answers.Adjudicated, 404))
    async def logged_ruling(request: Request, ruling: int) -> Response:
        """Returns one ruling, as it was given."""
        return await server.answer(request, partial(service.fetch_logged_ruling, logbook, ruling))

    @app.post(
        "/api/log/rulings/{ruling}/withdraw",
        **_describe_post(WithdrawRequest, answers.Adjudicated, 404),
    )
    async def withdraw(request: Request, ruling: int) -> Response:
        """Takes a ruling back. It stays in the log, marked as withdrawn."""
        asked = await read_json(request, WithdrawRequest)
        return await server.answer(
            request, partial(service.answer_withdraw, logbook, ruling, asked)
        )
