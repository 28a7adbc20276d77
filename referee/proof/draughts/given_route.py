"""The rules for a move along one given route. Nothing is left to choose, so there is no search.

Unless it is steered, the written piece takes the first victim that it can at each jump. That is
enough for most moves: the piece has no other route, and a simple bound shows that no capture
outranks this one.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from attrs import evolve

from referee.games.draughts.book import Book
from referee.proof.draughts.jumps import WAY, Jumper, Jumps, way_number
from referee.proof.draughts.moves import claim_path_fits, move_theory, write_rank, write_rules
from referee.proof.draughts.position import write_next
from referee.proof.smt import (
    BOOL,
    NOWHERE,
    SQUARES,
    Theory,
    all_of,
    and_then,
    common,
    compass,
    equal,
    first_of,
    go,
    if_,
    meets,
    not_,
    only_if,
    or_else,
    some,
    union,
    within,
)
from referee.rules.geometry import Naming

PLAIN_JUMPS: Final = 6
_WAY_BITS: Final = 3


def is_unbeaten(jumps: Jumps, depth: int) -> str:
    """Returns a claim that is sufficient, but not necessary, for no capture to outrank the played.

    The played capture has at most `depth` jumps.
    """
    t, traits = jumps.t, jumps.traits
    if not traits.precedence:
        return "true"
    if traits.crowning == "at-once":
        return "false"  # The bound does not follow a man that is crowned on the way.
    t.comment("A bound on the length of any capture, as if a piece could be jumped twice.")
    men = _might_jump(jumps, "men", Jumper("own-men", "false"), depth)
    kings = _might_jump(jumps, "kings", Jumper("own-kings", "true"), depth)
    is_longest = "false"
    for n in range(depth, 0, -1):
        is_longest = if_(f"played.{n + 1}.jumps", is_longest, not_(or_else(men[n], kings[n])))
    if traits.precedence == ("count",):
        return is_longest
    # Where no king takes or is taken, only the length of a capture can matter.
    return and_then(not_(or_else("kings-can-capture", meets("enemy", "kings"))), is_longest)


def _might_jump(jumps: Jumps, kind: str, pieces: Jumper, depth: int) -> list[str]:
    """Returns a claim for each jump in turn, which is false only if no piece can make it."""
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
        landings = jumps.define_landings(level, pieces, victims)
        for way in jumps.ways:
            at = union(*(landings[came] for came in landings if turns_back or came != way ^ 1))
            piece = evolve(pieces, at=t.define(f"{level}.at-{compass(way)}", SQUARES, at))
            exposed = jumps.find_exposed(level, way, piece, free, "enemy")
            victims[way] = t.define(f"{level}.victims-{compass(way)}", SQUARES, exposed)
        can_go_on = and_then(might[-1], some(union(*victims.values())))
        might.append(t.define(f"{level}.might", BOOL, can_go_on))
    return might


@lru_cache(maxsize=256)
def step_theory(book: Book, naming: Naming) -> Theory:
    """Builds the theory for a move that is written as a step, and can be made as one."""
    t = move_theory(book, naming, "step", 0)
    t.applies = t.define("is-step", BOOL, all_of("fits-step", not_(meets("from", "barred"))))
    t.define("is-capture", BOOL, "false")
    t.define("taken", SQUARES, NOWHERE)
    write_next(t, book, "false")
    write_rules(t, book.traits, "true", "true")
    return t


@lru_cache(maxsize=256)
def plain_theory(book: Book, naming: Naming, vias: int) -> Theory:
    """Builds the theory for a piece with one route, where a bound shows that none is better."""
    t = move_theory(book, naming, "plain-move", vias)
    jumps = Jumps(t, book.traits)
    is_judged = _define_route(jumps, book, vias, PLAIN_JUMPS, is_steered=False)
    is_forced = (
        if_(f"{level}.jumps", f"{level}.is-only", "true") for level in name_levels(PLAIN_JUMPS)
    )
    is_best = if_("is-whole", is_unbeaten(jumps, PLAIN_JUMPS), "true")
    is_plain = if_("played.1.jumps", and_then(*is_forced, is_judged, is_best), "true")
    t.applies = t.define("is-plain", BOOL, is_plain)
    write_rules(t, book.traits, "is-whole", "true")
    t.hints.append(t.define("capturers", SQUARES, _find_capturers(jumps)))
    return t


@lru_cache(maxsize=256)
def steered_theory(book: Book, naming: Naming, vias: int, depth: int) -> Theory:
    """Builds the theory for a piece that follows the variable `route`, then takes what comes first.

    `best-rank` must be given the rank of the position's best capture.
    """
    t = move_theory(book, naming, "steered-move", vias)
    jumps = Jumps(t, book.traits)
    t.add_variable("route", f"(_ BitVec {depth * (t.width + _WAY_BITS)})")
    is_judged = _define_route(jumps, book, vias, depth, is_steered=True)
    t.applies = t.define("is-plain", BOOL, is_judged)
    t.define("capturers", SQUARES, _find_capturers(jumps))
    rank = write_rank(t, book.traits, "played", name_levels(depth))
    best_rank = t.add_rival("best-rank", t.sorts[rank])
    write_rules(t, book.traits, "is-whole", f"(bvuge {rank} {best_rank})")
    return t


def name_levels(depth: int) -> list[str]:
    return [f"played.{number}" for number in range(1, depth + 1)]


def encode_route(theory: Theory, jumps: Sequence[tuple[int, int]]) -> int:
    """Returns the value of `route` for these victims and directions."""
    size = theory.width + _WAY_BITS
    return sum((victim << _WAY_BITS | way) << size * at for at, (victim, way) in enumerate(jumps))


def _define_route(jumps: Jumps, book: Book, vias: int, depth: int, is_steered: bool) -> str:
    """Defines what the written move is along the route. Returns the claim that this decides it."""
    t, traits, levels = jumps.t, jumps.traits, name_levels(depth)
    t.comment("The jumps of the written piece.")
    t.define("played.0.jumps", BOOL, and_then("can-capture", meets("from", "own")))
    piece = Jumper("from", t.define("played.by-king", BOOL, meets("from", "kings")), "from")
    for number in range(1, depth + 1):
        piece = _define_jump(jumps, number, piece, is_steered)
    goes_on = some(union(*jumps.define_victims("played.beyond", piece).values()))
    beyond = t.define(f"played.{depth + 1}.jumps", BOOL, and_then(f"{levels[-1]}.jumps", goes_on))
    t.define("is-too-long", BOOL, beyond)

    t.comment("Whether the written move is all of that capture, or stops part of the way.")
    passes = claim_path_fits(jumps, vias, levels, is_only_route=not is_steered, may_be_part=True)
    is_whole = is_part = "false"
    for at, level in reversed(list(enumerate(levels))):
        ends_here = and_then(f"{level}.jumps", meets("to", f"{level}.landing"), passes[at])
        fits, goes_on = t.define(f"{level}.fits", BOOL, ends_here), f"played.{at + 2}.jumps"
        is_whole = if_(goes_on, is_whole, fits)
        is_part = and_then(goes_on, or_else(fits, is_part))
    t.define("is-whole", BOOL, is_whole)
    t.define("is-part", BOOL, is_part)
    t.define("is-capture", BOOL, and_then("played.1.jumps", or_else("is-whole", "is-part")))
    t.define("is-step", BOOL, and_then(not_("is-capture"), "fits-step"))
    t.define("taken", SQUARES, only_if("is-capture", piece.taken))
    write_next(t, book, and_then("is-capture", piece.is_king))
    may_stop = traits.may_stop_short or not traits.king_must_go_on
    has_two_meanings = "false" if traits.capture_required else all_of("is-capture", "fits-step")
    return and_then(
        not_("is-too-long"), not_("is-part") if may_stop else "true", not_(has_two_meanings)
    )


def _define_jump(jumps: Jumps, number: int, piece: Jumper, is_steered: bool) -> Jumper:
    """Defines the written piece's jump with this number, and returns the piece after it."""
    t, name = jumps.t, f"played.{number}"
    victims = jumps.define_victims(name, piece)
    every = t.define(f"{name}.victims", SQUARES, union(*victims.values()))
    does = t.define(f"{name}.jumps", BOOL, and_then(f"played.{number - 1}.jumps", some(every)))
    victim, chosen = f"{name}.victim", f"{name}.way"
    taken = f"(bvxor {every} (but-first {every}))"
    way = first_of(((meets(victim, victims[w]), way_number(w)) for w in victims), way_number(0))
    if is_steered:
        low = (number - 1) * (t.width + _WAY_BITS)
        pick = f"((_ extract {low + _WAY_BITS + t.width - 1} {low + _WAY_BITS}) route)"
        taken = if_(some(pick), pick, taken)
        way = if_(some(pick), f"((_ extract {low + _WAY_BITS - 1} {low}) route)", way)
    t.define(victim, SQUARES, only_if(does, taken))
    t.define(chosen, WAY, if_(does, way, way_number(0)))
    goes = {w: equal(chosen, way_number(w)) for w in victims}
    if is_steered:
        is_open = within(victim, first_of(((goes[w], victims[w]) for w in goes), NOWHERE))
        t.require(if_(does, is_open, "true"))
        for w in victims:
            t.define(f"{name}.open-{compass(w)}", SQUARES, only_if(does, victims[w]))
    is_only = (equal(victims[w], only_if(goes[w], victim)) for w in victims)
    t.define(f"{name}.is-only", BOOL, all_of(*is_only))
    landings = jumps.define_landings(name, piece, dict.fromkeys(victims, victim))
    landing = first_of(((goes[w], landings[w]) for w in goes), NOWHERE)
    t.define(f"{name}.landing", SQUARES, only_if(does, landing))
    return jumps.advance_piece(name, piece)


def _find_capturers(jumps: Jumps) -> str:
    """Returns the pieces that have a jump, found by going back from the victims."""
    found: dict[str, list[str]] = {"men": [], "kings": []}
    for kind, pieces in found.items():
        for way in jumps.ways:
            victims = f"{kind}.victims-{compass(way)}"
            if kind == "kings" and jumps.traits.kings_fly:
                victims = union(victims, f"(slide-{compass(way ^ 1)} {victims} free)")
            pieces.append(go(way ^ 1, victims))
    by_kings = only_if("kings-can-capture", common("own-kings", union(*found["kings"])))
    return only_if("can-capture", union(common("own-men", union(*found["men"])), by_kings))
