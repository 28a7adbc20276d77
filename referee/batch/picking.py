"""One game of a text in memory, judged with its history."""

from attrs import evolve

from referee.batch.chunks import pick_game
from referee.batch.sources import text_source
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.log.origin import STDIN
from referee.notation.transcript import Transcript


def judge_one(text: str | bytes, settings: Settings, index: int | None) -> Judgement:
    """The game at `index`. With no index, there must be just one."""
    if isinstance(text, str):
        settings = evolve(settings, encoding="utf-8")
    origin, record = pick_game([text_source(text, STDIN)], index, settings.encoding, "the text")
    transcript = Transcript(record, annotated=True)
    return judge(transcript, settings, Prefix(origin.prefix), STDIN, history=True)
