"""The desk in Chromium: transcripts, rulings, repairs, two sheets and the log."""

import gzip
import io
import zipfile
from pathlib import Path

from browser import HOSTILE, PHONE
from desk import downloaded, drop, paste, press, printed, see
from helpers import ILLEGAL, LEGAL, TRANSCRIPTS, one, query, tagged, write

from referee.log.logbook import Logbook
from referee.web.desk import listing, rulings

REPETITION = (TRANSCRIPTS / "international-repetition.pdn").read_text()
SLIP = (TRANSCRIPTS / "international-slip.pdn").read_text()
SHUFFLE = "1. 47-42 4-9 2. 42-47 9-4 3. 47-42 4-9 4. 42-47 9-4 5. 47-41"


def test_a_ruling_has_an_address_and_is_logged_once(page, url, served_log):
    text = f'[White "{HOSTILE}"]\n[Event "Twice"]\n{ILLEGAL}'
    paste(page, url, text)
    see(page, "h1", HOSTILE)
    see(page, "article", "capture-required")
    address = page.url
    page.reload()
    see(page, "h1", HOSTILE)
    page.go_back()
    assert page.input_value("textarea") == text
    press(page, "Give a ruling")
    see(page, "h1", HOSTILE)
    assert page.url == address
    assert query(served_log, "SELECT count(*) FROM games WHERE event = 'Twice'") == [(1,)]
    page.goto(f"{url}/#/game?id=999999")
    see(page, ".notices", "Nothing is kept at this address")


def test_a_claim_is_made_from_the_position_on_show_and_reopens_as_given(page, url):
    tags = {"White": "Ann Able", "Date": "2024.05.01", "Round": "7", "FEN": "W:WK47,36:BK4,15"}
    page.goto(url)
    drop(page, {"round7.pdn": tagged(SHUFFLE, GameType="20", **tags).encode()})
    press(page, "Claim")
    press(page, "Back")
    see(page, ".on-show", "after move 4, Black")
    press(page, "Rule on the claim")
    see(page, ".outcome", "upheld")
    assert "(check-sat)" in downloaded(page, "Download certificate")
    assert "upheld" in downloaded(page, "Download ruling")
    address = page.url

    page.click("nav >> text=Log")
    page.get_by_label("Player").fill("  able ann ")
    press(page, "Search")
    page.wait_for_function("() => document.querySelectorAll('tbody tr').length === 1")
    cells = {name: page.inner_text(f"td.{name}") for name in ("date", "round", "file")}
    assert cells == {"date": "2024.05.01", "round": "7", "file": "round7.pdn"}
    see(page, "td.result:has-text('Ruling')", "1-1")
    assert ":" in page.inner_text("td.time")
    page.click("td.names a")
    see(page, ".outcome", "Result 1-1")
    page.click(".rulings li:has(.in-force) a")
    see(page, ".outcome", "upheld")
    assert page.url == address

    drop(page, {"next.pdn": f'[White "Next"]\n{REPETITION}'.encode()})
    page.wait_for_url("**/game?*")
    see(page, ".outcome", "No result")
    assert "Claim" not in page.inner_text(".ruling")


def test_the_choice_and_the_decision_add_up(page, url):
    paste(page, url, f'[Event "Decided"]\n{ILLEGAL}')
    press(page, "Opponent's choice")
    page.select_option("[name=choice]", "stands")
    press(page, "Rule on the choice")
    page.wait_for_url("**/ruling?*")
    see(page, ".ruling", "37-32 stands")
    press(page, "Arbiter's decision")
    page.select_option("[name=result]", label="Black wins")
    page.get_by_label("Reason").fill("White left the hall")
    page.get_by_label("Arbiter's name").fill(HOSTILE)
    press(page, "Log the ruling")
    see(page, ".outcome", "Result 0-2")
    for words in ("37-32 stands", "White left the hall", HOSTILE):
        see(page, ".ruling", words)
    assert "White left the hall" in printed(page)
    page.emulate_media(media="print")
    shown = [page.is_visible(part) for part in (".signatures", ".tools", ".top", ".outcome")]
    assert shown == [True, False, False, False]


def test_every_dropped_file_is_judged_and_a_choice_of_game_is_not_kept(page, url):
    page.goto(url)
    page.select_option("[name=game]", "antidraughts")
    drop(page, {"first.pdn": LEGAL.encode()}, "textarea")
    see(page, "article", "Antidraughts")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("inner.pdn", ILLEGAL)
        archive.writestr("photo.jpg", b"\xff\xd8")
    files = {
        "a.pdn": f'[White "Zoé"]\n{LEGAL}'.encode("cp1252"),
        "b.pdn.gz": gzip.compress(LEGAL.encode()),
        "c.zip": packed.getvalue(),
        "d.pdn.gz": gzip.compress(LEGAL.encode() * 2001),
    }
    drop(page, files)
    see(page, "h1", "3 games")
    assert page.locator("td.file").all_inner_texts() == ["a.pdn", "b.pdn.gz", "c.zip!inner.pdn"]
    assert set(page.locator("td.variant").all_inner_texts()) == {"international"}
    for words in ("photo.jpg", "d.pdn.gz was not judged"):
        see(page, ".notices", words)
    page.fill("[type=search]", "zoe")
    page.click("tbody tr")
    see(page, "h1", "Zoé")
    page.go_back()
    see(page, ".count", "1–1 of 1")


def test_a_file_that_was_edited_is_read_again(page, url):
    page.goto(url)
    for text, status in ((ILLEGAL, "illegal"), (LEGAL, "legal")):
        page.set_input_files("[type=file]", write("edited.pdn", text))
        if status == "legal":
            press(page, "Replace")
        page.wait_for_selector(f"h1 .{status}")
        page.go_back()


def test_a_repair_is_previewed_and_applied(page, url):
    paste(page, url, SLIP)
    page.click("a:text-is('Repair')")
    see(page, ".repair", "should be")
    assert page.locator("svg.board .piece").count() > 0
    assert one(downloaded(page, "Download")).status == "legal"
    press(page, "Apply this repair")
    page.wait_for_selector("h1 .legal")


def test_two_sheets_stand_side_by_side(page, url):
    page.goto(f"{url}/#/compare")
    page.fill("[name=a]", LEGAL)
    page.fill("[name=b]", LEGAL.replace("19-23", "19-24"))
    press(page, "Compare")
    see(page, "h1", "differ in 1 place")
    assert page.locator(".listing td").all_inner_texts() == ["move 1, Black", "19-23", "19-24", "A"]
    left, right = (board.bounding_box() for board in page.locator("svg.board").all())
    assert (left["y"], left["x"] < right["x"]) == (right["y"], True)
    press(page, "Rule on the merged game")
    page.wait_for_selector("h1 .legal")


def test_a_tournaments_table_follows_the_rulings(page, url):
    def game(white, black, round, moves):
        tags = {"Event": "Club cup", "White": white, "Black": black, "Round": round}
        return tagged(moves, GameType="20", Result="2-0", **tags).encode()

    def points():
        see(page, "h1", "Club cup")
        rows = page.locator(".crosstable tbody tr").all_inner_texts()
        return {cells[2]: cells[4] for cells in (row.split("\t") for row in rows)}

    page.goto(f"{url}/#/tournament")
    files = {"1.pdn": game("Ann", "Bob", 1, "1. 32-28"), "2.pdn": game("Ann", "Cy", 1, "1. 33-28")}
    drop(page, files)
    assert points() == {"Ann": "4", "Bob": "0", "Cy": "0"}
    see(page, ".remarks", "Paired twice")
    page.click("text=All games")
    page.click("tr:has-text('Cy')")
    press(page, "Arbiter's decision")
    page.select_option("[name=result]", "0-2")
    page.get_by_label("Reason").fill("A phone rang")
    press(page, "Log the ruling")
    see(page, ".outcome", "Result 0-2")
    page.goto(f"{url}/#/tournament?event=cup+club")
    assert points() == {"Ann": "2", "Bob": "0", "Cy": "2"}
    assert "A phone rang" in downloaded(page, "Download")


def test_a_failed_log_write_is_shown_and_the_ruling_keeps_its_address(page, url, served_log):
    good = served_log.read_bytes() if served_log.exists() else b""
    served_log.write_text("not a log")
    try:
        paste(page, url, LEGAL)
        see(page, ".notices", "This was not logged")
        see(page, ".outcome", "Not in the log")
        page.reload()
        see(page, ".outcome", "Not in the log")
        assert served_log.read_text() == "not a log"
    finally:
        served_log.write_bytes(good)
    page.route("**/page/*", lambda request: request.abort())
    press(page, "Download transcript")
    see(page, ".notices", "Referee does not answer")


def test_nothing_scrolls_sideways_on_a_phone(page, url):
    page.set_viewport_size(PHONE)
    page.goto(url)
    won = tagged("28x19 2-0", GameType=20, FEN="W:W28:B23", White="Wolfeschlegelstein" * 4)
    drop(page, {f"{'round' * 20}.pdn": won.encode()})
    page.wait_for_selector(".tools")
    paste(page, url, ILLEGAL)
    page.wait_for_selector(".tools")
    widths = {page.evaluate("document.documentElement.scrollWidth")}
    screens = {"board?game=dada": ".chips", "compare": ".pair", "log": ".listing", "": "textarea"}
    for screen, part in screens.items():
        page.goto(f"{url}/#/{screen}")
        page.wait_for_selector(part)
        widths.add(page.evaluate("document.documentElement.scrollWidth"))
    assert widths == {PHONE["width"]}


def test_the_page_follows_the_browser_and_remembers_its_switch(browser, url):
    with browser.new_context(locale="fr-BE") as context:
        page = context.new_page()
        page.goto(f"{url}/#/log")
        assert page.get_attribute("html", "lang") == "fr"
        with page.expect_request("**/page/log?lang=nl"):
            page.select_option("[name=lang]", "nl")
        page.goto(url)
        assert page.get_attribute("html", "lang") == "nl"


def test_a_game_that_was_cut_short_stays_unreadable_in_each_later_ruling():
    logbook = Logbook(Path("l.db"), True, Path("scratch.db"), "abc")
    cut = gzip.compress(LEGAL.removesuffix(" *\n").encode())[:-4]
    subject = {
        "kind": "game",
        "id": listing.open_file(logbook, listing.OpenRequest(text=""), cut)["first"],
    }
    for arbiter in ("Ann", "Bob"):
        kept = rulings.submit_ruling(logbook, rulings.RulingForm(**subject, arbiter=arbiter))
        subject = {"kind": "ruling", "id": kept["id"]}
        view = rulings.show_case(logbook, rulings.ViewRequest(**subject))["view"]
        assert (view["verdict"]["status"], view["ruling"]["arbiter"]) == ("unreadable", arbiter)
