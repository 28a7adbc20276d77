"""The stake game, stated formally."""

from collections.abc import Iterator
from functools import lru_cache

from referee.games.stakes.book import Book
from referee.games.stakes.state import Bet, StakesState
from referee.proof.properties import Property
from referee.proof.smt import (
    BOOL,
    INT,
    Case,
    Theory,
    all_of,
    among,
    between,
    equal,
    facts,
    first_of,
    if_,
    implies,
    not_,
)
from referee.proof.solver import Deadline

ACTIONS = ("stake", "raise", "fold", "call")


class StakesStatement:
    def __init__(self, book: Book, tokens: int) -> None:
        self.theory = t = Theory("QF_NIA")
        t.comment("The position: tokens held, and the stakes named in the open round.")
        for name in ("held0", "held1", "bids", "bidder", "first", "second", "previous", "latest"):
            t.require(f"(>= {t.variable(name, INT)} 0)")
        t.define("pot", INT, f"(- {tokens} held0 held1)")
        t.require("(>= pot 0)")
        t.comment("The written line. A tie has the loser -1, and a count not given is -1.")
        for name in ("player", "action", "amount", "loser", "count0", "count1"):
            t.variable(name, INT)
        t.require(all_of(between(0, "player", 1), between(0, "action", 3), between(-1, "loser", 1)))
        for code, action in enumerate(ACTIONS):
            t.define(f"{action}s", BOOL, equal("action", code))

        t.comment("Who takes how many tokens: from the pot first, then from the other player.")
        half = f"(div (+ latest {int(book.chosen['half'] == 'up')}) 2)"
        own_first = if_(equal("(mod bids 2)", 0), "first", "second")
        own = "previous" if book.chosen["fold"] == "last" else own_first
        t.define("taker", INT, first_of([("folds", "player"), ("calls", "loser")], -1))
        t.result("owed", INT, if_("folds", if_(equal("bids", 1), half, own), "latest"))
        t.define("least", INT, "(ite (< a b) a b)", "(a Int) (b Int)")
        t.define("from-pot", INT, "(least owed pot)")
        t.define(
            "from-other", INT, f"(least (- owed from-pot) {if_('(= taker 0)', 'held1', 'held0')})"
        )
        for p in (0, 1):
            changes = [
                (equal("taker", p), f"(+ held{p} from-pot from-other)"),
                (equal("taker", 1 - p), f"(- held{p} from-other)"),
            ]
            t.result(f"then{p}", INT, first_of(changes, f"held{p}"))

        t.comment("The rules.")
        t.define("is-open", BOOL, "(> bids 0)")
        t.define("fits", BOOL, if_("is-open", not_("stakes"), all_of("stakes", "(>= amount 1)")))
        is_multiple = all_of("(> amount latest)", equal("(mod amount latest)", 0))
        counts = (among(f"count{p}", [-1, f"then{p}"]) for p in (0, 1))
        t.rule("game-over", not_(among(str(tokens), ["held0", "held1"])))
        t.rule("wrong-turn", implies("is-open", not_(equal("player", "bidder"))))
        t.rule("bad-raise", implies(all_of("is-open", "raises"), is_multiple))
        t.rule("wrong-count", implies("fits", all_of(*counts)))
        t.rule("illegal-move", "fits")

    def case(self, state: StakesState, move: Bet, deadline: Deadline, in_full: bool) -> Case:
        named = state.named
        position = {"held0": state.held[0], "held1": state.held[1]}
        position |= {"bids": len(named), "bidder": state.bidder}
        position |= zip(("first", "second"), (*named, 0, 0), strict=False)
        position |= zip(("latest", "previous"), (*named[::-1], 0, 0), strict=False)
        line = {
            "player": move.player,
            "action": ACTIONS.index(move.action),
            "amount": move.amount,
        }
        for name, value in zip(
            ("loser", "count0", "count1"), (move.loser, *move.count), strict=True
        ):
            line[name] = -1 if value is None else value
        return Case(self.theory, facts({**position}), facts({**line}))


statement = lru_cache(maxsize=32)(StakesStatement)


def properties(book: Book) -> Iterator[Property]:
    t, pot = statement(book, book.pot).theory, book.pot
    adds_up = f"(and (>= then0 0) (>= then1 0) (<= (+ held0 held1) (+ then0 then1) {pot}))"
    words = "No token is made, and none goes back to the pot"
    yield Property(words, t, "(>= taker 0)", adds_up, f"a pot of {pot}")
    words = "Folding to the opening stake never costs more than it"
    yield Property(words, t, "(and folds (= bids 1))", between(0, "owed", "latest"))
