"""Entering a game on the desk's board."""

import random

import pytest
from desk import downloaded, press, see
from helpers import fault, one

from referee.rules.catalogue import game_ids
from referee.web.desk import entering
from referee.web.desk.entering import Entering


def begin(page, url, fields):
    page.goto(f"{url}/#/board?{fields}")
    page.wait_for_selector("svg.board")


def click(page, *squares):
    for square in squares:
        page.click(f'[data-key="{square}"]')


def type_in(page, text):
    page.fill("[name=move]", text)
    page.keyboard.press("Enter")


def wait_for_moves(page, count):
    page.wait_for_function(
        "count => document.querySelectorAll('.moves .move').length === count", arg=count
    )
    return page.locator(".moves .move").all_inner_texts()


def test_a_foul_is_explained_kept_and_ruled_on(page, url):
    begin(page, url, "game=international")
    click(page, 32, 28)
    wait_for_moves(page, 1)
    type_in(page, "19-23")
    wait_for_moves(page, 2)
    click(page, 37, 32)
    see(page, ".answer", "capture-required")
    assert [page.locator(f".board .arrow.{r}").count() for r in ("foul", "allowed")] == [1, 1]
    press(page, "Keep as played")
    wait_for_moves(page, 3)
    assert [page.locator(f'[data-square="{s}"]').count() for s in (37, 32)] == [0, 1]
    type_in(page, "14-19 3. 41-37")
    wait_for_moves(page, 5)
    press(page, "Undo")
    wait_for_moves(page, 4)
    page.reload()
    assert wait_for_moves(page, 4) == ["32-28", "19-23", "37-32 (illegal)", "14-19"]
    assert fault(one(downloaded(page, "Download transcript"))).move == "37-32"
    press(page, "Rule on this game")
    see(page, ".ruling", "37-32 stands")
    page.go_back()
    wait_for_moves(page, 4)


def test_moves_typed_after_a_refused_one_are_not_lost(page, url):
    begin(page, url, "game=russian")
    type_in(page, "1. c3-d4 d6-d5 2. g3-h4")
    see(page, ".answer", "d6-d5")
    assert (wait_for_moves(page, 1), page.input_value("[name=move]")) == (["c3-d4"], "g3-h4")


def test_a_capture_with_two_routes_is_clicked_square_by_square_or_by_key(page, url):
    begin(page, url, "game=english&position=B:W6,7,14,15:B2")
    click(page, 2, 18)
    assert page.locator(".chips button").all_inner_texts() == ["2x9x18", "2x11x18"]
    page.reload()
    for square in (2, 11, 18):
        page.press(f'[data-key="{square}"]', "Enter")
    see(page, ".moves", "2x11x18")


def test_a_throw_is_chosen_and_a_wrong_square_is_explained(page, url):
    begin(page, url, "game=goose&tag.Players=ann,+bob")
    page.click('[data-throw="4"]')
    click(page, 0, 9)
    see(page, ".answer", "wrong-square")
    page.click('[data-throw="4"]')
    click(page, 0, 4)
    assert wait_for_moves(page, 1) == ["ann 4 -> 4"]


def test_with_no_layout_a_click_says_where_the_piece_ended(page, url):
    begin(page, url, "game=ladders&tag.Players=ann,+bob")
    for count, (die, square) in enumerate([(4, 14), (2, 2)], 1):
        page.click(f'[data-throw="{die}"]')
        click(page, 0, square)
        moves = wait_for_moves(page, count)
    assert moves == ["ann 4 -> 14", "bob 2 -> 2"]


@pytest.mark.parametrize("game", game_ids())
def test_every_game_can_be_entered(game):
    chance, moves = random.Random(1), []
    sheet = entering.sheet(Entering(game=game))
    for _ in range(3):
        move = chance.choice(sheet["picture"]["moves"])["move"]
        sheet = entering.sheet(Entering(game=game, moves=moves, move=move))
        moves.append(move)
        assert (sheet["moves"], sheet["refused"]) == (moves, None)
    verdict = one(entering.sheet_file(Entering(game=game, moves=moves))["text"])
    assert (verdict.game, verdict.status, verdict.plies) == (game, "legal", 3)


@pytest.mark.parametrize(
    ("fields", "rule", "is_followed"),
    [
        ({"game": "russian", "position": "B:Wc3:Bf6", "moves": ["f6-g7"]}, "illegal-move", True),
        ({"game": "international", "moves": ["28-23", "19-24"]}, "no-piece", False),
        ({"game": "goose", "moves": ["red 4 -> 9", "blue 1"]}, "wrong-square", False),
        ({"game": "halma", "moves": ["e1-f2", "f10-a6"]}, "illegal-move", False),
    ],
)
def test_a_kept_foul_is_the_one_that_is_ruled_on(fields, rule, is_followed):
    sheet = entering.sheet(Entering(**fields))
    assert (sheet["moves"], sheet["is_followed"]) == (fields["moves"], is_followed)
    assert fault(one(entering.sheet_file(Entering(**fields))["text"])).rule == rule


def test_the_result_is_written_as_it_was_entered():
    won = Entering(game="international", position="W:W28:B23", moves=["28x19"])
    assert entering.sheet(won)["remark"].startswith("White wins")
    wrong = won.model_copy(update={"tags": {"Result": "0-2"}})
    assert fault(one(entering.sheet_file(wrong)["text"])).rule == "result-mismatch"


@pytest.mark.parametrize(("move", "first"), [("5-10", "Black"), ("46-41", "White")])
def test_whoever_begins_has_the_first_column(move, first):
    assert entering.sheet(Entering(game="wolf-and-sheep", moves=[move]))["columns"][0] == first


def test_the_board_is_drawn_even_if_its_moves_cannot_be_traced_in_time(monkeypatch):
    monkeypatch.setattr(entering, "_ROUTES_SECONDS", 0)
    picture = entering.sheet(Entering(game="international"))["picture"]
    assert (picture["moves"], len(picture["position"]["pieces"])) == ([], 40)
