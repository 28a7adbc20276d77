"""Verdicts as rows of the log."""

import json
from functools import cache
from hashlib import sha256
from json.encoder import encode_basestring
from typing import Any

from referee.check import Hearing
from referee.judging.choice import Choice
from referee.rulebook import RuleBook
from referee.verdict import Finding

HASH_BYTES = 16
# game, game_source, candidates, options, rule_book, encoding
Context = tuple[str, str, str, str, str, str]
Row = tuple[Any, ...]


def transcript_hash(text: str) -> bytes:
    return sha256(text.encode()).digest()


class Rows:
    """A chunk's rows, without the texts, which the writer has.

    A verdict's first item is its place in `contexts`. The side tables start with a game's place.
    """

    def __init__(self) -> None:
        self.contexts: list[Context] = []
        self.hashes: list[bytes] = []
        self.tags: list[str] = []
        self.verdicts: list[Row] = []
        self.findings: list[Row] = []
        self._last: tuple[Choice | None, tuple[str, ...], str] = (None, (), "")

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.contexts, self.hashes, self.tags, self.verdicts, self.findings)

    def add(self, hearing: Hearing) -> None:
        record, replay, last = hearing.record, hearing.replay, self._last
        if not (
            hearing.choice is last[0]
            and hearing.candidates == last[1]
            and record.encoding == last[2]
        ):
            self._last = hearing.choice, hearing.candidates, record.encoding
            self.contexts.append(_context(*self._last))
        for finding in hearing.findings:
            self.findings.append((len(self.verdicts), *_finding(finding)))
        self.hashes.append(transcript_hash(record.text)[:HASH_BYTES])
        self.tags.append(_tags_json(hearing.transcript.tags))
        outcome = hearing.outcome()
        colours = None if replay is None else replay.forced_colours
        self.verdicts.append(
            (
                len(self.contexts) - 1,
                record.index,
                hearing.line,
                record.line,
                record.column,
                1 if record.trouble else 0,
                hearing.status,
                0 if replay is None else replay.plies,
                hearing.transcript.recorded_result(),
                None if outcome is None else json.dumps(outcome.to_dict()),
                replay.digest if replay is not None and hearing.status == "legal" else None,
                hearing.proved_plies,
                None if colours is None else json.dumps(colours),
            )
        )


def _restored(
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


def _tags_json(tags: dict[str, str]) -> str:
    pairs = [encode_basestring(name) + ":" + encode_basestring(text) for name, text in tags.items()]
    return "{" + ",".join(pairs) + "}"


def _context(choice: Choice | None, candidates: tuple[str, ...], encoding: str) -> Context:
    if choice is None:
        return "", "", "[]", "{}", "", encoding
    book = choice.book
    options = json.dumps(book.options)
    return book.id, choice.source, json.dumps(candidates), options, book_hash(book), encoding


@cache
def book_hash(book: RuleBook) -> str:
    """Changes whenever the rule book does."""
    return sha256(json.dumps(book.spec, sort_keys=True).encode()).hexdigest()[:12]


def _finding(finding: Finding) -> Row:
    proof = finding.proof
    return (
        finding.severity,
        finding.rule,
        finding.ply,
        finding.line,
        finding.column,
        finding.player,
        finding.move,
        finding.message,
        finding.source,
        finding.position,
        json.dumps(finding.legal),
        json.dumps(finding.legal_under),
        None if proof is None else proof.result,
        None if proof is None else json.dumps(proof.core),
        None if proof is None else proof.witness,
        json.dumps(finding.conflicting_lines),
    )
