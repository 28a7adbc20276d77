"""Small made-up events."""

from itertools import permutations

from helpers import TRANSCRIPTS, judged, tagged

from referee.tournaments.pairings import pairing_of
from referee.tournaments.regulations import check_regulations
from referee.tournaments.standings import score_events

SWISS = TRANSCRIPTS / "weekend-swiss.pdn"


def game(white, black, result, number=1, moves="1. 32-28 19-23", **tags):
    named = {"Event": "Open", "Round": number, "White": white, "Black": black, "GameType": "20"}
    return tagged(f"{moves} {result}", **named | tags)


def results(text, **tags):
    """Records with no moves, from `1 A B 2-0, 1 C D 1-1`: the round, the players, the result."""
    rows = (row.split() for row in text.split(","))
    return [game(w, b, "*", round, "", Result=result, **tags) for round, w, b, result in rows]


def double_round_robin(players, has_rounds=True):
    """Each pair meets with both colours, in the rounds of the circle method."""
    games = []
    for a, b in permutations(range(players), 2):
        last = players - 1
        round = (2 * min(a, b) if last in (a, b) else a + b) % last + 1 + last * (a > b)
        names = (f"Contestant-with-a-long-name Number {n + 1}" for n in (a, b))
        result = ("2-0", "1-1", "0-2")[(a * a + 2 * b + a * b) % 3]
        games.append(game(*names, result, round if has_rounds else "", ""))
    return games


def events(*games, **options):
    pairings = (pairing_of(judged(text, prove="none")) for text in games)
    return score_events(pairings, check_regulations(**options))


def event(*games, **options):
    (found,) = events(*games, **options)
    return found


def points(found):
    return {standing.player: standing.points for standing in found.standings}


def rules(found):
    return [finding.rule for finding in found.findings]
