"""The manual's recipe for a proxy, run with Caddy on loopback."""

import re
import shutil
import ssl
import subprocess
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest
from helpers import ILLEGAL, ROOT, unused_port, wait_for, write
from serving import serving

MANUAL = (ROOT / "docs/reference/serving.md").read_text()
TOKEN = "a-token-for-this-test"
# Caddy signs its own certificate, installs nothing, and listens on one port of loopback.
ON_THIS_COMPUTER_ONLY = """{{
    admin off
    local_certs
    skip_install_trust
    ocsp_stapling off
    auto_https disable_redirects
    default_bind 127.0.0.1
    https_port {port}
    storage file_system {folder}
    servers {{
        protocols h1 h2
    }}
}}
"""


@contextmanager
def running_caddy(recipe, port, folder):
    write("Caddyfile", ON_THIS_COMPUTER_ONLY.format(port=port, folder=folder) + recipe)
    command = [shutil.which("caddy"), "run", "--config", "Caddyfile"]
    with subprocess.Popen(command, env={"HOME": str(folder)}) as caddy:
        try:
            wait_for(
                lambda: caddy.poll() is not None or list(folder.glob("certificates/*/*/*.crt"))
            )
            assert caddy.poll() is None
            yield caddy
        finally:
            caddy.terminate()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("caddy"), reason="needs Caddy on the PATH")
def test_the_desk_works_behind_the_manuals_proxy(tmp_path):
    host = re.search(r"\$ referee serve --allow-host (\S+)", MANUAL)[1]
    recipe = re.search(rf"^{re.escape(host)} {{.*?^}}\n", MANUAL, re.M | re.S)[0]
    port, folder = unused_port(), tmp_path / "caddy"
    with serving("--allow-host", host, REFEREE_TOKEN=TOKEN) as (link, _):
        assert "127.0.0.1:8000" in recipe
        recipe = recipe.replace("127.0.0.1:8000", httpx.URL(link).netloc.decode())
        with running_caddy(recipe, port, folder) as caddy:
            trust = ssl.create_default_context(cafile=folder / "pki/authorities/local/root.crt")
            with httpx.Client(verify=trust, trust_env=False, timeout=60) as client:
                use_the_desk(client, host, port)
            sockets = (each for each in psutil.net_connections() if each.pid == caddy.pid)
            assert {tuple(each.laddr) for each in sockets if not each.raddr} == {
                ("127.0.0.1", port)
            }


def use_the_desk(client, host, port):
    def ask(verb, path, origin=f"https://{host}", **more):
        headers, name = {"Host": host, "Origin": origin}, {"sni_hostname": host}
        address = f"https://127.0.0.1:{port}{path}"
        return client.request(verb, address, headers=headers, extensions=name, **more)

    def is_up():
        with suppress(httpx.ConnectError):
            return ask("GET", "/health").json() == {"status": "ok"}

    wait_for(is_up)
    assert ask("GET", "/").status_code == 401
    signed_in = ask("POST", "/", data={"token": TOKEN})
    assert (signed_in.status_code, signed_in.headers["location"]) == (303, "/")
    assert "Secure" in signed_in.headers["set-cookie"].split("; ")
    assert 'id="offer"' in ask("GET", "/").text
    opened = ask("POST", "/page/open", content=(ILLEGAL + " " * 19_000 + "\n") * 100).json()
    case = ask("POST", "/page/case", json={"kind": "game", "id": opened["first"]}).json()
    assert case["view"]["verdict"]["status"] == "illegal"
    assert ask("POST", "/page/log", "https://example.org", json={}).status_code == 403
