"""Groups records into events, and finds signs that two events are one, or that one is two."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise, permutations, takewhile
from typing import NamedTuple

from referee.model.messages import Message
from referee.model.names import name_key
from referee.tournaments.event import EventFinding, Pairing
from referee.tournaments.meetings import EventGame
from referee.tournaments.rounds import whole_round

# An event is compared with at most this many neighbours, which keeps the work linear.
_NEIGHBOURS = 16
# Rounds of one event are taken to be at most this far apart.
_LONGEST_BREAK = timedelta(days=14)
_A_YEAR = timedelta(days=360)
# A league may pause for months, but then its rounds go on. No event pauses for longer than this.
_SUMMER_BREAK, _LONGEST_PAUSE = timedelta(days=90), timedelta(days=270)


def group_by_event(records: Sequence[Pairing], as_event: str | None) -> list[list[int]]:
    """Returns the indexes of each event's records, grouped by Event tag or else by file.

    A record that names nobody makes no event. It comes last in its nearest neighbour's event.
    """
    keys = [as_event or name_key(record.event) or (record.file,) for record in records]
    events: dict[object, list[int]] = defaultdict(list)
    for place, record in enumerate(records):
        if not record.is_nameless:
            events[keys[place]].append(place)
    nearest = next(iter(events or keys), None)
    for place, record in enumerate(records):
        nearest = keys[place] if keys[place] in events else nearest
        if record.is_nameless:
            events[nearest].append(place)
    return list(events.values())


def find_mixed_events(event_games: Sequence[EventGame]) -> Iterator[EventFinding]:
    """Yields a finding wherever the dates show that the games are from two events of one name."""
    spans = [(e.pairing.date.earliest, e.pairing.date.latest, e) for e in event_games]
    dated = sorted(((a, b, e) for a, b, e in spans if a and b), key=lambda span: span[0])
    parts: list[list[EventGame]] = []
    pauses, end = [], date.min
    for first, last, event_game in dated:
        # Between two years that give no month, the pause is taken to be a summer's.
        is_vague = last - first >= _A_YEAR and first > end
        pause = max(first - end, _SUMMER_BREAK) if is_vague else first - end
        if not parts or pause > _LONGEST_BREAK:
            parts.append([])
            pauses.append(pause)
        parts[-1].append(event_game)
        end = max(end, last)
    rounds: set[str] = set()
    seats: set[tuple[str, str]] = set()
    for (before, after), pause in zip(pairwise(parts), pauses[1:], strict=True):
        rounds |= {e.slot.round for e in before}
        seats |= _seats(before)
        # One postponed game does not start the rounds again.
        again = [e for e in after if e.slot.round and e.slot.round in rounds]
        restarts = pause >= _SUMMER_BREAK and 2 * len(again) >= len(before)
        if pause > _LONGEST_PAUSE or restarts or not seats.isdisjoint(_seats(after)):
            games = before[-1].pairing, after[0].pairing
            message = Message(
                "the games up to {last} and those from {first} seem to be two events of one name: "
                "give each its own Event tag or its own run, or join them with --as-event",
                last=games[0].date.pdn().replace(".??", "").replace(".", "-"),
                first=games[1].date.pdn().replace(".??", "").replace(".", "-"),
            )
            yield EventFinding("mixed-events", message, games)
            rounds, seats = set(), set()


def _seats(event_games: Iterable[EventGame]) -> set[tuple[str, str]]:
    """Returns each player with each round they play in, except in matches, which may take weeks."""
    in_rounds = (e for e in event_games if e.slot.round and e.slot.match is None)
    return {(player, e.slot.round) for e in in_rounds for player in e.pairing.entrants}


class _Outline(NamedTuple):
    """What shows whether two events are one. `seats` has each player's pairing in each round."""

    first: date
    last: date
    number: int
    name: str
    players: set[str]
    seats: dict[tuple[str, str], frozenset[str]]


def find_event_variants(events: Sequence[Sequence[Pairing]]) -> dict[int, list[EventFinding]]:
    """Returns findings, by the event's number, for events that may be one under two spellings."""
    outlines = [o for number, games in enumerate(events) if (o := _make_outline(number, games))]
    by_player: dict[str, list[_Outline]] = defaultdict(list)
    for outline in sorted(outlines, key=lambda outline: outline.first):
        for player in outline.players:
            by_player[player].append(outline)
    neighbours = {
        (one.number, other.number): (one, other)
        for played in by_player.values()
        for place, one in enumerate(played)
        for other in _take_events_soon_after(one, played[place + 1 : place + 1 + _NEIGHBOURS])
    }
    findings = defaultdict(list)
    for _, pair in sorted(neighbours.items()):
        for own, other in permutations(pair) if _may_be_one_event(*pair) else ():
            message = Message(
                "{name!r} may be this event too: it has the same players on neighbouring dates",
                name=other.name,
            )
            games, names = (events[other.number][0],), (own.name, other.name)
            findings[own.number].append(EventFinding("event-variant", message, games, names))
    return findings


def _make_outline(number: int, games: Sequence[Pairing]) -> _Outline | None:
    """Returns the event's outline, or None if it has no name, or no date more exact than a year."""
    spans = [(game.date.earliest, game.date.latest) for game in games]
    known = [(first, last) for first, last in spans if first and last and last - first < _A_YEAR]
    if not known or not name_key(games[0].event):
        return None
    players: set[str] = set()
    seats = {}
    for game in games:
        pair, round = frozenset(map(name_key, game.entrants)), whole_round(game)
        players |= pair
        seats.update({(player, round): pair for player in pair if round})
    first, last = min(first for first, _ in known), max(last for _, last in known)
    return _Outline(first, last, number, games[0].event, players, seats)


def _take_events_soon_after(one: _Outline, later: Iterable[_Outline]) -> Iterator[_Outline]:
    return takewhile(lambda other: other.first - one.last <= _LONGEST_BREAK, later)


def _may_be_one_event(one: _Outline, other: _Outline) -> bool:
    """Returns whether two events share a word of their names, and most players and pairings.

    The pairings tell a blitz event from the next day's rapid event: each has its own first round.
    """
    if set(name_key(one.name).split()).isdisjoint(name_key(other.name).split()):
        return False
    small, large = sorted((one, other), key=lambda outline: len(outline.players))
    shared = len(small.players & large.players)
    few, many = sorted((one.seats, other.seats), key=len)
    clashes = sum(many.get(seat, pair) != pair for seat, pair in few.items())
    return shared >= 2 and 2 * shared > len(small.players) and 2 * clashes <= len(few)
