"""Goose and ladders, stated formally."""

from collections.abc import Iterator
from functools import lru_cache

from referee.games.race.book import Book, Layout
from referee.games.race.state import Course, RaceState, Throw
from referee.proof.lost_layout import LayoutPuzzle
from referee.proof.properties import Property
from referee.proof.smt import (
    BOOL,
    INT,
    Case,
    Theory,
    all_of,
    among,
    any_of,
    between,
    equal,
    facts,
    first_of,
    if_,
    implies,
    not_,
    pick,
)
from referee.proof.solver import Deadline, Solver


class RaceStatement:
    """If the layout is lost, only the rules that hold whatever the squares do."""

    def __init__(self, course: Course) -> None:
        self.layout, players = course.layout, course.players
        self.everyone = range(players)
        self.theory = t = Theory("QF_NIA")
        t.comment("The position. Players are numbered from 0, in the order of the Players tag.")
        self.squares = [t.variable(f"square{p}", INT) for p in self.everyone]
        for p in self.everyone:
            t.require(f"(>= {t.variable(f'lost{p}', INT)} 0)")
            t.variable(f"opens{p}", BOOL)
        t.require(between(0, t.variable("next", INT), players - 1))
        t.comment("The written line. `recorded` is -1 if it gives no square.")
        t.require(between(0, t.variable("player", INT), players - 1))
        t.variable("die", INT)
        t.variable("recorded", INT)
        t.define("seats-from", INT, f"(ite (>= p first) (- p first) (+ (- p first) {players}))",
                 "(first Int) (p Int)")  # fmt: skip
        if course.is_lost:
            self._rules_of_any_layout()
        else:
            self._rules()

    def _rules_of_any_layout(self) -> None:
        t = self.theory
        t.comment("`next` threw last. A player who has not yet thrown cannot have lost a turn.")
        skipped = (
            all_of(f"opens{p}", f"(< (seats-from next {p}) (seats-from next player))")
            for p in self.everyone
        )
        t.rule("game-over", not_(among(str(self.layout.goal), self.squares)))
        t.rule("wrong-turn", not_(any_of(*skipped)))
        t.rule("bad-die", between(1, "die", 6))

    def _playing(self, name: str, squares: list[str]) -> list[str]:
        layout, playing = self.layout, []
        for p, here in enumerate(squares):
            passed = (
                any_of(among(other, layout.eliminated), f"(> {other} {here})")
                for q, other in enumerate(squares)
                if q != p and layout.held
            )
            is_free = implies(among(here, layout.held), all_of(*passed))
            claim = all_of(not_(among(here, layout.eliminated)), is_free)
            playing.append(self.theory.define(f"{name}{p}", BOOL, claim))
        return playing

    def _rules(self) -> None:
        t, layout, goal = self.theory, self.layout, self.layout.goal
        t.comment("The turn is that of the player still playing who has the least long to wait.")
        playing = self._playing("plays", self.squares)
        opens = pick("player", [f"opens{p}" for p in self.everyone])
        t.define("first", INT, if_(opens, "player", "next"))
        waits = [f"(+ (* {len(playing)} lost{p}) (seats-from first {p}))" for p in self.everyone]
        t.define("wait", INT, pick("player", waits))
        soonest = (
            implies(plays, f"(<= wait {w})") for plays, w in zip(playing, waits, strict=True)
        )

        t.comment("Where the throw leads.")
        t.result("from", INT, pick("player", self.squares))
        exits = (implies(equal("from", s), among("die", dice)) for s, dice in layout.exits.items())
        t.define("landing", INT, f"(- {goal} (abs (- {goal} (+ from die))))")
        led = first_of(((equal("landing", s), to) for s, to in layout.leaps.items()), "landing")
        t.result("rest", INT, if_(all_of(*exits), led, "from"))
        after = [if_(equal("player", p), "rest", here) for p, here in enumerate(self.squares)]
        t.define("leaves-deadlock", BOOL, not_(any_of(*self._playing("then-plays", after))))

        t.comment("The rules.")
        t.rule("game-over", all_of(not_(among(str(goal), self.squares)), any_of(*playing)))
        t.rule("wrong-turn", all_of(pick("player", playing), *soonest))
        t.rule("bad-die", between(1, "die", 6))
        t.rule("wrong-square", among("recorded", [-1, "rest"]))

    def case(self, state: RaceState, move: Throw, deadline: Deadline, in_full: bool) -> Case:
        position: dict[str, str | int | bool] = {"next": state.turns.next}
        for p in self.everyone:
            position[f"square{p}"] = state.squares[p]
            position[f"lost{p}"] = state.turns.lost[p]
            position[f"opens{p}"] = p in state.openers
        recorded = -1 if move.rest is None else move.rest
        line = facts({"player": move.player, "die": move.die, "recorded": recorded})
        return Case(self.theory, facts(position), line)


@lru_cache(maxsize=32)
def statement(book: Book, equipment: Course) -> RaceStatement:
    return RaceStatement(equipment)


puzzle = LayoutPuzzle


def properties(book: Book) -> Iterator[Property]:
    bound = "two players"
    if book.squares is None:
        up, down = (4, min(14, book.goal)), (min(40, book.goal - 1), min(22, book.goal - 2))
        layout = Layout(book.goal, dict([up, down]))
        bound += f", and the ladders {up[0]}-{up[1]} and {down[0]}-{down[1]}"
    else:
        layout = book.squares.layout(book.goal)
    t = RaceStatement(Course(layout, 2)).theory
    squares = ("square0", "square1")
    # A throw has one effect, so a piece does rest where one leap ends and another begins.
    passed = [square for square in layout.leaps if square not in layout.leaps.values()]

    def rests_on(square: str, lowest: int) -> str:
        return all_of(between(lowest, square, layout.goal), not_(among(square, passed)))

    on_board = all_of(*(rests_on(square, 0) for square in squares))
    stays = rests_on("rest", min([1, *layout.leaps.values()]))
    words = "A piece rests on the board, never on a square that leads on"
    yield Property(words, t, on_board, stays, bound)

    def deadlock(solver: Solver) -> str:
        ann, bob, die, rest = map(solver.value, (*squares, "die", "rest"))
        return f'[Players "ann bob"]\n[Position "ann {ann}, bob {bob}"]\n\nann {die} -> {rest}'

    if not (layout.held or layout.eliminated):
        return
    from_a_position = [equal(name, 0) for name in ("lost0", "lost1", "next", "player")]
    both_in = not_(any_of(*(among(s, layout.eliminated) for s in (*squares, "rest"))))
    premise = all_of(on_board, both_in, *from_a_position, not_("opens0"))
    example = deadlock if layout.held and book.fewest == 2 else None
    if example or not layout.held:
        words = "While two are in the game, someone can move"
        yield Property(words, t, premise, not_("leaves-deadlock"), bound, example)
