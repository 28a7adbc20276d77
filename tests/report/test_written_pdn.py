from functools import cache
from pathlib import Path
from random import Random

import pytest
from calling import call
from helpers import LEGAL, TRANSCRIPTS, judged, one, tagged, verdicts, write
from hypothesis import given, settings
from hypothesis import strategies as st
from playing import play
from writing_grammar import require_writing_grammar

from referee.report.pdn.game import PdnStyle, write_pdn

MAZE = {"GameType": 20, "FEN": "W:WK26:B9,19,24,31"}
PASS = '/FEN "W::"/'
STYLES = [
    PdnStyle(),
    PdnStyle(notation="numeric", captures="full"),
    PdnStyle(notation="algebraic", strip=True),
]


def export(text, **style):
    judgement = judged(text, prove="none")
    assert judgement.status == "legal"
    return write_pdn(judgement, PdnStyle(**style))


def moves(text, **style):
    written = export(text, **style)
    require_writing_grammar(written)
    return " ".join(written.partition("\n\n")[2].split())


def tags(text):
    written = export(text)
    require_writing_grammar(written)
    return dict(one(written).tags)


def require_the_same_game(text, style):
    before = judged(text, prove="none")
    written = write_pdn(before, style)
    after = judged(written, prove="none")
    assert len(verdicts(written, prove="none")) == 1
    assert (after.status, after.book, after.outcome()) == ("legal", before.book, before.outcome())
    assert (after.replay.plies, after.replay.digest) == (before.replay.plies, before.replay.digest)
    assert standing(after) == standing(before)
    assert write_pdn(after, style) == written
    if before.book.FORM == "PDN":
        require_writing_grammar(written)


def standing(judgement):
    return judgement.result() and judgement.rules.scoring.winner(judgement.result())


def test_a_messy_game_comes_out_clean():
    text = (
        'Round 4\n[blanc "Zoé \\"Z\\""]\n'
        "1.3228! {good} 19x23 $2 (1...18-23 {or} (1... 17-22)) 2.28-19 % so\n2-0"
    )
    assert export(text) == (
        '[White "Zoé \\"Z\\""]\n[Result "2-0"]\n'
        '[DetectedVariant "international or frisian"]\n[GameType "20"]\n\n'
        "{Round 4} 1. 32-28! {good} 1... 19-23 $2 (1... 18-23 {or} (1... 17-22))\n"
        "2. 28x19 {so} *\n\n"
    )


def test_an_ambiguous_capture_is_spelt_out_as_the_later_moves_decide():
    text = export(tagged("26x3 24-30", GameType=20, FEN="W:WK26:B9,19,24,31"))
    assert "1. 26x37x14x3 24-30" in text
    assert verdicts(text)[0].findings == ()


@pytest.mark.parametrize(
    "text",
    [
        tagged("c3-d4 b6-c5 d4xb6 a7xc5", Variant="American/English"),
        tagged("19-23 32-28", GameType="20,W,10,10,N1,0"),
        tagged("c3-d4 f6-e5", GameType="23,B,8,8,A1,1"),
        tagged("c3-d4 f6-e5", GameType="23"),
        tagged("22-18 11-15 18x11", GameType=25),
        tagged("35x24 24x13 1-6", GameType=20, FEN="W:W35:B30,19,1"),
        tagged("1... 6-11 2. 41-36", GameType=20, FEN="?:W41:B6"),
        tagged('31-26 17-21 /FEN "B:B21:W50"/ 21-27 50-45', GameType=20),
        tagged("35x24", Game="dames", Options="stop-short=yes", FEN="W:W35:B30,19"),
        tagged("32-28 {" + 'long [Event "x"] 1. 33-28 ' * 9 + "} 19-23", GameType=20),
        *(path.read_text() for path in sorted(TRANSCRIPTS.iterdir()) if "-" not in path.stem),
    ],
    ids=lambda text: text[:40],
)
def test_checking_an_export_gives_the_same_game(text):
    for style in STYLES:
        require_the_same_game(text, style)


WORDS = st.lists(
    st.sampled_from(
        [
            *('[Event "x"]', "1. 32-28", "[%clk 1:02:03]", "&amp;lt;", "\\", "%", "2-0", "*", "("),
            *("\u2028", "\f", "\x1b[0m", "é", "[", "some long word", "/FEN", "#", "$1"),
        ]
    ),
    max_size=14,
).map(" ".join)
ASIDES = st.one_of(
    st.sampled_from(["", "", "!", "?!", " !", " $3", "(?)", " ()", " +-", " [%emt 0:00:01]"]),
    WORDS.map(" {{{}}}".format),
)


@cache
def opening(game, seed):
    return play(game, Random(seed), 30).moves


@settings(max_examples=80, deadline=None, derandomize=True)
@given(
    game=st.sampled_from(["international", "russian", "english", "frisian", "thai", "turkish"]),
    seed=st.integers(0, 1),
    asides=st.lists(ASIDES, min_size=1, max_size=30),
    name=st.sampled_from(["Note", "ma remarque", "Примечание", "_9", "Fén"]),
    value=WORDS,
    result=st.sampled_from(["*", "1-0", "0-2", "1-1", "0-0"]),
    style=st.sampled_from(STYLES),
)
def test_any_export_obeys_the_grammar_and_is_the_same_game(
    game, seed, asides, name, value, result, style
):
    played = opening(game, seed)
    words = " ".join(move + aside for move, aside in zip(played, asides, strict=False))
    # A title makes the writer work from the entries, and not from the packed moves.
    packed, titled = (export(title + tagged(words, Game=game)) for title in ("", "{title}\n"))
    assert titled.replace("{title}", "").split() == packed.split()
    quoted = value.replace("\\", "\\\\").replace('"', '\\"')
    require_the_same_game(tagged(f"{words} {result}", Game=game, **{name: quoted}), style)


@pytest.mark.parametrize(
    "text",
    [
        "1. 32-28 2-0",
        "1. 32-28 ! *",
        "1. 32-28 () *",
        "1. 02-08 *",
        '/FEN "W: W1:B2"/ *',
        "{[%clk\n1:00:00]} *",
        '[Date "3 May 2001"] *',
        '[GameType "20"] [Result "1-0"] *',
        '[Année "2001"] *',
        '[GameType "25"] 1. c3xe5 *',
    ],
)
def test_the_grammar_refuses_what_the_standard_forbids(text):
    with pytest.raises(AssertionError):
        require_writing_grammar(text)


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ({"GameType": 20, "Result": "1-0"}, {"Result": "2-0"}),
        ({"GameType": 20, "Result": "½-½"}, {"Result": "1-1"}),
        ({"GameType": 40, "Result": "0-2"}, {"Result": "0-1"}),
        ({"GameType": 20, "Result": "4-6"}, {"Result": "0-2", "OriginalResult": "4-6"}),
        ({"GameType": 20, "Result": "forfait"}, {"Result": "*", "OriginalResult": "forfait"}),
        ({"GameType": 20, "ResultFormat": "Plus draw", "Result": "1+ - 1-"}, {"Result": "1+ - 1-"}),
        ({"GameType": 20, "Result": "1+ - 1-"}, {"Result": "1-1", "OriginalResult": "1+ - 1-"}),
        ({"GameType": 20, "Date": "25-12-2001"}, {"Date": "2001.12.25"}),
        ({"GameType": 20, "Date": "?"}, {"Date": "????.??.??"}),
        ({"GameType": 20, "Date": "3/4/1999"}, {"Date": "1999.??.??", "OriginalDate": "3/4/1999"}),
        ({"GameType": 20, "Année du jeu": "x"}, {"AnneeDuJeu": "x"}),
        ({"GameType": 20, "Вариант": "x"}, {"Variant2": "x"}),
        ({"GameType": 20, "Note": "a", "Noté": "b"}, {"Note": "a", "Note2": "b"}),
        ({"GameType": 20, "Event": "a &amp;lt; b\u2028c"}, {"Event": "a &lt; b\u2028c"}),
    ],
)
def test_tags(given, written):
    found = tags(tagged("32-28", **given))
    assert {name: found.get(name) for name in written} == written
    assert {name for name in found if name.startswith("Original")} <= set(written)


def test_a_terminator_that_contradicts_the_tag_is_told():
    text = tagged("32-28 0-2", GameType=20, Result="2-0")
    assert (tags(text)["Result"], tags(text)["OriginalResult"]) == ("*", "2-0")
    assert "the Result tag said 2-0, but the moves ended with 0-2" in moves(text, strip=True)


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("32-28 19-23 28x19* 14x23", "1. 32-28 19-23 2. 28x19 $7 2... 14x23 *"),
        ("32-28 19-23 28x19(*) 14x23", "1. 32-28 19-23 2. 28x19 $7 2... 14x23 *"),
        ("32-28 () 19-23 (())", "1. 32-28 19-23 *"),
        ("32-28 {a} ! 19-23", "1. 32-28 {a} $1 1... 19-23 *"),
        (
            '31-26 17-21 /FEN "B: B21 : W50"/ 21-27 50-45',
            '1. 31-26 17-21 /FEN "B:W50:B21"/ 2... 21-27 3. 50-45 *',
        ),
        ('31-26 /FEN "W::"/ 32-28 19-23', '1. 31-26 /FEN "W::"/ 2. 32-28 19-23 *'),
        (
            "1. 32-28 (1. 32-27 19-23; 1. 31-26 16-21) {a} (1. 33-29) {b} 19-23",
            "1. 32-28 (1. 32-27 19-23) (1. 31-26 16-21) {a} (1. 33-29) {b} 1... 19-23 *",
        ),
        (
            "1. 32-28 (1. 32-27 -- 2. 37-32) 19-23",
            f"1. 32-28 (1. 32-27 {PASS} 2. 37-32) 1... 19-23 *",
        ),
        ("1. 32-28 (1. 32-27, 1. 31-26 16-21)", "1. 32-28 (1. 32-27) (1. 31-26 16-21) *"),
        ("1. 32-28 {a} 19-23 7. 28x19 (7. 37-32)", "1. 32-28 {a} 1... 19-23 2. 28x19 (2. 37-32) *"),
        ("1. 32-28 19-23 (9. 27-21 16x27)", "1. 32-28 19-23 (9. 27-21 16x27) *"),
        ("32-28 (19-23) 18-23 (17-21)", "1. 32-28 (1... 19-23) 1... 18-23 (1... 17-21) *"),
    ],
)
def test_movetext(text, written):
    assert moves(tagged(text, GameType=20)) == written


def test_a_game_from_a_position_keeps_its_numbers():
    assert moves(tagged("41... 6-11 42. 41-36", GameType=20, FEN="B:W41:B6")).startswith("41... ")


def test_what_stands_above_the_tags_is_kept_unless_it_is_a_stray_sign():
    assert moves('[\n{a} {b}\n[GameType "20"]\n1. 32-28 *') == "{a} {b} 1. 32-28 *"


def test_no_line_is_broken_inside_a_command():
    words = " ".join(f"{'x' * n} [%clock w0:00:10 B0:00:03]" for n in range(1, 30))
    assert words in moves(tagged(f"32-28 {{{words}}}", GameType=20))


def test_a_capture_that_nothing_decides_has_a_remark():
    assert moves(tagged("26x3!", **MAZE), strip=True) == (
        "1. 26x37x14x3 {referee: the record has 26x3, which fits 26x42x20x3 too} *"
    )
    assert "referee" not in moves(tagged("26x3 24-30", **MAZE))
    assert "referee" not in moves(tagged("26x37x14x3", **MAZE))


def test_notation_captures_and_strip():
    text = tagged("35x24x13! {a} (35x13) 1-6 $2", GameType=20, FEN="W:W35:B30,19,1")
    assert moves(text) == "1. 35x13! {a} (1. 35x13) 1... 1-6 $2 *"
    assert moves(text, captures="full", strip=True) == "1. 35x24x13 1-6 *"
    russian = tagged("cd4 fe5 d:f6", GameType=25)
    assert moves(russian) == "1. c3-d4 f6-e5 2. d4:f6 *"
    assert moves(russian, notation="numeric") == "1. 22-18 11-15 2. 18:11 *"
    assert '[GameType "25,W,8,8,N2,0"]' in export(russian, notation="numeric")


def test_a_move_list_keeps_its_odd_blanks():
    lines = "a\f3\n# said\u2028b 1\nb\u20282 {so}"
    text = tagged(lines, Game="goose", Players="a b")
    assert (lines in export(text), one(export(text)).plies) == (True, 2)
    assert export(text, strip=True).endswith("\n\na\f3\nb\u20282\n\n")


def test_rejects_stay_apart_and_an_oversized_one_whole():
    huge = tagged("{" + "x" * 4_000_000 + "}", Event="huge").strip()
    write("in.pdn", f"{huge}\n\n{LEGAL}")
    call("export", "in.pdn", "--rejects", "bad.pdn")
    assert Path("bad.pdn").read_text().partition("\n")[2] == huge + "\n\n"
    assert call("export", "in.pdn", "-o", "same", "--rejects", "same").returncode == 2
