"""Builds the web application: the desk's page and the API, both behind `Guard`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from socket import socket

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

from referee.model.errors import LogError, NotLogged, RefereeError, StalePage
from referee.model.language import in_language
from referee.model.messages import shown
from referee.version import VERSION
from referee.web.access import Access
from referee.web.api import add_api
from referee.web.guard import HEALTH_PATH, Guard
from referee.web.page import add_page
from referee.web.requests import language_in
from referee.web.server import Server
from referee.web.workers import Unavailable

_LAST_REQUEST_SECONDS = 5
_STATUSES = {NotLogged: 404, StalePage: 409, LogError: 503, Unavailable: 503}


def create_app(log: Path, is_logging: bool, language: str | None, access: Access) -> FastAPI:
    """Returns the application. With no `language`, the page takes the browser's."""
    server = Server(log, is_logging)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        try:
            yield
        finally:
            server.close()

    # FastAPI's own documentation pages load scripts from another site.
    app = FastAPI(
        title="Referee", version=VERSION, docs_url=None, redoc_url=None, lifespan=lifespan
    )
    app.add_middleware(Guard, access=access)
    app.state.server = server

    @app.exception_handler(RefereeError)
    async def refuse(request: Request, error: RefereeError) -> JSONResponse:
        with in_language(language_in(request)):
            return JSONResponse({"detail": shown(error.words)}, _STATUSES.get(type(error), 400))

    @app.get(HEALTH_PATH)
    async def health() -> dict[str, str]:
        """Says that the server is up. It is the only route that never needs the token."""
        return {"status": "ok"}

    add_api(app, server)
    add_page(app, server, language)
    return app


class Listener(uvicorn.Server):
    """The HTTP server that runs the application."""

    def __init__(self, app: FastAPI) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                log_level="warning",
                server_header=False,
                timeout_graceful_shutdown=_LAST_REQUEST_SECONDS,
            )
        )
        self._server: Server = app.state.server

    async def shutdown(self, sockets: list[socket] | None = None) -> None:
        """Stops the workers and then the server, so that no slow request has to be waited for."""
        self._server.close()
        await super().shutdown(sockets)
