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
        if not _may_be_renumbered(transcript) or bool(transcript.tags) != self.is_tagged:
            return transcript
        return transcript.counted_from_zero(self.numbering)


def renumbering(
    texts: Sequence[str], variants: Callable[[], Sequence[RuleBook]]
) -> Renumbering | None:
    """The numbering under which most witnesses replay past their square 0, if half of them do.

    The file's first games break a tie. Some variants are mirror images, so then the earlier wins.
    """
    witnesses = list(islice(_witnesses(texts), _MOST_WITNESSES))
    if not witnesses:
        return None
    first_games = [Transcript(Record(text)) for text in texts[:_MOST_WITNESSES]]
    first_games = [game for game in first_games if _may_be_renumbered(game)]

    def score(book: RuleBook, numbering: FromZero) -> tuple[int, int]:
        reached = [_reach(witness.transcript, numbering, book) for witness in witnesses]
        past = [at >= witness.zero for (_, at), witness in zip(reached, witnesses, strict=True)]
        reached += [_reach(game, numbering, book) for game in first_games if any(past)]
        return sum(past), sum(moves for moves, _ in reached)

    scores = {(book, way): score(book, way) for book in variants() for way in FROM_ZERO}
    best = max(scores, key=scores.__getitem__)
    if 2 * scores[best][0] < len(witnesses):
        return None
    return Renumbering(best[1], bool(witnesses[0].transcript.tags))


class _Witness(NamedTuple):
    """A game that can be read only if 0 is a square, as in its move at the offset `zero`."""

    transcript: Transcript
    zero: int


def _may_be_renumbered(transcript: Transcript) -> bool:
    return "FEN" not in transcript.tags and "Players" not in transcript.tags


def _witnesses(texts: Sequence[str]) -> Iterator[_Witness]:
    for text in filter(MOVE_WITH_ZERO.search, texts):
        transcript = Transcript(Record(text))
        if not _may_be_renumbered(transcript):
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


def _reach(game: Transcript, numbering: FromZero, book: RuleBook) -> tuple[int, int]:
    """How many moves replay, under the game's tag or else `book`, and the offset of the last."""
    transcript = game.counted_from_zero(numbering)
    try:
        choice = chosen_game(transcript.tags, Settings())
    except Unreadable:
        choice = None
    replay = attempt(transcript, book if choice is None else choice.book, usual_only=True)
    if replay is None or replay.reached == 0:
        return 0, -1
    return replay.reached, transcript.movetext().main.written(replay.reached - 1).offset
