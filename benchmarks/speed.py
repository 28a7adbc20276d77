"""Times `referee check` beside other libraries, whole process against whole process.

Run it with the Python of an environment that has referee and the `peers` group installed.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from archives import CLOCKS, write_archive

HERE = Path(__file__).parent
REFEREE = str(Path(sys.executable).with_name("referee"))


def timed(*command):
    """Seconds, the peak memory of the largest process in MB, and the output."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True)
    output = process.stdout.read()
    usage = os.wait4(process.pid, 0)[2]
    return time.perf_counter() - start, usage.ru_maxrss / 1024, output


def check(archive, folder, jobs=1):
    """Plies a second with a new log, and the peak memory."""
    for old in Path(folder).glob("log.db*"):
        old.unlink()
    seconds, memory, output = timed(
        REFEREE, "check", archive, "-j", jobs, "--db", f"{folder}/log.db"
    )
    plies = re.findall(r"([\d,]+) plies", output)[-1]
    return int(plies.replace(",", "")) / seconds, memory


def peer(name, archive):
    seconds, _, output = timed(sys.executable, HERE / "peers.py", name, archive)
    return int(output) / seconds


def compare(title, ours, theirs, rounds):
    """The two take turns, so that a busy spell of the machine slows both."""
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    ratios = [a / b for a, b in pairs]
    a, b = (statistics.median(side) for side in zip(*pairs, strict=True))
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(f"{title}: {statistics.median(ratios):.2f}x ({spread}); {a:,.0f} and {b:,.0f} plies/s")


def without_game_type(archive, copy):
    with open(archive, "rb") as source, open(copy, "wb") as target:
        target.writelines(line for line in source if not line.startswith(b"[GameType"))
    return copy


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="?", help="International games. Default: made here.")
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer", choices=("dame-rs", "py-draughts"), default="dame-rs")
    parser.add_argument("--only-peer", action="store_true", help="Skip the other comparisons.")
    arguments = parser.parse_args()
    print(timed(REFEREE, "--version")[2].strip())
    with tempfile.TemporaryDirectory() as folder:
        archive, rounds = arguments.archive, arguments.rounds
        if archive is None:
            write_archive(archive := f"{folder}/games.pdn", arguments.games)

        def one_job():
            return check(archive, folder)[0]

        def against_peer(title, games):
            title += f"against {arguments.peer}"
            compare(
                title, lambda: check(games, folder)[0], lambda: peer(arguments.peer, games), rounds
            )

        against_peer("", archive)
        if arguments.only_peer:
            return
        compare("two jobs against one", lambda: check(archive, folder, 2)[0], one_job, rounds)
        untagged = without_game_type(archive, f"{folder}/untagged.pdn")
        compare("untagged against tagged", lambda: check(untagged, folder)[0], one_job, rounds)
        for clocks in CLOCKS:
            write_archive(clocked := f"{folder}/clocked.pdn", arguments.games // 2, clocks=clocks)
            against_peer(f"with {clocks}, ", clocked)
        game = HERE.parent / "transcripts" / "international.pdn"
        times = [timed(REFEREE, "check", game, "--db", f"{folder}/one.db")[0] for _ in range(9)]
        print(f"one legal game: {statistics.median(times):.2f} s")


if __name__ == "__main__":
    main()
