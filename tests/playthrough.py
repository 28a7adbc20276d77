"""Stored playthroughs: `python tests/playthrough.py [GAME...]` writes them again.

Each shows what `referee.Game` says at every ply of one seeded game, so that any change of
behaviour shows in a diff.
"""

import sys
from pathlib import Path
from random import Random
from zlib import crc32

import referee
from referee.games.registry import rule_book
from referee.games.sampling import sampler_of
from referee.rules.catalogue import game_ids

FOLDER = Path(__file__).with_name("playthroughs")
PLIES = 40


def new_game(game_id, random):
    book = rule_book(game_id)
    return referee.Game(game_id, tags=sampler_of(book).tags(book, random))


def playthrough(game_id):
    random = Random(1)
    game, lines = new_game(game_id, random), []
    while len(game.moves) < PLIES and (legal := game.legal_moves):
        move = random.choice(legal)
        choices = f"{len(legal)} moves #{crc32(' '.join(legal).encode()):08x}"
        lines.append(f"{game.position} | {game.turn} | {choices} | {move}")
        game.push(move)
    return "\n".join([*lines, f"{game.position} | {game.outcome()}", "", game.transcript()])


if __name__ == "__main__":
    for name in sys.argv[1:] or game_ids():
        (FOLDER / f"{name}.txt").write_text(playthrough(name), "utf-8")
