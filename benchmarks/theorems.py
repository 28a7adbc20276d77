"""Times the theorems about the engines, or counts the plies in some files that they cover."""

import argparse
import time
from collections import Counter
from importlib import import_module
from importlib.util import find_spec

from referee.analysis.engine_proofs import prove_theorem
from referee.games.draughts.position import Position
from referee.games.registry import rule_book
from referee.judging.detection import FileStart
from referee.judging.judge import judge
from referee.judging.settings import make_settings
from referee.notation.files.sources import Inputs, open_source
from referee.notation.transcript import Transcript
from referee.rules.catalogue import game_ids


def time_theorems(games, are_captures, seconds):
    for book in map(rule_book, games):
        name = f"referee.theorems.{book.engine}"
        module = import_module(name) if find_spec(name) else None
        theorems = getattr(module, "capture_theorems" if are_captures else "theorems", None)
        for theorem in theorems(book) if theorems else ():
            start = time.process_time()
            row = prove_theorem(theorem, seconds)
            spent = time.process_time() - start
            print(f"{spent:5.1f} {row.result} {book.id}: {row.property} ({row.bound})", flush=True)


def classify_ply(rules, ply):
    """Names the theorem that covers a ply of draughts as it is written, or else says why none."""
    move, position = ply.move, Position(rules.tables, ply.before)
    is_capture = ply.exact.sign == "x"
    routes = position.search().routes(position.capturers()) if is_capture else []
    capturing_kings = position.capturers() & position.kings
    is_by_king = position.kings >> rules.cells[ply.exact.squares[0]] & 1
    if is_capture and (is_by_king or len(ply.exact.squares) > 2):
        return "not covered: a longer capture, or a king's"
    if any(len(route.victims) > 1 for route in routes) or (
        is_capture and capturing_kings and rules.tables.kings_fly
    ):
        return "not covered: a single capture beside a longer one or a flying king's"
    if move.is_abbreviated or len(move.squares) > 2 or move.sign != ply.exact.sign:
        return "not covered: abbreviated, or written with another sign"
    return "a man's single capture" if is_capture else "a quiet move"


def count_plies(paths):
    settings, kinds, games = make_settings(prove="none"), Counter(), Counter()
    for source in Inputs(paths).sources():
        origin, records = open_source(source, None)
        file_start = FileStart(origin.first_games)
        for record in records:
            replay = judge(Transcript(record), settings, file_start, history=True).replay
            if replay is not None and replay.rules.book.engine == "draughts":
                games[replay.rules.book.id] += 1
                kinds.update(classify_ply(replay.rules, ply) for ply in replay.history)
    print(f"{kinds.total():,} plies of {games.total():,} games: {dict(games)}")
    for kind, count in kinds.most_common():
        print(f"{count / kinds.total():6.1%} {kind}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=game_ids())
    parser.add_argument("--captures", action="store_true", help="Prove a man's single capture.")
    parser.add_argument("--seconds", type=float, default=600, help="The time for each theorem.")
    parser.add_argument("--plies", nargs="+", metavar="PATH", help="Count these files' plies.")
    arguments = parser.parse_args()
    if arguments.plies:
        count_plies(arguments.plies)
    else:
        time_theorems(arguments.games, arguments.captures, arguments.seconds)


if __name__ == "__main__":
    main()
