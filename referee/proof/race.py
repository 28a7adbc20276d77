"""Goose and ladders, stated formally."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import permutations

from referee.games.race.book import Book, Layout
from referee.games.race.state import KEYWORDS, Course, RaceState, Throw
from referee.proof.lost_layout import LayoutPuzzle
from referee.proof.move_lists import greater, written_position
from referee.proof.properties import Property
from referee.proof.smt import (
    BOOL,
    INT,
    Facts,
    Theory,
    all_of,
    among,
    any_of,
    between,
    equal,
    first_of,
    if_,
    implies,
    literal,
    not_,
    pick,
)
from referee.proof.solver import Deadline, Solver
from referee.proof.statement import Case, Statement


class RaceStatement(Statement):
    def __init__(self, book: Book, course: Course) -> None:
        self.book = book
        self.layout = course.layout
        self.everyone = range(course.players)
        self.dice = [f"die{number + 1}" for number in range(book.dice)]

    def _each(self, name: str) -> list[str]:
        return [f"{name}{p}" for p in self.everyone]

    def _position(self, title: str) -> Theory:
        t, layout = Theory("QF_NIA", title), self.layout
        t.comment("The position. Players are numbered from 0, in the order of the Players tag.")
        for p in self.everyone:
            t.require(between(0, t.state(f"square{p}", INT), layout.goal))
            t.require(f"(>= {t.state(f'lost{p}', INT)} 0)")
            t.state(f"opens{p}", BOOL)
            t.state(f"freed{p}", BOOL)
        t.require(between(0, t.state("next", INT), self.everyone[-1]))
        t.comment("Who still has turns.")
        playing = self._playing(t, "")
        for p in self.everyone:
            t.ending("win", equal(f"square{p}", layout.goal), p)
        t.ending("deadlock", not_(any_of(*playing)), None)
        return t

    def _playing(self, t: Theory, when: str) -> list[str]:
        layout, squares, playing = self.layout, self._each(f"{when}square"), []
        for p, here in enumerate(squares):
            passed = (
                any_of(among(other, layout.eliminated), f"(> {other} {here})")
                for other in squares
                if other != here
            )
            waits = [
                (among(here, layout.eliminated), "false"),
                (among(here, layout.held), all_of(*passed)),
                (among(here, layout.until_relieved), f"{when}freed{p}"),
            ]
            playing.append(t.define(f"{when}plays{p}", BOOL, first_of(waits, "true")))
        return playing

    @cached_property
    def positions(self) -> Theory:
        return self._position("position")

    @cached_property
    def moves(self) -> Theory:
        t = self._position("move")
        t.comment("The written line. `recorded` is -1 if it gives no square.")
        t.require(between(0, t.variable("player", INT), self.everyone[-1]))
        for name in (*self.dice, "recorded"):
            t.variable(name, INT)
        t.variable("passes", BOOL)
        is_due = self._order(t)
        self._throw(t)
        self._after(t)
        t.define("leaves-deadlock", BOOL, not_(any_of(*self._playing(t, "next."))))

        t.comment("The rules.")
        t.rule("game-over", not_(any_of(*(end.name for end in t.ends))))
        t.rule("wrong-turn", is_due)
        t.rule("bad-die", any_of("passes", all_of(*(between(1, die, 6) for die in self.dice))))
        t.rule("pass-not-allowed", not_("passes"))
        t.rule("wrong-square", among("recorded", [-1, "rest"]))
        return t

    def _order(self, t: Theory) -> str:
        t.comment("The turn is that of the player still playing who has the least long to wait.")
        size = len(self.everyone)
        t.define("first", INT, if_(pick("player", self._each("opens")), "player", "next"))
        for p in self.everyone:
            t.define(f"seat{p}", INT, f"(mod (- {p} first) {size})")
        t.define("seat", INT, pick("player", self._each("seat")))
        t.define("rounds", INT, pick("player", self._each("lost")))
        for p in self.everyone:
            t.define(f"misses{p}", INT, if_(f"(< seat{p} seat)", "(+ rounds 1)", "rounds"))
        can_wait = (implies(f"plays{p}", f"(<= misses{p} lost{p})") for p in self.everyone)
        return all_of(pick("player", self._each("plays")), *can_wait)

    def _throw(self, t: Theory) -> None:
        t.comment("Where the throw leads: to the first multiple of it that is no goose.")
        layout, goal = self.layout, self.layout.goal
        t.result("from", INT, pick("player", self._each("square")))
        t.define("pips", INT, f"(+ {' '.join(self.dice)} 0)")
        # Out and back again, a count meets each goose at most twice.
        counts = [
            t.define(f"count{n}", INT, f"(- {goal} (abs (- {goal} from (* {n} pips))))")
            for n in range(1, 2 * len(layout.geese) + 2)
        ]
        counted = first_of(((not_(among(c, layout.geese)), c) for c in counts[:-1]), counts[-1])
        t.define("counted", INT, counted)
        openings = (
            (all_of(equal("from", 0), any_of(*map(self._shows, permutations(dice)))), square)
            for dice, square in layout.first_throws.items()
        )
        t.define("landing", INT, first_of(openings, greater("counted", "0")))
        exits = (implies(equal("from", s), among("pips", pips)) for s, pips in layout.exits.items())
        t.define("leaves", BOOL, all_of(*exits))
        led = first_of(((equal("landing", s), to) for s, to in layout.leaps.items()), "landing")
        t.result("rest", INT, if_("leaves", led, "from"))

    def _shows(self, faces: Sequence[int]) -> str:
        return all_of(*(equal(die, face) for die, face in zip(self.dice, faces, strict=True)))

    def _after(self, t: Theory) -> None:
        t.comment("The position after the throw.")
        layout = self.layout
        t.define("loses", INT, if_(all_of("leaves", among("landing", layout.lose_turn)), 1, 0))
        t.define("relieves", BOOL, among("rest", layout.until_relieved))
        for p in self.everyone:
            is_mover = equal("player", p)
            is_relieved = all_of("relieves", equal(f"square{p}", "rest"))
            waited = if_(f"plays{p}", f"(- lost{p} misses{p})", f"lost{p}")
            t.then(f"square{p}", if_(is_mover, "rest", f"square{p}"))
            t.then(f"lost{p}", if_(is_mover, "loses", waited))
            t.then(f"opens{p}", "false")
            t.then(f"freed{p}", all_of(not_(is_mover), any_of(f"freed{p}", is_relieved)))
        again = all_of("leaves", among("landing", layout.throw_again))
        t.then("next", if_(again, "player", f"(mod (+ player 1) {len(self.everyone)})"))

    def facts(self, state: RaceState) -> Facts:
        position = {"next": state.turns.next}
        for p in self.everyone:
            position[f"square{p}"] = state.squares[p]
            position[f"lost{p}"] = state.turns.lost[p]
            position[f"opens{p}"] = p in state.openers
            position[f"freed{p}"] = p in state.freed
        return position

    def set_up(self, position: str | None, tags: Mapping[str, str]) -> list[str]:
        written = written_position(position, tags, KEYWORDS)
        placed, lost = written.placed(1), written.lost()
        is_thrown_for = self.book.opening_throw and not placed
        throws = written.roster.numbers(tags, "Opening", 1) if is_thrown_for else {}
        claims = []
        for p in self.everyone:
            opens = literal(bool(placed) and p in written.players("opens"))
            if p in throws:
                opens = all_of(*(f"(>= {throws[p][0]} {other[0]})" for other in throws.values()))
            claims += [
                equal(f"square{p}", placed.get(p, [0])[0]),
                equal(f"lost{p}", lost[p]),
                equal(f"opens{p}", opens),
                equal(f"freed{p}", p in written.players("freed")),
            ]
        first = first_of(((f"opens{p}", p) for p in self.everyone), written.turn())
        return [*claims, equal("next", first)]

    def cases(self, position: Facts, move: Throw, deadline: Deadline) -> Iterator[Case]:
        line = {"player": move.player, "passes": not move.dice}
        line |= zip(self.dice, (*move.dice, 0, 0), strict=False)
        yield Case(
            self.moves, position, line | {"recorded": -1 if move.rest is None else move.rest}
        )


statement = lru_cache(maxsize=32)(RaceStatement)
puzzle = LayoutPuzzle


def properties(book: Book) -> Iterator[Property]:
    layout, bound = book.layout, "two players"
    if layout is None:
        up, down = (4, min(14, book.goal)), (min(40, book.goal - 1), min(22, book.goal - 2))
        layout = Layout(book.goal, dict([up, down]))
        bound += f", and the ladders {up[0]}-{up[1]} and {down[0]}-{down[1]}"
    race = RaceStatement(book, Course(layout, 2))
    t, squares = race.moves, ("square0", "square1")
    # A throw has one effect, so a piece does rest where one leap ends and another begins.
    passed = [s for s in (*layout.leaps, *layout.geese) if s not in layout.leaps.values()]
    at_rest = not_(any_of(*(among(square, passed) for square in squares)))
    lowest = 0 if layout.geese or 0 in layout.leaps.values() else 1
    stays = all_of(between(lowest, "rest", layout.goal), not_(among("rest", passed)))
    words = "A piece rests on the board, never on a square that leads on"
    yield Property(words, t, at_rest, stays, bound)

    def deadlock(solver: Solver) -> str:
        ann, bob, rest = map(solver.value, (*squares, "rest"))
        dice = "+".join(str(solver.value(die)) for die in race.dice)
        return f'[Players "ann bob"]\n[Position "ann {ann}, bob {bob}"]\n\nann {dice} -> {rest}'

    can_be_stuck = bool(layout.held) or len(layout.until_relieved) > 1
    if book.fewest > 2 or not (can_be_stuck or layout.eliminated or layout.until_relieved):
        return
    is_plain = [equal(name, 0) for name in ("lost0", "lost1", "next", "player")]
    is_plain.append(not_(any_of("opens0", "opens1", "freed0", "freed1")))
    both_in = not_(any_of(*(among(s, layout.eliminated) for s in (*squares, "rest"))))
    premise, words = (
        all_of(at_rest, both_in, *is_plain),
        "While two are in the game, someone can move",
    )
    example = deadlock if can_be_stuck else None
    yield Property(words, t, premise, not_("leaves-deadlock"), bound, example)
