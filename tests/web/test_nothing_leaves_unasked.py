"""The second game and the second arbiter, in Chromium."""

import pytest
from board import begin, settle, type_in
from browser import HOSTILE
from desk import decide, downloaded, drop, paste, press, printed, see
from events import game
from helpers import query

MOVES = "1. 32-28 19-23 2. 28x19 14x23 3. 37-32 10-14 4. 41-37 5-10"


def round_of(number, result="2-0"):
    return (
        game("Ann", f"B{number}", result, number) + game("Cy", f"D{number}", "1-1", number)
    ).encode()


def games_in(log):
    return sorted(query(log, "SELECT white, round, status FROM games"))


def see_points(page, player, points):
    row = f".crosstable tr:has(td.name:text-is('{player}'))"
    page.wait_for_selector(f"{row} td.points:text-is('{points}')")


@pytest.fixture
def other(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.mark.slow
def test_each_merge_and_repair_replaces_only_its_own_sheets(page, url, served_log):
    for white in ("Ann", "Cy"):
        page.goto(f"{url}/#/compare")
        sheet = game(white, f"{white}'s rival", "2-0", 1, MOVES)
        for text in (sheet, sheet.replace("10-14", "10-15")):
            drop(page, {"game.pdn": text.encode()}, "body")
            page.wait_for_function("() => !document.querySelector('.progress').textContent")
        press(page, "Compare")
        press(page, "Rule on the merged game")
        see(page, "a", "The text that this one replaced")
    for white in ("Ed", "Flo"):
        paste(page, url, game(white, "Gus", "2-0", 2, MOVES.replace("28x19", "28x18")))
        page.click("a:text-is('Repair')")
        press(page, "Apply this repair")
        page.click("text=The text that this one replaced")
        see(page, ".notices", "This record has been replaced")
    assert [(white, status) for white, _, status in games_in(served_log)] == [
        (white, "legal") for white in ("Ann", "Cy", "Ed", "Flo")
    ]


def test_a_file_of_the_same_name_asks_and_a_replaced_one_links_on(page, url, served_log):
    page.goto(url)
    drop(page, {"export.pdn": round_of(1).replace(b"B1", HOSTILE.encode())})
    see(page, "h1", "2 games")
    first = page.url
    drop(page, {"export.pdn": round_of(2)})
    see(page, "dialog", f"Ann – {HOSTILE}, round 1")
    page.keyboard.press("Escape")
    drop(page, {"export.pdn": round_of(2)})
    press(page, "Keep both")
    see(page, "td.names", "B2")
    assert len(games_in(served_log)) == 4
    drop(page, {"export.pdn": round_of(1)})
    press(page, "Replace")
    see(page, ".notices", "export.pdn has replaced")
    assert len(games_in(served_log)) == 4
    page.goto(first)
    see(page, "main .notices", "export.pdn has been replaced")
    page.click("td.names")
    see(page, "main .notices", "This record's file has been replaced")
    assert page.get_by_role("button", name="Arbiter's decision").count() == 0
    page.click("text=Show the new file")
    see(page, "td.names", "B1")


@pytest.mark.parametrize("is_from_the_log", [False, True])
@pytest.mark.slow
def test_a_table_keeps_its_files_through_a_correction_and_an_edit(page, url, is_from_the_log):
    page.goto(f"{url}/#/tournament")
    see(page, "h1", "A tournament's table")
    drop(page, {f"{n}.pdn": round_of(n) for n in (1, 2, 3)})
    see_points(page, "Ann", 6)
    if is_from_the_log:
        page.goto(f"{url}/#/tournament?event=Open")
        page.wait_for_selector("a[href^='#/log?event']")
    drop(page, {"2.pdn": round_of(2, "0-2")})
    see_points(page, "Ann", 4)
    drop(page, {"4.pdn": round_of(4, "1-1")})
    see_points(page, "Ann", 5)
    page.click("summary:text-is('Files')")
    page.click(".table-files li:has-text('1.pdn') button")
    see_points(page, "Ann", 3)
    press(page, "Put back")
    see_points(page, "Ann", 5)
    page.click(".crosstable tr:has(td.name:text-is('B3')) a")
    page.click("a:text-is('Edit')")
    page.fill("textarea", game("Ann", "B3", "0-2", 3))
    press(page, "Give a ruling")
    page.click("a:text-is('Tournament table')")
    see_points(page, "Ann", 3)
    see(page, "article", "8 games")
    page.go_back()
    page.click("text=The text that this one replaced")
    press(page, "Put this text back")
    press(page, "Replace")
    page.wait_for_selector("text=The text that this one replaced")
    page.click("a:text-is('Tournament table')")
    see_points(page, "Ann", 5)


@pytest.mark.slow
def test_a_sheet_that_is_ruled_on_again_replaces_only_its_own_record(page, url, served_log):
    def rule(moves):
        type_in(page, moves)
        press(page, "Rule on this game")
        page.wait_for_selector("h1 .legal")
        page.go_back()
        settle(page)

    begin(page, url, "game=international&tag.White=Ann&tag.Black=Bob")
    rule("32-28")
    rule("19-23")
    press(page, "New game")
    rule("33-28")
    assert query(served_log, "SELECT plies FROM games") == [(2,), (1,)]


def test_an_action_on_a_stale_page_is_refused_and_the_change_shown(page, other, url, served_log):
    paste(page, url, game("Ann", "Bob", "2-0"))
    decide(page, "a draw", "agreed", "Ann Arbiter")
    see(page, ".outcome", "in force")
    other.goto(page.url)
    decide(other, "Bob (Black) wins", "on appeal", "The Committee")
    see(other, "section.ruling", "Replaces")
    decide(page, "as referee rules")
    see(page, ".notices", "by The Committee")
    see(page, ".outcome", "replaced")
    assert query(served_log, "SELECT withdrawn FROM rulings") == [(None,), (None,)]
    assert page.input_value("[name=result]") == ""
    press(page, "Log the ruling")
    see(page, ".outcome", "Result 2-0")
    withdrawers = query(served_log, "SELECT withdrawn_by FROM rulings")
    assert withdrawers == [("Ann Arbiter",), ("Ann Arbiter",), (None,)]
    decide(other, "both lose", "a long reason")
    see(other, ".notices", "Withdrawn by Ann Arbiter")
    assert other.input_value("[name=reason]") == "a long reason"


@pytest.mark.slow
def test_a_decision_on_a_record_that_was_edited_meanwhile_is_refused(page, other, url, served_log):
    paste(page, url, game("Ann", "Bob", "2-0"))
    see(page, "h1", "Ann")
    other.goto(f"{url}/#/compare?a=1")
    other.fill("[name=a]", game("Ann", "Bob", "0-2"))
    other.fill("[name=b]", game("Ann", "Bob", "1-1"))
    press(other, "Compare")
    see(other, "h1", "differ")
    decide(page, "a draw", "a long reason")
    see(page, "body > .notices", "a long reason")
    page.click("text=The game as it stands now")
    see(page, ".outcome", "Result 0-2")
    assert (query(served_log, "SELECT id FROM rulings"), len(games_in(served_log))) == ([], 2)


@pytest.mark.slow
def test_print_gives_the_ruling_in_force_and_logs_no_other(page, other, url, served_log):
    paste(page, url, game("Ann", "Bob", "2-0"))
    see(page, "h1", "Ann")
    address = page.url
    other.goto(f"{url}/#/tournament?event=Open")
    see_points(other, "Ann", 2)
    decide(page, "a draw", "agreed", "The Chief")
    see(page, ".outcome", "in force")
    assert "agreed" in printed(other)
    page.goto(address)
    see(page, "summary", "Rulings on this game")
    assert "The Chief" in downloaded(page, "Download ruling")
    other.goto(address)
    decide(other, "both lose", "on appeal", "The Committee")
    see(other, "section.ruling", "Replaces")
    press(page, "Print")
    see(page, ".notices", "have changed")
    assert "0-0" in printed(page) and page.url.endswith("ruling?id=2")
    assert query(served_log, "SELECT arbiter FROM rulings") == [("The Chief",), ("The Committee",)]


@pytest.mark.slow
def test_an_unmatched_ruling_is_linked_and_given_to_a_record(page, url):
    page.goto(f"{url}/#/tournament")
    see(page, "h1", "A tournament's table")
    drop(page, {"1.pdn": round_of(1)})
    page.click(".crosstable tr:has(td.name:text-is('B1')) a")
    decide(page, "both lose", "late", "The Chief")
    see(page, ".outcome", "in force")
    page.click("a:text-is('Tournament table')")
    see_points(page, "Ann", 0)
    corrected = game("Ann", "Zed", "2-0", 1, "1. 31-27") + game("Cy", "D1", "1-1", 1, "1. 33-28")
    drop(page, {"1.pdn": corrected.encode()})
    press(page, "Replace")
    page.click("text=Give ruling 1 to a record")
    see(page, ".outcome", "unmatched")
    page.select_option("[name=record]", label="Ann – Zed, round 1, 2-0, 1 ply")
    press(page, "Give it to this record")
    see(page, ".outcome", "in force")
    page.click("a:text-is('Tournament table')")
    see_points(page, "Ann", 0)
    assert "Ruling without its game" not in page.inner_text("article")
