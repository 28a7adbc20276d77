"""The routes."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import FastAPI, Query, Request
from fastapi.responses import HTMLResponse, JSONResponse

from referee.log.filters import Filter
from referee.model.errors import LogError, RefereeError
from referee.report.html import page_closing, page_opening, viewer_script
from referee.report.ruling_sheet import ruling_view
from referee.rules.catalogue import game_ids
from referee.version import VERSION
from referee.web.guard import Guard
from referee.web.requests import AdjudicateRequest, CheckRequest, described, read_request
from referee.web.service import Service

Result = TypeVar("Result")
Json = dict[str, Any]
# Each thread keeps solvers of its own, so there are only a few.
_THREADS = 4


def create_app(log: Path, is_logging: bool = True) -> FastAPI:
    # FastAPI's own documentation pages load scripts from another site.
    app = FastAPI(title="Referee", version=VERSION, docs_url=None, redoc_url=None)
    app.add_middleware(Guard)
    service = Service(log, is_logging)
    threads = ThreadPoolExecutor(_THREADS)

    async def in_thread(work: Callable[[], Result]) -> Result:
        return await asyncio.wrap_future(threads.submit(work))

    @app.exception_handler(RefereeError)
    def refuse(_: Request, error: RefereeError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 503 if isinstance(error, LogError) else 400)

    @app.get("/", include_in_schema=False)
    def page() -> HTMLResponse:
        return HTMLResponse(_page())

    @app.post("/api/check", openapi_extra=described(CheckRequest))
    async def check(request: Request) -> list[Json]:
        """A verdict for each game, as `referee check --format jsonl` gives it."""
        asked = await read_request(request, CheckRequest)
        return await in_thread(lambda: service.check(*asked))

    @app.post("/api/adjudicate", openapi_extra=described(AdjudicateRequest))
    async def adjudicate(request: Request) -> Json:
        """One game's verdict with its `ruling`, as `referee adjudicate --format jsonl` gives it."""
        asked = await read_request(request, AdjudicateRequest)
        return await in_thread(lambda: service.adjudicate(*asked).to_dict())

    @app.get("/api/log/games")
    def logged_games(
        player: str | None = None,
        event: str | None = None,
        status: str | None = None,
        rule: str | None = None,
        limit: Annotated[int, Query(ge=1, le=1000)] = 100,
        offset: Annotated[int, Query(ge=0)] = 0,
    ) -> list[Json]:
        """Logged games with their newest verdicts, the latest first."""
        if not log.exists():
            return []
        with service.queries() as queries:
            chosen = Filter(player, event, status, rule)
            return list(queries.games(chosen, limit, offset, is_latest_first=True))

    @app.get("/api/log/games/{verdict}")
    def logged_verdict(verdict: int) -> Json:
        """One logged verdict in full."""
        with service.queries() as queries:
            return queries.verdict(verdict)[0].to_dict()

    @app.post("/page/ruling", include_in_schema=False)
    async def drawn_ruling(request: Request) -> Json:
        asked = await read_request(request, AdjudicateRequest)
        return await in_thread(lambda: ruling_view(service.adjudicate(*asked)))

    @app.get("/page/logged/{verdict}", include_in_schema=False)
    async def drawn_logged(verdict: int) -> Json:
        return await in_thread(lambda: ruling_view(service.adjudicate_logged(verdict)))

    return app


def _page() -> str:
    templates = Path(__file__).with_name("templates")
    script = viewer_script() + (templates / "page.js").read_text("utf-8")
    games = "".join(f"<option>{game}</option>" for game in game_ids())
    body = (templates / "page.html").read_text("utf-8").replace("<!-- games -->", games)
    return page_opening("Referee", script, may_fetch=True) + body + page_closing(script)
