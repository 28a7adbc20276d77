"""What a user does on the desk's Board tab."""


def settle(page):
    """Waits until every edit has been made and shown."""
    page.wait_for_selector('.entry[aria-busy="false"]')


def begin(page, url, fields):
    page.goto(f"{url}/#/board?{fields}")
    settle(page)


def click(page, *squares):
    for square in squares:
        page.click(f'[data-key="{square}"]')
    settle(page)


def type_in(page, text):
    page.fill("[name=move]", text)
    page.keyboard.press("Enter")
    settle(page)


def moves(page):
    settle(page)
    return page.locator(".moves .move").all_text_contents()


def pick(page, index):
    page.locator(".moves .move").nth(index).click()
    settle(page)


def verdict(page):
    settle(page)
    return page.get_attribute(".verdict", "data-status")


def rows(page):
    """Each row of the moves, with a bar between its cells."""
    settle(page)
    return move_rows(page)


def move_rows(page):
    script = "rows => rows.map(row => [...row.children].map(cell => cell.textContent).join('|'))"
    return page.eval_on_selector_all(".moves .row:not(.heading)", script)
