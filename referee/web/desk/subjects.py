"""Finds in the log what an address is about."""

import json
import re
from pathlib import PurePosixPath

from referee.dispute.adjudication import adjudicate
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.log.database import Log
from referee.log.kept_rulings import reopen_ruling
from referee.log.origin import STDIN
from referee.log.queries import Queries
from referee.log.rulings import fetch_ruling
from referee.model.kinds import Prove
from referee.notation.transcript import Transcript
from referee.report.ruling_sheet import Given, given
from referee.web.desk.asks import Subject
from referee.web.logbook import Logbook


def judgement_of(logbook: Logbook, subject: Subject) -> Judgement:
    """Today's verdict on the subject's text."""
    with logbook.opened(subject.id) as (log, number):
        if subject.kind == "game":
            return Queries(log).judged_again(number, Prove.VIOLATIONS)
        ruling = fetch_ruling(log, number)
        # The game as it was logged, if it was: a ruling does not keep a doubt about the variant.
        if (verdict := _verdict_behind(log, number, ruling["verdict"]["options"])) is not None:
            return Queries(log).judged_again(verdict, Prove.VIOLATIONS)
    transcript = Transcript(ruling["record"], annotated=True)
    return judge(transcript, ruling["settings"], Prefix(), ruling["file"], history=True)


def given_of(logbook: Logbook, subject: Subject) -> Given:
    """A ruling as it was given; for a game, the ruling when nothing is asked."""
    if subject.kind == "game":
        return given(adjudicate(judgement_of(logbook, subject)))
    with logbook.opened(subject.id) as (log, number):
        reopened = reopen_ruling(log, number)
    return Given(reopened.ruling, reopened.record, reopened.case)


def _verdict_behind(log: Log, ruling: int, options: dict[str, str]) -> int | None:
    sql = """
        SELECT v.id FROM rulings r CROSS JOIN ruling_log l USING (id) CROSS JOIN sources s
        CROSS JOIN verdicts v ON v.source = s.id AND v.number = r."index"
        CROSS JOIN contexts c ON c.id = v.context
        WHERE r.id = ? AND s.file = r.file AND v.hash = l.hash AND c.options = ?
            AND c.game = coalesce(r.game, '')
        ORDER BY v.id DESC LIMIT 1
    """
    return next((row["id"] for row in log.rows(sql, [ruling, json.dumps(options)])), None)


def file_name(file: str, index: int, ending: str) -> str:
    """A name under which to save something about one game of a file."""
    stem = "game" if file == STDIN else PurePosixPath(re.split(r"[!\\]", file)[-1]).stem
    return f"{stem}{ending}" if index == 1 else f"{stem}-{index}{ending}"
