"""`referee serve`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from referee.commands import common, flags
from referee.model.errors import RefereeError
from referee.model.language import ENGLISH, current_language

if TYPE_CHECKING:
    from socket import socket


def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port. 0 picks a free one.")
    ] = 8000,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="The address to listen on. 0.0.0.0 lets in other devices, with a token.",
        ),
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also answer to this name, as behind a proxy."),
    ] = None,
    db: flags.Db = None,
    no_log: flags.NoLog = False,
) -> None:
    """Start the desk, a page for entering and ruling on games, and the HTTP API.

    If REFEREE_TOKEN is set, every route but /health needs that token.
    """
    try:
        from referee.web.access import access_for, host_in_url, reachable_addresses
        from referee.web.app import Listener, create_app
    except ImportError as error:
        advice = "serve needs FastAPI: install referee with its `web` extra"
        raise RefereeError(f"{advice} ({error})") from None
    log = common.log_path(db)
    assert log is not None
    with _open_listener(host, port) as listener:
        address, port = listener.getsockname()[:2]
        own_token = os.environ.get("REFEREE_TOKEN", "").strip()
        access = access_for(host, address, allow_host or (), own_token)
        # The user's own token is not printed, since this output may go to a log.
        query = f"?token={access.token}" if access.token and not own_token else ""
        first, *others = (
            f"http://{host_in_url(at)}:{port}/{query}" for at in reachable_addresses(address)
        )
        common.say(f"serving on {first} (Ctrl-C stops it)")
        for link in others:
            common.say(f"also on {link}")
        if own_token:
            common.say("every request needs the token in REFEREE_TOKEN")
        if access.is_shared:
            common.say("this is plain HTTP: on a network that you do not trust, put TLS before it")
        language = current_language()
        app = create_app(log, not no_log, None if language == ENGLISH else language, access)
        Listener(app).run([listener])


def _open_listener(host: str, port: int) -> "socket":
    import socket

    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise RefereeError(f"cannot listen on port {port} of {host}: {reason}") from None
    # Else each answer on a kept connection waits some 40 ms for the client's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
