"""Whole random games of draughts, some of them steered toward a draw, for `verify`."""

from collections.abc import Sequence
from random import Random
from typing import Final

from referee.games.draughts.board import Board
from referee.games.draughts.book import DrawRule
from referee.games.draughts.state import State
from referee.games.draughts.variant import Draughts
from referee.games.pdn_moves import shortest_form
from referee.notation.written import Written
from referee.rules.geometry import cells_of

_LONGEST: Final = 120
_ATTEMPTS: Final = 40
_MOVES_WEIGHED: Final = 6


def random_game(game: Draughts, random: Random) -> str:
    """From the usual start, with captures written by their ends, as the fast loop takes them."""
    start = state = game.start()
    moves: list[object] = []
    while len(moves) < _LONGEST and (legal := game.legal_moves(state)):
        move = random.choice(legal)
        moves.append(shortest_form(game, state, move))
        state = game.successors(state, move)[0][1]
    return _text(game, start, moves)


def drawn_ending(game: Draughts, rule: DrawRule, random: Random) -> str | None:
    """An ending in which this rule gives the first draw, if one is found."""
    for _ in range(_ATTEMPTS):
        start = state = _ending_for(game, rule, random)
        moves: list[Written] = []
        while game.first_draw(state) is None and len(moves) <= (rule.plies or 0) + _LONGEST // 4:
            choices = _choices(game, state, moves, random)
            if not choices or Board(game.tables, state).capturers():
                break
            move, state = max(choices, key=lambda c: _merit(game, rule, state, moves, *c))
            moves.append(move)
        draw = game.first_draw(state)
        if draw is not None and draw.rule == rule.id:
            return _text(game, start, moves)
    return None


def _ending_for(game: Draughts, rule: DrawRule, random: Random) -> State:
    """Kings anywhere and men on their own back rows, as many as the rule asks for."""
    tables, lone = game.tables, rule.against_lone_king
    if lone is not None:
        sizes, kings = [max(1, lone.pieces[0], lone.kings), 1], [max(1, lone.kings), 1]
    else:
        # With eight pieces, no rule about an ending gets in the way.
        total = min(rule.total[0] or 8, 2 * rule.each_side.pieces)
        sizes, kings = [total - total // 2, total // 2], [max(1, rule.each_side.kings)] * 2
    sides, crowned = [0, 0], 0
    for side, back_row in enumerate((tables.black.far_row, tables.white.far_row)):
        for piece in range(sizes[side]):
            area = tables.mask if piece < kings[side] else back_row
            if rule.long_diagonal and side == (rule.long_diagonal != "stronger-side"):
                area = tables.grid.long_diagonal() or area
            free = tables.mask ^ sides[0] ^ sides[1]
            cell = random.choice(cells_of(area & free or free))
            sides[side] |= 1 << cell
            crowned |= (piece < kings[side]) << cell
    return Board(tables, State(sides[0], sides[1], crowned, random.randrange(2))).begin()


def _choices(
    game: Draughts, state: State, played: Sequence[Written], random: Random
) -> list[tuple[Written, State]]:
    """A few of the moves: among them a man's, and the one that undoes the side's last."""
    legal = list(game.legal_moves(state))
    random.shuffle(legal)
    by_men = [move for move in legal if not state.kings >> game.cells[move.squares[0]] & 1]
    back = [move for move in legal if _undoes(move, played)]
    return [game.successors(state, m)[0] for m in (*legal[:_MOVES_WEIGHED], *by_men[:2], *back)]


def _undoes(move: Written, played: Sequence[Written]) -> bool:
    return len(played) > 1 and move.squares == played[-2].squares[::-1]


def _merit(
    game: Draughts,
    rule: DrawRule,
    before: State,
    played: Sequence[Written],
    move: Written,
    after: State,
) -> tuple[int, ...]:
    draw = game.first_draw(after)
    return (
        draw is None or draw.rule == rule.id,
        not Board(game.tables, after).capturers(),
        max((test.value for test in game.draw_tests(after) if test.rule == rule.id), default=-1),
        _undoes(move, played) == (rule.id == "repetition"),
        before.kings != after.kings,
    )


def _text(game: Draughts, start: State, moves: Sequence[object]) -> str:
    return f'[FEN "{game.position(start)}"]\n\n{" ".join(map(str, moves))} *\n'
