"""Proves every move of every game in some files, and reports the time and any failure."""

import argparse
import statistics
import time
from collections import Counter

from referee.judging.detection import FileStart
from referee.judging.judge import judge
from referee.judging.settings import make_settings
from referee.notation.files.sources import Inputs, open_source
from referee.notation.transcript import Transcript

FAILURES = ("proof-disagrees", "proof-timeout", "solver-timeout", "internal-error")
# In a shorter game, loading a theory would outweigh the plies.
FEWEST_PLIES = 60


def timed_verdicts(paths, every):
    settings = make_settings(prove="all")
    for source in Inputs(paths).sources():
        origin, records = open_source(source, None)
        file_start = FileStart(origin.first_games)
        for record in (record for record in records if record.index % every == 0):
            start = time.process_time()
            verdict = judge(Transcript(record), settings, file_start, origin.label).verdict()
            yield verdict, time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--every", type=int, default=1, help="Take only every Nth game.")
    arguments = parser.parse_args()
    totals, rates, times = Counter(), {}, []
    for verdict, seconds in timed_verdicts(arguments.paths, arguments.every):
        times.append(seconds)
        if verdict.plies >= FEWEST_PLIES:
            rates.setdefault(verdict.game, []).append(100 * seconds / verdict.plies)
        totals.update([verdict.status], plies=verdict.plies, proved=verdict.proved_plies or 0)
        totals.update(f.proof.result for f in verdict.findings if f.proof)
        for finding in verdict.findings:
            if finding.rule in FAILURES:
                print(f"{verdict.file}, game {verdict.index}: {finding.message}", flush=True)
    print(dict(totals))
    print(f"CPU seconds for 100 plies: {100 * sum(times) / max(1, totals['plies']):.2f} in all")
    for game, rate in sorted(rates.items()):
        print(f"  {game}: median {statistics.median(rate):.2f} over {len(rate)} games")
    print(f"the slowest game took {max(times, default=0):.1f}")


if __name__ == "__main__":
    main()
