"""Plants each bug of mutants/ in a copy of the project, and sees whether the tests notice.

A mutant is its name, a file, a text that the file has once, and what replaces it. In its group,
`tests` are files in tests/, and `select` is pytest's -k.

A mutant runs only the tests of its group, which are first run unchanged. The exit code is 1 if a
mutant survives, or if its text is no longer in the file.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
COPIED = ("referee", "specs", "tests", "transcripts")
TESTS_FAILED = 1
# A mutant that loops for ever is noticed too.
LONGEST_SECONDS = 300


def tests_pass(copy, group):
    command = [sys.executable, "-m", "pytest", "-n0", "-x", "-m", "", "-p", "no:cacheprovider"]
    command += [*(f"tests/{name}" for name in group["tests"]), "-k", group["select"]]
    # So that a command that a test starts in another folder has the bug too.
    environment = os.environ | {"PYTHONPATH": str(copy)}
    try:
        done = subprocess.run(
            command,
            cwd=copy,
            env=environment,
            capture_output=True,
            text=True,
            timeout=LONGEST_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return False
    if done.returncode not in (0, TESTS_FAILED):
        sys.exit(f"pytest could not run:\n{done.stdout}{done.stderr}")
    return done.returncode == 0


def fate(copy, group, file, old, new):
    path = copy / file
    source = path.read_text("utf-8")
    if source.count(old) != 1:
        return "stale"
    try:
        rewrite(path, source.replace(old, new))
        return "survived" if tests_pass(copy, group) else "killed"
    finally:
        rewrite(path, source)


def rewrite(path, text):
    path.write_text(text, "utf-8")
    # Python would trust its cache after a change of the same size within the same second.
    for cached in path.parent.glob(f"__pycache__/{path.stem}.*"):
        cached.unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="Only mutants with one in their group or name.")
    words = parser.parse_args().words or [""]
    groups = {}
    for path in sorted(Path(__file__).with_name("mutants").glob("*.toml")):
        groups |= tomllib.loads(path.read_text("utf-8"))
    fates = Counter()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        for name in COPIED:
            shutil.copytree(ROOT / name, copy / name)
        shutil.copy(ROOT / "pyproject.toml", copy)
        for title, group in groups.items():
            chosen = [m for m in group["mutants"] if any(w in f"{title} {m[0]}" for w in words)]
            if chosen and not tests_pass(copy, group):
                sys.exit(f"the tests of {title} fail with no bug planted")
            for name, *change in chosen:
                result = fate(copy, group, *change)
                fates[result] += 1
                print(f"{result:9}{title}: {name}", flush=True)
    seconds = os.times().children_user + os.times().children_system
    print(f"{fates['killed']} of {fates.total()} killed, in {seconds:.0f} CPU seconds")
    return int(fates["killed"] < fates.total())


if __name__ == "__main__":
    sys.exit(main())
