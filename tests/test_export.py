from pathlib import Path

import pytest
from helpers import ILLEGAL, LEGAL, TRANSCRIPTS, judged, run, tagged, verdicts, write

import referee
from referee.dispute.draft import judge_rewritten
from referee.report.pdn import exported


def export(text):
    judgement = judged(text)
    return exported(judge_rewritten(judgement, judgement.record.text))


def test_a_messy_game_comes_out_clean():
    text = (
        'Round 4\n[blanc "Zoé \\"Z\\""]\n'
        "1.3228! {good} 19x23 $2 (1...18-23 {or} (1... 17-22)) 2.28-19 % so\n2-0"
    )
    assert export(text) == (
        '[White "Zoé \\"Z\\""]\n[Result "2-0"]\n[GameType "20"]\n\n'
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
    before, written = judged(text), export(text)
    after = judged(written)
    assert len(verdicts(written, prove="none")) == 1
    assert (after.status, after.book, after.outcome()) == ("legal", before.book, before.outcome())
    assert (after.replay.plies, after.replay.digest) == (before.replay.plies, before.replay.digest)
    assert export(written) == written


@pytest.mark.parametrize(
    ("encoding", "flags"), [("cp1251", []), ("cp1251", ["--encoding", "cp1251"]), ("utf-8", [])]
)
def test_rejects_are_kept_byte_for_byte(encoding, flags):
    bad = f'[White "Белый игрок"]\n{ILLEGAL}'.replace("\n", "\r\n").encode(encoding).strip()
    write("in.pdn", LEGAL.encode() + bad + b"\n" + f'[White "Белый"]\n{LEGAL}'.encode(encoding))
    done = run("export", "in.pdn", "-o", "good.pdn", "--rejects", "bad.pdn", *flags)
    assert (done.returncode, Path("bad.pdn").read_bytes()) == (1, bad + b"\n\n")
    assert [v.tags.get("White") for v in referee.check("good.pdn")] == [None, "Белый"]


def test_rejects_stay_apart_and_an_oversized_one_whole():
    huge = tagged("{" + "x" * 4_000_000 + "}", Event="huge").strip()
    write("in.pdn", f"{huge}\n\n{LEGAL}")
    run("export", "in.pdn", "--rejects", "bad.pdn")
    assert Path("bad.pdn").read_text() == huge + "\n\n"
    assert run("export", "in.pdn", "-o", "same", "--rejects", "same").returncode == 2
