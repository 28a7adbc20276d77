"""One Chromium for the whole test session, and a page of it for each test."""

import shutil

import pytest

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
