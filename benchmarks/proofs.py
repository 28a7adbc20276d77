"""Proves every move of every game in some files, and reports the time and any failure."""

import argparse
import statistics
import time
from collections import Counter

from referee.batch.chunks import opened
from referee.batch.sources import Inputs
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.settings import Settings
from referee.notation.transcript import Transcript


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--every", type=int, default=1, help="Take only every Nth game.")
    arguments = parser.parse_args()
    totals, rates, longest = Counter(), [], 0
    for source in Inputs(arguments.paths).sources():
        origin, records = opened(source, None)
        prefix = Prefix(origin.prefix)
        for record in (record for record in records if record.index % arguments.every == 0):
            start = time.perf_counter()
            verdict = judge(
                Transcript(record), Settings(prove="all"), prefix, origin.label
            ).verdict()
            seconds = time.perf_counter() - start
            longest = max(longest, seconds)
            rates += [100 * seconds / verdict.plies] if verdict.plies >= 60 else []
            totals.update([verdict.status], plies=verdict.plies, proved=verdict.proved_plies or 0)
            totals.update(f.proof.result for f in verdict.findings if f.proof)
    print(dict(totals))
    print(
        f"seconds for 100 plies: median {statistics.median(rates):.2f}; longest game {longest:.1f}"
    )


if __name__ == "__main__":
    main()
