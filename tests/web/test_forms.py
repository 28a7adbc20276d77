"""The Transcript and Two sheets tabs keep what was entered, and show what was meant."""

from desk import drop, press, see
from helpers import LEGAL, tagged

# Legal only because a Russian man may take the smaller capture.
MINORITY = tagged("1. c3xa5", FEN="W:Wc3:Bb4,d4,f6")
GAME = "1. 32-28 19-23 2. 28x19 14x23 3. 37-32 10-14 4. 41-37 5-10"


def test_the_chosen_game_survives_back_edit_and_a_drop_beside_the_form(page, url):
    page.goto(url)
    page.fill("textarea", MINORITY)
    page.select_option("[name=game]", "pool")
    press(page, "Give a ruling")
    page.click("a:text-is('Edit')")
    assert page.input_value("[name=game]") == "pool"
    page.go_back()
    see(page, "article", "Pool")
    page.go_back()
    assert (page.input_value("[name=game]"), page.input_value("textarea")) == ("pool", MINORITY)
    drop(page, {"beside.pdn": MINORITY.encode()}, "body")
    see(page, "article", "Pool")


def test_two_sheets_keep_their_text_and_their_file_on_reload(page, url):
    page.goto(f"{url}/#/compare")
    page.fill("[name=a]", LEGAL)
    drop(page, {"second.pdn": LEGAL.encode()}, "body")
    page.wait_for_function("() => history.state?.form?.sheets[1].file")
    page.reload()
    assert page.input_value("[name=a]") == LEGAL
    press(page, "Compare")
    see(page, "h1", "The sheets agree")


def test_two_sheets_line_up_past_a_gap_and_warn_of_other_players(page, url):
    page.goto(f"{url}/#/compare")
    page.fill("[name=a]", tagged(GAME, White="Di Dale"))
    page.fill("[name=b]", tagged("1. 32-28 2. 28x19 14x23 3. 37-32", White="Cy Young"))
    press(page, "Compare")
    see(page, "h1", "differ in 2 places")
    see(page, "main .notices", "White is Di Dale on sheet A, and Cy Young on sheet B")
    see(page, ".listing", "(the sheet ends)")
    rows = [row.split() for row in page.locator(".lined-up .row").all_inner_texts()]
    assert rows[2:4] == [["1…", "19-23", "—"], ["2.", "28x19", "28x19"]]
    page.click("a:text-is('Edit')")
    assert "Cy Young" in page.input_value("[name=b]")
