"""One real server for all the tests of a process."""

import os
import re
from contextlib import contextmanager

import pytest
from helpers import start


@contextmanager
def serving(*flags, **environment):
    """Starts a server with no log. Gives its first link, and a list of all that it prints."""
    printed = []
    with start("serve", "--port", 0, "--no-log", *flags, env=os.environ | environment) as server:
        try:
            printed.append(server.stderr.readline().decode())
            yield re.search(r"http://\S+", printed[0])[0], printed
        finally:
            server.terminate()
            printed.append(server.stderr.read().decode())


@pytest.fixture(scope="session")
def served_log(tmp_path_factory):
    return tmp_path_factory.mktemp("web") / "l.db"


@pytest.fixture(scope="session")
def server_url(served_log):
    with start("serve", "--port", 0, "--db", served_log) as server:
        try:
            yield re.search(r"http://[\d.:]+", server.stderr.readline().decode())[0]
        finally:
            server.terminate()


@pytest.fixture
def url(server_url, served_log):
    """Each test starts with no log, since a ruling in it would count in a later test's game."""
    for path in served_log.parent.iterdir():
        path.unlink(missing_ok=True)
    return server_url


@pytest.fixture
def api(url):
    import httpx

    with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
        yield client
