"""The readers' work per byte does not grow with the text.

Work inside a pattern cannot be counted, so it is taken as CPU time, and only ever as the ratio
between two sizes of one text. No machine's speed enters.
"""

import io
import time
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.model.errors import Unreadable
from referee.notation.files.records import Reader
from referee.notation.movelist import read_lines
from referee.notation.pdn.move_numbers import missing_plies
from referee.notation.results import plain_result
from referee.notation.roster import Roster
from referee.notation.transcript import Transcript

LIST = '[Game "goose"]\n[Players "ann bob"]\n'
FRAMES = [
    ("", ""),
    ("", "}"),
    ("1. 32-28 19-23 ", " 2. 28x19 *"),
    ("1. 32-28 19-23\nso ", "\n2. 28x19 *"),
    ("1. 32-28 {", "} *"),
    ('[Event "a"]\n', "\n1. 32-28"),
    ('[Result "', '"]\n1. 32-28'),
    ('[FEN "W:W', '"]'),
    ('[Game "goose"]\n[Players "', '"]\nann 3'),
    (LIST + '[Position "ann ', '"]\nann 3'),
    (LIST + "ann 3", "\nbob 1"),
    ('{"moves": "', '"}'),
    ('[{"moves": "32-28"},', "]"),
]
PIECES = [
    *("-", " ", "\n", "\n\n", "{", "}", "(", ")", "[", "]", '"', "'", "\\", ".", "?", "*", ","),
    *("1", "1. ", "5. ", "1... ", "1)", "32-28 ", "x", "a", "cd4 ", "2-0 ", "0-4 ", "1-99,", "%"),
    *("[a ", '[A "b"]', "[White ", "ann ", "word ", "\u0301\u0316", "З", '/FEN "B::"/', "a:"),
    *('{"a":', '"moves":', '{"moves":"', ":"),
]
SMALL, GROWTH = 3_000, 8


def read(text):
    for record in Reader(io.BytesIO(text.encode())).records():
        transcript = Transcript(record, annotated=True)
        plain_result(transcript.tags.get("Result", ""))
        with suppress(Unreadable):
            transcript.start_position()
        with suppress(Unreadable):
            if "Players" in transcript.tags:
                roster = Roster(transcript.tags, "goose", 1, 64)
                read_lines(transcript.header, roster)
                roster.values(transcript.tags.get("Position", ""))
            else:
                missing_plies(transcript.movetext().main, False)
        for remark in transcript.remarks():
            record.place(remark.offset)


def cost(frame, unit, size):
    text = frame[0] + unit * (size // len(unit)) + frame[1]
    started = time.process_time()
    read(text)
    return time.process_time() - started


def grows_in_step(frame, unit, small=SMALL):
    """Linear work grows 8 times, and quadratic 64. Noise must strike thrice to fail this."""
    tick = 0.004
    return any(
        cost(frame, unit, small * GROWTH) < 3 * GROWTH * max(tick, cost(frame, unit, small))
        for _ in range(3)
    )


@pytest.mark.parametrize(
    ("frame", "unit"),
    [
        ((LIST + "ann 3", ""), "-"),
        ((LIST + '[Position "', '"]\nann 3'), "-"),
        (('[Game "goose"]\n[Players "', '"]'), "-"),
        (("", ""), '[a "'),
        (("1. 32-28 ", ""), '[a"x] and so on, ' + "and on " * 9),
        (("[a", ""), " "),
        (('[Result "1', '0"]'), " "),
        (("", "}"), '{\n[A "b"]\n'),
        (("1. 32-28 ", ""), '5. /FEN "B::"/ 1. '),
        (('[Event "', '"]'), "\u0301\u0316"),
        (("", ""), '[Blanc "a"]\n'),
    ],
)
def test_texts_that_invite_quadratic_work(frame, unit):
    assert grows_in_step(frame, unit)


@settings(max_examples=25, deadline=None)
@given(st.sampled_from(FRAMES), st.lists(st.sampled_from(PIECES), min_size=1, max_size=3))
def test_work_per_byte_is_bounded(frame, pieces):
    assert grows_in_step(frame, "".join(pieces))
