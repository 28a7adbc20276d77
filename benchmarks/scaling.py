"""Time and memory of `referee check`, with a new log, as the archive grows."""

import argparse
import tempfile

from archives import write_archive
from speed import check


def first_games(archive, copy, count):
    with open(archive, "rb") as source, open(copy, "wb") as target:
        starts = 0
        for line in source:
            starts += line.startswith(b"[Event ")
            if starts > count:
                break
            target.write(line)
    return copy


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="?", help="At least as many games as the largest size.")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        archive = arguments.archive
        if archive is None:
            write_archive(archive := f"{folder}/all.pdn", max(arguments.sizes))
        for size in arguments.sizes:
            part = first_games(archive, f"{folder}/part.pdn", size)
            for jobs in (1, 2):
                speed, memory = check(part, folder, jobs)
                print(f"{size:>9,} games, {jobs} jobs: {speed:>9,.0f} plies/s, {memory:.0f} MB")


if __name__ == "__main__":
    main()
