"""What the formal statements of wolf and sheep and of Halma share."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, partial

from referee.games.stepping.book import SIDES, Men, SteppingBook
from referee.model.messages import Message
from referee.notation.fen import parse_fen
from referee.notation.pdn.moves import FIRST_ALGEBRAIC, Written
from referee.proof.move_lists import claim_values
from referee.proof.smt import (
    BOOL,
    SQUARES,
    Facts,
    Theory,
    all_of,
    any_of,
    cell_mask,
    equal,
    if_,
    implies,
    meets,
    not_,
    path_names,
    some,
    square,
    union,
    within,
    without,
)
from referee.proof.statement import Case, Statement
from referee.proof.survey import Size, Survey, board_of, has_squares

# An example is first looked for among the positions with up to so many pieces.
_MOST_PIECES = 6


class SteppingStatement(Statement):
    """The base of the statements of games in which two sides move men, and capture nothing."""

    def __init__(self, book: SteppingBook) -> None:
        self.naming = book.board.naming()
        self.moves = cache(self._build_move_theory)

    @abstractmethod
    def _add_endings(self, t: Theory) -> None:
        """Defines `white-can-move` and `black-can-move`, and adds each ending."""

    @abstractmethod
    def _claim_move(self, t: Theory, path: list[str], men: int | None) -> str:
        """Returns the claim that a man can go along the written path."""

    @abstractmethod
    def _claim_usual_start(self, t: Theory) -> list[str]: ...

    def _build_position_theory(self, title: str) -> Theory:
        t = Theory("QF_BV", title)
        t.add_board(self.naming)
        t.comment("The position. Before the first move, both sides may be next.")
        for side in SIDES:
            t.add_state(side, SQUARES)
            t.add_state(f"{side}-is-next", BOOL)
        t.define("occupied", SQUARES, union("white", "black"))
        t.define("free", SQUARES, without("board", "occupied"))
        t.require(all_of(not_(meets("white", "black")), within("occupied", "board")))
        t.require(any_of("white-is-next", "black-is-next"))
        self._add_endings(t)
        return t

    @cached_property
    def positions(self) -> Theory:
        return self._build_position_theory("position")

    def _build_move_theory(self, length: int, men: int | None = None) -> Theory:
        """Builds the rules for a move of `length` squares, among so many `men` or any number."""
        t = self._build_position_theory(f"path{length}")
        t.comment("The written move, and the position after it.")
        is_a_move = self._claim_move(t, [t.add_square(name) for name in path_names(length)], men)
        turns = []
        for side, other in (SIDES, SIDES[::-1]):
            t.define_next(side, if_(meets("from", side), union(without(side, "from"), "to"), side))
            t.define_next(f"{side}-is-next", meets("from", other))
            mine = all_of(f"{side}-is-next", any_of(f"{side}-can-move", f"{other}-is-next"))
            handed = all_of(f"{other}-is-next", not_(f"{other}-can-move"))
            turns.append(implies(meets("from", side), any_of(mine, handed)))
        t.comment("The rules. A side that cannot move is skipped.")
        t.add_rule("game-over", not_(any_of(*(end.name for end in t.ends))))
        t.add_rule("wrong-turn", all_of(*turns))
        t.add_rule("no-piece", not_(meets("from", "free")))
        t.add_rule("illegal-move", is_a_move)
        return t

    def facts(self, state: Men) -> Facts:
        return {"white": state.sides[0], "black": state.sides[1], **_write_turn(state.turn)}

    def set_up(self, position: str | None, tags: Mapping[str, str]) -> list[str]:
        t, naming = self.positions, self.naming
        if position is None:
            return [*self._claim_usual_start(t), *claim_values(t, _write_turn(None))]
        fen, claims = parse_fen(position), []
        for number, side in enumerate(SIDES):
            cells = (naming.cells[piece.code] for piece in fen.pieces if piece.side == number)
            claims.append(equal(side, union(*(square(naming, cell) for cell in cells))))
        return [*claims, *claim_values(t, _write_turn(fen.turn))]

    def cases(self, position: Facts, move: Written) -> Iterator[Case]:
        cells, lowest = self.naming.cells, FIRST_ALGEBRAIC if self.naming.algebraic else 0
        path = [cell_mask(cells[code] if code >= lowest else -1) for code in move.squares]
        line = dict(zip(path_names(len(path)), path, strict=True))
        yield Case(self.moves(len(path)), position, line)

    def build_survey(self) -> Survey:
        sizes = [
            Size(men, has_squares(men, "occupied", self.naming), moves=partial(self.moves, 2, men))
            for men in range(2, _MOST_PIECES + 1)
        ]
        return Survey(
            board=board_of(self.naming),
            statement=self,
            moves=[self.moves(2)],
            state_of=_state_of,
            bound=Message("moves written with two squares"),
            premise=all_of(*map(some, SIDES)),
            sizes=sizes,
            plain=[not_("black-is-next")],
            is_stuck=not_(any_of("white-can-move", "black-can-move")),
        )


def _state_of(facts: Facts) -> Men:
    turn = next(turn for turn in (None, 0, 1) if _write_turn(turn).items() <= facts.items())
    return Men((facts["white"], facts["black"]), turn)


def _write_turn(turn: int | None) -> Facts:
    """Returns the facts that say who is next. With `turn` None, either side may be."""
    return {"white-is-next": turn != 1, "black-is-next": turn != 0}
