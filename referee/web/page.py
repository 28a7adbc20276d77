"""The desk's page and its own routes. They all take POST, so that `Guard` sees an Origin."""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse

from referee.log.logbook import Logbook
from referee.model.language import LANGUAGES, in_language, language_of, preferred_language
from referee.model.messages import Message, shown
from referee.report.html.page import TEMPLATES, bundle_scripts, page_closing, page_opening
from referee.web.desk import entering, listing, mending, rulings, tournaments
from referee.web.guard import BODY_BYTES
from referee.web.requests import Model, read_json, read_upload
from referee.web.server import Server

_TEMPLATES = Path(__file__).with_name("templates")
_STYLE_SHEETS = (TEMPLATES / "tournament.css", *sorted(_TEMPLATES.glob("*.css")))
_LANGUAGE_COOKIE = "referee-lang"


def add_page(app: FastAPI, server: Server, language: str | None) -> None:
    @app.get("/", include_in_schema=False)
    def page(request: Request) -> HTMLResponse:
        chosen = language_of(request.cookies.get(_LANGUAGE_COOKIE, "")) or language
        preferred = preferred_language(request.headers.get("accept-language", ""))
        return HTMLResponse(_page(chosen or preferred))

    @app.post("/page/open", include_in_schema=False)
    async def open_file(request: Request) -> Response:
        asked = await read_upload(request, listing.OpenRequest)
        return await server.answer(request, partial(listing.open_file, server.logbook, *asked))

    def add_job(name: str, model: type[Model], job: Callable[[Logbook, Model], Any]) -> None:
        @app.post(f"/page/{name}", include_in_schema=False)
        async def work(request: Request) -> Response:
            asked = await read_json(request, model)
            return await server.answer(request, partial(job, server.logbook, asked))

    def add_entering(name: str, job: Callable[[entering.EntryRequest], Any]) -> None:
        @app.post(f"/page/{name}", include_in_schema=False)
        async def work(request: Request) -> Response:
            return await server.play(
                request, partial(job, await read_json(request, entering.EntryRequest))
            )

    for part in (listing, rulings, mending, tournaments):
        for name, (model, job) in part.JOBS.items():
            add_job(name, model, job)
    for name, move_job in entering.MOVE_JOBS.items():
        add_entering(name, move_job)


@cache
def _page(language: str) -> str:
    """Returns the desk's HTML in this language, with its script and styles inline."""
    script = bundle_scripts(_TEMPLATES / "desk.js")
    style = "".join(path.read_text("utf-8") for path in _STYLE_SHEETS)
    with in_language(language):
        offer = {
            "games": entering.describe_games(),
            "most_bytes": BODY_BYTES,
            "languages": LANGUAGES,
            "cookie": _LANGUAGE_COOKIE,
        }
        data = json.dumps(offer).replace("<", "\\u003c")
        no_script = shown(Message("This page needs JavaScript."))
        return (
            page_opening("Referee", script, may_fetch=True, style=style)
            + f"<noscript>{no_script}</noscript>\n"
            + f'<script type="application/json" id="offer">{data}</script>\n'
            + page_closing(script)
        )
