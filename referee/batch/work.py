"""Judges one chunk, in this process or another, and packs the verdicts for the way back."""

from collections import Counter

from attrs import Factory, define, frozen

from referee.batch.chunks import Chunk
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.log.rows import Rows
from referee.model.verdict import Verdict
from referee.notation.records import Fields, Record
from referee.notation.transcript import Transcript
from referee.report.formats import Style, renderer

Packed = list[tuple[str, tuple[str, ...], list[Fields]]]


@frozen
class Job:
    """With no `style`, the verdicts themselves come back, and no text."""

    settings: Settings
    style: Style | None
    is_logged: bool


@define
class Tally:
    statuses: Counter[str] = Factory(Counter)
    findings: Counter[tuple[str, str]] = Factory(Counter)
    plies: int = 0

    @classmethod
    def of(cls, judgement: Judgement) -> "Tally":
        return cls(
            Counter([judgement.status]), Counter((f.severity, f.rule) for f in judgement.objections)
        )

    def add(self, other: "Tally") -> None:
        self.statuses += other.statuses
        self.findings += other.findings
        self.plies += other.plies


@define
class Batch:
    """`statuses` and `rows` have an item for each game of the chunk, in order."""

    text: str = ""
    verdicts: list[Verdict] = Factory(list)
    statuses: list[str] = Factory(list)
    rows: Rows = Factory(Rows)
    tally: Tally = Factory(Tally)


def pack(chunk: Chunk) -> Packed:
    return [(p.origin.label, p.origin.prefix, [r.fields() for r in p.records]) for p in chunk]


def judge_packed(job: Job, packed: Packed) -> Batch:
    return _judge(job, [(f, prefix, [Record(*r) for r in rs]) for f, prefix, rs in packed])


def judge_chunk(job: Job, chunk: Chunk) -> Batch:
    return _judge(job, [(p.origin.label, p.origin.prefix, p.records) for p in chunk])


def _judge(job: Job, pieces: list[tuple[str, tuple[str, ...], list[Record]]]) -> Batch:
    batch, settings, style = Batch(), job.settings, job.style
    render = None if style is None else renderer(style)
    is_export = style is not None and style.format == "pdn"
    skips_clean = style is not None and style.format == "text" and not style.in_full
    is_logged, rows, statuses = job.is_logged, batch.rows, batch.statuses
    texts = []
    plies = 0
    for file, first_games, records in pieces:
        prefix = Prefix(first_games)
        for record in records:
            judgement = judge(Transcript(record, is_export), settings, prefix, file)
            statuses.append(judgement.status)
            if judgement.replay is not None:
                plies += judgement.replay.plies
            for finding in judgement.objections:
                batch.tally.findings[finding.severity, finding.rule] += 1
            if is_logged:
                rows.add(judgement)
            if render is None:
                batch.verdicts.append(judgement.verdict())
            elif judgement.objections or not skips_clean:
                texts.append(render(judgement))
    batch.text = "".join(texts)
    batch.tally.plies = plies
    batch.tally.statuses.update(statuses)
    return batch
