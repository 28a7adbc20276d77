"""Runs chosen tests on a copy of the project for mutation.py, and records what each one reaches."""

import ast
import mmap
import multiprocessing
import os
import pickle
import resource
import shutil
import signal
import sys
from array import array
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy
import pytest

ROOT = Path(__file__).parent.parent
FOLDERS = (
    *("notation", "games", "judging", "rulings", "tournaments", "repairs", "log"),
    *("operations", "files", "batch", "play", "commands", "rules", "model", "report", "proof"),
)
UNWANTED_FIXTURES = {"browser", "server_url"}
# A test that takes more CPU seconds than this is left out. With a mutant, twice this is a hang.
LONGEST_TEST = 4
LONGEST_WAIT = 60
MOST_MEMORY = 6 << 30
# Importing these once, before any fork, saves half of each trial's start.
LIBRARIES = (
    "attrs",
    "babel",
    "cattrs",
    "hypothesis",
    "rich.console",
    "sqlite_utils",
    "typer",
    "z3",
)
# The probes write to a mapped file, so that those in a test's subprocesses count too.
PROBES_MODULE = """import mmap
with open({path!r}, "r+b") as file:
    reached = mmap.mmap(file.fileno(), 0)
"""


def copy_project(copy):
    for name in ("referee", "specs", "tests", "transcripts", "docs", "tools"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("node_modules"))
    shutil.copytree(ROOT / "specs", copy / "referee" / "specs")
    shutil.copy(ROOT / "pyproject.toml", copy)
    return copy


def statements(node, path, function=""):
    """Yields each statement in a function, with its block and its places.

    The places name the statement, its function and its file. They have no line numbers, so that
    they still hold after the file is edited.
    """
    if isinstance(node, ast.FunctionDef):
        function = f"{function}.{node.name}"
    for _, block in ast.iter_fields(node):
        for child in list(block) if isinstance(block, list) else ():
            if isinstance(child, ast.stmt) and function and not _is_docstring(child):
                first_line = ast.unparse(child).partition("\n")[0]
                yield child, block, ((path, function, first_line), (path, function), (path,))
            if isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case):
                yield from statements(child, path, function)


def _is_docstring(statement):
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def places_of_line(source, path, line):
    """Returns the places of the innermost statement at this line, or just the file's."""
    found = [
        places
        for statement, _, places in statements(ast.parse(source), path)
        if statement.lineno <= line <= statement.end_lineno
    ]
    return found[-1] if found else ((path,),)


def _add_probes(copy, paths):
    """Makes each statement set a byte when it runs. Returns the places for each byte."""
    probes = []
    for path in paths:
        tree = ast.parse((copy / path).read_text("utf-8"))
        for statement, block, places in list(statements(tree, path)):
            probe = ast.parse(f"_reached_[{len(probes)}] = 1").body[0]
            block.insert(block.index(statement), probe)
            probes.append(places)
        preamble = sum(
            _is_docstring(statement) or getattr(statement, "module", "") == "__future__"
            for statement in tree.body[:2]
        )
        tree.body.insert(preamble, ast.parse("from probes import reached as _reached_").body[0])
        (copy / path).write_text(ast.unparse(tree), "utf-8")
    (copy / "reached").write_bytes(bytes(len(probes)))
    (copy / "probes.py").write_text(PROBES_MODULE.format(path=str(copy / "reached")), "utf-8")
    return probes


class Reach:
    """The tests that pass with no mutant, their CPU seconds, and the places that they reach."""

    def __init__(self, file):
        self.file = file
        self.tests, self.left_out, self.reaching = [], set(), defaultdict(lambda: array("H"))
        if file.exists():
            self.tests, self.left_out, reaching = pickle.loads(file.read_bytes())
            self.reaching.update(reaching)

    def record_new_tests(self, scratch, paths):
        copy = copy_project(scratch)
        probes = _add_probes(copy, paths)
        known = self.left_out | {name for name, _ in self.tests}
        folders = [f"tests/{folder}" for folder in FOLDERS]
        for name, seconds, reached in _run_pytest(copy, folders, Recorder(copy, known)):
            if reached is None:
                self.left_out.add(name)
                continue
            for place in {place for probe in reached for place in probes[probe]}:
                self.reaching[place].append(len(self.tests))
            self.tests.append((name, seconds))
        self.file.write_bytes(pickle.dumps((self.tests, self.left_out, dict(self.reaching))))

    def choose_tests(self, places, budget):
        """Returns the tests of each place in turn, the quickest first, within so many seconds."""
        chosen = {}
        for place in places:
            tests = (self.tests[number] for number in self.reaching[place])
            for name, seconds in sorted(tests, key=lambda test: test[1]):
                if name not in chosen and seconds <= budget:
                    chosen[name] = seconds
                    budget -= seconds
        return list(chosen)


def cpu_seconds():
    """Returns the CPU time of this process and of its children that have ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


class Plugin:
    """Fails a test that takes too long, and tells `finish` how each test went."""

    longest = LONGEST_TEST

    def pytest_runtest_logstart(self):
        self.outcomes, self.started = set(), cpu_seconds()
        for timer, number, seconds in (
            (signal.ITIMER_PROF, signal.SIGPROF, self.longest),
            (signal.ITIMER_REAL, signal.SIGALRM, LONGEST_WAIT),
        ):
            signal.signal(number, lambda *_: pytest.fail("too long", pytrace=False))
            signal.setitimer(timer, seconds, 1)

    def pytest_runtest_logreport(self, report):
        self.outcomes.add(report.outcome)

    def pytest_runtest_logfinish(self, nodeid):
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)
        self.finish(nodeid, cpu_seconds() - self.started)


class Recorder(Plugin):
    """Sends the seconds and the probes of each new test. One that does not pass has no probes."""

    def __init__(self, copy, known):
        self.known = known
        with (copy / "reached").open("r+b") as file:
            self.reached = numpy.frombuffer(mmap.mmap(file.fileno(), 0), numpy.uint8)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        items[:] = [
            item
            for item in items
            if item.nodeid not in self.known and UNWANTED_FIXTURES.isdisjoint(item.fixturenames)
        ]
        self.reached[:] = 0

    def finish(self, name, seconds):
        is_usable = self.outcomes == {"passed"} and seconds <= LONGEST_TEST
        self.send((name, seconds, self.reached.nonzero()[0].tolist() if is_usable else None))
        self.reached[:] = 0


class Trial(Plugin):
    """Runs the named tests in order, and sends the name of one that fails or cannot be loaded."""

    longest = 2 * LONGEST_TEST

    def __init__(self, names):
        self.names = names

    def pytest_collectreport(self, report):
        if report.failed:
            self.send(next(name for name in self.names if name.startswith(report.nodeid)))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        named = {item.nodeid: item for item in items}
        items[:] = [named[name] for name in self.names if name in named]

    def finish(self, name, seconds):
        if "failed" in self.outcomes:
            self.send(name)


def first_failure(copy, names):
    """Runs these tests in order, and returns the name of the first that fails, or None."""
    files = sorted({name.partition("::")[0] for name in names})
    files = [file for file in files if (copy / file).exists()]
    if not files:
        return None
    try:
        failures = list(_run_pytest(copy, ["-x", *files], Trial(names)))
    except EOFError:
        return names[0]
    return failures[0] if failures else None


def _run_pytest(copy, arguments, plugin):
    """Runs pytest in a fork of this process, and yields what the plugin sends.

    Raises `EOFError` if pytest dies or cannot start.
    """
    for library in LIBRARIES:
        __import__(library)
    receiver, sender = multiprocessing.Pipe(duplex=False)
    plugin.send = sender.send

    def run():
        os.setsid()
        os.chdir(copy)
        sys.path.insert(0, str(copy))
        sys.dont_write_bytecode = False
        os.environ |= {"PYTHONPATH": str(copy), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
        with (copy / "pytest.log").open("w") as log:
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
        options = [
            "-o",
            "addopts=",
            "-m",
            "not slow",
            "--tb=no",
            "--assert=plain",
            "-p",
            "no:cacheprovider",
        ]
        code = pytest.main([*options, f"--basetemp={copy / 'temp'}", *arguments], [plugin])
        if code not in (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR):
            sender.send(None)

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    sender.close()
    try:
        yield from iter(receiver.recv, None)
    finally:
        # A mutant may leave a test's subprocess running.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.join()
