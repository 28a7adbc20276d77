"""Plants random bugs in a copy of the project, one at a time, and counts those that tests catch.

It needs the dependency group `mutation`. docs/reference/proofs.md has the method.
"""

import argparse
import tempfile
from contextlib import contextmanager
from difflib import unified_diff
from itertools import islice
from pathlib import Path
from statistics import NormalDist

from mutants import draw_mutants, source_paths
from trials import ROOT, Reach, copy_project, cpu_seconds, first_failure, places_of_line

# Most mutants fail one of the first tests, and loading a few test files is quicker than all.
FIRST_FILES, FIRST_TESTS = 5, 150


@contextmanager
def planted(copy, mutant):
    file = copy / mutant.path
    original = file.read_text("utf-8")
    rewrite(file, mutant.source)
    try:
        yield
    finally:
        rewrite(file, original)


def rewrite(file, source):
    file.write_text(source, "utf-8")
    # Python would trust its cache after a change of the same size within the same second.
    for cached in file.parent.glob(f"__pycache__/{file.stem}.*"):
        cached.unlink()


def catching_test(copy, mutant, tests):
    """Returns the first of the tests that catches the mutant, or None.

    A test that fails is run twice more, alone. It must pass without the mutant and then fail with
    it, so that neither a broken test nor a busy machine makes a catch.
    """
    files = list(dict.fromkeys(test.partition("::")[0] for test in tests))[:FIRST_FILES]
    first = [test for test in tests if test.startswith(tuple(files))][:FIRST_TESTS]
    for batch in (first, [test for test in tests if test not in first]):
        while batch:
            with planted(copy, mutant):
                failed = first_failure(copy, batch)
            if failed is None:
                break
            if first_failure(copy, [failed]) is None:
                with planted(copy, mutant):
                    if first_failure(copy, [failed]):
                        return failed
            batch = batch[batch.index(failed) + 1 :]
    return None


def wilson_interval(caught, drawn):
    """Returns the bounds of the rate, with 95% confidence."""
    z = NormalDist().inv_cdf(0.975)
    spread = z * (caught * (drawn - caught) / drawn + z * z / 4) ** 0.5
    return [(caught + z * z / 2 + side * spread) / (drawn + z * z) for side in (-1, 1)]


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=15, help="Of tests, for one mutant.")
    parser.add_argument("--only", type=int, nargs="+", help="Try only the mutants so numbered.")
    parser.add_argument("--reach", type=Path, help="Keep here what each test reaches, for reuse.")
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    caught = drawn = 0
    with tempfile.TemporaryDirectory() as scratch:
        copy = copy_project(Path(scratch, "mutated"))
        reach = Reach(arguments.reach or Path(scratch, "reach"))
        reach.record_new_tests(Path(scratch, "probed"), source_paths(ROOT))
        print(f"{len(reach.tests)} tests to choose from, {len(reach.left_out)} left out")
        mutants = list(islice(draw_mutants(copy, arguments.seed), arguments.count))
        for number, mutant in enumerate(mutants, 1):
            if arguments.only and number not in arguments.only:
                continue
            original = (copy / mutant.path).read_text("utf-8")
            places = places_of_line(original, mutant.path, mutant.line)
            tests = reach.choose_tests(places, arguments.seconds)
            test = catching_test(copy, mutant, tests)
            caught, drawn = caught + bool(test), drawn + 1
            fate = f"caught by {test:.150}" if test else f"SURVIVED {len(tests)} tests"
            change = unified_diff(original.splitlines(), mutant.source.splitlines(), n=0)
            print(f"{number} {mutant.path}:{mutant.line} {fate}")
            print(*islice(change, 3, None), sep="\n", flush=True)
    low, high = wilson_interval(caught, drawn)
    print(
        f"{caught} of {drawn} caught ({low:.0%} to {high:.0%}) in {cpu_seconds():.0f} CPU seconds"
    )


if __name__ == "__main__":
    main()
