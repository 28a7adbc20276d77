"""Each output format, as a function from one game to its text."""

import json
from typing import Any

from attrs import frozen

from referee.judging.judgement import Judgement
from referee.model.verdict import Verdict
from referee.notation.records import Record


@frozen
class Style:
    """Text is `in_full` for a few games. For many it has only the problems."""

    format: str
    in_full: bool = True
    strict: bool = False
    colour: bool = False


def json_line(value: dict[str, Any]) -> str:
    # ASCII, so that no control character reaches a terminal and no locale can garble a name.
    return json.dumps(value) + "\n"


def rendered(style: Style, verdict: Verdict, record: Record, judgement: Judgement | None) -> str:
    """Without the judgement, as for a verdict from the log, there is no board to draw."""
    if style.format == "jsonl":
        return json_line(verdict.to_dict())
    if style.format == "csv":
        from referee.report.table import verdict_row

        return verdict_row(verdict)
    if style.format == "html":
        from referee.report.html import game_element

        return game_element(verdict, record, judgement)
    from referee.report.text import game_text

    return game_text(style, verdict, record, judgement)


def opening(style: Style) -> str:
    if style.format == "csv":
        from referee.report.table import COLUMNS, csv_row

        return csv_row(COLUMNS)
    if style.format == "html":
        from referee.report.html import report_opening

        return report_opening()
    return ""


def closing(style: Style) -> str:
    if style.format == "html":
        from referee.report.html import report_closing

        return report_closing()
    return ""
