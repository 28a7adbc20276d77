"""Finds the record that each logged ruling belongs to, also after the record was corrected.

A ruling goes to the first of these that there is:
1. The records with the very text that was ruled on.
2. The one record with the same White, the same Black and the same occasion.
3. In its own file, the one record that keeps two of its players, its occasion and its moves.
4. The record that the other rulings on its game go to.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from attrs import frozen

from referee.judging.judgement import Tally
from referee.judging.submissions import Submission
from referee.model.kinds import Basis, Severity
from referee.model.messages import Message, Words, shown
from referee.model.names import name_key
from referee.model.people import SettledNames, is_somebody
from referee.notation.files.records import transcript_hash
from referee.notation.transcript import Transcript
from referee.rulings.in_force import GivenRuling, InForce, group_rulings_by_game, in_force_among
from referee.rulings.profiles import NameRules, Profile, Tags, match_seats, name_words

# A function that lists the games of a game's run. It may leave out those that the sieve rejects.
Others = Callable[["Sieve"], Iterable[Submission]]


class Unmatched(NamedTuple):
    """A ruling that would be in force, but that no record takes.

    `fits` has the records that the ruling fits, which are none or several. `meetings` has one or
    more records that come closest, beside which the ruling is reported.
    """

    ruling: GivenRuling
    fits: tuple[int, ...]
    meetings: tuple[int, ...]

    @property
    def words(self) -> Words:
        """The message of the finding `ruling-unmatched`."""
        ruled = self.ruling.profile
        names = " – ".join(player.name for player in ruled.players if is_somebody(player.name))
        facts = {"ruling": self.ruling.id, "game": names or ruled.game.file}
        if self.fits:
            cause = Message("ruling {ruling} on {game} fits several records", **facts)
        else:
            cause = Message("ruling {ruling} on {game} fits no record", **facts)
        return Message(
            "{cause}, and does not count: rule again on the game as it is now, and withdraw it",
            cause=cause,
        )

    def report(self, tally: Tally, warn: Callable[[str], None]) -> None:
        """Gives the warning `ruling-unmatched`, and counts it in the tally."""
        tally.findings[Severity.WARNING, "ruling-unmatched"] += 1
        warn(f"warning: {shown(self.words)} (ruling-unmatched)")


@frozen
class Matched:
    """The records that the rulings went to, each given by its index among the profiles.

    `histories` has every record that took a ruling, also one that is withdrawn or settles nothing.
    """

    histories: dict[int, InForce]
    unmatched: list[Unmatched]

    @property
    def in_force(self) -> dict[int, InForce]:
        """What is in force on each record that has a ruling in force."""
        return {place: each for place, each in self.histories.items() if each.rulings}

    @property
    def by_text(self) -> dict[bytes, InForce]:
        """The same as `in_force`, by the hash of each record's text."""
        return {each.text_hash: each for each in self.in_force.values() if each.text_hash}

    def among_first(self, count: int) -> "Matched":
        """Returns the matches of the first `count` records, and the unmatched rulings near them."""
        unmatched = [
            Unmatched(ruling, tuple(n for n in fits if n < count), near)
            for ruling, fits, meetings in self.unmatched
            if (near := tuple(n for n in meetings if n < count))
        ]
        return Matched({n: each for n, each in self.histories.items() if n < count}, unmatched)


def match_rulings(
    given: Sequence[GivenRuling],
    profiles: Sequence[Profile],
    as_event: str | None = None,
    settled: SettledNames | None = None,
    exact: bool = False,
) -> Matched:
    """Finds each ruling's records. With `as_event`, the records are all of that one event.

    `settled` and `exact` say who is who, as in `who_is_who`.
    """
    spellings = NameRules(as_event, settled or SettledNames(), exact)
    records = _Records(profiles, spellings)
    taken: dict[bytes, list[GivenRuling]] = defaultdict(list)
    games = [
        {ruling: records.search(ruling) for ruling in game} for game in group_rulings_by_game(given)
    ]
    for searches in games:
        texts = {found.text_hash for found in searches.values() if found.text_hash}
        shared = texts.pop() if len(texts) == 1 else None
        for ruling, found in searches.items():
            if text_hash := found.text_hash or shared:
                taken[text_hash].append(ruling)
    histories = {
        place: in_force_among(rulings, profiles[place], spellings)
        for text_hash, rulings in taken.items()
        for place in records.by_text[text_hash]
    }
    counted = {r for each in histories.values() for r in each.history if r not in each.unmatched}
    unmatched = [
        Unmatched(ruling, searches[ruling].fits, searches[ruling].nearest)
        for searches in games
        for ruling in in_force_among(searches, None).unmatched
        if ruling not in counted and searches[ruling].nearest
    ]
    return Matched(histories, unmatched)


def match_games(
    given: Sequence[GivenRuling],
    games: Iterable[Submission],
    as_event: str | None = None,
    settled: SettledNames | None = None,
) -> Matched:
    """Matches rulings to records as `match_rulings` does, in one pass over unjudged games.

    A game is judged only if a ruling on another text may go to it, and its tags do not settle that.
    """
    sieve = Sieve(given, NameRules(as_event, settled or SettledNames()))
    return match_rulings(given, list(sieve.sift(games)), as_event, settled)


def in_force_on(profile: Profile, given: Sequence[GivenRuling], others: Others) -> InForce:
    """Finds what is in force on one game, as `match_rulings` does among the games of its run.

    `others` is called only if a ruling on another text fits this one.
    """
    found = match_rulings(given, [profile]).histories.get(0)
    if found and any(ruling.profile.text_hash != profile.text_hash for ruling in found.history):
        sieve = Sieve(given)
        found = match_rulings(given, [profile, *sieve.sift(others(sieve))]).histories.get(0)
    return found or in_force_among((), profile)


class Sieve:
    """A filter that rejects, by their tags alone, the records that no ruling can go to.

    A text is named by its `short_hash`. The rulings on the texts that are known to be `present` go
    to those, so they admit no other record.
    """

    def __init__(
        self,
        given: Sequence[GivenRuling],
        spellings: NameRules | None = None,
        present: Collection[str] = (),
    ) -> None:
        self._given, self._spellings = given, spellings or NameRules()
        self.texts = {short_hash(ruling.profile.text_hash) for ruling in given}
        bearing = (ruling.profile for ruling in given if ruling.request.bears_on_result)
        moving = [ruled for ruled in bearing if short_hash(ruled.text_hash) not in present]
        self.needs_tags = bool(moving)
        self._files = {ruled.location for ruled in moving} - {""}
        self._events = {ruled.facts.event for ruled in moving}
        self._words = {word for ruled in moving for word in name_words(ruled.tags)}
        for name in self._spellings.settled.shown_as:
            self._words.update(name_key(name).split())

    def narrow(self, texts: Iterable[str]) -> "Sieve":
        """Returns a finer sieve for a run that is known to have these texts."""
        return Sieve(self._given, self._spellings, self.texts.intersection(texts))

    def admits(self, text: str, tags: Tags, location: str, index: int) -> bool:
        """Returns whether a ruling may go to this record.

        The first record of a ruling's file is admitted too, to show that the file was read.
        """
        is_in_file, is_one_event = location in self._files, self._spellings.as_event is not None
        is_in_event = is_one_event or name_key(tags.get("Event")) in self._events
        if text in self.texts or (is_in_file and (is_in_event or index == 1)):
            return True
        return (is_in_file or is_in_event) and not self._words.isdisjoint(name_words(tags))

    def sift(self, games: Iterable[Submission]) -> Iterator[Profile]:
        """Yields the profiles of the games that are admitted."""
        for game in games:
            text = short_hash(transcript_hash(game.record.text))
            if self.needs_tags or text in self.texts:
                each = Profile(game, Transcript(game.record).tags)
                if self.admits(text, each.tags, each.location, game.record.index):
                    yield each


def short_hash(text_hash: bytes) -> str:
    """Returns the hash of a text as the log's views have it."""
    return text_hash.hex()[:32]


class _Match(NamedTuple):
    """The text that a ruling goes to, if any, and the records to report it beside otherwise."""

    text_hash: bytes | None = None
    fits: tuple[int, ...] = ()
    nearest: tuple[int, ...] = ()


class _Kept(NamedTuple):
    """What a record has kept of the one that was ruled on. Its players may have changed seats."""

    players: bool
    occasion: bool
    moves: bool


class _Records:
    """The records of a run, indexed so that a ruling looks only at its event and its file."""

    def __init__(self, profiles: Sequence[Profile], spellings: NameRules) -> None:
        self._profiles, self._spellings = profiles, spellings
        self.by_text: dict[bytes, list[int]] = defaultdict(list)
        self._by_event: dict[str, list[int]] = defaultdict(list)
        self._by_file: dict[str, list[int]] = defaultdict(list)
        for place, profile in enumerate(profiles):
            self.by_text[profile.text_hash].append(place)
            self._by_event[profile.facts.event].append(place)
            self._by_file[profile.location].append(place)
        self._by_file.pop("", None)
        if spellings.as_event is not None:
            events = (*self._by_event, name_key(spellings.as_event))
            everywhere = list(range(len(profiles)))
            self._by_event = dict.fromkeys(events, everywhere)

    def search(self, ruling: GivenRuling) -> _Match:
        """Looks for the ruling's record, by the first three steps in this module's docstring."""
        ruled = ruling.profile
        if same_text := self.by_text.get(ruled.text_hash):
            return _Match(ruled.text_hash, nearest=tuple(same_text))
        if not ruling.request.bears_on_result:
            return _Match()
        in_file = self._by_file.get(ruled.location, [])
        at_occasion = {
            place
            for place in self._by_event.get(ruled.facts.event, ())
            if not ruled.is_other_occasion(self._profiles[place])
        }
        paired = [place for place in sorted(at_occasion) if self._is_same_pairing(ruled, place)]
        if len(self._texts_at(paired)) == 1:
            return self._make_match(ruling, paired)
        kept = {
            n: self._compare_with_ruled(ruled, n, n in at_occasion) for n in {*in_file, *paired}
        }
        fits = [place for place in in_file if sum(kept[place]) >= 2] or paired
        fits = [place for place in fits if all(kept[place])] or fits
        if len(self._texts_at(fits)) == 1:
            return self._make_match(ruling, fits)
        meetings = [place for place in in_file if kept[place].players]
        in_event = [n for n in in_file if self._profiles[n].facts.event == ruled.facts.event]
        # An old ruling may have only a relative path, which another event's file can have too.
        is_surely_own = ruled.game.location is not None
        nearest = fits or meetings or in_event[:1] or (in_file[:1] if is_surely_own else [])
        # With the colours swapped in another file it may be the same game, so it is reported.
        swapped = (n for n in sorted(at_occasion) if self._is_same_but_for_colours(ruled, n))
        return _Match(None, tuple(fits), tuple(nearest or swapped))

    def _make_match(self, ruling: GivenRuling, places: list[int]) -> _Match:
        """Returns the match of a ruling with the records at `places`, which all have one text."""
        record = self._profiles[places[0]]
        # An exported record has taken its ruling in, and may write a foul that stood otherwise.
        is_exported = "Ruling" in record.tags and ruling.basis is not Basis.ARBITER
        return _Match(record.text_hash, nearest=() if is_exported else tuple(places))

    def _texts_at(self, places: list[int]) -> set[bytes]:
        return {self._profiles[place].text_hash for place in places}

    def _is_same_pairing(self, ruled: Profile, place: int) -> bool:
        """Returns whether the record has the ruled game's players, with the same colours.

        With no round or day in common, the record must also have the same moves.
        """
        record = self._profiles[place]
        seats = self._match_seats(ruled, record, True)
        is_seated_alike = bool(seats) and all(old == new for old, new in seats.items())
        return is_seated_alike and (ruled.names_occasion_like(record) or record.has_moves_of(ruled))

    def _is_same_but_for_colours(self, ruled: Profile, place: int) -> bool:
        record = self._profiles[place]
        return bool(self._match_seats(ruled, record, True)) and record.has_moves_of(ruled)

    def _compare_with_ruled(self, ruled: Profile, place: int, may_be_occasion: bool) -> _Kept:
        """Returns which of the ruled game's players, occasion and moves the record has."""
        record = self._profiles[place]
        players = bool(self._match_seats(ruled, record, may_be_occasion))
        moves = (players or may_be_occasion) and record.has_moves_of(ruled)
        # A file with no event, round or day may have been used again for the players' next game.
        is_shown = moves or bool(ruled.facts.event) or ruled.names_occasion_like(record)
        return _Kept(players, may_be_occasion and is_shown, moves)

    def _match_seats(
        self, ruled: Profile, record: Profile, may_be_occasion: bool
    ) -> dict[int, int]:
        """Returns each ruled player's seat in the record, or nothing if the named players differ.

        A short or misspelt name needs the same moves, and also the occasion or the other player.
        """
        before, now = ruled.players, record.players
        are_strangers = name_words(ruled.tags).isdisjoint(name_words(record.tags))
        if are_strangers and not self._spellings.settled.shown_as:
            return {}
        named = max(sum(is_somebody(player.name) for player in each) for each in (before, now))
        seats = match_seats(before, now, self._spellings, is_one_game=False)
        if len(seats) == named:
            return seats
        seats = match_seats(before, now, self._spellings, may_be_occasion or bool(seats))
        return seats if len(seats) == named and record.has_moves_of(ruled) else {}
