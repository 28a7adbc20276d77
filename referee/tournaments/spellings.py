"""Several names for one player or one event: those that are settled, and those to look at."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import combinations, permutations, takewhile
from typing import NamedTuple

from attrs import evolve

from referee.model.messages import Message, Words, and_list
from referee.model.names import is_slip_of, may_be_one_person, name_key
from referee.model.people import Player
from referee.tournaments.event import EventFinding, Pairing
from referee.tournaments.meetings import EventGame
from referee.tournaments.regulations import Regulations
from referee.tournaments.rounds import whole_round

# A name or an event is compared with only so many of its neighbours, which keeps the work linear.
_NEIGHBOURS = 16
_MOST_WORDS = 8
_LONGEST_WORD = 40
# Rounds of one event are taken to be at most this far apart.
_LONGEST_BREAK = timedelta(days=14)
_A_YEAR = timedelta(days=360)


def settled(
    games: Sequence[Pairing], regulations: Regulations
) -> tuple[list[Pairing], list[Words]]:
    """The games with the names that the arbiter has settled, and remarks on names in no game."""
    shown_as = _shown_as(regulations.same_players)
    written = {name_key(name) for game in games for name in game.players}
    remarks: list[Words] = [
        Message("No game has {name!r}, who was to count as {player!r}.", name=name, player=first)
        for first, *others in regulations.same_players
        for name in others
        if name_key(name) not in written
    ]
    return [_with_settled_names(game, shown_as, regulations.as_event) for game in games], remarks


def settled_remarks(games: Sequence[Pairing], regulations: Regulations) -> Iterator[Words]:
    """Says which names count as one player in these games."""
    players = {name_key(name) for game in games for name in game.entrants}
    shown_as = _shown_as(regulations.same_players)
    for name in dict.fromkeys(name for names in regulations.same_players for name in names):
        player = shown_as[name_key(name)]
        if name != player and name_key(player) in players:
            yield Message("{name!r} counts as {player!r}.", name=name, player=player)


def _shown_as(same_players: Iterable[Sequence[str]]) -> dict[str, str]:
    """The name to show, by the key of each name. After `A=B` and `B=C`, C is shown as A."""
    shown_as: dict[str, str] = {}
    for names in same_players:
        player = shown_as.get(name_key(names[0]), names[0])
        replaced = {shown_as.get(name_key(name)) for name in names}
        shown_as = {key: player if old in replaced else old for key, old in shown_as.items()}
        shown_as |= dict.fromkeys(map(name_key, names), player)
    return shown_as


def _with_settled_names(game: Pairing, shown_as: Mapping[str, str], event: str | None) -> Pairing:
    """The identity gets the names too, so that copies under two spellings are one game."""
    if not shown_as and event is None:
        return game
    players, identity = tuple(shown_as.get(name_key(p), p) for p in game.players), game.identity
    if identity is not None:
        # In the identity of a move list, all the players make one name.
        olds, news = (*game.players, " ".join(game.players)), (*players, " ".join(players))
        keys, facts = (
            dict(zip(map(name_key, olds), map(name_key, news), strict=True)),
            identity.facts,
        )
        facts = facts.with_players(
            Player(keys.get(facts.white, facts.white)), Player(keys.get(facts.black, facts.black))
        )._replace(event=name_key(event) or facts.event)
        identity = identity._replace(facts=facts)
    return evolve(game, players=players, identity=identity)


def with_usual_spellings(games: Sequence[Pairing]) -> list[Pairing]:
    """The games with each player's most frequent spelling."""
    usual: dict[str, str] = {}
    for name, _ in Counter(name for game in games for name in game.players).most_common():
        usual.setdefault(name_key(name), name)
    spelt = (tuple(usual[name_key(name)] for name in game.players) for game in games)
    return [
        game if players == game.players else evolve(game, players=players)
        for game, players in zip(games, spelt, strict=True)
    ]


def name_variants(
    records: Sequence[Pairing], event_games: Sequence[EventGame]
) -> Iterator[EventFinding]:
    """Findings for names that are spelt in several ways, or that may be one player's."""
    spellings: dict[str, dict[str, Pairing]] = defaultdict(dict)
    for record in records:
        for name in record.entrants:
            spellings[name_key(name)].setdefault(name, record)
    for written in spellings.values():
        if len(written) > 1:
            names = and_list(map(repr, written))
            message = Message("{names} are counted as one player", names=names)
            yield EventFinding("name-variant", message, tuple(written.values()), tuple(written))
    occasions: dict[str, set[object]] = defaultdict(set)
    for number, (game, slot, _) in enumerate(event_games):
        for name in game.entrants:
            occasions[name_key(name)].add(slot.match or slot.round or number)
    # A name that only a lesser copy has is not counted, and so not counted as two.
    keys = {key: place for place, key in enumerate(k for k in spellings if k in occasions)}
    pairs = {tuple(sorted(pair, key=keys.__getitem__)) for pair in _alike(keys)}
    for one, other in sorted(pairs, key=lambda pair: [keys[key] for key in pair]):
        # Two who play in the same round are two people.
        if occasions[one].isdisjoint(occasions[other]):
            firsts = dict(next(iter(spellings[key].items())) for key in (one, other))
            message = Message(
                "{names} may be one player, but are counted as two",
                names=and_list(map(repr, firsts)),
            )
            yield EventFinding("name-variant", message, tuple(firsts.values()), tuple(firsts))


def _alike(keys: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs of names of which one may be short for the other, or a slip of it."""
    by_words: list[tuple[str, str, str]] = []
    by_gap: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for key in keys:
        words = key.split()[:_MOST_WORDS]
        by_words += [(*pair, key) for pair in set(permutations(words, 2)) or [(key, "")]]
        for gap in _with_a_letter_left_out(words):
            by_gap[gap].append(key)
    # Sorted, `smit p` comes just before `smit peter` and `smit piet`.
    by_words.sort()
    for place, (word, start, key) in enumerate(by_words):
        for other_word, other_start, other in by_words[place + 1 : place + 1 + _NEIGHBOURS]:
            if other_word != word or not other_start.startswith(start):
                break
            if other != key and may_be_one_person(key, other):
                yield key, other
    for near in by_gap.values():
        yield from (pair for pair in combinations(near[:_NEIGHBOURS], 2) if is_slip_of(*pair))


def _with_a_letter_left_out(words: list[str]) -> set[tuple[str, ...]]:
    """Two names that differ by one letter have one of these in common."""
    return {
        (word[:at] + word[at + 1 :], *words[:place], *words[place + 1 :])
        for place, word in enumerate(words)
        if word.isalpha() and len(word) <= _LONGEST_WORD
        for at in range(len(word) + 1)
    }


class _Outline(NamedTuple):
    """What shows whether two events are one. `seats` has each player's pairing in each round."""

    first: date
    last: date
    number: int
    name: str
    players: set[str]
    seats: dict[tuple[str, str], frozenset[str]]


def event_variants(events: Sequence[Sequence[Pairing]]) -> dict[int, list[EventFinding]]:
    """Findings, by the event's number, for events that may be one under two spellings."""
    outlines = [o for number, games in enumerate(events) if (o := _outline(number, games))]
    by_player: dict[str, list[_Outline]] = defaultdict(list)
    for outline in sorted(outlines, key=lambda outline: outline.first):
        for player in outline.players:
            by_player[player].append(outline)
    neighbours = {
        (one.number, other.number): (one, other)
        for played in by_player.values()
        for place, one in enumerate(played)
        for other in _following(one, played[place + 1 : place + 1 + _NEIGHBOURS])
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


def _outline(number: int, games: Sequence[Pairing]) -> _Outline | None:
    """None for an event with no name, or with no date that says more than the year."""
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


def _following(one: _Outline, later: Iterable[_Outline]) -> Iterator[_Outline]:
    return takewhile(lambda other: other.first - one.last <= _LONGEST_BREAK, later)


def _may_be_one_event(one: _Outline, other: _Outline) -> bool:
    """A blitz and a rapid event on two days differ in that each has its own first round."""
    if set(name_key(one.name).split()).isdisjoint(name_key(other.name).split()):
        return False
    small, large = sorted((one, other), key=lambda outline: len(outline.players))
    shared = len(small.players & large.players)
    few, many = sorted((one.seats, other.seats), key=len)
    clashes = sum(many.get(seat, pair) != pair for seat, pair in few.items())
    return shared >= 2 and 2 * shared > len(small.players) and 2 * clashes <= len(few)
