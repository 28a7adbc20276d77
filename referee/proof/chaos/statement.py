"""The formal statement of Chaos, for games in which every colour is known."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property

from attrs import evolve

from referee.games.chaos.book import KEYWORDS, LAST_MOVE, Action, Book, ChaosEquipment, Table
from referee.model.messages import Message, Words, and_list
from referee.notation.pdn.lexicon import squares_of
from referee.proof.chaos.rules import LineRules, Terms, claim_wins, sort_of, table_facts
from referee.proof.chaos.unknown_colours import ColourPuzzle
from referee.proof.evaluation import evaluate
from referee.proof.hooks import keep_latest
from referee.proof.move_lists import number, read_set_up
from referee.proof.smt import (
    BOOL,
    SQUARES,
    Facts,
    Theory,
    all_of,
    at_most_one,
    cell_mask,
    common,
    equal,
    go,
    literal,
    meets,
    not_,
    path_names,
    some,
    square,
    union,
    within,
)
from referee.proof.statement import Case, Property, Statement


class ChaosStatement(Statement):
    def __init__(self, book: Book, party: ChaosEquipment) -> None:
        self.book = book
        self.party = party
        self.naming = book.board.naming()
        self.seats = book.seated(party.players)
        self.moves = cache(self._build_move_theory)
        everyone = range(party.players)
        self.table = Terms(
            [f"colour{p}" for p in everyone],
            "occupied",
            "duties",
            "next",
            [f"lost{p}" for p in everyone],
            "last-player",
            "last-from",
            "last-to",
            "last-had-duty",
            "last-found",
            "unknown",
            "maybe-home",
        )

    def _build_position_theory(self, title: str) -> Theory:
        t, colours = Theory("QF_BV", title), self.table.colours
        t.add_board(self.naming)
        t.comment("The table. Players are numbered from 0, in the order of the Players tag.")
        for name in self.table.by_name():
            t.add_state(name, sort_of(name))
        t.define("occupied", SQUARES, union(*colours))
        for p in range(1, len(colours)):
            t.require(not_(meets(colours[p], union(*colours[:p]))))
        t.require(all_of(within("occupied", "board"), within("duties", "occupied")))
        t.require(all_of(at_most_one("last-from"), at_most_one("last-to")))
        t.require(f"(bvult next {number(len(colours))})")
        for player, has_won in enumerate(claim_wins(t, self.seats, self.table)):
            t.add_ending("win", has_won, player)
        return t

    @cached_property
    def positions(self) -> Theory:
        return self._build_position_theory("position")

    def _build_move_theory(self, shape: Action) -> Theory:
        """Builds the rules for one player's line of one kind, over any table and any squares."""
        said = (len(shape.path) or None, shape.shows, shape.is_right)
        marks = "".join(f".{value}".lower() for value in said if value is not None)
        t = self._build_position_theory(f"player{shape.player}.{shape.kind}{marks}")
        t.comment(f"The written line: a {shape.kind} by player {shape.player}.")
        path = [t.add_square(name) for name in path_names(len(shape.path))] if shape.path else []
        line = LineRules(t, "line.", self.book, self.party, self.table, shape, path)
        if path:
            territory = t.mask(line.seat.territory)
            ways_in = common(union(*(go(way, "from") for way in line.ways_in)), territory)
            t.define_result("open-ways", SQUARES, common(ways_in, line.free))
            t.define_result("blockers", SQUARES, common(ways_in, line.blocking))
            t.define_result("is-sideways", BOOL, "line.is-level")
        for name, value in line.after.by_name().items():
            t.define_next(name, value)
        t.comment("The rules.")
        for rule, claim in line.rules.items():
            t.add_rule(rule, claim)
        return t

    def facts(self, state: Table) -> Facts:
        return table_facts(state)

    def set_up(self, position: str | None, tags: Mapping[str, str]) -> list[str]:
        naming, written = self.naming, read_set_up(position, tags, KEYWORDS)

        def named(text: str) -> str:
            return union(*(square(naming, naming.cells[code]) for code in squares_of(text)))

        by_player = written.roster.values(written.pieces)
        colours = [named(" ".join(by_player.get(p, ()))) for p in range(len(self.seats))]
        if not by_player:
            starts = (seat.start[: self.party.pieces] for seat in self.seats)
            colours = [union(*(square(naming, cell) for cell in cells)) for cells in starts]
        duties, lost = named(written.text("reclaim") or ""), list(map(number, written.lost()))
        table = Terms(colours, union(*colours), duties, number(written.turn()), lost)
        if last := LAST_MOVE.fullmatch(written.text("last") or ""):
            table = evolve(
                table,
                last_player=number(written.named(last[1])),
                last_from=named(last[2]),
                last_to=named(last[3]),
                last_had_duty=literal(last[4] is not None),
                last_found=named(written.text("found") or ""),
            )
        return [equal(name, value) for name, value in table.by_name().items()]

    def cases(self, position: Facts, move: Action) -> Iterator[Case]:
        theory = self.moves(evolve(move, path=(0,) * len(move.path)))
        path = (cell_mask(self.naming.cells[code]) for code in move.path)
        yield Case(theory, position, dict(zip(path_names(len(move.path)), path, strict=False)))

    def witness(self, case: Case) -> Words | None:
        """Returns the ways into the territory that are open or blocked, for a sideways move."""
        if not case.move:
            return None
        values = {**case.position, **case.move}
        is_sideways, *masks = evaluate(case.theory, values, "is-sideways", "open-ways", "blockers")
        free, blocked = (list(map(self.naming.name, self.naming.in_order(mask))) for mask in masks)
        if is_sideways and free:
            return Message("open: {squares}", squares=and_list(free))
        if is_sideways and blocked:
            return Message("blocked: {squares}", squares=and_list(blocked))
        return None


statement = keep_latest(32)(ChaosStatement)
puzzle = ColourPuzzle


def properties(book: Book) -> Iterator[Property]:
    chaos = statement(book, ChaosEquipment(book.most, book.pieces[1]))
    for player, (seat, name) in enumerate(zip(chaos.seats, book.seating[book.most], strict=True)):
        t = chaos.moves(Action(player, "move", (0, 0)))
        in_front = all_of(meets("from", t.mask(seat.threshold)), some("blockers"))
        words = f"From the {name}, a piece moves sideways only in front of a blocked territory"
        yield Property(words, t, "is-sideways", in_front, "moves written with two squares")
