"""Plants one wrong digit in each legal game of some files, and sees if repair finds it first."""

import argparse
import statistics
import time
from random import Random

from referee.judging.detection import FileStart
from referee.judging.judge import judge
from referee.judging.settings import Settings
from referee.notation.files.sources import Inputs, open_source
from referee.notation.pdn.lexicon import MOVE, squares_of
from referee.notation.transcript import Transcript
from referee.repairs.draft import judge_rewritten
from referee.repairs.one_sheet import find_repairs


def legal_games(paths):
    for source in Inputs(paths).sources():
        origin, records = open_source(source, None)
        file_start = FileStart(origin.first_games)
        for record in records:
            judgement = judge(
                Transcript(record), Settings(prove="none"), file_start, origin.label, history=True
            )
            if judgement.status == "legal" and judgement.replay.plies >= 20:
                yield judgement


def with_wrong_digit(judgement, random):
    text, ply = judgement.record.text, random.choice(judgement.replay.history)
    move = MOVE.match(text, ply.offset)
    at = random.choice([at for at in range(*move.span()) if text[at].isdigit()])
    digit = random.choice([digit for digit in "0123456789" if digit != text[at]])
    return judge_rewritten(judgement, text[:at] + digit + text[at + 1 :]), ply


def is_true_move(repair, ply):
    (edit, *others), squares = repair.edits, ply.move.squares
    now = squares_of(edit.now or "0")
    return not others and (edit.ply, now[0], now[-1]) == (ply.number, squares[0], squares[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--games", type=int, default=200)
    arguments = parser.parse_args()
    random, games = Random(1), list(legal_games(arguments.paths))
    times, first, listed = [], 0, 0
    for judgement in random.sample(games, min(arguments.games, len(games))):
        damaged, ply = with_wrong_digit(judgement, random)
        if damaged.status == "illegal":
            start = time.perf_counter()
            found = [is_true_move(repair, ply) for repair in find_repairs(damaged, 10, 10).repairs]
            times.append(time.perf_counter() - start)
            first += any(found[:1])
            listed += any(found)
    print(f"{len(times)} games made illegal: the true move is first in {first}, listed in {listed}")
    print(f"seconds a game: median {statistics.median(times):.2f}, longest {max(times):.2f}")


if __name__ == "__main__":
    main()
