"""The ruling in force, in Chromium."""

from desk import decide, downloaded, drop, press, printed, see
from helpers import tagged


def event(name, first_round=1):
    games = [("Ann", "Bob", first_round, "1. 32-28 2-0"), ("Cy", "Di", 1, "1. 33-28 0-2")]
    texts = (
        tagged(moves, Event=name, Date="2024.05.01", Round=r, White=w, Black=b, GameType=20)
        for w, b, r, moves in games
    )
    return {f"{name}.pdn": "".join(texts).encode()}


def test_a_decision_is_shown_replaced_and_withdrawn(page, url):
    page.goto(url)
    drop(page, event("Appeals"))
    page.fill("input[name=search]", "ann")
    see(page, "td.date", "2024.05.01")
    page.click("td.names")
    decide(page, "a draw", "agreed")
    see(page, ".outcome", "in force")
    first = page.url
    decide(page, "both lose", "on appeal")
    see(page, "section.ruling", "Replaces")

    page.click("text=All games")
    see(page, "td.result:has-text('Ruling')", "0-0")
    assert (page.input_value("input[name=search]"), page.locator("td.names").count()) == ("ann", 1)
    page.goto(first)
    see(page, ".outcome s", "Result 1-1")
    page.click("text=The game as it stands now")
    see(page, ".outcome", "Result 0-0")

    press(page, "Arbiter's decision")
    page.fill("input[name=why]", "appeal was late")
    page.fill("input[name=who]", "The Chief")
    press(page, "Withdraw")
    see(page, ".outcome", "Result 1-1")
    page.click(".rulings li:has(.withdrawn) a")
    see(page, ".remark", "appeal was late")
    assert "appeal was late" in downloaded(page, "Download ruling")
    decide(page, "as referee rules")
    see(page, ".outcome", "Result 2-0")
    page.click("text=All games")
    see(page, "td.result", "2-0")


def test_a_decision_outlives_a_corrected_file_and_prints_with_a_number(page, url):
    page.goto(url)
    drop(page, event("Corrected"))
    page.click("td.names")
    decide(page, "a draw", "agreed")
    see(page, ".outcome", "in force")
    drop(page, event("Corrected", first_round=2))
    press(page, "Replace")
    see(page, "td.result:has-text('Ruling')", "1-1")
    page.goto(f"{url}/#/log?event=Corrected")
    see(page, "table.listing td.result:has-text('Ruling')", "1-1")
    assert page.locator("td.names").count() == 2
    page.click("td.names a >> text=Ann")
    see(page, "section.ruling", "another text")
    paper = printed(page)
    assert "Number" in paper and "1-1: a draw" in paper
