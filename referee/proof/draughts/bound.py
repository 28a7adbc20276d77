"""Shows without a search that no capture outranks the played one, where that is easy to see."""

from attrs import evolve

from referee.proof.draughts.jumps import Jumps, Piece
from referee.proof.smt import (
    BOOL,
    NOWHERE,
    SQUARES,
    and_then,
    compass,
    if_,
    meets,
    not_,
    or_else,
    some,
    union,
)


def is_unbeaten(jumps: Jumps, depth: int) -> str:
    """Enough for that, though not necessary. The played capture has at most `depth` jumps."""
    t, traits = jumps.t, jumps.traits
    if not traits.precedence:
        return "true"
    if traits.crowning == "at-once":
        return "false"  # The bound does not follow a man that is crowned on the way.
    t.comment("A bound on the length of any capture, as if a piece could be jumped twice.")
    men = _might_jump(jumps, "men", Piece("own-men", "false"), depth)
    kings = _might_jump(jumps, "kings", Piece("own-kings", "true"), depth)
    is_longest = "false"
    for n in range(depth, 0, -1):
        is_longest = if_(f"played.{n + 1}.jumps", is_longest, not_(or_else(men[n], kings[n])))
    if traits.precedence == ("count",):
        return is_longest
    # Where no king takes or is taken, only the length of a capture can matter.
    return and_then(not_(or_else("kings-can-capture", meets("enemy", "kings"))), is_longest)


def _might_jump(jumps: Jumps, kind: str, pieces: Piece, depth: int) -> list[str]:
    """For a first jump, a second and so on: false only if none of the pieces can make it."""
    t, traits, are_kings = jumps.t, jumps.traits, pieces.is_king == "true"
    is_lifted = traits.victims_lifted == "at-once"
    turns_back = is_lifted and traits.may_reverse and are_kings
    victims = {way: f"{kind}.victims-{compass(way)}" for way in jumps.ways}
    free, might = "free", [f"{kind}-can-capture"]
    for number in range(1, depth + 1):
        level = f"any-{kind}.{number}"
        # On four lines, a man needs four jumps to come back to the square that it left.
        may_be_back = number > 2 or are_kings or len(jumps.ways) > 4
        left = pieces.at if may_be_back else NOWHERE
        lifted = union(*victims.values()) if is_lifted else NOWHERE
        free = t.define(f"{level}.free", SQUARES, union(free, left, lifted))
        landings = jumps.landings(level, pieces, victims)
        for way in jumps.ways:
            at = union(*(landings[came] for came in landings if turns_back or came != way ^ 1))
            piece = evolve(pieces, at=t.define(f"{level}.at-{compass(way)}", SQUARES, at))
            exposed = jumps.exposed(level, way, piece, free, "enemy")
            victims[way] = t.define(f"{level}.victims-{compass(way)}", SQUARES, exposed)
        can_go_on = and_then(might[-1], some(union(*victims.values())))
        might.append(t.define(f"{level}.might", BOOL, can_go_on))
    return might
