"""Questions to the verdict log."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.judging.tally import Tally
from referee.log.database import LARGEST_ID, Log
from referee.log.filters import Filter
from referee.log.origin import leading
from referee.model.errors import NotLogged, Unreadable
from referee.model.kinds import Scope
from referee.model.messages import Citation
from referee.model.verdict import Finding, Outcome, Proof, Verdict
from referee.notation.records import Record
from referee.notation.transcript import Transcript

Row = dict[str, Any]
GAME_COLUMNS = (
    *("id", "run", "file", "index", "game", "status", "rule", "plies"),
    *("white", "black", "players", "event", "recorded_result", "date", "round"),
)
GAME_FIELDS = ", ".join(f'g."{column}"' for column in GAME_COLUMNS)
_STORED = (
    "SELECT g.*, v.source, v.text_line, v.text_column, v.is_cut_short, r.settings"
    " FROM all_games g JOIN verdicts v USING (id) JOIN run_log r ON r.id = g.run"
)
_FINDINGS = "SELECT * FROM finding_log WHERE verdict = ? ORDER BY id"


class Logged(NamedTuple):
    """All that a game was judged from."""

    record: Record
    settings: Settings
    prefix: Prefix
    file: str


class Queries:
    def __init__(self, log: Log) -> None:
        self.log = log
        self._rows = log.rows

    def runs(self) -> Iterator[Row]:
        return self._rows("SELECT * FROM runs ORDER BY id")

    def games(
        self,
        chosen: Filter,
        limit: int | None = None,
        offset: int = 0,
        is_latest_first: bool = False,
        columns: Sequence[str] = GAME_COLUMNS,
    ) -> Iterator[Row]:
        where, values = chosen.where(self.log)
        order = f"ORDER BY id {'DESC' if is_latest_first else 'ASC'} LIMIT :most OFFSET :skip"
        fields = ", ".join(f'g."{column}"' for column in columns)
        sql = f"SELECT {fields} FROM all_games g WHERE {where} {order}"
        most = -1 if limit is None else min(limit, LARGEST_ID)
        return self._rows(sql, values | {"most": most, "skip": min(offset, LARGEST_ID)})

    def totals(self, chosen: Filter) -> Tally:
        where, values = chosen.where(self.log)
        tally = Tally()
        games = (
            f"SELECT status, count(*) n, sum(plies) plies FROM all_games g WHERE {where} GROUP BY 1"
        )
        for row in self._rows(games, values):
            tally.statuses[row["status"]] = row["n"]
            tally.plies += row["plies"]
        findings = (
            "SELECT f.severity, f.rule, count(*) n FROM finding_log f"
            f" JOIN all_games g ON g.id = f.verdict WHERE {where} GROUP BY 1, 2"
        )
        for row in self._rows(findings, values):
            tally.findings[row["severity"], row["rule"]] = row["n"]
        return tally

    def _stored(self, verdict_id: int) -> Row:
        sql = f"{_STORED} WHERE g.id = ?"
        for row in self._rows(sql, [max(0, min(verdict_id, LARGEST_ID))]):
            return row
        raise NotLogged(f"the log has no verdict {verdict_id}; `referee log games` lists them")

    def verdict(self, verdict_id: int) -> tuple[Verdict, Record]:
        """A verdict just as it was given, and the text that it was given on."""
        row = self._stored(verdict_id)
        findings = self._rows(_FINDINGS, [row["id"]])
        same = ("file", "index", "line", "game", "game_source", "version", "status", "plies")
        verdict = Verdict(
            **{key: row[key] for key in (*same, "recorded_result", "proved_plies")},
            position=row["position"],
            turn=row["turn"],
            result=row["result"],
            candidates=tuple(json.loads(row["candidates"])),
            options=json.loads(row["options"]),
            tags=json.loads(row["tags"]),
            outcome=row["outcome"] and Outcome(**json.loads(row["outcome"])),
            findings=tuple(map(_finding, findings)),
            forced_colours=json.loads(row["forced_colours"] or "null"),
        )
        return verdict, self._record(row)

    def verdicts_of(self, source: int, count: int) -> Iterator[tuple[Verdict, Record]]:
        sql = "SELECT id FROM verdicts WHERE source = ? AND number <= ? ORDER BY number"
        return (self.verdict(row["id"]) for row in self._rows(sql, [source, count]))

    def transcripts(self, chosen: Filter) -> Iterator[Logged]:
        where, values = chosen.where(self.log)
        rows = self._rows(f"{_STORED} WHERE {where} ORDER BY g.id", values)
        for _, same_source in groupby(rows, itemgetter("source")):
            first = next(same_source)
            settings, prefix = _settings(first), self._prefix(first["source"])
            for row in chain([first], same_source):
                yield Logged(self._record(row), settings, prefix, row["file"])

    def judged_again(self, verdict_id: int, prove: str | None = None) -> Judgement:
        """Today's verdict on the logged text, under the logged game and settings."""
        row = self._stored(verdict_id)
        settings = _settings(row, prove)
        transcript, prefix = Transcript(self._record(row)), self._prefix(row["source"])
        return judge(transcript, settings, prefix, row["file"], history=True)

    def _record(self, row: Row) -> Record:
        place = row["index"], row["text_line"], row["text_column"]
        record = Record(row["transcript"], *place, row["encoding"])
        if row["is_cut_short"]:
            cause = next(self._rows(_FINDINGS, [row["id"]]))
            record.failure = Unreadable(cause["rule"], Citation(cause["message"]))
        return record

    def _prefix(self, source: int) -> Prefix:
        sql = (
            "SELECT t.text FROM verdicts v JOIN transcripts t USING (hash)"
            " WHERE source = ? ORDER BY number"
        )
        records = leading(Record(row["text"]) for row in self._rows(sql, [source]))
        return Prefix(tuple(record.text for record in records))

    def forget(self, runs: Sequence[int]) -> int:
        """Deletes runs, and the transcripts that only they held. Gives the number of verdicts."""
        sql = self.log.connection.execute
        forgotten = 0
        with self.log.transaction():
            for run in dict.fromkeys(runs):
                if not sql("DELETE FROM run_log WHERE id = ?", [min(run, LARGEST_ID)]).rowcount:
                    raise NotLogged(f"the log has no run {run}; `referee log runs` lists them")
                verdicts = "FROM verdicts WHERE source IN (SELECT id FROM sources WHERE run = ?)"
                sql(f"DELETE FROM finding_log WHERE verdict IN (SELECT id {verdicts})", [run])
                forgotten += sql(f"DELETE {verdicts}", [run]).rowcount
                sql("DELETE FROM sources WHERE run = ?", [run])
            sql(
                "DELETE FROM transcripts WHERE hash NOT IN"
                " (SELECT hash FROM verdicts UNION ALL SELECT hash FROM ruling_log)"
            )
            sql("DELETE FROM contexts WHERE id NOT IN (SELECT context FROM verdicts)")
        with self.log.guarded():
            self.log.db.vacuum()
            sql("PRAGMA wal_checkpoint(TRUNCATE)")
        return forgotten


def _settings(row: Row, prove: str | None = None) -> Settings:
    logged = json.loads(row["settings"])
    return Settings.from_dict(logged if prove is None else logged | {"prove": prove})


def _finding(row: Row) -> Finding:
    same = ("severity", "rule", "ply", "line", "column", "player", "move", "message", "source")
    lists: Row = {
        key: tuple(json.loads(row[key])) for key in ("legal", "legal_under", "conflicting_lines")
    }
    proof = row["proof"] and Proof(
        result=row["proof"],
        core=tuple(json.loads(row["core"])),
        witness=row["witness"],
        scope=row["scope"] or Scope.MOVE,
    )
    return Finding(**{key: row[key] for key in (*same, "position")}, **lists, proof=proof)
