"""Random games of international draughts through `referee.Game`, beside other libraries.

Each asks for the legal moves, and pushes one. Run it with the compiled build and the `peers` group.
"""

import argparse
import time
from random import Random

from speed import compare

import referee

LONGEST = 200


def rate(new_game, games):
    random, plies = Random(1), 0
    start = time.process_time()
    for _ in range(games):
        game = new_game()
        for _ in range(LONGEST):
            moves = game.legal_moves
            if not moves:
                break
            game.push(random.choice(moves))
            plies += 1
    return plies / (time.process_time() - start)


def peer(name):
    if name == "dame-rs":
        import dame

        return dame.Board
    import draughts

    return draughts.StandardBoard


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--peer", choices=("dame-rs", "py-draughts"), default="dame-rs")
    arguments = parser.parse_args()
    compare(
        f"playouts against {arguments.peer}",
        lambda: rate(lambda: referee.Game("international"), arguments.games),
        lambda: rate(peer(arguments.peer), arguments.games),
        arguments.rounds,
    )


if __name__ == "__main__":
    main()
