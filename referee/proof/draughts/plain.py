"""The rules for a move that needs no search, which most do: nothing in them is left to choose.

The written piece takes the first victim that it can, again and again. The theory applies if the
piece never has another, and if it is plain that no capture outranks this one.
"""

from functools import lru_cache
from typing import Final

from attrs import evolve

from referee.games.draughts.book import Book
from referee.proof.draughts.jumps import WAY, Jumps, Piece, way_number
from referee.proof.draughts.moves import move_theory, write_passes, write_rules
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
)
from referee.rules.geometry import Naming

PLAIN_JUMPS: Final = 6
_NUMBERS: Final = range(1, PLAIN_JUMPS + 1)


@lru_cache(maxsize=256)
def plain_theory(book: Book, naming: Naming, vias: int) -> Theory:
    t, traits = move_theory(book, naming, "plain-move", vias), book.traits
    jumps = Jumps(t, traits)
    t.comment("The jumps of the written piece.")
    t.define("played.0.jumps", BOOL, and_then("can-capture", meets("from", "own")))
    piece = Piece("from", t.define("by-king", BOOL, meets("from", "kings")), "from")
    for number in _NUMBERS:
        piece = _first_jump(jumps, number, piece)
    beyond = f"played.{PLAIN_JUMPS + 1}"
    goes_on = some(union(*jumps.victims(beyond, piece).values()))
    t.define(f"{beyond}.jumps", BOOL, and_then(f"played.{PLAIN_JUMPS}.jumps", goes_on))
    _unbeaten(jumps)
    t.define("capturers", SQUARES, _capturers(jumps))

    t.comment("Whether the written move is all of that capture, or stops part of the way.")
    passes = write_passes(t, "played", vias, [f"played.{n}.landing" for n in _NUMBERS])
    is_whole = is_part = is_forced = "false"
    for n in reversed(_NUMBERS):
        fits = and_then(meets("to", f"played.{n}.landing"), passes[n - 1])
        goes_on = f"played.{n + 1}.jumps"
        is_whole = if_(goes_on, is_whole, t.define(f"played.{n}.fits", BOOL, fits))
        is_part = and_then(goes_on, or_else(f"played.{n}.fits", is_part))
        is_forced = and_then(f"played.{n}.is-only", if_(goes_on, is_forced, "true"))
    t.define("is-whole", BOOL, and_then("played.1.jumps", is_whole))
    t.define("is-part", BOOL, is_part)
    t.define("is-capture", BOOL, and_then("played.1.jumps", or_else("is-whole", "is-part")))
    t.define("is-step", BOOL, and_then(not_("is-capture"), "fits-step"))
    t.define("taken", SQUARES, only_if("is-capture", piece.taken))

    may_stop = traits.may_stop_short or not traits.king_must_go_on
    is_plain = and_then(
        is_forced, not_("is-part") if may_stop else "true", if_("is-whole", "is-unbeaten", "true")
    )
    t.applies = t.define("is-plain", BOOL, if_("played.1.jumps", is_plain, "true"))
    write_rules(t, "is-whole", "true")
    write_next(t, book, and_then("is-capture", piece.is_king))
    return t


def _first_jump(jumps: Jumps, number: int, piece: Piece) -> Piece:
    t, name = jumps.t, f"played.{number}"
    victims = jumps.victims(name, piece)
    every = t.define(f"{name}.victims", SQUARES, union(*victims.values()))
    does = t.define(f"{name}.jumps", BOOL, and_then(f"played.{number - 1}.jumps", some(every)))
    first = f"(bvxor {every} (but-first {every}))"
    victim = t.define(f"{name}.victim", SQUARES, only_if(does, first))
    ways = ((meets(victim, victims[way]), way_number(way)) for way in victims)
    chosen = t.define(f"{name}.way", WAY, first_of(ways, way_number(0)))
    goes = {way: equal(chosen, way_number(way)) for way in victims}
    is_only = (equal(victims[way], only_if(goes[way], victim)) for way in victims)
    t.define(f"{name}.is-only", BOOL, all_of(*is_only))
    landings = jumps.landings(name, piece, dict.fromkeys(victims, victim))
    t.define(f"{name}.landing", SQUARES, first_of(((goes[w], landings[w]) for w in goes), NOWHERE))
    return jumps.after(name, piece)


def _capturers(jumps: Jumps) -> str:
    """The pieces that have a jump, found by going back from the victims."""
    found: dict[str, list[str]] = {"men": [], "kings": []}
    for kind, pieces in found.items():
        for way in jumps.ways:
            victims = f"{kind}.victims-{compass(way)}"
            if kind == "kings" and jumps.traits.kings_fly:
                victims = union(victims, f"(slide-{compass(way ^ 1)} {victims} free)")
            pieces.append(go(way ^ 1, victims))
    by_kings = only_if("kings-can-capture", common("own-kings", union(*found["kings"])))
    return union(common("own-men", union(*found["men"])), by_kings)


def _unbeaten(jumps: Jumps) -> None:
    """Defines `is-unbeaten`: enough, though not necessary, for no capture to outrank the played."""
    t, traits = jumps.t, jumps.traits
    if not traits.precedence:
        t.define("is-unbeaten", BOOL, not_(f"played.{PLAIN_JUMPS + 1}.jumps"))
        return
    t.comment("A bound on the length of any capture, as if a piece could be jumped twice.")
    men = _might_jump(jumps, "any-man", Piece("own-men", "false"), "men-can-capture")
    kings = _might_jump(jumps, "any-king", Piece("own-kings", "true"), "kings-can-capture")
    is_longest = "false"
    for n in reversed(_NUMBERS):
        is_longest = if_(f"played.{n + 1}.jumps", is_longest, not_(or_else(men[n], kings[n])))
    goes_by_length = "true"
    if traits.precedence != ("count",):
        goes_by_length = not_(or_else("kings-can-capture", meets("enemy", "kings")))
    if traits.crowning == "at-once":
        goes_by_length = "false"  # The bound does not follow a man that is crowned on the way.
    t.define("is-unbeaten", BOOL, and_then(goes_by_length, is_longest))


def _might_jump(jumps: Jumps, name: str, pieces: Piece, can_capture: str) -> list[str]:
    """For a first jump, a second and so on: false only if none of the pieces can make it."""
    t, traits = jumps.t, jumps.traits
    is_lifted = traits.victims_lifted == "at-once"
    turns_back = is_lifted and traits.may_reverse and pieces.is_king == "true"
    victims = {
        w: f"{'kings' if pieces.is_king == 'true' else 'men'}.victims-{compass(w)}"
        for w in jumps.ways
    }
    # A piece may come back to the square that it left, after four jumps or by turning back.
    open_squares, might = "free", [can_capture]
    for number in _NUMBERS:
        level = f"{name}.{number}"
        left = (
            pieces.at if number > 2 or pieces.is_king == "true" or len(jumps.ways) > 4 else NOWHERE
        )
        lifted = union(*victims.values()) if is_lifted else NOWHERE
        open_squares = t.define(f"{level}.free", SQUARES, union(open_squares, left, lifted))
        landings = jumps.landings(level, pieces, victims)
        for way in jumps.ways:
            at = union(*(landings[came] for came in landings if turns_back or came != way ^ 1))
            piece = evolve(pieces, at=t.define(f"{level}.at-{compass(way)}", SQUARES, at))
            exposed = jumps.exposed(level, way, piece, open_squares, "enemy")
            victims[way] = t.define(f"{level}.victims-{compass(way)}", SQUARES, exposed)
        might.append(
            t.define(f"{level}.might", BOOL, and_then(might[-1], some(union(*victims.values()))))
        )
    return might
