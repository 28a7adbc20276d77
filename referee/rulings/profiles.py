"""Profiles, which tell a ruling's game from others by its players, occasion and moves."""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from itertools import product
from typing import NamedTuple
from zlib import crc32

from attrs import Factory, define, frozen

from referee.games.position_search import states_of
from referee.games.registry import rule_book
from referee.judging.detection import FileStart
from referee.judging.findings import name_of
from referee.judging.identity import Facts
from referee.judging.judgement import Judgement
from referee.judging.submissions import Submission
from referee.model import limits
from referee.model.dates import read_date
from referee.model.errors import Unreadable
from referee.model.names import is_slip_of, may_be_one_person, name_key
from referee.model.people import Player, SettledNames, is_somebody, player_in, who_is_who
from referee.notation.files.origin import STDIN
from referee.notation.files.records import transcript_hash
from referee.notation.roster import Roster
from referee.rules.book import RuleBook, date_of
from referee.rules.catalogue import game_ids

Tags = Mapping[str, str]
_HASH_BYTES = 4


@frozen
class NameRules:
    """What the arbiter has laid down about names, by `--as-event` and the options for players."""

    as_event: str | None = None
    settled: SettledNames = Factory(SettledNames)
    exact: bool = False


class HashedMoves(NamedTuple):
    """The facts of a record that are known only once it is judged: its `game` id and `moves`.

    `moves` has a hash of the start and one for each ply, so a shorter record's is the beginning of
    a longer one's. It is empty if the moves cannot be read.
    """

    game: str | None
    moves: bytes


@define(eq=False, slots=False)
class Profile:
    """What matching knows of a record. Unless it is `known`, the game is replayed on demand."""

    game: Submission
    tags: Tags
    known: HashedMoves | None = None

    @cached_property
    def played(self) -> HashedMoves:
        return self.known or _hash_moves(self.game.replayed(in_full=False))

    @cached_property
    def text_hash(self) -> bytes:
        return transcript_hash(self.game.record.text)

    @cached_property
    def location(self) -> str:
        """The location of the record's file, or an empty text for a pasted text or a pipe."""
        game = self.game
        if game.location is not None:
            return game.location
        return "" if game.file.partition("!")[0] == STDIN else os.path.abspath(game.file)

    @cached_property
    def facts(self) -> Facts:
        return Facts.of(self.tags, None, None, None)

    @cached_property
    def players(self) -> tuple[Player, ...]:
        # Only the game says which colour `P1` has.
        return players_in(self.tags, built_in_book(self.played.game) if "P1" in self.tags else None)

    def has_moves_of(self, ruled: "Profile") -> bool:
        """Returns whether the ruled record has some moves, and this record has the very same."""
        return len(ruled.played.moves) > _HASH_BYTES and self.played.moves == ruled.played.moves

    def begins_like(self, ruled: "Profile", plies: int) -> bool:
        """Returns whether both records have the same rules, and the same first `plies` plies."""
        beginning = ruled.played.moves[: (plies + 1) * _HASH_BYTES]
        return self.played.game == ruled.played.game and self.played.moves.startswith(beginning)

    def is_other_occasion(self, other: "Profile") -> bool:
        """Returns whether the rounds, dates or sites' ids differ. A date may be only a year."""
        ours, theirs = (read_date(date_of(each.tags)) for each in (self, other))
        is_other_date = any(
            first.latest and second.earliest and first.latest < second.earliest
            for first, second in ((ours, theirs), (theirs, ours))
        )
        return is_other_date or self.facts.is_other_occasion(other.facts)

    def names_occasion_like(self, other: "Profile") -> bool:
        """Returns whether both records give a round, both a day, or both a site's id."""
        a, b = self.facts, other.facts
        pairs = (a.round, b.round), (a.day, b.day), (a.game_id, b.game_id), (a.address, b.address)
        return any(map(all, pairs))


def profile_of(judgement: Judgement, location: str | None = None) -> Profile:
    """Makes the profile of a judged record. `location` is that of its `Submission`."""
    book = judgement.book
    # The game is fixed, since the file from which it may have been detected is not kept.
    settings = judgement.settings if book is None else judgement.settings.under(book)
    game = Submission(judgement.record, settings, FileStart(), judgement.file, location)
    return Profile(game, judgement.transcript.tags, _hash_moves(judgement))


def built_in_book(game: str | None) -> RuleBook | None:
    """Returns the rule book with this id, or None if referee has none."""
    return rule_book(game) if game is not None and game in game_ids() else None


def players_in(tags: Tags, book: RuleBook | None = None) -> tuple[Player, ...]:
    """Returns White and Black, or else the players of a move list in their order."""
    if "Players" in tags and not {"White", "Black", "P1", "P2"} & tags.keys():
        try:
            return tuple(map(Player, Roster(tags, "", 1, limits.PLAYERS).names))
        except Unreadable:
            return ()
    return tuple(player_in(tags, side, name_of(side, tags, book)) for side in ("white", "black"))


def match_seats(
    before: tuple[Player, ...], now: tuple[Player, ...], spellings: NameRules, is_one_game: bool
) -> dict[int, int]:
    """Maps each player's seat `before` to their seat `now`. A player who is gone is left out.

    If the records are known to be of one game, a short or misspelt name is the same person too.
    """
    people = who_is_who([before, now], spellings.settled, spellings.exact)
    pairs = [
        (old, new)
        for old, new in product(range(len(before)), range(len(now)))
        if is_somebody(before[old].name) and is_somebody(now[new].name)
    ]
    seats = _keep_unique_pairs([(a, b) for a, b in pairs if people[before[a]] == people[now[b]]])
    if is_one_game and not spellings.exact:
        left = [(a, b) for a, b in pairs if a not in seats and b not in seats.values()]
        seats |= _keep_unique_pairs([(a, b) for a, b in left if _are_alike(before[a], now[b])])
    return seats


def name_words(tags: Tags) -> set[str]:
    """Returns the words of the players' names, and their ids. Two records of a player share one."""
    names = ("White", "Black", "P1", "P2", "Players", "WhiteFmjdId", "BlackFmjdId")
    return {word.lstrip("0") for tag in names for word in name_key(tags.get(tag)).split()}


def _are_alike(one: Player, other: Player) -> bool:
    is_other_id = bool(one.id and other.id) and one.id != other.id
    is_alike = may_be_one_person(one.name, other.name) or is_slip_of(one.name, other.name)
    return is_alike and not is_other_id


def _keep_unique_pairs(pairs: list[tuple[int, int]]) -> dict[int, int]:
    """Keeps the pairs of seats that share neither seat with another pair."""
    olds, news = [old for old, _ in pairs], [new for _, new in pairs]
    return {old: new for old, new in pairs if olds.count(old) == news.count(new) == 1}


def _hash_moves(judgement: Judgement) -> HashedMoves:
    """Returns the game's id, and a hash of each position that its moves lead to."""
    book, replay, hashes = judgement.book, judgement.replay, []
    if replay is not None:
        hashes = [replay.rules.digest([state]) % 2**32 for state in states_of(replay)]
    if replay is not None and replay.fault is not None:
        # From a foul on there are no positions, so the written moves stand for them.
        for at in range(replay.reached, len(replay.moves)):
            hashes.append(crc32(re.sub(r"\W|x", "", replay.moves.written(at, None).text).encode()))
    moves = b"".join(each.to_bytes(_HASH_BYTES) for each in hashes)
    return HashedMoves(None if book is None else book.id, moves)
