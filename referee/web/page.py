"""The page, and the routes that only it calls."""

from functools import partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse

from referee.dispute.adjudication import adjudicate
from referee.log.queries import Queries
from referee.report.html import page_closing, page_opening
from referee.report.ruling_sheet import given, ruling_view
from referee.report.scripts import bundle
from referee.rules.catalogue import game_ids
from referee.web import service
from referee.web.logbook import Logbook
from referee.web.requests import AdjudicateRequest, read_upload
from referee.web.server import Server


def add_page(app: FastAPI, server: Server) -> None:
    @app.get("/", include_in_schema=False)
    def page() -> HTMLResponse:
        return HTMLResponse(_page())

    @app.post("/page/ruling", include_in_schema=False)
    async def drawn_ruling(request: Request) -> Response:
        asked = await read_upload(request, AdjudicateRequest)
        return await server.answer(request, partial(_ruling, *asked))

    @app.get("/page/logged/{verdict}", include_in_schema=False)
    async def drawn_logged(request: Request, verdict: int) -> Response:
        return await server.answer(request, partial(_logged, server.logbook, verdict))


def _ruling(asked: AdjudicateRequest, text: str | bytes) -> dict[str, Any]:
    return ruling_view(given(service.adjudication(asked, text)))


def _logged(logbook: Logbook, verdict: int) -> dict[str, Any]:
    with logbook.opened(str(max(0, verdict))) as (log, number):
        return ruling_view(given(adjudicate(Queries(log).judged_again(number, "violations"))))


def _page() -> str:
    templates = Path(__file__).with_name("templates")
    script = bundle(templates / "page.js")
    games = "".join(f"<option>{game}</option>" for game in game_ids())
    body = (templates / "page.html").read_text("utf-8").replace("<!-- games -->", games)
    return page_opening("Referee", script, may_fetch=True) + body + page_closing(script)
