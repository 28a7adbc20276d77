"""Claims about the rules, each over every position that the formal statement can describe."""

from collections.abc import Callable, Iterator

from attrs import frozen

from referee.games.chaos.table import Action
from referee.games.draughts.board import Board
from referee.games.draughts.game import standard_draughts
from referee.proof.chaos import ChaosStatement
from referee.proof.dada import ONE_HORSE, DadaStatement
from referee.proof.draughts_rules import draughts_theory
from referee.proof.race import RaceStatement
from referee.proof.smt import (
    Theory,
    all_of,
    among,
    any_of,
    between,
    equal,
    implies,
    meets,
    not_,
    some,
    within,
)
from referee.proof.solver import Solver
from referee.proof.stakes import StakesStatement
from referee.proof.stepping import HalmaStatement, WolfStatement
from referee.proof.trophy import TrophyStatement
from referee.rules.book import RuleBook
from referee.rules.geometry import Naming
from referee.rules.layouts import race_layout

_JUMPS = 4


@frozen
class Property:
    """Every legal move of which `premise` holds also has `claim`.

    `example` writes a counterexample's tags and moves. A claim that has one is expected to fail.
    """

    words: str
    theory: Theory
    premise: str
    claim: str
    bound: str | None = None
    example: Callable[[Solver], str] | None = None


def properties_of(book: RuleBook) -> Iterator[Property]:
    return _BY_ENGINE[book.engine](book)


def _square(naming: Naming, solver: Solver, name: str) -> str:
    return naming.name(solver.value(name).bit_length() - 1)


def _never_back(t: Theory, naming: Naming, is_upward: bool) -> str:
    grid = naming.grid
    rows = range(grid.ranks)
    behind = (grid.rank_mask(*(rows[:rank] if is_upward else rows[rank + 1 :])) for rank in rows)
    return all_of(
        *(
            implies(meets("from", t.mask(grid.rank_mask(rank))), not_(meets("to", t.mask(mask))))
            for rank, mask in zip(rows, behind, strict=True)
        )
    )


def _draughts(book: RuleBook) -> Iterator[Property]:
    game = standard_draughts(book)
    naming, bound = game.naming, f"captures of up to {_JUMPS} jumps"
    t = draughts_theory(book, naming, _JUMPS)
    yield Property(
        "No quiet move is legal while a capture exists", t, "rival.1.jumps", not_("is-step")
    )
    forward = f"(ite white-to-move {_never_back(t, naming, True)} {_never_back(t, naming, False)})"
    yield Property(
        "A man never steps backward", t, all_of("is-step", meets("from", "own-men")), forward
    )
    is_sound = all_of(
        not_(meets("next.own", "next.enemy")), within("next.kings", "(bvor next.own next.enemy)")
    )
    yield Property("No move puts two pieces on one square", t, "true", is_sound, bound)
    victims = [f"played.{number}.victim" for number in range(1, _JUMPS + 1)]
    differ = (not_(meets(a, b)) for at, a in enumerate(victims) for b in victims[:at])
    words = "A capture takes only enemy pieces, and none twice"
    yield Property(
        words, t, "played.2.jumps", all_of(within("played.taken", "enemy"), *differ), bound
    )

    def round_trip(solver: Solver) -> str:
        white, black, kings = map(solver.value, ("white", "black", "kings"))
        square = _square(naming, solver, "from")
        fen = game.position(Board(game.tables, white, black, kings, 0))
        return f'[FEN "{fen}"]\n\n1. {square}x{square} *'

    # One piece that takes all the others cannot be outranked.
    takes_all = all_of(equal("own", "from"), equal("played.taken", "enemy"), within("kings", "own"))
    premise = all_of("white-to-move", "is-capture", takes_all, not_(meets("own-men", "far-row")))
    words = "A capture never ends where it began"
    yield Property(words, t, premise, not_(equal("from", "to")), bound, round_trip)


def _wolf(book: RuleBook) -> Iterator[Property]:
    statement = WolfStatement(book)
    t = statement.theory(2)
    yield Property(
        "A sheep never moves backward",
        t,
        meets("from", "white"),
        _never_back(t, statement.naming, True),
    )
    yield Property("No move ends on another piece", t, "true", not_(meets("to", "occupied")))


def _halma(book: RuleBook) -> Iterator[Property]:
    statement = HalmaStatement(book)
    t, naming = statement.theory(2), statement.naming
    dark = t.mask(
        sum(1 << cell for cell, place in naming.grid.places.items() if sum(place) % 2 == 0)
    )

    def straight_step(solver: Solver) -> str:
        white, black = (
            ",".join(map(naming.name, naming.in_order(solver.value(s)))) for s in ("white", "black")
        )
        move = "-".join(_square(naming, solver, end) for end in ("from", "to"))
        return f'[FEN "W:W{white}:B{black}"]\n\n1. {move} *'

    keeps = equal(meets("from", dark), meets("to", dark))
    words = "A man keeps the colour of its square"
    if book.options["directions"] == "all":
        premise = all_of("white-is-next", equal("white", "from"), some("black"))
        yield Property(words, t, premise, keeps, example=straight_step)
    else:
        yield Property(words, t, "true", keeps)
    yield Property("No move ends on another man", t, "true", not_(meets("to", "occupied")))


def _race(book: RuleBook) -> Iterator[Property]:
    layout = race_layout(book, {"Ladders": "4-14, 40-22"})
    is_goose = bool(layout.held)
    t = RaceStatement(layout, 2).theory
    squares = ("square0", "square1")
    on_board = all_of(
        *(all_of(between(0, s, layout.goal), not_(among(s, layout.leaps))) for s in squares)
    )
    bound = "two players" + ("" if is_goose else ", and the ladders 4-14 and 40-22")
    stays = all_of(between(1, "rest", layout.goal), not_(among("rest", layout.leaps)))
    yield Property(
        "A piece rests on the board, never on a square that leads on", t, on_board, stays, bound
    )
    if not is_goose:
        return

    def deadlock(solver: Solver) -> str:
        ann, bob, die, rest = map(solver.value, (*squares, "die", "rest"))
        return f'[Players "ann bob"]\n[Position "ann {ann}, bob {bob}"]\n\nann {die} -> {rest}'

    from_a_position = [equal(name, 0) for name in ("lost0", "lost1", "next", "player")]
    both_in = not_(any_of(*(among(s, layout.eliminated) for s in (*squares, "rest"))))
    premise = all_of(on_board, both_in, *from_a_position, not_("opens0"))
    yield Property(
        "While two are in the game, someone can move",
        t,
        premise,
        not_("leaves-deadlock"),
        bound,
        deadlock,
    )


def _dada(book: RuleBook) -> Iterator[Property]:
    track = book.spec["track"]
    t = DadaStatement(book, track, 2, 2).theory(0)
    bound, moves = "two players with two horses each", equal("kind", ONE_HORSE)
    yield Property(
        "A horse never goes beyond its target", t, moves, between(1, "to1", "leg1.target"), bound
    )
    horses = ("horse0.0", "horse0.1", "horse1.0.seen", "horse1.1.seen")
    passes = any_of(*(f"(< from1 {horse} to1)" for horse in horses))
    yield Property("A horse never passes another", t, moves, not_(passes), bound)


def _trophy(book: RuleBook) -> Iterator[Property]:
    track = book.spec["track"]
    t = TrophyStatement(track, track, [0, 1, 2], None).theory
    is_apart = not_(any_of(*(all_of(f"running{h}", equal("to", f"square{h}")) for h in (1, 2))))
    premise = all_of("moves0", f"(< (+ run0 steps) {track})")
    yield Property(
        "A horse on the track never shares a square", t, premise, is_apart, "three players, one lap"
    )


def _stakes(book: RuleBook) -> Iterator[Property]:
    pot = book.spec["pot"]
    t, bound = StakesStatement(book, pot).theory, f"a pot of {pot}"
    adds_up = f"(and (>= then0 0) (>= then1 0) (<= (+ held0 held1) (+ then0 then1) {pot}))"
    yield Property(
        "No token is made, and none goes back to the pot", t, "(>= taker 0)", adds_up, bound
    )
    cheaper = between(0, "owed", "latest")
    yield Property(
        "Folding to the opening stake never costs more than it",
        t,
        "(and folds (= bids 1))",
        cheaper,
    )


def _chaos(book: RuleBook) -> Iterator[Property]:
    statement = ChaosStatement(book, 4)
    for player, (seat, name) in enumerate(
        zip(statement.seats, book.spec["seating"]["4"], strict=True)
    ):
        t = statement.theory(Action(player, "move", (0, 0)))
        in_front = all_of(meets("from", t.mask(seat.threshold)), some("blockers"))
        words = f"From the {name}, a piece moves sideways only in front of a blocked territory"
        yield Property(words, t, "is-sideways", in_front, "moves written with two squares")


_BY_ENGINE: dict[str, Callable[[RuleBook], Iterator[Property]]] = {
    "chaos": _chaos,
    "dada": _dada,
    "draughts": _draughts,
    "halma": _halma,
    "race": _race,
    "stakes": _stakes,
    "trophy": _trophy,
    "wolf": _wolf,
}
