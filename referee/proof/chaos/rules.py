"""One line of Chaos, stated formally: what each rule asks of it, and the table after it."""

from itertools import pairwise

from attrs import evolve, frozen

from referee.games.chaos.book import Action, Book, ChaosEquipment, LastMove, Seat, Table
from referee.games.turns import Turns
from referee.proof.move_lists import NUMBER, number, plus_one_if, take_turn
from referee.proof.smt import (
    BOOL,
    NOWHERE,
    SQUARES,
    Facts,
    Theory,
    all_of,
    any_of,
    common,
    equal,
    first_of,
    go,
    if_,
    implies,
    meets,
    not_,
    only_if,
    some,
    union,
    within,
    without,
)

_NOBODY = 9
NOBODY = number(_NOBODY)


@frozen
class Terms:
    """A `Table` as SMT terms. The `last_*` fields describe the move that can be challenged."""

    colours: list[str]
    occupied: str
    duties: str
    next: str
    lost: list[str]
    last_player: str = NOBODY
    last_from: str = NOWHERE
    last_to: str = NOWHERE
    last_had_duty: str = "false"
    last_found: str = NOWHERE
    unknown: str = NOWHERE
    maybe_home: str = NOWHERE

    def by_name(self) -> dict[str, str]:
        """Returns each term, under the name of its variable in a position."""
        return {
            **{f"colour{player}": pieces for player, pieces in enumerate(self.colours)},
            **{f"lost{player}": count for player, count in enumerate(self.lost)},
            "duties": self.duties,
            "next": self.next,
            "last-player": self.last_player,
            "last-from": self.last_from,
            "last-to": self.last_to,
            "last-had-duty": self.last_had_duty,
            "last-found": self.last_found,
            "unknown": self.unknown,
            "maybe-home": self.maybe_home,
        }

    def forget_last_move(self) -> "Terms":
        """Returns the table with no move that can be challenged."""
        return evolve(
            self,
            last_player=NOBODY,
            last_from=NOWHERE,
            last_to=NOWHERE,
            last_had_duty="false",
            last_found=NOWHERE,
        )


def sort_of(name: str) -> str:
    """Returns the SMT sort of a position's variable."""
    if name == "last-had-duty":
        return BOOL
    return NUMBER if name.startswith(("lost", "next", "last-player")) else SQUARES


def table_facts(table: Table) -> Facts:
    last = table.last
    return {
        **{f"colour{player}": pieces for player, pieces in enumerate(table.colours)},
        **{f"lost{player}": count for player, count in enumerate(table.turns.lost)},
        "duties": table.duties,
        "next": table.turns.next,
        "last-player": _NOBODY if last is None else last.player,
        "last-from": 0 if last is None else 1 << last.start,
        "last-to": 0 if last is None else 1 << last.end,
        "last-had-duty": last is not None and last.had_duty,
        "last-found": 0 if last is None else last.found,
        "unknown": table.unknown,
        "maybe-home": table.maybe_home,
    }


def table_of(players: int, facts: Facts) -> Table:
    """Builds a table whose colours are all known from its facts: the reverse of `table_facts`."""
    colours, lost = (
        tuple(facts[f"{name}{player}"] for player in range(players)) for name in ("colour", "lost")
    )
    start, end = (facts[name].bit_length() - 1 for name in ("last-from", "last-to"))
    had_duty = bool(facts["last-had-duty"])
    last = LastMove(facts["last-player"], start, end, had_duty, facts["last-found"])
    is_open = last.player < players and min(start, end) >= 0
    return Table(colours, Turns(facts["next"], lost), facts["duties"], last if is_open else None)


def claim_wins(t: Theory, seats: tuple[Seat, ...], table: Terms) -> list[str]:
    """Returns, for each player, the claim that all their pieces are in their territory."""
    pairs = zip(table.colours, seats, strict=True)
    return [all_of(some(pieces), within(pieces, t.mask(seat.territory))) for pieces, seat in pairs]


class LineRules:
    """The rules for one written line. `rules` has what each asks, and `after` is the next table.

    `name` prefixes every definition, and `path` has a term for each written square.
    """

    def __init__(
        self,
        t: Theory,
        name: str,
        book: Book,
        party: ChaosEquipment,
        table: Terms,
        action: Action,
        path: list[str],
    ) -> None:
        self.t = t
        self.name = name
        self.options = book.chosen
        self.finds_on_arrival = book.finds_on_arrival
        self.pieces = party.pieces
        self.seats = seats = book.seated(party.players)
        self.seat = seats[action.player]
        self.table = table
        self.action = action
        self.rules = {"game-over": not_(any_of(*claim_wins(t, seats, table)))}
        self.after = self._add_challenge() if action.kind == "challenge" else self._add_turn(path)

    def _define_squares(self, name: str, value: str) -> str:
        return self.t.define(self.name + name, SQUARES, value)

    def _add_challenge(self) -> Terms:
        """Adds the rules for a challenge, and returns the table after it."""
        table, action = self.table, self.action
        movers = (equal(table.last_player, who) for who in (NOBODY, number(action.player)))
        self.rules["bad-challenge"] = not_(any_of(*movers))
        is_right = meets(table.last_to, table.colours[action.player])
        if action.is_right is not None:
            self.rules["wrong-colour"] = is_right if action.is_right else not_(is_right)
            is_right = str(action.is_right).lower()
        is_undone = is_right if self.options["challenged-piece"] == "origin" else "false"
        lost = []
        for player, count in enumerate(table.lost):
            was_caught = all_of(not_(is_undone), is_right, equal(table.last_player, number(player)))
            loses = not_(is_right) if player == action.player else was_caught
            lost.append(
                self.t.define(f"{self.name}lost{player}", NUMBER, plus_one_if(loses, count))
            )
        back = self._define_squares("undone-to", only_if(is_undone, table.last_from))
        away = self._define_squares("undone-from", only_if(is_undone, table.last_to))
        duties = without(table.duties, only_if(is_undone, table.last_found))
        after = self._carry_piece(evolve(table, duties=duties), away, back, table.last_had_duty)
        return evolve(after, lost=lost).forget_last_move()

    def _carry_piece(self, table: Terms, start: str, end: str, has_duty: str) -> Terms:
        """Returns the table after the piece on `start`, with its marks, has gone to `end`."""

        def moved(name: str, squares: str, goes: str) -> str:
            return self._define_squares(
                name, union(without(squares, union(start, end)), only_if(goes, end))
            )

        territories = self.t.mask(sum(seat.territory for seat in self.seats))
        arrives_unseen = all_of(meets(table.unknown, start), meets(end, territories))
        return evolve(
            table,
            unknown=moved("unknown", table.unknown, meets(table.unknown, start)),
            maybe_home=moved("maybe-home", table.maybe_home, arrives_unseen),
            colours=[moved(f"colour{p}", c, meets(c, start)) for p, c in enumerate(table.colours)],
            occupied=moved("occupied", table.occupied, "true"),
            duties=moved("duties", table.duties, has_duty),
        )

    def _define_mover_sets(self) -> None:
        """Defines the sets of squares that the rules use, for this mover."""
        t, table, seat = self.t, self.table, self.seat
        self.own = table.colours[self.action.player]
        self.free = self._define_squares("free", without("board", table.occupied))
        pairs = zip(table.colours, self.seats, strict=True)
        self.home = self._define_squares(
            "home", union(*(common(c, t.mask(s.territory)) for c, s in pairs))
        )
        foreign = self._define_squares("foreign", without(table.occupied, self.own))
        self.hurdles = table.occupied if self.options["jump-over"] == "any" else foreign
        self.jumps = [seat.forward, *seat.diagonals]
        self.steps = self.jumps if self.options["diagonal-step"] == "yes" else [seat.forward]
        leaps = (go(way ^ 1, common(self.hurdles, go(way ^ 1, self.free))) for way in self.jumps)
        self.can_advance = self._define_squares(
            "can-advance", union(self._step_back(self.free, self.steps), *leaps)
        )
        territory = t.mask(seat.territory)
        ways = [seat.forward] if self.options["sideways"] == "ahead-blocked" else self.steps
        self.blocking = table.occupied if self.options["sideways"] == "any-blocker" else foreign
        faces_a_blocker = common(
            t.mask(seat.threshold), self._step_back(common(territory, self.blocking), ways)
        )
        faces_a_gap = self._step_back(common(territory, self.free), ways)
        self.kept_out = self._define_squares("kept-out", without(faces_a_blocker, faces_a_gap))
        self.ways_in = ways

    @staticmethod
    def _step_back(squares: str, ways: list[int]) -> str:
        """Returns the squares from which a step in one of these directions reaches `squares`."""
        return union(*(go(way ^ 1, squares) for way in ways))

    def _add_turn(self, path: list[str]) -> Terms:
        """Adds the rules for a move, or for a pass if `path` is empty.

        Returns the table after it.
        """
        t, table, player = self.t, self.table, self.action.player
        self._define_mover_sets()
        self.rules["wrong-turn"], lost = take_turn(t, self.name, player, table.next, table.lost)
        waiting = without(common(table.duties, self.own), self.home)
        owed = self._define_squares(
            "owed", if_(some(waiting), common(waiting, self.can_advance), NOWHERE)
        )
        duties = self._define_squares("duties-left", union(without(table.duties, self.own), owed))
        following = number((player + 1) % len(self.seats))
        after = evolve(table, duties=duties, next=following, lost=lost).forget_last_move()
        if not path:
            can_sidestep = common(
                self.kept_out, self._step_back(self.free, list(self.seat.sideways))
            )
            can_move = meets(without(self.own, self.home), union(self.can_advance, can_sidestep))
            self.rules["reclaim-required"] = not_(some(owed))
            self.rules["pass-not-allowed"] = not_(can_move)
            return after
        self._add_move_rules(path, owed)
        start, end = path[0], path[-1]
        had_duty = t.define(f"{self.name}had-duty", BOOL, meets(start, duties))
        after = self._carry_piece(after, start, end, all_of(not_(meets(start, self.own)), had_duty))
        found = self._define_squares(
            "found", without(self._find_lifted(after, end), after.colours[player])
        )
        return evolve(
            after,
            duties=self._define_squares("all-duties", union(after.duties, found)),
            last_player=number(player),
            last_from=start,
            last_to=end,
            last_had_duty=had_duty,
            last_found=NOWHERE
            if self.finds_on_arrival
            else without(found, union(after.duties, end)),
        )

    def _find_lifted(self, after: Terms, end: str) -> str:
        """Returns the pieces in the mover's territory whose lids this move lifts."""
        territory = self.t.mask(self.seat.territory)
        arrived = common(end, territory)
        if self.finds_on_arrival:
            return arrived
        inside = rest = self._define_squares("inside", common(after.occupied, territory))
        for taken in range(1, self.pieces):
            rest = self._define_squares(f"inside-less{taken}", f"(but-first {rest})")
        shown = NOWHERE if self.action.shows is None else arrived
        return if_(all_of(some(arrived), some(rest)), inside, shown)

    def _add_move_rules(self, path: list[str], owed: str) -> None:
        t, seat, start, end = self.t, self.seat, path[0], path[-1]
        masks = [
            sum(1 << cell for cell, depth in seat.depths.items() if depth == row)
            for row in sorted(set(seat.depths.values()))
        ]
        rows = [t.mask(mask) for mask in masks]
        earlier = [t.mask(sum(masks[:at])) for at in range(len(masks))]
        backward, level, legs = [], [], []
        for leg, (a, b) in enumerate(pairwise(path), 1):
            row = first_of(((meets(a, row), row) for row in rows), NOWHERE)
            behind = first_of(
                ((meets(a, row), m) for row, m in zip(rows, earlier, strict=True)), NOWHERE
            )
            backward.append(meets(b, behind))
            level.append(meets(without(b, a), row))
            reached, origin = NOWHERE, a
            for jump in range(1, (len(rows) + 1) // 2):
                over = (go(way, common(go(way, origin), self.hurdles)) for way in self.jumps)
                origin = self._define_squares(f"leg{leg}.{jump}", common(union(*over), self.free))
                reached = union(reached, origin)
            legs.append(meets(b, reached))
        is_level = t.define(f"{self.name}is-level", BOOL, any_of(*level))
        on_board = t.define(f"{self.name}on-board", BOOL, all_of(*map(some, path)))

        def is_step(origin: str, ways: list[int]) -> str:
            near = common(union(*(go(way, origin) for way in ways)), self.free)
            return meets(end, near) if len(path) == 2 else "false"

        may_sidestep = is_step(common(start, self.kept_out), list(seat.sideways))
        reclaims = all_of(meets(start, owed), not_(is_level))
        shown = self.action.shows
        self.rules["no-piece"] = not_(meets(start, self.free))
        own_rules = {
            "piece-home": not_(meets(start, self.home)),
            "no-backward": not_(any_of(*backward)),
            "no-sideways": if_(is_level, may_sidestep, "true"),
            "reclaim-required": implies(some(owed), reclaims),
            "wrong-colour": "true" if shown is None else meets(start, self.table.colours[shown]),
        }
        self.rules |= {rule: implies(on_board, claim) for rule, claim in own_rules.items()}
        is_a_move = if_(any_of(is_level, is_step(start, self.steps)), "true", all_of(*legs))
        self.rules["illegal-move"] = all_of(on_board, is_a_move)
