"""Whether a file counts its squares from 0, by the games at its start that have a square 0."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from referee.judging.choice import chosen_game
from referee.judging.replaying import attempt
from referee.judging.settings import Settings
from referee.model.errors import GarbledMove, Unreadable
from referee.notation.from_zero import FROM_ZERO, MOVE_WITH_ZERO, FromZero
from referee.notation.records import Record
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook

_MOST_WITNESSES = 8


class Renumbering(NamedTuple):
    """Files are joined from several sources, so it holds only for games like its witnesses."""

    numbering: FromZero
    is_tagged: bool

    def applied(self, transcript: Transcript) -> Transcript:
        if "FEN" in transcript.tags or bool(transcript.tags) != self.is_tagged:
            return transcript
        return transcript.counted_from_zero(self.numbering)


def renumbering(
    texts: Sequence[str], variants: Callable[[], Sequence[RuleBook]]
) -> Renumbering | None:
    """The numbering under which most witnesses replay past their square 0, if half of them do.

    Some variants are mirror images of others, so a tie goes to the earlier one.
    """
    witnesses = list(islice(_witnesses(texts), _MOST_WITNESSES))
    if not witnesses:
        return None
    scores = {}
    for place, book in enumerate(variants()):
        for numbering in FROM_ZERO:
            reached = [_reach(witness, numbering, book) for witness in witnesses]
            past = sum(is_past for is_past, _ in reached)
            scores[past, sum(moves for _, moves in reached), -place, -numbering.reversed_row] = (
                numbering
            )
    best = max(scores)
    if 2 * best[0] < len(witnesses):
        return None
    return Renumbering(scores[best], bool(witnesses[0].transcript.tags))


class _Witness(NamedTuple):
    """A game that can be read only if 0 is a square, as in its move at the offset `zero`."""

    transcript: Transcript
    zero: int


def _witnesses(texts: Sequence[str]) -> Iterator[_Witness]:
    for text in filter(MOVE_WITH_ZERO.search, texts):
        transcript = Transcript(Record(text))
        if "FEN" in transcript.tags or "Players" in transcript.tags:
            continue
        try:
            transcript.movetext()
        except GarbledMove as zero:
            try:
                transcript.counted_from_zero(FROM_ZERO[0]).movetext()
            except Unreadable:
                continue
            yield _Witness(transcript, zero.offset)
        except Unreadable:
            continue


def _reach(witness: _Witness, numbering: FromZero, book: RuleBook) -> tuple[bool, int]:
    """Does the game replay past its square 0, under its tag or else `book`, and how far?"""
    transcript = witness.transcript.counted_from_zero(numbering)
    try:
        choice = chosen_game(transcript.tags, Settings())
    except Unreadable:
        choice = None
    replay = attempt(transcript, book if choice is None else choice.book, usual_only=True)
    if replay is None or replay.reached == 0:
        return False, 0
    last = transcript.movetext().main.written(replay.reached - 1)
    return last.offset >= witness.zero, replay.reached
