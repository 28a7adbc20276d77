"""The last game of a file that is still being written."""

import re

from referee.games.account import Objection, Replay
from referee.judging.judgement import Judgement
from referee.model.kinds import Severity, Status
from referee.notation.records import Record

_SQUARE = re.compile(r"[a-z]?\d+|[a-z]")
_ENDS_IN_ONE_DIGIT = re.compile(r"(?<!\w)\d$|x\d$")


def finished_part(judgement: Judgement, ending: bytes) -> Record | None:
    """The record without what is half written; None if that leaves nothing.

    `ending` has the last bytes of the file, which show whether its last word and line are over.
    """
    record, text = judgement.record, judgement.record.text
    blanks = ending.replace(b"\0", b"").decode("ascii", "replace")
    blanks = blanks[len(blanks.rstrip()) :]
    is_line_over = "\n" in blanks or "\r" in blanks
    last_line = max(text.rfind("\n"), text.rfind("\r")) + 1
    cut = len(text)
    if text.rfind("{") > text.rfind("}") and not text.startswith("{"):
        cut = text.rfind("{")
    elif not is_line_over and text.rfind("[", last_line) > text.rfind("]", last_line):
        cut = text.rfind("[")
    elif not is_line_over:
        for objection in judgement.objections:
            offset = objection.offset if objection.ply is None else objection.ply.offset
            if offset >= last_line and _may_mend(judgement, objection, text[offset:] + blanks):
                cut = min(cut, last_line if _is_list(judgement) else offset)
    has_moves = bool(text[judgement.transcript.header.body : cut].strip())
    if not has_moves and (cut < len(text) or judgement.status is not Status.LEGAL):
        return None  # The tags that it lacks may yet come.
    if cut == len(text):
        return record
    rest = text[:cut].rstrip()
    return Record(rest, record.index, record.line, record.column, record.encoding) if rest else None


def _is_list(judgement: Judgement) -> bool:
    """A move list has a move a line, so the move is over only when the line is."""
    return judgement.transcript.parsed is None


def _may_mend(judgement: Judgement, objection: Objection, tail: str) -> bool:
    """Could more text put right what is objected to in `tail`, the end of the file?"""
    if objection.severity is Severity.NOTE:
        return False
    if _is_list(judgement) or tail.count("(") > tail.count(")"):
        return True
    if any(char.isspace() for char in tail):
        return False
    if objection.severity is not Severity.VIOLATION or objection.ply is None:
        return objection.rule != "result-mismatch"
    return bool(_ENDS_IN_ONE_DIGIT.search(tail)) or _begins_a_move(judgement.replay, tail)


def _begins_a_move(replay: Replay | None, word: str) -> bool:
    if replay is None:
        return False
    written = "-".join(_SQUARE.findall(word.lower().replace("x", "-")))
    for move in replay.rules.spelled_moves(replay.final):
        squares = _SQUARE.findall(move.replace("x", "-"))
        if any(
            "-".join(form).startswith(written) for form in (squares, squares[:1] + squares[-1:])
        ):
            return True
    return False
