"""Claims about a draughts variant, for `referee verify` to prove."""

from collections.abc import Iterator

from referee.games.draughts.book import Book
from referee.proof.draughts_rules import draughts_theory
from referee.proof.properties import Property, never_back, square_in
from referee.proof.smt import all_of, equal, meets, not_, within
from referee.proof.solver import Solver
from referee.rules.geometry import Naming

_JUMPS = 4


def properties(book: Book) -> Iterator[Property]:
    naming, bound = book.board.naming(), f"captures of up to {_JUMPS} jumps"
    t = draughts_theory(book, naming, _JUMPS)
    yield Property(
        "No quiet move is legal while a capture exists", t, "rival.1.jumps", not_("is-step")
    )
    forward = f"(ite white-to-move {never_back(t, naming, True)} {never_back(t, naming, False)})"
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
        square = square_in(naming, solver, "from")
        fen = f"W:W{_pieces(naming, white, kings)}:B{_pieces(naming, black, kings)}"
        return f'[FEN "{fen}"]\n\n1. {square}x{square} *'

    # One piece that takes all the others cannot be outranked.
    takes_all = all_of(equal("own", "from"), equal("played.taken", "enemy"), within("kings", "own"))
    premise = all_of("white-to-move", "is-capture", takes_all, not_(meets("own-men", "far-row")))
    words = "A capture never ends where it began"
    yield Property(words, t, premise, not_(equal("from", "to")), bound, round_trip)


def _pieces(naming: Naming, pieces: int, kings: int) -> str:
    cells = naming.in_order(pieces)
    return ",".join(f"K{naming.name(c)}" if kings >> c & 1 else naming.name(c) for c in cells)
