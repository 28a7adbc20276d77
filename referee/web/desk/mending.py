"""Repairs of one game, and two score sheets side by side."""

from typing import Any

from attrs import evolve

from referee.dispute.compare import compare_sheets
from referee.dispute.draft import judge_rewritten
from referee.dispute.repair import find_repairs
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.model.kinds import Form, Prove
from referee.model.messages import and_list, shown
from referee.model.repairs import Repair
from referee.notation.records import Record
from referee.notation.transcript import Transcript
from referee.report.comparison import conclusions, legal_sheets
from referee.report.pdn import exported
from referee.report.repairs import conclusion, edit_words
from referee.report.views import game_view, verdict_view
from referee.web.desk import asks
from referee.web.desk.subjects import file_name, judgement_of
from referee.web.logbook import Logbook
from referee.web.requests import SEARCH_SECONDS

Json = dict[str, Any]
_MOST_REPAIRS = 10


def repairs(logbook: Logbook, asked: asks.Repairing) -> Json:
    judgement = judgement_of(logbook, asked)
    found = find_repairs(judgement, asked.timeout, _MOST_REPAIRS)
    view = verdict_view(judgement.verdict(), judgement.record, judgement)
    return {
        "names": view["names"],
        "headline": view["headline"],
        "conclusion": shown(conclusion(found)),
        "timed_out": found.timed_out,
        "repairs": [_repair(judgement, repair) for repair in found.repairs],
    }


def compare(logbook: Logbook, asked: asks.Sheets) -> Json:
    a, b = (judgement_of(logbook, asks.Subject(kind="game", id=id)) for id in (asked.a, asked.b))
    found = compare_sheets(a, b, SEARCH_SECONDS)
    merged = None
    if found.text is not None:
        settings = evolve(a.settings, prove=Prove.NONE)
        merged = _file(a, judge(Transcript(Record(found.text)), settings, Prefix()), "-merged")
    return {
        "a": _view(a),
        "b": _view(b),
        "differences": [
            each.to_dict() | {"place": shown(each.place), "gives": shown(legal_sheets(each))}
            for each in found.differences
        ],
        "conclusions": [shown(sentence) for sentence in conclusions(found)],
        "merged": merged,
    }


def _repair(original: Judgement, repair: Repair) -> Json:
    repaired = judge_rewritten(original, repair.text)
    return {
        "edits": [shown(edit_words(edit)) for edit in repair.edits],
        "slips": shown(and_list(repair.slip_words)),
        "ply": next((edit.ply - 1 for edit in repair.edits if edit.ply), None),
        "view": _view(repaired),
        "file": _file(original, repaired, "-repaired"),
    }


def _view(judgement: Judgement) -> Json:
    return game_view(judgement.verdict(), judgement.record, judgement)


def _file(original: Judgement, mended: Judgement, mark: str) -> Json:
    is_list = mended.book is not None and mended.book.FORM is Form.MOVE_LIST
    name = file_name(original.file, original.record.index, mark + (".txt" if is_list else ".pdn"))
    return {"name": name, "text": exported(mended)}
