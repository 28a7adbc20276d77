"""Pages and paper say what happened, in words that a player knows."""

import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from browser import HOSTILE, PHONE
from desk import downloaded
from drawing import view_of
from helpers import ILLEGAL, TRANSCRIPTS, archive, tagged, write
from reports import open_report, printed_pages, values

import referee
from referee.report.html.rule_names import RULE_NAMES

UNPROVED = ("--prove", "none")
SVG = "{http://www.w3.org/2000/svg}"
BRANCHED = """[GameType "20"] 1. 32-28 19-23
(1... 18-23 2. 37-32 (2. 33-29 23x32) 23-29 3. 31-26) (1... 17-21) 2. 28x19 *"""


def dada(line, position="red 20 5, blue 1"):
    return tagged(line, Game="dada", Players="red blue", Position=position)


@pytest.mark.parametrize(
    ("game_type", "result", "words"),
    [
        ("21", "1-0", "1-0, Bob (Black) wins"),
        ("21", "0-1", "0-1, Ann (White) wins"),
        ("20", "1-0", "1-0, Ann (White) wins"),
        ("20", "1-1", "1-1, a draw"),
        ("20", "0-0", "0-0, both lose"),
    ],
)
def test_a_result_names_its_winner(game_type, result, words):
    move = "1. 11-15" if game_type == "21" else "1. 32-28"
    view = view_of(tagged(move, GameType=game_type, White="Ann", Black="Bob", Result=result))
    facts = dict(view["facts"])
    assert facts["Result"] == facts["Recorded result"] == view["results"]["result_text"] == words


def test_a_family_game_is_won_by_name():
    view = view_of((TRANSCRIPTS / "goose.txt").read_text("utf-8"))
    assert dict(view["facts"])["Result"] == "ann wins"


def test_every_rule_id_of_the_manual_has_a_name():
    manual = (TRANSCRIPTS.parent / "docs/reference/verdicts.md").read_text("utf-8")
    tables = manual.split("## Rule ids")[1].split("\n## ")[0]
    first_cells = " ".join(re.findall(r"^\| (`[^|]+) \|", tables, re.MULTILINE))
    ids = set(re.findall(r"`([a-z-]+)`", first_cells))
    assert len(ids) > 60
    assert ids - set(RULE_NAMES) == set()


def test_paper_has_no_rule_id_and_no_line_of_the_file(page):
    ids = re.compile("|".join(rule for rule in RULE_NAMES if "-" in rule and rule != "set-up"))
    for arguments, words in (
        (["stakes-disputed.txt"], "which breaks the count of tokens"),
        (["ladders-disputed.txt"], "explains move 1 (ann 4 -> 14) and move 4 (bob 3 -> 4)"),
        (["international-repetition.pdn", "--claim", "draw"], "moves by kings alone: "),
    ):
        open_report(page, "adjudicate", TRANSCRIPTS / arguments[0], *arguments[1:])
        page.emulate_media(media="print")
        page.wait_for_selector("figure")
        text = page.inner_text("article").replace(page.inner_text(".origin"), "")
        assert words in text
        assert (ids.findall(text), re.findall(r"\bline \d", text)) == ([], [])
        page.emulate_media(media="screen")


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ((TRANSCRIPTS / "goose-disputed.txt").read_text("utf-8"), "move 4, ann"),
        (dada("blue 2+3 1-6"), "move 1, red"),
        (dada("red 2+3 5-9"), "move 1, red"),
    ],
    ids=["goose", "dada", "in turn"],
)
def test_play_goes_on_with_the_player_who_was_due(text, place):
    ruling = referee.adjudicate(text, prove="none")
    assert ruling.result_reason == f"The game goes on from {place}."


def test_the_announced_move_is_drawn_in_place_of_the_next(page):
    moves = "1. 47-42 4-9 2. 42-47 9-4 3. 47-42 4-9 4. 42-47 15-20"
    game = write("g.pdn", tagged(moves, GameType="20", FEN="W:WK47,36:BK4,15"))
    open_report(page, "adjudicate", game, "--claim", "draw", "--ply", 7, "--move", "9-4", *UNPROVED)
    assert values(page, "[data-route]", "data-route") == ["9 4"]
    assert page.inner_text(".caption").endswith("announced, 9-4. The game went on with 15-20.")
    page.keyboard.press("ArrowLeft")
    assert values(page, "[data-route]", "data-route") == ["42 47"]


@pytest.mark.parametrize(
    ("legs", "wrong"),
    [
        ("5-7 20-24", [False, True]),
        ("20-24 5-8", [True, False]),
        ("5-8 21-23", [False, True]),
        ("5-7 7-10", [False, True]),
        ("5-9 20-24", [True, True]),
    ],
)
def test_only_the_horse_that_went_wrong_is_marked(legs, wrong):
    (frame,) = view_of(dada(f"red 2+3 {legs}"))["line"]["frames"]
    assert [route.get("is_written", False) for route in frame["routes"]] == wrong


def test_the_legal_horse_is_no_part_of_the_foul(page):
    open_report(page, "check", write("g.txt", dada("red 2+3 5-7 20-24")), *UNPROVED)
    ends = {
        role: [re.findall(r"\d+", route)[-1] for route in values(page, f".{role}", "data-route")]
        for role in ("foul", "legal-part", "allowed")
    }
    assert ends == {"foul": ["24"], "legal-part": ["7"], "allowed": ["23"]}


def test_arrows_along_one_line_lie_side_by_side(page):
    king = tagged("1. 46-41", GameType="20", FEN="W:WK46:B37,19,5,1")
    horses = dada("red 1+2 5-9", "red 5 20, blue 1")
    # The second of each is the direction across the arrows.
    for text, (right, down) in ((king, (0.707, 0.707)), (horses, (0, 1))):
        open_report(page, "check", write("g.txt", text), *UNPROVED)
        starts = [line.split()[0].split(",") for line in values(page, ".arrow .shaft", "points")]
        lanes = [right * float(x) + down * float(y) for x, y in starts if float(x) < 600]
        assert len(lanes) >= 3
        assert all(abs(one - other) > 20 for one, other in combinations(lanes, 2))


def test_marks_and_comments_are_shown_as_a_book_prints_them(page):
    moves = "$3 1. 32-28 $14 {[%eval 0.2] good [%depth 9]} 19-23 $140 {[%inbook]} 2. 28x19 $4"
    open_report(page, "check", write("g.pdn", tagged(moves, GameType="20")))
    assert page.locator(".moves button").all_inner_texts() == ["32-28 +=", "19-23", "28x19??"]
    assert page.locator(".moves .comment").all_inner_texts() == ["good"]

    problem = tagged("{White to play and win.} *", GameType="20", FEN="W:W28,33:B12")
    open_report(page, "check", write("g.pdn", problem))
    assert page.inner_text(".caption").strip() == "White to play and win."
    assert "White to play and win." in printed_pages(page)[0]


def test_each_printed_turn_of_a_family_game_has_its_own_line(page):
    open_report(page, "check", TRANSCRIPTS / "goose.txt")
    page.emulate_media(media="print")
    assert page.inner_text(".record").splitlines()[:4] == ["1.", "ann 3 -> 5", "2.", "bob 1 -> 1"]


def test_a_long_list_is_walked_by_keys_and_printed_whole(page):
    open_report(page, "check", archive("a.pdn", 230, [222]), *UNPROVED)
    page.focus("button:text('Next')")
    for key, number in (
        ("Tab", "1"),
        ("ArrowDown", "2"),
        ("End", "230"),
        ("ArrowUp", "229"),
        ("Home", "1"),
    ):
        page.keyboard.press(key)
        assert page.inner_text("tr:focus .index") == number
    page.focus("tbody tr >> nth=199")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert "game 201," in page.inner_text(".origin")
    page.go_back()

    text = " ".join(printed_pages(page))
    assert (len(re.findall(r"\blegal\b", text)), text.count("illegal")) == (1 + 229, 1 + 1)
    page.select_option("[name=status]", label="not legal")
    (text,) = printed_pages(page)
    assert "Listed here: 1 game (not legal)." in text
    assert "the duty to capture" in text


def test_variations_are_entered_and_left_by_keys(page):
    open_report(page, "check", write("g.pdn", BRANCHED), *UNPROVED)
    page.keyboard.press("Home")
    for key, move in (
        ("ArrowDown", "32-28"),
        ("ArrowRight", "19-23"),
        ("ArrowDown", "18-23"),
        ("ArrowRight", "37-32"),
        ("ArrowDown", "33-29"),
        ("ArrowUp", "37-32"),
        ("ArrowLeft", "18-23"),
        ("ArrowDown", "17-21"),
        ("ArrowUp", "19-23"),
    ):
        page.keyboard.press(key)
        assert page.inner_text(".moves [aria-current]").split()[-1] == move
    page.click("text=Variation: 18-23")
    assert page.inner_text(".caption").startswith("In a variation.")


def test_on_a_phone_a_foul_is_explained_beside_its_board(page):
    page.set_viewport_size(PHONE)
    open_report(page, "check", write("g.pdn", BRANCHED), *UNPROVED)
    page.keyboard.press("Home")
    page.click("text=Show on the board")
    assert "White had to capture" in page.inner_text(".reason")
    for part in (".board", ".reason"):
        box = page.locator(part).bounding_box()
        assert 0 <= box["y"] < box["y"] + box["height"] <= PHONE["height"]


def test_a_saved_diagram_stands_alone(page):
    open_report(page, "check", write("g.pdn", f'[White "{HOSTILE}\x02"]\n{ILLEGAL}'), *UNPROVED)
    text = downloaded(page, "Save the diagram (SVG)")
    bare = downloaded(page, "Save the diagram without arrows")
    assert ("37-32" in text, "data-route" in text) == (True, True)
    assert ("37-32" in bare, "data-route" in bare) == (False, False)
    assert not re.search(r"var\(|calc\(|currentcolor|style=|href", text, re.IGNORECASE)
    picture = ElementTree.fromstring(text.encode())
    shapes = {"svg", "title", "g", "rect", "circle", "text", "polyline", "polygon"}
    assert {node.tag.removeprefix(SVG) for node in picture.iter()} == shapes
    assert "window.hacked" in "".join(picture.itertext())

    looks = """() => [
        ".square", "[data-square] .piece", ".foul .shaft", ".allowed .shaft",
    ].map((selector) => {
        const style = getComputedStyle(document.querySelector(selector));
        return [style.fill, style.stroke, style.strokeWidth, style.strokeDasharray];
    })"""
    on_the_page, pieces = page.evaluate(looks), values(page, "[data-square]", "data-square")
    page.goto(Path(write("diagram.svg", text)).absolute().as_uri())
    assert page.evaluate(looks) == on_the_page
    assert [node.get("data-square") for node in picture.iterfind(".//*[@data-square]")] == pieces
