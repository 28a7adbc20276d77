"""One Chromium for the whole test session, a page of it for each test, and Firefox for a few."""

import shutil

import pytest
from helpers import unused_port

HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1>"
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="session")
def browser():
    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if path is None:
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """The test fails on a script error, a breach of the page's policy, or `HOSTILE` being run."""
    page, errors = browser.new_page(), []
    page.on("pageerror", errors.append)
    page.on("console", lambda message: "Policy" in message.text and errors.append(message.text))
    yield page
    hacked = page.evaluate("window.hacked")
    page.close()
    assert (errors, hacked) == ([], None)


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        pytest.skip("needs Firefox on the PATH")
    from marionette_driver.marionette import Marionette

    firefox = Marionette(bin=path, headless=True, port=unused_port(), workspace=str(tmp_path))
    try:
        firefox.start_session()
        yield firefox
    finally:
        firefox.cleanup()
