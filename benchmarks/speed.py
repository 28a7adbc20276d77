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

import forms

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


def best_against_peer(title, archive, peer_name, peer_archive, folder, rounds):
    """Like `compare`, but it takes the best round of each side."""
    pairs = [(check(archive, folder)[0], peer(peer_name, peer_archive)) for _ in range(rounds)]
    ours, theirs = (max(side) for side in zip(*pairs, strict=True))
    print(f"{title}: {ours / theirs:.2f}x; {ours:,.0f} and {theirs:,.0f} plies/s", flush=True)


def real_archives(arguments, folder):
    international = forms.real_games(arguments.international, "international")
    russian = forms.real_games(arguments.russian, "russian")
    if not international:
        sys.exit("those files have no legal international game with a result")
    print(f"{len(international)} international and {len(russian)} Russian games, repeated")

    def written(form, name, games=international):
        return forms.write_as(form, f"{folder}/{name}", games, arguments.games)

    bare = written(forms.bare, "bare.pdn")
    archives = {
        "bare PDN": bare,
        "lidraughts' PDN": written(forms.lidraughts_pdn, "clocks.pdn"),
        "lidraughts' JSON Lines": written(forms.lidraughts_json, "moves.jsonl"),
        "the same, jump by jump": written(forms.lidraughts_jumps, "jumps.jsonl"),
    }
    for title, archive in archives.items():
        best_against_peer(title, archive, arguments.peer, archive, folder, arguments.rounds)
    if russian:
        # No peer reads abbreviations, so it gets the bare international games.
        archive = written(forms.abbreviated, "russian.pdn", russian)
        title = "abbreviated Russian, ply for ply"
        best_against_peer(title, archive, arguments.peer, bare, folder, arguments.rounds)
    if not arguments.only_peer:
        untagged = without_game_type(bare, f"{folder}/untagged.pdn")
        one_job, rounds = lambda: check(bare, folder)[0], arguments.rounds
        compare("two jobs against one", lambda: check(bare, folder, 2)[0], one_job, rounds)
        compare("untagged against tagged", lambda: check(untagged, folder)[0], one_job, rounds)


def one_game(folder):
    game = HERE.parent / "transcripts" / "international.pdn"
    ours = (REFEREE, "check", game, "--db", f"{folder}/one.db")
    imports = (sys.executable, "-c", "import typer, attrs, sqlite3")
    pairs = [(timed(*ours)[0], timed(*imports)[0]) for _ in range(9)]
    seconds, least = (min(side) for side in zip(*pairs, strict=True))
    print(f"one game: {seconds / least:.2f} times as long as the imports; {seconds:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("international", nargs="+", help="Files with real international games.")
    parser.add_argument("--russian", nargs="+", default=[], help="Files with real Russian games.")
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer", choices=("dame-rs", "py-draughts"), default="dame-rs")
    parser.add_argument("--only-peer", action="store_true", help="Skip two jobs and untagged.")
    arguments = parser.parse_args()
    print(timed(REFEREE, "--version")[2].strip())
    with tempfile.TemporaryDirectory() as folder:
        real_archives(arguments, folder)
        one_game(folder)


if __name__ == "__main__":
    main()
