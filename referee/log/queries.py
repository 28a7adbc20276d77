"""Queries the verdict log for runs, games and verdicts, and deletes runs from it."""

import json
import os
from array import array
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from attrs import asdict, frozen

from referee.judging.detection import FileStart
from referee.judging.identity import result_key
from referee.judging.judgement import Tally
from referee.judging.selection import Selection
from referee.judging.settings import Settings
from referee.judging.submissions import Submission
from referee.log.database import LARGEST_ID, Log
from referee.log.writer import first_games_key
from referee.model.dates import read_date
from referee.model.errors import NotLogged, Unreadable
from referee.model.kinds import Scope
from referee.model.messages import Citation
from referee.model.names import fold_accents
from referee.model.verdict import Finding, Outcome, Proof, Verdict
from referee.notation.files.origin import Origin, take_first_records
from referee.notation.files.records import Record
from referee.version import VERSION

if TYPE_CHECKING:
    from referee.rulings.matching import Sieve

_DATE = "coalesce(nullif(g.date, ''), json_extract(g.tags, '$.UTCDate'))"
# All the players' names in one text, for a row of `all_games` or of `rulings`.
NAMES = "printf('%s %s %s', white, black, players)"
_CLAUSES = {
    "run": "g.run = :run",
    "status": "g.status = :status",
    "game": "g.game = :game",
    "min_plies": "g.plies >= :min_plies",
    "location": "g.id IN (SELECT v.id FROM located_sources s CROSS JOIN verdicts v"
    " ON v.source = s.id WHERE s.ruling_location = :location)",
    "ids": "g.id IN (SELECT value FROM json_each(:ids))",
    "edited_with": """EXISTS (SELECT 1 FROM replaced_records) AND g.id IN (
        SELECT v.id FROM located_sources s CROSS JOIN verdicts v ON v.source = s.id
        WHERE s.run <> :edited_with AND (
            s.made_in IN (SELECT ruling_location FROM located_sources WHERE run = :edited_with)
            OR s.ruling_location IN (SELECT made_in FROM sources WHERE run = :edited_with))
    )""",
    "result": "result_key(coalesce(g.result, g.recorded_result)) = :result",
    "rule": "g.id IN (SELECT verdict FROM finding_log WHERE rule = :rule)",
    "file": "g.id IN (SELECT v.id FROM sources s CROSS JOIN verdicts v ON v.source = s.id"
    " WHERE instr(unaccented(s.file), unaccented(:file)) OR s.location = :path"
    " OR instr(unaccented(s.location), unaccented(:file)))",
    "event": "mentions(g.event, :event)",
    "since": f"earliest({_DATE}) >= :since",
    "until": f"latest({_DATE}) <= :until",
    "player": "(mentions(g.white, :player) OR mentions(g.black, :player)"
    " OR mentions(g.players, :player))",
    "names": f"mentions({NAMES}, :names)",
}
Row = dict[str, Any]
GAME_COLUMNS = (
    *("id", "run", "file", "index", "game", "status", "rule", "plies"),
    *("white", "black", "players", "event", "recorded_result", "date", "round"),
)
# Each row is one of `all_games`, with what is needed to judge the game again.
_GAMES = """(
    SELECT g.*, v.source, v.text_line, v.text_column, v.is_cut_short, r.settings, s.ruling_location
    FROM all_games g JOIN verdicts v USING (id) JOIN run_log r ON r.id = g.run
    JOIN located_sources s ON s.id = v.source
)"""
_PAGE_ROWS = 1000
_FINDINGS = "SELECT * FROM finding_log WHERE verdict = ? ORDER BY id"


@frozen
class Filter:
    """The conditions that choose logged games. The fields of a `Selection` mean the same here.

    With `run` or `ids`, it also finds verdicts that newer ones have replaced. `names` is like
    `player`, but may have words of both players' names. `location` is that of a `Submission`.
    `edited_with` takes the other runs' games that an edit has put in one file with this run's.
    """

    player: str | None = None
    event: str | None = None
    status: str | None = None
    rule: str | None = None
    file: str | None = None
    game: str | None = None
    run: int | None = None
    since: date | None = None
    until: date | None = None
    result: str | None = None
    min_plies: int = 0
    location: str | None = None
    names: str | None = None
    ids: Sequence[int] | None = None
    edited_with: int | None = None

    @classmethod
    def of(cls, selection: Selection, **others: Any) -> Self:
        return cls(**asdict(selection), **others)

    def where(self, log: Log) -> tuple[str, dict[str, Any]]:
        """Returns the SQL condition on the row `g` of `all_games` in this log, and its values."""
        values = {
            key: _to_sql_value(value) for key, value in asdict(self).items() if value is not None
        }
        used = [clause for key, clause in _CLAUSES.items() if key in values]
        if self.run is None and self.ids is None:
            used.append("g.is_newest")
        log.add_function("result_key", result_key)
        log.add_function("unaccented", fold_accents)
        log.add_function("earliest", lambda written: _to_sql_value(read_date(written).earliest))
        log.add_function("latest", lambda written: _to_sql_value(read_date(written).latest))
        return " AND ".join(used), values | {"path": os.path.abspath(self.file or "")}


class Page(NamedTuple):
    """The part of a list that is wanted. With no `limit`, it is all that follows the `offset`."""

    limit: int | None = None
    offset: int = 0
    is_latest_first: bool = False

    @property
    def clause(self) -> str:
        order, most = "DESC" if self.is_latest_first else "ASC", self.limit
        skipped = f"OFFSET {_to_sql_value(self.offset):d}"
        return (
            f"ORDER BY id {order} LIMIT {-1 if most is None else _to_sql_value(most):d} {skipped}"
        )


def _quote_columns(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column}"' for column in dict.fromkeys(columns))


def _to_sql_value(value: object) -> object:
    """Returns the value in a form that SQLite can bind, with an integer kept within range."""
    if isinstance(value, int):
        return max(-1, min(value, LARGEST_ID))
    if isinstance(value, list | tuple):
        return json.dumps(value)
    return value.isoformat() if isinstance(value, date) else value


class Queries:
    """The queries on one open log."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self._rows = log.rows

    def runs(self) -> Iterator[Row]:
        return iter(list(self._rows("SELECT * FROM runs ORDER BY id")))

    def games(
        self, chosen: Filter, page: Page | None = None, columns: Sequence[str] = GAME_COLUMNS
    ) -> Iterator[Row]:
        """Yields the chosen games as they were checked, whatever has been ruled on them since."""
        page = page or Page()
        return self._read_by_id(
            self._select_ids(chosen, page), _quote_columns(columns), page.is_latest_first
        )

    def games_by_id(self, ids: Sequence[int], columns: Sequence[str]) -> Iterator[Row]:
        """Yields the games with these ids, in order. It spares the import of sqlite-utils."""
        is_chosen = "id IN (SELECT value FROM json_each(?))"
        sql = f"SELECT {_quote_columns(columns)} FROM all_games WHERE {is_chosen} ORDER BY id"
        with self.log.guarded():
            found = self.log.connection.execute(sql, [json.dumps(ids)]).fetchall()
        return (dict(zip(columns, row, strict=True)) for row in found)

    def list_values(self, chosen: Filter, columns: Sequence[str]) -> list[tuple[Any, ...]]:
        """Returns a few columns of all the chosen games at once, which is quicker than `games`."""
        where, values = chosen.where(self.log)
        sql = f"SELECT {_quote_columns(columns)} FROM all_games g WHERE {where}"
        with self.log.guarded():
            return self.log.connection.execute(sql, values).fetchall()

    def _select_ids(
        self, chosen: Filter, page: Page, texts: Iterable[str] | None = None
    ) -> Sequence[int]:
        """Returns the ids of the chosen games or, with `texts`, of those with such a hash."""
        where, values = chosen.where(self.log)
        if texts is not None:
            where += " AND g.hash IN (SELECT value FROM json_each(:texts))"
            values["texts"] = json.dumps(list(texts))
        sql = f"SELECT id FROM all_games g WHERE {where} {page.clause}"
        with self.log.guarded():
            return array("q", map(itemgetter(0), self.log.connection.execute(sql, values)))

    def _read_by_id(self, ids: Sequence[int], fields: str, is_reversed: bool) -> Iterator[Row]:
        """Reads the games some at a time, so that a slow reader keeps no writer waiting."""
        order = Page(is_latest_first=is_reversed).clause
        sql = f"SELECT {fields} FROM {_GAMES} WHERE id IN (SELECT value FROM json_each(?)) {order}"
        for start in range(0, len(ids), _PAGE_ROWS):
            yield from list(self._rows(sql, [json.dumps(list(ids[start : start + _PAGE_ROWS]))]))

    def totals(self, chosen: Filter) -> Tally:
        """Returns the counts of the chosen games' statuses, plies and findings."""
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

    def _fetch_game_row(self, verdict_id: int) -> Row:
        sql = f"SELECT * FROM {_GAMES} WHERE id = ?"
        for row in self._rows(sql, [max(0, min(verdict_id, LARGEST_ID))]):
            return row
        raise NotLogged(f"the log has no verdict {verdict_id}; `referee log games` lists them")

    def verdict(self, verdict_id: int) -> tuple[Verdict, Record]:
        """Returns a verdict just as it was given, and its record. Raises `NotLogged`."""
        row = self._fetch_game_row(verdict_id)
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
            findings=tuple(map(_restore_finding, findings)),
            forced_colours=json.loads(row["forced_colours"] or "null"),
        )
        return verdict, self._restore_record(row)

    def verdicts_of(self, source: int, count: int) -> Iterator[tuple[Verdict, Record]]:
        """Yields the verdicts on the first `count` games of a source, with their records."""
        sql = "SELECT id FROM verdicts WHERE source = ? AND number <= ? ORDER BY number"
        return (self.verdict(row["id"]) for row in list(self._rows(sql, [source, count])))

    def submissions(self, chosen: Filter) -> Iterator[Submission]:
        """Yields the chosen games with their logged settings, to judge them again."""
        return (game for _, game in self.submissions_by_id(self._select_ids(chosen, Page())))

    def sifted(self, sieve: "Sieve", chosen: Filter) -> Iterator[Submission]:
        """Yields those of the chosen games that the sieve admits."""
        ruled = self._select_ids(chosen, Page(), sieve.texts)
        sieve = sieve.narrow(row["hash"] for row in self._read_by_id(ruled, "hash", False))
        admitted = ruled
        if sieve.needs_tags:
            rows = self.games(chosen, columns=("id", "hash", "tags", "ruling_location", "index"))
            admitted = [row["id"] for row in rows if is_admitted(sieve, row)]
        return (game for _, game in self.submissions_by_id(admitted))

    def sifted_in_run(self, sieve: "Sieve", run: int) -> Iterator[Submission]:
        """Yields the admitted games of a run, and of the files that its games were edited in."""
        for chosen in (Filter(run=run), Filter(edited_with=run)):
            yield from self.sifted(sieve, chosen)

    def is_edited(self, location: str) -> bool:
        """Returns whether a record of the file at this location has been replaced by an edit."""
        return any(self._rows("SELECT 1 FROM sources WHERE made_in = ? LIMIT 1", [location]))

    def submissions_by_id(self, ids: Sequence[int]) -> Iterator[tuple[int, Submission]]:
        """Yields each of these verdicts' ids, which are in order, with its game."""
        for source, rows in groupby(self._read_by_id(ids, "*", False), itemgetter("source")):
            first = next(rows)
            settings, file_start = _restore_settings(first), self._fetch_file_start(source)
            for row in chain([first], rows):
                place = row["file"], row["ruling_location"]
                yield row["id"], Submission(self._restore_record(row), settings, file_start, *place)

    def submission(self, verdict_id: int) -> Submission:
        """Returns one logged game, as `submissions` does. Raises `NotLogged`."""
        return next(self.submissions_by_id([self._fetch_game_row(verdict_id)["id"]]))[1]

    def run_of(self, verdict_id: int) -> int:
        return int(self._fetch_game_row(verdict_id)["run"])

    def verdict_ids(self, run: int) -> list[int]:
        sql = (
            "SELECT v.id FROM sources s CROSS JOIN verdicts v ON v.source = s.id"
            " WHERE s.run = ? ORDER BY v.id"
        )
        return [row["id"] for row in self._rows(sql, [run])]

    def uploads_like(self, origin: Origin, settings: Settings) -> list[int]:
        """Returns this version's runs of an upload with this name, first games and settings.

        A file or a pasted text that has been replaced is left out.
        """
        sql = (
            "SELECT DISTINCT r.id FROM sources s CROSS JOIN run_log r ON r.id = s.run"
            " WHERE s.holder GLOB 'input *' AND s.file = ? AND s.prefix = ?"
            " AND r.version = ? AND r.settings = ? AND NOT EXISTS"
            " (SELECT 1 FROM sources later WHERE later.holder = s.holder AND later.run > s.run)"
            " AND NOT (s.location = '-' AND s.holder IN (SELECT holder FROM replaced_records))"
            " ORDER BY r.id DESC"
        )
        values = [origin.label, first_games_key(origin), VERSION, json.dumps(settings.to_dict())]
        return [row["id"] for row in self._rows(sql, values)]

    def _restore_record(self, row: Row) -> Record:
        place = row["index"], row["text_line"], row["text_column"]
        record = Record(row["transcript"], *place, row["encoding"])
        if row["is_cut_short"]:
            cause = next(self._rows(_FINDINGS, [row["id"]]))
            record.failure = Unreadable(cause["rule"], Citation(cause["message"]))
        return record

    def _fetch_file_start(self, source: int) -> FileStart:
        sql = (
            "SELECT t.text FROM verdicts v JOIN transcripts t USING (hash)"
            " WHERE source = ? ORDER BY number"
        )
        records = take_first_records(Record(row["text"]) for row in self._rows(sql, [source]))
        return FileStart(tuple(record.text for record in records))

    def forget(self, runs: Sequence[int]) -> int:
        """Deletes runs, and the transcripts that only they held. Returns how many verdicts went."""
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
            sql("DELETE FROM replaced_records WHERE successor NOT IN (SELECT id FROM sources)")
            sql("DELETE FROM contexts WHERE id NOT IN (SELECT context FROM verdicts)")
        with self.log.guarded():
            sql("VACUUM")
        return forgotten


def is_admitted(sieve: "Sieve", row: Row) -> bool:
    """Returns whether a ruling may go to the game in this row."""
    return sieve.admits(row["hash"], json.loads(row["tags"]), row["ruling_location"], row["index"])


def _restore_settings(row: Row) -> Settings:
    return Settings.from_dict(json.loads(row["settings"]))


def _restore_finding(row: Row) -> Finding:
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
