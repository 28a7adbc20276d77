"""The rules of Chaos, with every colour known."""

from collections.abc import Mapping
from itertools import pairwise

from attrs import evolve

from referee.games.chaos.paths import Paths
from referee.games.chaos.table import Action, LastMove, Table, first_table, read_action
from referee.games.listed import ListGame
from referee.games.protocol import End, Foul, Objection, Ply
from referee.model.messages import and_list, one_of, or_list
from referee.notation.movelist import Entry
from referee.notation.roster import setting
from referee.notation.written import code_name
from referee.rules.book import RuleBook
from referee.rules.geometry import cells_of, naming_of
from referee.rules.seats import seats_of

SIDEWAYS_NOTE = "sideways-exception"


class Chaos(ListGame[Table, Action]):
    def __init__(self, book: RuleBook, tags: Mapping[str, str]) -> None:
        super().__init__(book, tags)
        self.naming = naming_of(book.spec["board"])
        self.seats = seats_of(book, len(self.players))
        fewest, most = book.spec["pieces"]
        self.pieces = setting(tags, "Pieces", most, fewest, most)
        self.start = first_table(tags, self.roster, self.naming, self.seats, self.pieces)
        self.require_unfinished()

    def coloured(self, owners: Mapping[int, int]) -> Table:
        """The start, with a colour under each lid."""
        colours = list(self.start.colours)
        for cell, owner in owners.items():
            colours[owner] |= 1 << cell
        return evolve(self.start, colours=tuple(colours))

    def read(self, entry: Entry) -> Action:
        return read_action(entry, self.roster)

    def _paths(self, table: Table, player: int) -> Paths:
        return Paths(self.book, self.naming, self.seats, table, player)

    def move(self, state: Table, event: Action) -> Table:
        if event.kind == "challenge":
            return self._challenge(state, event)
        player = event.player
        mover, turns = state.turns.take()
        why = f"{self.players[player]} has lost a turn" if state.turns.lost[player] else ""
        self.require_turn(player, mover, why)
        paths = self._paths(state, player)
        owed = paths.movable(state.duties & paths.own)
        try:
            self._check(state, event, paths, owed)
        except Foul as foul:
            start = self.naming.cells[event.path[0]] if event.path else -1
            is_piece = start >= 0 and (state.occupied & ~paths.home) >> start & 1
            pieces = owed or (1 << start if is_piece else paths.own)
            foul.legal = tuple(self._moves(paths, player, pieces, not owed))
            raise
        table = evolve(state, turns=turns, duties=state.duties & ~paths.own | owed, last=None)
        if event.kind == "pass":
            return table
        start, end = (self.naming.cells[event.path[at]] for at in (0, -1))
        last = LastMove(player, start, end, bool(table.duties >> start & 1))
        is_turned_up = paths.seat.territory >> end & 1
        has_duty = not paths.own >> start & 1 and (last.had_duty or is_turned_up)
        return evolve(_carried(table, start, end, bool(has_duty)), last=last)

    def _check(self, table: Table, event: Action, paths: Paths, owed: int) -> None:
        name = self.naming.name
        path = [self.naming.cells[code] for code in event.path]
        if path and path[0] >= 0 and not table.occupied >> path[0] & 1:
            raise Foul("no-piece", f"there is no piece on {name(path[0])}")
        if -1 in path:
            corner = code_name(event.path[path.index(-1)])
            raise Foul("illegal-move", f"there is no square {corner}: the board has no corners")
        if path and paths.home >> path[0] & 1:
            raise Foul("piece-home", f"the piece on {name(path[0])} is home, and nobody moves it")

        gains = [paths.seat.depths[b] - paths.seat.depths[a] for a, b in pairwise(path) if a != b]
        if any(gain < 0 for gain in gains):
            raise Foul("no-backward", f"this goes backward for {self.players[event.player]}")
        is_sideways = 0 in gains
        if is_sideways and (len(path) > 2 or path[1] not in paths.sideways(path[0])):
            raise Foul("no-sideways", paths.why_not_sideways(path))
        if owed and (is_sideways or not path or not owed >> path[0] & 1):
            squares = or_list(map(name, self.naming.in_order(owed)))
            message = f"{self.players[event.player]} must first move the piece on {squares} forward"
            raise Foul("reclaim-required", message)
        if not path:
            if moves := self._moves(paths, event.player, paths.own, True):
                raise Foul("pass-not-allowed", f"a move was possible: {one_of(moves)}")
            return
        if event.shows not in (None, owner := table.owner(path[0])):
            raise Foul("wrong-colour", f"the piece from {name(path[0])} is {self.players[owner]}'s")
        if not is_sideways and (problem := paths.why_not_forward(path)):
            raise Foul("illegal-move", problem)

    def _challenge(self, table: Table, event: Action) -> Table:
        last = table.last
        if last is None:
            raise Foul("bad-challenge", "a challenge comes right after a move, and only once")
        if last.player == event.player:
            raise Foul("bad-challenge", "a player may not challenge their own move")
        owner = table.owner(last.end)
        is_right = owner == event.player
        if event.is_right not in (None, is_right):
            piece = f"the piece on {self.naming.name(last.end)} is {self.players[owner]}'s"
            truth = "right" if is_right else "wrong"
            legal = [f"{self.players[event.player]} challenge {truth}"]
            raise Foul("wrong-colour", f"{piece}, so the challenge is {truth}", legal)
        table = evolve(table, last=None)
        if is_right and self.book.options["challenged-piece"] == "origin":
            return _carried(table, last.end, last.start, last.had_duty)
        return evolve(table, turns=table.turns.losing(last.player if is_right else event.player))

    def _moves(self, paths: Paths, player: int, pieces: int, sideways: bool) -> list[str]:
        name = self.naming.name
        return sorted(
            f"{self.players[player]} {name(start)}-{name(end)}"
            for start in cells_of(pieces)
            for end in [*paths.forward(start), *(paths.sideways(start) if sideways else ())]
        )

    def notes(self, ply: Ply) -> list[Objection]:
        table, event = ply.before, ply.event
        if event.kind != "move":
            return []
        start, end = (self.naming.cells[event.path[at]] for at in (0, -1))
        paths = self._paths(table, event.player)
        notes = []
        if not (paths.own | table.lids) >> start & 1:
            message = f"the piece is {self.players[table.owner(start)]}'s, who may challenge"
            notes.append(Objection("note", "foreign-piece", message, ply))
        if paths.seat.depths[start] == paths.seat.depths[end]:
            if any(table.lids >> cell & 1 for cell in paths.ways_in(start)):
                squares = sorted(map(self.naming.name, paths.ways_in(start)))
                blockers = f"{and_list(squares)}, not all the mover's"
            else:
                blockers = and_list(
                    f"{self.naming.name(cell)} ({self.players[table.owner(cell)]})"
                    for cell in sorted(paths.blockers(start))
                )
            message = f"sideways is allowed: the way in is blocked at {blockers}"
            notes.append(Objection("note", SIDEWAYS_NOTE, message, ply))
        return notes

    def end(self, state: Table) -> End | None:
        for player, (pieces, seat) in enumerate(zip(state.colours, self.seats, strict=True)):
            if (pieces & seat.territory).bit_count() == self.pieces:
                return self.win(player, "has every piece home")
        return None

    def mover(self, state: Table) -> str | None:
        return self.players[state.turns.take()[0]]

    def position(self, state: Table) -> str:
        known = [pieces & ~state.lids for pieces in state.colours]
        groups = [*zip(self.players, known, strict=True), ("?", state.lids)]
        return ", ".join(
            " ".join([name, *map(self.naming.name, self.naming.in_order(pieces))])
            for name, pieces in groups
            if pieces
        )

    def choices(self, state: Table) -> list[str]:
        player = state.turns.take()[0]
        paths = self._paths(state, player)
        owed = paths.movable(state.duties & paths.own)
        lines = self._moves(paths, player, owed or state.occupied, not owed)
        if not self._moves(paths, player, paths.own, True):
            lines.append(f"{self.players[player]} pass")
        if state.last is not None:
            for other, name in enumerate(self.players):
                if other != state.last.player:
                    is_right = state.owner(state.last.end) == other
                    lines.append(f"{name} challenge {'right' if is_right else 'wrong'}")
        return lines


def _carried(table: Table, start: int, end: int, has_duty: bool) -> Table:
    def moved(pieces: int) -> int:
        return pieces ^ (1 << start | 1 << end) if pieces >> start & 1 else pieces

    duties = table.duties & ~(1 << start) | has_duty << end
    return evolve(
        table, colours=tuple(map(moved, table.colours)), lids=moved(table.lids), duties=duties
    )
