"""The rules of a move, once a theory has said how it can be read as a capture."""

from collections.abc import Sequence

from referee.games.draughts.book import Book, Traits
from referee.proof.draughts.jumps import is_ahead, slide
from referee.proof.draughts.position import count, position_theory
from referee.proof.smt import (
    BOOL,
    SQUARES,
    Theory,
    all_of,
    and_then,
    common,
    compass,
    go,
    if_,
    implies,
    meets,
    not_,
    only_if,
    or_else,
    path_names,
    union,
)
from referee.rules.geometry import LINES, Naming


def move_theory(book: Book, naming: Naming, title: str, vias: int) -> Theory:
    """A position, and a move that is written with `vias` squares between its ends."""
    t = position_theory(book, naming, title if not vias else f"{title}-via{vias}")
    t.comment("The written move. A bare x says no more than that it is a capture.")
    for name in path_names(vias + 2):
        t.one_square(name)
    t.variable("is-bare", BOOL)
    ways, flies = LINES[book.traits.lines], "true" if book.traits.kings_fly else "false"
    by_man = (only_if(is_ahead(way), go(way, "from")) for way in ways)
    by_king = [slide(t, f"king-{compass(way)}", way, "from", "free", flies) for way in ways]
    reach = if_(meets("from", "kings"), union(*by_king), common(union(*by_man), "free"))
    t.define("reach", SQUARES, only_if(meets("from", "own"), reach))
    t.define("fits-step", BOOL, "false" if vias else all_of(not_("is-bare"), meets("to", "reach")))
    return t


def write_rules(t: Theory, is_complete: str, is_unbeaten: str) -> None:
    """In terms of `is-step` and `is-capture`, which the move may be one of."""
    t.comment("The rules.")
    t.rule("game-over", not_("is-over"))
    t.rule("wrong-turn", not_(meets("from", "enemy")))
    t.rule("no-piece", not_(meets("from", "free")))
    t.rule("capture-incomplete", if_("is-capture", is_complete, "true"))
    t.rule("capture-majority", if_(and_then("is-capture", is_complete), is_unbeaten, "true"))
    t.rule("capture-required", implies("is-step", not_("can-capture")))
    t.rule("king-move-limit", implies("is-step", not_(meets("from", "barred"))))
    t.rule("illegal-move", or_else("is-step", "is-capture"))


def write_rank(t: Theory, traits: Traits, chain: str, levels: Sequence[str]) -> str:
    """The criteria of precedence as the digits of one number, the weightiest first."""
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
    return t.result(f"{chain}.rank", f"(_ BitVec {width})", rank)
