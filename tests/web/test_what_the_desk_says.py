"""The desk names winners, greys an overruled claim, and saves the board."""

from board import begin
from desk import downloaded, drop, paste, press, see
from helpers import tagged


def test_every_result_at_the_desk_names_its_winner(page, url):
    game = tagged("1. 11-15", GameType="21", White="Wyn", Black="Bea", Result="1-0", Event="Named")
    winner = "1-0, Bea (Black) wins"
    page.goto(url)
    drop(page, {"named.pdn": f"{game}\n\n{game.replace('11-15', '11-16')}".encode()})
    see(page, ".games .result", winner)
    page.click("tbody tr")
    see(page, ".outcome", winner)
    page.goto(f"{url}/#/log?event=Named")
    see(page, ".listing .result", winner)


def test_an_overruled_claim_is_not_green(page, url):
    moves = "1. 47-42 4-9 2. 42-47 9-4 3. 47-42 4-9 4. 42-47 9-4"
    paste(page, url, tagged(moves, GameType="20", FEN="W:WK47,26:BK4,15", Event="Overruled"))
    press(page, "Claim")
    press(page, "Rule on the claim")
    see(page, ".outcome .upheld", "upheld")
    claim = page.url
    press(page, "Arbiter's decision")
    page.select_option("[name=result]", "0-2")
    page.fill("[name=reason]", "A telephone rang.")
    press(page, "Log the ruling")
    see(page, ".outcome", "0-2, Black wins")
    for address, part in ((claim, ".outcome"), (f"{url}/#/log?of=rulings&event=Overruled", "td")):
        page.goto(address)
        see(page, part, "overruled")
        assert page.locator(".upheld").count() == 0


def test_the_board_tab_saves_its_position(page, url):
    begin(page, url, "game=international&moves=32-28")
    text = downloaded(page, "Save the diagram (SVG)")
    assert ('data-square="28"' in text, 'data-square="32"' in text) == (True, False)
