"""Writes a report's start, each game and its end, in whichever output format is chosen."""

import json
from typing import Any

from referee.judging.judgement import Judgement
from referee.model.verdict import Verdict
from referee.notation.files.records import Record
from referee.report.text import ONE_LINE_FORMATS, Style, game_text


def json_line(value: dict[str, Any]) -> str:
    # ASCII, so that no control character reaches a terminal and no locale can garble a name.
    return json.dumps(value) + "\n"


def rendered(style: Style, verdict: Verdict, record: Record, judgement: Judgement | None) -> str:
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
        from referee.report.one_line import concise_lines, github_lines

        is_concise = style.format == "concise"
        return concise_lines(verdict, style.colour) if is_concise else github_lines(verdict)
    return game_text(style, verdict, record, judgement)


def opening(style: Style) -> str:
    """Returns the text that goes before the first game."""
    if style.format == "csv":
        from referee.report.csv import COLUMNS, csv_row

        return csv_row(COLUMNS)
    if style.format == "html":
        from referee.report.html.page import report_opening

        return report_opening()
    return ""


def closing(style: Style) -> str:
    """Returns the text that goes after the last game."""
    if style.format == "html":
        from referee.report.html.page import report_closing

        return report_closing()
    return ""
