"""The work behind each route. It runs on the server's own few threads."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from referee.archive.chunks import Origin, Piece, opened, pick_game
from referee.archive.log import Log
from referee.archive.queries import Queries
from referee.archive.rows import Rows
from referee.archive.sources import STDIN, text_source
from referee.archive.writer import RunWriter
from referee.check import Hearing
from referee.dispute.ruling import Adjudication
from referee.errors import LogError, RefereeError
from referee.judging.detection import Prefix
from referee.judging.settings import Settings, checked_settings
from referee.proof.solver import time_budget
from referee.report.terminal import safe
from referee.web.requests import AdjudicateRequest, CheckRequest

GAMES = 2000
SOLVER_SECONDS = 20.0


class Service:
    def __init__(self, log: Path, is_logging: bool) -> None:
        self.log = log
        self.is_logging = is_logging

    def check(self, asked: CheckRequest, transcript: str | bytes) -> list[dict[str, Any]]:
        settings = _settings(asked, transcript)
        origin, all_records = opened(text_source(transcript, STDIN), settings.encoding)
        records = list(islice(all_records, GAMES + 1))
        if len(records) > GAMES:
            raise RefereeError(f"a request holds at most {GAMES:,} games; use `referee check`")
        prefix = Prefix(origin.prefix)
        with time_budget(SOLVER_SECONDS):
            hearings = [Hearing(record, STDIN, settings, prefix) for record in records]
        if self.is_logging:
            self._write(hearings, settings)
        return [hearing.verdict().to_dict() for hearing in hearings]

    def adjudicate(self, asked: AdjudicateRequest, transcript: str | bytes) -> Adjudication:
        if asked.claim is None and (asked.ply is not None or asked.move is not None):
            raise RefereeError("ply and move go with a claim")
        settings = _settings(asked, transcript)
        source = text_source(transcript, STDIN)
        origin, record = pick_game([source], asked.index, settings.encoding, "the text")
        with time_budget(SOLVER_SECONDS):
            case = Adjudication(Hearing(record, STDIN, settings, Prefix(origin.prefix), True))
        if asked.claim is not None:
            case.judge_claim(asked.ply, asked.move)
        return case

    def adjudicate_logged(self, verdict: int) -> Adjudication:
        with self.queries() as queries, time_budget(SOLVER_SECONDS):
            return Adjudication(queries.heard_again(verdict, "violations"))

    @contextmanager
    def queries(self) -> Iterator[Queries]:
        with Log(self.log, create=False) as log:
            yield Queries(log)

    def _write(self, hearings: list[Hearing], settings: Settings) -> None:
        rows = Rows()
        for hearing in hearings:
            rows.add(hearing)
        try:
            with closing(Log(self.log)) as log:
                writer = RunWriter(log, [STDIN], settings)
                # Each text is a file of its own, so that none supersedes another in `games`.
                origin = Origin(STDIN, f"request {writer.run}")
                writer.add([Piece(origin, [hearing.record for hearing in hearings])], rows)
                writer.flush(is_finished=True)
        except LogError as error:
            print(f"referee: warning: {safe(error)}", file=sys.stderr)


def _settings(asked: CheckRequest, transcript: str | bytes) -> Settings:
    encoding = "utf-8" if isinstance(transcript, str) else None
    return checked_settings(asked.game, asked.options, asked.prove, (), encoding, SOLVER_SECONDS)
