"""Replays an archive with another library, and prints the plies: `peers.py NAME FILE`.

A peer does the least that it can: a regular expression finds the moves, and each is pushed.
"""

import re
import sys

MOVE = re.compile(r"\d+(?:[-x]\d+)+")
NOT_MOVES = re.compile(r"\{[^}]*\}")
RESULTS = {"2-0", "0-2", "1-1", "1-0", "0-1", "2-1"}


def movetexts(path):
    lines = []
    with open(path, encoding="utf-8", errors="replace") as file:
        for line in file:
            if not line.lstrip().startswith("["):
                lines.append(line)
            elif lines:
                yield "".join(lines)
                lines = []
    yield "".join(lines)


def replay(path, new_board, push_name):
    plies = 0
    for text in movetexts(path):
        moves = MOVE.findall(NOT_MOVES.sub(" ", text) if "{" in text else text)
        if moves and moves[-1] in RESULTS:
            moves.pop()
        push = getattr(new_board(), push_name)
        try:
            for move in moves:
                push(move)
                plies += 1
        except ValueError:
            continue  # The plies that it did take still count.
    return plies


if __name__ == "__main__":
    if sys.argv[1] == "dame-rs":
        import dame

        print(replay(sys.argv[2], dame.Board, "push"))
    else:
        import draughts

        print(replay(sys.argv[2], draughts.StandardBoard, "push_uci"))
