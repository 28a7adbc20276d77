"""Keeps other sites, and oversized bodies, away from the API."""

import re

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

BODY_BYTES = 2_000_000
_LOCAL_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d{1,5})?", re.IGNORECASE)
_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
    (b"cache-control", b"no-store"),
]


class Guard:
    """A page elsewhere can make a browser call 127.0.0.1, but not with our Host and Origin."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def refuse(status: int, reason: str) -> None:
            await JSONResponse({"detail": reason}, status)(scope, receive, send)

        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not _LOCAL_HOST.fullmatch(host):
            return await refuse(403, "the Host must be 127.0.0.1 or localhost")
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower():
            return await refuse(403, "requests from other sites are refused")

        body = bytearray()
        is_more = True
        while is_more:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None  # The upload broke off, and half a game must not be judged.
            body += message.get("body", b"")
            is_more = message.get("more_body", False)
            if len(body) > BODY_BYTES:
                limit = f"the body is over {BODY_BYTES:,} bytes; use `referee check` for archives"
                return await refuse(413, limit)
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        return await self.app(scope, replay, send_guarded)
