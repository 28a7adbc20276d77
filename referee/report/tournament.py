"""Writes events as text, as CSV, and as a page to print and sign."""

import html
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from referee.model.messages import Message, shown
from referee.report.crosstable import Cell, Table, figures_of, numbers_of, text_of
from referee.report.csv import csv_row
from referee.report.event_report import Block, EventReport, ListItem, event_report
from referee.report.html.page import TEMPLATES, page_closing, page_opening
from referee.report.terminal import align_columns, escape_controls, width
from referee.tournaments.event import Event, Pairing, Standing, TeamMatch
from referee.tournaments.regulations import Regulations
from referee.tournaments.tie_breaks import tie_breaks_in

CSV_COLUMNS = (
    *("event", "kind", "rank", "player", "games", "points", "crosstable"),
    *("rule", "message", "records"),
)
TEAM_COLUMNS = ("team", "match_points", "board_points", "round", "board", "opponent", "conceded")
# This many characters of a table fit across a sheet of A4 or Letter that lies on its side.
PAGE_WIDTH = 155
_NARROWEST_TERMINAL = 40


def events_text(events: Sequence[Event], terminal_width: int) -> str:
    """Returns the events' reports as text, with no line wider than the terminal."""
    console = Console(width=max(terminal_width, _NARROWEST_TERMINAL))
    return "\n\n".join(_event_text(event, console) for event in events)


def _event_text(event: Event, console: Console) -> str:
    def paragraph(text: str, indent: str = "") -> str:
        lines = _wrap_text(text, console.width - len(indent), console)
        return "".join(f"{indent}{line}\n" for line in lines)

    report = event_report(event, console.width)
    text = paragraph(event.name) + paragraph(report.summary)
    for label, value in report.facts:
        text += paragraph(shown(Message("{label}: {value}", label=label, value=value)))
    text += "".join(f"\n{paragraph(caution)}" for caution in report.cautions)
    for block in report.blocks:
        text += f"\n{block.heading}\n"
        text += "\n".join(_table_text(table, console) for table in block.tables)
        text += "".join(map(paragraph, block.notes))
    if report.has_open_ties:
        advice = Message(
            "To break the ties, give the event's own order with --tie-break, such as {swiss} for "
            "a Swiss or {round_robin} for a round robin.",
            swiss="solkoff-short,solkoff-plus",
            round_robin="wins,head-to-head,best-result",
        )
        text += paragraph(shown(advice))
    for heading, remarks in report.sections:
        text += f"\n{heading}\n"
        for remark in remarks:
            text += paragraph(f"{remark.title}  {text_of(remark.places)}".rstrip())
            text += paragraph(remark.text, "  ")
    if event.regulations.arbiter and event.standings:
        blank = Message("{label}: {value}", label=Message("Signature"), value="_" * 24)
        text += "\n" + paragraph(shown(blank))
    return text


def _table_text(table: Table, console: Console) -> str:
    rows: list[list[str]] = []
    headings = [column.heading for column in table]
    for texts in [headings, *zip(*(map(text_of, c.cells) for c in table), strict=True)]:
        cells = [_wrap_text(text, c.width, console) for text, c in zip(texts, table, strict=True)]
        height = max(map(len, cells))
        rows += ([cell[n] if n < len(cell) else "" for cell in cells] for n in range(height))
    return align_columns(rows)


def _wrap_text(text: str, most: int, console: Console) -> list[str]:
    text = escape_controls(text)
    if width(text) <= most:
        return [text] if text else []
    return [line.plain.rstrip() for line in Text(text).wrap(console, most, overflow="fold")]


def events_csv(events: Sequence[Event], regulations: Regulations) -> str:
    """Returns the events as CSV.

    After the `CSV_COLUMNS` come the game points, tie-breaks and `TEAM_COLUMNS` that are used.
    """
    names = [*CSV_COLUMNS, *["game_points"] * regulations.by_match, *regulations.tie_breaks]
    if any(event.teams for event in events):
        names = list(dict.fromkeys([*names, *TEAM_COLUMNS, *tie_breaks_in(regulations.team_order)]))
    rows = ({"event": event.name} | row for event in events for row in _csv_rows(event))
    return csv_row(names) + "".join(csv_row(map(row.get, names)) for row in rows)


def _csv_rows(event: Event) -> Iterable[dict[str, object]]:
    figures = figures_of(event)

    def standings(kind: str, rows: Sequence[Standing]) -> Iterable[dict[str, object]]:
        numbers = numbers_of(rows)
        for row in rows:
            met = " ".join(figures.result_against(each, numbers, "bye") for each in row.meetings)
            yield row.to_dict() | {"kind": kind, "crosstable": met} | row.tie_breaks

    yield from standings("team", event.teams)
    for match in event.matches:
        yield from _match_rows(match)
    yield from standings("standing", event.standings)
    for kind, games in (("change", event.changes), ("uncounted", event.uncounted)):
        for game, why in games:
            yield {"kind": kind, "message": shown(why), "records": _name_records([game])}
    for game, ruling in event.rulings:
        yield {"kind": "ruling", "message": ruling.fingerprint, "records": _name_records([game])}
    for finding in event.findings:
        message, records = shown(finding.message), _name_records(finding.games)
        yield {"kind": "finding", "rule": finding.rule, "message": message, "records": records}


def _match_rows(match: TeamMatch) -> Iterable[dict[str, object]]:
    """Yields a row for the match and one for each board, as the first team sees them."""
    shared: dict[str, object] = {"round": match.round, "team": match.teams[0]}
    yield shared | {
        "kind": "match",
        "opponent": match.teams[1],
        "match_points": match.match_points[0] if match.fared else None,
        **dict(zip(("board_points", "conceded"), match.board_points, strict=True)),
    }
    for board in match.boards:
        yield shared | {
            "kind": "board",
            "board": board.number,
            "records": _name_records(board.games),
            **dict(zip(("player", "opponent"), board.players, strict=True)),
            **dict(zip(("points", "conceded"), board.points, strict=False)),
        }


def _name_records(games: Iterable[Pairing]) -> str:
    by_file: dict[str, list[str]] = {}
    for game in games:
        by_file.setdefault(game.file, []).append(f"#{game.index}")
    return "; ".join(f"{file} {', '.join(indexes)}" for file, indexes in by_file.items())


def tournament_page(events: Sequence[Event]) -> str:
    title = events[0].name if len(events) == 1 else shown(Message("Tournaments"))
    page = page_opening(title, "", style=(TEMPLATES / "tournament.css").read_text("utf-8"))
    page += "".join(_article(event, event_report(event, PAGE_WIDTH)) for event in events)
    return page + page_closing("")


def _article(event: Event, report: EventReport) -> str:
    """Returns an event's HTML. web/templates/tournament.js builds the same, with links."""
    facts = "".join(_element("dt", label) + _element("dd", value) for label, value in report.facts)
    parts = [
        f"<header>{_element('h1', event.name)}{_element('p', report.summary, 'faint')}</header>",
        f"<dl>{facts}</dl>",
        *(_element("p", caution, "caution") for caution in report.cautions),
        *map(_block_html, report.blocks),
    ]
    if report.has_open_ties:
        advice = Message("To break the ties, give the event's own order with --tie-break.")
        parts.append(_element("p", advice, "faint screen"))
    for heading, remarks in report.sections:
        items = "".join(map(_remark_html, remarks))
        parts += [_element("h2", heading), f'<ul class="remarks">{items}</ul>']
    labels = (Message("Arbiter"), Message("Date"), Message("Signature"))
    signed = _element("b", event.regulations.arbiter or "")
    signed += "".join(_element("div", label) for label in labels)
    if event.standings:
        parts.append(f'<div class="signatures">{signed}</div>')
    return '<article class="event">\n' + "\n".join(parts) + "\n</article>\n"


def _block_html(block: Block) -> str:
    tables = "\n".join(map(_table_html, block.tables))
    notes = "".join(_element("p", note, "faint") for note in block.notes)
    return f'{_element("h2", block.heading)}<div class="{block.role}">{tables}</div>{notes}'


def _table_html(table: Table) -> str:
    def row(cells: Iterable[Cell]) -> str:
        both = zip(table, cells, strict=True)
        return f"<tr>{''.join(_element('td', text_of(cell), c.role) for c, cell in both)}</tr>\n"

    head = "".join(_element("th", column.heading, column.role) for column in table)
    body = "".join(map(row, zip(*(column.cells for column in table), strict=True)))
    return (
        f'<div class="crosstable" tabindex="0"><table><thead><tr>{head}</tr></thead>\n'
        f"<tbody>{body}</tbody></table></div>"
    )


def _remark_html(remark: ListItem) -> str:
    places = _element("span", text_of(remark.places), "faint")
    return f"<li>{_element('b', remark.title)} {places}{_element('p', remark.text)}</li>\n"


def _element(tag: str, words: object, classes: str = "") -> str:
    """Returns an HTML element with these words, escaped."""
    opening = f'{tag} class="{classes}"' if classes else tag
    return f"<{opening}>{html.escape(escape_controls(shown(words)))}</{tag}>"
