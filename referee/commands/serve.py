"""`referee serve`."""

from typing import Annotated

import typer

from referee.commands import common, flags
from referee.model.errors import RefereeError
from referee.model.language import ENGLISH, current_language

HOST = "127.0.0.1"


def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port. 0 picks a free one.")
    ] = 8000,
    db: flags.Db = None,
    no_log: flags.NoLog = False,
) -> None:
    """Serve a web page and an HTTP API, on this computer only."""
    import socket

    try:
        from referee.web.app import Listener, create_app
    except ImportError as error:
        advice = "serve needs FastAPI: install referee with its `web` extra"
        raise RefereeError(f"{advice} ({error})") from None
    log = common.log_path(db)
    assert log is not None
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise RefereeError(f"cannot listen on port {port}: {error.strerror}") from None
    # Else each answer on a kept connection waits some 40 ms for the client's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    common.say(f"serving on http://{HOST}:{listener.getsockname()[1]}/ (Ctrl-C stops it)")
    language = current_language()
    app = create_app(log, not no_log, None if language == ENGLISH else language)
    Listener(app).run([listener])
