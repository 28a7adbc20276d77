"""The engine of Chaos.

Each player races their pieces to the territory on the far side, and wins with all of them home. A
move is one step forward or a chain of forward jumps. A piece may step sideways only where other
players' pieces block its way in or, by an option, any pieces.

The colours are hidden, so a player may move anybody's piece, and another may then challenge. A
right challenge undoes the move or, by an option, costs the mover a turn. A wrong one costs the
challenger a turn. A piece that is moved into the mover's territory and proves to be another
player's must be reclaimed: its owner has to move it next, if it can move. By an option, that comes
to light only when the territory is full.

The engine needs every colour. Where a transcript leaves one out, Z3 supplies it.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from attrs import evolve

from referee.games.chaos.book import KEYWORDS, Action, Book, ChaosEquipment, LastMove, Table
from referee.games.chaos.notation import Positions, read_action, write_action
from referee.games.chaos.paths import Paths
from referee.games.chaos.stalls import note_stalled_players
from referee.games.movelist import HidingRules
from referee.games.plies import Interpretation, Objection, Ply
from referee.games.protocol import Ending, Foul
from referee.model.kinds import Severity
from referee.model.messages import Message, and_list, one_of, or_list
from referee.notation.movelist import POSITION_TAG, Clauses, ListLine
from referee.notation.pdn.moves import code_name
from referee.notation.roster import read_number_tag
from referee.notation.transcript import Transcript
from referee.rules.geometry import Naming, cells_of


def note_unusual_move(
    ply: Ply, paths: Paths, naming: Naming, players: Sequence[str]
) -> list[Objection]:
    """Returns the notes on a legal move that goes sideways, or moves another player's piece."""
    table: Table = ply.before
    start, end = (naming.cells[ply.move.path[at]] for at in (0, -1))
    notes = []
    if not (paths.own | table.unknown) >> start & 1:
        owner = players[table.owner(start)]
        message = Message("the piece is {owner}'s, who may challenge", owner=owner)
        notes.append(Objection(Severity.NOTE, "foreign-piece", message, ply))
    if paths.seat.depths[start] == paths.seat.depths[end]:
        message = _why_sideways(table, paths, start, players)
        notes.append(Objection(Severity.NOTE, "sideways-exception", message, ply))
    return notes


def _why_sideways(table: Table, paths: Paths, start: int, players: Sequence[str]) -> Message:
    ways_in = paths.ways_in(start)
    if any(table.unknown >> cell & 1 for cell in ways_in):
        squares = and_list(sorted(map(paths.name, ways_in)))
        if paths.options["sideways"] == "any-blocker":
            return Message(
                "sideways is allowed: the way in is blocked at {squares}", squares=squares
            )
        return Message(
            "sideways is allowed: the way in is blocked at {squares}, not all the mover's",
            squares=squares,
        )
    blockers = sorted(paths.blockers(start))
    return Message(
        "sideways is allowed: the way in is blocked at {squares}",
        squares=and_list(f"{paths.name(cell)} ({players[table.owner(cell)]})" for cell in blockers),
    )


class Chaos(HidingRules[Table, Action]):
    KEYWORDS = KEYWORDS

    def __init__(self, book: Book, tags: Mapping[str, str]) -> None:
        super().__init__(book, tags)
        self._book = book
        self.naming: Naming = book.board.naming()
        self.seats = book.seated(len(self.players))
        self.pieces = read_number_tag(tags, "Pieces", book.pieces[1], *book.pieces)
        self.equipment: ChaosEquipment = ChaosEquipment(len(self.players), self.pieces)
        self._positions = Positions(self.roster, self.naming, self.seats, self.pieces)
        self.has_hidden_facts = "?" in tags.get(POSITION_TAG, "") and self._has_unknown(
            tags[POSITION_TAG]
        )

    def _has_unknown(self, position: str) -> bool:
        clauses = Clauses(position, self.roster, KEYWORDS)
        return self.read_position(clauses).unknown != 0

    def rules_in_world(self, equipment: ChaosEquipment) -> "Chaos":
        return self

    def read_position(self, clauses: Clauses) -> Table:
        return self._positions.read(clauses)

    def write_position(self, state: Table) -> list[str]:
        return self._positions.write(state)

    def placement(self, state: Table) -> str:
        return self._positions.placement(state)

    def read(self, entry: ListLine) -> Action:
        return read_action(entry, self.roster, self.naming.grid)

    def event(self, move: Action) -> str:
        return write_action(move, self.players)

    def completed(self, move: Action, before: Table, after: Table) -> Action:
        last = before.last
        if move.kind != "challenge" or last is None or before.unknown >> last.end & 1:
            return move
        return evolve(move, is_right=before.owner(last.end) == move.player)

    def notes(self, ply: Ply) -> list[Objection]:
        if ply.move.kind != "move":
            return []
        return note_unusual_move(
            ply, self.paths(ply.before, ply.move.player), self.naming, self.players
        )

    def closing_notes(self, state: Table) -> list[Objection]:
        if self.ending(state):
            return []
        return note_stalled_players(self._book, state, self.players)

    def paths(self, table: Table, player: int) -> Paths:
        return Paths(self._book, self.seats, table, player)

    def play(self, state: Table, move: Action) -> Table:
        if move.kind == "challenge":
            return self._play_challenge(state, move)
        player = move.player
        mover, turns = state.turns.take()
        if player != mover:
            why = Message("{player} has lost a turn", player=self.players[player])
            raise self.out_of_turn(player, mover, why if state.turns.lost[player] else None)
        paths = self.paths(state, player)
        owed = paths.movable(state.duties & paths.own)
        path = [self.naming.cells[code] for code in move.path]
        try:
            self.check_move(state, move, path, paths, owed)
        except Foul as foul:
            # All the legal lines are given, with those of this piece first.
            legal = sorted(self.choices(state), key=lambda other: other.path[:1] != move.path[:1])
            foul.legal = tuple(self.spelled(state, legal))
            raise
        table = evolve(state, turns=turns, duties=state.duties & ~paths.own | owed, last=None)
        if move.kind == "pass":
            return table
        start, end = path[0], path[-1]
        had_duty = bool(table.duties >> start & 1)
        table = self._carried(table, start, end, had_duty and not paths.own >> start & 1)
        found = self._lifted(table, move, end) & ~table.colours[player] & ~table.duties
        last = LastMove(player, start, end, had_duty, found & ~(1 << end))
        return evolve(table, duties=table.duties | found, last=last)

    def _lifted(self, table: Table, move: Action, end: int) -> int:
        """Returns the pieces in the mover's territory whose colours a move to `end` reveals."""
        inside = table.occupied & self.seats[move.player].territory
        if not inside >> end & 1:
            return 0
        if self._book.finds_on_arrival:
            return 1 << end
        if inside.bit_count() >= self.pieces:
            return inside
        return 0 if move.shows is None else 1 << end

    def check_move(
        self, table: Table, move: Action, path: list[int], paths: Paths, owed: int
    ) -> None:
        """Raises `Foul` unless the move or pass is legal. `owed` are the pieces to be reclaimed."""
        name, player = self.naming.name, self.players[move.player]
        if path:
            self._check_squares(table, move, path, paths)
        gains = [paths.seat.depths[b] - paths.seat.depths[a] for a, b in pairwise(path) if a != b]
        if any(gain < 0 for gain in gains):
            raise Foul("no-backward", Message("this goes backward for {player}", player=player))
        is_sideways = 0 in gains
        if is_sideways and (len(path) > 2 or path[1] not in paths.sideways(path[0])):
            raise Foul("no-sideways", paths.why_not_sideways(path))
        if owed and (is_sideways or not path or not owed >> path[0] & 1):
            message = Message(
                "{player} must first move the piece on {squares} forward",
                player=player,
                squares=or_list(map(name, self.naming.in_order(owed))),
            )
            raise Foul("reclaim-required", message)
        if not path:
            if moves := self.spelled(table, self._moves(paths, move.player, paths.own, True)):
                message = Message("a move was possible: {moves}", moves=one_of(moves))
                raise Foul("pass-not-allowed", message)
            return
        if move.shows not in (None, owner := table.owner(path[0])):
            message = Message(
                "the piece from {square} is {owner}'s",
                square=name(path[0]),
                owner=self.players[owner],
            )
            raise Foul("wrong-colour", message)
        if not is_sideways and (problem := paths.why_not_forward(path)):
            raise Foul("illegal-move", problem)

    def _check_squares(self, table: Table, move: Action, path: list[int], paths: Paths) -> None:
        start, square = path[0], code_name(move.path[0])
        if start >= 0 and not table.occupied >> start & 1:
            raise Foul("no-piece", Message("there is no piece on {square}", square=square))
        if -1 in path:
            corner = code_name(move.path[path.index(-1)])
            message = Message(
                "there is no square {square}: the board has no corners", square=corner
            )
            raise Foul("illegal-move", message)
        if paths.home >> start & 1:
            message = Message("the piece on {square} is home, and nobody moves it", square=square)
            raise Foul("piece-home", message)

    def _play_challenge(self, table: Table, move: Action) -> Table:
        last = table.last
        if last is None:
            message = Message("a challenge comes right after a move, and only once")
            raise Foul("bad-challenge", message)
        if last.player == move.player:
            raise Foul("bad-challenge", Message("a player may not challenge their own move"))
        owner = table.owner(last.end)
        is_right = owner == move.player
        if move.is_right not in (None, is_right):
            facts = {"square": self.naming.name(last.end), "owner": self.players[owner]}
            right = Message(
                "the piece on {square} is {owner}'s, so the challenge is right", **facts
            )
            wrong = Message(
                "the piece on {square} is {owner}'s, so the challenge is wrong", **facts
            )
            legal = [self.spell(table, evolve(move, is_right=is_right))]
            raise Foul("wrong-colour", right if is_right else wrong, legal)
        table = evolve(table, last=None)
        if is_right and self.book.chosen["challenged-piece"] == "origin":
            table = evolve(table, duties=table.duties & ~last.found)
            return self._carried(table, last.end, last.start, last.had_duty)
        return evolve(
            table, turns=table.turns.after_lost_turn(last.player if is_right else move.player)
        )

    def _carried(self, table: Table, start: int, end: int, has_duty: bool) -> Table:
        """Returns the table with the piece on `start` moved to `end`."""

        def moved(pieces: int) -> int:
            return pieces ^ (1 << start | 1 << end) if pieces >> start & 1 else pieces

        unknown, territories = moved(table.unknown), sum(seat.territory for seat in self.seats)
        return evolve(
            table,
            colours=tuple(map(moved, table.colours)),
            duties=table.duties & ~(1 << start) | has_duty << end,
            unknown=unknown,
            maybe_home=(table.maybe_home | 1 << end) & unknown & territories,
        )

    def _moves(self, paths: Paths, player: int, pieces: int, sideways: bool) -> list[Action]:
        return self._sorted(
            player,
            (
                (start, end)
                for start in cells_of(pieces)
                for end in [*paths.forward(start), *(paths.sideways(start) if sideways else ())]
            ),
        )

    def _sorted(self, player: int, legs: Iterable[tuple[int, int]]) -> list[Action]:
        codes = self.naming.codes
        return [
            Action(player, "move", leg) for leg in sorted((codes[a], codes[b]) for a, b in legs)
        ]

    def ending(self, state: Table) -> Ending | None:
        for player, (pieces, seat) in enumerate(zip(state.colours, self.seats, strict=True)):
            if (pieces & seat.territory).bit_count() == self.pieces:
                name = self.players[player]
                return self.win(player, Message("{player} has every piece home", player=name))
        return None

    def due(self, state: Table) -> int:
        return state.turns.take()[0]

    def _challengers(self, table: Table) -> list[int]:
        last = table.last
        return [] if last is None else [p for p in range(len(self.seats)) if p != last.player]

    def choices(self, state: Table) -> list[Action]:
        player = self.due(state)
        paths = self.paths(state, player)
        owed = paths.movable(state.duties & paths.own)
        moves = self._moves(paths, player, owed or state.occupied, not owed)
        if not self._moves(paths, player, paths.own, True):
            moves.append(Action(player, "pass"))
        challenges = (Action(other, "challenge") for other in self._challengers(state))
        return moves + [self.completed(challenge, state, state) for challenge in challenges]

    def list_conceivable_moves(self, state: Table) -> list[Action]:
        player = self.due(state)
        # With no colour known, no piece is home and any may be jumped.
        blank = Table((0,) * len(self.seats), state.turns, unknown=state.occupied)
        paths, cells = self.paths(blank, player), cells_of(state.occupied)
        legs = ((a, b) for a in cells for b in [*paths.forward(a), *paths.beside(a)])
        challenges = (
            Action(other, "challenge", is_right=is_right)
            for other in self._challengers(state)
            for is_right in (True, False)
        )
        return [*self._sorted(player, legs), Action(player, "pass"), *challenges]


def interpretations(book: Book, transcript: Transcript) -> list[Interpretation]:
    return Chaos(book, transcript.tags).interpretations(transcript)
