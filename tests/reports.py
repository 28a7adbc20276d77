"""Writes an offline report, opens it, and reads it on screen and on paper."""

import shutil
import subprocess
from pathlib import Path

import pytest
from calling import call


def written_report(*arguments):
    jobs = ["--jobs", 1] if arguments[0] == "check" else []
    call(*arguments, *jobs, "--format", "html", "--output", "report.html", "--no-log")
    return Path("report.html").absolute()


def open_report(page, *arguments):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(written_report(*arguments).as_uri())
    assert len(requests) == 1


def values(page, selector, attribute):
    script = "(nodes, name) => nodes.map(node => node.getAttribute(name))"
    return page.eval_on_selector_all(f".viewer .board {selector}", script, attribute)


def pages_of(pdf):
    """The text of each page, on one line."""
    if shutil.which("pdftotext") is None:
        pytest.skip("needs pdftotext on the PATH")
    text = subprocess.run(
        ["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True, check=True
    )
    return [" ".join(sheet.split()) for sheet in text.stdout.decode().split("\f")[:-1]]


def printed_pages(page):
    return pages_of(page.pdf(format="A4"))
