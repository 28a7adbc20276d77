"""Dada, stated formally."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, permutations, repeat

from attrs import frozen

from referee.games.dada.book import KEYWORDS, Book, DadaEquipment, DadaState, DadaThrow
from referee.proof.evaluation import evaluate
from referee.proof.hooks import keep_latest
from referee.proof.move_lists import claim_values, greater, lesser, read_set_up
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
    not_,
    pick,
)
from referee.proof.statement import Case, Property, Statement
from referee.proof.survey import Size, Survey, exactly, player_counts

# A line's shape: a pass, an entry, or the number of horses that it moves.
PASS, ENTER, ONE_HORSE, TWO_HORSES = -1, 0, 1, 2


@frozen
class Course:
    """The options, each player's number of horses, and the last square of a horse's way."""

    options: Mapping[str, str]
    horses: int
    last: int

    def target(self, herd: Sequence[str]) -> str:
        """Returns the term for the square on which the herd's next horse must end."""
        squares = range(self.last, self.last - self.horses, -1)
        return first_of(((not_(among(str(s), herd)), s) for s in squares), self.last - self.horses)


@frozen
class Use:
    """One use of a throw, as terms.

    `claims` has what each rule asks of it, `own` the mover's horses after it, and `rests` the
    squares on which they land and bump any other horse.
    """

    claims: Mapping[str, str]
    own: Sequence[str]
    rests: Sequence[str]


def enter_horse(own: Sequence[str]) -> Use:
    """Returns the use of a throw to enter a horse.

    The herd is sorted in falling order, so a horse in the stable is last.
    """
    claims = {"double-six-required": "is-double-six", "illegal-move": "can-enter"}
    return Use(claims, [*own[:-1], "1"], ["1"])


def move_horses(
    t: Theory,
    board: Course,
    name: str,
    legs: Sequence[tuple[str, str | None]],
    swapped: str,
    own: Sequence[str],
    others: Sequence[str],
) -> Use:
    """Returns the use of a throw to move one horse by the sum, or two by a die each.

    A leg whose end is None accepts any square.
    """
    split = [if_(swapped, "die2", "die1"), if_(swapped, "die1", "die2")]
    shares = ["(+ die1 die2)"] if len(legs) == 1 else split
    has_horse: list[str] = []
    is_played = ["true"]
    names = [f"{name}leg{number + 1}" for number in range(len(legs))]
    for leg, (start, end), pips in zip(names, legs, shares, strict=True):
        _define_leg(t, board, leg, start, end, pips, own, others)
        is_another = not_(equal(start, f"{names[0]}.rest")) if has_horse else "true"
        has_horse.append(implies(is_played[-1], f"{leg}.has-horse"))
        played = all_of(is_played[-1], f"{leg}.in-play", is_another)
        is_played.append(t.define(f"{leg}.is-played", BOOL, played))
        own = [
            t.define(
                f"{leg}.own{n}",
                INT,
                if_(equal(horse, start), f"{leg}.rest", _bump_horse(horse, leg)),
            )
            for n, horse in enumerate(own)
        ]
        others = [
            t.define(f"{leg}.other{n}", INT, _bump_horse(h, leg)) for n, h in enumerate(others)
        ]

    def of_each(claim: str) -> str:
        pairs = zip(names, is_played[1:], strict=True)
        return all_of(*(implies(played, f"{leg}.{claim}") for leg, played in pairs))

    is_tied = "has-entered" if board.options["after-entry"] == "same-horse" else "false"
    is_entrant = equal(legs[0][0], 1) if len(legs) == 1 else "false"
    must_enter = (
        "(and is-double-six can-enter)" if board.options["entering"] == "required" else "false"
    )
    claims = {
        "no-piece": all_of(*has_horse),
        "no-overtaking": of_each("keeps-behind"),
        "wrong-square": of_each("rests-right"),
        "illegal-move": all_of(
            is_played[-1], implies(is_tied, is_entrant), not_(must_enter), of_each("changes")
        ),
    }
    heeds = {rule: t.define(f"{name}heeds.{rule}", BOOL, claim) for rule, claim in claims.items()}
    return Use(heeds, own, [f"{leg}.rest" for leg in names])


def _bump_horse(horse: str, leg: str) -> str:
    return if_(equal(horse, f"{leg}.rest"), 0, horse)


def _define_leg(
    t: Theory,
    board: Course,
    leg: str,
    start: str,
    end: str | None,
    pips: str,
    own: Sequence[str],
    others: Sequence[str],
) -> None:
    """Defines where one horse comes to rest, and the claims that the rules make of its leg."""
    target = t.define_result(f"{leg}.target", INT, board.target(own))
    pips = t.define_result(f"{leg}.pips", INT, pips)
    t.define(f"{leg}.has-horse", BOOL, all_of(f"(> {start} 0)", among(start, own)))
    t.define(f"{leg}.in-play", BOOL, all_of(f"{leg}.has-horse", f"(< {start} {target})"))
    t.define(f"{leg}.back-to", INT, f"(- (* 2 {target}) {start} s)", "(s Int)")

    # How many pips away each other horse is: ahead, or behind by way of the target.
    nearest = wall = f"({leg}.back-to 0)"
    for number, horse in enumerate([*own, *others]):
        away = if_(f"(> {horse} {start})", f"(- {horse} {start})", f"({leg}.back-to {horse})")
        counts = if_(
            equal(horse, 0), "false", all_of(f"(<= {horse} {target})", not_(equal(horse, start)))
        )
        is_nearer = if_(counts, f"(< {away} {nearest})", "false")
        nearest = t.define_result(f"{leg}.nearest{number}", INT, if_(is_nearer, away, nearest))
    t.define(f"{leg}.at", INT, f"(- {target} (abs (- {target} {start} n)))", "(n Int)")
    blocker = f"({leg}.at {nearest})"
    is_horse = f"(< {nearest} {wall})"
    may_bump = "true" if board.options["own-horse"] == "bumped" else not_(among(blocker, own))
    arrives = any_of(f"(< {pips} {nearest})", all_of(equal(pips, nearest), is_horse, may_bump))
    rest = t.define_result(
        f"{leg}.rest", INT, f"({leg}.at {if_(arrives, pips, f'(- {nearest} 1)')})"
    )

    if end is None:
        end = rest
    on_the_way_back = f"(and (< {nearest} ({leg}.back-to {end})) (<= ({leg}.back-to {end}) {pips}))"
    is_beyond = any_of(
        f"(< {start} {blocker} {end})", all_of(on_the_way_back, f"(<= {end} {target})")
    )
    overtakes = all_of(is_horse, f"(< {nearest} {pips})", not_(equal(end, rest)), is_beyond)
    t.define(f"{leg}.keeps-behind", BOOL, not_(overtakes))
    t.define(f"{leg}.rests-right", BOOL, equal(end, rest))
    t.define(f"{leg}.changes", BOOL, not_(equal(start, rest)))


class DadaStatement(Statement):
    def __init__(self, book: Book, field: DadaEquipment) -> None:
        self.track = field.track
        self.board = Course(book.chosen, field.horses, field.track + book.numbered_squares)
        self.spacing = field.track // (2 if field.players == 2 else 4)
        self.herds = [
            [f"horse{player}.{number}" for number in range(field.horses)]
            for player in range(field.players)
        ]
        self.moves = cache(self._build_move_theory)

    def _build_position_theory(self, title: str, viewer: int) -> Theory:
        t, board = Theory("QF_NIA", title), self.board
        t.comment("The position. Each player counts from their own start; 0 is the stable.")
        t.require(between(0, t.add_state("turn", INT), len(self.herds) - 1))
        t.add_state("has-entered", BOOL)
        for herd in self.herds:
            falling = " ".join(t.add_state(horse, INT) for horse in herd)
            t.require(f"(>= {board.last} {falling} 0)")
        t.comment(f"Each other player's horse on the track, as player {viewer} counts.")
        places: list[str] = []
        for player, herd in enumerate(self.herds):
            for horse in herd:
                if player != viewer:
                    ahead = f"(+ {horse} {(player - viewer) * self.spacing % self.track - 1})"
                    on_track = f"(+ 1 (mod {ahead} {self.track}))"
                    t.define_result(
                        f"{horse}.seen", INT, if_(between(1, horse, self.track), on_track, 0)
                    )
                numbered = f"(+ {horse} {player * board.last})"
                seen = horse if player == viewer else f"{horse}.seen"
                place = if_(f"(> {horse} {self.track})", numbered, seen)
                places.append(if_(equal(horse, 0), -len(places), place))
        t.require(f"(distinct {' '.join(places)})")
        for player, herd in enumerate(self.herds):
            t.add_ending("win", f"(> {herd[-1]} {board.last - board.horses})", player)
        return t

    @cached_property
    def positions(self) -> Theory:
        return self._build_position_theory("position", 0)

    def _build_move_theory(self, turn: int, shape: int) -> Theory:
        """Builds the rules for a line of one shape, on the turn of one player."""
        kind = ("enter", "one-horse", "two-horses", "pass")[shape]
        t, own = self._build_position_theory(f"turn{turn}.{kind}", turn), self.herds[turn]
        t.require(equal("turn", turn))
        others = [f"{horse}.seen" for herd in self.herds if herd is not own for horse in herd]
        t.comment("The written line.")
        for name in ("player", "die1", "die2"):
            t.add_variable(name, INT)
        t.define("is-double-six", BOOL, "(= 6 die1 die2)")
        t.define("can-enter", BOOL, all_of(among("0", own), not_(among("1", own))))
        if shape == PASS:
            use = Use({"pass-not-allowed": not_(self._define_rival(t, own, others))}, own, ())
        elif shape == ENTER:
            use = enter_horse(own)
        else:
            legs = [
                (t.add_variable(f"from{n}", INT), t.add_variable(f"to{n}", INT))
                for n in range(1, shape + 1)
            ]
            swapped = t.add_variable("swapped", BOOL) if shape == TWO_HORSES else "false"
            use = move_horses(t, self.board, "", legs, swapped, own, others)
        self._define_next_herds(t, turn, use)
        t.define_next("turn", turn if shape == ENTER else (turn + 1) % len(self.herds))
        t.define_next("has-entered", shape == ENTER)

        t.comment("The rules. With either die first, a line breaks only the first that fits.")
        t.add_rule("game-over", not_(any_of(*(end.name for end in t.ends))))
        t.add_rule("wrong-turn", equal("player", turn))
        t.add_rule("bad-die", all_of(between(1, "die1", 6), between(1, "die2", 6)))
        claims = list(use.claims.values())
        for place, (rule, claim) in enumerate(use.claims.items()):
            t.add_rule(rule, implies(all_of(*claims[:place]), claim))
        return t

    def _define_rival(self, t: Theory, own: list[str], others: list[str]) -> str:
        """Defines any other use of the throw, and returns the claim that it is legal."""
        t.comment("Any other use of the throw: an entry, or so many horses from these squares.")
        for name in ("rival.horses", "rival.from1", "rival.from2"):
            t.add_rival(name, INT)
        swapped = t.add_rival("rival.swapped", BOOL)
        legs = [("rival.from1", None), ("rival.from2", None)]
        uses = [
            enter_horse(own),
            move_horses(t, self.board, "rival.sum.", legs[:1], "false", own, others),
            move_horses(t, self.board, "rival.split.", legs, swapped, own, others),
        ]
        is_legal = pick("rival.horses", [all_of(*use.claims.values()) for use in uses])
        return t.define("rival.is-legal", BOOL, is_legal)

    def _define_next_herds(self, t: Theory, turn: int, use: Use) -> None:
        t.comment("The position after the line. A horse that is landed on goes to its stable.")
        for player, herd in enumerate(self.herds):
            after = use.own
            if player != turn:
                after = [if_(among(f"{horse}.seen", use.rests), 0, horse) for horse in herd]
            ordered = _sort_falling(t, f"herd{player}", after) if use.rests else herd
            if player != turn and use.rests:
                is_bumped = any_of(*(among(f"{horse}.seen", use.rests) for horse in herd))
                t.define(f"herd{player}.is-bumped", BOOL, is_bumped)
                pairs = zip(ordered, herd, strict=True)
                ordered = [if_(f"herd{player}.is-bumped", new, old) for new, old in pairs]
            for horse, value in zip(herd, ordered, strict=True):
                t.define_next(horse, value)

    def _place_horses(self, herds: Mapping[int, Sequence[int]]) -> dict[str, int]:
        return {
            horse: square
            for player, herd in enumerate(self.herds)
            for horse, square in zip(
                herd, chain(sorted(herds.get(player, ()))[::-1], repeat(0)), strict=False
            )
        }

    def facts(self, state: DadaState) -> Facts:
        horses = self._place_horses(dict(enumerate(state.herds)))
        return {"turn": state.turn, "has-entered": state.has_entered, **horses}

    def state_of(self, facts: Facts) -> DadaState:
        herds = (sorted(facts[horse] for horse in herd if facts[horse]) for herd in self.herds)
        return DadaState(tuple(map(tuple, herds)), facts["turn"], bool(facts["has-entered"]))

    def set_up(self, position: str | None, tags: Mapping[str, str]) -> list[str]:
        written = read_set_up(position, tags, KEYWORDS)
        horses = self._place_horses(written.placed(self.board.horses, may_be_bare=True))
        clauses = {"turn": written.turn(), "has-entered": written.has("entered")}
        return claim_values(self.positions, clauses | horses)

    def cases(self, position: Facts, move: DadaThrow) -> Iterator[Case]:
        turn = position["turn"] % len(self.herds)
        theory = self.moves(turn, PASS if move.action == "pass" else len(move.legs))
        line = {"player": move.player, "die1": move.dice[0], "die2": move.dice[1]}
        for number, (start, end) in enumerate(move.legs, 1):
            line |= {f"from{number}": start, f"to{number}": end}
        rivals = self._list_rivals([position[horse] for horse in self.herds[turn]])
        legal = (
            r for r in rivals if evaluate(theory, {**position, **line, **r}, "rival.is-legal")[0]
        )
        yield Case(theory, position, line, next(legal, {}) if move.action == "pass" else {})

    def _list_rivals(self, own: Sequence[int]) -> Iterator[Facts]:
        """Yields every way to hand out the dice, legal or not."""
        out = sorted(filter(None, own))
        choices = [
            (ENTER, 0, 0, False),
            *((ONE_HORSE, horse, 0, False) for horse in out),
            *((TWO_HORSES, *pair, s) for pair in permutations(out, 2) for s in (False, True)),
        ]
        names = ("rival.horses", "rival.from1", "rival.from2", "rival.swapped")
        return (dict(zip(names, choice, strict=True)) for choice in choices)

    def witness(self, case: Case) -> str | None:
        if not case.rival:
            return None
        names = {ENTER: (), ONE_HORSE: ("sum.leg1",), TWO_HORSES: ("split.leg1", "split.leg2")}
        rests = (f"rival.{leg}.rest" for leg in names[case.rival["rival.horses"]])
        found = {**case.position, **case.move, **case.rival}
        legs = enumerate((evaluate(case.theory, found, rest)[0] for rest in rests), 1)
        return " ".join(f"{case.rival[f'rival.from{n}']}-{rest}" for n, rest in legs) or "enter"


def _sort_falling(t: Theory, name: str, values: Sequence[str]) -> list[str]:
    """Sorts the terms, greatest first, by an insertion sort."""
    ordered: list[str] = []
    for count, value in enumerate(values):
        value = t.define(f"{name}.{count}", INT, value)
        for place, other in enumerate(ordered):
            ordered[place] = t.define(f"{name}.{count}.{place}.high", INT, greater(other, value))
            value = t.define(f"{name}.{count}.{place}.low", INT, lesser(other, value))
        ordered.append(value)
    return ordered


statement = keep_latest(32)(DadaStatement)


def surveys(book: Book) -> Iterator[Survey]:
    for players in player_counts(book, 2):
        dada = statement(book, DadaEquipment(book.track, book.horses, players))
        horses = list(chain.from_iterable(dada.herds))
        are_out = [f"(> {horse} 0)" for horse in horses]
        is_on_start = pick("turn", [among("1", herd) for herd in dada.herds])
        shapes = (ONE_HORSE, ENTER, TWO_HORSES, PASS)
        yield Survey(
            board=(book.track, book.horses, book.numbered_squares),
            statement=dada,
            moves=[dada.moves(turn, shape) for turn in range(players) for shape in shapes],
            state_of=dada.state_of,
            players=players,
            premise=implies("has-entered", is_on_start),
            sizes=[Size(count, exactly(count, are_out)) for count in range(len(are_out) + 1)],
            plain=[all_of(*(f"(< {horse} {book.track // 2})" for horse in horses))],
            rivals=[{"rival.horses": ENTER}],
        )


def properties(book: Book) -> Iterator[Property]:
    horses = min(2, book.numbered_squares)
    t = statement(book, DadaEquipment(book.track, horses, 2)).moves(0, ONE_HORSE)
    bound = "two players with two horses each" if horses == 2 else "two players"
    stays = between(1, "to1", "leg1.target")
    yield Property("A horse never goes beyond its target", t, "true", stays, bound)
    others = (name for n in range(horses) for name in (f"horse0.{n}", f"horse1.{n}.seen"))
    passes = any_of(*(f"(< from1 {horse} to1)" for horse in others))
    yield Property("A horse never passes another", t, "true", not_(passes), bound)
