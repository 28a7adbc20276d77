"""One real server for all the tests of a process."""

import re

import pytest
from helpers import start


@pytest.fixture(scope="session")
def served_log(tmp_path_factory):
    return tmp_path_factory.mktemp("web") / "l.db"


@pytest.fixture(scope="session")
def url(served_log):
    with start("serve", "--port", 0, "--db", served_log) as server:
        try:
            yield re.search(r"http://[\d.:]+", server.stderr.readline().decode())[0]
        finally:
            server.terminate()


@pytest.fixture
def api(url):
    import httpx

    with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
        yield client
