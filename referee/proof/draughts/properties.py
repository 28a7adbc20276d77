"""Claims about a draughts variant, for `referee verify` to prove.

Those about precedence, crowning and lifting restate the book's traits in other terms than the
theory does: as sets of squares taken, where it has a chain and a rank.
"""

from collections.abc import Iterator
from typing import Final

from referee.games.draughts.book import Book, Traits
from referee.proof.draughts.chains import chain_theory
from referee.proof.draughts.position import count
from referee.proof.smt import (
    Theory,
    all_of,
    any_of,
    equal,
    if_,
    meets,
    not_,
    some,
    union,
    within,
)
from referee.proof.solver import Solver
from referee.proof.statement import Property, claim_not_backward, read_square
from referee.rules.geometry import Naming

_JUMPS: Final = 4
_FEW_JUMPS: Final = 3
_BOUND: Final = f"captures of up to {_JUMPS} jumps"
_SHORT_BOUND: Final = f"captures of up to {_FEW_JUMPS} jumps"


def properties(book: Book) -> Iterator[Property]:
    naming = book.board.naming()
    t, short = chain_theory(book, naming, _JUMPS), chain_theory(book, naming, _FEW_JUMPS)
    yield _state_duty(short, book.traits)
    yield from _state_common_properties(t, short, naming)
    yield from _state_precedence(short, book.traits)
    yield from _state_crowning(short, book.traits)
    yield _state_lifting(t, book.traits)
    yield from _state_captors(short, book.traits)
    if book.traits.king_move_limit:
        yield from _state_king_limit(short, book.traits.king_move_limit)


def _state_duty(t: Theory, traits: Traits) -> Property:
    if traits.capture_required:
        words = "No quiet move is legal while a capture exists"
        return Property(words, t, "rival.is-chain", not_("is-step"))
    # It would be vacuous if the capture ruled the quiet move out.
    words = "A quiet move may be played while a capture exists"
    return Property(words, t, all_of("rival.is-chain", "is-step"), not_(some("taken")))


def _state_common_properties(t: Theory, short: Theory, naming: Naming) -> Iterator[Property]:
    forward = if_(
        "white-to-move", claim_not_backward(t, naming, True), claim_not_backward(t, naming, False)
    )
    by_man = all_of("is-step", meets("from", "own-men"))
    yield Property("A man never steps backward", short, by_man, forward)
    is_sound = all_of(
        not_(meets("next.white", "next.black")),
        within("next.kings", union("next.white", "next.black")),
    )
    yield Property("No move puts two pieces on one square", t, t.applies, is_sound, _BOUND)
    victims = _name_victims("played", _JUMPS)
    differ = (not_(meets(a, b)) for at, a in enumerate(victims) for b in victims[:at])
    words = "A capture takes only enemy pieces, and none twice"
    yield Property(words, t, "played.2.jumps", all_of(within("taken", "enemy"), *differ), _BOUND)

    def write_round_trip(solver: Solver) -> str:
        white, black, kings = map(solver.value, ("white", "black", "kings"))
        square = read_square(naming, solver, "from")
        fen = f"W:W{_write_pieces(naming, white, kings)}:B{_write_pieces(naming, black, kings)}"
        return f'[FEN "{fen}"]\n\n1. {square}x{square} *'

    # One piece that takes all the others cannot be outranked.
    takes_all = all_of(equal("own", "from"), equal("taken", "enemy"), within("kings", "own"))
    premise = all_of("white-to-move", "is-capture", takes_all, not_(meets("own-men", "far-row")))
    words = "A capture never ends where it began"
    yield Property(words, t, premise, not_(equal("from", "to")), _BOUND, write_round_trip)


def _state_precedence(t: Theory, traits: Traits) -> Iterator[Property]:
    """Yields, for each criterion, the property that it decides when the earlier criteria tie."""

    def worth(chain: str, man: int, king: int) -> str:
        each = (
            if_(some(victim), if_(within(victim, "kings"), count(king), count(man)), count(0))
            for victim in _name_victims(chain, _FEW_JUMPS)
        )
        return f"(bvadd {' '.join(each)})"

    def lateness(chain: str) -> str:
        """Returns a number that is lower the sooner the capture takes kings."""
        men = (
            if_(meets(victim, "kings"), count(0), count(2 ** (_FEW_JUMPS - place)))
            for place, victim in enumerate(_name_victims(chain, _FEW_JUMPS))
        )
        return f"(bvadd {' '.join(men)})"

    def scores(chain: str, start: str) -> dict[str, str]:
        return {
            "count": worth(chain, 1, 1),
            "value": worth(chain, traits.man_value, traits.king_value),
            "kings": worth(chain, 0, 1),
            "by-king": if_(within(start, "kings"), count(1), count(0)),
            "kings-first": f"(bvnot {lateness(chain)})",
        }

    words = {
        "count": "takes fewer pieces than another",
        "value": "takes less value than another",
        "kings": "takes fewer kings than another",
        "by-king": "is made by a man where a king has one",
        "kings-first": "meets a king later than another",
    }
    played, rival = scores("played", "from"), scores("rival", "rival.start")
    level = ["is-capture", "rival.is-capture", t.applies]
    for place, criterion in enumerate(traits.precedence):
        before = f", if they are level on {', '.join(traits.precedence[:place])}" if place else ""
        yield Property(
            f"No legal capture {words[criterion]}{before}",
            t,
            all_of(*level, not_(equal(played[criterion], rival[criterion]))),
            f"(bvugt {played[criterion]} {rival[criterion]})",
            _SHORT_BOUND,
        )
        level.append(equal(played[criterion], rival[criterion]))
    if not {"count", "value"} & set(traits.precedence):
        # It would be vacuous if the longer capture ruled the shorter out.
        is_shorter = all_of(*level, "rival.2.jumps", not_("played.2.jumps"))
        claim = equal("taken", "played.1.victim")
        yield Property(
            "One piece may be taken where two could be", t, is_shorter, claim, _SHORT_BOUND
        )


def _state_crowning(t: Theory, traits: Traits) -> Iterator[Property]:
    by_man = all_of(meets("from", "own-men"), t.applies)
    is_king, ends_far = meets("to", "next.kings"), meets("to", "far-row")
    yield Property("A man that ends on the far row is a king", t, all_of(by_man, ends_far), is_king)
    touches = meets(union(*(f"played.{n}.landing" for n in range(1, _FEW_JUMPS + 1))), "far-row")
    words = "A man that never reaches the far row stays a man"
    yield Property(
        words, t, all_of(by_man, not_(any_of(touches, ends_far))), not_(is_king), _SHORT_BOUND
    )
    reaches = all_of(by_man, meets("played.1.landing", "far-row"))
    passes = all_of(reaches, "played.2.jumps", not_(ends_far))
    if traits.crowning == "ends-move":
        words = "A man that reaches the far row jumps no further"
        yield Property(words, t, reaches, not_("played.2.jumps"), _SHORT_BOUND)
    elif traits.crowning == "at-once":
        words = "A man that passes the far row in a capture ends as a king"
        yield Property(words, t, passes, is_king, _SHORT_BOUND)
    elif traits.men_capture_backward:
        words = "A man that only passes the far row in a capture stays a man"
        yield Property(words, t, passes, not_(is_king), _SHORT_BOUND)


def _state_lifting(t: Theory, traits: Traits) -> Property:
    lands_on_victim = meets(union(*(f"played.{n}.landing" for n in range(2, _JUMPS + 1))), "taken")
    if traits.victims_lifted == "at-once" and traits.kings_fly and traits.may_reverse:
        # It would be vacuous if a jumped piece stayed in the way.
        turns_back = all_of("played.2.jumps", equal("played.2.way", "(bvxor played.1.way #b001)"))
        words = "A king may turn back over the square of a piece that it has taken"
        return Property(words, t, turns_back, within("from", "kings"), _BOUND)
    if traits.victims_lifted == "at-once" and not traits.may_reverse:
        goes_back = equal("played.2.way", "(bvxor played.1.way #b001)")
        words = "A capture never turns straight back, though its victims are lifted at once"
        return Property(words, t, "played.2.jumps", not_(goes_back), _BOUND)
    words = "A capture never lands on the square of a piece that it has taken"
    return Property(words, t, "played.2.jumps", not_(lands_on_victim), _BOUND)


def _state_captors(t: Theory, traits: Traits) -> Iterator[Property]:
    if not traits.men_capture_kings and traits.crowning != "at-once":
        by_man = all_of("is-capture", meets("from", "own-men"))
        yield Property(
            "A man never takes a king", t, by_man, not_(meets("taken", "kings")), _SHORT_BOUND
        )
    if not traits.men_capture_backward and traits.crowning != "at-once" and t.naming is not None:
        ahead = if_(
            "white-to-move",
            claim_not_backward(t, t.naming, True),
            claim_not_backward(t, t.naming, False),
        )
        by_man = all_of("is-capture", meets("from", "own-men"), t.applies)
        yield Property("A man never captures backward", t, by_man, ahead, _SHORT_BOUND)


def _state_king_limit(t: Theory, limit: int) -> Iterator[Property]:
    has_man = all_of("white-to-move", some("own-men"))
    words = (
        f"While a side has a man, none of its kings makes more than {limit} quiet moves in a row"
    )
    yield Property(words, t, has_man, f"(bvule next.white.quiet-moves {count(limit)})")
    is_another = all_of("white-to-move", "is-step", meets("from", "kings"))
    is_another = all_of(is_another, not_(equal("from", "white.busy-king")))
    starts = all_of(equal("next.white.busy-king", "to"), equal("next.white.quiet-moves", count(1)))
    yield Property("Another king starts a count of its own", t, is_another, starts)
    is_spared = all_of("white-to-move", not_(meets("taken", "black.busy-king")))
    keeps = (equal(f"next.black.{part}", f"black.{part}") for part in ("busy-king", "quiet-moves"))
    words = "A move leaves the other side's count alone, unless it takes that king"
    yield Property(words, t, is_spared, all_of(*keeps), _SHORT_BOUND)


def _name_victims(chain: str, depth: int) -> list[str]:
    return [f"{chain}.{number}.victim" for number in range(1, depth + 1)]


def _write_pieces(naming: Naming, pieces: int, kings: int) -> str:
    cells = naming.in_order(pieces)
    return ",".join(f"K{naming.name(c)}" if kings >> c & 1 else naming.name(c) for c in cells)
