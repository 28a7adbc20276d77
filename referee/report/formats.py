"""Writes a report's start, each game and its end, in whichever output format is chosen."""

import json
import posixpath
from pathlib import PurePath
from typing import Any

from referee.judging.judgement import Judgement
from referee.model.kinds import Severity
from referee.model.verdict import Finding, Verdict
from referee.notation.files.records import Record
from referee.report.terminal import escape_controls, paint_text
from referee.report.text import ONE_LINE_FORMATS, Style, game_text, move_words

# Tools know only these three levels. To them a violation is an error too.
_GITHUB_LEVELS = {Severity.WARNING: "warning", Severity.NOTE: "notice"}
_MESSAGE_ESCAPES = {ord("%"): "%25"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}


def json_line(value: dict[str, Any]) -> str:
    # ASCII, so that no control character reaches a terminal and no locale can garble a name.
    return json.dumps(value) + "\n"


def render_game(style: Style, verdict: Verdict, record: Record, judgement: Judgement | None) -> str:
    """Returns one game in the style's format. With no judgement, it has no board."""
    if style.format == "jsonl":
        return json_line(verdict.to_dict())
    if style.format == "csv":
        from referee.report.csv import verdict_row

        return verdict_row(verdict)
    if style.format == "html":
        from referee.report.html.page import game_element

        return game_element(verdict, record, judgement)
    if style.format in ONE_LINE_FORMATS:
        is_concise = style.format == "concise"
        return _concise_lines(verdict, style.colour) if is_concise else _github_lines(verdict)
    return game_text(style, verdict, record, judgement)


def render_opening(style: Style) -> str:
    """Returns the text that goes before the first game."""
    if style.format == "csv":
        from referee.report.csv import COLUMNS, csv_row

        return csv_row(COLUMNS)
    if style.format == "html":
        from referee.report.html.page import report_opening

        return report_opening()
    return ""


def render_closing(style: Style) -> str:
    """Returns the text that goes after the last game."""
    if style.format == "html":
        from referee.report.html.page import report_closing

        return report_closing()
    return ""


def _concise_lines(verdict: Verdict, colour: bool) -> str:
    """Returns `FILE:LINE:COLUMN: severity[rule]: message` for each finding."""
    return "".join(
        f"{escape_controls(verdict.file)}:{finding.line}:{finding.column}: "
        f"{paint_text(f'{finding.severity}[{finding.rule}]', finding.severity, colour)}: "
        f"{_describe_finding(verdict, finding)}\n"
        for finding in verdict.findings
    )


def _github_lines(verdict: Verdict) -> str:
    """Returns, for each finding, the workflow command that annotates its line."""
    file = escape_controls(posixpath.normpath(PurePath(verdict.file).as_posix()))
    lines = []
    for finding in verdict.findings:
        place = f"file={file.translate(_PROPERTY_ESCAPES)},line={finding.line},col={finding.column}"
        title = f"referee ({finding.rule})".translate(_PROPERTY_ESCAPES)
        # The job's log shows only the message, so that repeats the place.
        message = f"{file}:{finding.line}:{finding.column}: {_describe_finding(verdict, finding)}"
        level = _GITHUB_LEVELS.get(finding.severity, "error")
        lines.append(f"::{level} {place},title={title}::{message.translate(_MESSAGE_ESCAPES)}\n")
    return "".join(lines)


def _describe_finding(verdict: Verdict, finding: Finding) -> str:
    message = finding.shown_message
    move = move_words(finding, verdict.numbering)
    return escape_controls(f"{message} ({move.lstrip(',: ')})" if move else message)
