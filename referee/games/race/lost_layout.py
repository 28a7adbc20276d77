"""A race whose layout is lost. The engine refuses only what no square's effect could excuse."""

from collections.abc import Iterable, Mapping
from itertools import product, takewhile

from referee.games.dice import FACES
from referee.games.movelist import HidingRules
from referee.games.race.book import Book, Layout
from referee.games.race.rules import Race
from referee.games.race.state import Course, RaceState, Throw
from referee.games.turns import Turns, replaced
from referee.model.errors import Unreadable
from referee.model.messages import Message
from referee.notation.clauses import Clauses, bad_position, players_clause
from referee.notation.movelist import Entry


class RaceWithoutLayout(Race, HidingRules[RaceState, Throw]):
    KEYWORDS = ("last", "thrown")
    has_hidden_facts = True

    def __init__(self, book: Book, tags: Mapping[str, str]) -> None:
        super().__init__(book, tags, Layout(book.goal))
        self._book, self._tags = book, dict(tags)

    def revealed(self, equipment: Course) -> Race:
        return Race(self._book, self._tags, equipment.layout)

    def read_position(self, clauses: Clauses) -> RaceState:
        known = super().read_position(clauses)
        last, thrown = clauses.players("last"), clauses.players("thrown")
        if len(last) > 1 or (thrown and not last):
            raise bad_position(Message("the position must name the one player who threw last"))
        waiting = tuple(player for player in self.everyone if player not in (*last, *thrown))
        turns = Turns(last[0], known.turns.lost) if last else known.turns
        return RaceState(known.squares, turns, waiting)

    def write_position(self, state: RaceState) -> list[str]:
        thrown = [player for player in self.everyone if player not in state.openers]
        last = [player for player in thrown if player == state.turns.next]
        return [
            self.placement(state),
            *players_clause("last", self.players, last),
            *players_clause("thrown", self.players, [p for p in thrown if p not in last]),
        ]

    def read(self, entry: Entry) -> Throw:
        throw = super().read(entry)
        if throw.dice and throw.rest is None:
            message = Message(
                "with no layout in the tags, each line needs its square: `ann 4 -> 14`"
            )
            raise Unreadable("syntax", message, entry.offset)
        return throw

    def lost_turns(self, state: RaceState, players: Iterable[int]) -> int:
        if self.ending(state):
            return 0
        return len(list(takewhile(lambda player: player not in state.openers, players)))

    def movers(self, state: RaceState) -> list[int]:
        """From the last mover up to the first who has not thrown, and so has lost no turn."""
        movers = []
        for step in self.everyone:
            movers.append((state.turns.next + step) % len(self.players))
            if movers[-1] in state.openers:
                break
        return movers

    def play(self, state: RaceState, move: Throw) -> RaceState:
        movers = self.movers(state)
        if move.player not in movers:
            why = Message("{player} has not thrown", player=self.players[movers[-1]])
            raise self.out_of_turn(move.player, movers[-1], why)
        self.check_throw(move)
        squares = replaced(state.squares, move.player, move.rest or 0)
        waiting = tuple(player for player in state.openers if player != move.player)
        return RaceState(squares, Turns(move.player, state.turns.lost), waiting)

    def conceivable(self, state: RaceState) -> list[Throw]:
        rests = range(1, self.layout.goal + 1)
        return [
            Throw(p, (die,), rest) for p, die, rest in product(self.movers(state), FACES, rests)
        ]
