"""WebKit, the engine of an iPhone's browsers, driven through WebDriver on loopback."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress

import httpx
import pytest
from helpers import unused_port, wait_for


class WebKit:
    """One window. An element is named by a CSS selector or, after `//`, by an XPath."""

    def __init__(self, client):
        self._client, self._session = client, ""
        wanted = {"alwaysMatch": {"timeouts": {"implicit": 30_000}}}
        self._session = "/" + self.send("", capabilities=wanted)["sessionId"]

    def send(self, command, verb="POST", **fields):
        body = fields if verb == "POST" else None
        answer = self._client.request(verb, f"/session{self._session}{command}", json=body)
        if command == "/element" and "no such frame" in answer.text:
            return self.send(command, verb, **fields)  # The page was left during the search.
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def find(self, selector):
        using = "xpath" if selector.startswith("//") else "css selector"
        (element,) = self.send("/element", using=using, value=selector).values()
        return element

    def click(self, selector):
        self.send(f"/element/{self.find(selector)}/click")

    def tap(self, selector):
        """Clicks at an element's middle. The driver's own click does not take a part of an SVG."""
        self.find(selector)
        node = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(f"{node}.scrollIntoView({{block: 'center'}})")
        box = self.evaluate(f"{node}.getBoundingClientRect().toJSON()")
        x, y = int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)
        steps = [
            {"type": "pointerMove", "x": x, "y": y},
            *({"type": step, "button": 0} for step in ("pointerDown", "pointerUp")),
        ]
        self.send("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def press(self, label):
        self.click(f'//button[.="{label}"]')

    def type_in(self, selector, text):
        self.send(f"/element/{self.find(selector)}/value", text=text)

    def evaluate(self, expression):
        return self.send("/execute/sync", script=f"return {expression}", args=[])


@contextmanager
def opened_webkit():
    if not all(map(shutil.which, ("WebKitWebDriver", "xvfb-run"))):
        pytest.skip("needs WebKitWebDriver and xvfb-run on the PATH")
    port = unused_port()
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    # With no proxy and no desktop services, the browser talks to the test's server alone.
    environment = {name: os.environ[name] for name in ("PATH", "HOME")} | {
        "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        "NO_AT_BRIDGE": "1",
        "TMPDIR": os.environ["HOME"],
    }
    with (
        subprocess.Popen(command, env=environment, start_new_session=True) as driver,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
    ):

        def is_up():
            assert driver.poll() is None
            with suppress(httpx.ConnectError):
                return client.get("/status").is_success

        try:
            wait_for(is_up)
            webkit = WebKit(client)
            yield webkit
            webkit.send("", "DELETE")
        finally:
            os.killpg(driver.pid, signal.SIGTERM)
