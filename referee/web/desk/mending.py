"""The desk's jobs that repair one game, and that compare two score sheets."""

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import evolve

from referee.judging.judgement import Judgement
from referee.log.logbook import Logbook
from referee.model.limits import SEARCH_SECONDS
from referee.model.messages import and_list, shown
from referee.model.numbering import Numbering
from referee.model.repairs import Comparison, Difference, Repair
from referee.notation.entries import EntryKind
from referee.operations.compare import compare_games
from referee.operations.log import fetch_logged_game, verdict_of
from referee.operations.repair import apply_repair, repair_game
from referee.play.boxes import split_box
from referee.play.writing import rewrite_sheet
from referee.report.html.views import game_view, verdict_view
from referee.report.pdn.game import write_pdn
from referee.report.repairs import (
    conclusion,
    conclusions,
    describe_both_sheets,
    edit_words,
    legal_sheets,
)
from referee.web.desk import Jobs
from referee.web.desk.downloads import transcript_name
from referee.web.desk.entering import SheetRequest, fields_of
from referee.web.desk.rulings import Subject
from referee.web.requests import Posted, Timeout

Json = dict[str, Any]
_MOST_REPAIRS = 10


class LoggedRepairRequest(Subject):
    timeout: Timeout = SEARCH_SECONDS


class LoggedSheetsRequest(Posted):
    a: str
    b: str


def find_logged_repairs(logbook: Logbook, asked: LoggedRepairRequest) -> Json:
    """Returns the repairs of a logged game, each with its board and its repaired file."""
    game = fetch_logged_game(logbook, asked.kind, asked.id)
    judgement, found = repair_game(game, asked.timeout, _MOST_REPAIRS)
    view = verdict_view(judgement.verdict(), judgement.record, judgement)
    return {
        "names": view["names"],
        "headline": view["headline"],
        "game": verdict_of(logbook, asked.kind, asked.id),
        "conclusion": shown(conclusion(found)),
        "timed_out": found.timed_out,
        "repairs": [_describe_repair(judgement, repair) for repair in found.repairs],
    }


def find_sheet_repairs(logbook: Logbook, asked: SheetRequest) -> Json:
    """Returns the repairs of the sheet on the Board tab, each with the sheet that it makes."""
    sheet = asked.score_sheet()
    _, found = repair_game(sheet.submission(), SEARCH_SECONDS, _MOST_REPAIRS)
    return {
        "conclusion": shown(conclusion(found)),
        "timed_out": found.timed_out,
        "repairs": [
            _word_repair(repair) | {"sheet": fields_of(rewrite_sheet(sheet, repair.text))}
            for repair in found.repairs
        ],
    }


def fetch_sent_text(logbook: Logbook, subject: Subject) -> Json:
    """Returns a logged text, its verdict's id, and the game and options that were chosen for it."""
    game = fetch_logged_game(logbook, subject.kind, subject.id)
    return {
        "text": game.record.text.strip() + "\n",
        "id": verdict_of(logbook, subject.kind, subject.id),
        "game": game.settings.game,
        "options": dict(game.settings.options),
    }


def compare_logged_sheets(logbook: Logbook, asked: LoggedSheetsRequest) -> Json:
    """Returns two logged sheets with their differences, their rows and their merged game."""
    first, second = (
        fetch_logged_game(logbook, "game", reference) for reference in (asked.a, asked.b)
    )
    found, a, b, merged = compare_games(first, second, SEARCH_SECONDS)
    return {
        "a": _view(a),
        "b": _view(b),
        "differences": [_describe_difference(each, found.rows) for each in found.differences],
        "rows": list(_line_up_rows(found, a.numbering())),
        "warnings": [shown(warning) for warning in found.warnings],
        "conclusions": [
            shown(words) for words in conclusions(found) if words not in found.warnings
        ],
        "merged": merged and {"name": transcript_name(a, "-merged"), "text": write_pdn(merged)},
    }


def _describe_difference(difference: Difference, rows: Sequence[Difference]) -> Json:
    """Describes one difference. `row` is its index among the rows, or None for the result."""
    a, b = describe_both_sheets(difference)
    return {
        "row": None if difference.ply is None else rows.index(evolve(difference, plies=1)),
        "place": shown(difference.place),
        "a": shown(a),
        "b": shown(b),
        "taken": difference.taken,
        "gives": shown(legal_sheets(difference)),
    }


def _line_up_rows(found: Comparison, numbering: Numbering) -> Iterator[Json]:
    """Yields a row for each ply of two sheets. `plies` counts each sheet's moves before it."""
    differing = [evolve(difference, plies=1) for difference in found.differences]
    plies = {"a": 0, "b": 0}
    for row in found.rows:
        assert row.ply is not None
        dots = "…" if numbering.column(row.ply) else "."
        moves = {"a": row.a, "b": row.b}
        yield moves | {
            "number": f"{numbering.move_number(row.ply)}{dots}",
            "differs": row in differing,
            "plies": plies.copy(),
        }
        for side, move in moves.items():
            plies[side] += move is not None and split_box(move, None).kind is not EntryKind.GAP


def _describe_repair(original: Judgement, repair: Repair) -> Json:
    repaired = apply_repair(original, repair)
    return _word_repair(repair) | {
        "ply": next((edit.ply - 1 for edit in repair.edits if edit.ply), None),
        "view": _view(repaired),
        "file": {"name": transcript_name(original, "-repaired"), "text": write_pdn(repaired)},
    }


def _word_repair(repair: Repair) -> Json:
    return {
        "edits": [shown(edit_words(edit)) for edit in repair.edits],
        "slips": shown(and_list(repair.slip_words)),
    }


def _view(judgement: Judgement) -> Json:
    return game_view(judgement.verdict(), judgement.record, judgement)


JOBS: Jobs = {
    "repairs": (LoggedRepairRequest, find_logged_repairs),
    "sheet-repairs": (SheetRequest, find_sheet_repairs),
    "as-sent": (Subject, fetch_sent_text),
    "compare": (LoggedSheetsRequest, compare_logged_sheets),
}
