"""Times `referee check` on an archive with some illegal games, against the same one without.

Run it with the Python of an environment that has referee installed.
"""

import argparse
import resource
import statistics
import tempfile
from pathlib import Path

from archives import write_archive
from speed import check


def cpu_seconds(archive, folder):
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    check(archive, folder)
    return used() - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--fouls", type=float, default=0.05, help="The share of illegal games.")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        clean, fouled = Path(folder, "clean.pdn"), Path(folder, "fouled.pdn")
        write_archive(clean, arguments.games)
        write_archive(fouled, arguments.games, fouls=arguments.fouls)
        rounds = [
            (cpu_seconds(clean, folder), cpu_seconds(fouled, folder))
            for _ in range(arguments.rounds)
        ]
    ratios = [slow / quick for quick, slow in rounds]
    extra = statistics.median(slow - quick for quick, slow in rounds)
    print(f"CPU time: {statistics.median(ratios):.1f} ({min(ratios):.1f}-{max(ratios):.1f}) times")
    print(f"each foul adds {1000 * extra / (arguments.games * arguments.fouls):.1f} ms")


if __name__ == "__main__":
    main()
