"""An arbiter's round of the desk in WebKit, since arbiters have iPhones."""

import pytest
from serving import serving
from webkit import opened_webkit


@pytest.mark.slow
def test_signing_in_entering_deciding_and_editing():
    with opened_webkit() as webkit, serving(REFEREE_TOKEN="a-token") as (link, _):
        webkit.send("/url", url=f"{link}#/board?game=international&moves=32-28&tag.White=Ann")
        webkit.type_in("[name=token]", "a-token")
        webkit.press("Open the desk")
        for square in (19, 23):
            webkit.tap(f'.entry[aria-busy="false"] [data-key="{square}"]')
        webkit.type_in("[name=move]", "2. 37-32")
        webkit.press("Rule on this game")
        webkit.find("h1 .illegal")
        moves = "[...document.querySelectorAll('.moves .move')].map((move) => move.textContent)"
        assert webkit.evaluate(moves) == ["32-28", "19-23", "37-32✗"]

        webkit.press("Arbiter's decision")
        webkit.click("[name=result] [value='0-2']")
        webkit.type_in("[name=reason]", "A phone rang")
        webkit.press("Log the ruling")
        webkit.find(".outcome .in-force")

        webkit.click("//a[.='Edit']")
        webkit.send(f"/element/{webkit.find('textarea')}/clear")
        webkit.type_in("textarea", "1. 33-28 18-23")
        webkit.press("Give a ruling")
        webkit.press("Keep both")
        webkit.find("h1 .legal")
        webkit.send("/back")
        assert webkit.send(f"/element/{webkit.find('textarea')}/property/value", "GET") == (
            "1. 33-28 18-23"
        )
