"""Questions to the verdict log."""

import json
import os
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import evolve, frozen

from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.judging.tally import Tally
from referee.log.database import LARGEST_ID, Log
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
    *("white", "black", "players", "event", "recorded_result"),
)
_LISTED = ", ".join(f'g."{column}"' for column in GAME_COLUMNS)


@frozen
class Filter:
    """Names match in part, whatever their case and accents. With `run`, older verdicts count."""

    player: str | None = None
    event: str | None = None
    status: str | None = None
    rule: str | None = None
    file: str | None = None
    game: str | None = None
    run: int | None = None
    index: int | None = None

    def where(self) -> tuple[str, Row]:
        clauses = {
            "player": "(mentions(g.white, :player) OR mentions(g.black, :player)"
            " OR mentions(g.players, :player))",
            "event": "mentions(g.event, :event)",
            "status": "g.status = :status",
            "rule": "g.id IN (SELECT verdict FROM finding_log WHERE rule = :rule)",
            "file": "(instr(g.file, :file) OR instr(g.location, :file) OR g.location = :location)",
            "game": "g.game = :game",
            "run": "g.run = :run",
            "index": 'g."index" = :index',
        }
        values = {key: getattr(self, key) for key in clauses if getattr(self, key) is not None}
        used = [clauses[key] for key in values]
        if self.run is None:
            used.append("g.is_newest")
        for key, value in values.items():
            if isinstance(value, int):
                values[key] = max(-1, min(value, LARGEST_ID))
        return " AND ".join(used), values | {"location": os.path.abspath(self.file or "")}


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
    ) -> Iterator[Row]:
        where, values = chosen.where()
        order = f"ORDER BY id {'DESC' if is_latest_first else 'ASC'} LIMIT :most OFFSET :skip"
        sql = f"SELECT {_LISTED} FROM all_games g WHERE {where} {order}"
        most = -1 if limit is None else min(limit, LARGEST_ID)
        return self._rows(sql, values | {"most": most, "skip": min(offset, LARGEST_ID)})

    def totals(self, chosen: Filter) -> Tally:
        where, values = chosen.where()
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

    def duplicates(self, chosen: Filter, fewest_plies: int = 1) -> Iterator[Row]:
        """Legal games with the same start and moves, each with the number of its `group`."""
        where, values = chosen.where()
        sql = f"""
            WITH copies AS (
                SELECT id, min(id) OVER same AS first, count(*) OVER same AS size
                FROM all_games g
                WHERE {where} AND moves_digest IS NOT NULL AND plies >= :fewest
                WINDOW same AS (PARTITION BY game, plies, moves_digest)
            )
            SELECT dense_rank() OVER (ORDER BY first) AS "group", {_LISTED}
            FROM copies JOIN all_games g USING (id) WHERE size > 1 ORDER BY first, id
        """
        return self._rows(sql, values | {"fewest": min(fewest_plies, LARGEST_ID)})

    def _stored(self, verdict_id: int) -> Row:
        sql = (
            "SELECT g.*, v.text_line, v.text_column, v.is_cut_short, r.settings"
            " FROM all_games g JOIN verdicts v USING (id)"
            " JOIN run_log r ON r.id = g.run WHERE g.id = ?"
        )
        for row in self._rows(sql, [max(0, min(verdict_id, LARGEST_ID))]):
            return row
        raise NotLogged(f"the log has no verdict {verdict_id}; `referee log games` lists them")

    def verdict(self, verdict_id: int) -> tuple[Verdict, Record]:
        """A verdict just as it was given, and the text that it was given on."""
        row = self._stored(verdict_id)
        findings = self._rows(
            "SELECT * FROM finding_log WHERE verdict = ? ORDER BY id", [row["id"]]
        )
        same = ("file", "index", "line", "game", "game_source", "version", "status", "plies")
        verdict = Verdict(
            **{key: row[key] for key in (*same, "recorded_result", "proved_plies")},
            candidates=tuple(json.loads(row["candidates"])),
            options=json.loads(row["options"]),
            tags=json.loads(row["tags"]),
            outcome=row["outcome"] and Outcome(**json.loads(row["outcome"])),
            findings=tuple(map(_finding, findings)),
            forced_colours=json.loads(row["forced_colours"] or "null"),
        )
        place = row["index"], row["text_line"], row["text_column"]
        return verdict, Record(row["transcript"], *place, row["encoding"])

    def verdicts_of(self, source: int, count: int) -> Iterator[tuple[Verdict, Record]]:
        sql = "SELECT id FROM verdicts WHERE source = ? AND number <= ? ORDER BY number"
        return (self.verdict(row["id"]) for row in self._rows(sql, [source, count]))

    def judged_again(self, verdict_id: int, prove: str | None = None) -> Judgement:
        """Today's verdict on the logged text, under the logged game and settings."""
        verdict, record = self.verdict(verdict_id)
        row = self._stored(verdict_id)
        settings = Settings.from_dict(json.loads(row["settings"]))
        if prove is not None:
            settings = evolve(settings, prove=prove)
        if row["is_cut_short"]:
            cause = verdict.findings[0]
            record.failure = Unreadable(cause.rule, Citation(cause.message))
        return judge(
            Transcript(record), settings, self._prefix(verdict_id), verdict.file, history=True
        )

    def _prefix(self, verdict_id: int) -> Prefix:
        sql = (
            "SELECT t.text FROM verdicts v JOIN transcripts t USING (hash)"
            " WHERE source = (SELECT source FROM verdicts WHERE id = ?) ORDER BY number"
        )
        records = leading(Record(row["text"]) for row in self._rows(sql, [verdict_id]))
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
