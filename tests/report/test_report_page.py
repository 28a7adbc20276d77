"""The offline report, in Chromium."""

import re

import pytest
from browser import HOSTILE, PHONE
from drawing import drawn_positions
from helpers import ILLEGAL, TRANSCRIPTS, archive, write
from reports import open_report, printed_pages, values, written_report

from referee.rules.catalogue import game_ids

# The part of an A4 page within its margins, in pixels.
A4_TEXT = {"width": 680, "height": 1001}
NAMED = f'[White "{HOSTILE}"]\n{ILLEGAL}'
ANNOTATED = f"""[White "Ann"] [Black "Bob"] [GameType "20"] [TimeControl "600"]
{{An opening.}} 1. 32-28! {{[%clk 0:09:50] {HOSTILE}}} 19-23 $2 {{[%clk 0:09:40]}}
(1... 18-23 2. 37-32 (2. 33-29 23x32) 23-29 3. 31-26 17-21) 2. 28x19 14x23 *"""


def test_the_report_steps_by_key_and_click(page):
    open_report(page, "adjudicate", write("g.pdn", NAMED))
    assert HOSTILE in page.inner_text("h1")
    assert "Before move 2, White: 37-32" in page.inner_text(".caption")
    assert values(page, ".arrow.foul", "data-route") == ["37 32"]
    assert values(page, ".arrow.allowed", "data-route") == ["28 19"]
    page.keyboard.press("Home")
    assert [page.locator(f'[data-square="{s}"]').count() for s in (32, 28)] == [1, 0]
    page.keyboard.press("ArrowRight")
    assert [page.locator(f'[data-square="{s}"]').count() for s in (32, 28)] == [0, 1]
    assert page.inner_text(".has-turn .name") == "Black"
    page.click("text=Back")
    assert "Before move 1, White" in page.inner_text(".caption")
    page.click(".moves button.foul")
    assert "Before move 2, White" in page.inner_text(".caption")


def test_a_long_capture_stays_in_its_column(page):
    page.set_viewport_size({"width": 1366, "height": 800})
    open_report(page, "adjudicate", TRANSCRIPTS / "international-disputed.pdn", "--prove", "none")
    capture = page.locator(".moves button.move", has_text="33x22x13x2x11")
    assert capture.evaluate("move => move.scrollWidth <= move.clientWidth")


def test_the_page_draws_every_step_of_every_game_as_its_view_says(page):
    paths = sorted(TRANSCRIPTS.glob("*-disputed.*"))
    assert len(paths) == len(game_ids())
    open_report(page, "check", *paths, "--prove", "none")
    games = page.evaluate(
        """() => [...document.querySelectorAll("script.game")].map((script, row) => {
            const all = (selector) => [...document.querySelectorAll(selector)];
            const press = (key) =>
                document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
            // The square that a point of the picture lies on, by where each square is drawn.
            const cell = (x, y) => `${Math.floor(x / 100)},${Math.floor(y / 100)}`;
            const squareAt = ({ x, y }) => squares.get(cell(x, y));
            const { line } = JSON.parse(script.textContent);
            all("tbody tr")[row].click();
            const squares = new Map(all(".square").map(({ x, y, parentNode }) =>
                [cell(x.baseVal.value, y.baseVal.value), parentNode.dataset.key]));
            const steps = line.frames.map((_, step) => {
                press(step ? "ArrowRight" : "Home");
                const pieces = all(".board [data-square]").map((piece) => {
                    const { e: x, f: y } = piece.transform.baseVal[0].matrix;
                    return [squareAt({ x, y }), Number(piece.dataset.owner)];
                });
                const routes = all(".board [data-route]:not(.allowed)").map((arrow) => [
                    ...[...arrow.querySelector(".shaft").points].slice(0, -1).map(squareAt),
                    squareAt(arrow.querySelector(".head").points[0]),
                ]);
                return { pieces, routes };
            });
            all("nav button")[0].click();
            return { line, steps };
        })"""
    )
    for game in games:
        frames, positions = game["line"]["frames"], drawn_positions(game["line"])
        for frame, pieces, step in zip(frames, positions, game["steps"], strict=True):
            assert sorted(step["pieces"]) == sorted(list(piece[:2]) for piece in pieces)
            assert step["routes"] == [route["squares"] for route in frame.get("routes", [])]


def test_comments_marks_clocks_and_a_foul_in_a_variation_are_shown(page):
    open_report(page, "check", write("g.pdn", ANNOTATED))
    assert page.inner_text(".caption p") == (
        "In a variation. Before move 3, White: 31-26, which breaks the duty to capture."
    )
    assert values(page, ".arrow.foul", "data-route") == ["31 26"]
    assert {"29", "32"} <= set(values(page, "[data-square]", "data-square"))
    assert page.inner_text(".moves .row:not(.heading)").split() == (["1.", "32-28!", "0:09:50"])
    assert page.locator(".moves .comment").all_inner_texts() == ["An opening.", HOSTILE]
    assert page.locator(".moves button:has-text('19-23?')").count() == 1
    assert page.inner_text(".variation .unplayed") == "17-21"

    page.click(".variation .variation button >> nth=1")
    assert values(page, ".taken", "data-taken") == ["28"]
    for _ in range(4):
        page.keyboard.press("ArrowLeft")
    assert page.inner_text(".caption") == "Before move 1, Black: 19-23."
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    assert page.locator(".players .clock").all_inner_texts() == ["0:09:50", "0:10:00"]
    page.click("text=Show on the board")
    assert page.locator(".players .clock").all_inner_texts() == ["", ""]
    assert "31-26" in page.inner_text(".caption")


def test_the_step_buttons_never_move(page):
    for size in ({"width": 1280, "height": 720}, PHONE):
        page.set_viewport_size(size)
        for path in (write("g.pdn", ANNOTATED), TRANSCRIPTS / "dada-disputed.txt"):
            page.goto(written_report("check", path, "--prove", "none").as_uri())
            places = page.evaluate(
                """() => [...document.querySelectorAll(".moves button")].map((move) => {
                    move.click();
                    return JSON.stringify(document.querySelector(".controls").getClientRects());
                })"""
            )
            assert len(places) > 2
            assert len(set(places)) == 1


def test_a_list_keeps_its_filter_and_its_place(page):
    open_report(page, "check", archive("a.pdn", 250, [7]), write("b.pdn", NAMED))
    assert page.inner_text(".count") == "1–200 of 251"
    page.click("button:text('Next')")
    row = page.locator("tbody tr").nth(40)
    row.scroll_into_view_if_needed()
    scrolled = page.evaluate("scrollY")
    row.click()
    page.click("text=All games")
    assert (page.inner_text(".count"), page.evaluate("scrollY")) == ("201–251 of 251", scrolled)
    assert page.inner_text("tr[aria-current] .index") == "241"

    page.select_option("[name=status]", label="not legal")
    assert page.locator("tbody tr").count() == 2
    page.fill("[type=search]", " b.pdn  HACKED")
    page.click("tbody tr")
    page.reload()
    assert HOSTILE in page.inner_text("article h1")
    page.go_back()
    assert page.inner_text(".count") == "1–1 of 1"
    assert page.input_value("[name=status]") == "not-legal"


def test_a_game_with_no_board_says_why(page, monkeypatch):
    monkeypatch.setattr("referee.report.html.page.LEGAL_BOARDS", 1)
    paths = archive("a.pdn", 2, []), write("b.pdn", '[Event "?"]\n1. 32-28 {')
    open_report(page, "check", *paths)
    for row, reason in ((1, "--index 2"), (2, "could not be read")):
        page.click(f"tbody tr >> nth={row}")
        assert reason in page.inner_text(".no-board")
        page.go_back()


def test_on_a_phone_the_status_comes_first_and_nothing_scrolls_sideways(page):
    page.set_viewport_size(PHONE)
    long = write("g.pdn", f'[White "{"W" * 200}"] [Event "{"e" * 200}"] 1. 32-28 {{{"c" * 200}}} *')
    names = ("canadian", "chaos", "dada", "ladders", "stakes")
    paths = (path for name in names for path in TRANSCRIPTS.glob(f"{name}-disputed.*"))
    open_report(page, "check", long, *paths, "--prove", "none")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    status, names = (
        page.locator(f"td.{cell}").first.bounding_box() for cell in ("status", "names")
    )
    assert (status["y"], status["x"]) < (names["y"] + 3, names["x"])
    measures = page.evaluate(
        """() => [...document.querySelectorAll("tbody tr")].map((_, row) => {
            document.querySelectorAll("tbody tr")[row].click();
            const top = (selector) => document.querySelector(selector).getBoundingClientRect().top;
            const found = [document.documentElement.scrollWidth, top("h1 .tag") < top(".board")];
            document.querySelector("nav button").click();
            return found.join();
        })"""
    )
    assert set(measures) == {"360,true"}


def test_the_printed_ruling_has_a_diagram_for_each_foul(page):
    game = write("g.pdn", '[GameType "20"] 1. 32-28 19-23 2. 37-32 14-19 3. 34-29 20-24 *')
    open_report(page, "adjudicate", game, "--prove", "none")
    assert not page.is_visible(".signatures")
    page.keyboard.press("Home")
    text = " ".join(printed_pages(page))
    assert re.findall(r"Before (move \d, \w+): (\S+),", text) == [
        ("move 2, White", "37-32"),
        ("move 3, Black", "20-24"),
    ]
    assert page.locator("figure .arrow.foul[data-route]").count() == 2
    assert "Forward" not in text


def test_the_printed_claim_shows_the_announced_move(page):
    game = TRANSCRIPTS / "international-repetition.pdn"
    open_report(page, "adjudicate", game, "--claim", "draw", "--move", "9-4", "--prove", "none")
    assert "The position of the claim, after move 4, White." in " ".join(printed_pages(page))
    assert page.get_attribute("figure [data-route]", "data-route") == "9 4"


@pytest.mark.parametrize("name", ["canadian-disputed.pdn", "dada-disputed.txt"])
def test_printed_square_numbers_are_at_least_seven_points(page, name):
    open_report(page, "check", TRANSCRIPTS / name, "--prove", "none")
    page.set_viewport_size(A4_TEXT)
    page.emulate_media(media="print")
    page.wait_for_selector("figure .label")
    pixels = page.eval_on_selector_all(
        "figure .label",
        "all => all.map(at => parseFloat(getComputedStyle(at).fontSize) * at.getScreenCTM().a)",
    )
    assert min(pixels) * 72 / 96 >= 7


def test_the_signatures_are_never_alone_on_a_page(page):
    open_report(page, "adjudicate", write("g.pdn", ILLEGAL), "--prove", "none")
    page.set_viewport_size(A4_TEXT)
    page.emulate_media(media="print")
    # The heading grows until all but the signatures just fits on the first page.
    page.evaluate(
        """(height) => {
            const one = (selector) => document.querySelector(selector);
            one(".finding").hidden = true;
            document.querySelectorAll(".paper").forEach((paper) => { paper.hidden = true; });
            const room = height - one(".origin").getBoundingClientRect().bottom - 30;
            one("header").style.marginBottom = `${room}px`;
        }""",
        A4_TEXT["height"],
    )
    last = printed_pages(page)[-1]
    assert ("Signature" in last, "Result" in last) == (True, True)
    # Left to itself, the browser would break the page just there.
    page.eval_on_selector_all(
        ".ruling, .closing", "all => all.forEach(part => { part.style.breakInside = 'auto'; })"
    )
    assert "Result" not in printed_pages(page)[-1]
