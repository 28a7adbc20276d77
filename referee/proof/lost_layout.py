"""Ladders with no layout. Each square that is landed on has one unknown effect."""

from collections.abc import Sequence

from referee.games.race.book import Book, Layout
from referee.games.race.state import Course, RaceState, Throw
from referee.games.turns import Turns
from referee.model.messages import Message, Words, and_list
from referee.proof.puzzles import SET_UP, Puzzle, World
from referee.proof.smt import BOOL, Facts, all_of, among, any_of, equal, if_, implies, not_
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
        # The squares and the order after each line. A lost turn changes neither for the engine.
        self._after = [(start.squares, self.first, self.lost)]
        for throw in moves:
            if throw.dice:
                self._throw(throw)
                self._after.append((tuple(self.places), self.first, self.lost))
            else:
                self._sit_out(throw)
                self._after.append(self._after[-1])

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
        return self.goal - abs(self.goal - self.places[throw.player] - min(sum(throw.dice), 6))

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
        dice = (number(min(die, _LARGEST)) for die in throw.dice)
        has_thrown = not_(among(number(throw.player), map(number, self.waiting)))
        return {
            "game-over": not_(among(number(self.goal), map(number, self.places))),
            "wrong-turn": not_(any_of(*skipped)),
            "bad-die": all_of(*(among(die, map(number, range(1, 7))) for die in dice)),
            "pass-not-allowed": "true" if throw.dice else has_thrown,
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

    def _sit_out(self, throw: Throw) -> None:
        """The order comes to the player without a throw on the way, and that turn is lost too."""
        t, player, name = self.theory, throw.player, f"line{len(self.lines) + 1}."
        t.comment(f"Line {len(self.lines) + 1}: player {player} sits out a turn.")
        had_lost = not_(equal(self.lost[player], number(0)))
        as_if_due = [number(0) if p == player else lost for p, lost in enumerate(self.lost)]
        is_reached, self.lost = take_turn(t, name, player, self.first, as_if_due)
        self._add_line(self._rules_of_any_layout(throw), had_lost, is_reached)
        self.first = number((player + 1) % self.size)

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
        places, first, lost_then = self._after[explained]
        known = len(self.theory.lines)
        order = {"next": first, **dict(zip(lost, lost_then, strict=True))}
        finals = [self.theory.result(f"final{known}.{n}", NUMBER, v) for n, v in order.items()]
        self.solver.add(self.theory.lines[known:])
        names = ["first", *lost, *effects, *finals]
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
        final = RaceState(places, Turns(found[finals[0]], tuple(found[n] for n in finals[1:])))
        return World(
            Course(layout, self.size),
            RaceState(self.start.squares, turns),
            self.facts(final),
            places.index(self.goal) if self.goal in places else None,
        )

    def facts(self, state: RaceState) -> Facts:
        squares = {f"square{player}": square for player, square in enumerate(state.squares)}
        lost = {f"lost{player}": count for player, count in enumerate(state.turns.lost)}
        return {"next": state.turns.next, **squares, **lost}

    def unexplained(self, lines: Sequence[Words]) -> Words:
        if len(lines) > 1:
            return Message("no layout explains {lines} together", lines=and_list(lines))
        return Message("no layout explains {line}", line=and_list(lines))
