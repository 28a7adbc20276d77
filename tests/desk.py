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


def downloaded(page, label):
    with page.expect_download() as download:
        press(page, label)
    return download.value.path().read_text("utf-8")
