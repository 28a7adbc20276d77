"""`export` as an archivist uses it: copies, selectors, searches, events, and the log."""

import os
import tracemalloc
from pathlib import Path
from random import Random

import pytest
from calling import call
from helpers import ILLEGAL, LEGAL, TRANSCRIPTS, lines_of, tagged, write

import referee
from referee.games.position_search import states_of
from referee.judging.detection import FileStart
from referee.judging.judge import judge
from referee.judging.settings import Settings
from referee.judging.submissions import pick_game
from referee.notation.files.sources import Inputs
from referee.notation.transcript import Transcript


def played(seed, plies, game="international"):
    board, random = referee.Game(game), Random(seed)
    while len(board.moves) < plies and board.legal_moves:
        board.push(random.choice(board.legal_moves))
    return board


LONG = played(1, 30).moves
OTHER = played(2, 30).moves


def game(site, moves=LONG, white="Hein Meijer", black="Zoé Roy", result="*", **tags):
    return tagged(
        " ".join([*moves, "*"]),
        Site=site,
        White=white,
        Black=black,
        Result=result,
        GameType=20,
        **tags,
    )


def sites(text):
    return "".join(verdict.tags["Site"] for verdict in referee.check_text(text)) if text else ""


def rejected(name):
    return Path(name).read_text().partition("\n")[2].strip()


def exported(games, *flags):
    return call("export", write("in.pdn", "\n".join(games)), "--prove", "none", *flags)


@pytest.mark.parametrize(
    ("games", "kept", "conflict"),
    [
        ([game("a"), game("b"), game("c", OTHER)], "ac", ""),
        ([game("a", LONG[:9]), game("b", white="MEIJER, Hein", black="Roy Zoe")], "b", ""),
        ([game("a", LONG[:9]), game("b", LONG[:20]), game("c", OTHER), game("d")], "cd", ""),
        ([game("a", LONG[:25]), game("b", white="Ann")], "ab", ""),
        ([game("a", LONG[:25], "?", "?"), game("b", LONG, "?", "?")], "ab", ""),
        ([game("a", LONG[:4]), game("b", LONG[:4], "Ann", "Bob")], "ab", ""),
        ([game("a", [*LONG, "{a long comment}"], "?", "?"), game("b")], "b", ""),
        ([game("a"), game("b", [*LONG, "{a comment}"])], "b", ""),
        ([game("a", white="H. Meijer"), game("b")], "b", ""),
        ([game("a"), game("b", result="1-0"), game("c", result="2-0")], "b", ""),
        ([game("a"), game("b", white="Ann")], "ab", "players"),
        ([game("a", result="2-0"), game("b", result="0-2")], "ab", "result"),
        ([game("a", LONG[:9], result="1-1"), game("b", result="0-2")], "ab", "result"),
        (
            [game("a", LONG[:9], result="1-1"), game("b", LONG[:8], result="0-2"), game("c")],
            "bc",
            "result",
        ),
        (
            [game("a", [], Round=1), game("b", [], Round=2), game("c", [], Round=2), game("d")],
            "abd",
            "",
        ),
    ],
)
def test_which_copies_are_kept(games, kept, conflict):
    done = exported(games, "--unique", "--dropped", "dropped.pdn")
    dropped = sites(Path("dropped.pdn").read_text())
    assert sites(done.stdout) == kept
    assert sorted(kept + dropped) == sorted(sites("\n".join(games)))
    assert f"{len(dropped)} cop" in done.stderr
    assert done.stderr.count("disagree on") == bool(conflict)
    assert not conflict or f"disagree on the {conflict};" in done.stderr


def test_copies_are_found_across_files_and_spellings():
    first = write("a.pdn", LEGAL + LEGAL.replace("32-28", "3228").replace("28x19", "28-19"))
    lists = [TRANSCRIPTS / name for name in ("goose.txt", "stakes.txt", "goose.txt", "halma.pdn")]
    done = call("export", first, write("b.pdn", LEGAL), *lists, "--unique")
    games = [verdict.game for verdict in referee.check_text(done.stdout)]
    assert games == ["international", "goose", "stakes", "halma"]


def test_a_repaired_game_is_exported_and_a_foul_rejected():
    slip = (TRANSCRIPTS / "international-slip.pdn").read_text()
    foul = tagged("1. 32-28 19-23 2. 1-2 46-50 3. 5-45 3-48 4. 7-9 8-8 *", GameType=20)
    done = exported([slip, foul], "--repair", "--rejects", "rest.pdn")
    assert [verdict.status for verdict in referee.check_text(done.stdout)] == ["legal"]
    assert rejected("rest.pdn") == foul.strip()
    assert (done.returncode, "1 repaired" in done.stderr) == (1, True)
    assert exported([slip], "--repair", "-j", 2).stdout == done.stdout
    assert exported([slip], "--repair").returncode == 0


def test_the_style_of_the_moves_is_passed_on():
    path = write("a.pdn", tagged("1. 35x13 {well done} *", FEN="W:W35:B1,19,30", GameType=20))
    flags = ["--captures", "full", "--notation", "algebraic", "--strip"]
    call("check", path)
    for done in (call("export", path, *flags), call("log", "export", *flags)):
        assert "1. j4xh6xf8 *" in done.stdout


def test_the_result_that_stands_is_the_one_selected():
    won = game("a", ["35x13"], FEN="W:W35:B19,30")
    assert sites(exported([won], "--result", "2-0").stdout) == "a"
    call("check", "in.pdn")
    assert len(lines_of(call("log", "games", "--result", "2-0", "--format", "jsonl"))) == 1


DATED = [
    game("a", Date="2024.08.31", Event="Open de Genève", result="2-0"),
    game("b", LONG[:10], "Ann", Date="2024.??.??", result="1-0"),
    game("c", OTHER, black="Ann", UTCDate="25-12-1999", result="1-1"),
    game("d", OTHER[:10]),
]


@pytest.mark.parametrize(
    ("flags", "found"),
    [
        (["--player", "meijer,  hein"], "acd"),
        (["--player", "ANN"], "bc"),
        (["--event", "geneve open"], "a"),
        (["--since", "2024"], "ab"),
        (["--since", "2024.08"], "a"),
        (["--until", "2024-08"], "ac"),
        (["--result", "1-0"], "ab"),
        (["--result", "½-½"], "c"),
        (["--result", "draw"], "c"),
        (["--result", "*"], "d"),
        (["--min-plies", 30], "ac"),
        (["--min-plies", 11, "--player", "ann"], "c"),
    ],
)
def test_a_selector_means_the_same_for_files_and_for_the_log(flags, found):
    done = exported(DATED, *flags)
    assert sites(done.stdout) == found
    assert f"{4 - len(found)} not selected" in done.stderr
    call("check", "in.pdn")
    listed = lines_of(call("log", "games", *flags, "--format", "jsonl"))
    assert "".join("abcd"[row["index"] - 1] for row in listed) == found
    assert call("log", "export", *flags).stdout == done.stdout


@pytest.mark.parametrize(
    "flags",
    [
        ["--since", "yesterday"],
        ["--until", "2024.13"],
        ["--since", "2024", "--until", "2023"],
        ["--position", "nonsense"],
        ["--pattern", "W:W1:B1"],
        ["--reversed"],
        ["--dropped", "d.pdn"],
        ["--unique", "--dropped", "in.pdn"],
        ["--by-event", "events", "--output", "o.pdn"],
    ],
)
def test_a_wrong_option_is_one_line(flags):
    done = exported([LEGAL], *flags)
    assert (done.returncode, done.stderr.count("\n"), os.listdir()) == (2, 1, ["in.pdn"])


SEARCHED = [
    game("a", ["32-28", "19-23", "28x19", "14x23"]),
    game("b", ["31-27", "19-23", "33-28"]),
    game("c", ["47-42", "5-10", "42-38"], FEN="W:WK47,50:BK5,1"),
    game("d", ["32-28", '/FEN "B:WK46:B7"/', "7-11"]),
]


@pytest.mark.parametrize(
    ("flags", "found"),
    [
        (["--position", "W:W31-50:B1-20"], "abd"),
        (["--position", "B:W28,31,33-50:B1-20"], "ad"),
        (["--position", "W:W28,31,33-50:B1-20"], ""),
        (["--position", "?:W28,31,33-50:B1-20"], "ad"),
        (["--position", "W:W31,33-50:B1-13,15-18,20,23"], "a"),
        (["--position", "W:W31-50:B1-18,20,23"], ""),
        (["--position", "W:W31-50:B1-18,20,23", "--reversed"], "ad"),
        (["--position", "B:WK46:B7"], "d"),
        (["--pattern", "W:W28:B23"], "ab"),
        (["--pattern", "B:Wf4:Be6"], ""),
        (["--pattern", "B:We5:Bf6"], "ab"),
        (["--pattern", "W:WK42:BK10"], "c"),
        (["--pattern", "W:W42:B10"], "abd"),
        (["--pattern", "W:W:B24", "--reversed"], "b"),
        (["--pattern", "W:W99:B1"], ""),
    ],
)
def test_searching_for_positions(flags, found):
    assert sites(exported(SEARCHED, *flags).stdout) == found


@pytest.mark.parametrize("path", sorted(TRANSCRIPTS.glob("*.*")), ids=lambda path: path.name)
def test_the_course_of_a_game_is_the_same_skimmed_or_not(path):
    settings = Settings(prove="none")
    record = pick_game(Inputs([str(path)]), 1, settings).record
    quick, careful = (
        judge(Transcript(record), settings, FileStart(), history=history).replay
        for history in (False, True)
    )
    assert states_of(quick) == [careful.start, *(ply.after for ply in careful.history)]


def test_a_search_passes_over_move_lists_and_rejects_what_it_cannot_trust():
    paths = [TRANSCRIPTS / "goose.txt", write("bad.pdn", ILLEGAL)]
    done = call("export", *paths, "--pattern", "W:W1:B", "--rejects", "rest", "--prove", "none")
    assert (done.stdout, rejected("rest")) == ("", ILLEGAL.strip())


def test_a_file_for_each_event():
    events = ["Open 2024", "../x", "OPEN  2024", "nul", "?", *(f"E{n}" for n in range(70)), "x"]
    done = exported(
        [game("abc"[n % 3], LONG[:2], Event=e) for n, e in enumerate(events)], "--by-event", "out"
    )
    assert (done.stdout, "76 games to 74 files" in done.stderr) == ("", True)
    found = {path.name: sites(path.read_text()) for path in Path("out").glob("[!E]*")}
    assert found == {"Open-2024.pdn": "ac", "x.pdn": "ba", "nul_2.pdn": "a", "no-event.pdn": "b"}
    before = Path("out/x.pdn").read_text()
    assert call("export", "out/x.pdn", "--by-event", "out").returncode == 2
    assert Path("out/x.pdn").read_text() == before


def test_the_log_exports_untagged_games_and_rejects_without_their_files():
    path = write("a.pdn", "1. 11-15 23-19 2. 8-11 22-17 *\n\n1. 11-15 *\n\n" + ILLEGAL)
    expected = call("export", path, "--prove", "none").stdout
    call("check", path, "--prove", "none", "--db", "l.db")
    path.unlink()
    done = call("log", "export", "--db", "l.db", "--rejects", "rest")
    assert (done.stdout, rejected("rest")) == (expected, ILLEGAL.strip())
    assert call("log", "export", "--db", "l.db", "--output", "l.db").returncode == 2


def test_the_log_marks_copies_that_disagree():
    games = [
        *(game("a", result="2-0"), game("b", white="Meijer Hein", result="0-2")),
        *(game("c", OTHER), game("d", OTHER, "Ann")),
        *(game("e", LONG[:4], "Bob"), game("f", LONG[:4], "Ann"), game("g", LONG[:4], "Bob")),
        *(game("h", LONG[:9], "Cy", Round=1), game("i", LONG[:8], "Cy", Round="1.4")),
        *(game("j", LONG[:7], "Cy", Round=2), game("k", LONG[:7], "Cy", Round=3)),
        *(game("i", LONG[:8], "Cy", Round="1.4"), game("k", LONG[:7], "Cy", Round=3)),
    ]
    call("check", write("a.pdn", "\n".join(games)))
    rows = lines_of(call("log", "duplicates", "--format", "jsonl"))
    assert [(row["group"], row["index"], row["conflict"]) for row in rows] == [
        *((1, 1, "result"), (1, 2, "result"), (2, 3, "players"), (2, 4, "players")),
        *((3, 5, None), (3, 7, None), (4, 8, None), (4, 9, None), (4, 12, None)),
        *((5, 10, "occasion"), (5, 11, "occasion"), (5, 13, "occasion")),
    ]


@pytest.mark.slow
def test_an_oversized_reject_is_never_held_whole():
    size = 40_000_000
    write("big.pdn", tagged("{" + ("x" * 99 + "\n") * (size // 100) + "} *", Event="a") + LEGAL)
    tracemalloc.start()
    call("export", "big.pdn", "--rejects", "rest", "-j", 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size < os.path.getsize("rest")


def test_the_variant_that_fits_is_named():
    games = (" ".join(played(seed, 30).moves) + " *\n\n" for seed in range(4))
    path = write("a.pdn", "".join(f'[Round "{n}"]\n{text}' for n, text in enumerate(games)))
    done = call("check", path, "--game", "frisian", "--prove", "none", "--no-log")
    assert "4 of the first 4 games fail" in done.stderr
    assert "try --game international" in done.stderr
    assert call("check", write("b.pdn", LEGAL * 3 + ILLEGAL), "--no-log").stderr == ""


@pytest.mark.parametrize(
    ("first", "second", "is_one_game"),
    [
        ({"Round": "3", "Event": "Cup"}, {"Round": "03.7", "Event": "The Cup"}, True),
        ({"Round": "3.1"}, {"Round": "3.7"}, False),
        ({"Round": "Ronde 3"}, {"Round": "?"}, True),
        ({"Date": "2020.05.01"}, {"Date": "2021.??.??"}, True),
        ({"Date": "2020.05.01"}, {"Date": "1 May 2020"}, True),
        ({"Date": "2020.05.01"}, {"UTCDate": "2020.05.02"}, False),
        ({"GameId": "a"}, {"GameId": "b"}, False),
        ({"Site": "https://example.org/a"}, {"Site": "http://example.org/a/black"}, True),
        ({"Site": "https://example.org/a"}, {"Site": "https://example.org/b"}, False),
        ({"Site": "https://example.org/"}, {"Site": "https://example.com"}, True),
    ],
)
@pytest.mark.parametrize("plies", [30, 9])
def test_export_the_log_and_the_table_agree_on_what_one_game_is(first, second, is_one_game, plies):
    common = {"White": "Ann", "Black": "Bob", "Result": "2-0", "GameType": 20}
    texts = [
        tagged(" ".join(LONG[:plies]), **common, **first),
        tagged(" ".join(LONG), **common, **second),
    ]
    kept = list(referee.check_text(exported(texts, "--unique").stdout))
    assert [verdict.plies for verdict in kept] == ([30] if is_one_game else [plies, 30])
    (event,) = lines_of(call("tournament", "in.pdn", "--as-event", "E", "--format", "jsonl"))
    assert event["standings"][0]["points"] == 2 * len(kept)
    is_reported = is_one_game or plies == 30
    assert ("duplicate-game" in [finding["rule"] for finding in event["findings"]]) == is_reported
    call("check", "in.pdn")
    marks = [row["conflict"] for row in lines_of(call("log", "duplicates", "--format", "jsonl"))]
    assert marks == ([None if is_one_game else "occasion"] * 2 if is_reported else [])
