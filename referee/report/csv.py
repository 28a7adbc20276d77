"""Writes CSV that is safe to open in a spreadsheet, and to print in a terminal."""

import csv
import io
from collections.abc import Iterable, Mapping
from numbers import Number

from referee.games.registry import rule_book
from referee.judging.findings import name_of
from referee.model.verdict import Verdict
from referee.report.terminal import escape_controls
from referee.rules.catalogue import game_ids

COLUMNS = (
    *("file", "index", "line", "game", "status", "plies", "white", "black", "players", "event"),
    *("date", "recorded_result", "outcome", "winner", "rule", "ply", "move", "message", "warnings"),
    "round",
)
_STARTS_A_FORMULA = tuple("=+-@＝＋－＠")


def csv_row(values: Iterable[object]) -> str:
    out = io.StringIO()
    # Quotes also keep a `;` in a name from starting a cell where that is the separator.
    csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC).writerow(map(_cell, values))
    return out.getvalue()


def _cell(value: object) -> object:
    """Returns a cell's value, with a `'` before text that a spreadsheet would run as a formula."""
    if value is None or isinstance(value, Number):
        return value
    text = str(value)
    return (
        f"'{escape_controls(text)}"
        if text.lstrip().startswith(_STARTS_A_FORMULA)
        else escape_controls(text)
    )


def sides(verdict: Verdict) -> tuple[str | None, str | None]:
    """Returns the names of White and Black, where the verdict's tags give them."""
    return named_sides(verdict.tags, verdict.game)


def named_sides(tags: Mapping[str, str], game: str | None) -> tuple[str | None, str | None]:
    """Returns the names of White and Black in these tags, which may call them P1 and P2."""
    is_numbered = ("P1" in tags or "P2" in tags) and game in game_ids()
    book = rule_book(game) if is_numbered else None
    return name_of("white", tags, book), name_of("black", tags, book)


def verdict_row(verdict: Verdict) -> str:
    """Returns a verdict's line of CSV, with the `COLUMNS` and only its first fault."""
    v, outcome = verdict, verdict.outcome
    fault = next((f for f in v.findings if f.severity in ("violation", "error")), None)
    warnings = dict.fromkeys(f.rule for f in v.findings if f.severity == "warning")
    return csv_row(
        (
            *(v.file, v.index, v.line, v.game, v.status, v.plies, *sides(v)),
            *(v.tags.get(tag) for tag in ("Players", "Event", "Date")),
            v.recorded_result,
            *((outcome.kind, outcome.winner) if outcome else (None,) * 2),
            *((fault.rule, fault.ply, fault.move, fault.shown_message) if fault else (None,) * 4),
            " ".join(warnings),
            v.tags.get("Round"),
        )
    )
