"""Peak memory and time on one game of king shuffling, up to the limit of plies."""

import tempfile
from pathlib import Path

from speed import REFEREE, timed

SHUFFLE = ["47-42", "4-9", "42-47", "9-4"]
HTML = ["--format", "html"]
COMMANDS = (["adjudicate"], ["repair"], ["check", *HTML], ["adjudicate", *HTML])


def main():
    with tempfile.TemporaryDirectory() as folder:
        game = Path(folder, "long.pdn")
        for plies in (1000, 4000, 9996):
            # The last move is a foul, so that there is something to rule on and to repair.
            moves = " ".join([*SHUFFLE * (plies // 4), "36-30"])
            game.write_text(f'[GameType "20"]\n[FEN "W:WK47,36:BK4,15"]\n{moves} *\n')
            for command in COMMANDS:
                seconds, memory, _ = timed(REFEREE, *command, game, "--no-log")
                print(
                    f"{plies + 1:>5} plies, {' '.join(command)}: {memory:.0f} MB, {seconds:.1f} s"
                )


if __name__ == "__main__":
    main()
