"""A draughts position: what it is made of, when it is won, and what a move makes of it."""

from typing import Final

from referee.games.draughts.book import Book
from referee.games.draughts.state import BLACK, SIDES, WHITE
from referee.proof.draughts.jumps import Jumper, Jumps, is_ahead, share_slides
from referee.proof.smt import (
    BOOL,
    NOWHERE,
    SQUARES,
    Theory,
    all_of,
    any_of,
    at_most_one,
    bits,
    common,
    equal,
    go,
    if_,
    meets,
    not_,
    only_if,
    or_else,
    some,
    union,
    within,
    without,
)
from referee.rules.geometry import LINES, Naming

COUNT: Final = "(_ BitVec 16)"


def count(value: int) -> str:
    """Returns a value as a term of the sort `COUNT`."""
    return bits(value, 16)


def position_theory(book: Book, naming: Naming, title: str) -> Theory:
    """Builds the theory of a position: its variables, whether a move exists, and its endings."""
    t, traits, grid = Theory("QF_BV", title), book.traits, naming.grid
    t.add_board(naming)
    share_slides(t, grid)
    t.comment("The position.")
    for name in ("white", "black", "kings"):
        t.add_state(name, SQUARES)
    t.add_state("white-to-move", BOOL)
    t.define("occupied", SQUARES, union("white", "black"))
    t.require(all_of(not_(meets("white", "black")), within("occupied", "board")))
    t.require(within("kings", "occupied"))
    t.define("own", SQUARES, if_("white-to-move", "white", "black"))
    t.define("enemy", SQUARES, if_("white-to-move", "black", "white"))
    t.define("own-men", SQUARES, without("own", "kings"))
    t.define("own-kings", SQUARES, common("own", "kings"))
    t.define("free", SQUARES, without("board", "occupied"))
    last, first = (t.mask(grid.rank_mask(rank)) for rank in (grid.ranks - 1, 0))
    t.define("far-row", SQUARES, if_("white-to-move", last, first))
    t.define("barred", SQUARES, _define_barred_king(t, traits.king_move_limit))

    t.comment("Whether the mover has a jump, or a step, at all.")
    jumps = Jumps(t, traits)
    men = jumps.define_victims("men", Jumper("own-men", "false")).values()
    kings = jumps.define_victims("kings", Jumper("own-kings", "true")).values()
    t.define("men-can-capture", BOOL, some(union(*men)))
    t.define("kings-can-capture", BOOL, if_(some("own-kings"), some(union(*kings)), "false"))
    t.define_result("can-capture", BOOL, any_of("men-can-capture", "kings-can-capture"))
    t.define("free-kings", SQUARES, without("own-kings", "barred"))
    can_step = (
        meets(go(way, union(only_if(is_ahead(way), "own-men"), "free-kings")), "free")
        for way in LINES[traits.lines]
    )
    t.define("can-move", BOOL, or_else("can-capture", *can_step))
    _add_endings(t, traits.goal)
    return t


def _define_barred_king(t: Theory, limit: int) -> str:
    """Adds the kings' counts, and returns the term for the mover's king that may not step again."""
    if not limit:
        return NOWHERE
    t.comment("The king that each side has been moving, and its quiet moves in a row.")
    spent = []
    for side in SIDES:
        king, moves = (
            t.add_state(f"{side}.busy-king", SQUARES),
            t.add_state(f"{side}.quiet-moves", COUNT),
        )
        t.require(all_of(at_most_one(king), within(king, common(side, "kings"))))
        t.require(equal(some(king), not_(equal(moves, count(0)))))
        spent.append(only_if(f"(bvuge {moves} {count(limit)})", king))
    return only_if(some("own-men"), if_("white-to-move", *spent))


def _add_endings(t: Theory, goal: str) -> None:
    t.comment("How the game is won. Nobody has won on an empty board.")
    if goal == "first-king":
        for side in (WHITE, BLACK):
            t.add_ending("first-king", meets(SIDES[side], "kings"), side)
    is_bare = all_of(not_(some("own")), some("enemy"))
    is_blocked = all_of(some("own"), not_("can-move"))
    for mover, is_to_move in ((WHITE, "white-to-move"), (BLACK, not_("white-to-move"))):
        wins_bare = goal in ("first-without-a-move", "first-without-pieces")
        t.add_ending("no-pieces", all_of(is_to_move, is_bare), mover if wins_bare else 1 - mover)
        wins_blocked = goal == "first-without-a-move"
        t.add_ending(
            "blocked", all_of(is_to_move, is_blocked), mover if wins_blocked else 1 - mover
        )
    has_king = some("kings") if goal == "first-king" else "false"
    t.define("is-over", BOOL, any_of(not_("can-move"), has_king))


def write_next(t: Theory, book: Book, is_crowned: str, keeps_turn: str = "false") -> None:
    """Defines the next position: the piece goes from `from` to `to`, and `taken` are lifted."""
    t.comment("The position after the move.")
    own = t.define("own-after", SQUARES, union(without("own", "from"), "to"))
    enemy = t.define("enemy-after", SQUARES, without("enemy", "taken"))
    t.define_next("white", if_("white-to-move", own, enemy))
    t.define_next("black", if_("white-to-move", enemy, own))
    is_king = any_of(meets("from", "kings"), meets("to", "far-row"), is_crowned)
    t.define_next("kings", union(without("kings", union("from", "taken")), only_if(is_king, "to")))
    t.define_next("white-to-move", if_(keeps_turn, "white-to-move", not_("white-to-move")))
    if not book.traits.king_move_limit:
        return
    is_quiet_king = all_of(meets("from", "kings"), not_(some("taken")))
    for side, moves_now in zip(SIDES, ("white-to-move", not_("white-to-move")), strict=True):
        king, moves = f"{side}.busy-king", f"{side}.quiet-moves"
        busy = if_(moves_now, only_if(is_quiet_king, "to"), without(king, "taken"))
        busy = t.define_next(king, only_if(not_(keeps_turn), busy))
        one_more = if_(equal("from", king), f"(bvadd {moves} {count(1)})", count(1))
        t.define_next(moves, if_(some(busy), if_(moves_now, one_more, moves), count(0)))
