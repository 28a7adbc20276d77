from browser import HOSTILE
from helpers import ILLEGAL, LEGAL

NAMED = f'[White "{HOSTILE}"]\n{ILLEGAL}'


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
