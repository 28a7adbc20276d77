import re

import pytest
from helpers import ROOT, one

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLES = [
    pytest.param(block, id=page.stem)
    for page in PAGES
    for block in re.findall(r"```\n(\[.*?)```", page.read_text("utf-8"), re.DOTALL)
]


@pytest.mark.parametrize("text", EXAMPLES)
def test_each_transcript_in_the_docs_is_legal(text):
    verdict = one(text)
    assert verdict.status == "legal"
    assert verdict.plies > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_and_named_examples_exist(page):
    text = page.read_text("utf-8")
    links = [page.parent / link for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    examples = [ROOT / name for name in re.findall(r"transcripts/[\w-]+\.\w+", text)]
    assert [path for path in links + examples if not path.exists()] == []
