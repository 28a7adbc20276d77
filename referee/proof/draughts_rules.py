"""The rules of a draughts variant, over a symbolic board and a symbolic move.

A capture is a chain of jumps, unrolled to a fixed depth. A jump is a direction and a victim.
Where the piece then stands is the set of all its landing squares: only the last landing is ever
chosen, which keeps the search small when a king has many ways to take the same pieces.
"""

from functools import cache

from attrs import frozen

from referee.games.draughts.book import Book
from referee.proof.smt import (
    BOOL,
    NOWHERE,
    SQUARES,
    Theory,
    all_of,
    any_of,
    bits,
    common,
    compass,
    equal,
    go,
    if_,
    implies,
    meets,
    not_,
    only_if,
    some,
    union,
    within,
    without,
)
from referee.rules.geometry import DIRECTIONS, LINES, Naming

WAY = "(_ BitVec 3)"
COUNT = "(_ BitVec 16)"


@frozen
class _Piece:
    """A capturing piece between two jumps."""

    at: str
    is_king: str
    vacated: str = NOWHERE
    taken: str = NOWHERE
    came: str = ""
    may_jump: str = "true"


class _Writer:
    def __init__(self, book: Book, naming: Naming, depth: int) -> None:
        self.traits = book.traits
        self.grid = naming.grid
        self.depth = depth
        self.theory = Theory("QF_BV")
        self.theory.board(naming)
        self._position()
        self._chain("played", "The capture that the written move may be.")
        self._chain("rival", "Any capture in the position, to compare with the played one.")
        self._written_move()
        self._rules()
        self._next_position()

    def _position(self) -> None:
        t = self.theory
        t.comment("The position.")
        for name in ("white", "black", "kings"):
            t.variable(name, SQUARES)
        t.variable("white-to-move", BOOL)
        t.define("occupied", SQUARES, union("white", "black"))
        t.require(all_of(not_(meets("white", "black")), within("occupied", "board")))
        t.require(within("kings", "occupied"))
        t.define("own", SQUARES, if_("white-to-move", "white", "black"))
        t.define("enemy", SQUARES, if_("white-to-move", "black", "white"))
        t.define("own-men", SQUARES, without("own", "kings"))
        t.define("own-kings", SQUARES, common("own", "kings"))
        t.define("free", SQUARES, without("board", "occupied"))
        last, first = (t.mask(self.grid.rank_mask(rank)) for rank in (self.grid.ranks - 1, 0))
        t.define("far-row", SQUARES, if_("white-to-move", last, first))
        barred = NOWHERE
        if limit := self.traits.king_move_limit:
            t.comment("The king that the mover has been moving, and its quiet moves in a row.")
            t.variable("busy-king", SQUARES)
            t.variable("quiet-moves", COUNT)
            is_spent = all_of(f"(bvuge quiet-moves {bits(limit, 16)})", some("own-men"))
            barred = only_if(is_spent, "busy-king")
        t.define("barred", SQUARES, barred)

        t.comment("Whether the mover has a jump at all.")
        men = self._victims("men", _Piece("own-men", "false"))
        kings = self._victims("kings", _Piece("own-kings", "true"))
        t.result("can-capture", BOOL, some(union(*men.values(), *kings.values())))

    def _is_ahead(self, way: int) -> str:
        ranks = DIRECTIONS[way][1]
        return "true" if ranks == 0 else "white-to-move" if ranks > 0 else not_("white-to-move")

    def _slide(self, name: str, way: int, origin: str, free: str, flies: str) -> str:
        """The free squares from `origin` on, one way. The equation has just one solution."""
        if flies == "false":
            return self.theory.define(name, SQUARES, common(go(way, origin), free))
        self.theory.variable(name, SQUARES)
        onward = go(way, union(origin, only_if(flies, name)))
        self.theory.require(equal(name, common(onward, free)))
        return name

    def _victims(self, name: str, piece: _Piece) -> dict[int, str]:
        """For each direction, the pieces that can be jumped."""
        t, traits = self.theory, self.traits
        lifted = piece.taken if traits.victims_lifted == "at-once" else NOWHERE
        free = t.define(f"{name}.free", SQUARES, union("free", piece.vacated, lifted))
        spared = NOWHERE if traits.men_capture_kings else if_(piece.is_king, NOWHERE, "kings")
        prey = t.define(f"{name}.prey", SQUARES, without("enemy", union(piece.taken, spared)))
        victims = {}
        for way in LINES[traits.capture_lines]:
            origin = piece.at
            if traits.kings_fly and piece.is_king != "false":
                flier = only_if(piece.is_king, piece.at)
                run = self._slide(f"{name}.run-{compass(way)}", way, flier, free, "true")
                origin = union(origin, run)
            allowed = [piece.may_jump]
            if not traits.men_capture_backward:
                allowed.append(any_of(piece.is_king, self._is_ahead(way)))
            if piece.came and not traits.may_reverse:
                allowed.append(not_(equal(piece.came, bits(way ^ 1, 3))))
            exposed = common(go(way, origin), prey, go(way ^ 1, free))
            victims[way] = t.define(
                f"{name}.victims-{compass(way)}", SQUARES, only_if(all_of(*allowed), exposed)
            )
        return victims

    def _chain(self, chain: str, words: str) -> None:
        t = self.theory
        t.comment(words)
        start = t.one_square(f"{chain}.start")
        t.require(within(start, "own"))
        by_king = t.define(f"{chain}.by-king", BOOL, meets(start, "kings"))
        piece = _Piece(start, by_king, start)
        must_go_on = []
        for number in range(1, self.depth + 2):
            name = f"{chain}.{number}"
            victims = self._victims(name, piece)
            can_jump = some(union(*victims.values()))
            if number > self.depth:
                must_go_on.append(not_(can_jump))
            else:
                piece = self._jump(name, piece, victims)
                must_go_on.append(implies(can_jump, f"{name}.jumps"))
                if number > 1:
                    t.require(implies(f"{name}.jumps", f"{chain}.{number - 1}.jumps"))
        t.define(f"{chain}.ends", SQUARES, piece.at)
        t.define(f"{chain}.taken", SQUARES, piece.taken)
        t.define(f"{chain}.is-king", BOOL, piece.is_king)
        is_complete = "true" if self.traits.may_stop_short else all_of(*must_go_on)
        t.result(f"{chain}.complete", BOOL, is_complete)
        self._rank(chain)

    def _jump(self, name: str, piece: _Piece, victims: dict[int, str]) -> _Piece:
        t, traits = self.theory, self.traits
        victim, chosen = t.one_square(f"{name}.victim"), t.variable(f"{name}.way", WAY)
        jumps = t.result(f"{name}.jumps", BOOL, some(victim))
        goes = {way: equal(chosen, bits(way, 3)) for way in victims}
        t.require(within(victim, union(*(only_if(goes[way], victims[way]) for way in victims))))
        flies = traits.kings_fly and traits.kings_land == "anywhere"
        landings = [
            self._slide(
                f"{name}.beyond-{compass(way)}",
                way,
                only_if(goes[way], victim),
                f"{name}.free",
                piece.is_king if flies else "false",
            )
            for way in victims
        ]
        landing = t.result(f"{name}.landing", SQUARES, union(*landings))
        at = t.define(f"{name}.at", SQUARES, if_(jumps, landing, piece.at))
        is_king, may_jump = piece.is_king, "true"
        if traits.crowning == "at-once":
            is_king = t.define(f"{name}.is-king", BOOL, any_of(is_king, meets(landing, "far-row")))
        elif traits.crowning == "ends-move":
            may_jump = any_of(is_king, not_(meets(at, "far-row")))
        taken = t.define(f"{name}.taken", SQUARES, union(piece.taken, victim))
        came = t.define(f"{name}.came", WAY, if_(jumps, chosen, piece.came or chosen))
        return _Piece(at, is_king, piece.vacated, taken, came, may_jump)

    def _rank(self, chain: str) -> None:
        """The criteria of precedence as the digits of one number, the weightiest first."""
        numbers = range(1, self.depth + 1)
        jumps = [f"{chain}.{number}.jumps" for number in numbers]
        kings = [meets(f"{chain}.{number}.victim", "kings") for number in numbers]

        def total(men: int, king: int) -> str:
            worths = (
                if_(is_king, bits(king, 16), if_(jump, bits(men, 16), bits(0, 16)))
                for jump, is_king in zip(jumps, kings, strict=True)
            )
            return f"(bvadd {' '.join(worths)})"

        def flags(claims: list[str]) -> list[tuple[str, int]]:
            return [(if_(claim, "#b1", "#b0"), 1) for claim in claims]

        digits = {
            "count": flags(jumps),
            "by-king": flags([f"{chain}.by-king"]),
            "kings": [(total(0, 1), 16)],
            "kings-first": flags(kings),
            "value": [(total(self.traits.man_value, self.traits.king_value), 16)],
        }
        rank, width = "#b0", 1
        for digit, size in (d for criterion in self.traits.precedence for d in digits[criterion]):
            rank, width = f"(concat {rank} {digit})", width + size
        self.theory.result(f"{chain}.rank", f"(_ BitVec {width})", rank)

    def _written_move(self) -> None:
        t, traits = self.theory, self.traits
        t.comment("The written move: its ends, and whether it can be read as a step or a capture.")
        t.one_square("from")
        t.one_square("to")
        t.variable("is-step", BOOL)
        t.define("is-capture", BOOL, "played.1.jumps")
        t.require(not_(all_of("is-step", "is-capture")))
        flies = "true" if traits.kings_fly else "false"
        reach, steps = [], []
        for way in LINES[traits.lines]:
            men = only_if(self._is_ahead(way), "own-men")
            king = common("from", "own-kings")
            reach.append(common(go(way, common("from", men)), "free"))
            reach.append(self._slide(f"king-{compass(way)}", way, king, "free", flies))
            steps.append(go(way, union(men, without("own-kings", "barred"))))
        t.define("can-step", BOOL, meets(union(*steps), "free"))
        t.require(implies("is-step", meets("to", union(*reach))))
        has_the_ends = all_of(equal("played.start", "from"), meets("to", "played.ends"))
        t.require(implies("is-capture", has_the_ends))

    def _rules(self) -> None:
        t = self.theory
        t.comment("The rules.")
        no_king_yet = not_(some("kings")) if self.traits.goal == "first-king" else "true"
        t.rule("game-over", all_of(any_of("can-step", "can-capture"), no_king_yet))
        t.rule("wrong-turn", not_(meets("from", "enemy")))
        t.rule("no-piece", not_(meets("from", "free")))
        t.rule("capture-incomplete", implies("is-capture", "played.complete"))
        is_compared = all_of("is-capture", "played.complete", "rival.1.jumps")
        t.rule("capture-majority", implies(is_compared, "(bvuge played.rank rival.rank)"))
        t.rule("capture-required", implies("is-step", not_("can-capture")))
        t.rule("king-move-limit", implies("is-step", not_(meets("from", "barred"))))
        t.rule("illegal-move", any_of("is-step", "is-capture"))

    def _next_position(self) -> None:
        t = self.theory
        t.comment("The position after the move.")
        t.result("next.own", SQUARES, union(without("own", "from"), "to"))
        t.result("next.enemy", SQUARES, without("enemy", "played.taken"))
        is_king = any_of(
            meets("from", "kings"), meets("to", "far-row"), all_of("is-capture", "played.is-king")
        )
        staying = without("kings", union("from", "played.taken"))
        t.result("next.kings", SQUARES, union(staying, only_if(is_king, "to")))


@cache
def draughts_theory(book: Book, naming: Naming, depth: int) -> Theory:
    """The rules, for captures of up to `depth` jumps."""
    return _Writer(book, naming, depth).theory
