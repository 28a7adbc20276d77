"""Checks that the readers' work grows in step with the text, on texts made to slow them down.

Work inside a regular expression cannot be counted, so this takes the ratio of the CPU times for
two sizes of one text. Linear work grows 8 times, and quadratic work 64 times.
"""

import argparse
import io
import sys
import time
from contextlib import suppress
from random import Random

from referee.model.errors import Unreadable
from referee.notation.files.records import Reader
from referee.notation.movelist import MoveList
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
# These texts invite quadratic work.
SUSPECTS = [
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
                MoveList(transcript.header.text, roster, transcript.header.body)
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


def growth(frame, unit):
    """Returns how many times as long the larger text takes, as the best of three tries."""
    tick = 0.004
    return min(
        cost(frame, unit, SMALL * GROWTH) / max(tick, cost(frame, unit, SMALL)) for _ in range(3)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=int, default=200, help="how many random texts to try")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    random = Random(arguments.seed)
    drawn = [
        (random.choice(FRAMES), "".join(random.choices(PIECES, k=random.randint(1, 3))))
        for _ in range(arguments.texts)
    ]
    ratios = sorted((growth(frame, unit), frame, unit) for frame, unit in SUSPECTS + drawn)
    for ratio, frame, unit in ratios[-5:]:
        print(f"{ratio:5.1f} times as long: {unit!r} repeated between {frame!r}")
    return ratios[-1][0] > 3 * GROWTH


if __name__ == "__main__":
    sys.exit(main())
