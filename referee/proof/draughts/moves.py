"""The rules of a move that `given_route.py` and `chains.py` share.

Each module says in its own way which capture the written move is. A via is a square that is
written between the first and the last, and a level is the name of one jump.

Three squares or more are a path, or else Hub's form: the start, the end, and then the victims.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from attrs import evolve

from referee.games.draughts.book import Book, Traits
from referee.proof.draughts.jumps import WAY, Jumper, Jumps, is_ahead, slide, way_number
from referee.proof.draughts.position import count, position_theory, write_next
from referee.proof.smt import (
    BOOL,
    SQUARES,
    Theory,
    all_of,
    and_then,
    any_of,
    common,
    compass,
    equal,
    first_of,
    go,
    if_,
    implies,
    meets,
    not_,
    only_if,
    or_else,
    path_names,
    some,
    union,
)
from referee.rules.geometry import DIRECTIONS, LINES, Naming


def name_written_squares(vias: int) -> list[str]:
    """Returns the variables for a move's squares. With vias, the theory works out which is `to`."""
    return [*path_names(vias + 2)[:-1], "last" if vias else "to"]


def move_theory(book: Book, naming: Naming, title: str, vias: int, is_path: bool = False) -> Theory:
    """Builds the theory of a position and a move with `vias` vias.

    `is_path` rules out Hub's form.
    """
    t = position_theory(book, naming, title if not vias else f"{title}-via{vias}")
    t.comment("The written move. A bare x says no more than that it is a capture.")
    for name in name_written_squares(vias):
        t.add_square(name)
    if vias and is_path:
        t.define("to", SQUARES, "last")
    elif vias:
        _write_form(t, book.traits, vias)
    t.add_variable("is-bare", BOOL)
    ways, flies = LINES[book.traits.lines], "true" if book.traits.kings_fly else "false"
    by_man = (only_if(is_ahead(way), go(way, "from")) for way in ways)
    by_king = [slide(t, f"king-{compass(way)}", way, "from", "free", flies) for way in ways]
    reach = if_(meets("from", "kings"), union(*by_king), common(union(*by_man), "free"))
    t.define("reach", SQUARES, only_if(meets("from", "own"), reach))
    t.define("fits-step", BOOL, "false" if vias else all_of(not_("is-bare"), meets("to", "reach")))
    return t


def _write_form(t: Theory, traits: Traits, vias: int) -> None:
    t.comment("The squares are a path, or Hub's form: the start, the end, and the pieces taken.")
    listed = t.define("listed", SQUARES, union(*name_written_squares(vias)[2:]))
    if traits.victims_lifted == "at-once":
        t.comment("A path may land where a victim stood, so either reading is open.")
        t.add_variable("lists-victims", BOOL)
    else:
        t.define("lists-victims", BOOL, meets(listed, "enemy"))
    t.define("to", SQUARES, if_("lists-victims", "via1", "last"))


def write_rules(t: Theory, traits: Traits, is_complete: str, is_unbeaten: str) -> None:
    """Adds the rules of a draughts move to a theory that defines `is-step` and `is-capture`."""
    t.comment("The rules.")
    t.add_rule("game-over", not_("is-over"))
    t.add_rule("wrong-turn", not_(meets("from", "enemy")))
    t.add_rule("no-piece", not_(meets("from", "free")))
    t.add_rule("capture-incomplete", if_("is-capture", is_complete, "true"))
    t.add_rule("capture-majority", if_(and_then("is-capture", is_complete), is_unbeaten, "true"))
    must_capture = "can-capture" if traits.capture_required else "false"
    t.add_rule("capture-required", implies("is-step", not_(must_capture)))
    t.add_rule("king-move-limit", implies("is-step", not_(meets("from", "barred"))))
    t.add_rule("illegal-move", or_else("is-step", "is-capture"))


def write_rank(t: Theory, traits: Traits, chain: str, levels: Sequence[str]) -> str:
    """Defines a capture's rank: the criteria of precedence as the digits of one number."""
    jumps = [f"{level}.jumps" for level in levels]
    kings = [meets(f"{level}.victim", "kings") for level in levels]

    def total(man: int, king: int) -> list[tuple[str, int]]:
        worths = (
            if_(jump, if_(is_king, count(king), count(man)), count(0))
            for jump, is_king in zip(jumps, kings, strict=True)
        )
        return [(f"(bvadd {' '.join(worths)})", 16)]

    def flags(claims: list[str]) -> list[tuple[str, int]]:
        return [(if_(claim, "#b1", "#b0"), 1) for claim in claims]

    digits = {
        "count": flags(jumps),
        "by-king": flags([f"{chain}.by-king"]),
        "kings": total(0, 1),
        "kings-first": flags(kings),
        "value": total(traits.man_value, traits.king_value),
    }
    rank, width = "#b0", 1
    for criterion in traits.precedence:
        for digit, size in digits[criterion]:
            rank, width = f"(concat {rank} {digit})", width + size
    return t.define_result(f"{chain}.rank", f"(_ BitVec {width})", rank)


def claim_path_fits(
    jumps: Jumps,
    vias: int,
    levels: Sequence[str],
    is_only_route: bool = False,
    may_be_part: bool = False,
) -> list[str]:
    """Returns, for each jump, the claim that a capture which ends there fits the written vias.

    With `may_be_part`, the `levels` follow a route that may go on beyond the written move.
    """
    on_path = _claim_vias_landed(jumps, vias, levels, is_only_route)
    if not vias:
        return on_path
    # Hub's form lists as many victims as it has vias, so only that level can fit.
    takes_listed = ["false"] * len(levels)
    if vias <= len(levels):
        last = levels[vias - 1] if may_be_part else levels[-1]
        takes_listed[vias - 1] = equal(f"{last}.taken", "listed")
    return [if_("lists-victims", *claims) for claims in zip(takes_listed, on_path, strict=True)]


def _claim_vias_landed(
    jumps: Jumps, vias: int, levels: Sequence[str], is_only_route: bool
) -> list[str]:
    """Returns, for each jump, the claim that a capture which ends there lands on the vias in order.

    A flying king's landing may be written as any free square on its line beyond the victim, unless
    the squares spell out a complete capture. `is_only_route` skips that exception, since there is
    then no other capture to mean.
    """
    near = _claim_vias_passed(jumps.t, "near", vias, [f"{level}.landing" for level in levels[:-1]])
    if not vias or not jumps.lands_anywhere or is_only_route:
        return near
    on = _claim_vias_passed(jumps.t, "on", vias, jumps.find_onward_landings(levels))
    is_loose = not_(_is_whole_capture(jumps, vias))
    return [
        and_then(is_near, or_else(is_on, is_loose)) for is_near, is_on in zip(near, on, strict=True)
    ]


def _claim_vias_passed(t: Theory, name: str, vias: int, landings: Sequence[str]) -> list[str]:
    """Returns, for each prefix of `landings` from the empty one, the claim that it has the vias."""
    seen, passes = ["true", *["false"] * vias], ["false" if vias else "true"]
    for number, landing in enumerate(landings, 1):
        for via in range(min(vias, number), 0, -1):
            is_here = and_then(seen[via - 1], meets(f"via{via}", landing))
            seen[via] = t.define(f"{name}.{number}.seen{via}", BOOL, or_else(seen[via], is_here))
        passes.append(seen[vias])
    return passes


def _is_whole_capture(jumps: Jumps, vias: int) -> str:
    """Returns the claim that the written squares are a whole capture's start and landings."""
    t, traits = jumps.t, jumps.traits
    t.comment("The capture that lands on each written square, and on no other.")
    piece, holds = Jumper("from", meets("from", "kings"), "from"), []
    for number, target in enumerate(path_names(vias + 2)[1:], 1):
        level = f"literal.{number}"
        victims = jumps.define_victims(level, piece)
        landings = jumps.define_landings(level, piece, victims)
        goes = {way: meets(target, landings[way]) for way in victims}
        for part, sort, values in (
            ("victim", SQUARES, victims),
            ("landing", SQUARES, landings),
            ("way", WAY, {way: way_number(way) for way in victims}),
        ):
            *cases, (_, otherwise) = ((goes[way], values[way]) for way in victims)
            t.define_result(f"{level}.{part}", sort, first_of(cases, otherwise))
        holds.append(t.define_result(f"{level}.jumps", BOOL, any_of(*goes.values())))
        on_the_stretch = jumps.advance_piece(level, piece)
        piece = evolve(on_the_stretch, at=target)
    if not traits.may_stop_short:
        last = on_the_stretch if traits.king_must_go_on else piece
        holds.append(not_(some(union(*jumps.define_victims("literal.end", last).values()))))
    return t.define_result("is-literal", BOOL, all_of(*holds))


@lru_cache(maxsize=64)
def by_hand_theory(book: Book, naming: Naming, vias: int) -> Theory:
    """Builds the theory of an illegal move that stands: the piece is put on its last square.

    If the variable `lifts` is true, the enemy pieces between the written squares are taken.
    """
    t = move_theory(book, naming, "move-by-hand", vias, is_path=True)
    between = (
        common(f"(slide-{compass(way)} {start} board)", f"(slide-{compass(way ^ 1)} {end} board)")
        for start, end in pairwise(path_names(vias + 2))
        for way in range(len(DIRECTIONS))
    )
    lifts = t.add_variable("lifts", BOOL)
    t.define("taken", SQUARES, only_if(lifts, common(union(*between), "enemy")))
    t.add_rule("illegal-move", all_of(meets("from", "own"), meets("to", "free")))
    write_next(t, book, "false", t.add_variable("keeps-turn", BOOL))
    return t
