"""The trophy race, stated formally."""

from collections.abc import Iterator
from functools import lru_cache

from referee.games.trophy.book import Book
from referee.games.trophy.state import Circuit, TrophyState, TrophyThrow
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
    implies,
    not_,
)
from referee.proof.solver import Deadline

_PIPS = range(1, 7)


class TrophyStatement:
    def __init__(self, circuit: Circuit) -> None:
        self.track = track = circuit.track
        self.distance = distance = circuit.distance
        owners, marked = circuit.owners, circuit.marked
        self.horses = range(len(owners))
        self.theory = t = Theory("QF_NIA")
        t.comment("The position: how far each horse has run from its corner, and whose turn it is.")
        t.variable("turn", INT)
        for h in self.horses:
            t.require(between(0, t.variable(f"run{h}", INT), distance))
            t.result(f"square{h}", INT, f"(+ 1 (mod (+ {h * track // 4} run{h}) {track}))")
            t.define(f"running{h}", BOOL, f"(< run{h} {distance})")
            t.variable(f"on-mark{h}", BOOL)
            if marked is not None:
                t.require(equal(f"on-mark{h}", among(f"square{h}", sorted(marked))))
        t.comment("The written line.")
        for name in ("player", "die", "from", "to"):
            t.variable(name, INT)
        t.variable("passes", BOOL)
        on_track = between(1, "to", track)
        t.result("steps", INT, f"(ite {on_track} (mod (- to from) {track}) (- 1))")
        for h in self.horses:
            self._reach(h)
            mine = t.define(f"mine{h}", BOOL, all_of(equal("turn", owners[h]), f"running{h}"))
            t.define(f"moves{h}", BOOL, all_of(not_("passes"), mine, equal("from", f"square{h}")))

        def of_mover(claim: str) -> str:
            return all_of(*(implies(f"moves{h}", claim.format(h=h)) for h in self.horses))

        t.comment("The rules.")
        racing = (
            any_of(*(f"running{h}" for h in self.horses if owners[h] == p)) for p in set(owners)
        )
        t.rule("game-over", all_of(*racing))
        t.rule("wrong-turn", equal("player", "turn"))
        t.rule("bad-die", between(1, "die", 6))
        t.rule("no-piece", any_of("passes", *(f"moves{h}" for h in self.horses)))
        stuck = (implies(f"mine{h}", equal(f"stop{h}", 0)) for h in self.horses)
        t.rule("pass-not-allowed", implies("passes", all_of(*stuck)))
        t.rule("no-overtaking", of_mover("(not (and (<= wall{h} die) (< wall{h} steps 7)))"))
        t.rule("wrong-square", of_mover("(= steps stop{h})"))
        t.rule("illegal-move", any_of("passes", not_(equal("steps", 0))))

    def _reach(self, h: int) -> None:
        t = self.theory
        t.comment(
            f"Horse {h}: how far off the first horse is that it may not pass; how far it goes."
        )
        others = [o for o in self.horses if o != h]

        def meets(o: int, step: int) -> str:
            gap = among(f"(- square{o} square{h})", [step, step - self.track])
            return all_of(f"running{o}", gap, f"(< (+ run{h} {step}) {self.distance})")

        walls = (
            (any_of(*(all_of(meets(o, step), not_(f"on-mark{o}")) for o in others)), step)
            for step in _PIPS
        )
        t.result(f"wall{h}", INT, first_of(walls, 7))
        stops = []
        for step in reversed(_PIPS):
            in_reach = f"(<= {step} die) (< {step} wall{h}) (<= (+ run{h} {step}) {self.distance})"
            stops.append(
                (f"(and {in_reach} {not_(any_of(*(meets(o, step) for o in others)))})", step)
            )
        t.result(f"stop{h}", INT, first_of(stops, 0))

    def case(
        self, state: TrophyState, move: TrophyThrow, deadline: Deadline, in_full: bool
    ) -> Case:
        position = facts({"turn": state.turn, **{f"run{h}": state.run[h] for h in self.horses}})
        start, end = move.leg or (0, 0)
        line = {"player": move.player, "die": move.die, "passes": move.leg is None}
        return Case(self.theory, position, facts({**line, "from": start, "to": end}))


@lru_cache(maxsize=32)
def statement(book: Book, equipment: Circuit) -> TrophyStatement:
    return TrophyStatement(equipment)


def properties(book: Book) -> Iterator[Property]:
    t = TrophyStatement(Circuit(book.track, book.track, (0, 1, 2), None)).theory
    is_apart = not_(any_of(*(all_of(f"running{h}", equal("to", f"square{h}")) for h in (1, 2))))
    premise = all_of("moves0", f"(< (+ run0 steps) {book.track})")
    words = "A horse on the track never shares a square"
    yield Property(words, t, premise, is_apart, "three players, one lap")
