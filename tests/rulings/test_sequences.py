"""After any sequence of rulings, corrections and merges, every way gives the result in force."""

import random
import re

import pytest
from arbiter import LOG, REFUSED, SHUFFLE, UPHELD, command, game, listed, on_show
from calling import call
from helpers import lines_of, write

import referee
from referee.log.database import Log
from referee.log.queries import Filter
from referee.operations.tournament import LogSelection, score_logged_games
from referee.tournaments.regulations import Regulations
from referee.web.desk import listing, rulings

ENDINGS = ("5. 47-41", "5. 36-31", "5. 47-42")
NAMES = (("Ann Able", "Anna Abel"), ("Bob Best", "Robert Beste"))
# Each keeps two of the players, the occasion and the moves.
CORRECTIONS = ("colours", "name", "move", "round", "season")


class Season:
    """A model of one disputed game in `g.pdn`. Its results are from Ann's side."""

    def __init__(self, chance):
        self.chance, self.misspelt = chance, chance.randrange(2)
        self.names, self.is_swapped = [each[0] for each in NAMES], False
        self.ending, self.round, self.year = ENDINGS[0], 1, 2025
        # What was asked in each ruling that is not withdrawn, by fingerprint and in order of time.
        self.standing = {}
        self.save()

    def as_written(self, result):
        return result[::-1] if self.is_swapped else result

    def record(self, **others):
        white, black = self.names[::-1] if self.is_swapped else self.names
        moves = SHUFFLE.replace("5. 47-41 2-0", f"{self.ending} {self.as_written('2-0')}")
        tags = {"White": white, "Black": black, "Round": self.round, "Date": f"{self.year}.03.07"}
        return game(others.pop("moves", moves), **tags | others)

    def save(self):
        """The file also has the players' other round, and others who play the same moves."""
        others = self.record(Round=8, moves="2-0") + self.record(Round=9, White="Cy", Black="Di")
        write("g.pdn", self.record() + others)
        # Another season's file, in which no ruling may count.
        write("last.pdn", self.record(Date="1999.03.07"))
        command("check", "g.pdn", "last.pdn", "--prove", "none")
        self.verdict = str(listed("games", "--file", "g.pdn")[0]["id"])

    def correct(self, what):
        seat = self.misspelt
        self.is_swapped ^= what == "colours"
        self.round = self.round % 3 + 1 if what == "round" else self.round
        self.year += what == "season"
        if what == "name":
            self.names[seat] = next(name for name in NAMES[seat] if name != self.names[seat])
        if what == "move":
            self.ending = self.chance.choice([each for each in ENDINGS if each != self.ending])
        self.save()

    def rule(self, asked, db="l.db"):
        written = (
            asked | {"result": self.as_written(asked["result"])} if "result" in asked else asked
        )
        if db == "l.db" and self.chance.random() < 0.5:
            form = rulings.RulingForm(kind="game", id=self.verdict, **written)
            ruling = on_show(rulings.submit_ruling(LOG, form)["id"], "ruling")["view"]["ruling"]
        else:
            ruling = adjudicate(db, **written)
        self.standing[ruling["logged"]["fingerprint"]] = asked

    def withdraw(self):
        fingerprint = self.chance.choice(list(self.standing))
        (number,) = (row["id"] for row in listed("rulings") if row["fingerprint"] == fingerprint)
        ways = (
            lambda: command("log", "withdraw", fingerprint),
            lambda: referee.withdraw(number, db="l.db"),
            lambda: rulings.submit_withdrawal(
                LOG, rulings.WithdrawalForm(ruling=str(number), arbiter="Arbiter A")
            ),
        )
        self.chance.choice(ways)()
        del self.standing[fingerprint]

    def expected(self):
        decided = [asked["result"] for asked in self.standing.values() if "result" in asked]
        claimed = "1-1" if UPHELD in self.standing.values() else "2-0"
        return self.as_written(decided[-1] if decided else claimed)


def adjudicate(db, **asked):
    flags = [word for name, value in asked.items() for word in (f"--{name}", value)]
    words = ["g.pdn", "--index", 1, "--prove", "none", "--format", "jsonl", "--db", db, *flags]
    return lines_of(call("adjudicate", *words))[0]["ruling"]


def written_results(*words):
    return re.findall(r'\[Result "(.*)"\]', command(*words).stdout)


def results_of(path):
    return [each.result for event in referee.tournament(path, db="l.db") for each in event.games]


def results_at_the_desk():
    """Gives the results behind the desk's table of the event, which is made from the log."""
    with Log(LOG.path, create=False) as log:
        events = score_logged_games(
            [LogSelection(log, Filter(event="Open"))], Regulations(), None, LOG
        )
    results = {int(each.reference): each.result for event in events for each in event.games}
    return [results[number] for number in sorted(results)]


def results_everywhere():
    """Gives the results of the three games of `g.pdn` and the one of `last.pdn`, by every way."""
    rows = listing.browse_log(LOG, listing.BrowseRequest())["rows"]
    return {
        "tournament": results_of("g.pdn") + results_of("last.pdn"),
        "export": written_results("export", "g.pdn", "last.pdn"),
        "log export": written_results("log", "export"),
        "log games": [row["result"] for row in listed("games")],
        "the desk's log": [row["result"] for row in reversed(rows)],
        "the desk's table": results_at_the_desk(),
    }


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 10))]
)
def test_every_way_gives_the_result_in_force(seed):
    chance = random.Random(seed)
    season = Season(chance)
    for number in range(10):
        step = chance.choice(["claim", "decide", "merge", "withdraw", "correct", "correct"])
        decision = {
            "result": chance.choice(["0-2", "2-0", "1-1", "0-0"]),
            "reason": f"no. {number}",
        }
        if step == "correct":
            season.correct(chance.choice(CORRECTIONS))
        elif step == "withdraw" and season.standing:
            season.withdraw()
        elif step == "merge":
            if chance.random() < 0.5:
                call("log", "merge", "l.db", "--db", "b.db")
            season.rule(decision, "b.db")
            command("log", "merge", "b.db")
        else:
            season.rule(chance.choice([UPHELD, REFUSED]) if step == "claim" else decision)

        expected, recorded = season.expected(), season.as_written("2-0")
        results = results_everywhere()
        assert results == {way: [expected, "2-0", recorded, recorded] for way in results}
        assert on_show(season.verdict)["view"]["ruling"]["result"] == expected
        assert "unmatched" not in [row["state"] for row in listed("rulings")]
        if step == "correct":
            # Corrections that add up would leave too little of the text that was ruled on. A claim
            # on the record as it is now carries the earlier rulings along.
            assert adjudicate("l.db", **REFUSED)["result"] == expected
