"""Turns judgements into rows of the log."""

import json
from functools import lru_cache
from typing import Any, Final

import orjson

from referee.judging.choice import GameChoice
from referee.judging.judgement import Judgement
from referee.model.kinds import Status
from referee.model.verdict import Finding
from referee.notation.files.records import transcript_hash

_KEY_BYTES: Final = 16
VERDICT_VALUES = (
    "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
    "nullif(?, ''), nullif(?, ''), nullif(?, -1), nullif(?, -1), nullif(?, ''), "
    "nullif(?, ''), nullif(?, ''), nullif(?, '')"
)
# A row of `contexts`: game, game_source, candidates, options, rule_book and encoding.
Context = tuple[str, str, str, str, str, str]
Row = tuple[Any, ...]


def text_key(text: str) -> bytes:
    """Returns the key of a text in the log, which is the start of its hash."""
    return transcript_hash(text)[:_KEY_BYTES]


class Rows:
    """A chunk's rows, without the texts, which the writer has.

    A verdict's first item is its place in `contexts`. The side tables start with a game's place.
    sqlite3 binds None slowly, so a verdict has "" or -1 for it, and `VERDICT_VALUES` undoes that.
    """

    def __init__(self) -> None:
        self.contexts: list[Context] = []
        self.hashes: list[bytes] = []
        self.tags: list[str] = []
        self.verdicts: list[Row] = []
        self.findings: list[Row] = []
        self._last: tuple[GameChoice | None, tuple[str, ...], str] = (None, (), "")
        self._context = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_rows, (self.contexts, self.hashes, self.tags, self.verdicts, self.findings)

    def add(self, judgement: Judgement) -> None:
        """Adds the rows of one judged game: its verdict, its tags and its findings."""
        record, replay, last = judgement.record, judgement.replay, self._last
        if not (
            judgement.choice is last[0]
            and judgement.candidates == last[1]
            and record.encoding == last[2]
        ):
            self._last = judgement.choice, judgement.candidates, record.encoding
            self._context = self._index_context(_make_context(*self._last))
        for finding in judgement.findings() if judgement.objections else ():
            self.findings.append((len(self.verdicts), *_make_finding_row(finding)))
        self.hashes.append(text_key(record.text))
        self.tags.append(_dump_json(judgement.transcript.tags))
        plies, digest, outcome, colours = 0, -1, "", ""
        if replay is not None:
            plies, end, forced = replay.plies, replay.end, replay.forced_colours
            digest = replay.digest if judgement.status == Status.LEGAL else -1
            if end is not None:
                outcome = _dump_json(
                    {
                        "kind": end.kind,
                        "winner": end.winner,
                        "rule": end.rule,
                        "needs_claim": end.needs_claim,
                        "ply": replay.end_ply,
                    }
                )
            colours = "" if forced is None else _dump_json(dict(forced))
        self.verdicts.append(
            (
                self._context,
                record.index,
                judgement.transcript.first_line(),
                record.line,
                record.column,
                1 if record.failure else 0,
                str(judgement.status),
                plies,
                judgement.transcript.recorded_result() or "",
                outcome,
                digest,
                -1 if judgement.proved_plies is None else judgement.proved_plies,
                colours,
                judgement.position() or "",
                judgement.turn() or "",
                judgement.result() or "",
            )
        )

    def _index_context(self, context: Context) -> int:
        if context not in self.contexts:
            self.contexts.append(context)
        return self.contexts.index(context)

    def for_log(
        self, first_id: int, sources: list[int], hashes: list[bytearray], contexts: list[int]
    ) -> list[Any]:
        """Returns the values of all the verdicts, one row after another, with the log's ids."""
        values: list[Any] = []
        for place, row in enumerate(self.verdicts):
            values += (first_id + place, sources[place], hashes[place], contexts[row[0]])
            values += row[1:]
        return values

    def findings_for_log(self, first_id: int) -> list[Any]:
        """Returns the values of all the findings, one row after another, with the verdicts' ids."""
        values: list[Any] = []
        for row in self.findings:
            values.append(first_id + row[0])
            values += row[1:]
        return values


def _restore_rows(
    contexts: list[Context],
    hashes: list[bytes],
    tags: list[str],
    verdicts: list[Row],
    findings: list[Row],
) -> Rows:
    rows = Rows()
    rows.contexts, rows.hashes, rows.tags = contexts, hashes, tags
    rows.verdicts, rows.findings = verdicts, findings
    return rows


def _dump_json(value: object) -> str:
    return orjson.dumps(value).decode()


@lru_cache(maxsize=256)
def _make_context(choice: GameChoice | None, candidates: tuple[str, ...], encoding: str) -> Context:
    if choice is None:
        return "", "", "[]", "{}", "", encoding
    book = choice.book
    options = json.dumps(dict(book.chosen))
    return book.id, choice.source, json.dumps(candidates), options, book.fingerprint, encoding


def _make_finding_row(finding: Finding) -> Row:
    proof = finding.proof
    return (
        str(finding.severity),
        finding.rule,
        finding.ply,
        finding.line,
        finding.column,
        finding.player,
        finding.move,
        finding.message,
        finding.source,
        finding.position,
        _dump_json(finding.legal),
        _dump_json(finding.legal_under),
        None if proof is None else proof.result.value,
        None if proof is None else _dump_json(proof.core),
        None if proof is None else proof.witness,
        _dump_json(finding.conflicting_lines),
        None if proof is None else proof.scope.value,
    )
