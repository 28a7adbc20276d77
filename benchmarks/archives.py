"""Makes distinct international games."""

import argparse
import textwrap
from pathlib import Path
from random import Random

from referee.games.pdn_moves import shortest_form
from referee.games.registry import rule_book, rules_for

RULES = rules_for(rule_book("international"), {})
BRANCHES = 25


def play(state, moves, random, length):
    """Plays on at random, mostly not giving pieces away, as people would not."""
    moves, states = list(moves), [state]
    legal = RULES.spelled_moves(state)
    while len(moves) < length and legal and RULES.first_draw(state) is None:
        for _ in range(3):
            move, after = RULES.successors(state, RULES.parse(random.choice(legal)))[0]
            replies = RULES.spelled_moves(after)
            if not replies or "x" not in replies[0]:
                break
        moves.append(str(shortest_form(RULES, state, move)))
        states.append(state := after)
        legal = replies
    return moves, states


def games(count, seed=1):
    """Each stem of 80 plies has several endings, which makes a million games affordable."""
    random, seen = Random(seed), set()
    while len(seen) < count:
        stem, states = play(RULES.start(), [], random, 80)
        for _ in range(BRANCHES):
            moves, endings = play(states[-1], stem, random, random.randint(90, 125))
            if len(seen) < count and hash(key := " ".join(moves)) not in seen:
                seen.add(hash(key))
                yield moves, RULES.ending(endings[-1])


def with_foul(moves, random):
    """One ply is changed: by a slip of one digit, or to a move that was legal two plies ago."""
    states = [RULES.start()]
    for move in moves:
        states.append(RULES.successors(states[-1], RULES.parse(move))[0][1])
    is_slip = random.random() < 0.5
    while True:
        ply = random.randrange(2, len(moves))
        wrong = random.choice(RULES.spelled_moves(states[ply - 2]))
        if is_slip:
            at = random.choice([at for at, sign in enumerate(moves[ply]) if sign.isdigit()])
            wrong = f"{moves[ply][:at]}{random.randint(1, 4)}{moves[ply][at + 1 :]}"
        if not RULES.successors(states[ply], RULES.parse(wrong)):
            return [*moves[:ply], wrong, *moves[ply + 1 :]]


def write_archive(path, count, is_tagged=True, fouls=0.0):
    """`fouls` is the share of the games that have an illegal move."""
    random = Random(2)
    with open(path, "w", encoding="utf-8") as file:
        for number, (moves, end) in enumerate(games(count), 1):
            if random.random() < fouls:
                moves = with_foul(moves, random)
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
            words = (move if n % 2 else f"{n // 2 + 1}. {move}" for n, move in enumerate(moves))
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
    parser.add_argument("--fouls", type=float, default=0, help="The share of illegal games.")
    arguments = parser.parse_args()
    write_archive(arguments.file, arguments.count, not arguments.untagged, arguments.fouls)
