"""A ruling and a list, opened from their files in Firefox and printed."""

import re
from base64 import b64decode
from pathlib import Path

import pytest
from browser import HOSTILE
from calling import call
from helpers import ILLEGAL, archive, write
from reports import pages_of, written_report


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*telnetlib:DeprecationWarning")
def test_an_offline_ruling_is_drawn_and_steps_and_prints(firefox):
    game = write("g.pdn", f'[White "{HOSTILE}"]\n{ILLEGAL}')
    call("adjudicate", game, "--format", "html", "--output", "ruling.html", "--no-log")
    firefox.navigate(Path("ruling.html").absolute().as_uri())

    def found(selector):
        return firefox.find_element("css selector", selector)

    assert HOSTILE in found("h1").text
    assert "The opponent chooses" in found(".ruling").text
    assert found(".arrow.foul").get_attribute("data-route") == "37 32"
    board, piece, square = (
        found(selector).rect for selector in (".board", '[data-square="37"]', '[data-key="37"]')
    )
    assert board["width"] == pytest.approx(board["height"], abs=1)
    assert square["x"] < piece["x"] < piece["x"] + piece["width"] < square["x"] + square["width"]
    found(".controls button").click()
    assert found(".caption").text == "Before move 1, White: 32-28."
    assert len(firefox.find_elements("css selector", ".viewer [data-square]")) == 40
    assert firefox.execute_script("return window.hacked", sandbox=None) is None

    def printed():
        return " ".join(pages_of(b64decode(firefox._send_message("WebDriver:Print", {})["value"])))

    text = printed()
    assert "37-32, which breaks the duty to capture." in text
    assert ("Signature" in text, "Forward" in text) == (True, False)
    games = archive("a.pdn", 230, [222])
    firefox.navigate(written_report("check", games, "--prove", "none").as_uri())
    assert len(re.findall(r"\b(?:il)?legal\b", printed())) == 2 + 230
