"""An event as text, as CSV, and as a page to print."""

import html
from collections.abc import Iterable, Sequence

from referee.model.messages import Message, Series, Words, game_count, shown
from referee.report.csv import csv_row
from referee.report.html.page import TEMPLATES, page_closing, page_opening
from referee.report.terminal import columns, safe
from referee.tournaments.event import Event, Meeting, Pairing

Rows = list[list[object]]
CSV_COLUMNS = (
    *("event", "kind", "rank", "player", "games", "points", "crosstable"),
    *("rule", "message", "records"),
)
# With more players than this, a column for each does not fit a page, and rounds are shown.
_WIDEST_GRID = 16


def sections(event: Event) -> list[tuple[Words, Rows]]:
    """Each heading with its table, whose first row names the columns. The standings come first."""
    findings: Rows = [[f.rule, f.message, _places(f.games)] for f in event.findings]
    changes: Rows = [
        [_game(game), game.recorded or "*", game.result or "*", why] for game, why in event.changes
    ]
    uncounted: Rows = [[_game(game), why] for game, why in event.uncounted]
    game, why = Message("Game played"), Message("Reason")
    tables: list[tuple[Words, list[object], Rows]] = [
        (
            Message("What the rulings change"),
            [game, Message("Recorded"), Message("Stands"), why],
            changes,
        ),
        (Message("Not counted"), [game, why], uncounted),
        (
            Message("For the arbiter to look at"),
            [Message("Rule"), Message("Finding"), Message("Games")],
            findings,
        ),
    ]
    others = [(heading, [header, *rows]) for heading, header, rows in tables if rows]
    return [(Message("Standings"), _crosstable(event)), *others]


def _crosstable(event: Event) -> Rows:
    """A column for each opponent or, in a large event, for each round."""
    numbers = _numbers(event)
    is_grid = len(numbers) <= _WIDEST_GRID
    known = {meeting.round for standing in event.standings for meeting in standing.meetings}
    rounds = sorted(known, key=lambda r: (not r, [part.zfill(6) for part in r.split(".")]))
    header: list[object] = [Message("No."), Message("Rank"), Message("Player")]
    header += [Message("Games"), Message("Points")]
    header += numbers.values() if is_grid else [Message("R{n}", n=r or "?") for r in rounds]
    rows = [header]
    for standing in event.standings:
        met, name = standing.meetings, standing.player
        if is_grid:
            cells = [
                "×" if other == name else " ".join(_score(m) for m in met if other in m.opponents)
                for other in numbers
            ]
        else:
            cells = [" ".join(_against(m, numbers) for m in met if m.round == r) for r in rounds]
        totals = [standing.games, _points(standing.points)]
        rows.append([numbers[name], standing.rank, name, *totals, *cells])
    return rows


def _numbers(event: Event) -> dict[str, int]:
    return {standing.player: number for number, standing in enumerate(event.standings, 1)}


def _points(points: float) -> str:
    return f"{int(points) or ''}½" if points % 1 else str(int(points))


def _score(meeting: Meeting) -> str:
    return "*" if meeting.points is None else _points(meeting.points)


def _against(meeting: Meeting, numbers: dict[str, int]) -> str:
    opponents = "+".join(str(numbers.get(name, "?")) for name in meeting.opponents)
    return f"{_score(meeting)}({opponents})"


def _places(games: Iterable[Pairing]) -> str:
    by_file: dict[str, list[str]] = {}
    for game in games:
        by_file.setdefault(game.file, []).append(f"#{game.index}")
    return "; ".join(f"{file} {', '.join(indexes)}" for file, indexes in by_file.items())


def _game(game: Pairing) -> Words:
    return Message("{game} ({place})", game=Series(game.players, " – "), place=_places([game]))


def notes(event: Event) -> list[Words]:
    """The sentences that go under the event's name."""
    said: list[Words] = [Message("{games} read.", games=game_count(event.records))]
    if len(event.standings) > _WIDEST_GRID:
        said.append(Message("Each round shows the points, and the opponent's number in brackets."))
    if not event.changes:
        said.append(Message("The rulings change no result."))
    return said


def event_text(event: Event) -> str:
    text = f"{safe(event.name)}\n{' '.join(map(shown, notes(event)))}\n"
    for heading, rows in sections(event):
        text += f"\n{shown(heading)}\n{columns([list(map(shown, row)) for row in rows])}"
    return text


def event_csv(event: Event) -> str:
    numbers = _numbers(event)
    rows: Rows = []
    for s in event.standings:
        met = " ".join(_against(meeting, numbers) for meeting in s.meetings)
        rows.append(["standing", s.rank, s.player, s.games, s.points, met, None, None, None])
    blank = [None] * 5
    for kind, games in (("change", event.changes), ("uncounted", event.uncounted)):
        rows += [[kind, *blank, None, shown(why), _places([game])] for game, why in games]
    rows += [
        ["finding", *blank, f.rule, shown(f.message), _places(f.games)] for f in event.findings
    ]
    return "".join(csv_row([event.name, *row]) for row in rows)


def tournament_page(events: Sequence[Event]) -> str:
    title = events[0].name if len(events) == 1 else shown(Message("Tournaments"))
    page = page_opening(title, "", style=(TEMPLATES / "tournament.css").read_text("utf-8"))
    for event in events:
        page += f'<article class="event">\n<header>{_element("h1", event.name)}'
        page += f"{_element('p', Series(tuple(notes(event))))}</header>\n"
        for place, (heading, (header, *rows)) in enumerate(sections(event)):
            kind = "remarks" if place else "crosstable"
            body = "".join(_row("td", row) for row in rows)
            page += f'{_element("h2", heading)}\n<div class="{kind}" tabindex="0"><table>'
            page += f"<thead>{_row('th', header)}</thead><tbody>{body}</tbody></table></div>\n"
        page += "</article>\n"
    return page + page_closing("")


def _row(tag: str, cells: Iterable[object]) -> str:
    return f"<tr>{''.join(_element(tag, cell) for cell in cells)}</tr>\n"


def _element(tag: str, words: object) -> str:
    return f"<{tag}>{html.escape(safe(shown(words)))}</{tag}>"
