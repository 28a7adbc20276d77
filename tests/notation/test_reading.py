import codecs
import os

import pytest
from helpers import LEGAL, TRANSCRIPTS, fault, one, rules, tagged, verdicts, write
from hypothesis import given, settings
from hypothesis import strategies as st

import referee
from referee.model import limits
from referee.notation.pdn.scanning import ascii_codes, is_landmark, next_landmark, short_comment_end

MOVES = "1. 32-28 19-23 2. 28x19 14x23"
GOOSE = '[Game "goose"]\n[Players "ann bob"]\nann 3 -> 5\nbob 1\n'


def summary(text):
    return [(v.status, v.plies) for v in verdicts(text, prove="none")]


@pytest.mark.parametrize(
    "moves",
    [
        "1.32-28 19-23 2.28x19 14x23.",
        "1. 32 -28 19- 23 2. 28 x 19 14x\n23",
        "1. 32–28 19—23 2. 28×19 14:23 ½–½",
        "1. 32-28! 1... 19-23?! 2. 28x19+ 2. ... 14x23 (0.45) 1 - 0",
        "1. 32-28, 19-23; 2. 28x19 * 14x23 -",
        MOVES + " White resigned on move 25",
        MOVES + "Whiteoversteppedthetimecontrol. 0-1",
        MOVES + " 2-0\nPlayed on 12-10-2024, board 10x10",
        MOVES + " 4-6",
        MOVES + "\n\n2nd round",
        "1 32-28 19-23 2 28x19 14x23",
        "1) 32-28 19-23 2) 28x19 14x23",
        MOVES + " (time trouble) {a {nested} remark} % and a line comment 3. 99-98",
        "1. 32-28 19-23 22. 28x19 14x23",
        MOVES + "\\r\n\x1a",
    ],
)
def test_spellings_of_one_game(moves):
    assert summary(tagged(moves, GameType=20)) == [("legal", 4)]


@pytest.mark.parametrize(
    ("moves", "column"),
    [
        ("1. 32-28 l9-23 2. 28x19", 10),
        ("1. 32-28 good 19-23", 10),
        ("1. 32-28 19-23 2. 28x", 19),
        ("1. 32-28 19-23 2. 28x 3. 37-32", 19),
        ("1. 32-28 19-23 2. 28 19", 19),
        ("1. 32-28 19-23 2. smudge", 19),
        ("1. 32-28 19-23 then 28x19 won", 16),
        ("1. 32-28 19-233", 10),
        ("1. 32-28 [19-23]", 10),
        ("1. 32-28 19-23) 2. 28x19", 15),
        ("1. 32-28 2-0 19-23", 14),
        ("1. 32-28 {oops 19-23 2. 28x19 {fine} 14x23", 10),
        ("1. e4 e5", 4),
    ],
)
def test_text_that_may_hide_a_move_is_never_skipped(moves, column):
    verdict = one(tagged(moves, GameType=20))
    assert (verdict.status, verdict.game) == ("unreadable", None)
    assert (fault(verdict).rule, fault(verdict).line, fault(verdict).column) == (
        "syntax",
        3,
        column,
    )


@pytest.mark.parametrize(
    ("moves", "ply"),
    [
        ("1. 32-28 2. 28x19", 2),
        ("1. 32-28 - 2. 37-32", 2),
        ("1. 32-28 19-23 2. ... 14x23", 3),
        ("1. ... 19-23", 1),
        ("1. 32-28 18-22 3. 41-37 7-12", 3),
        ("1. 32-28 18-22 2. ?? ?? 3. 41-37", 3),
        ("7. 41-37", 1),
    ],
)
def test_a_missing_ply_leaves_the_game_undecided(moves, ply):
    verdict = one(tagged(moves, GameType=20))
    assert (verdict.status, fault(verdict).rule, fault(verdict).ply) == (
        "undecided",
        "illegible-move",
        ply,
    )


@pytest.mark.parametrize(
    "moves",
    [
        "1. 32-28 19-23 2. 37-32 ?? 3. 41-37",
        "1. 32-28 19-23?? 2. 37-32 ??",
        "1. 31-26 16-21 22. 36-31 11-16 3. 32-28 19-23 4. 37-32",
    ],
)
def test_a_gap_or_a_glyph_does_not_excuse_a_foul(moves):
    assert fault(one(tagged(moves, GameType=20), prove="none")).rule == "capture-required"


@pytest.mark.parametrize(
    ("tag", "name", "value"),
    [
        (r'[Site "\"64\", 1974"]', "Site", '"64", 1974'),
        ('[Site "the "Red" Lion"]', "Site", 'the "Red" Lion'),
        ('[Site "C:\\"]', "Site", "C:\\"),
        ('[ white  "A" ]', "White", "A"),
        ("[White “A”]", "White", "A"),
        ('[White "A]', "White", "A"),
        ('[White "A"', "White", "A"),
        ('White "A"]', "White", "A"),
        ("[White A]", "White", "A"),
        ('[White "A\nB"]', "White", "A B"),
        ('[&#x00c9;v&#x00e9;nement "Caf&eacute; & Co"]', "Event", "Café & Co"),
        ('[White "Zoe\u0301"]', "White", "Zoé"),
        ('[White "A"]\n[White "B"]', "White", "B"),
    ],
)
def test_tags(tag, name, value):
    first, second = verdicts(f"{LEGAL}\n{tag}\n{LEGAL}")
    assert (first.tags, second.tags) == ({"GameType": "20"}, {name: value, "GameType": "20"})
    assert second.plies == 4


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (f"{MOVES} 2-0 {MOVES} 1-1\n{MOVES}", 3),
        (f"{MOVES}\n{MOVES}\n\n{MOVES}", 3),
        (f'[Event "a"] {MOVES} [Event "b"] {MOVES}', 2),
        (f'[Event "a"]\n\n[White "b"]\n\n[Black "c"]\n\n{MOVES}', 1),
        (f"Round 1\n\n{LEGAL}\nRound 2, 2024\n\n{LEGAL}", 2),
        (f"10-12 March\n{LEGAL}19:30 start\n{LEGAL}", 2),
        (f"\ufeff{LEGAL}\ufeff{LEGAL}", 2),
        (f"```\n{LEGAL}```\n", 1),
    ],
)
def test_games_are_told_apart(text, count):
    assert summary(text) == [("legal", 4)] * count


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_game_of_tags_alone_is_not_merged_into_the_next(between):
    header = '[Event "a"]\n[White "b"]'
    assert summary(f"{header}{between}{header}\n{MOVES}") == [("legal", 0), ("legal", 4)]


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize("rest", ["", "{fine}"])
def test_an_unclosed_comment_costs_one_game(between, rest):
    text = between.join([LEGAL.replace("19-23", "{ 19-23").strip(), LEGAL.strip(), LEGAL + rest])
    assert summary(text) == [("unreadable", 0), ("legal", 4), ("legal", 4)]


@pytest.mark.parametrize("stray", ["Some words", "[Annotator]", "[Foo bar]"])
def test_a_stray_line_does_not_part_a_game_from_its_tags(stray):
    verdict = one(f'[FEN "W:W28:B23"]\n{stray}\n[GameType "20"]\n1. 28x19')
    assert (verdict.status, verdict.plies, verdict.findings[0].line) == ("legal", 1, 2)


def test_short_games_with_no_tags_or_results():
    assert summary("1. 32-28 19-23\n1. 33-28") == [("legal", 2), ("legal", 1)]


def test_moves_that_strayed_from_their_game_are_not_called_illegal():
    assert summary(f"{LEGAL}\n\n36x27 1-0") == [("legal", 4), ("undecided", 0)]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_places_under_any_line_end(end):
    text = f"Title\n\n{LEGAL}\n{LEGAL} {LEGAL.replace(chr(10), ' ').replace('28x19', '37-32')}"
    found = verdicts(text.replace("\n", end), prove="none")
    assert [verdict.line for verdict in found] == [3, 6, 8]
    assert (fault(found[2]).line, fault(found[2]).column) == (8, 36)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Zoé Müller", "cp1252"),
        ("Белый игрок", "cp1251"),
        ("Белый игрок", "cp866"),
        ("高文龙", "utf-8-sig"),
        ("高文龙", "utf-16"),
        ("Zoé", "utf-16-be"),
        ("Zoé", "utf-32"),
    ],
)
def test_names_come_out_right(name, encoding):
    assert one(f'[White "{name}"]\n{LEGAL}'.encode(encoding)).tags["White"] == name


def test_a_given_encoding_is_obeyed():
    assert (
        one(f'[White "Šťastný"]\n{LEGAL}'.encode("cp1250"), encoding="cp1250").tags["White"]
        == "Šťastný"
    )


@pytest.mark.parametrize(
    "data",
    [b"", b" \n", bytes(range(256)), b"Dear reader,\nhello.", b"word " * 999, codecs.BOM_UTF8],
)
def test_a_file_with_no_game_is_one_unreadable_record(data):
    assert summary(data) == [("unreadable", 0)]


@pytest.mark.parametrize(
    "moves",
    [
        "{" + "x" * 3 * limits.GAME_CHARACTERS + "}",
        "32-28 " + "(33-28 " * (limits.NESTING + 1) + ")" * (limits.NESTING + 1),
        "32-28 " * (limits.PLIES + 1),
        "x".join(["32"] * (limits.PATH_SQUARES + 1)),
        "32-28 " + "{a{b}}" * (limits.LOOK_AHEADS + 1),
    ],
    ids=["size", "nesting", "plies", "path", "oddities"],
)
def test_past_a_limit_the_rest_of_the_file_goes_on(moves):
    first, second = verdicts(f"{tagged(moves, GameType=20)}\n{LEGAL}")
    assert (rules(first), second.status, second.index, second.line) == (["limit"], "legal", 2, 5)


def test_a_capture_search_has_a_limit():
    men = ",".join(f"{f}{r}" for f in "abcdefgh" for r in range(1, 9) if (ord(f) + r) % 2)
    assert rules(one(tagged("a1xa3", Game="turkish", FEN=f"W:WKa1:B{men}"))) == ["limit"]


@pytest.mark.parametrize(
    "lines",
    [
        "1. ZOÉ 3->5\n2) jean  pierre: 1",
        "zoe 3 → 5 {lucky\nagain}\n# a remark {\n% another\nJean Pierre 1.",
        "Zoe\u0301\u00a03 –> 5\r\n\r\njean pierre 1\r\nWhat a game",
    ],
)
def test_spellings_of_a_move_list(lines):
    assert summary(tagged(lines, Game="Oie", Players="Zoé, Jean Pierre")) == [("legal", 2)]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("ann 3\ncat 1", "'cat' is not one of the players (ann and bob)"),
        ("ann 3\nbob three", "a line is written `ann 4`"),
        ("ann 3\nwhoops\nbob 1", "'whoops' is not one of the players"),
        ("ann 3\n{ bob 1", "never closed"),
    ],
)
def test_a_move_list_error_points_at_its_line(lines, words):
    finding = fault(one(tagged(lines, Game="goose", Players="ann bob")))
    assert (finding.rule, finding.line) == ("syntax", 5)
    assert words in finding.message


def test_lists_and_pdn_share_a_file():
    assert [v.game for v in verdicts(GOOSE + LEGAL + GOOSE + GOOSE)] == [
        "goose",
        "international",
        "goose",
        "goose",
    ]


SAMPLES = [path.read_bytes()[:700] for path in sorted(TRANSCRIPTS.iterdir())]
FRAGMENTS = [
    *(
        b"{",
        b"}",
        b"(",
        b")",
        b"[",
        b"]",
        b'"',
        b"\n\n",
        b"\r",
        b"?",
        b"-",
        b"x",
        b"0",
        b"99",
        b"*",
    ),
    *(b"1.", b"...", b" 1-0 ", b"\xff", b"\x00", b"\\", b"%", b"->", b",", b"K", "²½٣".encode()),
    *(b'/FEN "W:W1:B"/', b'[FEN "?:WK1:B"]', b'[Position "? a1"]', b'[Options "half=down"]'),
]


@st.composite
def damaged(draw):
    data = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        patch = draw(st.sampled_from(FRAGMENTS) | st.binary(max_size=3))
        data = data[:at] + patch + data[at + draw(st.integers(0, 4)) :]
    return data


@settings(max_examples=600)
@given(damaged() | st.binary() | st.lists(st.sampled_from(FRAGMENTS)).map(b"".join))
def test_any_bytes_give_verdicts(data):
    found = verdicts(data, prove="none")
    assert [verdict.index for verdict in found] == list(range(1, max(1, len(found)) + 1))
    assert not any("internal-error" in rules(verdict) for verdict in found)


PIECES = [" 1", " 2-", "\n1-", " {[1]}"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*"0123 \n\r-./x*a?{}[é\xa0", *PIECES])).map("".join))
def test_the_table_passes_no_landmark_but_a_short_comment(text):
    codes = ascii_codes(text)
    for start in range(len(text)):
        landmarks = (at for at in range(start, len(text)) if is_landmark(text, at, len(text)))
        first, found = next(landmarks, len(text)), next_landmark(text, codes, start, len(text))
        if found != first:
            assert text[first] == "{"
            end = short_comment_end(codes, first, len(text))
            assert end > 0 and found == next_landmark(text, codes, end, len(text))


@pytest.mark.parametrize("gap", ["\\r\n", "\t\t", "\\n", " \\r\\n\t"])
def test_padded_tags_and_written_line_ends(gap):
    verdict = one(f'[Event      "a b"]{gap}[GameType  "20"]{gap}1. 32-28{gap}19-23 *')
    assert (verdict.tags, verdict.plies) == ({"Event": "a b", "GameType": "20"}, 2)
    assert rules(verdict) == []


def test_an_unclosed_variation_may_hide_played_moves():
    verdict = one(tagged("1. 32-28 (1. 31-27 19-23 2. 37-32", GameType=20))
    assert verdict.status == "unreadable"
    assert "never closed" in fault(verdict).message


def test_one_missing_ply_does_not_excuse_a_later_foul():
    verdict = one(tagged("1. 32-28 19-23 2. 28x19 3. 14x23 37-26", GameType=20), prove="none")
    assert (verdict.status, fault(verdict).ply) == ("illegal", 5)


def test_a_name_that_only_starts_like_a_player_is_a_stranger():
    verdict = one(GOOSE + "anna 2")
    assert "'anna' is not one of the players" in fault(verdict).message


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_ascii_text_in_utf16_with_no_byte_order_mark(encoding):
    assert summary(f'[White "A"]\n{MOVES} *\n'.encode(encoding)) == [("legal", 4)]


@pytest.mark.parametrize("written", [r"D\'Arcy", r"D\\\'Arcy"])
def test_an_escaped_apostrophe(written):
    assert one(f'[White "{written}"]\n{LEGAL}').tags["White"] == "D'Arcy"


@pytest.mark.parametrize("tag", ["[Game # 12]", '[Game "3 of 10"]'])
def test_a_game_tag_may_number_the_game(tag):
    assert summary(f'[White "A"]\n{tag}\n\n{MOVES}') == [("legal", 4)]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("```json\nGAME\n```", 1),
        ("# Games\nHere they are:\n\n```\n[\nGAME,\nGAME\n]\n```\nEnjoy!\n", 2),
        ("```json\nGAME\n```\nAnd another:\n```json\nGAME\n```\n", 2),
        (f"```json\nGAME\n```\n{MOVES} *\n```\nGAME\n```", 3),
    ],
)
def test_json_in_a_markdown_fence(text, count):
    assert summary(text.replace("GAME", f'{{"moves": "{MOVES}"}}')) == [("legal", 4)] * count


def test_moves_beside_a_fence_are_not_passed_over():
    text = '```json\n{"moves": "32-28 19-23"}\n```\nThen 37-32 was played.'
    assert summary(text) == [("legal", 2), ("unreadable", 0)]


@pytest.mark.parametrize("top", ["", '[Event "a"]\n', "A game\n<div class='moves'>\n"])
def test_a_part_of_a_web_page_is_named(top):
    assert "HTML" in fault(one(f'{top}1. <a href="#1">32-28</a>')).message


@pytest.mark.parametrize("lines", ["Oie\nZoé 3\nPapa 6\nzoé 4", "1. Zoé 3 -> 5\n2. Papa: 6"])
def test_a_sheet_with_no_tags_is_shown_the_lines_to_add(lines):
    assert '[Players "Zoé, Papa"]' in fault(one(lines)).message


def test_a_named_pipe_in_a_folder_is_not_waited_for():
    write("games/a.pdn", LEGAL)
    os.mkfifo("games/pipe")
    assert [verdict.status for verdict in referee.check("games")] == ["legal"]


def test_an_error_calls_a_text_of_several_games_the_text():
    with pytest.raises(referee.RefereeError, match=r"^the text holds 2 games: say which"):
        referee.repair(LEGAL * 2)
