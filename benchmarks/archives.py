"""Makes distinct, legal international games: `archives.py COUNT FILE [--untagged]`."""

import argparse
import textwrap
from pathlib import Path
from random import Random

from referee.games.draughts.game import standard_draughts
from referee.games.draughts.spelling import spell
from referee.rules.book import rule_book

GAME = standard_draughts(rule_book("international"))
BRANCHES = 25


def play(board, moves, random, length):
    """Plays on at random, mostly not giving pieces away, as people would not."""
    moves = list(moves)
    boards = [board]
    while len(moves) < length and board.drawn_at < 0 and (legal := board.legal_moves()):
        for _ in range(3):
            move = random.choice(legal)
            after = board.after(move)
            if not after.capturers():
                break
        squares = spell(GAME.naming, move).split("x")
        if len({m.taken for m in legal if (m.start, m.end) == (move.start, move.end)}) == 1:
            squares = squares[:1] + squares[1:][-1:]
        moves.append("x".join(squares))
        boards.append(board := after)
    return moves, boards


def games(count, seed=1):
    """Each stem of 80 plies has several endings, which makes a million games affordable."""
    random, seen = Random(seed), set()
    while len(seen) < count:
        stem, boards = play(GAME.start(None), [], random, 80)
        for _ in range(BRANCHES):
            moves, endings = play(boards[-1], stem, random, random.randint(90, 125))
            if len(seen) < count and hash(key := " ".join(moves)) not in seen:
                seen.add(hash(key))
                yield moves, GAME.end(endings[-1])


def write_archive(path, count, is_tagged=True):
    with open(path, "w", encoding="utf-8") as file:
        for number, (moves, end) in enumerate(games(count), 1):
            result = "1-1" if end is None else "2-0" if end.winner == "white" else "0-2"
            tags = {
                "Event": f"Open {number // 200}",
                "Site": "Anytown",
                "Date": f"{1990 + number % 30}.06.{1 + number % 28:02}",
                "Round": number % 9 + 1,
                "White": f"Player {number % 997}",
                "Black": f"Player {number % 991 + 1000}",
                "Result": result,
            } | ({"GameType": 20} if is_tagged else {})
            words = (f"{n // 2 + 1}. " * (n % 2 == 0) + move for n, move in enumerate(moves))
            file.writelines(f'[{name} "{value}"]\n' for name, value in tags.items())
            file.write(
                "\n"
                + textwrap.fill(" ".join([*words, result]), 79, break_on_hyphens=False)
                + "\n\n"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("file", type=Path)
    parser.add_argument("--untagged", action="store_true")
    arguments = parser.parse_args()
    write_archive(arguments.file, arguments.count, not arguments.untagged)
