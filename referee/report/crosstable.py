"""An event's standings and results as tables of a given width, in the reader's language."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from math import comb
from typing import NamedTuple

from referee.model.messages import Message, Words, shown
from referee.report.terminal import safe, width
from referee.tournaments.event import Event, Meeting, MeetingKind, Pairing, Standing
from referee.tournaments.meetings import times_met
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


class Part(NamedTuple):
    """A piece of text, and the game that the desk opens from it."""

    text: str
    game: Pairing | None = None


Cell = Sequence[Part]


class Column(NamedTuple):
    """`role` has its classes in a page. A cell that is wider than `width` has to be wrapped."""

    role: str
    heading: str
    cells: Sequence[Cell]
    width: int


Table = Sequence[Column]


class Layout(Enum):
    """The results have a column for each opponent, one for each round, or just one."""

    GRID = auto()
    ROUNDS = auto()
    LIST = auto()


def text_of(cell: Cell) -> str:
    return "".join(part.text for part in cell)


def points_text(points: float) -> str:
    """`2`, `½`, `-1½` or `0.25`."""
    text = f"{points:f}".rstrip("0").rstrip(".")
    if not text.endswith(".5"):
        return text
    return text.replace("0.5" if abs(points) < 1 else ".5", "½")


def numbers_of(event: Event) -> dict[str, int]:
    """Each player's row, by which the results name them."""
    return {standing.player: number for number, standing in enumerate(event.standings, 1)}


def result_against(meeting: Meeting, numbers: Mapping[str, int], bye: str) -> str:
    """`2(7)` is 2 points against No. 7."""
    opponents = "+".join(str(numbers.get(name, "?")) for name in meeting.opponents)
    return f"{_result(meeting)}({opponents or bye})"


def layout_of(event: Event) -> Layout:
    """No layout is chosen whose cells would be mostly empty, so a table grows with the games."""
    meetings = {standing.player: standing.meetings for standing in event.standings}
    pairs, players = times_met(meetings), len(meetings)
    rounds = {meeting.round for met in meetings.values() for meeting in met}
    fits_a_grid = max(pairs.values(), default=0) <= _MOST_IN_A_SQUARE
    is_round_robin = len(pairs) >= _ROUND_ROBIN * comb(players, 2)
    has_rounds = bool(rounds - {""})
    if fits_a_grid and (is_round_robin or (players <= _SMALL_EVENT and not has_rounds)):
        return Layout.GRID
    return Layout.ROUNDS if has_rounds and len(rounds) <= _MOST_ROUNDS else Layout.LIST


def tie_break_heading(number: int) -> Words:
    return Message("TB{n}", n=number)


def tables_of(event: Event, most: int) -> list[Table]:
    """One table or, if that is over `most` characters wide, the standings and then the results.

    Every further table repeats the players' numbers, names and points.
    """
    rows = event.standings
    if not rows:
        return []

    def column(role: str, heading: Words, texts: Iterable[object]) -> Column:
        return _column(role, heading, [[Part(str(text))] for text in texts], _WIDEST_NAME)

    number = column("number", Message("No."), range(1, len(rows) + 1))
    rank = column("rank", Message("Rank"), (row.rank for row in rows))
    name = column("name", Message("Player"), (row.player for row in rows))
    games = column("played", Message("Games"), (row.games for row in rows))
    points = column("points", Message("Points"), (points_text(row.points) for row in rows))
    figures = []
    if event.regulations.by_match:
        texts = (points_text(row.game_points or 0) for row in rows)
        figures.append(column("figure", Message("GP"), texts))
    for place, tie_break in enumerate(event.regulations.tie_breaks, 1):
        texts = (" ".join(map(points_text, row.tie_break_steps[tie_break])) for row in rows)
        figures.append(column("figure", tie_break_heading(place), texts))

    room = most - _width([number, rank, games, points, *figures]) - _GAP
    name = name._replace(width=min(name.width, max(room, _NARROWEST_NAME)))
    first, repeated = [number, rank, name, games, points], [number, name, points]
    widest = min(most - _width(repeated) - _GAP, _WIDEST_RESULTS)
    results = [_column("result", *each, widest) for each in _results(event)]
    if _width([*first, *figures, *results]) <= most:
        return [[*first, *figures, *results]]
    return [*_packed(first, repeated, figures, most), *_packed(repeated, repeated, results, most)]


def _column(role: str, heading: object, cells: Sequence[Cell], widest: int) -> Column:
    size = max(width(safe(text)) for text in (shown(heading), *map(text_of, cells)))
    return Column(
        f"{role} long" if size > _LONG else role, shown(heading), cells, max(1, min(size, widest))
    )


def _width(table: Table) -> int:
    return sum(column.width + _GAP for column in table) - _GAP


def _packed(first: Table, repeated: Table, columns: Table, most: int) -> Iterator[Table]:
    """Fills tables with the columns. One begins with `first`, and the others with `repeated`."""
    table = list(first)
    for column in columns:
        if _width([*table, column]) > most and len(table) > len(repeated):
            yield table
            table = list(repeated)
        table.append(column)
    yield table


def _results(event: Event) -> list[tuple[object, list[Cell]]]:
    """The heading and the cells of each column of results."""
    numbers, layout, bye = numbers_of(event), layout_of(event), shown(Message("bye"))
    met = [meeting for row in event.standings for meeting in row.meetings]

    def against(meeting: Meeting) -> str:
        return result_against(meeting, numbers, bye)

    def squares(meeting: Meeting) -> list[object]:
        return [numbers.get(name, "?") for name in meeting.opponents] or [bye]

    headings: dict[object, object]
    if layout is Layout.GRID:
        used = {square for meeting in met for square in squares(meeting)}
        others = [square for square in ("?", bye) if square in used]
        headings = {square: square for square in (*numbers.values(), *others)}
        rows = [_cells(row, squares, _result) for row in event.standings]
        for number, cells in enumerate(rows, 1):
            cells[number] = [Part("×")]
    elif layout is Layout.ROUNDS:
        rounds = sorted({meeting.round for meeting in met}, key=round_order)
        headings = {round: Message("R{n}", n=round or "?") for round in rounds}
        rows = [_cells(row, lambda meeting: [meeting.round], against) for row in event.standings]
    else:
        headings = {None: Message("Results")}
        rows = [_cells(row, lambda _: [None], against) for row in event.standings]
    return [(heading, [row.get(key, []) for row in rows]) for key, heading in headings.items()]


def _cells(
    row: Standing, keys: Callable[[Meeting], Iterable[object]], text: Callable[[Meeting], str]
) -> dict[object, list[Part]]:
    """One player's results, under the key of each column that they go in."""
    cells: dict[object, list[Part]] = defaultdict(list)
    for meeting in sorted(row.meetings, key=lambda meeting: round_order(meeting.round)):
        for key in keys(meeting):
            cells[key] += [Part(" ")] if cells[key] else []
            cells[key] += _parts(meeting, text(meeting))
    return cells


def _parts(meeting: Meeting, text: str) -> list[Part]:
    """A match of several games also shows the points of each: `2 [1 ½]`."""
    if len(meeting.games) == 1:
        return [Part(text, meeting.games[0])]
    parts = []
    for game, points in zip(meeting.games, meeting.points_by_game, strict=True):
        parts += [Part(" "), Part(_marked(points, game.kind), game)]
    return [Part(f"{text} ["), *parts[1:], Part("]")]


def _result(meeting: Meeting) -> str:
    return _marked(meeting.points, meeting.kind)


def _marked(points: float | None, kind: MeetingKind) -> str:
    if points is None:
        return "*"
    return points_text(points) + ("F" if kind is MeetingKind.FORFEIT else "")
