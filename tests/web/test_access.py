"""The token, and the names under which the server answers. Every server here is on loopback."""

from types import SimpleNamespace

import httpx
import ifaddr
import pytest
from calling import call
from helpers import LEGAL
from serving import serving

from referee.web.access import access_for, reachable_addresses

PROXY = "desk.example.org"


@pytest.fixture(scope="module")
def link():
    with serving("--allow-host", PROXY) as (printed_link, _):
        yield printed_link


@pytest.fixture
def client(link):
    with httpx.Client(base_url=link.partition("/?")[0], timeout=60, trust_env=False) as client:
        yield client


def bearer(link):
    return {"Authorization": f"Bearer {link.partition('=')[2]}"}


def test_every_route_but_health_needs_the_token(link, client):
    paths = client.get("/openapi.json", headers=bearer(link)).json()["paths"]
    routes = [(verb, path) for path in paths for verb in paths[path] if path != "/health"]
    routes += [("get", "/"), ("get", "/openapi.json"), ("post", "/page/log"), ("get", "/nothing")]
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer"}):
        answers = [client.request(verb, path, headers=headers) for verb, path in routes]
        assert {(a.status_code, a.headers["www-authenticate"]) for a in answers} == {
            (401, "Bearer")
        }
    assert client.get("/health").json() == {"status": "ok"}
    assert client.post("/api/check", content=LEGAL, headers=bearer(link)).status_code == 200
    assert client.get(f"/api/log/games?{link.partition('?')[2]}").status_code == 401


def test_a_browser_trades_the_token_for_a_cookie(link, client):
    assert client.get("/?token=wrong").status_code == 401
    answer = client.get(link, headers={"X-Forwarded-Proto": "https"})
    assert (answer.status_code, answer.headers["location"]) == (303, "/")
    cookie = answer.headers["set-cookie"]
    assert link.partition("=")[2] not in cookie
    assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(cookie.split("; "))
    name, _, value = cookie.partition(";")[0].partition("=")
    for sent, status in ((value, 200), (value[:-1], 401), ("", 401)):
        assert client.get("/", headers={"Cookie": f"{name}={sent}"}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": PROXY, "Origin": f"https://{PROXY}"}, 200),
        ({"Host": f"{PROXY}:8443", "Origin": f"https://{PROXY}:8443"}, 200),
        ({"Origin": f"https://{PROXY}"}, 200),
        ({"Host": PROXY, "Origin": f"https://{PROXY}:8443"}, 403),
        ({"Host": PROXY, "Origin": "https://example.org"}, 403),
        ({"Host": f"{PROXY}.example.com"}, 403),
    ],
)
def test_the_host_and_origin_are_checked_even_with_the_token(link, client, headers, status):
    answer = client.post("/api/check", content=LEGAL, headers=bearer(link) | headers)
    assert answer.status_code == status


def test_a_token_that_is_set_is_required_on_loopback_and_never_printed():
    token = "clé secrète"
    with serving(REFEREE_TOKEN=token) as (url, printed), httpx.Client(trust_env=False) as client:
        assert client.get(url, timeout=60).status_code == 401
        headers = {"Authorization": f"Bearer {token}".encode()}
        assert client.get(f"{url}api/log/games", headers=headers, timeout=60).status_code == 200
        assert client.get(url, params={"token": token}, follow_redirects=True).status_code == 200
    assert "REFEREE_TOKEN" in "".join(printed) and "secr" not in "".join(printed)


def test_the_form_lets_a_browser_in_at_the_address_that_it_asked_for(link, page):
    address = f"{link.partition('?')[0]}#/log?of=rulings&player=Ann"
    page.goto(address)
    for token in ("wrong", link.partition("=")[2]):
        page.get_by_label("Token").fill(token)
        page.get_by_role("button", name="Open the desk").click()
        if token == "wrong":
            page.get_by_role("alert").wait_for()
    page.wait_for_selector("nav")
    page.reload()
    page.wait_for_selector("nav")
    assert (page.url, page.input_value("[name=player]")) == (address, "Ann")
    page.context.clear_cookies()
    page.goto(f"{link}#/compare")
    page.wait_for_selector(".pair")
    assert "token" not in page.url


@pytest.mark.parametrize(
    ("address", "needs_token"),
    [("127.0.0.1", False), ("127.0.0.2", False), ("::1", False), ("0.0.0.0", True), ("::", True)],
)
def test_any_address_but_loopback_gets_a_token(address, needs_token):
    access = access_for(address, address, (), "")
    assert (access.token is not None) == needs_token
    assert access.takes_host("192.0.2.7:8000") == needs_token
    assert access.takes_host("localhost:8000") and not access.takes_host("example.com")
    assert access.token is None or access.token not in repr(access)


def test_the_links_are_to_addresses_that_a_phone_can_reach(monkeypatch):
    ips = ["127.0.0.1", "192.0.2.7", "169.254.0.1", ("2001:db8::7", 0, 0)]
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=ip) for ip in ips])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    assert [reachable_addresses(at) for at in ("0.0.0.0", "::")] == [["192.0.2.7"], ["2001:db8::7"]]


def test_a_wrong_name_is_a_clear_error():
    done = call("serve", "--port", 0, "--allow-host", f"https://{PROXY}/")
    assert (done.returncode, "--allow-host takes a name" in done.stderr) == (2, True)
