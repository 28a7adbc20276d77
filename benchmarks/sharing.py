"""Measures what the log's journal costs a writer, and how long a reader beside it has to wait.

The writer logs one judged chunk again and again under new hashes, at the pace of a fast `check`.
"""

import argparse
import multiprocessing
import os
import tempfile
import time
from pathlib import Path
from statistics import median

from archives import write_archive

from referee.judging.settings import Settings
from referee.judging.submissions import iter_submissions
from referee.log.database import Log
from referee.log.queries import Filter, Page, Queries
from referee.log.rows import Rows
from referee.log.writer import RunWriter
from referee.notation.files.origin import Excerpt, Origin
from referee.notation.files.sources import Inputs

CHUNK = 500
GAMES_A_SECOND = 12_000


def write(path, archive, games, journal):
    """Returns the writer's CPU seconds."""
    rows, chunk = Rows(), list(iter_submissions(Inputs([archive]), Settings()))
    for game in chunk:
        rows.add(game.judged(in_full=False))
    started = time.process_time()
    with Log(path) as log:
        if journal == "wal":
            log.connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        writer = RunWriter(log, [archive], Settings())
        for number in range(games // CHUNK):
            again = Rows()
            again.contexts, again.tags, again.verdicts = rows.contexts, rows.tags, rows.verdicts
            again.hashes = [os.urandom(16) for _ in chunk]
            origin = Origin(f"{number}.pdn", f"/{number}.pdn", holder=f"/{number}.pdn")
            writer.add([Excerpt(origin, [game.record for game in chunk])], again)
            time.sleep(CHUNK / GAMES_A_SECOND)
        writer.flush(is_finished=True)
    return time.process_time() - started


def read_until(done, path):
    """Returns how long each query for the latest games took."""
    times = []
    while not done():
        started = time.perf_counter()
        with Log(path, create=False) as log:
            list(Queries(log).games(Filter(), Page(100, is_latest_first=True)))
        times.append(time.perf_counter() - started)
        time.sleep(0.1)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=300_000)
    games = parser.parse_args().games
    for journal in ("wal", "rollback"):
        with tempfile.TemporaryDirectory() as folder, multiprocessing.Pool(1) as pool:
            archive, path = f"{folder}/games.pdn", Path(folder, "log.db")
            write_archive(archive, CHUNK)
            Log(path).close()
            writing = pool.apply_async(write, (path, archive, games, journal))
            times = read_until(writing.ready, path)
            print(
                f"{journal}: the writer took {writing.get():.1f} CPU seconds; of {len(times)} "
                f"reads, the median took {median(times):.2f} s, and the longest {max(times):.2f} s"
            )


if __name__ == "__main__":
    main()
