"""Keeps away other sites, clients without the token, and oversized bodies."""

import html
from urllib.parse import parse_qs

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from referee.model.language import in_language, preferred_language
from referee.model.messages import Message, shown
from referee.web.access import Access

BODY_BYTES = 2_000_000
HEALTH_PATH = "/health"
_FORM_BYTES = 4096
_COOKIE_SECONDS = 14 * 24 * 3600
_ASK_FOR_TOKEN = {"WWW-Authenticate": "Bearer"}
_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
    (b"cache-control", b"no-store"),
    (b"referrer-policy", b"same-origin"),
]


class Guard:
    """Middleware that checks each request's Host, Origin, token and size.

    A page elsewhere can make a browser call this server, but not with our Host and Origin.
    """

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app = app
        self.access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_guarded(message: Event) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        request = Request(scope, receive)
        if answer := self._check_site(request) or await self._check_token(request):
            return await answer(scope, receive, send_guarded)
        body = await _read_body(receive, BODY_BYTES)
        if body is None:
            return None  # The upload broke off, and half a game must not be judged.
        if len(body) > BODY_BYTES:
            limit = f"the body is over {BODY_BYTES:,} bytes; use `referee check` for archives"
            return await _refuse_request(413, limit)(scope, receive, send_guarded)
        unread: list[Event] = [{"type": "http.request", "body": body}]

        async def replay() -> Event:
            return unread.pop() if unread else await receive()

        return await self.app(scope, replay, send_guarded)

    def _check_site(self, request: Request) -> Response | None:
        """Returns a refusal if the Host or the Origin is another site's, and otherwise None."""
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self.access.takes_host(host):
            return _refuse_request(403, "the Host is no name of this server; --allow-host adds one")
        if origin is not None and not self.access.takes_origin(origin, host):
            return _refuse_request(403, "requests from other sites are refused")
        return None

    async def _check_token(self, request: Request) -> Response | None:
        """Returns the answer to a client that is signing in or must do so, or None for others."""
        path = request.scope["path"]
        if self.access.token is None or path == HEALTH_PATH:
            return None
        offered = await _offered_token(request) if path == "/" else None
        if offered is not None and self.access.takes_token(offered):
            return self._sign_in(request)
        if offered is None and self._has_signed_in(request):
            return None
        with in_language(preferred_language(request.headers.get("accept-language", ""))):
            if path == "/":
                return HTMLResponse(_sign_in_page(offered is not None), 401, _ASK_FOR_TOKEN)
            reason = Message(
                "This needs the server's token. In a browser, reload the page; "
                "from a program, send it as Authorization: Bearer."
            )
            return JSONResponse({"detail": shown(reason)}, 401, _ASK_FOR_TOKEN)

    def _has_signed_in(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            # HTTP headers are decoded as Latin-1, whatever was sent.
            return self.access.takes_token(token.encode("latin-1").decode(errors="replace").strip())
        return self.access.takes_cookie(request.cookies.get(_cookie_name(request), ""))

    def _sign_in(self, request: Request) -> Response:
        """Returns a redirect that sets the cookie, and takes the token out of the address bar."""
        response = RedirectResponse("/", 303)
        response.set_cookie(
            _cookie_name(request),
            self.access.cookie(),
            _COOKIE_SECONDS,
            secure=request.headers.get("x-forwarded-proto") == "https",
            httponly=True,
            samesite="lax",
        )
        return response


async def _offered_token(request: Request) -> str | None:
    """Returns the token in the printed link's query or in the sign-in form, if there is one."""
    if request.method != "POST":
        return request.query_params.get("token")
    form = await _read_body(request.receive, _FORM_BYTES) or b""
    return parse_qs(form[:_FORM_BYTES].decode(errors="replace")).get("token", [""])[0].strip()


async def _read_body(receive: Receive, most: int) -> bytes | None:
    """Reads a body until it ends or exceeds `most` bytes. Returns None if the client has left."""
    body = bytearray()
    while len(body) <= most:
        message = await receive()
        if message["type"] == "http.disconnect":
            return None
        body += message.get("body", b"")
        if not message.get("more_body", False):
            break
    return bytes(body)


def _cookie_name(request: Request) -> str:
    """Returns a cookie name with the port in it, as browsers share cookies between ports."""
    _, port = request.scope.get("server") or ("", 0)
    return f"referee-pass-{port}"


def _refuse_request(status: int, reason: str) -> Response:
    return JSONResponse({"detail": reason}, status)


def _sign_in_page(was_wrong: bool) -> str:
    """Returns the sign-in page. Its form has no `action`, so the address keeps its # part."""
    advice = Message("Open the link that referee printed when it started, or enter its token here.")
    words = [advice, Message("Token"), Message("Open the desk")]
    advice_text, label, button = (html.escape(shown(each)) for each in words)
    wrong = html.escape(shown(Message("That is not the token.")))
    return f"""<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>Referee</title>
<style>
body {{ font: 1rem/1.5 system-ui; max-width: 24rem; margin: 3rem auto; padding: 0 1rem }}
input, button {{ font: inherit; box-sizing: border-box; width: 100%; padding: .5rem }}
button {{ margin-top: .8rem }}
</style>
<h1>Referee</h1>
{f'<p role="alert"><strong>{wrong}</strong></p>' if was_wrong else ""}
<p>{advice_text}</p>
<form method="post">
<label>{label}<input name="token" type="password" autocomplete="off" required autofocus></label>
<button>{button}</button>
</form>
"""
