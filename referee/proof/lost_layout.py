"""Ladders with no layout. Each square that is landed on has one unknown effect."""

from collections.abc import Sequence

from referee.games.race.book import Book, Layout
from referee.games.race.state import Course, RaceState, Throw
from referee.games.turns import Turns
from referee.model.messages import Message, Words, and_list
from referee.proof.puzzles import SET_UP, Puzzle, World
from referee.proof.smt import BOOL, all_of, among, any_of, equal, if_, implies, not_
from referee.proof.turns import NUMBER, number, plus_one_if, take_turn

_LARGEST = 2**16 - 1


class LayoutPuzzle(Puzzle):
    RULE = "inconsistent-board"

    def __init__(
        self, book: Book, equipment: Course, start: RaceState, moves: Sequence[Throw]
    ) -> None:
        super().__init__()
        self.goal = book.goal
        self.start = start
        self.size = equipment.players
        self.landings: list[int] = []
        self.places, self.last, self.waiting = list(start.squares), start.turns.next, start.openers
        self._due: dict[tuple[int, int], tuple[str, list[str]]] = {}
        self._first_turns()
        for throw in moves:
            self._throw(throw)

    def _first_turns(self) -> None:
        t, start = self.theory, self.start
        t.comment("Who has thrown before the start may have lost a turn, or may throw again.")
        t.variable(SET_UP, BOOL)
        self.first = t.variable("first", NUMBER)
        self.lost = [t.variable(f"lost{player}", NUMBER) for player in range(self.size)]
        for player, lost in enumerate(self.lost):
            t.require(among(lost, map(number, (0,) if player in start.openers else (0, 1))))
        goes_on = equal(self.first, number((self.last + 1) % self.size))
        stays = all_of(equal(self.first, number(self.last)), equal(self.lost[self.last], number(0)))
        t.require(stays if self.last in start.openers else any_of(stays, goes_on))

    def _landing(self, throw: Throw) -> int:
        return self.goal - abs(self.goal - self.places[throw.player] - min(throw.die, 6))

    def _turn(self, player: int) -> tuple[str, list[str]]:
        key = len(self.lines) + 1, player
        if key not in self._due:
            name = f"line{key[0]}.player{player}."
            self._due[key] = take_turn(self.theory, name, player, self.first, self.lost)
        return self._due[key]

    def _rules_of_any_layout(self, throw: Throw) -> dict[str, str]:
        def seats_on(player: int) -> str:
            return number((player - self.last) % self.size)

        skipped = (f"(bvult {seats_on(p)} {seats_on(throw.player)})" for p in self.waiting)
        return {
            "game-over": not_(among(number(self.goal), map(number, self.places))),
            "wrong-turn": not_(any_of(*skipped)),
            "bad-die": among(number(min(throw.die, _LARGEST)), map(number, range(1, 7))),
        }

    def _throw(self, throw: Throw) -> None:
        t, player, ply = self.theory, throw.player, len(self.lines) + 1
        landing, rest = self._landing(throw), min(throw.rest or 0, _LARGEST)
        self._square(landing)
        t.comment(f"Line {ply}: player {player} lands on {landing} and rests on {rest}.")
        is_due, self.lost = self._turn(player)
        rests = equal(f"leads{landing}", number(rest))
        self._add_line(self._rules_of_any_layout(throw), is_due, rests)
        tired = plus_one_if(f"tortoise{landing}", self.lost[player])
        self.lost[player] = t.define(f"line{ply}.lost", NUMBER, tired)
        self.first = if_(f"rabbit{landing}", number(player), number((player + 1) % self.size))
        self.places[player] = rest if 1 <= rest <= self.goal else landing
        self.last, self.waiting = player, tuple(p for p in self.waiting if p != player)

    def _square(self, landing: int) -> None:
        t = self.theory
        if f"leads{landing}" in t.sorts:
            return
        self.landings.append(landing)
        t.comment(f"Square {landing} has at most one effect, and the goal has none.")
        leads = t.variable(f"leads{landing}", NUMBER)
        t.require(f"(and (bvule {number(1)} {leads}) (bvule {leads} {number(self.goal)}))")
        is_ladder = not_(equal(leads, number(landing)))
        tortoise, rabbit = (t.variable(f"{kind}{landing}", BOOL) for kind in ("tortoise", "rabbit"))
        is_marked = any_of(tortoise, rabbit)
        t.require(not_(any_of(all_of(tortoise, rabbit), all_of(is_ladder, is_marked))))
        is_goal = equal(number(landing), number(self.goal))
        t.require(implies(is_goal, not_(any_of(is_ladder, is_marked))))

    def next_line(self, move: Throw) -> str:
        landing = self._landing(move)
        claims = [*self._rules_of_any_layout(move).values(), self._turn(move.player)[0]]
        if landing == self.goal or landing in self.landings:
            self._square(landing)
            claims.append(equal(f"leads{landing}", number(move.rest or 0)))
        return all_of(*claims)

    def world(self, explained: int) -> World:
        lost = [f"lost{player}" for player in range(self.size)]
        effects = [f"{kind}{s}" for kind in ("leads", "tortoise", "rabbit") for s in self.landings]
        names = ["first", *lost, *effects]
        values = self.solver.find("true", names, SET_UP, *self.lines[:explained])
        assert values is not None
        found = dict(zip(names, values, strict=True))
        layout = Layout(
            self.goal,
            {s: found[f"leads{s}"] for s in self.landings if found[f"leads{s}"] != s},
            tuple(square for square in self.landings if found[f"tortoise{square}"]),
            tuple(square for square in self.landings if found[f"rabbit{square}"]),
        )
        turns = Turns(found["first"], tuple(found[name] for name in lost))
        return World(Course(layout, self.size), RaceState(self.start.squares, turns))

    def unexplained(self, lines: Sequence[Words]) -> Words:
        if len(lines) > 1:
            return Message("no layout explains {lines} together", lines=and_list(lines))
        return Message("no layout explains {line}", line=and_list(lines))
