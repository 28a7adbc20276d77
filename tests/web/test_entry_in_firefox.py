"""Back and reload on the Board tab, in Firefox."""

import pytest


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*telnetlib:DeprecationWarning")
def test_back_and_reload_show_the_sheet_that_was_ruled_on(firefox, url):
    def found(selector):
        return firefox.find_element("css selector", selector)

    def sheet():
        found('.entry[aria-busy="false"]')
        return [move.text for move in firefox.find_elements("css selector", ".moves .move")]

    firefox.timeout.implicit = 30
    firefox.navigate(f"{url}/#/board?game=international&moves=32-28")
    assert sheet() == ["32-28"]
    for square in (19, 23):
        mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.click(found(f'[data-key="{square}"]')).perform()
    found("[name=move]").send_keys("2. 37-32")
    firefox.find_element("xpath", "//button[.='Rule on this game']").click()
    found("h1 .illegal")
    firefox.go_back()
    assert sheet() == ["32-28", "19-23", "37-32"]
    found("[name=move]").send_keys("23-29")
    firefox.refresh()
    assert (len(sheet()), found("[name=move]").get_property("value")) == (3, "23-29")
