"""Chooses one name for each player and team of an event, and finds the doubtful spellings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from attrs import evolve

from referee.judging.identity import Identity
from referee.model.messages import Message, Words, and_list
from referee.model.names import is_slip_of, may_be_one_person, name_key
from referee.model.people import Person, Player, SettledNames, who_is_who
from referee.tournaments.event import EventFinding, Pairing
from referee.tournaments.meetings import EventGame
from referee.tournaments.regulations import Regulations

# A name is compared with at most this many neighbours, which keeps the work linear.
_NEIGHBOURS = 16
_MOST_WORDS = 8
_LONGEST_WORD = 40


class Entrants(NamedTuple):
    """Who is who in one event: the person for each written player, and for each written team."""

    people: Mapping[Player, Person]
    teams: Mapping[Player, Person]

    @property
    def everyone(self) -> list[Person]:
        return list(dict.fromkeys((*self.people.values(), *self.teams.values())))

    def player_name(self, player: Player) -> str:
        return self.people[player].name if player in self.people else player.name

    def team_name(self, written: str) -> str:
        """Returns the name to show for a written team, or "" for one such as `?` or `BYE`."""
        return self.teams[Player(written)].name if Player(written) in self.teams else ""


def identify_entrants(records: Sequence[Pairing], regulations: Regulations) -> Entrants:
    """Finds who is who among the players and the teams of the records and the roster."""
    roster, settled = regulations.roster, regulations.settled_names
    players = [*map(_written_players, records), *([member.player] for member in roster)]
    teams = [*(record.teams for record in records), *([member.team] for member in roster)]
    return Entrants(
        who_is_who(players, settled, regulations.exact_names),
        who_is_who((list(map(Player, pair)) for pair in teams), settled, regulations.exact_names),
    )


def apply_shown_names(
    records: Sequence[Pairing], entrants: Entrants, regulations: Regulations
) -> list[Pairing]:
    """Returns the records with one name for each person and team, in their identities too."""
    keys = Counter(name_key(person.name) for person in set(entrants.people.values()))
    # Copies are compared two at a time, so those whom only the event tells apart need an id.
    known = {}
    for player, person in entrants.people.items():
        needs_an_id = regulations.exact_names or keys[name_key(person.name)] > 1
        known[player] = Player(person.name, person.name if needs_an_id else person.id)
    renamed = []
    for record in records:
        players = tuple(map(entrants.player_name, _written_players(record)))
        identity = record.identity and _rename_identity(
            record.identity, players, known, regulations
        )
        teams = tuple(map(entrants.team_name, record.teams))
        renamed.append(evolve(record, players=players, teams=teams, identity=identity))
    return renamed


def _rename_identity(
    identity: Identity,
    players: Sequence[str],
    known: Mapping[Player, Player],
    regulations: Regulations,
) -> Identity:
    """Returns the identity with the names to show for its players and its event."""
    white, black = identity.facts.players
    if white == black and white.name and white not in known:
        # In the identity of a move list, all the players make one name.
        white = black = Player(" ".join(players))
    facts = identity.facts.with_players(known.get(white, white), known.get(black, black))
    event = name_key(regulations.as_event) or facts.event
    return identity._replace(facts=facts._replace(event=event))


def _written_players(record: Pairing) -> list[Player]:
    return list(map(Player, record.players, record.ids))


def describe_settled_names(entrants: Entrants) -> Iterator[Words]:
    """Yields a remark for each name that the arbiter has declared to be another player's."""
    for person in entrants.everyone:
        for name in person.settled:
            if name != person.name:
                yield Message("{name!r} counts as {player!r}.", name=name, player=person.name)


def describe_unused_names(events: Iterable[Entrants], settled: SettledNames) -> Iterator[Words]:
    """Yields a remark for each name from the arbiter that fits no player, or fits several."""
    everyone = [person for entrants in events for person in entrants.everyone]
    used = {name for person in everyone for name in person.settled}
    written = Counter(player.name for person in everyone for player in set(person.written))
    for name, player in settled.shown_as.items():
        if name not in used and written[name] > 1:
            yield Message(
                "Several players are named {name!r}: write it as the table does.", name=name
            )
        elif name not in used and name != player:
            yield Message(
                "No game has {name!r}, who was to count as {player!r}.", name=name, player=player
            )


def find_name_variants(
    written: Sequence[Pairing], entrants: Entrants, event_games: Sequence[EventGame]
) -> Iterator[EventFinding]:
    """Yields findings for names that are spelt in several ways, or that may be one player's.

    The `written` records have the names as they were read.
    """
    spellings: dict[Person, dict[str, Pairing]] = defaultdict(dict)
    for record in written:
        for player in _written_players(record):
            if player in entrants.people:
                spellings[entrants.people[player]].setdefault(player.name, record)
    for person, firsts in spellings.items():
        if len(firsts) > 1 and not person.settled:
            names = and_list(map(repr, firsts))
            message = Message("{names} are counted as one player", names=names)
            yield EventFinding("name-variant", message, tuple(firsts.values()), tuple(firsts))
    occasions: dict[str, set[object]] = defaultdict(set)
    for number, event_game in enumerate(event_games):
        for name in event_game.pairing.entrants:
            occasions[name].add(event_game.slot.match or event_game.slot.round or number)
    # A name that only a lesser copy has is not counted, and so not counted as two.
    for one, other in _pair_alike_persons([p for p in spellings if p.name in occasions]):
        # Two who play in the same round are two people.
        if occasions[one.name].isdisjoint(occasions[other.name]) and not (one.id and other.id):
            pair = one.name, other.name
            message = Message(
                "{names} may be one player, but are counted as two", names=and_list(map(repr, pair))
            )
            games = tuple(next(iter(spellings[person].values())) for person in (one, other))
            yield EventFinding("name-variant", message, games, pair)


def _pair_alike_persons(persons: Sequence[Person]) -> list[tuple[Person, Person]]:
    """Returns the pairs of persons whose names are alike, in the order in which they are given."""
    places: dict[str, list[int]] = defaultdict(list)
    for place, person in enumerate(persons):
        places[name_key(person.name)].append(place)
    pairs = {
        (min(one, other), max(one, other))
        for key, alike in _pair_alike_names(places)
        for one in places[key]
        for other in places[alike]
    }
    return [(persons[one], persons[other]) for one, other in sorted(pairs)]


def _pair_alike_names(keys: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yields pairs of names of which one may be short for the other, or a misspelling of it."""
    by_words: list[tuple[str, str, str]] = []
    by_gap: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for key in keys:
        words = key.split()[:_MOST_WORDS]
        by_words += [(*pair, key) for pair in set(permutations(words, 2)) or [(key, "")]]
        for gap in _leave_out_each_letter(words):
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


def _leave_out_each_letter(words: list[str]) -> set[tuple[str, ...]]:
    """Returns the name with each letter left out in turn. Names one letter apart share a result."""
    return {
        (word[:at] + word[at + 1 :], *words[:place], *words[place + 1 :])
        for place, word in enumerate(words)
        if word.isalpha() and len(word) <= _LONGEST_WORD
        for at in range(len(word) + 1)
    }
