"""A tiny Hub engine for the guide to engine matches. It plays the first move that it finds.

It has a bug on purpose: it follows the rules of `dames`, where any capture may be chosen.
"""

import re
import sys

import referee

RULES = "dames"
ANSWERS = {"hub": "id name=toy\nwait", "init": "ready", "ping": "pong"}


def read_position(command: str) -> referee.Game:
    """Returns the game that a `pos` command describes."""
    values = {key: value.strip('"') for key, value in re.findall(r'(\w+)=("[^"]*"|\S+)', command)}
    fen, *board = values["pos"]
    for side in "WB":
        signs = {side: "K", side.lower(): ""}
        pieces = [f"{signs[sign]}{n}" for n, sign in enumerate(board, 1) if sign in signs]
        fen += f":{side}{','.join(pieces)}"
    game = referee.Game(RULES, position=fen)
    for move in values.get("moves", "").split():
        game.push(move)
    return game


def choose_move(game: referee.Game) -> str:
    """Returns a move as Hub writes it. A capture is its start, its end, and its victims."""
    move = game.legal_moves[0]
    victims = game.preview(move).victims
    path = move.split("x")
    return "x".join([path[0], path[-1], *victims]) if victims else move


for line in sys.stdin:
    command = line.split()[0]
    if command in ANSWERS:
        print(ANSWERS[command], flush=True)
    elif command == "pos":
        game = read_position(line)
    elif command == "go":
        print(f"done move={choose_move(game)}", flush=True)
    elif command == "quit":
        break
