"""Who is who: which of the players that some games name are one person.

Tournaments, copies, rulings and export all ask `who_is_who`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple, TypeVar

from attrs import field, frozen

from referee.model.errors import RefereeError
from referee.model.messages import Message
from referee.model.names import is_bye, name_key, plain_name

Key = TypeVar("Key")
Value = TypeVar("Value")


class Player(NamedTuple):
    """A player as one record names them. `id` is their FMJD id, or empty."""

    name: str
    id: str = ""


def read_player(name: str | None, fmjd_id: str | None = None) -> Player:
    """Makes a `Player` with single spaces. An id such as `?` or `0` counts as none."""
    number = (fmjd_id or "").strip().lstrip("0")
    return Player(" ".join((name or "").split()), number if name_key(number) else "")


def player_in(tags: Mapping[str, str], seat: str, name: str | None) -> Player:
    """Returns the player of this name, with the id that the tags give for `white` or `black`."""
    return read_player(name, tags.get(f"{seat.title()}FmjdId"))


def is_somebody(name: str) -> bool:
    """Returns whether this is a person's name. `?`, `N.N.` and `BYE` are not."""
    return bool(name_key(name)) and not is_bye(name)


@frozen
class SettledNames:
    """The names that an arbiter has declared to be one player's.

    `shown_as` gives the name to show for each of them.
    """

    shown_as: Mapping[str, str] = field(factory=dict, hash=False)
    _by_key: dict[str, list[str]] = field(init=False, eq=False, repr=False)

    @_by_key.default
    def _index(self) -> dict[str, list[str]]:
        return _group_by_key((name_key(name), name) for name in self.shown_as)

    def find_spellings(self, name: str) -> list[str]:
        """Returns the settled names that equal this one, ignoring order, case and punctuation."""
        return self._by_key.get(name_key(name), [])


def read_settled_names(equations: str | Iterable[str]) -> SettledNames:
    """Reads each `A=B` of `--same-player`. After `A=B` and `B=C`, C is shown as A.

    A text has an equation on each line. Raises `RefereeError` for one that is not of that form.
    """
    shown_as: dict[str, str] = {}
    lines = equations.splitlines() if isinstance(equations, str) else equations
    for text in filter(str.strip, lines):
        names = [" ".join(name.split()) for name in text.split("=")]
        if len(names) < 2 or not all(map(is_somebody, names)):
            raise RefereeError(
                Message("give the names of one player as NAME=OTHER NAME, not {text!r}", text=text)
            )
        known = {name.casefold(): shown for name, shown in shown_as.items()}
        player = known.get(names[0].casefold(), names[0])
        replaced = {known.get(name.casefold()) for name in names}
        shown_as = {name: player if old in replaced else old for name, old in shown_as.items()}
        shown_as |= dict.fromkeys(names, player)
    return SettledNames(shown_as)


class Person(NamedTuple):
    """One person, with all the ways in which the games name them, the most frequent first.

    No two persons have the same `name`: namesakes have their id after it. `settled` has those of
    the arbiter's names that were found to be this person's.
    """

    name: str
    id: str
    written: tuple[Player, ...]
    settled: tuple[str, ...] = ()


def who_is_who(
    games: Iterable[Sequence[Player]],
    settled: SettledNames | None = None,
    exact: bool = False,
) -> dict[Player, Person]:
    """Returns the person for each player of these games. `?` and `BYE` are left out.

    One id is one person, and so is one name in any order, case, accents and punctuation. But two
    who meet in a game are two people, and so are two with different ids. A spelling that fits both
    of them equally well is joined to neither. With `exact`, different names are not joined. The
    `settled` names are joined in any case.
    """
    people = _People(games)
    if not exact:
        people.join_alike({player: people.id_of(player) for player in people.players})
    for spelling in _list_name_keys(exact):
        people.join_alike({player: spelling(player.name) for player in people.players})
    persons = people.persons()
    if settled is not None:
        persons = _join_settled(persons, settled, exact)
    return {player: person for person in persons for player in person.written}


def apply_settled_names(players: Sequence[Player], settled: SettledNames) -> list[str]:
    """Returns the names of one game's players, changing only those that the arbiter settled."""
    if not settled.shown_as:
        return [player.name for player in players]
    people = who_is_who([players], settled)
    return [people[p].name if p in people and people[p].settled else p.name for p in players]


def _list_name_keys(exact: bool) -> tuple[Callable[[str], str], ...]:
    """Returns the keys by which names are compared, from the strictest to the loosest."""
    return (str,) if exact else (str, str.casefold, plain_name, name_key)


class _People:
    """The players of some games, in groups that are known to be one person."""

    def __init__(self, games: Iterable[Sequence[Player]]) -> None:
        self._counts: Counter[Player] = Counter()
        self._opponents: dict[Player, set[Player]] = defaultdict(set)
        # An id that both sides of a game have was mistyped, and tells nothing.
        self._void_ids: set[str] = set()
        for game in games:
            players = [player for player in game if is_somebody(player.name)]
            self._counts.update(players)
            for one, other in permutations(set(players), 2):
                self._opponents[one].add(other)
                if one.id == other.id:
                    self._void_ids.add(one.id)
        self._groups = {player: frozenset([player]) for player in self._counts}

    @property
    def players(self) -> Iterable[Player]:
        return self._counts

    def id_of(self, player: Player) -> str:
        return "" if player.id in self._void_ids else player.id

    def join_alike(self, keys: Mapping[Player, str]) -> None:
        """Joins the players who have the same key, unless some of them are known to differ."""
        for shared, alike in _group_by_key((key, player) for player, key in keys.items()).items():
            if shared and len(alike) > 1:
                joined = frozenset[Player]().union(*{self._groups[player] for player in alike})
                have_met = any(not joined.isdisjoint(self._opponents[player]) for player in joined)
                if not have_met and len(set(map(self.id_of, joined)) - {""}) <= 1:
                    self._groups.update(dict.fromkeys(joined, joined))

    def persons(self) -> list[Person]:
        """Returns a `Person` for each group. Namesakes get their id after their name."""
        by_frequency = (player for player, _ in self._counts.most_common())
        persons = [
            Person(written[0].name, max(map(self.id_of, written)), tuple(written))
            for written in _group_by_key((self._groups[p], p) for p in by_frequency).values()
        ]
        uses = Counter(person.name for person in persons)
        return [
            person._replace(name=f"{person.name} ({number})")
            if uses[person.name] > 1 and (number := person.id or person.written[0].id)
            else person
            for person in persons
        ]


def _join_settled(persons: list[Person], settled: SettledNames, exact: bool) -> list[Person]:
    """Joins and renames the persons whom the settled names point to."""
    candidates = _group_by_key(
        (name, person)
        for person in persons
        for written in dict.fromkeys((person.name, *(player.name for player in person.written)))
        for name in settled.find_spellings(written)
    )
    found = {name: _find_best_fit(name, fitting, exact) for name, fitting in candidates.items()}
    current = {person: person for person in persons}
    by_shown_name = _group_by_key((settled.shown_as[name], name) for name in found)
    for shown, names in by_shown_name.items():
        meant = {name: current[person] for name in names if (person := found[name])}
        parts = list(dict.fromkeys(meant.values()))
        if parts:
            joined = Person(
                shown,
                max(part.id for part in parts),
                tuple(player for part in parts for player in part.written),
                (*(name for part in parts for name in part.settled), *meant),
            )
            current |= {old: joined for old, new in current.items() if new in parts}
    return list(dict.fromkeys(current.values()))


def _find_best_fit(name: str, persons: Sequence[Person], exact: bool) -> Person | None:
    """Returns the person whose name is spelt most like this one, or None if there is a tie."""
    shown_so = [person for person in persons if person.name == name]
    for key in _list_name_keys(exact):
        fitting = set(shown_so) or {
            person
            for person in persons
            if key(name) in map(key, (person.name, *(player.name for player in person.written)))
        }
        if fitting:
            return fitting.pop() if len(fitting) == 1 else None
    return None


def _group_by_key(pairs: Iterable[tuple[Key, Value]]) -> dict[Key, list[Value]]:
    groups: dict[Key, list[Value]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups
