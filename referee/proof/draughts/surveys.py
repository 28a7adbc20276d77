"""Every draughts move at once: the theory of chains, with the position left open."""

from collections.abc import Iterator
from functools import partial
from typing import Final

from referee.games.draughts.book import Book
from referee.games.draughts.state import BLACK, SIDES, WHITE, Equipment, State
from referee.model.messages import Message
from referee.proof.draughts.chains import chain_theory
from referee.proof.draughts.position import count
from referee.proof.draughts.statement import statement
from referee.proof.smt import Facts, all_of, meets, not_, some, without
from referee.proof.survey import Size, Survey, board_of, has_squares
from referee.rules.book import MOST_NUMBERED
from referee.rules.geometry import Naming

_JUMPS: Final = 6


def surveys(book: Book) -> Iterator[Survey]:
    """Yields a survey for each notation, since two books may name the squares alike in only one."""
    yield _build_survey(book, book.board.naming())
    if len(book.board.grid.places) <= MOST_NUMBERED:
        yield _build_survey(book, book.board.naming(book.board.notation != "algebraic"))


def _build_survey(book: Book, naming: Naming) -> Survey:
    draughts = statement(book, Equipment(naming, SIDES.index(book.traits.opener), False))
    t, grid = draughts.positions, naming.grid
    is_crowned = (
        not_(meets(without(side, "kings"), t.mask(grid.rank_mask(far_row))))
        for side, far_row in zip(SIDES, (grid.ranks - 1, 0), strict=True)
    )
    limit = book.traits.king_move_limit
    runs = [f"(bvule {side}.quiet-moves {count(limit)})" for side in SIDES if limit]
    sizes = [
        Size(
            jumps + 1,
            has_squares(jumps + 1, "occupied", naming),
            moves=partial(chain_theory, book, naming, jumps),
        )
        for jumps in range(1, _JUMPS + 1)
    ]
    return Survey(
        board=board_of(naming),
        statement=draughts,
        moves=[chain_theory(book, naming, _JUMPS)],
        state_of=state_of,
        bound=Message("any number of pieces, and captures of up to {jumps} jumps", jumps=_JUMPS),
        premise=all_of(*t.requirements, *map(some, SIDES), *is_crowned),
        sizes=sizes,
        plain=["white-to-move", *runs],
        is_stuck=not_("can-move"),
    )


def state_of(facts: Facts) -> State:
    """Builds the state that the variables of a position describe."""
    kings = [facts.get(f"{side}.busy-king", 0).bit_length() - 1 for side in SIDES]
    moves = [facts.get(f"{side}.quiet-moves", 0) for side in SIDES]
    return State(
        facts["white"],
        facts["black"],
        facts["kings"],
        WHITE if facts["white-to-move"] else BLACK,
        (kings[WHITE], moves[WHITE], kings[BLACK], moves[BLACK]),
    )
