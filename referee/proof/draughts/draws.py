"""The draw rules, as what one ply does to their counts. They see two positions, and no move.

A count is 0 while its conditions do not hold, and otherwise one more than the plies that it has
run. `earlier.N` is the position N plies back, or 0 if that one cannot be repeated.
"""

from functools import lru_cache
from itertools import pairwise

from referee.games.draughts.book import Book, DrawRule, StrongerSide
from referee.games.draughts.state import SIDES
from referee.proof.draughts.jumps import share_slides
from referee.proof.draughts.position import COUNT, count
from referee.proof.smt import (
    BOOL,
    SQUARES,
    Theory,
    all_of,
    and_then,
    any_of,
    bits,
    common,
    compass,
    equal,
    following,
    go,
    if_,
    meets,
    not_,
    or_else,
    some,
    union,
    within,
    without,
)
from referee.rules.geometry import LINES, Naming

POSITION = ("white", "black", "kings", "white-to-move")
_WHITE, _BLACK, _KINGS, _WHITE_IS_NEXT = map(following, POSITION)
_PAIRS = ((_WHITE, _BLACK), (_BLACK, _WHITE))


@lru_cache(maxsize=64)
def draw_theory(book: Book, naming: Naming, memory: int) -> Theory:
    """Builds the theory of one ply, with `memory` earlier positions. Each draw is an ending."""
    t = Theory("QF_BV", f"draws-{memory}-back")
    t.add_board(naming)
    share_slides(t, naming.grid)
    t.comment("The positions before and after the ply. At a set-up, all counts start afresh.")
    for name in (*POSITION, *map(following, POSITION)):
        t.add_variable(name, BOOL if name.endswith("to-move") else SQUARES)
    t.define("is-set-up", BOOL, equal("white-to-move", _WHITE_IS_NEXT))
    t.define("mover", SQUARES, if_("white-to-move", "white", "black"))
    t.define("mover-after", SQUARES, if_("white-to-move", _WHITE, _BLACK))
    t.define("left", SQUARES, without("mover", "mover-after"))
    t.define("arrived", SQUARES, without("mover-after", "mover"))
    captures = not_(if_("white-to-move", equal("black", _BLACK), equal("white", _WHITE)))
    by_man = t.define("by-man", BOOL, not_(within("left", "kings")))
    crowns = all_of(by_man, meets("arrived", _KINGS))
    t.define("resets.material", BOOL, or_else("is-set-up", captures, crowns))
    t.define("resets.progress", BOOL, or_else(by_man, "resets.material"))
    t.define("resets.never", BOOL, "is-set-up")
    t.comment("The plies that a FEN says were counted before the set-up.")
    t.define_next(t.add_state("carried", COUNT), count(0))
    if "repetition" in book.draws:
        _add_repetition(t, book, book.draws["repetition"], memory)
    for rule in book.draws.values():
        if rule.plies is not None:
            _add_count(t, book, naming, rule, rule.plies)
    return t


def _add_repetition(t: Theory, book: Book, rule: DrawRule, memory: int) -> None:
    t.comment("No position comes again after a capture, a crowning, or a man's step forward.")
    sideways = [go(way, "left") for way in LINES[book.traits.lines] if compass(way) in ("e", "w")]
    advances = all_of("by-man", not_(meets("arrived", union(*sideways)))) if sideways else "by-man"
    t.define("forgets", BOOL, or_else(advances, "resets.material"))
    width = 3 * t.width + 2
    sort, none = f"(_ BitVec {width})", bits(0, width)
    turn = if_(_WHITE_IS_NEXT, "#b11", "#b10")
    now = t.define("now", sort, f"(concat {turn} (concat {_KINGS} (concat {_BLACK} {_WHITE})))")
    earlier = [t.add_state(f"earlier.{back}", sort) for back in range(1, memory + 1)]
    t.define_next(earlier[0], now)
    for nearer, further in pairwise(earlier):
        t.define_next(further, if_("forgets", none, nearer))
    t.applies = or_else("forgets", equal(earlier[-1], none))
    again = (if_(equal(position, now), count(1), count(0)) for position in earlier[1::2])
    times = if_("forgets", count(1), f"(bvadd {count(1)} {' '.join(again)})")
    t.define("repetition.value", COUNT, times)
    t.add_ending(rule.id, f"(bvuge repetition.value {count(rule.occurrences or 0)})", None)


def _add_count(t: Theory, book: Book, naming: Naming, rule: DrawRule, plies: int) -> None:
    """Adds the count of one draw rule, and the draw that it gives after so many `plies`."""
    t.comment(f"The count of {rule.id}.")
    counted = t.add_state(f"count.{rule.id}", COUNT)
    was_running = all_of(not_("is-set-up"), not_(equal(counted, count(0))))
    holds = _claim_material(naming, rule)
    if rule.outlasts_material:
        holds = or_else(holds, all_of(was_running, meets(_WHITE, _KINGS), meets(_BLACK, _KINGS)))
    holds = and_then(holds, _claim_placement(t, naming, rule, was_running))
    if rule.unless is not None:
        holds = and_then(equal(following(f"count.{rule.unless}"), count(0)), holds)
    first = f"(bvadd {count(1)} {_write_carried_plies(book, naming, rule)})"
    more = if_(f"resets.{rule.reset}", first, f"(bvadd {counted} {count(1)})")
    after = t.define_next(counted, if_(holds, more, count(0)))
    is_met = f"(bvugt {after} {count(plies)})"
    if rule.own_moves:
        is_stronger = some("(but-first mover-after)")
        is_last_move = all_of(not_("is-set-up"), is_stronger, equal(after, count(plies)))
        is_met = or_else(is_met, is_last_move)
    if rule.unless_capture:
        is_met = and_then(is_met, not_(_is_capture_coming(t, book, rule.id)))
    t.add_ending(rule.id, is_met, None)


def _write_carried_plies(book: Book, naming: Naming, rule: DrawRule) -> str:
    """Returns the term for the plies that a FEN gives this count.

    A FEN has only one number. It goes to the counts of the ending on the board, if any applies, and
    otherwise to the count of king moves.
    """
    if rule.long_diagonal:
        return count(0)
    if rule.reset != "progress":
        return "carried"
    counts = [other for other in book.draws.values() if other.plies and not other.long_diagonal]
    endings = [_claim_material(naming, other) for other in counts if other.reset != "progress"]
    return if_(any_of(*endings), count(0), "carried")


def _claim_material(naming: Naming, rule: DrawRule) -> str:
    """Returns the claim that the pieces after the ply are those which the rule is about."""

    def at_least(number: int, pieces: str) -> str:
        if not 0 < number <= len(naming.grid.places):
            return "false" if number else "true"
        return some("(but-first " * (number - 1) + pieces + ")" * (number - 1))

    def count_between(limits: tuple[int, int], pieces: str) -> str:
        return and_then(not_(at_least(limits[1] + 1, pieces)), at_least(max(1, limits[0]), pieces))

    def against_lone_king(stronger: StrongerSide, side: str, other: str) -> str:
        has_kings = at_least(stronger.kings, common(side, _KINGS))
        is_lone_king = and_then(within(other, _KINGS), count_between((1, 1), other))
        return and_then(is_lone_king, has_kings, count_between(stronger.pieces, side))

    if rule.against_lone_king is not None:
        either = (against_lone_king(rule.against_lone_king, *pair) for pair in _PAIRS)
        return and_then(some(_KINGS), or_else(*either))
    each = rule.each_side
    kings = (at_least(each.kings, common(side, _KINGS)) for side in (_WHITE, _BLACK))
    sizes = (count_between((1, each.pieces), side) for side in (_WHITE, _BLACK))
    return and_then(*kings, *sizes, count_between(rule.total, union(_WHITE, _BLACK)))


def _claim_placement(t: Theory, naming: Naming, rule: DrawRule, was_running: str) -> str:
    """Returns the claim that the pieces stand as the rule asks, as to the long diagonal."""
    if rule.long_diagonal is None:
        return "true"
    diagonal = t.mask(naming.grid.long_diagonal())
    ways = []
    for stronger, lone in _PAIRS:
        holds, is_held = meets(lone, diagonal), meets(stronger, diagonal)
        is_placed = {
            "lone-king": holds,
            "lone-king-alone": all_of(holds, not_(is_held)),
            "stronger-side": any_of(was_running, is_held),
        }[rule.long_diagonal]
        ways.append(all_of(not_(some(f"(but-first {lone})")), is_placed))
    return any_of(*ways)


def _is_capture_coming(t: Theory, book: Book, name: str) -> str:
    """Returns the claim that the mover's lone king can capture, or can only step into a capture."""
    traits = book.traits
    own = t.define(f"{name}.own", SQUARES, if_(_WHITE_IS_NEXT, *map(following, SIDES)))
    enemy = t.define(f"{name}.enemy", SQUARES, without(union(_WHITE, _BLACK), own))

    def reach(king: str, other: str, way: int) -> str:
        free = without("board", other)
        if traits.kings_fly:
            return f"(slide-{compass(way)} {king} {free})"
        return common(go(way, king), free)

    def attacked(king: str) -> str:
        """Returns the squares on which this king would take a piece that stood there alone."""
        lines = LINES[traits.capture_lines]
        return union(*(common(reach(king, king, way), go(way ^ 1, "board")) for way in lines))

    steps = union(*(reach(own, enemy, way) for way in LINES[traits.lines]))
    return any_of(meets(enemy, attacked(own)), within(steps, attacked(enemy)))
