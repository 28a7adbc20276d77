"""Times `export`, its searches and `--unique` against `check`, and queries on a large log."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time

from archives import write_archive
from scaling import first_games
from speed import REFEREE, timed

POSITION = "W:W27,28,32,33,37,38:B13,14,18,19,23,24"
PATTERN = "W:W27,28,32:B23,24"
# So many games are logged twice, to give `log duplicates` something to find.
COPIED_GAMES = 10_000


def first_line_seconds(*command):
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        seconds = time.perf_counter() - start
        process.stdout.close()
    return seconds


def against_check(archive, folder, rounds):
    export = ["export", archive, "--output", os.devnull]
    commands = {
        "export": export,
        "export --position": [*export, "--position", POSITION, "--reversed"],
        "export --pattern": [*export, "--pattern", PATTERN, "--reversed"],
        "export --unique": [*export, "--unique"],
    }
    ratios = {title: [] for title in commands}
    memory = {}
    for turn in range(rounds):
        check = timed(REFEREE, "check", archive, "-j", 1, "--db", f"{folder}/{turn}.db")[0]
        for title, command in commands.items():
            seconds, memory[title], _ = timed(REFEREE, *command, "-j", 1)
            ratios[title].append(seconds / check)
    for title, found in ratios.items():
        spread = f"{min(found):.2f} to {max(found):.2f}"
        print(f"{title}: {statistics.median(found):.2f}x check ({spread}), {memory[title]:.0f} MB")


def queries(log):
    first = [first_line_seconds(REFEREE, "log", "games", "--db", log) for _ in range(5)]
    print(f"first page of log games: {statistics.median(first):.2f} s")
    for query in (["duplicates"], ["games", "--player", "player 7", "--since", "2010"], ["totals"]):
        times = [timed(REFEREE, "log", *query, "--db", log)[0] for _ in range(3)]
        print(f"log {' '.join(query)}: {statistics.median(times):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="?", help="International games. Default: made here.")
    parser.add_argument("--games", type=int, default=200_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only-unique", action="store_true", help="Only the memory of --unique.")
    arguments = parser.parse_args()
    print(timed(REFEREE, "--version")[2].strip())
    with tempfile.TemporaryDirectory() as folder:
        archive = arguments.archive
        if archive is None:
            write_archive(archive := f"{folder}/games.pdn", arguments.games)
        if arguments.only_unique:
            seconds, memory, _ = timed(REFEREE, "export", archive, "--unique", "-o", os.devnull)
            print(f"export --unique: {seconds:.0f} s, {memory:.0f} MB")
            return
        against_check(archive, folder, arguments.rounds)
        copies = first_games(archive, f"{folder}/copies.pdn", COPIED_GAMES)
        timed(REFEREE, "check", copies, "--db", log := f"{folder}/0.db")
        queries(log)


if __name__ == "__main__":
    main()
