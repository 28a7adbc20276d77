"""Writes verdicts for a terminal: the place, the rule, the source line with a caret, and help."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from attrs import evolve, frozen

from referee.games.plies import Objection
from referee.games.protocol import AnyRules
from referee.judging.judgement import Judgement
from referee.model.kinds import GameSource, OutcomeKind, ProofResult, Scope, Severity, Status
from referee.model.messages import (
    Citation,
    Message,
    Moment,
    Plural,
    Series,
    Words,
    and_list,
    game_count,
    id_list,
    one_of,
    ply_count,
    shown,
    side_name,
)
from referee.model.numbering import Numbering
from referee.model.verdict import Finding, Outcome, Verdict
from referee.notation.files.records import Record
from referee.report.csv import sides
from referee.report.terminal import UNSAFE, align_columns, escape_controls, paint_text, width
from referee.rules.book import Rule

ONE_LINE_FORMATS = ("concise", "github")
_CONTEXT = 48
_SEVERITIES = ("violation", "error", "warning", "note")
_MOST_MOVES = 10


def status_name(status: Status) -> Words:
    return {
        Status.LEGAL: Message("legal"),
        Status.ILLEGAL: Message("illegal"),
        Status.UNREADABLE: Message("unreadable"),
        Status.UNDECIDED: Message("undecided"),
    }[status]


def status_count(status: Status, games: int) -> Words:
    return {
        Status.LEGAL: Plural("{count} legal", "{count} legal", games),
        Status.ILLEGAL: Plural("{count} illegal", "{count} illegal", games),
        Status.UNREADABLE: Plural("{count} unreadable", "{count} unreadable", games),
        Status.UNDECIDED: Plural("{count} undecided", "{count} undecided", games),
    }[status]


def severity_name(severity: Severity) -> Words:
    return {
        Severity.VIOLATION: Message("violation"),
        Severity.ERROR: Message("error"),
        Severity.WARNING: Message("warning"),
        Severity.NOTE: Message("note"),
    }[severity]


@frozen
class Style:
    """The options of a report.

    Unless `in_full`, text lists only the games with faults, and those with warnings if `warnings`.
    """

    format: str
    in_full: bool = True
    warnings: bool = False
    colour: bool = False


def is_shown(style: Style, judged: Judgement | Verdict) -> bool:
    """Returns whether a report in this style has anything on the game."""
    findings = judged.findings if isinstance(judged, Verdict) else judged.objections
    if style.format in ONE_LINE_FORMATS:
        return bool(findings)
    return style.in_full or any(
        finding.severity.is_fault or (style.warnings and finding.severity is Severity.WARNING)
        for finding in findings
    )


def game_text(style: Style, verdict: Verdict, record: Record, judgement: Judgement | None) -> str:
    """Returns one game's report, or "" if it is not shown. A judgement adds boards and rules."""
    if not is_shown(style, verdict):
        return ""
    if verdict.numbering is None and judgement is not None:
        verdict = evolve(verdict, numbering=judgement.numbering())
    lines = [headline(verdict, style.colour)]
    if verdict.forced_colours is not None:
        forced = ", ".join(f"{square} {name}" for square, name in verdict.forced_colours.items())
        words = Message(
            "colours forced, by starting square: {colours}", colours=forced or Message("none")
        )
        lines.append(escape_controls(f"  {shown(words)}"))
    rules = None if judgement is None else judgement.rules
    for place, finding in enumerate(verdict.findings):
        if (
            finding.severity is not Severity.NOTE
            or style.in_full
            or finding.rule == "partial-rules"
        ):
            context = (
                None if rules is None or judgement is None else (rules, judgement.objections[place])
            )
            lines += finding_lines(
                verdict.file, finding, record, context, style.colour, verdict.numbering
            )
    return "\n".join(lines) + ("\n\n" if len(lines) > 1 else "\n")


def players_of(verdict: Verdict) -> str | None:
    """Returns the players' names as a heading gives them, or None if the game has none."""
    white, black = sides(verdict)
    names = f"{white or '?'} - {black or '?'}" if white or black else verdict.tags.get("Players")
    return names[:100] if names else None


def headline(verdict: Verdict, colour: bool) -> str:
    """Returns a game's first line: its file, players, status, length and outcome."""
    number = Message("game {index}", index=verdict.index)
    title = f"{verdict.file}: {shown(number)}"
    if names := players_of(verdict):
        title += f" ({names})"
    details: list[object] = []
    if verdict.game is not None:
        is_detected = verdict.game_source is GameSource.DETECTED
        game = Citation(verdict.game)
        details.append(Message("{game} (detected)", game=game) if is_detected else game)
        accepted = Plural("{count} ply accepted", "{count} plies accepted", verdict.plies)
        details.append(ply_count(verdict.plies) if verdict.status is Status.LEGAL else accepted)
    if verdict.proved_plies is not None:
        details.append(Plural("{count} proved", "{count} proved", verdict.proved_plies))
    if verdict.outcome is not None:
        details.append(outcome_words(verdict, verdict.outcome))
    status = paint_text(shown(status_name(verdict.status)), verdict.status, colour)
    summary = f" - {shown(Series(tuple(details), ', '))}" if details else ""
    return f"{escape_controls(title)}: {status}{escape_controls(summary)}"


def outcome_words(verdict: Verdict, outcome: Outcome) -> Words:
    """Returns how and when the game ended on the board, with the winner's name."""
    numbering, winner = verdict.numbering, outcome.winner
    moment = Moment(outcome.ply) if numbering is None else numbering.after(outcome.ply)
    if winner is not None:
        player: object = winner
        if winner in ("white", "black") and "Players" not in verdict.tags:
            name = (sides(verdict)[winner == "black"] or "").strip("?- ")[:100]
            player = (
                Message("{name} ({side})", name=name, side=side_name(winner))
                if name
                else side_name(winner)
            )
        return Message(
            "{player} wins {moment} ({rule})", player=player, moment=moment, rule=outcome.rule
        )
    if outcome.kind is OutcomeKind.DEADLOCK:
        return Message("deadlock {moment}", moment=moment)
    if outcome.needs_claim:
        return Message("draw on a claim {moment} ({rule})", moment=moment, rule=outcome.rule)
    return Message("draw {moment} ({rule})", moment=moment, rule=outcome.rule)


def finding_lines(
    file: str,
    finding: Finding,
    record: Record,
    context: tuple[AnyRules, Objection] | None,
    colour: bool,
    numbering: Numbering | None = None,
) -> list[str]:
    """Returns one finding's lines. `context`, if known, adds the board and the text of the rule."""
    label = paint_text(
        f"{shown(severity_name(finding.severity))}[{finding.rule}]", finding.severity, colour
    )
    lines = [f"{label}: {escape_controls(finding.shown_message)}"]
    place = f"{file}:{finding.line}:{finding.column}"
    lines.append(escape_controls(f"  --> {place}{move_words(finding, numbering)}"))
    if finding.severity is not Severity.NOTE:
        lines += source_lines(record, finding, colour)
    if context is not None and finding.severity.is_fault:
        lines += _board(*context, colour)
    rule = None if context is None else context[0].book.rules.get(context[1].clause or finding.rule)
    return lines + [escape_controls(f"   = {shown(words)}") for words in _help_lines(finding, rule)]


def move_words(finding: Finding, numbering: Numbering | None) -> str:
    """Returns what follows a finding's place in the file, such as `, move 2, White: 37-32`."""
    ply = "" if finding.ply is None else f", {shown(place_words(finding, finding.ply, numbering))}"
    return ply if finding.move is None else f"{ply}: {finding.move}"


def place_words(finding: Finding, ply: int, numbering: Numbering | None) -> Words:
    """Returns a ply's place on the score sheet, or its bare number if there is no numbering."""
    if numbering is None:
        return Message("ply {ply}", ply=ply)
    if ply == 0:
        return numbering.after(0)
    return numbering.place(ply, finding.player if numbering.columns else None)


def _help_lines(finding: Finding, rule: Rule | None) -> Iterator[Words]:
    """Yields the lines under a finding: its rule, position, legal moves and proof."""
    if finding.source is not None and finding.severity is not Severity.NOTE:
        source = Citation(finding.source)
        if rule is None:
            yield Message("source: {source}", source=source)
        else:
            yield Message(
                "rule: {statement} ({source})", statement=Citation(rule.statement), source=source
            )
    if finding.position is not None and finding.severity.is_fault:
        yield Message("position: {position}", position=finding.position)
    if finding.legal and finding.rule != "ambiguous-capture":
        yield Message("legal here: {moves}", moves=one_of(finding.legal, _MOST_MOVES))
    if finding.legal_under:
        yield Message("legal under: {options}", options=id_list(finding.legal_under))
    if finding.proof is not None:
        yield Message("Z3: {answer}", answer=proof_words(finding))


def proof_words(finding: Finding) -> str:
    return shown(proof_answer(finding))


def proof_answer(finding: Finding) -> Words:
    """Returns what Z3 said of a finding that has a proof."""
    proof = finding.proof
    assert proof is not None
    answers = {
        (ProofResult.CONFIRMED, Scope.MOVE): Message("confirmed in this position"),
        (ProofResult.CONFIRMED, Scope.GAME): Message("confirmed from the first move"),
        (ProofResult.CONFIRMED, Scope.ALONE): Message("confirmed, as the only judge"),
    }
    unconfirmed = (
        Message("timeout") if proof.result is ProofResult.TIMEOUT else Message("disagrees")
    )
    words = answers.get((proof.result, proof.scope), unconfirmed)
    if proof.core and finding.ply is None:
        words = Message(
            "{answer}: the game ends by {rules}", answer=words, rules=and_list(proof.core)
        )
    elif proof.core:
        words = Message("{answer}, breaks {rules}", answer=words, rules=and_list(proof.core))
    if proof.witness:
        words = Message(
            "{answer}; it finds {witness}", answer=words, witness=proof.words or proof.witness
        )
    return words


def excerpt(record: Record, finding: Finding) -> tuple[str, str, str] | None:
    """Returns the source line at a finding in three parts: before the word, the word, and after."""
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
    """Returns the source line of a finding and a line of carets under it, if it has a place."""
    found = excerpt(record, finding)
    if found is None:
        return []
    before, word, after = found
    number = f"{finding.line:>2}"
    caret = paint_text("^" * max(1, width(word)), finding.severity, colour)
    return [
        f"{number} | {before}{word}{after}",
        f"{' ' * len(number)} | {' ' * width(before)}{caret}",
    ]


def _board(rules: AnyRules, objection: Objection, colour: bool) -> list[str]:
    if objection.ply is None:
        return []
    from referee.games.scene import scene_of
    from referee.report.diagram import ply_diagram

    return [
        "",
        *(f"     {line}".rstrip() for line in ply_diagram(scene_of(rules), objection.ply, colour)),
        "",
    ]


def summary_text(
    statuses: Counter[str], findings: Counter[tuple[str, str]], plies: int, colour: bool
) -> str:
    """Returns a line with the totals, and then a row for each rule among the findings."""
    counts = [
        paint_text(shown(status_count(s, statuses[s])), s, colour) for s in Status if statuses[s]
    ]
    total = f"{shown(game_count(statuses.total()))}, {shown(ply_count(plies))}"
    ranked = sorted(findings, key=lambda key: (_SEVERITIES.index(key[0]), -findings[key], key[1]))
    rules = align_columns(
        (f"{findings[kind, rule]:>9,}", shown(severity_name(Severity(kind))), rule)
        for kind, rule in ranked
    )
    return f"{total}: {', '.join(counts)}\n{rules}" if counts else f"{total}\n{rules}"
