"""A click or a typed move on the Board tab is the move that was meant."""

import pytest
from board import begin, click, moves, pick, rows, settle, type_in, verdict
from browser import PHONE
from desk import drop, press, see

pytestmark = pytest.mark.slow

FORK = "game=russian&position=W:WKg3:Bf4,c7,f2,c3,c5"
CHAOS = "game=chaos&tag.Players=A,+B"


def click_token(page, square, owner):
    box = page.locator(f'[data-square="{square}"][data-owner="{owner}"] .piece').bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    settle(page)


def test_clicks_that_spell_a_whole_route_are_that_route(page, url):
    for route in ("g3 d6 b8", "g3 e5 b8", "g3 e1 b4 d6 b8"):
        begin(page, url, FORK)
        click(page, *route.split())
        assert (moves(page), verdict(page)) == ([route.replace(" ", "x")], "legal")
        assert page.locator('[data-owner="1"]').count() == 5 - route.count(" ")
        press(page, "Undo")
    begin(page, url, "game=frisian&position=W:WK22:B9,33,42,32,17,29,45,50")
    click(page, 22, 39, 41, 10, 6, 22, 30)
    assert (moves(page), verdict(page)) == (["22x39x41x10x6x22x30"], "legal")


def test_of_the_tokens_on_one_square_the_clicked_one_moves(page, url):
    begin(page, url, "game=goose&tag.Players=ann,+bob,+cy&moves=ann+1;bob+1;cy+1")
    page.click('[data-throw="2"]')
    click_token(page, 1, 2)
    assert page.get_attribute(".held", "data-owner") == "2"
    click(page, 3)
    assert moves(page)[-1] == "cy 2 -> 3"
    see(page, ".verdict", "it is ann's turn, not cy's")
    press(page, "Undo")
    settle(page)
    page.click('[data-throw="2"]')
    held = []
    for _ in range(2):
        page.press('[data-key="1"]', "Enter")
        settle(page)
        held.append(page.get_attribute(".held", "data-owner"))
    click_token(page, 1, 0)
    click(page, 3)
    assert (held, moves(page)[-1], verdict(page)) == (["0", "1"], "ann 2 -> 5", "legal")


def test_a_half_clicked_capture_is_no_move_until_it_is_played(page, url):
    begin(page, url, FORK)
    click(page, "g3", "e1")
    press(page, "Rule on this game")
    see(page, ".notes", "g3xe1 is not on the sheet yet")
    page.reload()
    assert (moves(page), page.input_value("[name=move]")) == ([], "")
    click(page, "g3", "e1")
    press(page, "Cancel")
    press(page, "Play")
    assert moves(page) == []
    click(page, "g3", "e1")
    press(page, "Play")
    assert (moves(page), verdict(page)) == (["g3xe1"], "illegal")


def test_typed_moves_are_read_as_a_transcript_is(page, url):
    begin(page, url, "game=international")
    type_in(page, "3228 1923")
    type_in(page, "2. 28x19 (14x23)")
    assert (rows(page), verdict(page)) == (["1.|3228|1923", "2.|28x19|14x23", "3.|…"], "legal")
    begin(page, url, "game=international&position=W:W28,50:B23,13,5")
    for jump in ("28x19", "19x8", "5-10"):
        type_in(page, jump)
    assert (rows(page)[0], verdict(page)) == ("1.|28x19 19x8|5-10", "legal")


def test_a_move_with_a_lost_digit_is_illegible_and_its_repair_shifts_nothing(page, url):
    begin(page, url, "game=international")
    type_in(page, "1. 32-28 17-2? 2. 28x17 11x22 3. 37-32")
    assert verdict(page) == "undecided"
    press(page, "Look for a slip")
    page.locator(".offer button").first.click()
    assert " ".join(move.split()[0] for move in moves(page)) == "32-28 17-22 28x17 11x22 37-32"
    assert verdict(page) == "legal"


def test_a_new_name_leaves_the_squares_alone(page, url):
    begin(page, url, f"{CHAOS}&moves=A+b8-b7")
    page.get_by_label("Player 2").press_sequentially("en")
    page.get_by_label("Player 2").fill("Ben")
    page.get_by_label("Player 1").fill("Ann")
    assert (moves(page), verdict(page)) == (["Ann b8-b7"], "legal")
    press(page, "Undo")
    assert moves(page) == ["A b8-b7"]


def test_a_set_up_keeps_its_letters_and_all_that_a_diagram_does_not_show(page, url):
    for game in ("russian", "english"):
        begin(page, url, f"game={game}&position=W:Wc3:Bf6:H4:F17")
        press(page, "Set up a position")
        click(page, "e3")
        assert page.input_value("[name=position]") == "W:Wc3,e3:Bf6:H4:F17"
        press(page, "Clear the board")
        click(page, "a1")
        assert page.input_value("[name=position]") == "W:Wa1:B:F17"
    begin(page, url, f"{CHAOS}&tags=[Pieces+%223%22]&position=A+d7+d6+c1,+B+e4+g2+b3;+lost+B+1")
    press(page, "Set up a position")
    click(page, "d7", "d5")
    assert page.input_value("[name=position]").endswith("; lost B 1")


def test_a_replaced_move_keeps_its_comments(page, url):
    begin(page, url, "game=international")
    type_in(page, "{Round 2} 32-28! {best} (33-28) 19-23")
    pick(page, 0)
    click(page, 31, 27)
    assert moves(page) == ["{Round 2} 31-27 {best} (33-28)", "19-23"]


@pytest.mark.parametrize("failure", ["abort", "proxy"])
def test_clicks_work_again_after_a_failed_request(page, url, failure):
    def fail(request):
        request.abort() if failure == "abort" else request.fulfill(status=502, body="Bad Gateway")

    begin(page, url, "game=international")
    page.route("**/page/sheet?*", fail, times=1)
    click(page, 32, 28)
    see(page, ".verdict", "Referee does not answer")
    click(page, 19, 23)
    assert (moves(page), verdict(page)) == (["32-28", "19-23"], "legal")


def test_a_form_keeps_its_text_until_it_is_sent(page, url):
    page.goto(url)
    page.fill("[name=text]", "1. 31-27")
    page.click("nav >> text=Two sheets")
    page.fill("[name=a]", "1. 32-28 19-23")
    drop(page, {"b.pdn": b"1. 32-28 18-23"})
    see(page, "form", "b.pdn")
    page.click("nav >> text=Transcript")
    page.reload()
    assert page.input_value("[name=text]") == "1. 31-27"
    page.click("nav >> text=Two sheets")
    assert page.input_value("[name=a]") == "1. 32-28 19-23"
    press(page, "Compare")
    see(page, "h1", "differ in 1 place")
    page.go_back()
    assert page.input_value("[name=a]") == "1. 32-28 19-23"
    page.click("nav >> text=Log")
    page.click("nav >> text=Two sheets")
    assert page.input_value("[name=a]") == ""


def test_a_longer_sheet_with_a_foul_gives_no_legal_game(page, url):
    page.goto(f"{url}/#/compare")
    page.fill("[name=a]", "1. 32-28 19-23")
    page.fill("[name=b]", "1. 32-28 19-23 2. 37-32 23-29")
    press(page, "Compare")
    see(page, "td.gives", "neither")


def test_each_move_is_in_the_column_of_whoever_made_it(page, url):
    begin(page, url, "game=international")
    type_in(page, "1. 32-28 37-32 2. 18-22 41-37")
    assert rows(page)[:3] == ["1.|32-28|37-32", "2.||18-22", "2.|41-37"]
    assert page.locator(".moves .foul").all_text_contents() == ["37-32"]
    for typed in (["28-22", "22-17"], ["1. 28-22 2. 22-17"], ["1. 28-22 -- 2. 22-17 --"]):
        begin(page, url, "game=wolf-and-sheep&position=B:W1,2,3,4:B28")
        for text in typed:
            type_in(page, text)
        assert rows(page) == ["1.|28-22", "2.|22-17", "3.|…"]
        press(page, "New game")


def test_a_list_of_some_legal_moves_says_that_there_are_more(page, url):
    begin(page, url, "game=international")
    click(page, 32)
    see(page, ".legal-moves", "Legal here (2 of 9)")


def test_on_a_phone_nothing_lies_over_the_board_and_the_tools_are_in_sight(page, url):
    def span(selector):
        box = page.locator(selector).bounding_box()
        return box["y"], box["y"] + box["height"]

    page.set_viewport_size(PHONE | {"height": 600})
    begin(page, url, "game=international&moves=32-28;19-23;37-32")
    page.evaluate("scrollTo(0, 0)")
    assert span(".verdict")[0] >= span("svg.board")[1]
    page.evaluate("scrollTo(0, 0)")
    press(page, "Set up a position")
    settle(page)
    assert span(".diagram-tools")[0] >= -1 and span("svg.board")[1] <= 601


@pytest.mark.parametrize("width", [800, 1100, 1366])
def test_the_result_is_not_cut_off(page, url, width):
    page.set_viewport_size({"width": width, "height": 800})
    begin(page, url, "game=international&tag.White=Player+A&tag.Black=Player+B&moves=32-28")
    result = page.locator('.closing [name="tag.Result"]')
    result.select_option("0-2")
    settle(page)
    shown = result.bounding_box()["width"]
    result.evaluate("select => { select.style.width = 'max-content'; }")
    assert shown >= result.bounding_box()["width"]
