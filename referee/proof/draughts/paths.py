"""The squares that a capture is written with between its ends."""

from collections.abc import Sequence

from attrs import evolve

from referee.proof.draughts.jumps import WAY, Jumps, Piece, way_number
from referee.proof.smt import (
    BOOL,
    SQUARES,
    Theory,
    all_of,
    and_then,
    any_of,
    first_of,
    meets,
    not_,
    or_else,
    path_names,
    some,
    union,
)


def holds_path(
    jumps: Jumps, vias: int, levels: Sequence[str], is_only_route: bool = False
) -> list[str]:
    """For a capture that ends with each of these jumps: does it land on the squares, in order?

    Any square on a king's stretch will do for its landing, unless the written squares are just
    those of a complete capture. If the piece has no other route, that can only be this one.
    """
    near = _passes(jumps.t, "near", vias, [f"{level}.landing" for level in levels[:-1]])
    if not vias or not jumps.lands_anywhere or is_only_route:
        return near
    on = _passes(jumps.t, "on", vias, jumps.true_landings(levels))
    is_loose = not_(_is_whole_capture(jumps, vias))
    return [
        and_then(is_near, or_else(is_on, is_loose)) for is_near, is_on in zip(near, on, strict=True)
    ]


def _passes(t: Theory, name: str, vias: int, landings: Sequence[str]) -> list[str]:
    """For no landing, the first, the first two...: do they hold the written squares, in order?"""
    seen, passes = ["true", *["false"] * vias], ["false" if vias else "true"]
    for number, landing in enumerate(landings, 1):
        for via in range(min(vias, number), 0, -1):
            is_here = and_then(seen[via - 1], meets(f"via{via}", landing))
            seen[via] = t.define(f"{name}.{number}.seen{via}", BOOL, or_else(seen[via], is_here))
        passes.append(seen[vias])
    return passes


def _is_whole_capture(jumps: Jumps, vias: int) -> str:
    """The written squares are the start and every landing of a complete capture."""
    t, traits = jumps.t, jumps.traits
    t.comment("The capture that lands on each written square, and on no other.")
    piece, holds = Piece("from", meets("from", "kings"), "from"), []
    for number, target in enumerate(path_names(vias + 2)[1:], 1):
        level = f"literal.{number}"
        victims = jumps.victims(level, piece)
        landings = jumps.landings(level, piece, victims)
        goes = {way: meets(target, landings[way]) for way in victims}
        for part, sort, values in (
            ("victim", SQUARES, victims),
            ("landing", SQUARES, landings),
            ("way", WAY, {way: way_number(way) for way in victims}),
        ):
            *cases, (_, otherwise) = ((goes[way], values[way]) for way in victims)
            t.result(f"{level}.{part}", sort, first_of(cases, otherwise))
        holds.append(t.result(f"{level}.jumps", BOOL, any_of(*goes.values())))
        on_the_stretch = jumps.after(level, piece)
        piece = evolve(on_the_stretch, at=target)
    if not traits.may_stop_short:
        last = on_the_stretch if traits.king_must_go_on else piece
        holds.append(not_(some(union(*jumps.victims("literal.end", last).values()))))
    return t.result("is-literal", BOOL, all_of(*holds))
