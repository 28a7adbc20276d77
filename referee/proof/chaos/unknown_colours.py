"""Chaos with pieces whose colours the transcript does not give."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product

from attrs import evolve

from referee.games.chaos.book import Action, Book, ChaosEquipment, Table
from referee.model.messages import Message, Words, and_list
from referee.proof.chaos.rules import LineRules, Terms, claim_wins, sort_of, table_facts, table_of
from referee.proof.move_lists import NUMBER, claim_values, number
from referee.proof.puzzles import SET_UP, Puzzle, World
from referee.proof.smt import (
    BOOL,
    SQUARES,
    Facts,
    all_of,
    bits,
    equal,
    first_of,
    if_,
    implies,
    literal,
    not_,
    only_if,
    square,
    squares,
    union,
    within,
)
from referee.proof.solver import Solver

_COLOUR_BITS = 2


class ColourPuzzle(Puzzle):
    """A game of Chaos as a formula over the colours of its unknown pieces."""

    RULE = "impossible-colours"

    def __init__(
        self, book: Book, equipment: ChaosEquipment, start: Table, moves: Sequence[Action]
    ) -> None:
        super().__init__()
        self.book = book
        self.party = equipment
        self.start = start
        self.naming = book.board.naming()
        self.seats = book.seated(equipment.players)
        cells = self.naming.in_order(start.unknown)
        self.unknowns = {cell: f"colour.{self.naming.name(cell)}" for cell in cells}
        self._trials = 0
        self.theory.add_board(self.naming)
        self.tables = [self._define_first_table()]
        for ply, action in enumerate(moves, 1):
            self.theory.comment(f"Line {ply}: a {action.kind} by player {action.player}.")
            line = self._build_line(f"line{ply}.", action)
            self._add_line(line.rules)
            self.tables.append(line.after)

    def _build_line(self, name: str, action: Action) -> LineRules:
        path = [square(self.naming, self.naming.cells[code]) for code in action.path]
        return LineRules(self.theory, name, self.book, self.party, self.tables[-1], action, path)

    def _define_first_table(self) -> Terms:
        t, naming, start, pieces = self.theory, self.naming, self.start, self.party.pieces
        t.comment("An unknown piece has one colour, and not that of the territory it is in.")
        for name in self.unknowns.values():
            t.add_variable(name, f"(_ BitVec {_COLOUR_BITS})")
            t.require(f"(bvule {name} {bits(len(self.seats) - 1, _COLOUR_BITS)})")
        colours, known = [], []
        for player, (named, seat) in enumerate(zip(start.colours, self.seats, strict=True)):
            own = {c: equal(name, bits(player, _COLOUR_BITS)) for c, name in self.unknowns.items()}
            hidden = (only_if(claim, square(naming, cell)) for cell, claim in own.items())
            mask = union(squares(naming, named), *hidden)
            colours.append(t.define(f"colour{player}", SQUARES, mask))
            # Count in unary, which Z3 solves much faster than a sum.
            tally, sort = bits((1 << named.bit_count()) - 1, pieces + 1), f"(_ BitVec {pieces + 1})"
            for cell, claim in own.items():
                more = f"(concat ((_ extract {pieces - 1} 0) {tally}) #b1)"
                tally = t.define(f"tally{player}.{cell}", sort, if_(claim, more, tally))
            known.append(equal(tally, bits((1 << pieces) - 1, pieces + 1)))
            seen = seat.territory & ~start.maybe_home
            known += [not_(claim) for cell, claim in own.items() if seen >> cell & 1]
        t.require(implies(t.add_variable(SET_UP, BOOL), all_of(*known)))
        given = {name: self._write_term(name, value) for name, value in table_facts(start).items()}
        return Terms(
            colours,
            squares(naming, start.occupied),
            given["duties"],
            given["next"],
            [given[f"lost{player}"] for player in range(len(colours))],
            given["last-player"],
            given["last-from"],
            given["last-to"],
            given["last-had-duty"],
            given["last-found"],
            given["unknown"],
            given["maybe-home"],
        )

    def _write_term(self, name: str, value: int) -> str:
        sort = sort_of(name)
        if sort == SQUARES:
            return squares(self.naming, value)
        return literal(bool(value)) if sort == BOOL else number(value)

    def facts(self, state: Table) -> Facts:
        return table_facts(state)

    def claim_next_line(self, move: Action) -> str:
        self._trials += 1
        return all_of(*self._build_line(f"trial{self._trials}.", move).rules.values())

    def _define_final_table(self, plies: int) -> dict[str, str]:
        """Defines the table after `plies` lines, and its winner, counted from 1 with 0 for none."""
        t, table, known = self.theory, self.tables[plies], len(self.theory.lines)
        won = ((claim, number(p + 1)) for p, claim in enumerate(claim_wins(t, self.seats, table)))
        names = {
            "winner": t.define_result(f"final{known}.winner", NUMBER, first_of(won, number(0)))
        }
        for name, term in table.by_name().items():
            names[name] = t.define_result(f"final{known}.{name}", sort_of(name), term)
        self.solver.add(t.lines[known:])
        return names

    def _claim_values(self, values: Mapping[str, int]) -> str:
        return all_of(*claim_values(self.theory, values))

    def _find_model(self, claim: str, names: Sequence[str], plies: int) -> dict[str, int] | None:
        """Returns values for `names` where `claim` holds and `plies` lines are legal, or None."""
        found = self.solver.find(claim, names, SET_UP, *self.lines[:plies])
        return None if found is None else dict(zip(names, found, strict=True))

    def _colour_start(self, model: Mapping[str, int]) -> Table:
        colours = list(self.start.colours)
        for cell, name in self.unknowns.items():
            colours[model[name]] |= 1 << cell
        return evolve(self.start, colours=tuple(colours))

    def world(self, explained: int) -> World:
        after = self._define_final_table(explained)
        found = self._find_model("true", [*self.unknowns.values(), *after.values()], explained)
        assert found is not None
        agreed = {name: found[name] for name in (*self.unknowns.values(), *_list_visible(after))}
        while agreed and (
            other := self._find_model(not_(self._claim_values(agreed)), list(agreed), explained)
        ):
            agreed = {name: value for name, value in agreed.items() if other[name] == value}
        winner = found[after["winner"]]
        return World(
            self.party,
            self._colour_start(found),
            {name: found[variable] for name, variable in after.items() if name != "winner"},
            winner - 1 if winner else None,
            {
                self.naming.name(c): agreed[name]
                for c, name in self.unknowns.items()
                if name in agreed
            },
            after["winner"] in agreed,
            all(name in agreed for name in _list_visible(after)),
            self._find_certain_table(after, found, explained),
        )

    def _find_certain_table(
        self, after: Mapping[str, str], found: Mapping[str, int], plies: int
    ) -> Table | None:
        """Returns the last table, in which a piece is `unknown` unless all colourings agree on it.

        The table serves to find stalled players, so it is None if no player's pieces are all
        certain.
        """
        names = [after[f"colour{player}"] for player in range(len(self.seats))]
        sure = {name: found[name] for name in names}
        occupied = sum(sure.values())
        while other := self._find_model(
            not_(all_of(*(within(squares(self.naming, sure[n]), n) for n in names))), names, plies
        ):
            sure = {name: sure[name] & other[name] for name in names}
            if all(pieces.bit_count() < self.party.pieces for pieces in sure.values()):
                return None
        table = table_of(len(names), {name: found[variable] for name, variable in after.items()})
        return evolve(table, colours=tuple(sure.values()), unknown=occupied - sum(sure.values()))

    def ruled_out(self) -> dict[str, dict[int, int]]:
        self.solver = Solver(self.theory)
        names = list(self.unknowns.values())
        # For a piece and a colour, the most lines known to allow it. One model serves every piece.
        allowed: dict[tuple[str, int], int] = {}

        def is_ruled_out(name: str, player: int, plies: int) -> bool:
            if allowed.get((name, player), -1) >= plies:
                return False
            model = self._find_model(equal(name, bits(player, _COLOUR_BITS)), names, plies)
            for pair in (model or {}).items():
                allowed[pair] = max(plies, allowed.get(pair, -1))
            return model is None

        found: dict[str, dict[int, int]] = {}
        for (cell, name), player in product(self.unknowns.items(), range(len(self.seats))):
            if is_ruled_out(name, player, len(self.lines)):
                test = partial(is_ruled_out, name, player)
                first = bisect_left(range(len(self.lines)), True, key=test)
                found.setdefault(self.naming.name(cell), {})[player] = first
        return found

    def list_distinct_worlds(self) -> list[World]:
        looks = _list_visible(self._define_final_table(len(self.lines)))
        names, worlds = [*self.unknowns.values(), *looks], []
        seen: list[str] = []
        while found := self._find_model(all_of(*map(not_, seen)), names, len(self.lines)):
            worlds.append(World(self.party, self._colour_start(found)))
            seen.append(self._claim_values({name: found[name] for name in looks}))
        return worlds

    def describe_unexplained(self, lines: Sequence[Words]) -> Words:
        if not lines:
            return Message("no colouring fits: a `?` in a territory is not of that colour")
        if len(lines) > 1:
            return Message("no colouring explains {lines} together", lines=and_list(lines))
        return Message("no colouring explains {line}", line=lines[0])


def _list_visible(after: Mapping[str, str]) -> list[str]:
    """Returns the variables for what an onlooker sees: all but the colours."""
    return [variable for name, variable in after.items() if not name.startswith("colour")]
