"""Lays out an event's standings, results and team matches as tables of a given width."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from math import comb
from typing import NamedTuple

from referee.model.messages import Message, Words, shown
from referee.report.terminal import escape_controls, width
from referee.tournaments.event import (
    Event,
    Meeting,
    MeetingKind,
    Pairing,
    Standing,
    TeamBoard,
    TeamMatch,
    TeamStanding,
)
from referee.tournaments.meetings import count_meetings
from referee.tournaments.rounds import round_order

_GAP = 2
_NARROWEST_NAME, _WIDEST_NAME = 12, 30
_WIDEST_RESULTS = 70
# In a page, the cells of a column that is wider than this are wrapped.
_LONG = 30
# An event in which this share of all pairs have met is taken for a round robin.
_ROUND_ROBIN = 0.75
_MOST_IN_A_SQUARE = 4
_SMALL_EVENT = 16
_MOST_ROUNDS = 60


class CellPart(NamedTuple):
    """A piece of text, and the game that the desk opens from it."""

    text: str
    game: Pairing | None = None


Cell = Sequence[CellPart]


class Column(NamedTuple):
    """A table's column. `role` has its CSS classes. A cell over `width` has to be wrapped."""

    role: str
    heading: str
    cells: Sequence[Cell]
    width: int


Table = Sequence[Column]


class ResultsLayout(Enum):
    """The way results are laid out: a column for each opponent, one for each round, or one."""

    GRID = auto()
    ROUNDS = auto()
    LIST = auto()


def text_of(cell: Cell) -> str:
    return "".join(part.text for part in cell)


class Figures(NamedTuple):
    """The way one event's numbers are written: with `½`, or all as decimals if any needs it."""

    has_halves: bool

    def text(self, points: float) -> str:
        """Returns a number of points as text, such as `2`, `-1½` or `0.25`."""
        text = f"{points:f}".rstrip("0").rstrip(".")
        if not (self.has_halves and text.endswith(".5")):
            return text
        return text.replace("0.5" if abs(points) < 1 else ".5", "½")

    def marked_text(self, points: float | None, kind: MeetingKind) -> str:
        """Returns the points with `F` for a forfeit, or `*` if there is no result."""
        if points is None:
            return "*"
        return self.text(points) + ("F" if kind is MeetingKind.FORFEIT else "")

    def score(self, points: Iterable[float]) -> str:
        return "–".join(map(self.text, points))

    def result(self, meeting: Meeting) -> str:
        """Returns a player's points, or the score of a team's match."""
        if meeting.conceded is None:
            return self.marked_text(meeting.points, meeting.kind)
        score = self.score([meeting.game_points or 0, meeting.conceded])
        return score + ("*" if meeting.points is None else "")

    def result_against(self, meeting: Meeting, numbers: Mapping[str, int], bye: str) -> str:
        """Returns a result with its opponent's number: `2(7)` is 2 points against No. 7."""
        opponents = "+".join(str(numbers.get(name, "?")) for name in meeting.opponents)
        return f"{self.result(meeting)}({opponents or bye})"


def figures_of(event: Event) -> Figures:
    """Returns the way to write this event's numbers, which depends on whether all are halves."""
    numbers: list[float | None] = [*event.points, *event.regulations.match_points]
    for row in (*event.teams, *event.standings):
        numbers += [figure for steps in row.tie_break_steps.values() for figure in steps]
        numbers += [points for met in row.meetings for points in (met.points, *met.points_by_game)]
    return Figures(all(2 * number % 1 == 0 for number in numbers if number))


def numbers_of(rows: Sequence[Standing]) -> dict[str, int]:
    """Returns the number of each player's or team's row, by which the results name them."""
    return {standing.player: number for number, standing in enumerate(rows, 1)}


def layout_of(rows: Sequence[Standing]) -> ResultsLayout:
    """Returns the layout for these rows. It avoids one whose cells would be mostly empty."""
    meetings = {standing.player: standing.meetings for standing in rows}
    pairs, players = count_meetings(meetings), len(meetings)
    rounds = {meeting.round for met in meetings.values() for meeting in met}
    fits_a_grid = max(pairs.values(), default=0) <= _MOST_IN_A_SQUARE
    is_round_robin = len(pairs) >= _ROUND_ROBIN * comb(players, 2)
    has_rounds = bool(rounds - {""})
    if fits_a_grid and (is_round_robin or (players <= _SMALL_EVENT and not has_rounds)):
        return ResultsLayout.GRID
    return (
        ResultsLayout.ROUNDS if has_rounds and len(rounds) <= _MOST_ROUNDS else ResultsLayout.LIST
    )


def round_heading(round: str) -> object:
    """Returns a round's heading, such as `R3`, or the date of a team match that has no round."""
    return round if "-" in round else Message("R{n}", n=round or "?")


def tie_break_heading(number: int) -> Words:
    return Message("TB{n}", n=number)


def tables_of(rows: Sequence[Standing], figures: Figures, most: int) -> list[Table]:
    """Returns the standings and results as one table, or several if that is over `most` wide.

    The rows are all players or all teams. Every further table repeats their numbers, names and
    points.
    """
    if not rows:
        return []

    def column(role: str, heading: Words, texts: Iterable[object]) -> Column:
        return _column(role, heading, [[CellPart(str(text))] for text in texts], _WIDEST_NAME)

    teams = [row for row in rows if isinstance(row, TeamStanding)]
    number = column("number", Message("No."), range(1, len(rows) + 1))
    rank = column("rank", Message("Rank"), (row.rank for row in rows))
    name = column("name", Message("Team") if teams else Message("Player"), numbers_of(rows))
    games = column("played", Message("Games"), (row.games for row in rows))
    if teams:
        games = column("played", Message("Matches"), (team.matches for team in teams))
    texts = (figures.text(row.points) for row in rows)
    points = column("points", Message("MP") if teams else Message("Points"), texts)
    sums = []
    if rows[0].game_points is not None:
        texts = (figures.text(row.game_points or 0) for row in rows)
        sums.append(column("figure", Message("BP") if teams else Message("GP"), texts))
    for place, tie_break in enumerate(rows[0].tie_break_steps, 1):
        texts = (" ".join(map(figures.text, row.tie_break_steps[tie_break])) for row in rows)
        sums.append(column("figure", tie_break_heading(place), texts))

    room = most - _width([number, rank, games, points, *sums]) - _GAP
    name = name._replace(width=min(name.width, max(room, _NARROWEST_NAME)))
    first, repeated = [number, rank, name, games, points], [number, name, points]
    widest = min(most - _width(repeated) - _GAP, _WIDEST_RESULTS)
    results = [_column("result", *each, widest) for each in _result_columns(rows, figures)]
    if _width([*first, *sums, *results]) <= most:
        return [[*first, *sums, *results]]
    return [
        *_pack_columns(first, repeated, sums, most),
        *_pack_columns(repeated, repeated, results, most),
    ]


def match_table(match: TeamMatch, figures: Figures, most: int) -> Table:
    """Returns a team match as a table, with the teams and the score above a row for each board."""

    def result(board: TeamBoard) -> Cell:
        text = figures.score(board.points) or "*"
        mark = " F" if board.kind is MeetingKind.FORFEIT and board.points else ""
        return [CellPart(text + mark, board.games[0])]

    boards, score = match.boards, figures.score(match.board_points) + ("" if match.fared else "*")
    heading = round_heading(match.round)
    number = _column("number", heading, [[CellPart(str(b.number))] for b in boards], _WIDEST_NAME)
    scores = _column("score", score, list(map(result, boards)), _WIDEST_NAME)
    widest = min((most - _width([number, scores])) // 2 - _GAP, _WIDEST_NAME)
    first, second = (
        _column("side", team, [[CellPart(board.players[side])] for board in boards], widest)
        for side, team in enumerate(match.teams)
    )
    return [number, first, scores, second]


def _column(role: str, heading: object, cells: Sequence[Cell], widest: int) -> Column:
    size = max(width(escape_controls(text)) for text in (shown(heading), *map(text_of, cells)))
    return Column(
        f"{role} long" if size > _LONG else role, shown(heading), cells, max(1, min(size, widest))
    )


def _width(table: Table) -> int:
    return sum(column.width + _GAP for column in table) - _GAP


def _pack_columns(first: Table, repeated: Table, columns: Table, most: int) -> Iterator[Table]:
    """Yields the columns in tables that fit. The first begins with `first`, the rest `repeated`."""
    table = list(first)
    for column in columns:
        if _width([*table, column]) > most and len(table) > len(repeated):
            yield table
            table = list(repeated)
        table.append(column)
    yield table


def _result_columns(rows: Sequence[Standing], figures: Figures) -> list[tuple[object, list[Cell]]]:
    """Returns the heading and the cells of each column of results."""
    numbers, layout, bye = numbers_of(rows), layout_of(rows), shown(Message("bye"))
    met = [meeting for row in rows for meeting in row.meetings]

    def plain(meeting: Meeting) -> list[CellPart]:
        return _result_parts(meeting, figures.result(meeting), figures)

    def against(meeting: Meeting) -> list[CellPart]:
        return _result_parts(meeting, figures.result_against(meeting, numbers, bye), figures)

    def squares(meeting: Meeting) -> list[object]:
        return [numbers.get(name, "?") for name in meeting.opponents] or [bye]

    headings: dict[object, object]
    if layout is ResultsLayout.GRID:
        used = {square for meeting in met for square in squares(meeting)}
        others = [square for square in ("?", bye) if square in used]
        headings = {square: square for square in (*numbers.values(), *others)}
        by_row = [_cells(row, squares, plain) for row in rows]
        for number, cells in enumerate(by_row, 1):
            cells[number] = [CellPart("×")]
    elif layout is ResultsLayout.ROUNDS:
        rounds = sorted({meeting.round for meeting in met}, key=round_order)
        headings = {round: round_heading(round) for round in rounds}
        by_row = [_cells(row, lambda meeting: [meeting.round], against) for row in rows]
    else:
        headings = {None: Message("Results")}
        by_row = [_cells(row, lambda _: [None], against) for row in rows]
    return [(heading, [row.get(key, []) for row in by_row]) for key, heading in headings.items()]


def _cells(
    row: Standing,
    keys: Callable[[Meeting], Iterable[object]],
    parts: Callable[[Meeting], list[CellPart]],
) -> dict[object, list[CellPart]]:
    """Returns one row's results, under the key of each column that they go in."""
    cells: dict[object, list[CellPart]] = defaultdict(list)
    for meeting in sorted(row.meetings, key=lambda meeting: round_order(meeting.round)):
        for key in keys(meeting):
            cells[key] += [CellPart(" ")] if cells[key] else []
            cells[key] += parts(meeting)
    return cells


def _result_parts(meeting: Meeting, text: str, figures: Figures) -> list[CellPart]:
    """Returns a result with links to its games. A match adds each game's points: `2 [1 ½]`."""
    if meeting.conceded is not None:
        return [CellPart(text)]
    if len(meeting.games) == 1:
        return [CellPart(text, meeting.games[0])]
    parts = []
    for game, points in zip(meeting.games, meeting.points_by_game, strict=True):
        parts += [CellPart(" "), CellPart(figures.marked_text(points, game.kind), game)]
    return [CellPart(f"{text} ["), *parts[1:], CellPart("]")]
