"""The rules of a race whose layout is known."""

import re
from collections.abc import Mapping
from typing import ClassVar

from referee.games.clauses import Clauses, bad_position, listing, players_clause, turns_clauses
from referee.games.dice import FACES, counted_back, no_such_face, require_dice
from referee.games.movelist import ListRules
from referee.games.protocol import Ending, Foul
from referee.games.race.book import Book, Layout
from referee.games.race.state import Course, RaceState, Throw
from referee.games.turns import Turns, replaced
from referee.model.kinds import OutcomeKind
from referee.model.messages import Message, or_list
from referee.notation.movelist import Entry
from referee.notation.roster import number

_THROW = re.compile(r"(\d+)(?:->(\d+))?")
_FORMS = or_list(["`ann 4`", "`ann 4 -> 12`"])


class Race(ListRules[RaceState, Throw]):
    KEYWORDS: ClassVar[tuple[str, ...]] = ("turn", "lost", "out", "opens")

    def __init__(self, book: Book, tags: Mapping[str, str], layout: Layout) -> None:
        super().__init__(book, tags)
        self.layout = layout
        self.everyone = range(len(self.players))
        self._opening = {"Opening": tags.get("Opening", "")} if book.opening_throw else {}

    @property
    def equipment(self) -> Course:
        return Course(self.layout, len(self.players), self.has_hidden_facts)

    def read_position(self, clauses: Clauses) -> RaceState:
        placed, out = clauses.placed(1), clauses.players("out")
        squares = tuple(placed.get(player, [0])[0] for player in self.everyone)
        for player, square in enumerate(squares):
            self._check_resting(square, player in out)
        openers = clauses.players("opens") if placed else self._highest_throwers()
        turns = clauses.turns()
        return RaceState(squares, Turns(openers[0], turns.lost) if openers else turns, openers)

    def _check_resting(self, square: int, is_out: bool) -> None:
        layout = self.layout
        if square > layout.goal:
            message = Message(
                "there is no square {square}: the last is {goal}", square=square, goal=layout.goal
            )
        elif square in layout.leaps and square not in layout.leaps.values():
            message = Message(
                "no piece rests on {square}: it leads to {end}",
                square=square,
                end=layout.leaps[square],
            )
        elif square in layout.eliminated and not is_out:
            message = Message(
                "no piece rests on {square}: its player is out of the game", square=square
            )
        elif is_out and square not in layout.eliminated:
            message = Message("square {square} puts nobody out of the game", square=square)
        else:
            return
        raise bad_position(message)

    def _highest_throwers(self) -> tuple[int, ...]:
        listed = self.roster.numbers(self._opening, "Opening", 1)
        throws = {player: dice[0] for player, dice in listed.items()}
        for die in throws.values():
            if die not in FACES:
                raise bad_position(no_such_face(die), "Opening")
        return tuple(sorted(p for p, die in throws.items() if die == max(throws.values())))

    def placement(self, state: RaceState) -> str:
        return listing(self.players, ([square] for square in state.squares))

    def write_position(self, state: RaceState) -> list[str]:
        out = [p for p in self.everyone if state.squares[p] in self.layout.eliminated]
        turns = Turns(0, state.turns.lost) if state.openers else state.turns
        return [
            self.placement(state),
            *turns_clauses(self.players, turns),
            *players_clause("opens", self.players, state.openers),
            *players_clause("out", self.players, out),
        ]

    def read(self, entry: Entry) -> Throw:
        match = _THROW.fullmatch(entry.words)
        if match is None:
            raise entry.unreadable(_FORMS)
        rest = None if match[2] is None else number(match[2], entry.offset)
        return Throw(entry.player, number(match[1], entry.offset), rest)

    def event(self, move: Throw) -> str:
        return str(move.die) if move.rest is None else f"{move.die} -> {move.rest}"

    def throw(self, move: Throw) -> tuple[int, ...]:
        return (move.die,)

    def completed(self, move: Throw, before: RaceState, after: RaceState) -> Throw:
        return Throw(move.player, move.die, after.squares[move.player])

    def _is_playing(self, state: RaceState, player: int) -> bool:
        square = state.squares[player]
        if square in self.layout.held:
            others = state.squares[:player] + state.squares[player + 1 :]
            return all(other > square for other in others if other not in self.layout.eliminated)
        return square not in self.layout.eliminated

    def _turn(self, state: RaceState, claimant: int = -1) -> tuple[int, Turns]:
        turns = Turns(claimant, state.turns.lost) if claimant in state.openers else state.turns
        return turns.take(lambda player: self._is_playing(state, player))

    def movers(self, state: RaceState) -> list[int]:
        return sorted({self._turn(state, claimant)[0] for claimant in state.openers or [-1]})

    def due(self, state: RaceState) -> int | None:
        movers = self.movers(state)
        return movers[0] if len(movers) == 1 else None

    def _throw(self, square: int, die: int) -> tuple[int | None, int]:
        """Where the piece lands, if it may leave, and where it rests."""
        if die not in self.layout.exits.get(square, FACES):
            return None, square
        landing = counted_back(square + die, self.layout.goal)
        return landing, self.layout.leaps.get(landing, landing)

    def play(self, state: RaceState, move: Throw) -> RaceState:
        player, square = move.player, state.squares[move.player]
        mover, turns = self._turn(state, player)
        if player != mover:
            raise self.out_of_turn(player, mover, self._why_not(state, player))
        require_dice([move.die])
        landing, rest = self._throw(square, move.die)
        if move.rest not in (None, rest):
            message = Message(
                "{reason}, so it rests on {rest}, not {written}",
                reason=self._why_there(square, move.die),
                rest=rest,
                written=move.rest,
            )
            raise Foul("wrong-square", message, [self.spell(state, Throw(player, move.die, rest))])
        if landing in self.layout.lose_turn:
            turns = turns.losing(player)
        elif landing in self.layout.throw_again:
            turns = Turns(player, turns.lost)
        return RaceState(replaced(state.squares, player, rest), turns)

    def _why_there(self, square: int, die: int) -> Message:
        landing, rest = self._throw(square, die)
        if landing is None:
            dice = or_list(self.layout.exits[square])
            return Message("a piece leaves {square} only on a {dice}", square=square, dice=dice)
        facts = {"square": square, "die": die, "landing": landing}
        if square + die > self.layout.goal:
            lands = Message("from {square} a {die}, counting back, lands on {landing}", **facts)
        else:
            lands = Message("from {square} a {die} lands on {landing}", **facts)
        if rest == landing:
            return lands
        return Message("{lands}, which leads to {rest}", lands=lands, rest=rest)

    def _why_not(self, state: RaceState, player: int) -> Message | None:
        facts = {"player": self.players[player], "square": state.squares[player]}
        if state.squares[player] in self.layout.eliminated:
            return Message("{player} was eliminated on {square}", **facts)
        if not self._is_playing(state, player):
            return Message("{player} is held on {square} until all the others have passed", **facts)
        if state.turns.lost[player]:
            return Message("{player} lost a turn on {square}", **facts)
        return Message("the highest opening throw starts") if state.openers else None

    def ending(self, state: RaceState) -> Ending | None:
        goal = self.layout.goal
        if goal in state.squares:
            winner = state.squares.index(goal)
            detail = Message("{player} reached {goal}", player=self.players[winner], goal=goal)
            return self.win(winner, detail)
        if not any(self._is_playing(state, player) for player in self.everyone):
            return Ending(OutcomeKind.DEADLOCK, None, "deadlock", Message("nobody can move again"))
        return None

    def choices(self, state: RaceState) -> list[Throw]:
        return [
            Throw(player, die, self._throw(state.squares[player], die)[1])
            for player in self.movers(state)
            for die in FACES
        ]
