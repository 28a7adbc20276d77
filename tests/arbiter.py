"""What an arbiter does with the log `l.db`, by command, by the library and at the desk."""

from pathlib import Path

from calling import call
from helpers import lines_of, tagged, write

import referee
from referee.log.logbook import Logbook
from referee.web.desk import listing, rulings

LOG = Logbook(Path("l.db"))
# A draw can be claimed after 8 plies, and not after 2.
SHUFFLE = "1. 47-42 4-9 2. 42-47 9-4 3. 47-42 4-9 4. 42-47 9-4 5. 47-41 2-0"
TAGS = {"Event": "Open", "Round": "1", "White": "Ann Able", "Black": "Bob Best", "GameType": 20}
UPHELD, REFUSED = {"claim": "draw", "ply": 8}, {"claim": "draw", "ply": 2}


def game(moves=SHUFFLE, **tags):
    return tagged(moves, **TAGS | {"FEN": "W:WK47,36:BK4,15"} | tags)


def rule(text, **asked):
    return referee.adjudicate(text, db="l.db", prove="none", **asked)


def decide(text, result, **asked):
    return rule(text, result=result, reason="so it was", **asked)


def command(*words):
    return call(*words, "--db", "l.db")


def adjudicated(text, **asked):
    flags = [word for name, value in asked.items() for word in (f"--{name}", value)]
    return command("adjudicate", write("g.pdn", text), "--prove", "none", *flags)


def table(text):
    (event,) = lines_of(command("tournament", write("g.pdn", text), "--format", "jsonl"))
    return event


def points(text):
    rows = sorted(table(text)["standings"], key=lambda row: row["player"])
    return "-".join(f"{row['points']:g}" for row in rows)


def listed(what, *filters):
    return lines_of(command("log", what, *filters, "--format", "jsonl"))


def states():
    return [row["state"] for row in listed("rulings")]


def dropped(text, name="open.pdn", logbook=LOG, replace=None):
    return listing.open_file(
        logbook, listing.OpenRequest(text="", name=name, replace=replace), text
    )


def on_show(reference, kind="game", logbook=LOG):
    return rulings.show_case(logbook, rulings.ViewRequest(kind=kind, id=reference))
