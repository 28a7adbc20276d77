"""The stake game, stated formally."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from referee.games.stakes.book import ACTIONS, KEYWORDS, Bet, Book, StakesState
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
)
from referee.proof.statement import Case, Property, Statement
from referee.proof.survey import Size, Survey

# All that the rules need of a round's bids: their number, who bid last, the first and last two.
_ROUND = ("bids", "bidder", "first", "second", "previous", "latest")


class StakesStatement(Statement):
    def __init__(self, book: Book, tokens: int) -> None:
        self.options = book.chosen
        self.tokens = tokens

    def _build_position_theory(self, title: str) -> Theory:
        t = Theory("QF_NIA", title)
        t.comment("The position: tokens held, and the stakes named in the open round.")
        for name in ("held0", "held1", *_ROUND):
            t.require(f"(>= {t.add_state(name, INT)} 0)")
        t.define("pot", INT, f"(- {self.tokens} held0 held1)")
        t.define("is-open", BOOL, "(> bids 0)")
        t.require(all_of("(>= pot 0)", "(<= bidder 1)", equal("is-open", "(> latest 0)")))
        for loser in (0, 1):
            t.add_ending("win", equal(f"held{loser}", self.tokens), 1 - loser)
        return t

    @cached_property
    def positions(self) -> Theory:
        return self._build_position_theory("position")

    @cached_property
    def moves(self) -> Theory:
        t = self._build_position_theory("move")
        t.comment("The written line. A tie has the loser -1, and a count not given is -1.")
        for name in ("player", "action", "amount", "loser", "count0", "count1"):
            t.add_variable(name, INT)
        t.require(all_of(between(0, "player", 1), between(0, "action", 3), between(-1, "loser", 1)))
        for code, action in enumerate(ACTIONS):
            t.define(f"{action}s", BOOL, equal("action", code))
        self._define_next_tokens(t)
        self._define_next_round(t)

        t.comment("The rules.")
        t.define("fits", BOOL, if_("is-open", not_("stakes"), all_of("stakes", "(>= amount 1)")))
        divides = equal(f"(mod amount {greater('latest', '1')})", 0)
        counts = (among(f"count{p}", [-1, f"next.held{p}"]) for p in (0, 1))
        t.add_rule("game-over", not_(any_of(*(end.name for end in t.ends))))
        t.add_rule("wrong-turn", implies("is-open", not_(equal("player", "bidder"))))
        t.add_rule(
            "bad-raise", implies("(and is-open raises)", all_of("(> amount latest)", divides))
        )
        t.add_rule("wrong-count", implies("fits", all_of(*counts)))
        t.add_rule("illegal-move", "fits")
        return t

    def _define_next_tokens(self, t: Theory) -> None:
        t.comment("Who takes how many tokens: from the pot first, then from the other player.")
        half = "(div (+ latest 1) 2)" if self.options["half"] == "up" else "(div latest 2)"
        own_first = if_(equal("(mod bids 2)", 0), "first", "second")
        own = "previous" if self.options["fold"] == "last" else own_first
        t.define("taker", INT, first_of([("folds", "player"), ("calls", "loser")], -1))
        t.define_result("owed", INT, if_("folds", if_(equal("bids", 1), half, own), "latest"))
        t.define("from-pot", INT, lesser("owed", "pot"))
        t.define("other-holds", INT, if_(equal("taker", 0), "held1", "held0"))
        t.define("from-other", INT, lesser("(- owed from-pot)", "other-holds"))
        for p in (0, 1):
            changes = [
                (equal("taker", p), f"(+ held{p} from-pot from-other)"),
                (equal("taker", 1 - p), f"(- held{p} from-other)"),
            ]
            t.define_next(f"held{p}", first_of(changes, f"held{p}"))

    def _define_next_round(self, t: Theory) -> None:
        t.comment("A stake or a raise goes on with the round, and any other line ends it.")
        after_a_bid = {
            "bids": "(+ bids 1)",
            "bidder": "player",
            "first": if_("is-open", "first", "amount"),
            "second": if_(equal("bids", 1), "amount", "second"),
            "previous": "latest",
            "latest": "amount",
        }
        for name, value in after_a_bid.items():
            t.define_next(name, if_("(or stakes raises)", value, 0))

    def facts(self, state: StakesState) -> Facts:
        return _build_facts(state.held, state.named, state.bidder)

    def set_up(self, position: str | None, tags: Mapping[str, str]) -> list[str]:
        written = read_set_up(position, tags, KEYWORDS)
        placed = written.placed(1)
        opener, named = next(iter(written.numbers("bids", 64).items()), (0, []))
        held = [placed.get(player, [0])[0] for player in (0, 1)]
        bidder = opener if len(named) % 2 or not named else 1 - opener
        return claim_values(self.positions, _build_facts(held, named, bidder))

    def cases(self, position: Facts, move: Bet) -> Iterator[Case]:
        line = {"player": move.player, "action": ACTIONS.index(move.action), "amount": move.amount}
        said = zip(("loser", "count0", "count1"), (move.loser, *move.count), strict=True)
        yield Case(self.moves, position, line | {n: -1 if v is None else v for n, v in said})


def _build_facts(held: Sequence[int], named: Sequence[int], bidder: int) -> Facts:
    values = (len(named), bidder, *(*named, 0, 0)[:2], *(0, 0, *named)[-2:])
    return {"held0": held[0], "held1": held[1], **dict(zip(_ROUND, values, strict=True))}


statement = keep_latest(32)(StakesStatement)


def surveys(book: Book) -> Iterator[Survey]:
    stakes = statement(book, book.pot)

    def state_of(facts: Facts) -> StakesState:
        named = _list_doubling_bids(facts["first"], facts["bids"])
        return StakesState((facts["held0"], facts["held1"]), named, facts["bidder"])

    def has_bids(named: Sequence[int]) -> str:
        facts = _build_facts((0, 0), named, (len(named) - 1) % 2 if named else 0)
        return all_of(*(equal(name, facts[name]) for name in _ROUND))

    yield Survey(
        board=book.pot,
        statement=stakes,
        moves=[stakes.moves],
        state_of=state_of,
        sizes=[Size(None, has_bids(_list_doubling_bids(3, bids))) for bids in range(6)],
        plain=["(= 0 held0 held1)"],
    )


def _list_doubling_bids(stake: int, bids: int) -> tuple[int, ...]:
    """Returns the bids of a round in which each raise doubles the stake."""
    return tuple(stake << raises for raises in range(bids))


def properties(book: Book) -> Iterator[Property]:
    t, pot = statement(book, book.pot).moves, book.pot
    total = between("(+ held0 held1)", "(+ next.held0 next.held1)", pot)
    adds_up = all_of("(>= next.held0 0)", "(>= next.held1 0)", total)
    words = "No token is made, and none goes back to the pot"
    yield Property(words, t, "(>= taker 0)", adds_up, f"a pot of {pot}")
    words = "Folding to the opening stake never costs more than it"
    yield Property(words, t, "(and folds (= bids 1))", between(0, "owed", "latest"))
