"""A deck of balloted openings, and which of them a game starts from.

An opening is known by the position that it leads to, so the order of its moves does not matter,
and a game may give that position as its FEN.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Any

from referee.games.plies import Replay
from referee.games.position_search import states_of
from referee.judging.detection import FileStart
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.judging.submissions import Submission
from referee.model.errors import RefereeError
from referee.model.kinds import Status
from referee.model.messages import Message
from referee.notation.files.records import Record
from referee.tournaments.pairings import fault_of

# The text of each opening.
Deck = tuple[str, ...]


def checked_deck(openings: Iterable[Submission]) -> Deck:
    """Raises `RefereeError` for an opening that is not legal, or that any game would fit."""
    deck: list[str] = []
    for opening in openings:
        judgement = opening.replayed(in_full=False)
        problem = fault_of(judgement)
        if problem is None and (judgement.replay is None or _shows_nothing(judgement.replay)):
            problem = Message("it has neither moves nor a position")
        if problem is not None:
            raise RefereeError(
                Message(
                    "opening {number} of the deck, at line {line}, cannot be used: {problem}",
                    number=len(deck) + 1,
                    line=judgement.transcript.first_line(),
                    problem=problem,
                )
            )
        deck.append(opening.record.text)
    return tuple(deck)


def openings_of(judgement: Judgement, deck: Deck) -> frozenset[int] | None:
    """The numbers of the openings that the game has. None if it has no moves to tell by."""
    replay = judgement.replay
    if replay is None or _shows_nothing(replay):
        return None
    numbers = _numbers_by_position(deck, judgement.settings.under(replay.rules.book))
    positions = (_position(replay, state) for state in states_of(replay))
    return frozenset(number for position in positions for number in numbers.get(position, ()))


@lru_cache(maxsize=16)
def _numbers_by_position(deck: Deck, settings: Settings) -> dict[Hashable, list[int]]:
    """The deck is played under the rules of the game that it is compared with."""
    numbers = defaultdict(list)
    for number, text in enumerate(deck, 1):
        judgement = Submission(Record(text), settings, FileStart(), "-").replayed(in_full=False)
        if judgement.status is Status.LEGAL and judgement.replay is not None:
            numbers[_position(judgement.replay, judgement.replay.final)].append(number)
    return dict(numbers)


def _position(replay: Replay, state: Any) -> Hashable:
    return replay.rules.diagram(state) or replay.rules.position(state)


def _shows_nothing(replay: Replay) -> bool:
    """Does it end in the usual starting position?"""
    return _position(replay, replay.final) == _position(replay, replay.rules.start())
