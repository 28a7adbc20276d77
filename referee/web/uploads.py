"""The games in what a client has sent."""

from collections.abc import Iterator
from typing import NamedTuple

from referee.batch.chunks import Pace, chunks, pick_game
from referee.batch.sources import Source, text_source, uploaded_sources
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings, checked_settings
from referee.log.origin import STDIN, Piece
from referee.model.errors import RefereeError
from referee.model.messages import Message
from referee.notation.transcript import Transcript
from referee.proof.solver import time_budget
from referee.web.requests import ReadingRequest

GAMES = 2000
UNPACKED_CHARACTERS = 20_000_000
SOLVER_SECONDS = 20.0


class Judged(NamedTuple):
    """`skipped` are the members of an archive that are no transcripts."""

    settings: Settings
    pieces: list[Piece]
    judgements: list[Judgement]
    skipped: list[str]


def judge_all(
    asked: ReadingRequest, transcript: str | bytes, prove: str, name: str = STDIN
) -> Judged:
    judged = Judged(_settings(asked, transcript, prove), [], [], [])
    games = characters = 0
    for chunk in chunks(
        _sources(transcript, name, judged.skipped), judged.settings.encoding, Pace()
    ):
        judged.pieces.extend(chunk)
        sizes = [len(record.text) for piece in chunk for record in piece.records]
        games, characters = games + len(sizes), characters + sum(sizes)
        if games > GAMES or characters > UNPACKED_CHARACTERS:
            raise RefereeError(
                Message(
                    "at most {games:,} games and {characters:,} characters are judged at once; "
                    "split the file",
                    games=GAMES,
                    characters=UNPACKED_CHARACTERS,
                )
            )
    prefixes = {piece.origin: Prefix(piece.origin.prefix) for piece in judged.pieces}
    with time_budget(SOLVER_SECONDS):
        judged.judgements.extend(
            judge(Transcript(record), judged.settings, prefixes[piece.origin], piece.origin.label)
            for piece in judged.pieces
            for record in piece.records
        )
    return judged


def judge_picked(
    asked: ReadingRequest,
    transcript: str | bytes,
    prove: str,
    index: int | None,
) -> Judgement:
    """One game, with its history."""
    settings = _settings(asked, transcript, prove)
    sources = _sources(transcript, STDIN, [])
    origin, record = pick_game(sources, index, settings.encoding, "the text")
    annotated = Transcript(record, annotated=True)
    return judge(annotated, settings, Prefix(origin.prefix), origin.label, history=True)


def _sources(transcript: str | bytes, name: str, skipped: list[str]) -> Iterator[Source]:
    if isinstance(transcript, str):
        return iter([text_source(transcript, name)])
    return uploaded_sources(transcript, name, skipped.append)


def _settings(asked: ReadingRequest, transcript: str | bytes, prove: str) -> Settings:
    encoding = "utf-8" if isinstance(transcript, str) else None
    return checked_settings(asked.game, asked.options, prove, (), encoding, SOLVER_SECONDS)
