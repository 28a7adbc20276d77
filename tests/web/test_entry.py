"""Editing a score sheet on the Board tab, in a browser."""

import random
import re

import pytest
from board import begin, click, moves, pick, settle, type_in, verdict
from browser import HOSTILE, PHONE
from desk import downloaded, press, see
from helpers import fault, one, query

pytestmark = pytest.mark.slow

FOUL = "1. 32-28 19-23 2. 37-32 23-29"
# Move 3 was 37-32, and the slip shows only later.
SLIP = "1. 32-28 19-23 2. 28x19 14x23 3. 31-27 10-14 4. 33-28 5-10 5. 28x19 14x23 6. 41-37"


def ruled_text(page):
    press(page, "Rule on this game")
    page.wait_for_selector("article, dialog[open]")
    # A sheet that has lost moves since it was last ruled on may be another game.
    if page.locator("dialog[open]").count():
        press(page, "Keep both")
    page.wait_for_selector("article")
    return downloaded(page, "Download transcript")


def test_the_foul_on_screen_is_the_one_that_is_ruled_on(page, url, served_log):
    begin(page, url, "game=international&tag.Event=On+screen")
    type_in(page, FOUL)
    see(page, ".verdict", "White had to capture")
    assert page.locator(".moves .foul").all_text_contents() == ["37-32"]
    assert [page.locator(f'[data-square="{s}"]').count() for s in (37, 32, 29)] == [0, 1, 1]
    press(page, "Change this move")
    settle(page)
    assert [page.locator(f".board .arrow.{r}").count() for r in ("foul", "allowed")] == [1, 1]
    assert fault(one(ruled_text(page))).move == "37-32"
    assert query(served_log, "SELECT status FROM games WHERE event = 'On screen'") == [("illegal",)]
    page.go_back()
    assert moves(page) == ["32-28", "19-23", "37-32", "23-29"]


def test_text_that_was_typed_but_not_played_is_kept_and_ruled_on(page, url):
    begin(page, url, "game=international")
    page.fill("[name=move]", FOUL)
    page.reload()
    page.click("nav >> text=Log")
    page.click("nav >> text=Board")
    assert (moves(page), page.input_value("[name=move]")) == ([], FOUL)
    assert "2. 37-32 23-29" in ruled_text(page)


def test_pasted_json_whose_moves_are_under_another_key_stays_in_the_box(page, url):
    begin(page, url, "game=international")
    pasted = '{"white": "Ann", "moves": "", "plies": ["32-28", "19-23"]}'
    type_in(page, pasted)
    see(page, ".notes", '"plies" seems to hold some')
    assert (moves(page), page.input_value("[name=move]")) == ([], pasted)


def test_text_that_the_server_did_not_take_comes_back_and_stops_the_ruling(page, url):
    begin(page, url, "game=international")
    page.route("**/page/sheet-write*", lambda request: request.abort())
    type_in(page, "32-28")
    press(page, "Rule on this game")
    see(page, ".notes", "Referee does not answer")
    assert (moves(page), page.input_value("[name=move]")) == ([], "32-28")


def test_any_move_is_replaced_inserted_or_removed_with_undo_and_redo(page, url):
    begin(page, url, "game=international")
    type_in(page, SLIP)
    written = moves(page)
    assert verdict(page) == "illegal"
    pick(page, 4)
    click(page, 37, 32)
    mended = [*written[:4], "37-32", *written[5:]]
    assert (moves(page), verdict(page)) == (mended, "legal")
    pick(page, 1)
    press(page, "Remove")
    assert moves(page) == [mended[0], *mended[2:]]
    pick(page, 1)
    press(page, "Insert before")
    type_in(page, "19-23")
    assert moves(page) == mended
    page.reload()
    for _ in range(3):
        press(page, "Undo")
    assert moves(page) == written
    page.keyboard.press("Control+y")
    assert moves(page) == mended
    type_in(page, "3. 31-27")
    assert moves(page) == written
    see(page, ".notes", "Replaced 37-32 by 31-27 at move 3, White.")


def test_an_illegible_move_and_a_result_are_entered_and_the_repair_is_offered(page, url):
    begin(page, url, "game=international")
    type_in(page, "32-28")
    press(page, "Illegible move")
    type_in(page, "2. 28x19 14x23 2-0")
    assert (moves(page)[1], verdict(page)) == ("?", "undecided")
    assert page.input_value("[name='tag.Result']") == "2-0"
    press(page, "Look for a slip")
    press(page, "Apply")
    assert (moves(page)[1], verdict(page)) == ("19-23 {repair: was ?}", "legal")
    page.select_option("[name='tag.Result']", "1-1")
    assert one(ruled_text(page)).result == "1-1"


def test_another_game_or_a_new_one_wipes_nothing_for_good(page, url):
    begin(page, url, "game=russian")
    type_in(page, "1. c3-d4 d6-d5 2. g3-h4")
    page.select_option("[name=game]", "brazilian")
    page.reload()
    assert moves(page) == ["c3-d4", "d6-d5", "g3-h4"]
    press(page, "New game")
    assert moves(page) == []
    begin(page, url, "game=english&moves=11-15")
    for _ in range(3):
        press(page, "Undo")
    assert (len(moves(page)), page.input_value("[name=game]")) == (3, "russian")


def test_renamed_players_keep_their_moves_and_the_next_click_counts(page, url):
    begin(page, url, "game=goose&moves=red+4;blue+1&tag.Result=blue")
    page.get_by_label("Player 2").fill("")
    page.get_by_label("Player 2").press_sequentially("red rum")
    page.get_by_label("Player 1").fill("Zoé")
    page.click(".legal-moves button")
    assert (moves(page), verdict(page)) == (["Zoé 4", "red rum 1", "Zoé 1 -> 5"], "legal")
    assert page.input_value("[name='tag.Result']") == "red rum"
    press(page, "Add a player")
    see(page, ".players", "red")
    assert verdict(page) == "illegal"


def test_the_first_click_after_a_name_counts_and_a_double_click_plays_one_move(page, url):
    begin(page, url, "game=international")
    page.fill("[name='tag.White']", HOSTILE)
    page.click('[data-key="32"]', delay=100)
    page.dblclick('[data-key="28"]', delay=50)
    assert (moves(page), page.locator(".selected").count()) == (["32-28"], 0)
    page.dblclick(".legal-moves button", delay=100)
    assert len(moves(page)) == 2
    see(page, ".players", HOSTILE)


def test_a_diagram_is_set_up_by_clicks_or_pasted(page, url):
    begin(page, url, "game=international")
    press(page, "Set up a position")
    press(page, "Clear the board")
    click(page, 28, 40, 40)
    page.reload()
    press(page, "Black king")
    click(page, 5)
    page.select_option("[name=turn]", label="Black")
    press(page, "Done")
    click(page, 5, 32)
    assert (moves(page), page.input_value("[name=position]")) == (["5x32"], "B:W28:BK5")
    type_in(page, '[White "Ann"]\n[FEN "W:W28:B23"]\n\n17. 28x19')
    assert (moves(page), page.input_value("[name='tag.White']")) == (["28x19"], "Ann")
    assert page.inner_text(".moves .number") == "17."


def test_with_dice_a_piece_is_moved_by_its_owner(page, url):
    begin(page, url, "game=goose&tag.Players=ann,+bob&moves=ann+1;bob+2")
    page.click('[data-throw="3"]')
    click(page, 2, 5)
    assert moves(page)[-1] == "bob 3 -> 5"
    see(page, ".verdict", "it is ann's turn")
    press(page, "Undo")
    settle(page)
    page.click('[data-throw="4"]')
    click(page, 1, 4)
    see(page, ".verdict", "not 4")
    begin(page, url, "game=ladders&tag.Players=ann,+bob")
    page.click('[data-throw="4"]')
    click(page, 0, 14)
    assert (moves(page), verdict(page)) == (["ann 4 -> 14"], "legal")


CHAIN = "game=chaos&tags=[Pieces+%223%22]&position=red+d7+d6+c1,+blue+e4+g2+b3"
LOOP = "game=russian&position=W:WKd2:Bg7,e3,e5,e7"
TWO_WAYS = "game=english&position=B:W6,7,14,15:B2"
CIRCLE = "game=english&position=B:W6,7,14,15:BK2"


def test_a_chain_is_clicked_hop_by_hop(page, url):
    for fields, squares, move in [
        (CHAIN, "d7 d5 f3", "red d7-f3"),
        (CHAIN, "d7 d5 d5", "red d7-d5"),
        (LOOP, "d2 f4 d6 f8 h6", "d2xf4xd6xf8xh6"),
        (TWO_WAYS, "2 11 18", "2x11x18"),
        (TWO_WAYS, "2 18 9", "2x9x18"),
        (CIRCLE, "2 9 18 11 2", "2x9x18x11x2"),
        (CIRCLE, "2 11 18 9 2", "2x11x18x9x2"),
    ]:
        begin(page, url, fields)
        *hops, last = squares.split()
        click(page, *hops)
        assert moves(page) == []
        click(page, last)
        assert (moves(page), verdict(page)) == ([move], "legal")


def test_a_challenge_comes_first_and_the_other_moves_can_be_shown(page, url):
    begin(page, url, "game=chaos&moves=red+b8-b7")
    assert page.inner_text(".legal-moves button").startswith("blue challenge")
    begin(page, url, "game=ladders")
    page.click(".legal-moves .link")
    assert page.locator(".legal-moves button").count() > 500


def test_the_keyboard_reaches_any_square_and_any_move_and_keeps_its_place(page, url):
    def keys(*names):
        for name in names:
            page.keyboard.press(name)
        settle(page)
        return page.evaluate("document.activeElement.closest('.board, .moves, .choices') !== null")

    begin(page, url, "game=international")
    page.focus('[data-key="32"]')
    assert keys("Enter", "ArrowUp", "ArrowUp", "Enter")
    assert (moves(page), verdict(page)) == (["32-22"], "illegal")
    page.focus(".moves")
    assert keys("ArrowLeft", "Delete")
    page.focus(".legal-moves button")
    assert keys("Enter") and keys("Tab", "Enter")
    assert moves(page) == ["31-26", "16-21"]
    page.focus("[name=game]")
    keys("ArrowDown")
    keys("ArrowDown")
    assert page.evaluate("document.activeElement.selectedIndex") == 2


def test_on_a_phone_a_foul_is_explained_in_sight_of_the_board(page, url):
    page.set_viewport_size(PHONE | {"height": 600})
    begin(page, url, "game=international&moves=32-28;19-23")
    click(page, 37, 32)
    see(page, ".verdict", "had to capture")
    box = page.locator(".verdict").bounding_box()
    assert 0 < box["y"] < box["y"] + box["height"] <= 601


def test_after_any_edits_the_sheet_on_screen_is_the_one_that_is_ruled_on(page, url):
    """`versions` is this test's own account of the sheet, with one entry for each undo."""
    chance, versions, undone = random.Random(1), [[]], []

    def edited(now):
        if now != versions[-1]:
            versions.append(now)
            undone.clear()

    def some_move():
        legal = page.locator(".legal-moves button:not(.link)").all_inner_texts()
        return chance.choice([*legal * 2, "?", "50-6", "33-28", "l9-23"])

    def append(now, move, _):
        type_in(page, move)
        edited([*now, move])

    def replace(now, move, at):
        type_in(page, f"{at // 2 + 1}{'...' if at % 2 else '.'} {move}")
        edited([*now[:at], move, *now[at + 1 :]])

    def insert(now, move, at):
        pick(page, at)
        press(page, "Insert before")
        type_in(page, move)
        page.keyboard.press("Escape")
        edited([*now[:at], move, *now[at:]])

    def remove(now, _, at):
        pick(page, at)
        page.keyboard.press("Delete")
        edited([*now[:at], *now[at + 1 :]])

    def undo(*_):
        page.keyboard.press("Control+z")
        undone.extend([versions.pop()] if len(versions) > 1 else [])

    def redo(*_):
        page.keyboard.press("Control+Shift+z")
        versions.extend([undone.pop()] if undone else [])

    def reload(*_):
        page.reload()

    def leave(*_):
        page.click("nav >> text=Two sheets")
        page.go_back() if chance.random() < 0.5 else page.click("nav >> text=Board")

    def rule(now, move, _):
        page.fill("[name=move]", move)
        edited([*now, move])
        body = ruled_text(page).split("\n\n")[1]
        assert re.sub(r"(?<!\S)\d+\.+ ", "", body).split() == [*versions[-1], "*"]
        status = page.get_attribute("h1 .tag", "class").removeprefix("tag ")
        page.go_back()
        assert verdict(page) == status

    begin(page, url, "game=international")
    steps = [append] * 5 + [replace, insert, remove, undo, undo, redo, reload, leave, rule] * 2
    chance.shuffle(steps)
    for step in [append, append, *steps, rule]:
        now = versions[-1]
        (step if now else append)(now, some_move(), chance.randrange(len(now) or 1))
        assert moves(page) == versions[-1], step.__name__
