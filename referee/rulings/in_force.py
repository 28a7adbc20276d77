"""Which of a game's rulings are in force. Every command, route and page asks `in_force_among`.

A game's rulings add up. A decision stands until a later decision, an upheld claim until a decision,
and the opponent's choice until a later choice. A caution stays. A claim that is refused or
undecided changes nothing, and a withdrawn ruling counts as if it had never been given.
"""

from collections.abc import Iterable, Mapping

from attrs import Factory, evolve, frozen

from referee.judging.submissions import Submission
from referee.model.kinds import Basis, RulingState
from referee.model.messages import Message, Words
from referee.model.ruling import RulingId, Withdrawal
from referee.rulings.request import RulingRequest

# The hash of a record's text, and the id of the game as which it is judged.
TextKey = tuple[bytes, str | None]


@frozen(kw_only=True, eq=False)
class GivenRuling:
    """A logged ruling, as far as it matters to the rulings after it.

    `result` and `basis` are set by a decision, or by a claim that was upheld. It took something
    from the earlier rulings that it `rests_on`, and `follows` those on another text of its game.
    Two rulings that say the same of one text have the same `identity`.
    """

    id: RulingId
    ruled: str
    request: RulingRequest
    game: Submission
    text_key: TextKey
    players: tuple[str, ...]
    result: str | None
    basis: Basis
    rests_on: tuple[RulingId, ...]
    follows: tuple[RulingId, ...]
    identity: bytes
    withdrawal: Withdrawal | None

    @property
    def arbiter(self) -> str | None:
        return self.request.arbiter

    @property
    def file(self) -> str:
        return self.game.file

    @property
    def index(self) -> int:
        return self.game.record.index

    @property
    def reason(self) -> Words:
        """What it rules, in a sentence."""
        if self.basis is Basis.ARBITER:
            return Message("The arbiter so decides: {reason}", reason=self.request.reason)
        if self.basis is Basis.CLAIM:
            return Message("The claim is upheld.")
        if self.request.choice is not None:
            return Message("The opponent has chosen what becomes of the irregular move.")
        if self.request.cautioned:
            return Message("The offender has been cautioned.")
        return Message("It settles nothing.")


@frozen(kw_only=True, eq=False)
class InForce:
    """All the rulings on one game, oldest first, and which of them settle what.

    `deciding` fixes the result. `text_key` is that of the game's record as it is now.
    """

    history: tuple[GivenRuling, ...] = ()
    deciding: GivenRuling | None = None
    choosing: GivenRuling | None = None
    cautioning: GivenRuling | None = None
    replaced_by: Mapping[GivenRuling, GivenRuling] = Factory(dict)
    text_key: TextKey | None = None

    @property
    def rulings(self) -> tuple[GivenRuling, ...]:
        """Those that count now."""
        counting = (self.deciding, self.choosing, self.cautioning)
        return tuple(ruling for ruling in self.history if ruling in counting)

    @property
    def moved(self) -> tuple[GivenRuling, ...]:
        """Those that count now, and were given on another text of the game."""
        return tuple(ruling for ruling in self.rulings if ruling.text_key != self.text_key)

    def state_of(self, ruling: GivenRuling) -> RulingState:
        if ruling.withdrawal is not None:
            return RulingState.WITHDRAWN
        if ruling in self.rulings:
            return RulingState.IN_FORCE
        return RulingState.REPLACED if ruling in self.replaced_by else RulingState.NO_EFFECT

    def replaced(self, by: GivenRuling) -> tuple[GivenRuling, ...]:
        return tuple(ruling for ruling in self.history if self.replaced_by.get(ruling) is by)

    def completed(self, request: RulingRequest) -> RulingRequest:
        """The request with the choice and the caution that are in force."""
        choice = request.choice or (None if self.choosing is None else self.choosing.request.choice)
        cautioned = request.cautioned or self.cautioning is not None
        return evolve(request, choice=choice, cautioned=cautioned)


def in_force_among(history: Iterable[GivenRuling], text_key: TextKey | None = None) -> InForce:
    """What is in force after these rulings on one game, which come oldest first."""
    history = tuple(history)
    deciding = choosing = cautioning = None
    replaced_by: dict[GivenRuling, GivenRuling] = {}
    for ruling in history:
        if ruling.withdrawal is not None:
            continue
        if ruling.request.choice is not None:
            if choosing is not None:
                replaced_by[choosing] = ruling
            choosing = ruling
        if ruling.basis is Basis.ARBITER or (ruling.basis is Basis.CLAIM and deciding is None):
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
        text_key=text_key,
    )


def in_force_by_ruling(given: Iterable[GivenRuling]) -> dict[RulingId, InForce]:
    """For each ruling, what is in force on its game, as far as the log alone can tell.

    Two texts are of one game if a ruling on one `follows` a ruling on the other.
    """
    given = list(given)
    keys = {ruling.id: ruling.text_key for ruling in given}
    texts_of_game = {key: frozenset([key]) for key in keys.values()}
    for ruling in given:
        for earlier in filter(keys.__contains__, ruling.follows):
            joined = texts_of_game[ruling.text_key] | texts_of_game[keys[earlier]]
            texts_of_game |= dict.fromkeys(joined, joined)
    histories: dict[frozenset[TextKey], list[GivenRuling]] = {}
    for ruling in given:
        histories.setdefault(texts_of_game[ruling.text_key], []).append(ruling)
    games = map(in_force_among, histories.values())
    return {ruling.id: in_force for in_force in games for ruling in in_force.history}
