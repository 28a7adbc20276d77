import shutil
from pathlib import Path

import pytest
from helpers import ILLEGAL, LEGAL, TRANSCRIPTS, archive, run, write

HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1>"
NAMED = f'[White "{HOSTILE}"]\n{ILLEGAL}'


@pytest.fixture(scope="module")
def browser():
    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if path is None:
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", errors.append)
    page.on("console", lambda message: "Policy" in message.text and errors.append(message.text))
    yield page
    assert (errors, page.evaluate("window.hacked")) == ([], None)
    page.close()


def open_report(page, *arguments):
    run(*arguments, "--format", "html", "--output", "report.html", "--no-log")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(Path("report.html").absolute().as_uri())
    assert len(requests) == 1


def test_the_report_steps_by_key_and_click(page):
    open_report(page, "adjudicate", write("g.pdn", NAMED))
    assert HOSTILE in page.inner_text("h1")
    assert "Before ply 3: 37-32" in page.inner_text(".caption")
    assert [page.locator(f".arrow.{kind}").count() for kind in ("foul", "required")] == [1, 1]
    page.keyboard.press("Home")
    assert [page.locator(f'[data-square="{s}"]').count() for s in (32, 28)] == [1, 0]
    page.keyboard.press("ArrowRight")
    assert [page.locator(f'[data-square="{s}"]').count() for s in (32, 28)] == [0, 1]
    page.click("text=Back")
    assert "Before ply 1" in page.inner_text(".caption")
    page.click(".moves button.foul")
    assert "Before ply 3" in page.inner_text(".caption")
    assert not page.is_visible(".signatures")
    page.emulate_media(media="print")
    assert (page.is_visible(".signatures"), page.is_visible(".moves")) == (True, False)


def test_an_archive_is_a_table_with_filters(page):
    open_report(page, "check", archive("a.pdn", 250, [7]), write("b.pdn", NAMED))
    assert page.inner_text(".count") == "1–200 of 251"
    page.select_option("[name=status]", "illegal")
    assert page.locator("tbody tr").count() == 2
    page.fill("[type=search]", "hacked")
    page.click("tbody tr")
    assert HOSTILE in page.inner_text("article h1")


def test_every_games_board_is_drawn(page):
    paths = sorted(TRANSCRIPTS.iterdir())
    open_report(page, "check", *paths, "--prove", "none")
    for row in range(len(paths)):
        page.locator("tbody tr").nth(row).dispatch_event("click")
        page.wait_for_selector("svg.board")
        assert page.locator(".piece").count() > 0
        page.dispatch_event("text=All games", "click")


def test_the_page_rules_on_a_paste_and_a_drop_and_browses_the_log(page, url):
    page.goto(url)
    page.fill("#text", NAMED)
    page.click("#rule")
    assert HOSTILE in page.inner_text("article h1")
    assert "The opponent chooses" in page.inner_text("article")

    data = list(f'[White "Zoé"]\n{LEGAL}'.encode("cp1252"))
    transfer = page.evaluate_handle(
        "data => { const t = new DataTransfer();"
        " t.items.add(new File([new Uint8Array(data)], 'g.pdn')); return t; }",
        data,
    )
    page.dispatch_event("#text", "drop", {"dataTransfer": transfer})
    page.wait_for_selector("h1:has-text('Zoé')")

    page.click("#show-log")
    page.click("tbody tr:has-text('hacked')")
    assert "capture-required" in page.inner_text("article")
