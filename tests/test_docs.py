import re
import shlex
import shutil
import typing

import attrs
import pytest
import typer
from helpers import ROOT, one
from typer.testing import CliRunner

import referee
from referee.commands.app import app
from referee.games.registry import FAMILIES, Family
from referee.rules.structuring import FILLED_IN

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
# These never end, need a cluster, or take long; they have tests of their own.
NOT_RUN = re.compile(r"serve|--follow|--cluster|verify$|perft|--prove all")


def blocks(language, page):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [block for kind, block in found if kind == language]


def examples(language, start=""):
    return [
        pytest.param(block, id=page.stem)
        for page in PAGES
        for block in blocks(language, page)
        if block.startswith(start)
    ]


@pytest.fixture
def clone():
    for folder in ("transcripts", "specs"):
        shutil.copytree(ROOT / folder, folder)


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
    if page.name == "README.md" and page.parent == ROOT:
        lines += re.findall(r"`(referee \w+ transcripts[^`]*)`", page.read_text("utf-8"))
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


def commands(group, path=()):
    yield " ".join(path), group
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, (*path, name))


def test_every_command_and_flag_is_documented():
    missing = []
    for name, command in commands(typer.main.get_command(app)):
        flags = [
            flag
            for p in command.params
            for flag in p.opts
            if flag.startswith("--") and flag != "--lang"
        ]
        pages = [
            p.read_text("utf-8")
            for p in PAGES
            if re.search(rf"(referee |`){name}", p.read_text("utf-8"))
        ]
        missing += [] if pages else [name]
        missing += [f"{name} {f}" for f in flags if not re.search(rf"{f}(?![\w-])", "".join(pages))]
    assert missing == []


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
    page = (ROOT / "docs/rule-books.md").read_text("utf-8")
    keys = set(keys_of(Family(family).module("book").Book))
    assert {key for key in keys if not re.search(rf"`\[?{key}\b", page)} == set()
