"""What a user does at the desk."""


def see(page, selector, words):
    page.locator(selector).filter(has_text=words).first.wait_for()


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def paste(page, url, text):
    page.goto(url)
    page.fill("textarea", text)
    press(page, "Give a ruling")


def drop(page, files, onto="main"):
    transfer = page.evaluate_handle(
        """files => {
            const transfer = new DataTransfer();
            for (const [name, data] of files) {
                transfer.items.add(new File([new Uint8Array(data)], name));
            }
            return transfer;
        }""",
        [[name, list(data)] for name, data in files.items()],
    )
    page.dispatch_event(onto, "drop", {"dataTransfer": transfer})


def decide(page, result, reason=None, arbiter=None):
    press(page, "Arbiter's decision")
    page.select_option("select[name=result]", label=result)
    for name, value in (("reason", reason), ("arbiter", arbiter)):
        if value is not None:
            page.fill(f"input[name={name}]", value)
    press(page, "Log the ruling")


def printed(page):
    """Presses Print, and gives the text of the page at the moment of printing."""
    page.evaluate(
        "() => { window.paper = null;"
        " window.print = () => { window.paper = document.body.textContent; }; }"
    )
    press(page, "Print")
    return page.wait_for_function("() => window.paper").json_value()


def downloaded(page, label):
    with page.expect_download() as download:
        press(page, label)
    return download.value.path().read_text("utf-8")
