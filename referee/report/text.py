"""Verdicts for a terminal: the place, the rule, the source line with a caret, and help."""

import re
from collections import Counter
from functools import lru_cache
from typing import TYPE_CHECKING

from referee.games.account import Objection
from referee.games.protocol import AnyRules
from referee.judging.judgement import Judgement
from referee.model.kinds import GameSource, Status
from referee.model.messages import game_count, one_of, ply_count
from referee.model.verdict import Finding, Verdict
from referee.notation.records import Record
from referee.report.table import sides
from referee.report.terminal import UNSAFE, columns, painted, safe, width

if TYPE_CHECKING:
    from referee.report.formats import Style

_CONTEXT = 48
_SEVERITIES = ("violation", "error", "warning", "note")
_MOST_MOVES = 10


def is_shown(style: "Style", judged: Judgement | Verdict) -> bool:
    if style.in_full or judged.status != "legal":
        return True
    findings = judged.findings if isinstance(judged, Verdict) else judged.objections
    return style.strict and any(finding.severity == "warning" for finding in findings)


def game_text(style: "Style", verdict: Verdict, record: Record, judgement: Judgement | None) -> str:
    if not is_shown(style, verdict):
        return ""
    lines = [headline(verdict, style.colour)]
    if verdict.forced_colours is not None:
        forced = ", ".join(f"{square} {name}" for square, name in verdict.forced_colours.items())
        lines.append(safe(f"  colours forced, by starting square: {forced or 'none'}"))
    for place, finding in enumerate(verdict.findings):
        if finding.severity == "note" and not (style.in_full or finding.rule == "partial-rules"):
            continue
        known = None
        if judgement is not None and judgement.replay is not None:
            known = judgement.replay.rules, judgement.objections[place]
        lines += finding_lines(verdict.file, finding, record, known, style.colour)
    return "\n".join(lines) + ("\n\n" if len(lines) > 1 else "\n")


def headline(verdict: Verdict, colour: bool) -> str:
    white, black = sides(verdict)
    names = f"{white or '?'} - {black or '?'}" if white or black else verdict.tags.get("Players")
    title = f"{verdict.file}: game {verdict.index}" + (f" ({names[:100]})" if names else "")
    details = []
    if verdict.game is not None:
        is_detected = verdict.game_source is GameSource.DETECTED
        details.append(f"{verdict.game} (detected)" if is_detected else verdict.game)
        plies = ply_count(verdict.plies)
        details.append(str(plies) if verdict.status == Status.LEGAL else f"{plies} accepted")
    if verdict.proved_plies is not None:
        details.append(f"{verdict.proved_plies} proved")
    if outcome := verdict.outcome:
        what = f"{outcome.winner} wins" if outcome.winner else outcome.kind
        what = f"{what} on a claim" if outcome.needs_claim else what
        details.append(f"{what} at ply {outcome.ply} ({outcome.rule})")
    status = painted(verdict.status, verdict.status, colour)
    return f"{safe(title)}: {status}" + safe(f" - {', '.join(details)}" if details else "")


def finding_lines(
    file: str,
    finding: Finding,
    record: Record,
    known: tuple[AnyRules, Objection] | None,
    colour: bool,
) -> list[str]:
    label = painted(f"{finding.severity}[{finding.rule}]", finding.severity, colour)
    lines = [f"{label}: {safe(finding.message)}"]
    place = f"{file}:{finding.line}:{finding.column}"
    if finding.move is not None:
        player = (
            f"{finding.player} plays "
            if finding.player and finding.player not in finding.move
            else ""
        )
        place += f", ply {finding.ply}: {player}{finding.move}"
    elif finding.ply is not None:
        place += f", ply {finding.ply}"
    lines.append(safe(f"  --> {place}"))
    if finding.severity != "note":
        lines += source_lines(record, finding, colour)
    is_fault = finding.severity in ("violation", "error")
    if known is not None and is_fault:
        lines += _board(*known, colour)
    rule = None if known is None else known[0].book.rules.get(known[1].clause or finding.rule)
    helps = []
    if finding.source is not None and finding.severity != "note":
        helps.append(
            f"rule: {rule.statement} ({finding.source})" if rule else f"source: {finding.source}"
        )
    if finding.position is not None and is_fault:
        helps.append(f"position: {finding.position}")
    if finding.legal and finding.rule != "ambiguous-capture":
        helps.append(f"legal here: {one_of(finding.legal, _MOST_MOVES)}")
    if finding.legal_under:
        helps.append(f"legal under: {', '.join(finding.legal_under)}")
    if finding.proof is not None:
        helps.append(f"Z3: {proof_words(finding)}")
    return lines + [safe(f"   = {line}") for line in helps]


def proof_words(finding: Finding) -> str:
    assert finding.proof is not None
    proof = finding.proof
    broken = f", breaks {' and '.join(proof.core)}" if proof.core else ""
    return f"{proof.result}{broken}" + (f"; it finds {proof.witness}" if proof.witness else "")


def excerpt(record: Record, finding: Finding) -> tuple[str, str, str] | None:
    """The source line around a finding: before it, the word itself, and after it."""
    lines = _lines_of(record.text)
    row = (finding.line or 0) - record.line
    if not record.text or not 0 <= row < len(lines) or finding.column is None:
        return None
    at = finding.column - (record.column if row == 0 else 1)
    # Only what can be shown is looked at, since one long line may have thousands of findings.
    start = max(0, at - _CONTEXT - 1)
    window, at = lines[row][start : at + 4 * _CONTEXT], at - start
    line = UNSAFE.sub(lambda match: " " if match[0] == "\t" else "\ufffd", window)
    is_whole_line = " " in (finding.move or "")
    word = re.match(r"[^{]*[^{ ]|." if is_whole_line else r"\[[^\]]*\]|[^\s()]+|.", line[at:])
    end = at + min(word.end() if word else 0, _CONTEXT)
    before, after = line[max(0, at - _CONTEXT) : at], line[end : end + _CONTEXT // 2]
    is_cut_after = len(line) > end + len(after)
    return (
        f"...{before}" if at > _CONTEXT else before,
        line[at:end],
        f"{after}..." if is_cut_after else after,
    )


@lru_cache(maxsize=1)
def _lines_of(text: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", text)


def source_lines(record: Record, finding: Finding, colour: bool) -> list[str]:
    found = excerpt(record, finding)
    if found is None:
        return []
    before, word, after = found
    number = f"{finding.line:>2}"
    caret = painted("^" * max(1, width(word)), finding.severity, colour)
    return [
        f"{number} | {before}{word}{after}",
        f"{' ' * len(number)} | {' ' * width(before)}{caret}",
    ]


def _board(game: AnyRules, objection: Objection, colour: bool) -> list[str]:
    if objection.ply is None:
        return []
    from referee.games.scene import scene_of
    from referee.report.diagram import ply_diagram

    return [
        "",
        *(f"     {line}".rstrip() for line in ply_diagram(scene_of(game), objection.ply, colour)),
        "",
    ]


def summary(
    statuses: Counter[str], findings: Counter[tuple[str, str]], plies: int, colour: bool
) -> str:
    counts = [painted(f"{statuses[s]:,} {s}", s, colour) for s in Status if statuses[s]]
    total = f"{game_count(statuses.total())}, {ply_count(plies)}"
    ranked = sorted(findings, key=lambda key: (_SEVERITIES.index(key[0]), -findings[key], key[1]))
    rules = columns((f"{findings[key]:>9,}", *key) for key in ranked)
    return f"{total}{': ' * bool(counts)}{', '.join(counts)}\n{rules}"
