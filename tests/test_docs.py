"""The manual's examples run as they are shown, its links hold, and it names all that is public."""

import ast
import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import typing
from importlib.metadata import version
from pathlib import Path

import attrs
import pytest
import typer
from calling import app, call
from helpers import ROOT, one
from typer.testing import CliRunner

import referee
from referee.analysis.verify import PropertyResult
from referee.commands.app import EXAMPLES
from referee.games.registry import FAMILIES, rule_book, schema_of
from referee.games.sampling import sampler_of
from referee.judging.settings import IGNORABLE
from referee.log.queries import GAME_COLUMNS
from referee.log.rulings import RULING_COLUMNS
from referee.report.csv import COLUMNS
from referee.report.tournament import CSV_COLUMNS
from referee.rules.catalogue import game_ids
from referee.rules.loading import FILLED_IN
from referee.web import answers

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
GUIDES = [ROOT / "README.md", *sorted(ROOT.glob("docs/guides/*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
# These never end, need a cluster or an engine, or take long; they have tests of their own.
NOT_RUN = re.compile(r"serve|^referee match|--follow|--cluster|verify( chaos)?$|perft|--prove all")
BLOCK = re.compile(r'^```(\w*)(?: title="(.*?)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)
# A command follows `$ `, and goes on after a backslash. Its output lasts until the next command.
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC")
FINGERPRINT = re.compile(r"\b[0-9a-f]{32}\b")
SERVER = "http://127.0.0.1:8000"


def blocks(language, page):
    return [block for kind, _, block in BLOCK.findall(page.read_text("utf-8")) if kind == language]


def page_named(name):
    (page,) = (page for page in PAGES if page.name == name)
    return page.read_text("utf-8")


def examples(language, start=""):
    return [
        pytest.param(block, id=page.stem)
        for page in PAGES
        for block in blocks(language, page)
        if block.startswith(start)
    ]


@pytest.fixture
def clone():
    for folder in ("transcripts", "specs", "docs/league", "docs/guides"):
        shutil.copytree(ROOT / folder, folder)


class Reader:
    """Follows a guide as its reader would, and fails where the output is not what the guide shows.

    A block with a `title` is saved as that file, and a `diff` block edits it. `console` and `pycon`
    blocks are run. In their output, `...` stands for any text. Times and fingerprints may differ.
    """

    def __init__(self, server_url=SERVER):
        self.python_names = {}
        self.exit_code = None
        # The guide's server and fingerprints, each with the one that this run has in its place.
        self.real = {SERVER: server_url}

    def follow(self, guide):
        for language, title, block in BLOCK.findall(guide):
            if language == "diff":
                self.edit_file(Path(title), block.splitlines(keepends=True))
            elif title:
                Path(title).write_text(block, "utf-8")
            elif language == "pycon":
                self.run_python(block)
            elif language == "console":
                assert block.startswith("$ ")
                for command, shown in COMMAND.findall(block):
                    self.compare_output(shown, self.run_command(command.replace("\\\n", "")))

    def edit_file(self, path, lines):
        old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        text = path.read_text("utf-8")
        assert text.count(old) == 1
        path.write_text(text.replace(old, new), "utf-8")

    def run_python(self, block):
        session = doctest.DocTestParser().get_doctest(block, self.python_names, "guide", None, 0)
        assert doctest.DocTestRunner(verbose=False).run(session, clear_globs=False).failed == 0
        self.python_names = session.globs

    def run_command(self, command):
        if command == "echo $?":
            return f"{self.exit_code}\n"
        program, *words = shlex.split(self.with_real_values(command))
        if program == "referee":
            done = CliRunner().invoke(app, words, catch_exceptions=False, prog_name="referee")
            self.exit_code = done.exit_code
            return done.output
        return subprocess.check_output([program, *words], text=True)

    def with_real_values(self, text):
        for shown, real in self.real.items():
            text = text.replace(shown, real)
        return text

    def compare_output(self, shown, printed):
        pairs = zip(FINGERPRINT.findall(shown), FINGERPRINT.findall(printed), strict=False)
        self.real = dict(pairs) | self.real
        shown, printed = (
            TIME.sub("TIME", text).rstrip() for text in (self.with_real_values(shown), printed)
        )
        is_as_shown = doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)
        assert is_as_shown, f"The guide shows:\n{shown}\n\nThe command prints:\n{printed}"


@pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.stem)
def test_each_guide_shows_the_real_output(page, clone, monkeypatch, request):
    guide = page.read_text("utf-8")
    if "dame hub" in guide and f"dame {version('dame-rs')}" not in guide:
        pytest.skip("another version of dame may play other games")
    if "$ curl" in guide and not shutil.which("curl"):
        pytest.skip("needs curl on the PATH")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    reader = Reader(request.getfixturevalue("server_url") if "$ curl" in guide else SERVER)
    reader.follow(guide)
    assert reader.exit_code is not None or reader.python_names


@pytest.mark.parametrize(
    "guide",
    [
        "```console\n$ referee perft 1 --game russian\n8\n```",
        "```console\n$ referee perft 1 --game russian\n```",
        "```console\n$ referee perft 1 --game russian\n...\n$ echo $?\n1\n```",
        "```pycon\n>>> 1 + 1\n3\n```",
        '```text title="a"\nb\n```\n```diff title="a"\n-c\n+d\n```',
    ],
)
def test_a_guide_that_is_wrong_fails(guide):
    with pytest.raises(AssertionError):
        Reader().follow(guide)


@pytest.mark.parametrize("text", examples("", "["))
def test_each_transcript_in_the_docs_is_legal(text):
    verdict = one(text)
    assert verdict.status == "legal"
    assert verdict.plies > 0


@pytest.mark.parametrize("code", examples("python"))
def test_each_program_in_the_docs_prints_what_its_comments_say(code, clone, capsys):
    exec(code, {})
    printed = capsys.readouterr().out.splitlines()
    promised = re.findall(r"print\(.*\)  # (.*)", code)
    assert [line for line in printed if line in promised] == promised


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_each_command_in_the_docs_runs(page, clone):
    lines = "".join(blocks("sh", page)).replace("\\\n", " ").splitlines()
    if page in GUIDES:
        lines += re.findall(r"`(referee [^`]*(?:transcripts|specs)[^`]*)`", page.read_text("utf-8"))
    for line in lines:
        words = shlex.split(re.sub(r"^uv run (--no-dev )?", "", line), comments=True)
        if words[:1] == ["referee"] and not NOT_RUN.search(" ".join(words)):
            done = CliRunner().invoke(app, words[1:], catch_exceptions=False)
            assert done.exit_code in (0, 1, 3), f"{line}: {done.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_and_named_examples_exist(page):
    text = page.read_text("utf-8")
    links = [page.parent / link for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    named = [ROOT / name for name in re.findall(r"transcripts/[\w-]+\.\w+", text)]
    assert [path for path in links + named if not path.exists()] == []


def anchors(page):
    """The ids that GitHub gives to the page's headings."""
    prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_each_anchor_names_a_heading(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#([^)]*)\)", page.read_text("utf-8"))
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links
        if anchor not in anchors(page.parent / (file or page.name))
    ]
    assert broken == []


def not_named_in(page, names):
    text = page_named(page)
    return {name for name in names if f"`{name}`" not in text}


def commands(group, path=()):
    yield " ".join(path), group
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, (*path, name))


def test_the_index_of_the_reference_names_every_command():
    index = (ROOT / "docs/reference/README.md").read_text("utf-8")
    tree = commands(typer.main.get_command(app))
    names = [name for name, command in tree if not hasattr(command, "commands")]
    assert [name for name in names if f"`{name}`" not in index] == []


def test_each_help_ends_with_an_example_that_runs():
    for name in ("games", "white", "black"):
        shutil.copy(ROOT / "transcripts/international-repetition.pdn", f"{name}.pdn")
    call("check", "games.pdn", "--db", "other-laptop.db")
    for name, _ in commands(typer.main.get_command(app)):
        ending = " ".join(call(*name.split(), "--help").stdout.split()).rpartition("Example: ")[2]
        assert ending.startswith(f"referee {name}".strip())
    for name, arguments in EXAMPLES.items():
        if not NOT_RUN.search(f"referee {name} {arguments}"):
            done = call(*name.split(), *shlex.split(arguments))
            assert done.returncode in (0, 1, 3), f"{name}: {done.stderr}"


def test_every_flag_has_its_help():
    lacking = [
        f"{name} {flag.opts[0]}"
        for name, command in commands(typer.main.get_command(app))
        for flag in command.params
        if flag.opts[0].startswith("-") and not flag.help
    ]
    assert lacking == []


def test_every_public_name_is_documented():
    names = [name for name in referee.__all__ if not name.startswith("_")]
    members = [name for name in vars(referee.Game) if not name.startswith("_")]
    assert [n for n in names + members if not re.search(rf"[`.]{n}\b", MANUAL)] == []


def keys_of(kind):
    for argument in typing.get_args(kind):
        yield from keys_of(argument)
    if isinstance(kind, type) and attrs.has(kind):
        for field in attrs.fields(kind):
            if field.name not in FILLED_IN:
                yield field.name
                yield from keys_of(field.type)


@pytest.mark.parametrize("family", FAMILIES)
def test_every_key_of_a_rule_book_is_documented(family):
    page = page_named("rule-books.md")
    keys = set(keys_of(schema_of(family)))
    assert {key for key in keys if not re.search(rf"`\[?{key}\b", page)} == set()


def rule_ids_in_the_source():
    """Each id that is written out in a call that makes a finding or an ending."""
    places = {"Foul": 0, "Unreadable": 0, "EventFinding": 0, "Objection": 1, "Ending": 2}
    for path in (ROOT / "referee").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in places:
                given = node.args[places[node.func.id] :][:1]
                yield from (rule.value for rule in given if isinstance(rule, ast.Constant))


def test_every_rule_id_is_documented():
    ids = {*rule_ids_in_the_source(), *IGNORABLE}
    for book in map(rule_book, game_ids()):
        ids.update(sampler_of(book).aims(book))
        for reading in (book, *(other for _, _, other in book.other_options())):
            ids.update(getattr(reading, "draws", ()))
    assert {"bad-raise", "syntax", "wolf-through", "early-draw", "two-against-two"} <= ids
    assert not_named_in("verdicts.md", ids) & not_named_in("tournaments.md", ids) == set()


def test_every_json_key_and_csv_column_is_documented():
    keys = {
        *COLUMNS,
        *GAME_COLUMNS,
        *RULING_COLUMNS,
        *attrs.fields_dict(PropertyResult),
    }
    for answer in (answers.Adjudicated, answers.Repaired, answers.Compared):
        schema = answer.model_json_schema()
        for part in (schema, *schema["$defs"].values()):
            keys.update(part.get("properties", ()), part.get("enum", ()))
    assert not_named_in("verdicts.md", keys) == set()
    assert not_named_in("tournaments.md", CSV_COLUMNS) == set()


@pytest.mark.parametrize(
    ("page", "kind"),
    [
        ("matches.md", referee.Match),
        ("matches.md", referee.MatchGame),
        ("solve.md", referee.Solution),
    ],
)
def test_every_field_of_a_match_and_a_solution_is_documented(page, kind):
    # `words` is the reason as a template, which the JSON does not have.
    assert not_named_in(page, set(attrs.fields_dict(kind)) - {"words"}) == set()


def test_the_layout_names_every_package_and_benchmark():
    packages = [f"referee/{path.parent.name}/" for path in ROOT.glob("referee/*/__init__.py")]
    scripts = [path.name for path in ROOT.glob("benchmarks/*.py")]
    assert not_named_in("development.md", packages + scripts) == set()
