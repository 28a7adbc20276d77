"""Referee's own time for a move of a match: checking it, the clocks, the record and the log.

It is this process's CPU time, so it leaves out the engines, which are two copies of `dame hub`.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import referee

DAME = [str(Path(sys.executable).with_name("dame")), "hub"]
OPENING_PLIES = 4


def random_opening(random):
    game = referee.Game("international")
    for _ in range(OPENING_PLIES):
        game.push(random.choice(game.legal_moves))
    return game.transcript()


def milliseconds_a_move(folder, games):
    """Returns the time, and how many moves the engines played."""
    start = time.process_time()
    match = referee.match(
        DAME,
        DAME,
        games=games,
        depth=2,
        time_control="60+1",
        openings=folder / "openings.pdn",
        output=folder / "games.pdn",
        db=folder / "log.db",
    )
    seconds = time.process_time() - start
    moves = sum(game.verdict.plies - OPENING_PLIES for game in match.games)
    return 1000 * seconds / moves, moves


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    random = Random(1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        openings = [random_opening(random) for _ in range((arguments.games + 1) // 2)]
        (folder / "openings.pdn").write_text("\n".join(openings))
        rounds = [milliseconds_a_move(folder, arguments.games) for _ in range(arguments.rounds)]
    times = [milliseconds for milliseconds, _ in rounds]
    print(
        f"{statistics.median(times):.2f} ms a move ({min(times):.2f}–{max(times):.2f}), "
        f"over {rounds[0][1]:,} moves in {arguments.games} games"
    )


if __name__ == "__main__":
    main()
