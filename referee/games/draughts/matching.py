"""Finds the meanings of a written move: the moves on the board that it can stand for."""

from referee.games.draughts.board import Board
from referee.games.draughts.captures import Move
from referee.games.draughts.spelling import drop_duplicate_routes
from referee.games.draughts.state import State
from referee.games.draughts.tables import Tables
from referee.notation.pdn.moves import Line, Written, codes_named, goes_on_jumping
from referee.rules.geometry import Naming


def find_meanings(board: Board, cells: list[int]) -> list[Move]:
    """Returns the legal moves that fit the written squares, one for each resulting position.

    A capture whose whole path is written comes first, and a step comes last.
    """
    start, end = cells[0], cells[-1]
    if min(cells) < 0 or not board.own >> start & 1:
        return []
    if board.tables.first_king_wins and board.kings:
        return []
    capturers = board.capturers()
    may_step = not (capturers and board.tables.capture_required) and start != board.barred_king()
    steps = [board.step(start, end)] if may_step and is_step(board, cells) else []
    if not capturers:
        return steps
    search = board.search()
    routes = select_routes(board, search.routes(capturers), cells)
    legal = [route for route in routes if route.is_complete and route.rank == search.best]
    if len(legal) < 2:
        return legal + steps
    legal.sort(key=lambda move: (move.landings != cells[1:], not is_whole_path(move, cells)))
    distinct: dict[tuple[int, bool], Move] = {}
    for move in legal:
        distinct.setdefault((move.taken, move.ends_as_king), move)
    return [*distinct.values(), *steps]


def is_step(board: Board, cells: list[int]) -> bool:
    """Returns whether the piece could step between these two cells, if it need not capture."""
    return len(cells) == 2 and board.targets(cells[0]) >> cells[1] & 1 == 1


def is_whole_path(move: Move, cells: list[int]) -> bool:
    """Returns whether a square is written for every landing of the move."""
    return len(move.landings) == len(cells) - 1


def select_routes(board: Board, routes: list[Move], cells: list[int]) -> list[Move]:
    """Returns the routes that the written squares describe, as a path or in Hub's form.

    A path lands on free squares, and Hub's form names occupied ones. So both can fit only in a
    variant that lifts each victim at once.
    """
    paths = _select_by_path(board, routes, cells)
    if not may_list_victims(board, cells):
        return paths
    return paths + [route for route in routes if lists_victims(route, cells)]


def may_list_victims(board: Board, cells: list[int]) -> bool:
    """Returns whether the squares may be in Hub's form: an enemy piece is on the third one.

    No full path lands on such a square.
    """
    return len(cells) > 2 and cells[2] >= 0 and board.enemy >> cells[2] & 1 == 1


def lists_victims(route: Move, cells: list[int]) -> bool:
    """Returns whether the squares give this route in Hub's form: start, end, and then victims."""
    has_ends = route.start == cells[0] and route.end == cells[1]
    return has_ends and sorted(route.victims) == sorted(cells[2:])


def begins_a_capture(board: Board, cells: list[int]) -> bool:
    """Returns whether the squares are the start and first landings of a longer legal capture."""
    search = board.search()
    for route in search.routes(board.capturers()):
        if route.start == cells[0] and route.is_complete and route.rank == search.best:
            landings = _list_landings(board, route, False)[: len(cells) - 1]
            if _has_in_order(landings, cells[1:]):
                return True
    return False


def join_jumps(
    line: Line, index: int, tables: Tables, cells: list[int], state: State | None
) -> tuple[Written, int]:
    """Returns the move at `index` with the jumps that go on from it, and how many tokens it has.

    With no `state`, only the way in which the tokens are written can show that they are jumps.
    """
    first = joined = line.written(index)
    width = 1
    while index + width < len(line.moves):
        jump = line.written(index + width)
        if jump.squares[0] != joined.squares[-1] or jump.is_bare_capture:
            break
        if not goes_on_jumping(joined, jump):
            squares = [cells[code] for code in joined.squares]
            if state is None or not begins_a_capture(Board(tables, state), squares):
                break
        joined = Written(joined.squares + jump.squares[1:], first.sign, first.offset)
        width += 1
    if width == 1:
        return first, 1
    joined = Written(joined.squares, "x", first.offset)
    if state is None:
        return joined, width
    squares = [cells[code] for code in joined.squares]
    return (joined, width) if _may_join(Board(tables, state), first, squares) else (first, 1)


def _may_join(board: Board, first: Written, cells: list[int]) -> bool:
    """Returns whether tokens that follow on from each other may be read as one capture.

    Only jumps are joined. Otherwise the foul in `28x19 19x23` would pass as Hub's form.
    """
    if not board.capturers():
        return False
    if not may_list_victims(board, cells):
        return True
    routes = board.search().routes(board.capturers())
    return len(first.squares) == 2 and not any(lists_victims(route, cells) for route in routes)


def _select_by_path(board: Board, routes: list[Move], cells: list[int]) -> list[Move]:
    """Returns the routes that have the written ends, and land on the written squares in between.

    A flying king's landing may be written as any free square on its line beyond the victim. But if
    the squares spell out a complete capture, only routes that really land on them fit.
    """
    wanted = cells[1:-1]
    between_ends = [route for route in routes if route.start == cells[0] and route.end == cells[-1]]
    if not wanted:
        return between_ends
    landing = [
        route
        for route in between_ends
        if route.landings[:-1] == wanted
        or _has_in_order(_list_landings(board, route, False), wanted)
    ]
    if any(route.is_complete and is_whole_path(route, cells) for route in landing):
        return landing
    return [
        route for route in between_ends if _has_in_order(_list_landings(board, route, True), wanted)
    ]


def _has_in_order(landings: list[list[int]], wanted: list[int]) -> bool:
    """Returns whether the `wanted` squares occur among the landings, in order."""
    found = 0
    for squares in landings:
        if found < len(wanted) and wanted[found] in squares:
            found += 1
    return found == len(wanted)


def _list_landings(board: Board, route: Move, is_lenient: bool) -> list[list[int]]:
    """Returns the squares that may be written as the landing of each jump but the last.

    A king that goes straight on can land on any free square of that line. With `is_lenient`, so may
    one that turns.
    """
    tables, grid = board.tables, board.tables.grid
    blocked = (board.own | board.enemy) ^ 1 << route.start
    is_king = board.kings >> route.start & 1
    stretches = []
    for victim, landing, next_victim in zip(
        route.victims, route.landings, route.victims[1:], strict=False
    ):
        stretch = [landing]
        way = grid.direction(victim, landing)
        is_free = is_lenient or grid.direction(landing, next_victim) == way
        if is_king and tables.lands_anywhere and is_free:
            stretch = []
            for cell in grid.ray(victim, way):
                if blocked >> cell & 1:
                    break
                stretch.append(cell)
        stretches.append(stretch)
        if tables.lifts_at_once:
            blocked ^= 1 << victim
        if tables.crowns_at_once:
            is_king |= tables.side(board.turn).far_row >> landing & 1
    return stretches


def list_full_forms(board: Board, naming: Naming, written: Written) -> list[Written]:
    """Returns an abbreviated move in full, once for each piece that it may mean, legal or not."""
    if written.is_bare_capture:
        captures = drop_duplicate_routes(naming, board.legal_captures())
        ends = dict.fromkeys(
            (naming.codes[move.start], naming.codes[move.end]) for move in captures
        )
        return [Written([start, end], "x", written.offset) for start, end in ends]
    return _fill_in_start(board.own, naming, written)


def guess_full_form(board: Board, naming: Naming, written: Written) -> Written | None:
    """Returns the likeliest full form of an illegal abbreviated move, or None if no piece fits."""
    end = naming.cells[written.squares[-1]]
    routes = board.search().routes(board.capturers())

    def doubt(whole: Written) -> tuple[bool, bool, int]:
        cells = [naming.cells[code] for code in whole.squares]
        if min(cells) < 0:
            return True, True, 0
        is_possible = is_step(board, cells) or bool(select_routes(board, routes, cells))
        (_, rank), (_, end_rank) = naming.grid.places[cells[0]], naming.grid.places[end]
        return not is_possible, naming.grid.direction(cells[0], end) < 0, abs(rank - end_rank)

    return min(_fill_in_start(board.own, naming, written), key=doubt, default=None)


def is_the_opponents(state: State, tables: Tables, naming: Naming, written: Written) -> bool:
    """Returns whether the side that is not to move could play this move, but not the mover."""

    def can_play(turn: int) -> bool:
        board = Board(tables, State(state.white, state.black, state.kings, turn))
        wholes = list_full_forms(board, naming, written)
        return any(find_meanings(board, [naming.cells[code] for code in w.squares]) for w in wholes)

    return can_play(state.turn ^ 1) and not can_play(state.turn)


def _fill_in_start(pieces: int, naming: Naming, written: Written) -> list[Written]:
    """Returns an abbreviated move in full, once for each of these pieces on its start file."""
    first, *others = written.squares
    return [
        Written([code, *others], written.sign, written.offset)
        for code in codes_named(first)
        if naming.cells[code] >= 0 and pieces >> naming.cells[code] & 1
    ]
