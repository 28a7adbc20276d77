"""The work behind each route. It runs on the server's own few threads."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from referee.batch.chunks import opened, pick_game
from referee.batch.sources import text_source
from referee.dispute.adjudication import Adjudication
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings, checked_settings
from referee.log.database import Log
from referee.log.origin import STDIN, Origin
from referee.log.queries import Queries
from referee.log.writer import log_text
from referee.model.errors import LogError, RefereeError
from referee.notation.transcript import Transcript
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
            judgements = [judge(Transcript(record), settings, prefix, STDIN) for record in records]
        if self.is_logging:
            self._write(origin, judgements, settings)
        return [judgement.verdict().to_dict() for judgement in judgements]

    def adjudicate(self, asked: AdjudicateRequest, transcript: str | bytes) -> Adjudication:
        if asked.claim is None and (asked.ply is not None or asked.move is not None):
            raise RefereeError("ply and move go with a claim")
        settings = _settings(asked, transcript)
        source = text_source(transcript, STDIN)
        origin, record = pick_game([source], asked.index, settings.encoding, "the text")
        with time_budget(SOLVER_SECONDS):
            case = Adjudication(
                judge(Transcript(record), settings, Prefix(origin.prefix), STDIN, history=True)
            )
        if asked.claim is not None:
            case.judge_claim(asked.ply, asked.move)
        return case

    def adjudicate_logged(self, verdict: int) -> Adjudication:
        with self.queries() as queries, time_budget(SOLVER_SECONDS):
            return Adjudication(queries.judged_again(verdict, "violations"))

    @contextmanager
    def queries(self) -> Iterator[Queries]:
        with Log(self.log, create=False) as log:
            yield Queries(log)

    def _write(self, origin: Origin, judgements: list[Judgement], settings: Settings) -> None:
        try:
            with Log(self.log) as log:
                log_text(log, origin, judgements, settings)
        except LogError as error:
            print(f"referee: warning: {safe(error)}", file=sys.stderr)


def _settings(asked: CheckRequest, transcript: str | bytes) -> Settings:
    encoding = "utf-8" if isinstance(transcript, str) else None
    return checked_settings(asked.game, asked.options, asked.prove, (), encoding, SOLVER_SECONDS)
