"""Decides which of a game's rulings are in force, for every command, route and page.

A game's rulings add up. A decision stands until a later decision, an upheld claim until a decision,
and the opponent's choice until a later choice. A caution stays. A claim that is refused or
undecided changes nothing, and a withdrawn ruling counts as if it had never been given.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from attrs import Factory, evolve, frozen

from referee.judging.copies import Link, group_links
from referee.judging.identity import result_key
from referee.judging.winners import describe_result
from referee.model.kinds import Basis, RulingState
from referee.model.messages import Message, Series, Words
from referee.model.names import name_key
from referee.model.people import Player
from referee.model.ruling import RulingId, Withdrawal
from referee.rules.book import Results, RuleBook
from referee.rulings.profiles import (
    NameRules,
    Profile,
    Tags,
    built_in_book,
    match_seats,
    players_in,
)
from referee.rulings.request import RulingRequest

# One player's part of a score, as in `2-0`, `1 1/2-1/2`, `1.02-0.98`, `1+ - 1-` and `+/-`.
_SHARE = r"(?:\d+(?: ?1/2|/2|[.,]\d+)?½?|½)[+-]?|[+-]"
_SCORE = re.compile(rf"({_SHARE})( ?[-/:] ?)({_SHARE})")


@frozen(kw_only=True, eq=False)
class GivenRuling:
    """A logged ruling, with all that is needed to match it, list it and build on it.

    Rulings count in the order of their `sequence`, which is their time, but always after the
    rulings that they `knew` of. Two rulings that say the same of one text have the same `identity`.
    """

    id: RulingId
    fingerprint: str
    identity: bytes
    ruled: str
    sequence: int
    request: RulingRequest
    # The record that was ruled on, and the id of the game as which it was judged.
    profile: Profile
    game_id: str | None
    # The plies that a claim or a choice needs to find unchanged.
    point: int
    # Only a decision or an upheld claim has a `basis` and a `result` of its own.
    basis: Basis
    result: str | None
    # The result on its sheet, whatever that rests on.
    stated_result: str | None
    rests_on: tuple[RulingId, ...]
    knew: tuple[RulingId, ...]
    withdrawal: Withdrawal | None

    @property
    def arbiter(self) -> str | None:
        return self.request.arbiter

    @property
    def reason(self) -> Words:
        """What the ruling settles, in a sentence."""
        if self.basis is Basis.ARBITER:
            return Message("The arbiter so decides: {reason}", reason=self.request.reason)
        if self.basis is Basis.CLAIM:
            return Message("The claim is upheld.")
        if self.request.choice is not None:
            return Message("The opponent has chosen what becomes of the irregular move.")
        if self.request.cautioned:
            return Message("The offender has been cautioned.")
        return Message("It settles nothing.")

    @property
    def summary(self) -> Words:
        """The ruling's number, time, arbiter, result and reason, in a few sentences."""
        facts = {"id": self.id, "time": readable_time(self.ruled)}
        sentences: list[Words] = [
            Message("Ruling {id} of {time}.", **facts)
            if self.arbiter is None
            else Message("Ruling {id} of {time}, by {arbiter}.", arbiter=self.arbiter, **facts)
        ]
        if self.result is not None:
            result = describe_result(self.result, self.profile.tags, self.game_id)
            sentences.append(Message("Result: {result}.", result=result))
        elif self.basis is Basis.ARBITER:
            sentences.append(Message("No result."))
        return Series((*sentences, self.reason))

    def has_its_moves_in(self, record: Profile) -> bool:
        """Returns whether the record has the moves on which the claim or choice was made."""
        ruled = self.profile
        if record.text_hash == ruled.text_hash:
            return record.known is None or record.known.game == self.game_id
        return record.begins_like(ruled, self.point)

    def result_on(self, tags: Tags, book: RuleBook | None, spellings: NameRules) -> str | None:
        """Returns the ruling's result as a record with these tags must write it.

        A decision follows the player who wins or, if no name is kept, the seat. A claim was made
        on the board, so it stays with the colour.
        """
        if self.result is None or self.basis is not Basis.ARBITER:
            return self.result
        ruled_book = book if book and book.id == self.game_id else built_in_book(self.game_id)
        before, now = (
            _players_in_score_order(self.profile.tags, ruled_book),
            _players_in_score_order(tags, book),
        )
        if before == now:
            return self.result
        seats = match_seats(before, now, spellings, is_one_game=True)
        if not seats and _is_black_first(ruled_book) != _is_black_first(book):
            seats = {0: 1}
        # The players whose names are gone take the seats that are left, in their order.
        free = (seat for seat in range(len(now)) if seat not in seats.values())
        seats |= zip((seat for seat in range(len(before)) if seat not in seats), free, strict=False)
        for old, new in seats.items():
            if name_key(before[old].name) == name_key(self.result) != "":
                return now[new].name
        return _SCORE.sub(r"\3\2\1", self.result, 1) if seats.get(0) == 1 else self.result


@frozen(kw_only=True, eq=False)
class InForce:
    """All the rulings on one game, oldest first, and which of them settle what.

    `deciding` fixes the result. `text_hash` is that of the game's record as it is now. The
    `unmatched` rulings would count, but that record is gone or lacks the moves that they need.
    """

    history: tuple[GivenRuling, ...] = ()
    deciding: GivenRuling | None = None
    choosing: GivenRuling | None = None
    cautioning: GivenRuling | None = None
    replaced_by: Mapping[GivenRuling, GivenRuling] = Factory(dict)
    unmatched: tuple[GivenRuling, ...] = ()
    text_hash: bytes | None = None
    spellings: NameRules = Factory(NameRules)

    @property
    def rulings(self) -> tuple[GivenRuling, ...]:
        """The rulings that count now."""
        counting = (self.deciding, self.choosing, self.cautioning)
        return tuple(ruling for ruling in self.history if ruling in counting)

    @property
    def moved(self) -> tuple[GivenRuling, ...]:
        """The rulings that count now, and were given on another text of the game."""
        return tuple(each for each in self.rulings if each.profile.text_hash != self.text_hash)

    @property
    def conflicting(self) -> tuple[GivenRuling, ...]:
        """The decisions, or the choices, that differ although none of them knew of the others."""
        standing = [ruling for ruling in self.history if ruling.withdrawal is None]
        decisions = _drop_known_rulings(
            [ruling for ruling in standing if ruling.basis is Basis.ARBITER]
        )
        choices = _drop_known_rulings([ruling for ruling in standing if ruling.request.choice])
        if len(decisions) > 1:
            tags, book = decisions[-1].profile.tags, built_in_book(decisions[-1].game_id)
            results = (ruling.result_on(tags, book, self.spellings) for ruling in decisions)
            if len({result_key(result) for result in results}) > 1:
                return tuple(decisions)
        return tuple(choices) if len({ruling.request.choice for ruling in choices}) > 1 else ()

    @property
    def conflict_words(self) -> Words | None:
        """The message of the finding `ruling-conflict`, or None if no rulings conflict."""
        if not (rulings := self.conflicting):
            return None
        return Message(
            "these rulings differ, and neither knew of the other. Ruling {id} is the later and "
            "counts, until someone rules again or withdraws one. {rulings}",
            id=rulings[-1].id,
            rulings=Series(tuple(ruling.summary for ruling in rulings), " / "),
        )

    def state_of(self, ruling: GivenRuling) -> RulingState:
        if ruling.withdrawal is not None:
            return RulingState.WITHDRAWN
        if ruling in self.rulings:
            return RulingState.IN_FORCE
        if ruling in self.unmatched:
            return RulingState.UNMATCHED
        return RulingState.REPLACED if ruling in self.replaced_by else RulingState.NO_EFFECT

    def replaced(self, by: GivenRuling) -> tuple[GivenRuling, ...]:
        """Returns the earlier rulings that the ruling `by` has replaced."""
        return tuple(ruling for ruling in self.history if self.replaced_by.get(ruling) is by)

    def result_on(self, tags: Tags, book: RuleBook | None) -> str | None:
        """Returns the result of the deciding ruling, as a record with these tags must write it."""
        deciding = self.deciding
        return None if deciding is None else deciding.result_on(tags, book, self.spellings)

    def complete_request(self, request: RulingRequest) -> RulingRequest:
        """Returns the request with the choice and the caution that are in force added to it."""
        choice = request.choice or (None if self.choosing is None else self.choosing.request.choice)
        cautioned = request.cautioned or self.cautioning is not None
        return evolve(request, choice=choice, cautioned=cautioned)


def in_force_among(
    history: Iterable[GivenRuling], record: Profile | None, spellings: NameRules | None = None
) -> InForce:
    """Works out which of these rulings are in force on a record. With no record, none is."""
    history = sort_rulings(history)
    on_any = _accumulate_rulings(history, lambda _: True)
    if record is None:
        return InForce(history=history, replaced_by=on_any.replaced_by, unmatched=on_any.rulings)
    in_force = _accumulate_rulings(history, lambda ruling: ruling.has_its_moves_in(record))
    lost = (r for r in on_any.rulings if r not in (*in_force.rulings, *in_force.replaced_by))
    return evolve(
        in_force,
        unmatched=tuple(lost),
        text_hash=record.text_hash,
        spellings=spellings or NameRules(),
    )


def _accumulate_rulings(
    history: tuple[GivenRuling, ...], has_moves: Callable[[GivenRuling], bool]
) -> InForce:
    """Returns what is in force after the rulings. A claim or choice counts if it `has_moves`."""
    deciding = choosing = cautioning = None
    replaced_by: dict[GivenRuling, GivenRuling] = {}
    for ruling in history:
        if ruling.withdrawal is not None:
            continue
        if ruling.request.choice is not None and has_moves(ruling):
            if choosing is not None:
                replaced_by[choosing] = ruling
            choosing = ruling
        is_first_claim = ruling.basis is Basis.CLAIM and deciding is None and has_moves(ruling)
        if ruling.basis is Basis.ARBITER or is_first_claim:
            if deciding is not None:
                replaced_by[deciding] = ruling
            deciding = ruling
        if ruling.request.cautioned and cautioning is None:
            cautioning = ruling
    return InForce(
        history=history,
        deciding=deciding,
        choosing=choosing,
        cautioning=cautioning,
        replaced_by=replaced_by,
    )


def sort_rulings(rulings: Iterable[GivenRuling]) -> tuple[GivenRuling, ...]:
    """Sorts rulings, the oldest first. The order is the same in every log that holds them."""
    return tuple(sorted(rulings, key=lambda ruling: (ruling.sequence, ruling.fingerprint)))


def group_rulings_by_game(given: Sequence[GivenRuling]) -> list[list[GivenRuling]]:
    """Groups the rulings that are known to be on one game: on one text, or one knew of another."""
    places = {ruling.id: place for place, ruling in enumerate(given)}
    on_text = {ruling.profile.text_hash: place for place, ruling in enumerate(given)}
    links = (
        Link(place, other)
        for place, ruling in enumerate(given)
        for other in (on_text[ruling.profile.text_hash], *map(places.get, ruling.knew))
        if other is not None
    )
    return [[given[place] for place in group] for group in group_links(links)]


def readable_time(time: str) -> str:
    """Turns a time of the log into `2026-03-01 14:05:09 UTC`."""
    return time.replace("T", " ").replace("Z", " UTC")


def _drop_known_rulings(rulings: list[GivenRuling]) -> list[GivenRuling]:
    """Returns the rulings that none of the others knew of."""
    known = {earlier for ruling in rulings for earlier in ruling.knew}
    return [ruling for ruling in rulings if ruling.id not in known]


def _players_in_score_order(tags: Tags, book: RuleBook | None) -> tuple[Player, ...]:
    players = players_in(tags, book if hasattr(book, "results") else None)
    return players[::-1] if _is_black_first(book) else players


def _is_black_first(book: RuleBook | None) -> bool:
    results: Results | None = getattr(book, "results", None)
    return results is not None and results.first == "black"
