"""Puts one line of Chaos, with every colour known, to the rules."""

from collections.abc import Iterator
from functools import cache, lru_cache

from attrs import evolve

from referee.games.chaos.book import Book
from referee.games.chaos.state import Action, Party, Table
from referee.model.messages import and_list
from referee.proof.chaos_rules import NOBODY, LineRules, Terms
from referee.proof.properties import Property
from referee.proof.smt import (
    BOOL,
    SQUARES,
    Case,
    Theory,
    all_of,
    common,
    facts,
    go,
    meets,
    not_,
    path_names,
    some,
    square,
    squares,
    union,
    within,
    without,
)
from referee.proof.solver import Deadline, solving
from referee.proof.turns import NUMBER, number
from referee.proof.unknown_colours import ColourPuzzle


class ChaosStatement:
    def __init__(self, book: Book, party: Party) -> None:
        self.book = book
        self.naming = book.board.naming()
        self.seats = book.seated(party.players)
        self.theory = cache(self._theory)

    def _theory(self, shape: Action) -> Theory:
        """The rules for one player's line of one kind, over any table and any squares."""
        t = Theory("QF_BV")
        t.board(self.naming)
        t.comment("The table. Players are numbered from 0, in the order of the Players tag.")
        everyone = range(len(self.seats))
        colours = [t.variable(f"colour{p}", SQUARES) for p in everyone]
        for p in everyone:
            t.require(not_(meets(colours[p], union(*colours[:p]))))
        table = Terms(
            colours,
            t.define("occupied", SQUARES, union(*colours)),
            t.variable("duties", SQUARES),
            t.variable("next", NUMBER),
            [t.variable(f"lost{p}", NUMBER) for p in everyone],
            t.variable("last-player", NUMBER),
            t.one_square("last-from"),
            t.one_square("last-to"),
            t.variable("last-had-duty", BOOL),
        )
        t.require(within("occupied", "board"))
        t.comment(f"The written line: a {shape.kind} by player {shape.player}.")
        path = [t.one_square(name) for name in path_names(len(shape.path))] if shape.path else []
        line = LineRules(t, "line.", self.book, self.seats, table, shape, path)
        if path:
            territory = t.mask(line.seat.territory)
            ways_in = common(union(*(go(way, "from") for way in line.ways_in)), territory)
            t.result("open-ways", SQUARES, common(ways_in, line.free))
            t.result("blockers", SQUARES, without(without(ways_in, line.free), line.own))
            t.result("is-sideways", BOOL, "line.is-level")
        t.comment("The rules.")
        for rule, claim in line.rules.items():
            t.rule(rule, claim)
        return t

    def case(self, state: Table, move: Action, deadline: Deadline, in_full: bool) -> Case:
        naming, last = self.naming, state.last
        theory = self.theory(evolve(move, path=(0,) * len(move.path)))
        values: dict[str, str | int | bool] = {}
        for player, pieces in enumerate(state.colours):
            values[f"colour{player}"] = squares(naming, pieces)
            values[f"lost{player}"] = number(state.turns.lost[player])
        values |= {
            "duties": squares(naming, state.duties),
            "next": number(state.turns.next),
            "last-player": NOBODY if last is None else number(last.player),
            "last-from": square(naming, -1 if last is None else last.start),
            "last-to": square(naming, -1 if last is None else last.end),
            "last-had-duty": last is not None and last.had_duty,
        }
        path = (square(naming, naming.cells[code]) for code in move.path)
        line = facts(dict(zip(path_names(len(move.path)), path, strict=False)))
        case = Case(theory, facts(values), line)
        return evolve(case, witness=self._way_in(case, deadline)) if line and in_full else case

    def _way_in(self, case: Case, deadline: Deadline) -> str | None:
        """For a sideways move, the squares by which the solver judges the exception."""
        with solving(case.theory, [*case.position, *case.move], deadline) as solver:
            found = solver.find("is-sideways", ["open-ways", "blockers"])
        for label, mask in zip(("open", "blocked"), found or (), strict=False):
            if mask:
                return f"{label}: {and_list(map(self.naming.name, self.naming.in_order(mask)))}"
        return None


statement = lru_cache(maxsize=32)(ChaosStatement)
puzzle = ColourPuzzle


def properties(book: Book) -> Iterator[Property]:
    chaos = statement(book, Party(book.most, book.pieces[1]))
    for player, (seat, name) in enumerate(zip(chaos.seats, book.seating[book.most], strict=True)):
        t = chaos.theory(Action(player, "move", (0, 0)))
        in_front = all_of(meets("from", t.mask(seat.threshold)), some("blockers"))
        words = f"From the {name}, a piece moves sideways only in front of a blocked territory"
        yield Property(words, t, "is-sideways", in_front, "moves written with two squares")
