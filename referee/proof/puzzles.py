"""Games with hidden facts, which Z3 rules on as a whole: is there any world that explains it?"""

from collections.abc import Mapping, Sequence

from attrs import frozen

from referee.games.chaos.table import Action, Table
from referee.games.race import Throw
from referee.proof.chaos_rules import LineRules, Terms, winners
from referee.proof.smt import (
    BOOL,
    NOWHERE,
    SQUARES,
    Case,
    Theory,
    all_of,
    any_of,
    bits,
    equal,
    first_of,
    if_,
    implies,
    not_,
    only_if,
    square,
    squares,
    union,
)
from referee.proof.solver import Deadline, Solver
from referee.proof.turns import NUMBER, number, plus_one_if, take_turn
from referee.rules.book import RuleBook
from referee.rules.geometry import naming_of
from referee.rules.seats import seats_of

SET_UP = "set-up"


class Puzzle:
    """Line N is legal and true if the switch `lineN` is; `set-up` is what is known beforehand."""

    def __init__(self) -> None:
        self.theory = Theory("QF_BV")
        self.lines: list[str] = []
        self.solver: Solver

    def _add_line(self, claim: str) -> None:
        line = self.theory.variable(f"line{len(self.lines) + 1}", BOOL)
        self.theory.require(implies(line, claim))
        self.lines.append(line)

    def explained(self, deadline: Deadline) -> int:
        """How many lines from the start some world explains; -1 if the set-up is impossible."""
        # A solver of its own, so that its models depend on nothing asked before.
        self.solver = Solver(self.theory, deadline)
        if self.solver.allows(SET_UP, *self.lines):
            return len(self.lines)
        possible, impossible = -1, len(self.lines)
        while impossible - possible > 1:
            middle = (possible + impossible) // 2
            if self.solver.allows(SET_UP, *self.lines[:middle]):
                possible = middle
            else:
                impossible = middle
        return possible

    def conflict(self, explained: int) -> list[int]:
        """A minimal set of plies that contradict each other, ending with the first unexplained."""
        *earlier, last = self.lines[: explained + 1]
        assert not self.solver.allows(SET_UP, *earlier, last)
        core = self.solver.core()
        needed = self.solver.minimal([line for line in earlier if line in core], SET_UP, last)
        return [self.lines.index(line) + 1 for line in [*needed, last]]

    def case(self, plies: Sequence[int]) -> Case:
        return Case(self.theory, [f"(assert {SET_UP})"], [f"(assert line{ply})" for ply in plies])


class LayoutPuzzle(Puzzle):
    """Ladders with no layout. Each square that is landed on has one unknown effect."""

    def __init__(self, goal: int, start: Sequence[int], throws: Sequence[Throw]) -> None:
        super().__init__()
        t = self.theory
        t.variable(SET_UP, BOOL)
        places, lost = list(start), [number(0)] * len(start)
        first = number(0)
        for ply, throw in enumerate(throws, 1):
            player, rest = throw.player, throw.rest or 0
            landing = goal - abs(goal - places[player] - throw.die)
            self._square(landing, goal)
            t.comment(f"Line {ply}: player {player} lands on {landing} and rests on {rest}.")
            is_due, lost = take_turn(t, f"line{ply}.", player, first, lost)
            rests = equal(f"leads{landing}", number(rest)) if 1 <= rest <= goal else "false"
            self._add_line(all_of(is_due, rests))
            tired = plus_one_if(f"tortoise{landing}", lost[player])
            lost[player] = t.define(f"line{ply}.lost", NUMBER, tired)
            first = if_(f"rabbit{landing}", number(player), number((player + 1) % len(start)))
            places[player] = rest if 1 <= rest <= goal else landing

    def _square(self, landing: int, goal: int) -> None:
        t = self.theory
        if f"leads{landing}" in t.sorts:
            return
        t.comment(f"Square {landing} has at most one effect, and the goal has none.")
        is_ladder = not_(equal(t.variable(f"leads{landing}", NUMBER), number(landing)))
        tortoise, rabbit = (t.variable(f"{kind}{landing}", BOOL) for kind in ("tortoise", "rabbit"))
        is_marked = any_of(tortoise, rabbit)
        t.require(not_(any_of(all_of(tortoise, rabbit), all_of(is_ladder, is_marked))))
        if landing == goal:
            t.require(not_(any_of(is_ladder, is_marked)))


@frozen
class Colouring:
    """One colouring that explains the lines, and what all such colourings agree on."""

    owners: Mapping[int, int]
    forced: Mapping[int, int]
    agree_on_winner: bool


class ColourPuzzle(Puzzle):
    """Chaos with lids. Each piece under a lid has one unknown colour."""

    def __init__(
        self, book: RuleBook, pieces: int, start: Table, actions: Sequence[Action]
    ) -> None:
        super().__init__()
        t = self.theory
        self.naming = naming = naming_of(book.spec["board"])
        self.seats = seats_of(book, len(start.colours))
        self.lids = naming.in_order(start.lids)
        self.rules: list[dict[str, str]] = []
        t.board(naming)
        table = self._first_table(start, pieces)
        for ply, action in enumerate(actions, 1):
            t.comment(f"Line {ply}: a {action.kind} by player {action.player}.")
            path = [square(naming, naming.cells[code]) for code in action.path]
            line = LineRules(t, f"line{ply}.", book, self.seats, table, action, path)
            self.rules.append(line.rules)
            self._add_line(all_of(*line.rules.values()))
            table = line.after
        won = ((claim, number(p + 1)) for p, claim in enumerate(winners(t, self.seats, table)))
        t.result("winner", NUMBER, first_of(won, number(0)))

    def _lid(self, cell: int) -> str:
        return f"lid.{self.naming.name(cell)}"

    def _first_table(self, start: Table, pieces: int) -> Terms:
        t, naming = self.theory, self.naming
        t.comment("A lid hides one colour, and never that of the territory it is in.")
        for cell in self.lids:
            lid = t.variable(self._lid(cell), "(_ BitVec 2)")
            t.require(f"(bvule {lid} {bits(len(self.seats) - 1, 2)})")
        colours, known = [], []
        for player, (named, seat) in enumerate(zip(start.colours, self.seats, strict=True)):
            hides = {cell: equal(self._lid(cell), bits(player, 2)) for cell in self.lids}
            hidden = (only_if(claim, square(naming, cell)) for cell, claim in hides.items())
            colours.append(
                t.define(f"colour{player}", SQUARES, union(squares(naming, named), *hidden))
            )
            # A tally of ones, which propagates far better than a sum.
            tally = bits((1 << named.bit_count()) - 1, 8)
            for cell, claim in hides.items():
                more = f"(concat ((_ extract 6 0) {tally}) #b1)"
                tally = t.define(f"tally{player}.{cell}", "(_ BitVec 8)", if_(claim, more, tally))
            known.append(equal(tally, bits((1 << pieces) - 1, 8)))
            known += [not_(claim) for cell, claim in hides.items() if seat.territory >> cell & 1]
        t.require(implies(t.variable(SET_UP, BOOL), all_of(*known)))
        occupied = squares(naming, sum(start.colours) | start.lids)
        return Terms(colours, occupied, NOWHERE, number(0), [number(0)] * len(colours))

    def certain_fault(self, ply: int) -> str | None:
        """The first rule that this line breaks whatever is under the lids."""
        rules = self.rules[ply - 1].items()
        return next((rule for rule, claim in rules if self.solver.find(claim) is None), None)

    def colouring(self, explained: int) -> Colouring:
        switches = (SET_UP, *self.lines[:explained])
        names = [*map(self._lid, self.lids), "winner"]
        found = self.solver.find("true", names, *switches)
        assert found is not None
        agreed = dict(zip(names, found, strict=True))
        while agreed:
            same = (equal(n, bits(v, 16 if n == "winner" else 2)) for n, v in agreed.items())
            other = self.solver.find(not_(all_of(*same)), list(agreed), *switches)
            if other is None:
                break
            agreed = {n: v for (n, v), o in zip(agreed.items(), other, strict=True) if v == o}
        owners = dict(zip(self.lids, found, strict=False))
        forced = {cell: owner for cell, owner in owners.items() if self._lid(cell) in agreed}
        return Colouring(owners, forced, "winner" in agreed)
