"""Games as books, web pages, data sets and families write them."""

import io
import re
import tarfile
import zipfile

import pytest
from helpers import LEGAL, TRANSCRIPTS, fault, one, rules, tagged, verdicts, write
from hypothesis import given, settings
from hypothesis import strategies as st

import referee
from referee.model import limits
from referee.model.errors import Unreadable
from referee.notation.files.records import Reader
from referee.notation.pdn import lexicon
from referee.notation.transcript import Transcript

OPENING = "1. 31-26 20-25 2. 37-31 15-20"
REST = "3. 41-37 10-15 4. 46-41 5-10"


def summary(text, **options):
    return [(v.status, v.plies) for v in verdicts(text, prove="none", **options)]


@pytest.mark.parametrize(
    "moves",
    [
        f"{OPENING}\nHere 3. 32-28 was also possible.\n{REST}",
        f"{OPENING}\nBetter was 2... 14-20 3. 32-28 19-23, as in 1987.\n{REST}",
        f"{OPENING} Quiet play (see the note). {REST}",
        f"{OPENING} good {REST}",
        f"{OPENING}\nBetter was\n2... 14-20\nBut now:\n{REST}",
        f"{OPENING}\n32-28 was also possible.\n{REST}",
        f"{OPENING}\n3. 32-28 was also possible.\n{REST}",
        f"{OPENING}\n2... 14-20 was better.\n{REST}",
        f"{OPENING} [32-28 was expected] {REST}",
        f"{OPENING} [Time trouble] {REST}",
        f"{OPENING} (better was 14-20, then 32-28) {REST}",
        f"1. 31-26 20-25 2. 37-31\nNot 32-28.\n2... 15-20 {REST}",
        f"1. 31-26 20-25 2. 37-31 solid 15-20 {REST}",
        f"1. 31-26 20-25 2. 37-31\nNot 32-28.\n15-20\n{REST}",
        f"{OPENING}\nТеперь грозит 32-28.\n3) 41-37 10-15 4) 46-41 5-10",
        f"{OPENING} {REST} [White resigns]",
    ],
)
def test_prose_is_skipped_where_the_numbers_show_the_game(moves):
    verdict = one(tagged(moves, GameType=20))
    assert (verdict.status, verdict.plies) == ("legal", 8)
    assert verdict.position == one(tagged(f"{OPENING} {REST}", GameType=20)).position
    assert "text-skipped" in rules(verdict)


@pytest.mark.parametrize(
    "moves",
    [
        f"{OPENING}\nWhite resigned, because 3. 41-37 10-15 loses.",
        f"{OPENING}\nIf 3. 32-28 then Black wins.",
        f"{OPENING} threatening 3. 32-28",
        f"{OPENING}\nBetter was 2... 14-20\n3. 32-28 19-23",
        f"{OPENING}\nEither\n3. 32-28 19-23\nor\n{REST}",
        f"{OPENING} and then 41-37 10-15 4. 46-41",
        f"{OPENING} Another game went 1. 32-28 19-23 2. 28x19 14x23. Then.\n{REST}",
        "1. 31-26 20-25 2. 37-31 1\nSome words.\n5-20 3. 41-37",
        "1. 31-26 20-25 2. 37-31 1) 5-20 3. 41-37",
        "1. 31-26 20-25 2. 37-31 l5-20 3. 41-37",
        "1. 31-26 20-25 2. 37-31 either 15-20 or 14-20 3. 41-37",
    ],
)
def test_prose_is_refused_where_they_do_not(moves):
    assert summary(tagged(moves, GameType=20)) == [("unreadable", 0)]


@pytest.mark.parametrize(("ending", "rule"), [("*", "text-skipped"), ("2-0", "notation")])
def test_last_words_warn_only_if_the_game_has_no_result(ending, rule):
    assert rules(one(tagged(f"{OPENING} adjourned {ending}", GameType=20))) == [rule]


@pytest.mark.parametrize(
    "moves",
    [
        "1)32-28 19-23 2)28x19 14x23",
        "1. 32-28---A 19-23--IV 2. 28x19¹ 14x23 (b) [3]",
        "Game 12: 32-28, 19-23, 28x19, 14x23",
        "1. White: 32-28 Black: 19-23 2. White: 28x19 Black: 14x23",
        "1. 32-28 (19-23) 2. 28x19 (14x23!) {a remark}",
        "1. З2-28 19-2З 2. 28x19 14x2З",
        "1. 32-28 = 19-23 -1 2. 28x19+1 a.l. 14x23 +",
        "1. 32-28 19-23 2. x 14x23",
    ],
)
def test_printed_spellings(moves):
    assert summary(tagged(moves, GameType=20)) == [("legal", 4)]


def test_a_variation_is_not_taken_for_a_reply():
    moves = "1. 32-28 (33-28) 2. 28x19 14x23 3. 37-32"
    assert summary(tagged(moves, GameType=20)) == [("undecided", 1)]


@pytest.mark.parametrize(
    ("text", "plies"),
    [
        ("1. 32-28 * 33-28 18-23 2-0 31-27 19-23 1-1", [1, 2, 2]),
        ("32-28 19-23 * 33-28 *", [2, 1]),
        ("1. 32-28 19-23 2. 28x19 * 14x23 * 3. 37-32 *", [5]),
        ("Game 1: 1. 32-28 19-23\nGame 2: 1. 33-28", [2, 1]),
        ("1)32-28 19-23\n1)33-28", [2, 1]),
        ("1. 32-28 19-23 2. * 28x19 14x23", [4]),
        ("1. 32-28 19-23\nThere is one move:\n1) 28x19 wins a man.\n2. 28x19 14x23", [4]),
        ('[FEN "W:W28:B23"]\nstray [GameType "20"]\n1. 28x19', [1]),
    ],
)
def test_stars_results_and_labels_between_games(text, plies):
    assert summary(text) == [("legal", count) for count in plies]


def test_a_decimal_draw_is_a_draw():
    assert one("1. 32-28 19-23 0.5-0.5\n{the end}").recorded_result == "1/2-1/2"


def test_a_game_cut_anywhere_in_its_tags_leaves_the_next_alone():
    tags = '[Event "a"]\n[FEN "W:W28:B23"]\n[White "Player A"]'
    following = '[Event "b"]\n[GameType "20"]\n1. 32-28 19-23 *'
    for cut in range(len('[Event "a'), len(tags) + 1):
        for between in ("\n\n", "\n") if tags[cut - 1] not in "]\n" else ("\n\n",):
            first, second = verdicts(tags[:cut] + between + following, prove="none")
            assert (second.tags, second.plies) == ({"Event": "b", "GameType": "20"}, 2)
            assert first.status == "unreadable" or tags[:cut].rstrip().endswith("]")


@pytest.mark.parametrize("game", ["1. 32-28 19-23 *\n", "1. 32-28 19-23\n", "32-28 19-23 1-1\n"])
def test_untagged_games_after_an_oversized_one_are_kept(game):
    huge = "1. 32-28 {" + "word " * (limits.GAME_CHARACTERS // 4) + "} *\n"
    assert summary(huge + game * 3 + LEGAL) == [
        ("unreadable", 0),
        *[("legal", 2)] * 3,
        ("legal", 4),
    ]


def test_an_unclosed_comment_does_not_swallow_untagged_games():
    assert summary("1. 32-28 {oops\n1. 33-28\n1. 31-27") == [("unreadable", 0), *[("legal", 1)] * 2]


def test_an_oversized_game_is_not_held_for_the_rejects():
    huge = b"1. 32-28 {" + b"\xe9" + b"e" * 2 * limits.GAME_CHARACTERS + b"} *"
    record, _ = Reader(io.BytesIO(huge + b"\n" + LEGAL.encode()), originals=True).records()
    pieces = list(record.original_bytes())
    assert b"".join(pieces) == huge.decode("cp1252").encode() + b"\n\n"
    assert max(map(len, [*pieces, record.text, record.original])) < 100_000


def test_ranges_in_a_fen_are_not_expanded_without_end():
    finding = fault(one(tagged("*", GameType=20, FEN="W:W" + "1-99," * 20_000)))
    assert (finding.rule, "more pieces" in finding.message) == ("bad-position", True)


def packed(kind, name):
    data = io.BytesIO()
    if kind == "tar":
        with tarfile.open(fileobj=data, mode="w") as archive:
            archive.add(TRANSCRIPTS / "russian.pdn", name)
    else:
        with zipfile.ZipFile(data, "w") as archive:
            archive.writestr(name, "<a/>")
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"<!DOCTYPE html>\n<pre>" + LEGAL.encode(), "HTML"),
        ("<html><body>1. 32-28".encode("utf-16"), "HTML"),
        (b"%PDF-1.7\n1. 32-28", "PDF"),
        (b"{\\rtf1 1. 32-28}", "Word"),
        (b"\xd0\xcf\x11\xe0" + "Workbook".encode("utf-16-le"), "spreadsheet"),
        (b"white,black,moves\nann,bob,32-28 19-23", "spreadsheet"),
        (packed("zip", "word/document.xml"), "Word"),
        (packed("zip", "xl/workbook.xml"), "spreadsheet"),
        (packed("tar", "games.pdn"), "tar archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named(data, name):
    (verdict,) = referee.check([write("games.pdn", data)])
    assert (verdict.status, name in fault(verdict).message) == ("unreadable", True)


@pytest.mark.parametrize("text", ["*", "{1. 32-28}", "(1. 32-28)", "{a {b}}", "[a remark]", "1."])
def test_a_text_with_no_tag_and_no_move_is_not_legal(text):
    assert summary(text) == [("unreadable", 0)]


@pytest.mark.parametrize("players", ["Zoé et Papa", "Zoé & Papa", "Zoé, Papa et Jean Pierre"])
def test_players_joined_by_a_word(players):
    assert summary(tagged("Zoé 3\nPapa 1", Jeu="jeu de l'oie", Joueurs=players)) == [("legal", 2)]


@pytest.mark.parametrize("line", ["Papi passe", "Papi défie", "Papi relance"])
def test_a_french_event_of_a_stranger_is_no_prose(line):
    finding = fault(one(tagged(f"Zoé 3\n{line}", Game="goose", Players="Zoé Papa")))
    assert "did you mean Papa?" in finding.message


WORDS = [
    *("32-28", "19-23", "28x19", "cd4", "x", "1.", "2.", "2...", "3)", "*", "2-0", "?", "!", "-"),
    *("{33-28}", "{", "}", "(", ")", "(14-20)", "[31-27]", "[so]", "%", "\n", "\n\n", ",", "+1"),
    *("word", "Game:", "Black", "l9-23", "7", "<pass>", '[Event "a"]', '/FEN "B::"/', "$1", "é"),
]
SIGNS = re.compile(rf"{lexicon.RESULT.pattern}|\d+ *[.)]|\b\d+ +(?=~)|[-\s.,()~]")
COMMENT_OR_GLYPH = re.compile(rf"(?s)\{{.*\}}|%.*|{lexicon.GLYPH.pattern}")


def unaccounted(transcript):
    """What is left of a game once its tags, moves, comments, signs and reported skips are gone."""
    text, header, lines = transcript.record.text, transcript.header, [transcript.movetext().main]
    reported = sorted(remark.offset for remark in transcript.remarks())
    left = list(text)

    def strike(start, end):
        left[start:end] = "~" * (end - start)

    for aside in header.asides():
        if re.sub(r"\{[^{}]*\}|%.*|\s", "", aside):
            assert reported[0] < header.body
    strike(0, header.body)
    for line in lines:
        lines += [variation for _, variation in line.variations]
        for index in range(len(line.moves)):
            strike(*lexicon.MOVE.match(text, line.written(index).offset).span())
        for _, offset, _ in line.set_ups:
            strike(*lexicon.SETUP.match(text, offset).span())
        for _, offset, words in line.annotations:
            is_reported = any(offset <= at < offset + len(words) for at in reported)
            goes_on = line.prose in reported and line.prose < offset
            if is_reported or goes_on or COMMENT_OR_GLYPH.fullmatch(words):
                strike(offset, offset + len(words))
    return SIGNS.sub("", "".join(left))


@settings(max_examples=300)
@given(
    st.sampled_from(["", "1. 32-28 19-23 ", '[Event "a"]\n1. 32-28\n']),
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=8),
    st.sampled_from(["", "\n2. 28x19 14x23", " *"]),
)
def test_every_character_is_accounted_for(start, words, end):
    text = start + " ".join(words) + end
    records = list(Reader(io.BytesIO(text.encode())).records())
    assert "".join("".join(record.text for record in records).split()) == "".join(text.split())
    for record in records:
        try:
            left = unaccounted(Transcript(record, annotated=True))
        except Unreadable:
            continue
        assert left == ""
