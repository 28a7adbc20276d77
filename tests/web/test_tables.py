"""A tournament at the desk, on a phone and on paper."""

import shutil
import subprocess

import pytest
from browser import HOSTILE, PHONE
from calling import call
from desk import downloaded, drop, press, see
from events import SWISS, double_round_robin, game
from helpers import ROOT, write


def open_table(page, url, name, text):
    page.goto(f"{url}/#/tournament")
    see(page, "h1", "A tournament's table")
    drop(page, {name: text.encode()})
    page.wait_for_selector(".crosstable")


def column(page, role):
    return page.locator(".crosstable").first.locator(f"td.{role}").all_inner_texts()


def test_a_result_opens_its_game_and_the_ruling_leads_back(page, url):
    open_table(page, url, "swiss.pdn", SWISS.read_text().replace("Example", "Desk"))
    see(page, "article", "To break the ties")
    page.get_by_label("Add a tie-break").select_option("solkoff")
    page.fill("[name=points]", "1,2,3")
    press(page, "Apply")
    see(page, ".caution", "from high to low")
    page.fill("[name=points]", "")
    page.fill("[name=arbiter]", HOSTILE)
    press(page, "Apply")
    see(page, "dd", "TB1 solkoff")
    page.locator("tr", has_text="Player A").get_by_role("link").last.click()
    press(page, "Arbiter's decision")
    page.select_option("[name=result]", "1-1")
    page.get_by_label("Reason").fill("On appeal")
    press(page, "Log the ruling")
    see(page, ".outcome", "Result 1-1")
    page.get_by_role("link", name="Tournament table").click()
    see(page, ".remarks", "2-0 becomes 1-1")
    assert column(page, "name") == [f"Player {letter}" for letter in "ABDCE"]
    assert column(page, "figure") == ["10", "10", "8", "8", "9"]
    assert "On appeal" in downloaded(page, "Download")


def test_findings_are_settled_and_a_deck_is_kept(page, url):
    games = game("Jean Francki", "A", "2-0"), game("Jean Franchi", "B", "2-0", 2, "1. 33-28")
    open_table(page, url, "names.pdn", "".join(games))
    press(page, "One player: Jean Franchi")
    see(page, "article", "counts as 'Jean Franchi'")
    assert column(page, "points") == ["4", "0", "0"]
    page.set_input_files("[data-field=ballot]", write("deck.pdn", "1. 32-28 *"))
    see(page, ".remarks", "none of the deck's openings")
    page.reload()
    page.click(".remarks a")
    see(page, "h1", "Jean Franchi")
    page.go_back()
    press(page, "Remove deck.pdn")
    page.wait_for_selector("article:not(:has(.remarks))")


def test_a_league_takes_its_roster_and_prints_what_was_typed(page, url):
    open_table(page, url, "league.pdn", (ROOT / "docs/league/games.pdn").read_text())
    roster = (ROOT / "docs/league/roster.csv").read_text().replace("North", "Север")
    drop(page, {"roster.csv": roster.encode("cp1251")})
    see(page, ".team-table", "Север")
    assert column(page, "points") == ["3", "2", "1"]
    page.evaluate("() => { window.print = () => { window.paper = document.body.innerText; }; }")
    page.fill("[name=match_points]", "1,2,3")
    press(page, "Print")
    see(page, ".caution", "from high to low")
    assert page.evaluate("window.paper") is None
    page.fill("[name=match_points]", "3,1,0")
    page.get_by_label("Add a tie-break").select_option(label="wins: the number of wins")
    page.fill("[name=arbiter]", "The Chief")
    press(page, "Print")
    paper = page.wait_for_function("() => window.paper").json_value()
    assert "TB1 wins" in paper and "The Chief" in paper and "win 3" in paper
    page.fill("[name=arbiter]", "The Deputy")
    assert "The Deputy" in downloaded(page, "Download")
    page.locator(".team-matches a").first.click()
    see(page, "h1", "Player A")


def test_names_and_points_stay_in_view_on_a_phone(page, url):
    page.set_viewport_size(PHONE)
    open_table(page, url, "large.pdn", "".join(double_round_robin(10)))
    table = page.locator(".crosstable").first
    for left in (0, 10_000):
        table.evaluate("(node, left) => { node.scrollLeft = left; }", left)
        name, points = (table.locator(f"td.{c}").first.bounding_box() for c in ("name", "points"))
        assert 0 <= name["x"] <= points["x"] - name["width"] + 1
        assert points["x"] + points["width"] <= PHONE["width"]
    assert table.evaluate("node => node.scrollLeft") > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_every_result_reaches_the_paper(page):
    rounds = range(1, 35)
    pairs = [(r, n, (n + r % 19) % 20 + 20) for r in rounds for n in range(0, 20, 4)]
    games = (game(f"Player {a}", f"Player {b}", "2-0", round, "") for round, a, b in pairs)
    path = write("t.pdn", "".join(games))
    call("tournament", path, "--format", "html", "-o", "t.html", "--arbiter", "The Chief")
    page.goto(path.with_suffix(".html").resolve().as_uri())
    page.pdf(path="t.pdf", prefer_css_page_size=True)
    words = subprocess.check_output(["pdftotext", "t.pdf", "-"], text=True).split()
    assert sum(word.startswith(("2(", "0(")) and word.endswith(")") for word in words) == 340
    assert {"R34", "Chief", "Signature"} <= set(words)
