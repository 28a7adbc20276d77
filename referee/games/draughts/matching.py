"""Which moves a written move can mean."""

from referee.games.draughts.board import Board
from referee.games.draughts.captures import Move


def meanings(board: Board, cells: list[int]) -> list[Move]:
    """The legal moves that fit the written squares, one for each resulting position.

    One whose whole path is written comes first.
    """
    start, end = cells[0], cells[-1]
    if min(cells) < 0 or not board.own >> start & 1:
        return []
    if board.tables.first_king_wins and board.kings:
        return []
    if not board.capturers():
        is_legal = is_step(board, cells) and start != board.barred_king()
        return [board.step(start, end)] if is_legal else []
    fitting = [move for move in board.legal_moves() if fits(board, move, cells)]
    fitting.sort(key=lambda move: (move.landings != cells[1:], not is_whole_path(move, cells)))
    distinct: dict[tuple[int, bool], Move] = {}
    for move in fitting:
        distinct.setdefault((move.taken, move.ends_as_king), move)
    return list(distinct.values())


def is_step(board: Board, cells: list[int]) -> bool:
    return len(cells) == 2 and board.targets(cells[0]) >> cells[1] & 1 == 1


def is_whole_path(move: Move, cells: list[int]) -> bool:
    return len(move.landings) == len(cells) - 1


def fits(board: Board, route: Move, cells: list[int]) -> bool:
    """Has the capture these ends, and does its path hold the squares between, in order?"""
    if route.start != cells[0] or route.end != cells[-1]:
        return False
    wanted = cells[1:-1]
    if wanted:
        for stretch in _stretches(board, route):
            if wanted and wanted[0] in stretch:
                wanted = wanted[1:]
    return not wanted


def _stretches(board: Board, route: Move) -> list[list[int]]:
    """For each jump but the last, the squares that may be written as its landing."""
    tables = board.tables
    blocked = (board.own | board.enemy) ^ 1 << route.start
    is_king = board.kings >> route.start & 1
    stretches = []
    for victim, landing in zip(route.victims, route.landings[:-1], strict=False):
        stretch = [landing]
        if is_king and tables.lands_anywhere:
            stretch = []
            for cell in tables.grid.ray(victim, tables.grid.direction(victim, landing)):
                if blocked >> cell & 1:
                    break
                stretch.append(cell)
        stretches.append(stretch)
        if tables.lifts_at_once:
            blocked ^= 1 << victim
        if tables.crowns_at_once:
            is_king |= tables.side(board.turn).far_row >> landing & 1
    return stretches
