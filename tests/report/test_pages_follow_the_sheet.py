"""A page says what the score sheet says, on screen and on paper."""

import re
from pathlib import Path

import pytest
from board import move_rows
from browser import PHONE
from drawing import view_of
from helpers import ILLEGAL, fault, one, tagged, write
from reports import open_report, printed_pages, values

UNPROVED = ("--prove", "none")
OPENING = "1. 32-28 19-23 2. 28x19 14x23"
WOLF = "wolf-and-sheep"
BLOCKED_SHEEP = {"Game": WOLF, "FEN": "B:W1,2,3,4:B28"}
SPLIT_WORDS = """() => {
    const split = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        for (const word of texts.currentNode.data.matchAll(/\\p{Script=Cyrillic}+/gu)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (range.getClientRects().length > 1) split.push(word[0]);
        }
    }
    return split;
}"""


def show(page, text, command="check"):
    open_report(page, command, write("g.txt", text), *(UNPROVED if command == "check" else ()))


@pytest.mark.slow
def test_a_move_out_of_turn_has_one_place_and_the_later_moves_keep_their_sides(page):
    show(page, tagged(f"{OPENING} 3. 37-32 41-37 4. 10-14 46-41", GameType="20"), "adjudicate")
    for part in (".headline", ".caption", ".finding-title", ".ruling"):
        assert re.findall(r"move 3, \w+", page.inner_text(part)) == ["move 3, Black"]
    assert move_rows(page)[2:] == ["3.|37-32|41-37✗", "4.|…|10-14", "4.|46-41"]
    assert "3.37-3241-37✗4…10-144.46-41" in "".join(printed_pages(page)).replace(" ", "")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            tagged("1. 32-28 19-23 2. 28x19 3. 37-32 10-14", GameType="20"),
            ["1.|32-28|19-23", "2.|28x19", "3.|37-32|10-14"],
        ),
        (
            tagged("1. 32-28 ? 2. 28x19 14x23", GameType="20"),
            ["1.|32-28|?", "2.|28x19|14x23"],
        ),
        (tagged("1. 28-22 2. 22-17", **BLOCKED_SHEEP), ["1.|28-22", "2.|22-17"]),
        (tagged("1. 28-22 22-17", **BLOCKED_SHEEP), ["1.|28-22", "1.|22-17"]),
    ],
)
def test_a_missing_move_or_a_second_move_shifts_no_column(page, text, rows):
    show(page, text)
    assert move_rows(page) == rows


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (
            tagged("1. 10-4 28-22 2... 22-17 3... 17-7", Game=WOLF, FEN="W:W1,2,3,10:B28"),
            "move 3, Black",
        ),
        (tagged("1. 32-28 19-23 2. 28x19 3. 37-32", GameType="20"), "move 2, Black"),
        (
            tagged("1. a pass\n2. b 1 -> 9", Game="goose", Players="a b", Position="; lost a 1"),
            "move 2",
        ),
    ],
)
def test_the_headline_has_the_number_on_the_sheet(text, place):
    assert view_of(text)["headline"].startswith(f"At {place}")


@pytest.mark.slow
def test_comments_and_variations_stay_in_their_order(page):
    show(page, tagged("1. 32-28 {a} (1. 33-28 {b}) {c} (1. 31-27) {d} 19-23", GameType="20"))
    asides = page.locator(".moves .asides > *").all_text_contents()
    assert [text.strip() for text in asides] == ["a", "1. 33-28 b", "c", "1. 31-27", "d"]
    assert re.search(r"a \(1. 33-28 b ?\) c \(1. 31-27 ?\) d", " ".join(printed_pages(page)))


def test_in_a_move_list_a_comment_on_its_own_line_goes_with_the_next_move(page):
    show(page, tagged("a 1 {mine}\n# yours\nb 2\n{last}", Game="goose", Players="a b"))
    captions = []
    for key in ("Home", "ArrowRight"):
        page.keyboard.press(key)
        captions.append(page.locator(".caption .comment").all_text_contents())
    assert captions == [["mine"], ["yours", "last"]]


def dada(line, position):
    return tagged(line, Game="dada", Players="blue red", Position=position)


def test_no_route_is_drawn_as_both_forbidden_and_allowed(page):
    show(page, dada("blue 2+3 53-56 55-57", "blue 53 55"))
    assert "in the other order, 55-57 53-56, both moves are legal" in page.inner_text(".headline")
    drawn = [len(values(page, f".{role}", "data-route")) for role in ("foul", "written", "allowed")]
    assert drawn == [2, 0, 0]
    show(page, dada("blue 2+3 53-56 20-22", "blue 20 53 55"))
    forbidden, allowed = (set(values(page, f".{r}", "data-route")) for r in ("foul", "allowed"))
    assert forbidden and allowed and not forbidden & allowed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (dada("blue 2+2 20-22", "blue 20 22"), "not 22: the horse on 22 is in the way"),
        (dada("blue 6+5 55-57", "blue 55"), "it counts back from"),
    ],
)
def test_a_reason_names_its_cause(text, cause):
    assert cause in fault(one(text, prove="none")).message


@pytest.mark.parametrize(
    ("text", "start"),
    [
        (tagged("1. e1-e5", Game="halma"), "e1"),
        (tagged("1. 48-37", Game=WOLF, FEN="W:W46,47,48,49,50:B5"), "48"),
        (tagged("red b8-f8", Game="chaos", Players="red blue"), "b8"),
    ],
)
def test_legal_here_is_all_the_legal_moves_with_those_of_the_moved_piece_first(text, start):
    starts = [re.search(r"\w+(?=-)", move)[0] for move in fault(one(text, prove="none")).legal]
    assert starts[0] == start and len(set(starts)) > 3


@pytest.mark.slow
def test_long_paths_and_events_cost_a_printed_list_no_pages(page):
    folder = Path("federation/archive/championships/2024/second-league/north")
    folder.mkdir(parents=True)
    games = tagged("1. 32-28 *", GameType="20", Event="Second League, North, Spring 2024") + "\n"
    files = [write(f"{folder}/round-{number}.pdn", games * 40) for number in (1, 2)]
    open_report(page, "check", *files, *UNPROVED)
    sheets = printed_pages(page)
    assert len(sheets) <= 2
    assert ["".join(sheets).replace(" ", "").count(str(file)) for file in files] == [1, 1]


@pytest.mark.slow
def test_on_a_phone_no_russian_word_is_split(page):
    page.set_viewport_size(PHONE | {"width": 320})
    open_report(page, "adjudicate", write("g.pdn", ILLEGAL), "--lang", "ru")
    assert page.evaluate(SPLIT_WORDS) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 320
