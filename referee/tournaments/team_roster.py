"""Reads the roster of a team event: a spreadsheet's CSV with a player and a team in each row."""

import csv
import io
from collections.abc import Sequence
from statistics import mode
from typing import NamedTuple

from referee.model.errors import RefereeError, Unreadable
from referee.model.messages import Message
from referee.model.names import plain_name
from referee.model.people import Player, is_somebody, read_player
from referee.notation.files.decoding import decode_file

# A comma comes last, because `Smit, Jan;North` has one in the name.
_SEPARATORS = "\t;|,"
_SNIFFED_LINES, _SNIFFED_CHARACTERS = 50, 500
# The words of a header, in English, French, Dutch, German, Polish and Russian. A heading has the
# first of these meanings that one of its words has, so `Team name` is the team.
_HEADINGS = {
    "id": "fmjd fmjdid",
    "team": "team teams teamname teamnaam equipe ploeg tiental mannschaft druzyna команда команды",
    "club": "club vereniging verein klub клуб",
    "first name": "first firstname given prenom voornaam tussenvoegsel vorname imie имя",
    "last name": "last lastname family surname achternaam nachname nazwisko фамилия",
    "player": "player players joueur joueuse speler spieler zawodnik игрок игрока участник фио",
    "name": "name nom naam",
}
_FILLERS = "id s of full du de l d et i и complet famille название"
_VOCABULARY = {word for words in (*_HEADINGS.values(), _FILLERS) for word in words.split()}
_NAME_PARTS = ("first name", "last name", "name")


class Member(NamedTuple):
    """One row of a roster. `team` is empty if the row gives none."""

    player: Player
    team: str


class _Columns(NamedTuple):
    """Where a row has the parts of the player's name, the team, and perhaps the FMJD id."""

    name: list[int]
    team: int
    id: int | None = None


def decode_roster(data: bytes, encoding: str | None = None) -> str:
    """Returns the text of a roster's file. Raises `RefereeError` if the file is not text.

    `encoding` is the one that the user gave for the games. It is used only if neither it nor the
    file is Unicode.
    """
    try:
        text, found = decode_file(data)
        is_a_guess = encoding and not (found.startswith("utf") or encoding.startswith("utf"))
        return decode_file(data, encoding)[0] if is_a_guess else text
    except Unreadable:
        raise RefereeError(Message("the roster is no text file: save it as CSV")) from None


def read_roster(text: str) -> tuple[Member, ...]:
    """Reads a member from each row below the header, or from every row if there is no header.

    Raises `RefereeError` if it is unclear which cells have the players and the teams.
    """
    rows = _read_rows(text.removeprefix("\ufeff"))
    header = next((line for line, cells in rows.items() if _read_header(cells)), 0)
    body = {line: cells for line, cells in rows.items() if line > header}
    columns = _read_header(rows.get(header, ())) or _guess_columns(list(body.values()))
    members = []
    for line, cells in body.items():
        if header and any(cells[len(rows[header]) :]):
            raise RefereeError(
                Message(
                    "line {line} of the roster has more cells than its header: put quotes round a "
                    "name with a comma",
                    line=line,
                )
            )
        name = " ".join(_cell(cells, column) for column in columns.name)
        if is_somebody(name) and cells != rows.get(header):
            player = read_player(name, _cell(cells, columns.id))
            members.append(Member(player, _cell(cells, columns.team)))
    if not any(member.team for member in members):
        raise _make_no_teams_error()
    return tuple(members)


def _read_rows(text: str) -> dict[int, list[str]]:
    """Returns the cells of each row that has any, by the number of its line."""
    lines = io.StringIO(text, newline="").readlines()
    rows, line = {}, 1
    try:
        separator = _find_separator(lines)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        for cells in reader:
            rows[line] = [" ".join(cell.split()) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        problem = Message(
            "line {line} of the roster cannot be read: {error}", line=line, error=str(error)
        )
        raise RefereeError(problem) from None
    return {line: cells for line, cells in rows.items() if any(cells)}


def _find_separator(lines: Sequence[str]) -> str:
    """Returns the separator of most lines. Each is sniffed alone, since a title has fewer cells."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    samples = [line[:_SNIFFED_CHARACTERS].strip("\r\n") for line in lines[:_SNIFFED_LINES]]
    split = (sample for sample in samples if set(sample) & set(_SEPARATORS))
    return mode([sniffer.sniff(sample, _SEPARATORS).delimiter for sample in split] or ",")


def _read_header(cells: Sequence[str]) -> _Columns | None:
    """Returns the columns that this row names, or None if the row is no header."""
    places: dict[str, list[int]] = {}
    for place, cell in enumerate(cells):
        words = set(plain_name(cell).split())
        meanings = (key for key, known in _HEADINGS.items() if words & set(known.split()))
        if words <= _VOCABULARY and (meaning := next(meanings, None)):
            places.setdefault(meaning, []).append(place)
    parts = sorted(place for part in _NAME_PARTS for place in places.get(part, ()))
    name, team = places.get("player", [])[:1] or parts, places.get("team") or places.get("club")
    return (
        _Columns(name, team[0], next(iter(places.get("id", ())), None)) if name and team else None
    )


def _guess_columns(rows: Sequence[Sequence[str]]) -> _Columns:
    """Guesses the columns of a roster that has no header, from the two that hold words.

    The teams are taken to come second, unless the first column has far fewer distinct values.
    """
    columns = {
        place: [cell for row in rows if (cell := _cell(row, place))]
        for place in range(max(map(len, rows), default=0))
    }
    filled = [place for place, cells in columns.items() if cells]
    worded = [p for p in filled if 2 * sum(map(_has_a_letter, columns[p])) > len(columns[p])]
    # Teams may be known by their numbers.
    chosen = filled if len(filled) == 2 else worded
    if len(chosen) < 2:
        raise _make_no_teams_error()
    if len(chosen) > 2:
        raise RefereeError(
            Message(
                "the roster has {count} columns with names: head two of them Player and Team",
                count=len(chosen),
            )
        )
    first, second = chosen
    are_teams_first = 3 * len(set(columns[first])) <= 2 * len(set(columns[second]))
    return _Columns([second], first) if are_teams_first else _Columns([first], second)


def _has_a_letter(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def _cell(cells: Sequence[str], place: int | None) -> str:
    return cells[place] if place is not None and place < len(cells) else ""


def _make_no_teams_error() -> RefereeError:
    return RefereeError(
        Message("the roster needs a player and a team in each row, such as: Player A,North")
    )
