"""Theorems about the draughts engine: the duty to capture, quiet moves and a man's single capture.

A move is played as `check` plays it: a `Board` is made from a state, and its fast loop is given a
line of one move.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Final

from referee.games.draughts.board import Board
from referee.games.draughts.book import Book
from referee.games.draughts.engine import standard_draughts
from referee.games.draughts.state import BLACK, NO_RUNS, SIDES, WHITE, State
from referee.notation.pdn.moves import Line, Written
from referee.proof.draughts.chains import chain_theory
from referee.proof.draughts.given_route import step_theory
from referee.proof.draughts.jumps import way_number
from referee.proof.draughts.moves import move_theory
from referee.proof.draughts.position import count
from referee.proof.draughts.statement import statement
from referee.proof.draughts.surveys import state_of
from referee.proof.smt import (
    Facts,
    Theory,
    all_of,
    common,
    compass,
    equal,
    first_of,
    following,
    go,
    implies,
    literal,
    meets,
    not_,
    some,
    square,
    union,
    without,
)
from referee.rules.geometry import LINES, cells_of
from referee.theorems.interpreter import Call, Interpreter
from referee.theorems.theorem import Lemma, Question, Theorem, copy_statement

# The draw counters, the digest and the limits of a search. They hold no part of the position.
_UNTRACKED: Final = ("watch", "_watch_draws", "_add_to_digest", "_steps", "check_time")
_COUNT_BITS: Final = 16


def theorems(book: Book) -> Iterator[Theorem]:
    """Yields the theorems that `verify` proves."""
    for turn in (WHITE, BLACK):
        words = "The engine finds a capture exactly when there is one"
        yield Theorem(words, book, _describe_bound(turn), partial(_ask_duty, book, turn))
    for turn in (WHITE, BLACK):
        words = "The engine accepts a quiet move exactly when it is legal, and plays it rightly"
        yield Theorem(words, book, _describe_bound(turn), partial(_ask_quiet_move, book, turn))


def capture_theorems(book: Book) -> Iterator[Theorem]:
    """Yields the theorems on a man's single capture, which are too slow for `verify`."""
    for turn in (WHITE, BLACK):
        words = "A man's single capture that the engine accepts is legal, and is played rightly"
        bound = f"{_describe_bound(turn)}, if it finds no second jump and no flying king's capture"
        yield Theorem(words, book, bound, partial(_ask_single_capture, book, turn))


def _describe_bound(turn: int) -> str:
    return f"every position with {SIDES[turn].title()} to move"


def _ask_duty(book: Book, turn: int) -> Iterator[Question]:
    """Asks whether `capturers` finds a piece just when the statement finds a jump."""
    game = standard_draughts(book)
    run = _EngineRun(book, turn, statement(book, game.equipment).positions, {})
    can_capture = run.renamed("can-capture")
    claims, instances = [run.claim_duty()], [can_capture, not_(can_capture)]
    yield Question(run.theory, claims, instances, run.list_wishes(), run.write_probes)


def _ask_quiet_move(book: Book, turn: int) -> Iterator[Question]:
    """Asks about every `FROM-TO`. The duty is proved first, which makes the rest much quicker."""
    steps = step_theory(book, book.board.naming())
    run = _EngineRun(book, turn, steps, {"is-bare": "false"})
    duty = run.claim_duty()
    accepts, plays_rightly = run.play_move("-")
    is_legal = run.renamed(all_of(*steps.rules.values()))
    agrees = all_of(not_(run.raises()), equal(accepts, is_legal), implies(accepts, plays_rightly))
    claims = [duty, Lemma(agrees, run.each_square("from"))]
    instances = [accepts, all_of(not_(accepts), run.renamed(meets("from", "own")))]
    yield Question(run.theory, claims, instances, run.list_wishes(), partial(run.write_games, "-"))


def _ask_single_capture(book: Book, turn: int) -> Iterator[Question]:
    """Asks whether an accepted `FROMxTO` is a legal jump over the square between the two."""
    chains = chain_theory(book, book.board.naming(), 1)
    ways = LINES[book.traits.capture_lines]
    between = {way: common(go(way, "from"), go(way ^ 1, "to")) for way in ways}
    jump = {
        "played.1.victim": union(*between.values()),
        "played.1.way": first_of(((some(between[w]), way_number(w)) for w in ways), way_number(0)),
    }
    run = _EngineRun(book, turn, chains, {"is-bare": "false", "is-step": "false", **jump})
    duty = run.claim_duty()
    accepts, plays_rightly = run.play_move("x")
    by_man = run.renamed(meets("from", "own-men"))
    is_covered = all_of(accepts, by_man, not_(run.raises()), not_(run.goes_too_deep()))
    own_rules = (claim for rule, claim in chains.rules.items() if rule != "capture-majority")
    is_a_capture = run.renamed(all_of(*chains.requirements, *own_rules, not_("played.is-cut")))
    is_unbeaten = run.renamed(all_of(chains.applies, chains.rules["capture-majority"]))
    claims = [
        duty,
        Lemma(implies(is_covered, all_of(is_a_capture, plays_rightly)), run.each_square("from")),
        Lemma(implies(is_covered, is_unbeaten), run.each_square("rival.start")),
    ]
    yield Question(
        run.theory, claims, [is_covered], run.list_wishes(), partial(run.write_games, "x")
    )


class _EngineRun:
    """The engine's code on any position with one side to move, beside a theory of the statement."""

    def __init__(self, book: Book, turn: int, formal: Theory, fixed: dict[str, str]) -> None:
        self._game = game = standard_draughts(book)
        self._turn, self._grid = turn, game.naming.grid
        fixed = {"white-to-move": literal(turn == WHITE), **fixed}
        self.theory, self.renamed, self._algebra = copy_statement(formal, fixed)
        # Only these are assumed. What a theory requires of a capture has to be proved.
        premises = move_theory(book, game.naming, "", 0).requirements
        for premise in (claim for claim in formal.requirements if claim in premises):
            self.theory.require(self.renamed(premise))
        self._engine = Interpreter(self._algebra, _UNTRACKED, self._is_too_deep)
        self._board = self._engine.call(Board, game.tables, self._make_any_state())

    def _make_any_state(self) -> Any:
        """Returns the engine's `State` for a position whose pieces and counts are left open."""
        algebra, cells = self._algebra, self._grid.places
        masks = [algebra.variable(name, cells) for name in (*SIDES, "kings")]
        runs: tuple[Any, ...] = () if self._game.tables.king_move_limit else NO_RUNS
        for side in SIDES if self._game.tables.king_move_limit else ():
            moves = f"{side}.quiet-moves"
            # The statement's count would wrap round here, far beyond the longest game.
            self.theory.require(not_(equal(moves, count(2**_COUNT_BITS - 1))))
            runs += (
                algebra.cell(f"{side}.busy-king", cells),
                algebra.variable(moves, range(_COUNT_BITS)),
            )
        return self._engine.call(State, *masks, self._turn, runs)

    def _is_too_deep(self, stack: Sequence[Call]) -> bool:
        """Returns whether the search has made a second jump, or a jump by a flying king."""
        jumps = [call for call in stack if call.function.tree.name == "_land"]
        flies = self._game.tables.kings_fly and any(call.arguments["is_king"] for call in jumps)
        return flies or len(jumps) > 1

    def _call_board(self, method: str, *arguments: Any) -> Any:
        return self._engine.call(self._engine.attribute(self._board, method), *arguments)

    def _holds(self, value: Any) -> str:
        return self._algebra.claim(self._algebra.truth(value))

    def raises(self) -> str:
        return self._algebra.claim(self._engine.raises)

    def goes_too_deep(self) -> str:
        return self._algebra.claim(self._engine.goes_too_deep)

    def claim_duty(self) -> Lemma:
        """Runs `capturers`, and returns the claim that the statement agrees with it."""
        found = self._call_board("capturers")
        agrees = equal(self._holds(found), self.renamed("can-capture"))
        ways = map(compass, LINES[self._game.book.traits.capture_lines])
        victims = self.renamed(union(*(f"kings.victims-{way}" for way in ways)))
        # On a big board, Z3 is much quicker with one captor or one victim at a time.
        cases = [self._algebra.claim(wire) for wire in self._algebra.wires_of(found)]
        cases += [meets(victims, square(self._game.naming, cell)) for cell in self._grid.places]
        return Lemma(all_of(not_(self.raises()), agrees), cases)

    def play_move(self, sign: str) -> tuple[str, str]:
        """Runs the fast loop on any move of two squares with this sign.

        Returns the claims that it accepts the move, and that its next state is the statement's.
        """
        algebra, line = self._algebra, Line(0)
        line.append(Written([1, 2], sign))
        cells = [-1, *(algebra.cell(name, self._grid.places) for name in ("from", "to"))]
        accepts = self._holds(self._call_board("play_plain", line, 0, 1, cells))
        after = partial(self._engine.attribute, self._call_board("state"))
        parts = {name: after(name) for name in (*SIDES, "kings")}
        if self._game.tables.king_move_limit:
            runs = after("runs")
            for side, (king, moves) in zip(SIDES, (runs[:2], runs[2:]), strict=True):
                parts |= {f"{side}.busy-king": algebra.mask_of(king), f"{side}.quiet-moves": moves}
        same = [algebra.equals(value, self.renamed(following(n))) for n, value in parts.items()]
        is_black_next = self._holds(after("turn"))
        same.append(equal(not_(is_black_next), self.renamed(following("white-to-move"))))
        return accepts, all_of(*same)

    def each_square(self, name: str) -> list[str]:
        """Returns, for each square, the claim that the variable holds just that square."""
        return [equal(name, square(self._game.naming, cell)) for cell in self._grid.places]

    def list_wishes(self) -> list[str]:
        """Returns claims that ask for a reachable position, with few pieces and few kings."""
        tables, mask = self._game.tables, self.theory.mask
        uncrowned = (
            meets(without(name, "kings"), mask(side.far_row))
            for name, side in zip(SIDES, (tables.white, tables.black), strict=True)
        )
        squares = [square(self._game.naming, cell) for cell in self._grid.places]
        limit = tables.king_move_limit
        return [
            *(some(name) for name in ("from", "to", *SIDES) if name in self.theory.inputs),
            self.renamed(not_("is-over")),
            *(f"(bvule {side}.quiet-moves {count(limit)})" for side in SIDES if limit),
            *map(not_, uncrowned),
            *(not_(meets(s, pieces)) for pieces in (union(*SIDES), "kings") for s in squares),
        ]

    def write_games(self, sign: str, found: Facts) -> Iterator[str]:
        """Writes the counterexample's own move, and then those that test the duty to capture."""
        if found["from"] and found["to"]:
            ends = (self._game.naming.name(found[end].bit_length() - 1) for end in ("from", "to"))
            yield self._write_game(found, sign.join(ends))
        yield from self.write_probes(found)

    def write_probes(self, found: Facts) -> Iterator[str]:
        """Writes a capture that Z3 finds, each step to a neighbouring square, and no move."""
        game, name = self._game, self._game.naming.name
        formal, position = statement(game.book, game.equipment), self._position(found)
        case = next(formal.cases(formal.facts(position), Written([1, 2], "x")))
        if capture := formal.witness(case):
            yield self._write_game(found, capture)
        for start in cells_of(position.own):
            for way in LINES[game.book.traits.lines]:
                if (end := self._grid.step(start, way)) >= 0:
                    yield self._write_game(found, f"{name(start)}-{name(end)}")
        yield self._write_game(found, "")

    def _position(self, found: Facts) -> State:
        return state_of({**found, "white-to-move": self._turn == WHITE})

    def _write_game(self, found: Facts, move: str) -> str:
        return f'[FEN "{self._game.position(self._position(found))}"]\n\n{move} *'
