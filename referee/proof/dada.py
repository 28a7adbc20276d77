"""Dada, stated formally: by distances to the other horses, where the engine walks."""

from collections.abc import Iterator
from functools import cache, lru_cache

from referee.games.dada.book import Book
from referee.games.dada.state import DadaState, DadaThrow, Field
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
)
from referee.proof.solver import Deadline, solving

PASS, ENTER, ONE_HORSE, TWO_HORSES = range(4)
_USE = ("kind", "from1", "to1", "from2", "to2")


class DadaStatement:
    def __init__(self, book: Book, field: Field) -> None:
        self.options = book.chosen
        self.track = field.track
        self.last = field.track + book.numbered_squares
        self.horses = field.horses
        self.players = field.players
        self.theory = cache(self._theory)

    def _herd(self, player: int) -> list[str]:
        return [f"horse{player}.{number}" for number in range(self.horses)]

    def _target(self, herd: list[str]) -> str:
        squares = range(self.last, self.last - self.horses, -1)
        return first_of(((not_(among(str(s), herd)), s) for s in squares), self.last - self.horses)

    def _theory(self, turn: int) -> Theory:
        """The rules, on the turn of one player."""
        t = Theory("QF_NIA")
        t.comment("The position. Each player counts from their own start; 0 is the stable.")
        spacing = self.track // (2 if self.players == 2 else 4)
        others = []
        for player in range(self.players):
            for horse in self._herd(player):
                t.require(between(0, t.variable(horse, INT), self.last))
                if player != turn:
                    ahead = f"(+ {horse} {(player - turn) * spacing % self.track})"
                    seen = if_(f"(> {ahead} {self.track})", f"(- {ahead} {self.track})", ahead)
                    value = if_(between(1, horse, self.track), seen, 0)
                    others.append(t.result(f"{horse}.seen", INT, value))
        t.variable("has-entered", BOOL)
        t.comment("The written line. Its kind is 0 pass, 1 enter, 2 one horse, 3 two horses.")
        for name in ("player", "die1", "die2"):
            t.variable(name, INT)
        t.define("is-double-six", BOOL, "(= 6 die1 die2)")
        own = self._herd(turn)
        claims = self._use(t, "", own, others)
        t.comment("Any other use of the same throw, which would rule out a pass.")
        rival = self._use(t, "rival.", own, others)
        t.result("rival.is-legal", BOOL, all_of(not_(equal("rival.kind", PASS)), *rival.values()))

        t.comment("The rules. With either die first, a line breaks only the first that fits.")
        full = self.last - self.horses
        won = (equal(self._target(self._herd(player)), full) for player in range(self.players))
        t.rule("game-over", not_(any_of(*won)))
        t.rule("wrong-turn", equal("player", turn))
        t.rule("bad-die", all_of(between(1, "die1", 6), between(1, "die2", 6)))
        t.rule("pass-not-allowed", implies(equal("kind", PASS), not_("rival.is-legal")))
        for place, (rule, claim) in enumerate(claims.items()):
            t.rule(rule, implies(all_of(*list(claims.values())[:place]), claim))
        return t

    def _use(self, t: Theory, use: str, own: list[str], others: list[str]) -> dict[str, str]:
        """What each rule asks of one use of the dice."""
        kind = t.variable(f"{use}kind", INT)
        t.require(between(PASS, kind, TWO_HORSES))
        for name in _USE[1:]:
            t.require(f"(>= {t.variable(use + name, INT)} 0)")
        swapped = t.variable(f"{use}swapped", BOOL)
        moves, splits = f"(>= {kind} {ONE_HORSE})", equal(kind, TWO_HORSES)
        pips = if_(splits, if_(swapped, "die2", "die1"), "(+ die1 die2)")
        one, two = f"{use}leg1", f"{use}leg2"
        self._leg(t, one, f"{use}from1", f"{use}to1", pips, own, others)

        def after(horse: str, is_own: bool) -> str:
            bumped = if_(equal(horse, f"{one}.rest"), 0, horse)
            moved = if_(equal(horse, f"{use}from1"), f"{one}.rest", bumped) if is_own else bumped
            return t.result(f"{two}.{horse}", INT, moved)

        herds = [after(horse, True) for horse in own], [after(horse, False) for horse in others]
        self._leg(t, two, f"{use}from2", f"{use}to2", if_(swapped, "die1", "die2"), *herds)
        first = all_of(moves, f"{one}.in-play")
        is_another = not_(equal(f"{use}from2", f"{one}.rest"))
        second = all_of(first, splits, f"{two}.in-play", is_another)

        def of_both(claim: str) -> str:
            return all_of(implies(first, f"{one}.{claim}"), implies(second, f"{two}.{claim}"))

        is_tied = "has-entered" if self.options["after-entry"] == "same-horse" else "false"
        is_entrant = all_of(equal(kind, ONE_HORSE), equal(f"{use}from1", 1))
        claims = {
            "no-piece": all_of(
                implies(moves, f"{one}.has-horse"),
                implies(all_of(first, splits), f"{two}.has-horse"),
            ),
            "double-six-required": implies(equal(kind, ENTER), "is-double-six"),
            "no-overtaking": of_both("keeps-behind"),
            "wrong-square": of_both("rests-right"),
            "illegal-move": all_of(
                implies(equal(kind, ENTER), all_of(among("0", own), not_(among("1", own)))),
                implies(moves, all_of(first, implies(is_tied, is_entrant))),
                implies(splits, second),
                of_both("changes"),
            ),
        }
        return {rule: t.define(f"{use}heeds.{rule}", BOOL, claim) for rule, claim in claims.items()}

    def _leg(
        self,
        t: Theory,
        leg: str,
        start: str,
        end: str,
        pips: str,
        own: list[str],
        others: list[str],
    ) -> None:
        target = t.result(f"{leg}.target", INT, self._target(own))
        pips = t.result(f"{leg}.pips", INT, pips)
        t.define(f"{leg}.has-horse", BOOL, all_of(f"(> {start} 0)", among(start, own)))
        t.define(f"{leg}.in-play", BOOL, all_of(f"{leg}.has-horse", f"(< {start} {target})"))
        t.define(f"{leg}.back-to", INT, f"(- (* 2 {target}) {start} s)", "(s Int)")

        # How many pips away each other horse is: ahead, or behind by way of the target.
        nearest = wall = f"({leg}.back-to 0)"
        for number, horse in enumerate([*own, *others]):
            away = if_(f"(> {horse} {start})", f"(- {horse} {start})", f"({leg}.back-to {horse})")
            counts = all_of(between(1, horse, target), not_(equal(horse, start)))
            is_nearer = all_of(counts, f"(< {away} {nearest})")
            nearest = t.result(f"{leg}.nearest{number}", INT, if_(is_nearer, away, nearest))
        t.define(f"{leg}.at", INT, f"(- {target} (abs (- {target} {start} n)))", "(n Int)")
        blocker = f"({leg}.at {nearest})"
        is_horse = f"(< {nearest} {wall})"
        may_bump = "true" if self.options["own-horse"] == "bumped" else not_(among(blocker, own))
        arrives = any_of(f"(< {pips} {nearest})", all_of(equal(pips, nearest), is_horse, may_bump))
        rest = t.result(f"{leg}.rest", INT, f"({leg}.at {if_(arrives, pips, f'(- {nearest} 1)')})")

        on_the_way_back = (
            f"(and (< {nearest} ({leg}.back-to {end})) (<= ({leg}.back-to {end}) {pips}))"
        )
        is_beyond = any_of(
            f"(< {start} {blocker} {end})", all_of(on_the_way_back, f"(<= {end} {target})")
        )
        overtakes = all_of(is_horse, f"(< {nearest} {pips})", not_(equal(end, rest)), is_beyond)
        t.define(f"{leg}.keeps-behind", BOOL, not_(overtakes))
        t.define(f"{leg}.rests-right", BOOL, equal(end, rest))
        t.define(f"{leg}.changes", BOOL, not_(equal(start, rest)))

    def case(self, state: DadaState, move: DadaThrow, deadline: Deadline, in_full: bool) -> Case:
        theory = self.theory(state.turn)
        position: dict[str, str | int | bool] = {"has-entered": state.has_entered}
        for player, herd in enumerate(state.herds):
            position |= zip(self._herd(player), (*herd, *[0] * self.horses), strict=False)
        kind = {"pass": PASS, "enter": ENTER}.get(move.action, ENTER + len(move.legs))
        written = (kind, *(square for leg in move.legs for square in leg), 0, 0, 0, 0)
        dice = facts({"player": move.player, "die1": move.dice[0], "die2": move.dice[1]})
        line = dice + facts(dict(zip(_USE, written, strict=False)))
        if kind != PASS:
            return Case(theory, facts(position), line)
        with solving(
            theory, [*facts(position), *dice, "(assert rival.is-legal)"], deadline
        ) as solver:
            if not solver.allows():
                return Case(theory, facts(position), line)
            found = {f"rival.{name}": solver.least(f"rival.{name}", "<=", "{}") for name in _USE}
            is_swapped = solver.find(not_("rival.swapped")) is None
        rival_kind, *squares = found.values()
        legs = [f"{squares[at]}-{squares[at + 1]}" for at in range(0, 2 * (rival_kind - ENTER), 2)]
        rival = facts({**found, "rival.swapped": is_swapped})
        return Case(theory, facts(position), line, rival, " ".join(legs) or "enter")


statement = lru_cache(maxsize=32)(DadaStatement)


def properties(book: Book) -> Iterator[Property]:
    horses = min(2, book.numbered_squares)
    t = statement(book, Field(book.track, horses, 2)).theory(0)
    bound = "two players with two horses each" if horses == 2 else "two players"
    moves, stays = equal("kind", ONE_HORSE), between(1, "to1", "leg1.target")
    yield Property("A horse never goes beyond its target", t, moves, stays, bound)
    others = (name for n in range(horses) for name in (f"horse0.{n}", f"horse1.{n}.seen"))
    passes = any_of(*(f"(< from1 {horse} to1)" for horse in others))
    yield Property("A horse never passes another", t, moves, not_(passes), bound)
