"""Reads and writes the lines and the positions of Chaos."""

import re
from collections.abc import Sequence

from referee.games.chaos.book import LAST_MOVE, Action, LastMove, Seat, Table
from referee.games.turns import Turns
from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.messages import Message, or_list
from referee.notation.movelist import (
    CHALLENGE,
    PASS,
    POSITION_TAG,
    RIGHT,
    SHOWS,
    WRONG,
    Clauses,
    ListLine,
    bad_position,
    lost_clause,
    turn_clause,
)
from referee.notation.pdn.lexicon import squares_of
from referee.notation.pdn.moves import algebraic_code, code_name
from referee.notation.roster import UNKNOWN, Roster, restore_case
from referee.rules.geometry import Grid, Naming

_SQUARE = r"[a-z]\d+"
_LINE = re.compile(
    rf"({PASS})|{CHALLENGE}(?:[,:]? (?:({RIGHT})|({WRONG})))?"
    rf"|({_SQUARE}(?:(?:->|-| ?[x×] ?)?{_SQUARE})+)(?:,? {SHOWS} (.+))?"
)
_FORMS = or_list(
    ["`red d7-d5-f3`", "`red d2-d1 shows blue`", "`blue challenge right`", "`red pass`"]
)


def far_corner(grid: Grid) -> str:
    return code_name(algebraic_code(grid.files - 1, grid.ranks - 1))


def is_within(grid: Grid, square: str) -> bool:
    """Returns whether the text names a square of the board, or one of its missing corners."""
    match = re.fullmatch(r"([a-z])([1-9][0-9]?)", square)
    if match is None:
        return False
    return ord(match[1]) - ord("a") < grid.files and int(match[2]) <= grid.ranks


def read_action(entry: ListLine, roster: Roster, grid: Grid) -> Action:
    match = _LINE.fullmatch(entry.words)
    if match is None:
        named = re.findall(rf"(?<![a-z]){_SQUARE}", entry.words)
    else:
        named = re.findall(_SQUARE, match[4] or "")
    for square in named:
        if not is_within(grid, square):
            message = Message(
                "there is no square {square}: squares run from a1 to {last}",
                square=square[:9],
                last=far_corner(grid),
            )
            raise Unreadable("syntax", message, entry.offset)
    if match is None:
        raise entry.unreadable(_FORMS)
    if match[4] is None:
        is_right = bool(match[2]) if match[2] or match[3] else None
        return Action(entry.player, "pass" if match[1] else "challenge", is_right=is_right)
    if len(named) > limits.PATH_SQUARES:
        message = Message("a move names over {most} squares", most=limits.PATH_SQUARES)
        raise Unreadable("limit", message, entry.offset)
    shows = roster.player(restore_case(match[5], entry.written), entry.offset) if match[5] else None
    return Action(entry.player, "move", tuple(squares_of(match[4])), shows)


def write_action(action: Action, players: Sequence[str]) -> str:
    if action.kind == "move":
        path = "-".join(map(code_name, action.path))
        return path if action.shows is None else f"{path} shows {players[action.shows]}"
    if action.is_right is None:
        return action.kind
    return "challenge right" if action.is_right else "challenge wrong"


class Positions:
    """Reads and writes the `Position` tag of one game."""

    def __init__(
        self, roster: Roster, naming: Naming, seats: tuple[Seat, ...], pieces: int
    ) -> None:
        self.roster = roster
        self.naming = naming
        self.seats = seats
        self.pieces = pieces

    def read(self, clauses: Clauses) -> Table:
        colours, unknown = self._pieces(clauses.pieces)
        occupied = sum(colours) | unknown
        return Table(
            colours,
            Turns(clauses.turn(), clauses.lost()),
            self._some_of(occupied, "reclaim", clauses),
            self._last_move(occupied, clauses),
            unknown,
            self._some_of(unknown, "unseen", clauses),
        )

    def _cell(self, square: str) -> int:
        grid = self.naming.grid
        cell = self.naming.cells[squares_of(square)[0]] if is_within(grid, square) else -1
        if cell >= 0:
            return cell
        facts = {"square": square, "last": far_corner(grid)}
        if grid.squares == "all":
            message = Message("there is no square {square}: squares run from a1 to {last}", **facts)
        else:
            message = Message(
                "there is no square {square}: the board is a1-{last}, less corners", **facts
            )
        raise bad_position(message)

    def _pieces(self, text: str) -> tuple[tuple[int, ...], int]:
        """Returns each colour's pieces, and those of unknown colour."""
        pieces, by_player = self.pieces, self.roster.values(text, tag=POSITION_TAG)
        if not by_player:
            return tuple(sum(1 << cell for cell in seat.start[:pieces]) for seat in self.seats), 0
        masks = dict.fromkeys([*range(len(self.seats)), UNKNOWN], 0)
        for player, squares in by_player.items():
            for square in squares:
                cell = self._cell(square)
                if sum(masks.values()) >> cell & 1:
                    raise bad_position(Message("two pieces stand on {square}", square=square))
                masks[player] |= 1 << cell
        total, unknown = sum(masks.values()).bit_count(), masks.pop(UNKNOWN)
        for name, mask in zip(self.roster.names, masks.values(), strict=True):
            if mask.bit_count() > pieces or (mask.bit_count() < pieces and not unknown):
                message = Message(
                    "{player} has {count} pieces, but Pieces is {pieces}",
                    player=name,
                    count=mask.bit_count(),
                    pieces=pieces,
                )
                raise bad_position(message)
        if total != pieces * len(self.seats):
            message = Message(
                "{count} pieces are listed, where there are {total}",
                count=total,
                total=pieces * len(self.seats),
            )
            raise bad_position(message)
        return tuple(masks.values()), unknown

    def _some_of(self, pieces: int, keyword: str, clauses: Clauses) -> int:
        mask = 0
        for square in (clauses.text(keyword) or "").replace(",", " ").split():
            mask |= 1 << self._cell(square)
            if mask & ~pieces:
                message = Message(
                    "{square} holds no piece of which {word!r} could be said",
                    square=square,
                    word=keyword,
                )
                raise bad_position(message)
        return mask

    def _last_move(self, occupied: int, clauses: Clauses) -> LastMove | None:
        text = clauses.text("last")
        found = self._some_of(0 if text is None else occupied, "found", clauses)
        if text is None:
            return None
        match = LAST_MOVE.fullmatch(text)
        if match is None:
            raise bad_position(Message("the last move is written `last red d7-d5`"))
        start, end = self._cell(match[2]), self._cell(match[3])
        if occupied >> start & 1 or not occupied >> end & 1:
            raise bad_position(Message("the last move must lead from a free square to a piece"))
        return LastMove(clauses.named(match[1]), start, end, match[4] is not None, found)

    def _clause(self, name: str, mask: int) -> list[str]:
        return (
            [" ".join([name, *map(self.naming.name, self.naming.in_order(mask))])] if mask else []
        )

    def placement(self, table: Table) -> str:
        known = [pieces & ~table.unknown for pieces in table.colours]
        groups = [*zip(self.roster.names, known, strict=True), ("?", table.unknown)]
        return ", ".join(text for name, mask in groups for text in self._clause(name, mask))

    def write(self, table: Table) -> list[str]:
        names, name, last = self.roster.names, self.naming.name, table.last
        parts = [
            self.placement(table),
            *turn_clause(names, table.turns.next),
            *lost_clause(names, table.turns.lost),
            *self._clause("reclaim", table.duties),
            *self._clause("unseen", table.maybe_home),
        ]
        if last is not None:
            move = f"last {names[last.player]} {name(last.start)}-{name(last.end)}"
            parts.append(f"{move} reclaimed" if last.had_duty else move)
            parts += self._clause("found", last.found)
        return parts
