"""The trophy race, stated formally."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property

from referee.games.trophy.book import KEYWORDS, Book, Circuit, TrophyState, TrophyThrow
from referee.proof.evaluation import evaluate
from referee.proof.hooks import keep_latest
from referee.proof.move_lists import lesser, read_set_up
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
)
from referee.proof.statement import Case, Property, Statement
from referee.proof.survey import Survey, player_counts

_OUT_OF_REACH = 7


class TrophyStatement(Statement):
    def __init__(self, circuit: Circuit) -> None:
        self.track = circuit.track
        self.distance = circuit.distance
        self.marked = circuit.marked
        self.horses = range(len(circuit.owners))
        self.herds = [
            [horse for horse in self.horses if circuit.owners[horse] == player]
            for player in sorted(set(circuit.owners))
        ]
        self.moves = cache(self._build_move_theory)

    def _build_position_theory(self, title: str) -> Theory:
        t, track = Theory("QF_NIA", title), self.track
        t.comment("The position: how far each horse has run from its corner, and whose turn it is.")
        t.require(between(0, t.add_state("turn", INT), len(self.herds) - 1))
        for h in self.horses:
            t.require(between(0, t.add_state(f"run{h}", INT), self.distance))
            t.define_result(f"square{h}", INT, f"(+ 1 (mod (+ {h * track // 4} run{h}) {track}))")
            t.define(f"running{h}", BOOL, f"(< run{h} {self.distance})")
        places = (if_(f"running{h}", f"square{h}", -h) for h in self.horses)
        t.require(f"(distinct {' '.join(places)})")
        for player, herd in enumerate(self.herds):
            t.add_ending("win", not_(any_of(*(f"running{h}" for h in herd))), player)
        return t

    @cached_property
    def positions(self) -> Theory:
        return self._build_position_theory("position")

    def _build_move_theory(self, turn: int) -> Theory:
        """Builds the rules for a line on the turn of one player."""
        t, herd = self._build_position_theory(f"turn{turn}"), self.herds[turn]
        t.require(equal("turn", turn))
        t.comment("Which horses stand on marked squares. With no marks given, any may.")
        for h in self.horses:
            if self.marked is None:
                t.add_variable(f"on-mark{h}", BOOL)
            else:
                t.define(f"on-mark{h}", BOOL, among(f"square{h}", sorted(self.marked)))
        t.comment("The written line.")
        for name in ("player", "die", "from", "to"):
            t.add_variable(name, INT)
        t.add_variable("passes", BOOL)
        t.define_result(
            "steps", INT, if_(between(1, "to", self.track), f"(mod (- to from) {self.track})", -1)
        )
        for h in herd:
            self._define_reach(t, h)
            is_named = equal("from", f"square{h}")
            t.define(f"moves{h}", BOOL, all_of(not_("passes"), f"running{h}", is_named))
        for h in self.horses:
            t.define_next(
                f"run{h}",
                if_(f"moves{h}", f"(+ run{h} steps)", f"run{h}") if h in herd else f"run{h}",
            )
        t.define_next("turn", (turn + 1) % len(self.herds))

        def of_mover(claim: str) -> str:
            return all_of(*(if_(f"moves{h}", claim.format(h=h), "true") for h in herd))

        t.comment("The rules.")
        t.add_rule("game-over", not_(any_of(*(end.name for end in t.ends))))
        t.add_rule("wrong-turn", equal("player", "turn"))
        t.add_rule("bad-die", between(1, "die", 6))
        t.add_rule("no-piece", any_of("passes", *(f"moves{h}" for h in herd)))
        stuck = (implies(f"running{h}", equal(f"stop{h}", 0)) for h in herd)
        t.add_rule("pass-not-allowed", if_("passes", all_of(*stuck), "true"))
        t.add_rule("no-overtaking", of_mover("(not (and (<= wall{h} die) (< wall{h} steps 7)))"))
        t.add_rule("wrong-square", of_mover("(= steps stop{h})"))
        t.add_rule("illegal-move", any_of("passes", not_(equal("steps", 0))))
        return t

    def _define_reach(self, t: Theory, h: int) -> None:
        """Defines how far horse `h` may go with the die, and where it stops."""
        t.comment(f"Horse {h}: how far off each other is, and the first it may not pass; its stop.")
        gaps, wall = [], str(_OUT_OF_REACH)
        for o in (other for other in self.horses if other != h):
            gap = f"(mod (- square{o} square{h}) {self.track})"
            is_met = all_of(f"running{o}", f"(< {gap} 7)", f"(< (+ run{h} {gap}) {self.distance})")
            gaps.append(t.define(f"gap{h}.{o}", INT, if_(is_met, gap, _OUT_OF_REACH)))
            wall = t.define(f"wall{h}.{o}", INT, if_(f"on-mark{o}", wall, lesser(wall, gaps[-1])))
        t.define_result(f"wall{h}", INT, wall)
        left = f"(- {self.distance} run{h})"
        t.define(f"room{h}", INT, lesser(lesser("die", left), f"(- wall{h} 1)"))
        stops = (
            (if_(f"(<= {step} room{h})", not_(among(str(step), gaps)), "false"), step)
            for step in range(6, 0, -1)
        )
        t.define_result(f"stop{h}", INT, first_of(stops, 0))

    def facts(self, state: TrophyState) -> Facts:
        return {"turn": state.turn, **{f"run{h}": run for h, run in enumerate(state.run)}}

    def state_of(self, facts: Facts) -> TrophyState:
        return TrophyState(tuple(facts[f"run{h}"] for h in self.horses), facts["turn"])

    def set_up(self, position: str | None, tags: Mapping[str, str]) -> list[str]:
        written = read_set_up(position, tags, KEYWORDS)
        squares, laps = written.placed(2), written.numbers("laps", 2)
        claims = [equal("turn", written.turn())]
        for player, herd in enumerate(self.herds):
            placed = dict(zip(herd, squares.get(player, ()), strict=False))
            for h, count in zip(herd, [*laps.get(player, ()), 0, 0], strict=False):
                on_corner = equal(f"(mod run{h} {self.track})", 0)
                claims.append(equal(f"square{h}", placed[h]) if h in placed else on_corner)
                claims.append(equal(f"(div run{h} {self.track})", count))
        return claims

    def cases(self, position: Facts, move: TrophyThrow) -> Iterator[Case]:
        turn = position["turn"] % len(self.herds)
        theory, (start, end) = self.moves(turn), move.leg or (0, 0)
        line = {
            "player": move.player,
            "die": move.die,
            "passes": not move.leg,
            "from": start,
            "to": end,
        }
        if self.marked is None:
            # The mark under a horse that nobody comes near decides nothing, so it is not tried.
            is_near = evaluate(theory, {**position, **line}, *self._claim_near(turn))
            line |= {f"on-mark{h}": False for h in self.horses if not is_near[h]}
        yield Case(theory, position, line)

    def _claim_near(self, turn: int) -> Iterator[str]:
        """Yields, for each horse, the claim that one of the mover's is within a throw behind it."""
        for o in self.horses:
            yield any_of(*(f"(<= gap{h}.{o} die)" for h in self.herds[turn] if h != o))


@keep_latest(32)
def statement(book: Book, equipment: Circuit) -> TrophyStatement:
    return TrophyStatement(equipment)


def surveys(book: Book) -> Iterator[Survey]:
    for players in player_counts(book, 4):
        owners = (0, 1, 0, 1) if players == 2 else tuple(range(players))
        race = TrophyStatement(Circuit(book.track, book.track * book.laps, owners, None))
        yield Survey(
            board=(book.track, book.laps),
            statement=race,
            moves=[race.moves(turn) for turn in range(players)],
            state_of=race.state_of,
            players=players,
        )


def properties(book: Book) -> Iterator[Property]:
    t = TrophyStatement(Circuit(book.track, book.track, (0, 1, 2), None)).moves(0)
    is_apart = not_(any_of(*(all_of(f"running{h}", equal("to", f"square{h}")) for h in (1, 2))))
    premise = all_of("moves0", f"(< (+ run0 steps) {book.track})")
    words = "A horse on the track never shares a square"
    yield Property(words, t, premise, is_apart, "three players, one lap")
