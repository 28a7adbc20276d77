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
from referee.tournaments.pairings import explain_why_not_legal

# The text of each opening.
Deck = tuple[str, ...]


def check_deck(openings: Iterable[Submission]) -> Deck:
    """Returns the openings as a deck.

    Raises `RefereeError` for an opening that is not legal, or that any game would fit.
    """
    deck: list[str] = []
    for opening in openings:
        judgement = opening.replayed(in_full=False)
        problem = explain_why_not_legal(judgement)
        if problem is None and (judgement.replay is None or _ends_at_the_start(judgement.replay)):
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


def find_openings(judgement: Judgement, deck: Deck) -> frozenset[int] | None:
    """Returns the numbers of the deck's openings that the game has, or None if it has no moves."""
    replay = judgement.replay
    if replay is None or _ends_at_the_start(replay):
        return None
    numbers = _index_deck(deck, judgement.settings.under(replay.rules.book))
    positions = (_position_key(replay, state) for state in states_of(replay))
    return frozenset(number for position in positions for number in numbers.get(position, ()))


@lru_cache(maxsize=16)
def _index_deck(deck: Deck, settings: Settings) -> dict[Hashable, list[int]]:
    """Plays the deck under a game's rules, and returns its openings' numbers by final position."""
    numbers = defaultdict(list)
    for number, text in enumerate(deck, 1):
        judgement = Submission(Record(text), settings, FileStart(), "-").replayed(in_full=False)
        if judgement.status is Status.LEGAL and judgement.replay is not None:
            numbers[_position_key(judgement.replay, judgement.replay.final)].append(number)
    return dict(numbers)


def _position_key(replay: Replay, state: Any) -> Hashable:
    """Returns a value that is equal for states with the same position."""
    return replay.rules.diagram(state) or replay.rules.position(state)


def _ends_at_the_start(replay: Replay) -> bool:
    """Returns whether the replay ends in the usual starting position."""
    return _position_key(replay, replay.final) == _position_key(replay, replay.rules.start())
