"""Replays an archive with another library, and prints the plies: `peers.py NAME FILE`.

A peer does the least that it can: a regular expression finds the moves, and each is pushed.
"""

import json
import re
import sys

MOVE = re.compile(r"\d+(?:[-x]\d+)+")
NOT_MOVES = re.compile(r"\{[^}]*\}")
FURTHER_JUMP = re.compile(r"x(\d+) \1(?=x)")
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


def pdn_games(path):
    for text in movetexts(path):
        moves = MOVE.findall(NOT_MOVES.sub(" ", text) if "{" in text else text)
        if moves and moves[-1] in RESULTS:
            moves.pop()
        yield moves


def json_games(path):
    with open(path, encoding="utf-8") as file:
        for line in file:
            yield FURTHER_JUMP.sub(r"x\1", json.loads(line)["moves"]).split()


def replay(path, new_board, push_name):
    plies = 0
    for moves in json_games(path) if path.endswith(".jsonl") else pdn_games(path):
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
