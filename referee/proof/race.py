"""Goose and ladders, stated formally."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import permutations

from referee.games.race.book import KEYWORDS, Book, Layout, RaceCourse, RaceState, Throw
from referee.games.turns import Turns
from referee.model.messages import Message, Words, and_list
from referee.proof.hooks import keep_latest
from referee.proof.move_lists import (
    NUMBER,
    greater,
    number,
    plus_one_if,
    read_set_up,
    take_turn,
)
from referee.proof.puzzles import SET_UP, Puzzle, World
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
from referee.proof.statement import Case, Property, Statement
from referee.proof.survey import Survey, player_counts

_LARGEST = 2**16 - 1


class LayoutPuzzle(Puzzle):
    """A race whose layout is lost: the effect of each square that is landed on is unknown."""

    RULE = "inconsistent-board"

    def __init__(
        self, book: Book, equipment: RaceCourse, start: RaceState, moves: Sequence[Throw]
    ) -> None:
        super().__init__()
        self.goal = book.goal
        self.start = start
        self.size = equipment.players
        self.landings: list[int] = []
        self.places, self.last, self.waiting = list(start.squares), start.turns.next, start.openers
        # The first line that reaches the goal by a ladder, for which there is no other evidence.
        self._climb_to_goal: int | None = None
        self._due: dict[tuple[int, int], tuple[str, list[str]]] = {}
        self._declare_first_turns()
        # The squares and the order after each line. A lost turn changes neither for the engine.
        self._after = [(start.squares, self.first, self.lost)]
        for throw in moves:
            if throw.dice:
                self._add_throw(throw)
                self._after.append((tuple(self.places), self.first, self.lost))
            else:
                self._sit_out(throw)
                self._after.append(self._after[-1])

    def _declare_first_turns(self) -> None:
        t, start = self.theory, self.start
        t.comment("Who has thrown before the start may have lost a turn, or may throw again.")
        t.add_variable(SET_UP, BOOL)
        self.first = t.add_variable("first", NUMBER)
        self.lost = [t.add_variable(f"lost{player}", NUMBER) for player in range(self.size)]
        for player, lost in enumerate(self.lost):
            t.require(among(lost, map(number, (0,) if player in start.openers else (0, 1))))
        goes_on = equal(self.first, number((self.last + 1) % self.size))
        stays = all_of(equal(self.first, number(self.last)), equal(self.lost[self.last], number(0)))
        t.require(stays if self.last in start.openers else any_of(stays, goes_on))

    def _find_landing(self, throw: Throw) -> int:
        return self.goal - abs(self.goal - self.places[throw.player] - min(sum(throw.dice), 6))

    def _take_turn(self, player: int) -> tuple[str, list[str]]:
        key = len(self.lines) + 1, player
        if key not in self._due:
            name = f"line{key[0]}.player{player}."
            self._due[key] = take_turn(self.theory, name, player, self.first, self.lost)
        return self._due[key]

    def _rules_of_any_layout(self, throw: Throw) -> dict[str, str]:
        """Returns what each rule that does not depend on the layout asks of this throw."""

        def seats_on(player: int) -> str:
            return number((player - self.last) % self.size)

        skipped = (f"(bvult {seats_on(p)} {seats_on(throw.player)})" for p in self.waiting)
        dice = (number(min(die, _LARGEST)) for die in throw.dice)
        has_thrown = not_(among(number(throw.player), map(number, self.waiting)))
        return {
            "game-over": not_(among(number(self.goal), map(number, self.places))),
            "wrong-turn": not_(any_of(*skipped)),
            "bad-die": all_of(*(among(die, map(number, range(1, 7))) for die in dice)),
            "pass-not-allowed": "true" if throw.dice else has_thrown,
        }

    def _add_throw(self, throw: Throw) -> None:
        t, player, ply = self.theory, throw.player, len(self.lines) + 1
        landing, rest = self._find_landing(throw), min(throw.rest or 0, _LARGEST)
        self._declare_square(landing)
        t.comment(f"Line {ply}: player {player} lands on {landing} and rests on {rest}.")
        is_due, self.lost = self._take_turn(player)
        rests = equal(f"leads{landing}", number(rest))
        self._add_line(self._rules_of_any_layout(throw), is_due, rests)
        tired = plus_one_if(f"tortoise{landing}", self.lost[player])
        self.lost[player] = t.define(f"line{ply}.lost", NUMBER, tired)
        self.first = if_(f"rabbit{landing}", number(player), number((player + 1) % self.size))
        if rest == self.goal != landing:
            self._climb_to_goal = self._climb_to_goal or ply
        self.places[player] = rest if 1 <= rest <= self.goal else landing
        self.last, self.waiting = player, tuple(p for p in self.waiting if p != player)

    def _sit_out(self, throw: Throw) -> None:
        """Adds a line for a lost turn: the player must be next, and must have a turn to miss."""
        t, player, name = self.theory, throw.player, f"line{len(self.lines) + 1}."
        t.comment(f"Line {len(self.lines) + 1}: player {player} sits out a turn.")
        had_lost = not_(equal(self.lost[player], number(0)))
        as_if_due = [number(0) if p == player else lost for p, lost in enumerate(self.lost)]
        is_reached, self.lost = take_turn(t, name, player, self.first, as_if_due)
        self._add_line(self._rules_of_any_layout(throw), had_lost, is_reached)
        self.first = number((player + 1) % self.size)

    def _declare_square(self, landing: int) -> None:
        """Declares the unknown effect of a square, unless that has been done."""
        t = self.theory
        if f"leads{landing}" in t.sorts:
            return
        self.landings.append(landing)
        t.comment(f"Square {landing} has at most one effect, and the goal has none.")
        leads = t.add_variable(f"leads{landing}", NUMBER)
        t.require(f"(and (bvule {number(1)} {leads}) (bvule {leads} {number(self.goal)}))")
        is_ladder = not_(equal(leads, number(landing)))
        tortoise, rabbit = (
            t.add_variable(f"{kind}{landing}", BOOL) for kind in ("tortoise", "rabbit")
        )
        is_marked = any_of(tortoise, rabbit)
        t.require(not_(any_of(all_of(tortoise, rabbit), all_of(is_ladder, is_marked))))
        is_goal = equal(number(landing), number(self.goal))
        t.require(implies(is_goal, not_(any_of(is_ladder, is_marked))))

    def claim_next_line(self, move: Throw) -> str:
        landing = self._find_landing(move)
        claims = [*self._rules_of_any_layout(move).values(), self._take_turn(move.player)[0]]
        if landing == self.goal or landing in self.landings:
            self._declare_square(landing)
            claims.append(equal(f"leads{landing}", number(move.rest or 0)))
        return all_of(*claims)

    def world(self, explained: int) -> World:
        lost = [f"lost{player}" for player in range(self.size)]
        effects = [f"{kind}{s}" for kind in ("leads", "tortoise", "rabbit") for s in self.landings]
        places, first, lost_then = self._after[explained]
        known = len(self.theory.lines)
        order = {"next": first, **dict(zip(lost, lost_then, strict=True))}
        finals = [
            self.theory.define_result(f"final{known}.{n}", NUMBER, v) for n, v in order.items()
        ]
        self.solver.add(self.theory.lines[known:])
        names = ["first", *lost, *effects, *finals]
        values = self.solver.find("true", names, SET_UP, *self.lines[:explained])
        assert values is not None
        found = dict(zip(names, values, strict=True))
        layout = Layout(
            self.goal,
            {s: found[f"leads{s}"] for s in self.landings if found[f"leads{s}"] != s},
            tuple(square for square in self.landings if found[f"tortoise{square}"]),
            tuple(square for square in self.landings if found[f"rabbit{square}"]),
        )
        turns = Turns(found["first"], tuple(found[name] for name in lost))
        final = RaceState(places, Turns(found[finals[0]], tuple(found[n] for n in finals[1:])))
        return World(
            RaceCourse(layout, self.size),
            RaceState(self.start.squares, turns),
            self.facts(final),
            places.index(self.goal) if self.goal in places else None,
            is_ending_certain=self._climb_to_goal is None or self._climb_to_goal > explained,
        )

    def facts(self, state: RaceState) -> Facts:
        squares = {f"square{player}": square for player, square in enumerate(state.squares)}
        lost = {f"lost{player}": count for player, count in enumerate(state.turns.lost)}
        return {"next": state.turns.next, **squares, **lost}

    def describe_unexplained(self, lines: Sequence[Words]) -> Words:
        if len(lines) > 1:
            return Message("no layout explains {lines} together", lines=and_list(lines))
        return Message("no layout explains {line}", line=and_list(lines))


class RaceStatement(Statement):
    def __init__(self, book: Book, course: RaceCourse) -> None:
        self.book = book
        self.layout = course.layout
        self.everyone = range(course.players)
        self.dice = [f"die{number + 1}" for number in range(book.dice)]

    def _name_each(self, name: str) -> list[str]:
        return [f"{name}{p}" for p in self.everyone]

    def _build_position_theory(self, title: str) -> Theory:
        t, layout = Theory("QF_NIA", title), self.layout
        t.comment("The position. Players are numbered from 0, in the order of the Players tag.")
        for p in self.everyone:
            t.require(between(0, t.add_state(f"square{p}", INT), layout.goal))
            t.require(f"(>= {t.add_state(f'lost{p}', INT)} 0)")
            t.add_state(f"opens{p}", BOOL)
            t.add_state(f"freed{p}", BOOL)
        t.require(between(0, t.add_state("next", INT), self.everyone[-1]))
        t.comment("Who still has turns.")
        playing = self._define_playing(t)
        survives = [self._claim_survival(p) for p in self.everyone]
        for p in self.everyone:
            t.add_ending("win", any_of(equal(f"square{p}", layout.goal), survives[p]), p)
        t.add_ending("deadlock", not_(any_of(*playing, *survives)), None)
        return t

    def _claim_survival(self, player: int) -> str:
        """Returns the claim that the player wins as the only one who is not eliminated."""
        if not self.book.last_player_wins:
            return "false"
        out = [among(square, self.layout.eliminated) for square in self._name_each("square")]
        return all_of(not_(out.pop(player)), *out)

    def _define_playing(self, t: Theory) -> list[str]:
        layout, squares, playing = self.layout, self._name_each("square"), []
        for p, here in enumerate(squares):
            passed = (
                any_of(among(other, layout.eliminated), f"(> {other} {here})")
                for other in squares
                if other != here
            )
            waits = [
                (among(here, layout.eliminated), "false"),
                (among(here, layout.held), all_of(*passed)),
                (among(here, layout.until_relieved), f"freed{p}"),
            ]
            playing.append(t.define(f"plays{p}", BOOL, first_of(waits, "true")))
        return playing

    @cached_property
    def positions(self) -> Theory:
        return self._build_position_theory("position")

    @cached_property
    def moves(self) -> Theory:
        t = self._build_position_theory("move")
        t.comment("The written line. `recorded` is -1 if it gives no square.")
        t.require(between(0, t.add_variable("player", INT), self.everyone[-1]))
        for name in (*self.dice, "recorded"):
            t.add_variable(name, INT)
        t.add_variable("passes", BOOL)
        is_due = self._claim_turn(t)
        self._define_throw(t)
        self._define_next_position(t)

        t.comment("The rules.")
        t.add_rule("game-over", not_(any_of(*(end.name for end in t.ends))))
        t.add_rule("wrong-turn", is_due)
        t.add_rule("bad-die", any_of("passes", all_of(*(between(1, die, 6) for die in self.dice))))
        t.add_rule("pass-not-allowed", not_("passes"))
        t.add_rule("wrong-square", among("recorded", [-1, "rest"]))
        return t

    def _claim_turn(self, t: Theory) -> str:
        t.comment("The turn is that of the player still playing who has the least long to wait.")
        size = len(self.everyone)
        t.define("first", INT, if_(pick("player", self._name_each("opens")), "player", "next"))
        for p in self.everyone:
            t.define(f"seat{p}", INT, f"(mod (- {p} first) {size})")
        t.define("seat", INT, pick("player", self._name_each("seat")))
        t.define("rounds", INT, pick("player", self._name_each("lost")))
        for p in self.everyone:
            t.define(f"misses{p}", INT, if_(f"(< seat{p} seat)", "(+ rounds 1)", "rounds"))
        can_wait = (implies(f"plays{p}", f"(<= misses{p} lost{p})") for p in self.everyone)
        return all_of(pick("player", self._name_each("plays")), *can_wait)

    def _define_throw(self, t: Theory) -> None:
        t.comment("Where the throw leads: to the first multiple of it that is no goose.")
        layout, goal = self.layout, self.layout.goal
        t.define_result("from", INT, pick("player", self._name_each("square")))
        t.define("pips", INT, f"(+ {' '.join(self.dice)} 0)")
        # Out and back again, a count meets each goose at most twice.
        counts = [
            t.define(f"count{n}", INT, f"(- {goal} (abs (- {goal} from (* {n} pips))))")
            for n in range(1, 2 * len(layout.geese) + 2)
        ]
        counted = first_of(((not_(among(c, layout.geese)), c) for c in counts[:-1]), counts[-1])
        t.define("counted", INT, counted)
        openings = (
            (all_of(equal("from", 0), any_of(*map(self._claim_dice, permutations(dice)))), square)
            for dice, square in layout.first_throws.items()
        )
        t.define("landing", INT, first_of(openings, greater("counted", "0")))
        exits = (implies(equal("from", s), among("pips", pips)) for s, pips in layout.exits.items())
        t.define("leaves", BOOL, all_of(*exits))
        led = first_of(((equal("landing", s), to) for s, to in layout.leaps.items()), "landing")
        t.define_result("rest", INT, if_("leaves", led, "from"))

    def _claim_dice(self, faces: Sequence[int]) -> str:
        return all_of(*(equal(die, face) for die, face in zip(self.dice, faces, strict=True)))

    def _define_next_position(self, t: Theory) -> None:
        t.comment("The position after the throw.")
        layout = self.layout
        t.define("loses", INT, if_(all_of("leaves", among("landing", layout.lose_turn)), 1, 0))
        t.define("relieves", BOOL, among("rest", layout.until_relieved))
        for p in self.everyone:
            is_mover = equal("player", p)
            is_relieved = all_of("relieves", equal(f"square{p}", "rest"))
            waited = if_(f"plays{p}", f"(- lost{p} misses{p})", f"lost{p}")
            t.define_next(f"square{p}", if_(is_mover, "rest", f"square{p}"))
            t.define_next(f"lost{p}", if_(is_mover, "loses", waited))
            t.define_next(f"opens{p}", "false")
            t.define_next(f"freed{p}", all_of(not_(is_mover), any_of(f"freed{p}", is_relieved)))
        again = all_of("leaves", among("landing", layout.throw_again))
        t.define_next("next", if_(again, "player", f"(mod (+ player 1) {len(self.everyone)})"))

    def facts(self, state: RaceState) -> Facts:
        position = {"next": state.turns.next}
        for p in self.everyone:
            position[f"square{p}"] = state.squares[p]
            position[f"lost{p}"] = state.turns.lost[p]
            position[f"opens{p}"] = p in state.openers
            position[f"freed{p}"] = p in state.freed
        return position

    def state_of(self, facts: Facts) -> RaceState:
        squares, lost = (
            tuple(facts[n] for n in self._name_each(name)) for name in ("square", "lost")
        )
        openers, freed = (
            tuple(p for p in self.everyone if facts[f"{name}{p}"]) for name in ("opens", "freed")
        )
        return RaceState(squares, Turns(facts["next"], lost), openers, freed)

    def set_up(self, position: str | None, tags: Mapping[str, str]) -> list[str]:
        written = read_set_up(position, tags, KEYWORDS)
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
        if is_thrown_for and not throws and not (position or "").strip():
            return claims  # The opening throw is not recorded, so anyone may be next.
        first = first_of(((f"opens{p}", p) for p in self.everyone), written.turn())
        return [*claims, equal("next", first)]

    def cases(self, position: Facts, move: Throw) -> Iterator[Case]:
        line = {"player": move.player, "passes": not move.dice}
        line |= zip(self.dice, (*move.dice, 0, 0), strict=False)
        yield Case(
            self.moves, position, line | {"recorded": -1 if move.rest is None else move.rest}
        )


statement = keep_latest(32)(RaceStatement)
puzzle = LayoutPuzzle


def surveys(book: Book) -> Iterator[Survey]:
    """Yields a survey for each number of players. A book with no layout gets a bare track."""
    for players in player_counts(book, 3):
        race = statement(book, RaceCourse(book.layout or Layout(book.goal), players))
        layout, squares = race.layout, [f"square{p}" for p in race.everyone]
        passed = [s for s in (*layout.leaps, *layout.geese) if s not in layout.leaps.values()]
        is_plain = [equal(f"lost{p}", 0) for p in race.everyone]
        is_plain += [not_(any_of(f"opens{p}", f"freed{p}")) for p in race.everyone]
        yield Survey(
            board=(book.goal, book.dice),
            statement=race,
            moves=[race.moves],
            state_of=race.state_of,
            players=players,
            tags={} if book.layout else {"Ladders": ""},
            bound=None if book.layout else Message("a track with no ladders"),
            premise=not_(any_of(*(among(square, passed) for square in squares))),
            plain=[all_of(*is_plain), equal("next", 0)],
            is_stuck=not_(any_of(*(f"plays{p}" for p in race.everyone))),
            squares=squares,
        )


def properties(book: Book) -> Iterator[Property]:
    layout, bound = book.layout, "two players"
    if layout is None:
        up, down = (4, min(14, book.goal)), (min(40, book.goal - 1), min(22, book.goal - 2))
        layout = Layout(book.goal, dict([up, down]))
        bound += f", and the ladders {up[0]}-{up[1]} and {down[0]}-{down[1]}"
    race = RaceStatement(book, RaceCourse(layout, 2))
    t, squares = race.moves, ("square0", "square1")
    # A throw has one effect, so a piece does rest where one leap ends and another begins.
    passed = [s for s in (*layout.leaps, *layout.geese) if s not in layout.leaps.values()]
    at_rest = not_(any_of(*(among(square, passed) for square in squares)))
    lowest = 0 if layout.geese or 0 in layout.leaps.values() else 1
    stays = all_of(between(lowest, "rest", layout.goal), not_(among("rest", passed)))
    words = "A piece rests on the board, never on a square that leads on"
    yield Property(words, t, at_rest, stays, bound)
