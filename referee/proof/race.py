"""Goose and ladders, stated formally."""

from referee.games.race import RaceState, Throw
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
    pick,
)
from referee.proof.solver import Deadline
from referee.rules.layouts import Layout


class RaceStatement:
    """With `is_blind`, only the rules that hold whatever the squares do."""

    def __init__(self, layout: Layout, players: int, is_blind: bool = False) -> None:
        self.layout = layout
        self.everyone = range(players)
        self.theory = t = Theory("QF_NIA")
        t.comment("The position. Players are numbered from 0, in the order of the Players tag.")
        self.squares = [t.variable(f"square{p}", INT) for p in self.everyone]
        for p in self.everyone:
            t.require(f"(>= {t.variable(f'lost{p}', INT)} 0)")
            t.variable(f"opens{p}", BOOL)
        t.require(between(0, t.variable("next", INT), players - 1))
        t.comment("The written line. `recorded` is -1 if it gives no square.")
        t.require(between(0, t.variable("player", INT), players - 1))
        t.variable("die", INT)
        t.variable("recorded", INT)
        t.define("seats-from", INT, f"(ite (>= p first) (- p first) (+ (- p first) {players}))",
                 "(first Int) (p Int)")  # fmt: skip
        if is_blind:
            self._blind_rules()
        else:
            self._rules()

    def _blind_rules(self) -> None:
        t = self.theory
        t.comment("`next` threw last. A player who has not yet thrown cannot have lost a turn.")
        skipped = (
            all_of(f"opens{p}", f"(< (seats-from next {p}) (seats-from next player))")
            for p in self.everyone
        )
        t.rule("game-over", not_(among(str(self.layout.goal), self.squares)))
        t.rule("wrong-turn", not_(any_of(*skipped)))
        t.rule("bad-die", between(1, "die", 6))

    def _playing(self, name: str, squares: list[str]) -> list[str]:
        layout, playing = self.layout, []
        for p, here in enumerate(squares):
            passed = (
                any_of(among(other, layout.eliminated), f"(> {other} {here})")
                for q, other in enumerate(squares)
                if q != p and layout.held
            )
            is_free = implies(among(here, layout.held), all_of(*passed))
            claim = all_of(not_(among(here, layout.eliminated)), is_free)
            playing.append(self.theory.define(f"{name}{p}", BOOL, claim))
        return playing

    def _rules(self) -> None:
        t, layout, goal = self.theory, self.layout, self.layout.goal
        t.comment("The turn is that of the player still playing who has the least long to wait.")
        playing = self._playing("plays", self.squares)
        opens = pick("player", [f"opens{p}" for p in self.everyone])
        t.define("first", INT, if_(opens, "player", "next"))
        waits = [f"(+ (* {len(playing)} lost{p}) (seats-from first {p}))" for p in self.everyone]
        t.define("wait", INT, pick("player", waits))
        soonest = (
            implies(plays, f"(<= wait {w})") for plays, w in zip(playing, waits, strict=True)
        )

        t.comment("Where the throw leads.")
        t.result("from", INT, pick("player", self.squares))
        exits = (implies(equal("from", s), among("die", dice)) for s, dice in layout.exits.items())
        t.define("landing", INT, f"(- {goal} (abs (- {goal} (+ from die))))")
        led = first_of(((equal("landing", s), to) for s, to in layout.leaps.items()), "landing")
        t.result("rest", INT, if_(all_of(*exits), led, "from"))
        after = [if_(equal("player", p), "rest", here) for p, here in enumerate(self.squares)]
        t.define("leaves-deadlock", BOOL, not_(any_of(*self._playing("then-plays", after))))

        t.comment("The rules.")
        t.rule("game-over", all_of(not_(among(str(goal), self.squares)), any_of(*playing)))
        t.rule("wrong-turn", all_of(pick("player", playing), *soonest))
        t.rule("bad-die", between(1, "die", 6))
        t.rule("wrong-square", among("recorded", [-1, "rest"]))

    def case(self, state: RaceState, event: Throw, deadline: Deadline, in_full: bool) -> Case:
        position: dict[str, str | int | bool] = {"next": state.turns.next}
        for p in self.everyone:
            position[f"square{p}"] = state.squares[p]
            position[f"lost{p}"] = state.turns.lost[p]
            position[f"opens{p}"] = p in state.openers
        recorded = -1 if event.rest is None else event.rest
        move = facts({"player": event.player, "die": event.die, "recorded": recorded})
        return Case(self.theory, facts(position), move)
