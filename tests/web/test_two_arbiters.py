"""Two browsers work on one event in a seeded order, and no game or decision is lost."""

import random
from collections import Counter

import pytest
from board import begin, settle, type_in
from desk import drop, paste, press, see
from events import game

import referee

POINTS = {"2-0": 2, "1-1": 1, "0-2": 0, "0-0": 0}


class Event:
    """What the arbiters have done, and so what the log must hold. A game is named by its White."""

    def __init__(self, url, seed):
        self.url, self.random = url, random.Random(seed)
        self.recorded, self.decided, self.addresses, self.reasons = {}, {}, {}, []

    def new_game(self):
        white = f"White {len(self.recorded) + 1}"
        self.recorded[white] = self.random.choice(["2-0", "1-1", "0-2"])
        played = referee.Game("international")
        for _ in range(12):
            played.push(self.random.choice(played.legal_moves))
        return white, played.moves

    def text(self, white, moves):
        black, round = white.replace("White", "Black"), int(white.split()[1]) % 3 + 1
        pairs = (f"{n // 2 + 1}. {' '.join(moves[n : n + 2])}" for n in range(0, len(moves), 2))
        return game(white, black, self.recorded[white], round, " ".join(pairs))

    def arrive(self, page, white, status="legal"):
        see(page, f"h1:has(.{status})", white)
        self.addresses[white] = page.url

    def enter(self, page):
        white, moves = self.new_game()
        begin(page, self.url, "game=international")
        press(page, "New game")
        settle(page)
        type_in(page, self.text(white, moves))
        press(page, "Rule on this game")
        self.arrive(page, white)
        yield

    def merge(self, page):
        white, moves = self.new_game()
        page.goto(f"{self.url}/#/compare")
        page.fill("[name=a]", self.text(white, moves))
        page.fill("[name=b]", self.text(white, ["32-23", *moves[1:]]))
        press(page, "Compare")
        see(page, "h1", "The sheets differ")
        yield
        press(page, "Rule on the merged game")
        self.arrive(page, white)

    def repair(self, page):
        white, moves = self.new_game()
        paste(page, self.url, self.text(white, [*moves[:-1], "1-45"]))
        self.arrive(page, white, "illegal")
        yield from self.decide(page, white)
        page.click("a:text-is('Repair')")
        see(page, "button", "Apply this repair")
        yield
        press(page, "Apply this repair")
        self.arrive(page, white)

    def drop(self, page):
        """Drops two games as export.pdn, decides one, and drops it with a result corrected."""
        games = dict(self.new_game() for _ in range(2))
        first, second = games

        def send():
            page.goto(self.url)
            drop(page, {"export.pdn": "".join(map(self.text, games, games.values())).encode()})
            page.wait_for_selector("dialog, td.names")
            if page.locator("dialog").count():
                page.click("dialog .primary")
            page.click(f"td.names:has-text('{first} ')")
            self.arrive(page, first)

        send()
        yield from self.decide(page, first)
        self.recorded[second] = "2-0" if self.recorded[second] != "2-0" else "1-1"
        send()

    def appeal(self, page):
        """Decides the game that was decided last, which the other arbiter may have open too."""
        white = next(reversed(self.decided), None) or next(iter(self.addresses), None)
        if white:
            page.goto(self.url)
            page.goto(self.addresses[white])
            yield from self.decide(page, white)

    def decide(self, page, white):
        result, reason = self.random.choice(list(POINTS)), f"reason {self.random.random()}"
        see(page, "h1", white)
        for _ in range(5):
            if page.locator("main .notices a").count():
                page.click("main .notices a:text-is('The game as it stands now')")
                page.wait_for_selector("[aria-expanded]")
            if not page.locator(".panel").count():
                press(page, "Arbiter's decision")
                page.select_option("[name=result]", result)
                page.fill("[name=reason]", reason)
            known = len(self.reasons), self.addresses[white]
            yield
            with page.expect_response("**/page/rule?*") as answer:
                press(page, "Log the ruling")
            if answer.value.ok:
                assert white not in [each for each, _ in self.reasons[known[0] :]]
                see(page, "section.ruling", reason)
                self.decided.pop(white, None)
                self.decided[white] = result
                self.reasons.append((white, reason))
                return
            see(page, "body > .notices", "Nothing was done")
            page.wait_for_selector(".panel, main .notices a")
        raise AssertionError(f"the decision on {white} was refused again and again")


def work(event, page):
    jobs = [event.enter, event.merge, event.repair, event.drop, event.appeal, event.appeal]
    for job in event.random.sample(jobs, len(jobs)):
        yield from job(page)
        yield


@pytest.mark.slow
@pytest.mark.parametrize("seed", [2])
def test_no_game_and_no_decision_is_lost(browser, page, url, api, seed):
    event = Event(url, seed)
    with browser.new_context() as context:
        arbiters = [work(event, page), work(event, context.new_page())]
        while arbiters:
            arbiter = event.random.choice(arbiters)
            if next(arbiter, "done") == "done":
                arbiters.remove(arbiter)

    results = event.recorded | event.decided
    games = api.get("/api/log/games").json()
    found = [(row["white"], row["result"] or row["recorded_result"]) for row in games]
    assert (sorted(found), {row["status"] for row in games}) == (sorted(results.items()), {"legal"})
    rulings = api.get("/api/log/rulings").json()
    replaced = len(event.reasons) - len(event.decided)
    states = Counter({"in-force": len(event.decided), "replaced": replaced})
    assert Counter(row["state"] for row in rulings) == states
    page.goto(f"{url}/#/tournament?event=Open")
    see(page, "h1", "Open")
    table = page.locator(".crosstable").first
    points = zip(
        *(table.locator(f"td.{c}").all_inner_texts() for c in ("name", "points")), strict=True
    )
    assert {name: int(n) for name, n in points if name in results} == {
        white: POINTS[result] for white, result in results.items()
    }
    for (white, reason), row in zip(event.reasons, reversed(rulings), strict=True):
        assert row["white"] == white and reason in api.get(f"/api/log/rulings/{row['id']}").text
