"""`repair --in-place` changes a slip, and no other byte."""

import gzip
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest
from calling import call
from helpers import COMMAND, ILLEGAL, LEGAL, TRANSCRIPTS, tagged, write
from playing import play

from referee.operations import mend

TAGS = '[White "Иван Петров"]\n[GameType "20"]\n[FEN "W:W28:B23"]\n\n'
SLIP = f"{TAGS}1.  29x19   2-0\n"
MENDED = SLIP.replace("29x19", "28x19 {repair: was 29x19}")
UNSURE = tagged("32-29", GameType=20)


def mend_bytes(data, *flags, name="a.pdn"):
    Path(name).write_bytes(data)
    done = call("repair", name, "--in-place", *flags)
    return done, Path(name).read_bytes()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        *[(encoding, "") for encoding in ("utf-8", "cp1251", "cp866", "utf-16-le")],
        *[(encoding, "\ufeff") for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-be")],
    ],
)
def test_the_encoding_and_line_ends_stay(encoding, mark, line_end):
    def saved(game):
        text = f"{mark}{game}\n\n% round 2 \n{LEGAL}\n{game}\n{UNSURE}".rstrip()
        return text.replace("\n", line_end).encode(encoding)

    done, data = mend_bytes(saved(SLIP), "--lang", "fr")
    assert (done.returncode, data) == (1, saved(MENDED))


def test_bytes_that_do_not_decode_stay():
    def saved(game):
        return game.encode().replace(b"1. ", b"{\xff\xe2\x82} 1. ")

    assert mend_bytes(saved(SLIP + SLIP))[1] == saved(MENDED + MENDED)


@pytest.mark.parametrize(
    ("fen", "was", "now"),
    [
        ("W:W28:B23", "1. 29:19! $3 {so}", "1. 28:19! $3 {repair: was 29:19} {so}"),
        ("W:W28:B23", "1. 29 x 19", "1. 28 x 19 {repair: was 29 x 19}"),
        ("W:W18:B13", "1. 17x09", "1. 18x09 {repair: was 17x09}"),
        ("W:W28:B23", "1. 2919", "1. 2819 {repair: was 2919}"),
        ("W:W28:B1,23,K46", "1. 2Bx19 46x14", "1. 28x19 {repair: was 2Bx19} 46x14"),
        ("W:W28:B1,23,K46", "1. ? 46x14", "1. 28x19 {repair: was ?} 46x14"),
        ("W:W28:B1,23,K46", "1. 17-2? 46x14", "1. 28x19 {repair: was 17-2?} 46x14"),
    ],
)
def test_a_move_is_mended_in_the_hand_of_its_sheet(fen, was, now):
    was, now = (tagged(moves, GameType=20, FEN=fen).encode() for moves in (was, now))
    assert mend_bytes(was)[1] == now


def test_a_game_in_json_stays_json():
    def saved(move):
        game = {"variant": "standard", "initialFen": "W:W28:B23", "moves": move}
        return json.dumps([game, game]).encode()

    done, data = mend_bytes(saved("29x19"), name="a.json")
    assert (done.returncode, data) == (0, saved("28x19 {repair: was 29x19}"))


@pytest.mark.parametrize("was", ["b 2 -> 7", "b 2 -> z"])
def test_a_move_list_keeps_its_numbers(was):
    lines = f"1. a 3 -> 5\n2. {was}\n3. a 2 -> 7\n4. b 2 -> 4"
    text = tagged(lines, Game="goose", Players="a b")
    mended = text.replace(was, f"b 2 -> 2 {{repair: was {was}}}")
    assert mend_bytes(text.encode())[1] == mended.encode()


@pytest.mark.parametrize(
    "text",
    [
        UNSURE,
        ILLEGAL,
        tagged("1. 33-29 20-25 5. 38-33 14-20 6. 42-38 10-14 7. 32-28 19-23 8. 37-32", GameType=20),
        tagged("28x19 0-2", GameType=20, FEN="W:W28:B23"),
        (TRANSCRIPTS / "international-disputed.pdn").read_text(),
    ],
    ids=["several repairs", "a last move", "a foul after wrong numbers", "a result", "a foul"],
)
def test_what_is_not_certain_is_listed_and_left(text):
    inode = os.stat(write("a.pdn", text)).st_ino
    done = call("repair", "a.pdn", "--in-place")
    assert (done.returncode, "0 mended, 1 left" in done.stdout) == (1, True)
    assert "a.pdn: game 1" in done.stdout
    assert (Path("a.pdn").read_text(), os.stat("a.pdn").st_ino) == (text, inode)


def test_a_second_run_changes_nothing_and_a_link_and_the_mode_stay():
    os.chmod(write("games/a.pdn", SLIP), 0o640)
    os.symlink("games/a.pdn", "link.pdn")
    done = call("repair", "link.pdn", "games", "--in-place")
    assert "link.pdn:1: game 1 is mended: move 1, White: 29x19 should be 28x19" in done.stdout
    assert "1 legal as written, 0 mended" in call("repair", "games", "--in-place").stdout
    assert (Path("link.pdn").is_symlink(), os.stat("link.pdn").st_mode & 0o777) == (True, 0o640)
    assert (Path("games/a.pdn").read_text(), os.listdir("games")) == (MENDED, ["a.pdn"])


def test_one_game_can_be_picked():
    assert mend_bytes((SLIP + SLIP).encode(), "--index", 2)[1] == (SLIP + MENDED).encode()


@pytest.mark.skipif(shutil.which("git") is None, reason="needs git")
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_diff_changes_nothing_and_gives_what_in_place_gives(line_end):
    text = (SLIP + SLIP + LEGAL * 9 + UNSURE + SLIP.rstrip()).replace("\n", line_end)
    Path("a.pdn").write_bytes(text.encode())
    done = subprocess.run([*COMMAND, "repair", "a.pdn", "--diff"], capture_output=True)
    assert (Path("a.pdn").read_bytes(), b"3 that --in-place" in done.stderr) == (
        text.encode(),
        True,
    )
    subprocess.run(["git", "apply", "-p0"], input=done.stdout, check=True, capture_output=True)
    assert Path("a.pdn").read_bytes() == mend_bytes(text.encode(), name="b.pdn")[1] != text.encode()


def test_the_diff_passes_on_no_escape_code():
    shown = call("repair", write("a.pdn", SLIP.replace("2-0", "{\x1b[2J} 2-0")), "--diff").stdout
    assert "+1.  28x19 {repair: was 29x19}   {\\x1b[2J} 2-0\n" in shown


def test_packed_files_and_standard_input_are_refused():
    write("games/b.pdn", SLIP)
    Path("games/a.pdn.gz").write_bytes(packed := gzip.compress(SLIP.encode()))
    done = call("repair", "games", "--in-place")
    assert (done.returncode, "a.pdn.gz is packed" in done.stderr) == (2, True)
    assert (Path("games/a.pdn.gz").read_bytes(), Path("games/b.pdn").read_text()) == (
        packed,
        MENDED,
    )
    done = call("repair", "-", "--in-place", stdin=SLIP)
    assert (done.returncode, "standard input cannot be mended" in done.stderr) == (2, True)


@pytest.mark.parametrize("step", ["_mend", "edit_file"])
def test_a_file_that_changes_meanwhile_is_left(monkeypatch, step):
    usual = getattr(mend, step)

    def after_another_writer(*arguments):
        write("a.pdn", SLIP + LEGAL)
        return usual(*arguments)

    monkeypatch.setattr(mend, step, after_another_writer)
    done, data = mend_bytes(SLIP.encode())
    assert (done.returncode, "changed meanwhile" in done.stderr) == (2, True)
    assert (data, "0 mended" in done.stdout) == ((SLIP + LEGAL).encode(), True)


def test_a_move_that_was_left_out_goes_to_its_number():
    text = tagged("1. 32-28 19-23\n2. 28x19\n3. 37-32 9-14\n4. 33-28 14-19 *", GameType=20)
    mended = text.replace("28x19", "28x19 14x23 {repair: put in}")
    assert mend_bytes(text.encode())[1] == mended.encode()


def test_a_file_that_counts_its_squares_from_zero_goes_on_doing_so():
    moves = [
        re.sub(r"\d+", lambda square: str(int(square[0]) - 1), move)
        for move in play("international", Random(4), 60).moves
    ]
    game = tagged(" ".join([*moves, "*"]), GameType=20)
    _, data = mend_bytes((game * 3 + game.replace("34-29", "94-29", 1)).encode())
    assert data.decode() == game * 3 + game.replace("34-29", "34-29 {repair: was 94-29}", 1)


@pytest.mark.parametrize(("reply", "mended"), [("7-12", "1-7"), ("07-12", "01-07")])
def test_a_square_gets_a_leading_zero_only_if_the_sheet_has_them(reply, mended):
    moves = f"1. 32-28 18-23 2. 38-32 12-18 3. 31-27 {reply} 4. 43-38 ? 5. 49-43 7-11 *"
    fen = "W:W31,32,38,43,49:B1,7,12,18,19"
    path = write("a.pdn", tagged(moves, FEN=fen, GameType=20))
    call("repair", path, "--in-place")
    assert f"43-38 {mended} " in path.read_text()
