"""Finds the record that each logged ruling belongs to, also after the record was corrected.

A ruling goes to the records with the very text that was ruled on. If there is none, it goes to the
one record of its event with the same start and moves, and the same players or at least 20 plies.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from referee.judging.detection import FileStart
from referee.judging.findings import name_of
from referee.judging.identity import (
    SHORT_PLIES,
    Conflict,
    Facts,
    Identity,
    conflicts_between,
    identity_of,
)
from referee.judging.judgement import Judgement
from referee.judging.submissions import Submission
from referee.model.kinds import Prove
from referee.model.names import may_be_one_person, name_key
from referee.notation.files.records import transcript_hash
from referee.notation.transcript import Transcript
from referee.rulings.in_force import (
    GivenRuling,
    InForce,
    TextKey,
    in_force_among,
    in_force_by_ruling,
)

# Gives the games of the file that a game is from.
Others = Callable[[], Iterable[Submission]]


class Profile(NamedTuple):
    """What matching needs of a judged record. `game` can be judged again, with the same result."""

    game: Submission
    text_key: TextKey
    facts: Facts
    identity: Identity | None


class Unmatched(NamedTuple):
    """A ruling in force that `fits` no record, or several. Its players meet in `meetings`."""

    ruling: GivenRuling
    fits: tuple[int, ...]
    meetings: tuple[int, ...]


class Matched(NamedTuple):
    """Records are given by their places among the profiles."""

    in_force: dict[int, InForce]
    unmatched: list[Unmatched]


def profile_of(judgement: Judgement) -> Profile:
    record, book, tags = judgement.record, judgement.book, judgement.transcript.tags
    # The game is fixed, since the file from which it may have been detected is not kept.
    settings = judgement.settings if book is None else judgement.settings.under(book)
    identity = identity_of(judgement)
    if identity is None:
        facts = Facts.of(tags, name_of("white", tags, None), name_of("black", tags, None), None)
    else:
        facts = identity.facts
    game = Submission(record, settings, FileStart(), judgement.file)
    key = transcript_hash(record.text), None if book is None else book.id
    return Profile(game, key, facts, identity)


def match_rulings(
    given: Sequence[GivenRuling], profiles: Sequence[Profile], as_event: str | None = None
) -> Matched:
    """Gives each ruling to its records. With `as_event`, the records are all of that one event."""
    histories, strays = _sorted_out(given, profiles, as_event)
    games = {n: in_force_among(history, profiles[n].text_key) for n, history in histories.items()}
    on_game, unmatched = in_force_by_ruling(given), []
    for ruling, fits in strays.items():
        if ruling in on_game[ruling.id].rulings and (meetings := _meetings(ruling, profiles, fits)):
            unmatched.append(Unmatched(ruling, fits, meetings))
    return Matched({n: in_force for n, in_force in games.items() if in_force.rulings}, unmatched)


def in_force_on(profile: Profile, given: Sequence[GivenRuling], others: Others = tuple) -> InForce:
    """What is in force on one game, as `match_rulings` finds it among the games of its file.

    `others` is called only if a ruling on another text fits this one.
    """
    history = _sorted_out(given, [profile])[0].get(0, [])
    if any(ruling.text_key != profile.text_key for ruling in history):
        place = profile.game.file, profile.game.record.index
        rivals = [
            _judged_profile(other)
            for other in others()
            if (other.file, other.record.index) != place and _event_of(other) == profile.facts.event
        ]
        history = _sorted_out(history, [profile, *rivals])[0].get(0, [])
    return in_force_among(history, profile.text_key)


def event_and_plies(ruling: GivenRuling) -> tuple[str, int]:
    """The key of its event and its game's length, which every record that it fits has too."""
    profile = _profile_ruled_on(ruling)
    return profile.facts.event, 0 if profile.identity is None else profile.identity.plies


def _event_of(game: Submission) -> str:
    """The key of its event, for which the game need not be judged."""
    return name_key(Transcript(game.record).tags.get("Event"))


def _sorted_out(
    given: Sequence[GivenRuling], profiles: Sequence[Profile], as_event: str | None = None
) -> tuple[dict[int, list[GivenRuling]], dict[GivenRuling, tuple[int, ...]]]:
    """The rulings on each record, and the other rulings with the records that they fit."""
    by_text: dict[TextKey, list[int]] = defaultdict(list)
    by_event: dict[str, list[int]] = defaultdict(list)
    for place, profile in enumerate(profiles):
        by_text[profile.text_key].append(place)
        by_event[profile.facts.event].append(place)
    if as_event is not None:
        by_event = {event: list(range(len(profiles))) for event in (*by_event, name_key(as_event))}
    histories: dict[int, list[GivenRuling]] = defaultdict(list)
    strays: dict[GivenRuling, tuple[int, ...]] = {}
    for ruling in given:
        places = by_text.get(ruling.text_key, [])
        if not places and ruling.request.bears_on_result:
            places = _places_fitted(ruling, profiles, by_event.get(_event_ruled_on(ruling), []))
            if len(places) != 1:
                strays[ruling] = tuple(places)
                continue
        for place in places:
            histories[place].append(ruling)
    return histories, strays


def _places_fitted(
    ruling: GivenRuling, profiles: Sequence[Profile], of_event: list[int]
) -> list[int]:
    """If more moves were added to its own game, a game of another occasion does not fit."""
    places = [n for n in of_event if _fits(_profile_ruled_on(ruling), profiles[n])]
    if not places:
        return places
    ruled = _profile_ruled_on(ruling)
    if any(_goes_on_from(ruled, profiles[n]) for n in of_event):
        return [n for n in places if not ruled.facts.is_other_occasion(profiles[n].facts)]
    return places


def _goes_on_from(ruled: Profile, profile: Profile) -> bool:
    """Is it a longer record of the same game?"""
    a, b = ruled.identity, profile.identity
    if a is None or b is None or b.plies <= a.plies:
        return False
    return conflicts_between(a, b) in ([], [Conflict.RESULT])


def _fits(ruled: Profile, profile: Profile) -> bool:
    if ruled.identity is None or not _have_the_same_moves(ruled, profile):
        return False
    a, b = ruled.facts, profile.facts
    is_same_pair = _is_same_person(a.white, b.white) and _is_same_person(a.black, b.black)
    return is_same_pair or ruled.identity.plies >= SHORT_PLIES


def _meetings(
    ruling: GivenRuling, profiles: Sequence[Profile], fits: tuple[int, ...]
) -> tuple[int, ...]:
    """The records in which the ruling's players meet, with either colours.

    Players meet again year after year, so a record of another event must have the same moves too.
    If there is none, these are the records that it fits, or else those that may be its game.
    """
    event, players = _event_ruled_on(ruling), _words_of(ruling.players)
    meetings = [
        place
        for place, profile in enumerate(profiles)
        if players
        and _words_of((profile.facts.white, profile.facts.black)) == players
        and (
            profile.facts.event == event or _have_the_same_moves(_profile_ruled_on(ruling), profile)
        )
    ]
    renamed = (
        n
        for n, profile in enumerate(profiles)
        if _may_be_renamed(_profile_ruled_on(ruling), profile)
    )
    return tuple(meetings) or fits or tuple(renamed)


def _may_be_renamed(ruled: Profile, profile: Profile) -> bool:
    """Has it the same long game, or one of the players in the same round of the same event?"""
    a, b = ruled.facts, profile.facts
    is_long = ruled.identity is not None and ruled.identity.plies >= SHORT_PLIES
    shares_a_player = any(name and name in (b.white, b.black) for name in (a.white, a.black))
    is_same_round = bool(a.round) and (a.event, a.round) == (b.event, b.round)
    is_alike = (is_long and _have_the_same_moves(ruled, profile)) or (
        shares_a_player and is_same_round
    )
    return is_alike and not a.is_other_occasion(b)


def _words_of(names: Iterable[str]) -> set[str]:
    """The words of some names, so that a pair of players equals a move list's `Players` tag."""
    return {word for name in names for word in name_key(name).split()}


def _have_the_same_moves(one: Profile, other: Profile) -> bool:
    a, b = one.identity, other.identity
    return a is not None and b is not None and (a.game, a.positions) == (b.game, b.positions)


def _is_same_person(key: str, other: str) -> bool:
    return key == other or may_be_one_person(key, other)


def _judged_profile(game: Submission) -> Profile:
    return profile_of(game.proving(Prove.NONE).judged(in_full=False))


@lru_cache(maxsize=1024)
def _profile_ruled_on(ruling: GivenRuling) -> Profile:
    return _judged_profile(ruling.game)


@lru_cache(maxsize=1024)
def _event_ruled_on(ruling: GivenRuling) -> str:
    return _event_of(ruling.game)
