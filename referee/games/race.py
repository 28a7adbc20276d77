"""Races with one die over squares that have effects: goose, and ladders."""

import re
from collections.abc import Mapping

from attrs import frozen

from referee.games.listed import (
    FACES,
    ListGame,
    Turns,
    bad_position,
    counted_back,
    replaced,
    require_dice,
)
from referee.games.protocol import End, Foul
from referee.model.errors import Unreadable
from referee.model.messages import or_list
from referee.notation.movelist import Entry
from referee.notation.roster import number
from referee.rules.book import RuleBook
from referee.rules.layouts import Layout, race_layout

_THROW = re.compile(r"(\d+)(?:->(\d+))?")


@frozen
class Throw:
    player: int
    die: int
    rest: int | None


@frozen
class RaceState:
    """`openers` are the players who may start, until one has."""

    squares: tuple[int, ...]
    turns: Turns
    openers: tuple[int, ...] = ()


class Race(ListGame[RaceState, Throw]):
    def __init__(self, book: RuleBook, tags: Mapping[str, str]) -> None:
        super().__init__(book, tags)
        self.layout: Layout = race_layout(book, tags)
        placed = self.roster.numbers(tags, "Position", 1)
        squares = tuple(placed.get(player, [0])[0] for player in range(len(self.players)))
        for square in squares:
            self._check_resting(square)
        has_opening = book.spec.get("opening_throw", False) and not placed
        openers = self._openers(tags) if has_opening else ()
        turns = Turns(openers[0] if openers else 0, (0,) * len(squares))
        self.start = RaceState(squares, turns, openers)
        self.require_unfinished()

    def _check_resting(self, square: int) -> None:
        layout = self.layout
        if square > layout.goal:
            raise bad_position(f"there is no square {square}: the last is {layout.goal}")
        if square in layout.leaps and square not in layout.leaps.values():
            raise bad_position(f"no piece rests on {square}: it leads to {layout.leaps[square]}")
        if square in layout.eliminated:
            raise bad_position(f"no piece rests on {square}: its player is out of the game")

    def _openers(self, tags: Mapping[str, str]) -> tuple[int, ...]:
        throws = {p: dice[0] for p, dice in self.roster.numbers(tags, "Opening", 1).items()}
        for die in throws.values():
            if die not in FACES:
                raise bad_position(f"a die shows 1 to 6, not {die}", "Opening")
        return tuple(sorted(p for p, die in throws.items() if die == max(throws.values())))

    def read(self, entry: Entry) -> Throw:
        match = _THROW.fullmatch(entry.words)
        if match is None:
            raise entry.unreadable("`ann 4` or `ann 4 -> 12`")
        rest = None if match[2] is None else number(match[2], entry.offset)
        return Throw(entry.player, number(match[1], entry.offset), rest)

    def _is_playing(self, state: RaceState, player: int) -> bool:
        square = state.squares[player]
        if square in self.layout.held:
            others = state.squares[:player] + state.squares[player + 1 :]
            return all(other > square for other in others if other not in self.layout.eliminated)
        return square not in self.layout.eliminated

    def _turn(self, state: RaceState, claimant: int = -1) -> tuple[int, Turns]:
        turns = Turns(claimant, state.turns.lost) if claimant in state.openers else state.turns
        return turns.take(lambda player: self._is_playing(state, player))

    def _possible_movers(self, state: RaceState) -> list[int]:
        return list(state.openers) or [self._turn(state)[0]]

    def _throw(self, square: int, die: int) -> tuple[int | None, int]:
        """Where the piece lands, if it may leave, and where it rests."""
        if die not in self.layout.exits.get(square, FACES):
            return None, square
        landing = counted_back(square + die, self.layout.goal)
        return landing, self.layout.leaps.get(landing, landing)

    def move(self, state: RaceState, event: Throw) -> RaceState:
        player, layout = event.player, self.layout
        mover, turns = self._turn(state, player)
        self.require_turn(player, mover, self._why_not(state, player))
        require_dice([event.die])
        square = state.squares[player]
        landing, rest = self._throw(square, event.die)
        if event.rest not in (None, rest):
            if landing is None:
                story = f"a piece leaves {square} only on a {or_list(layout.exits[square])}"
            else:
                back = ", counting back," if square + event.die > layout.goal else ""
                story = f"from {square} a {event.die}{back} lands on {landing}"
                story += f", which leads to {rest}" if rest != landing else ""
            legal = [f"{self.players[player]} {event.die} -> {rest}"]
            raise Foul("wrong-square", f"{story}, so it rests on {rest}, not {event.rest}", legal)
        if landing in layout.lose_turn:
            turns = turns.losing(player)
        elif landing in layout.throw_again:
            turns = Turns(player, turns.lost)
        return RaceState(replaced(state.squares, player, rest), turns)

    def _why_not(self, state: RaceState, player: int) -> str:
        name, square = self.players[player], state.squares[player]
        if square in self.layout.eliminated:
            return f"{name} was eliminated on {square}"
        if not self._is_playing(state, player):
            return f"{name} is held on {square} until all the others have passed"
        if state.turns.lost[player]:
            return f"{name} lost a turn on {square}"
        return "the highest opening throw starts" if state.openers else ""

    def end(self, state: RaceState) -> End | None:
        if self.layout.goal in state.squares:
            return self.win(state.squares.index(self.layout.goal), f"reached {self.layout.goal}")
        if not any(self._is_playing(state, player) for player in range(len(self.players))):
            return End("deadlock", None, "deadlock", detail="nobody can move again")
        return None

    def mover(self, state: RaceState) -> str | None:
        return None if self.end(state) else self.players[self._turn(state)[0]]

    def position(self, state: RaceState) -> str:
        return ", ".join(f"{n} {s}" for n, s in zip(self.players, state.squares, strict=True))

    def choices(self, state: RaceState) -> list[str]:
        return [
            f"{self.players[player]} {die} -> {self._throw(state.squares[player], die)[1]}"
            for player in self._possible_movers(state)
            for die in FACES
        ]


class BlindRace(Race):
    """A race whose layout is lost. It refuses only what no square's effect could excuse.

    `turns.next` is the last mover, and `openers` the players who have not yet thrown.
    """

    def __init__(self, book: RuleBook, tags: Mapping[str, str]) -> None:
        super().__init__(book, tags)
        everyone = tuple(range(len(self.players)))
        self.start = RaceState(self.start.squares, self.start.turns, everyone)

    def read(self, entry: Entry) -> Throw:
        throw = super().read(entry)
        if throw.rest is None:
            message = "with no layout in the tags, each line needs its square: `ann 4 -> 14`"
            raise Unreadable("syntax", message, entry.offset)
        return throw

    def _possible_movers(self, state: RaceState) -> list[int]:
        movers = []
        for step in range(len(self.players)):
            movers.append((state.turns.next + step) % len(self.players))
            if movers[-1] in state.openers:
                break
        return movers

    def move(self, state: RaceState, event: Throw) -> RaceState:
        movers = self._possible_movers(state)
        if event.player not in movers:
            self.require_turn(
                event.player, movers[-1], f"{self.players[movers[-1]]} has not thrown"
            )
        require_dice([event.die])
        squares = replaced(state.squares, event.player, event.rest or 0)
        waiting = tuple(player for player in state.openers if player != event.player)
        return RaceState(squares, Turns(event.player, state.turns.lost), waiting)

    def mover(self, state: RaceState) -> str | None:
        movers = self._possible_movers(state)
        return self.players[movers[0]] if len(movers) == 1 else None
