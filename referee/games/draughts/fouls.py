"""Finds which rule an illegal move breaks, and what it does to the board if it stands."""

from itertools import pairwise

from referee.games.draughts.board import Board, play_move
from referee.games.draughts.captures import Move
from referee.games.draughts.matching import guess_full_form, is_step, select_routes
from referee.games.draughts.spelling import name_squares, spell_moves
from referee.games.draughts.state import NO_RUNS, SIDES, State
from referee.games.draughts.tables import Tables
from referee.games.protocol import Ending, Foul
from referee.model.messages import Message, Plural, Words, and_list, one_of, side_name
from referee.notation.pdn.moves import Written, code_name, codes_named
from referee.rules.geometry import LINES, Naming


def diagnose_move(board: Board, naming: Naming, written: Written, end: Ending | None) -> Foul:
    """Returns the foul that an illegal move commits, with the moves that were legal.

    `end` is the game's ending, if the game was already over.
    """
    if written.is_bare_capture:
        return Foul("illegal-move", Message("a bare x is the only capture, but here there is none"))
    if end is not None:
        return Foul("game-over", Message("the game was already over: {detail}", detail=end.detail))
    foul = _find_foul(board, naming, written)
    foul.legal = tuple(spell_moves(naming, board.legal_moves()))
    if not foul.rule.startswith("capture-") and board.must_capture():
        foul.message = Message(
            "{reason}; {side} had to capture: {moves}",
            reason=foul.message,
            side=side_name(SIDES[board.turn]),
            moves=one_of(foul.legal),
        )
    return foul


def _find_foul(board: Board, naming: Naming, written: Written) -> Foul:
    """Returns the first rule that an illegal move breaks, in a game that is not over."""
    if written.is_abbreviated:
        whole = guess_full_form(board, naming, written)
        if whole is None:
            return _explain_empty_file(board, naming, written.squares[0])
        written = whole
    cells = [naming.cells[code] for code in written.squares]
    start, name = cells[0], code_name(written.squares[0])
    mover, other = side_name(SIDES[board.turn]), side_name(SIDES[board.turn ^ 1])
    if start >= 0 and board.enemy >> start & 1:
        message = Message(
            "it is {side}'s turn, but the piece on {square} is {other}'s",
            side=mover,
            square=name,
            other=other,
        )
        return Foul("wrong-turn", message)
    if start >= 0 and not board.own >> start & 1:
        return Foul("no-piece", Message("there is no piece on {square}", square=name))
    if min(cells) < 0:
        missing = code_name(written.squares[cells.index(-1)])
        message = Message("{square} is not a playing square of this board", square=missing)
        return Foul("illegal-move", message)

    routes = board.search().routes(board.capturers())
    meant = select_routes(board, routes, cells)
    legal = board.legal_captures()
    for route in meant:
        if not route.is_complete:
            return _explain_early_stop(naming, route, routes)
    if meant:
        played = max(meant, key=lambda route: route.rank)
        best = one_of(spell_moves(naming, legal))
        reason = _explain_precedence(board, played, legal[0])
        return Foul("capture-majority", Message("{reason}: {moves}", reason=reason, moves=best))
    if not is_step(board, cells):
        foul = _explain_impossible_path(board, naming, cells, written.sign == "x")
        capture = _find_misquoted_capture(board, routes, cells)
        if capture is not None:
            foul.message = Message(
                "as a path, {reason}; in Hub's form, the capture from {start} to {end} "
                "takes {victims}, not {listed}",
                reason=foul.message,
                start=name,
                end=code_name(written.squares[1]),
                victims=name_squares(naming, capture.taken),
                listed=", ".join(code_name(code) for code in sorted(written.squares[2:])),
            )
        return foul
    if board.must_capture():
        clause = "king-capture" if board.capturers() & ~board.kings == 0 else ""
        message = Message(
            "{side} had to capture: {moves}", side=mover, moves=one_of(spell_moves(naming, legal))
        )
        return Foul("capture-required", message, clause=clause)
    message = Message(
        "the king on {square} has made {moves} in a row, and {side} has a man",
        square=name,
        moves=Plural("{count} quiet move", "{count} quiet moves", board.own_run),
        side=mover,
    )
    return Foul("king-move-limit", message)


def _find_misquoted_capture(board: Board, routes: list[Move], cells: list[int]) -> Move | None:
    """Returns the capture that a move in Hub's form means, if only its list of victims is wrong."""
    if not any(board.enemy >> cell & 1 for cell in cells[2:]):
        return None
    whole = [route for route in select_routes(board, routes, cells[:2]) if route.is_complete]
    return max(whole, key=lambda route: route.rank, default=None)


def _explain_empty_file(board: Board, naming: Naming, code: int) -> Foul:
    """Returns the foul of an abbreviated move from a file on which the mover has no piece."""
    file = code_name(code)
    cells = [naming.cells[square] for square in codes_named(code) if naming.cells[square] >= 0]
    if not cells:
        return Foul("illegal-move", Message("this board has no file {file}", file=file))
    rule = "wrong-turn" if all(board.enemy >> cell & 1 for cell in cells) else "no-piece"
    side = side_name(SIDES[board.turn])
    return Foul(rule, Message("{side} has no piece on file {file}", side=side, file=file))


def _explain_early_stop(naming: Naming, played: Move, routes: list[Move]) -> Foul:
    """Returns the foul of a capture that stops too soon, with the pieces it had yet to take."""
    jumps = len(played.victims)
    longer = [
        route
        for route in routes
        if route.start == played.start
        and route.victims[:jumps] == played.victims
        and len(route.victims) > jumps
    ]
    here = naming.name(played.end)
    onward = [route for route in longer if route.landings[jumps - 1] == played.end]
    victims = name_squares(naming, sum({1 << route.victims[jumps] for route in onward or longer}))
    if onward:
        message = Message(
            "the capture stops on {square}, but must go on over {victims}",
            square=here,
            victims=victims,
        )
    else:
        message = Message(
            "the king stops on {square}, but had to land on {landings} and go on over {victims}",
            square=here,
            landings=name_squares(
                naming, sum({1 << route.landings[jumps - 1] for route in longer})
            ),
            victims=victims,
        )
    return Foul("capture-incomplete", message)


def _explain_precedence(board: Board, played: Move, best: Move) -> Words:
    """Says by which criterion of precedence `best` beats the capture that was played."""

    def victims_of(move: Move) -> Words:
        kings = (move.taken & board.kings).bit_count()
        parts = (
            Plural("{count} man", "{count} men", len(move.victims) - kings),
            Plural("{count} king", "{count} kings", kings),
        )
        return and_list(part for part in parts if part.count)

    for criterion in board.tables.precedence:
        if criterion == "count" and len(played.victims) != len(best.victims):
            # A bare number needs a sentence of its own: French says "en prendre 2".
            return Message(
                "this takes {taken}, where {number} had to be taken",
                taken=Plural("{count} piece", "{count} pieces", len(played.victims)),
                number=len(best.victims),
            )
        if criterion in ("value", "kings") and victims_of(played) != victims_of(best):
            taken, due = victims_of(played), victims_of(best)
            return Message("this takes {taken}, where {due} had to be taken", taken=taken, due=due)
        if criterion == "by-king" and (board.kings >> played.start ^ board.kings >> best.start) & 1:
            return Message("a man captures where a king had to")
    return Message("another capture meets a king sooner")


def _explain_impossible_path(
    board: Board, naming: Naming, cells: list[int], is_capture: bool
) -> Foul:
    """Follows the written path, and returns the first thing that the piece cannot do."""
    tables, grid, name = board.tables, board.tables.grid, naming.name
    side = tables.side(board.turn)
    is_king = bool(board.kings >> cells[0] & 1)
    occupied = (board.own | board.enemy) ^ 1 << cells[0]
    is_capture = is_capture or len(cells) > 2
    taken, came = 0, -1

    def foul(message: Words, clause: str = "") -> Foul:
        usual = f"{'king' if is_king else 'man'}-{'capture' if is_capture else 'move'}"
        return Foul("illegal-move", message, clause=clause or usual)

    for start, end in pairwise(cells):
        way = grid.direction(start, end)
        on_far_row = taken and not is_king and side.far_row >> start & 1
        if on_far_row and tables.crown_ends_move:
            return foul(
                Message("the man is crowned on {square}, which ends the move", square=name(start)),
                "promotion",
            )
        is_king = is_king or bool(on_far_row and tables.crowns_at_once)
        if occupied >> end & 1:
            if taken >> end & 1:
                return foul(
                    Message("the piece taken on {square} stays until the end", square=name(end)),
                    "lifting",
                )
            return foul(Message("{square} is occupied", square=name(end)))
        if start == end and not is_capture:
            return foul(Message("the piece must leave {square}", square=name(start)))
        ray = grid.ray(start, way) if way >= 0 else [end]
        between = ray[: ray.index(end)]
        pieces = [cell for cell in between if occupied >> cell & 1]
        if way < 0 or way not in (tables.king_jumps if is_capture or pieces else tables.king_steps):
            if is_capture:
                return foul(_word_no_capture(name(start), name(end)))
            return foul(_word_not_in_line(tables.king_steps, name(start), name(end)))

        if not pieces:
            if is_capture and (between or len(cells) > 2):
                return foul(
                    Message(
                        "there is nothing to capture between {start} and {end}",
                        start=name(start),
                        end=name(end),
                    )
                )
            is_capture = False
            if between and is_king:
                return foul(Message("a king moves one square at a time"))
            if between:
                return foul(Message("a man moves one square at a time"))
            return foul(Message("a man may not move backward"))
        is_capture = True
        victim = pieces[0]
        for cell in pieces:
            if board.own >> cell & 1:
                return foul(
                    Message(
                        "a piece may not jump its own side's piece on {square}", square=name(cell)
                    )
                )
            if taken >> cell & 1:
                return foul(
                    Message("the piece on {square} has been jumped already", square=name(cell)),
                    "lifting",
                )
        if len(pieces) > 1:
            one, other = name(pieces[0]), name(pieces[1])
            return foul(
                Message(
                    "one jump may not pass two pieces, on {one} and {other}", one=one, other=other
                )
            )
        if len(between) > 1 and not (is_king and tables.kings_fly):
            if on_far_row:
                return foul(
                    Message("a man that only passes {square} is not crowned", square=name(start)),
                    "promotion",
                )
            return foul(
                Message(
                    "this piece jumps only a neighbour, to the square behind {square}",
                    square=name(victim),
                )
            )
        if between[-1] != victim and not tables.lands_anywhere:
            return foul(Message("the king must land directly behind {square}", square=name(victim)))
        if not is_king and way not in side.jumps:
            return foul(Message("a man may not capture backward"))
        if not is_king and board.kings >> victim & 1 and not tables.men_capture_kings:
            return foul(Message("a man may not capture the king on {square}", square=name(victim)))
        if way ^ 1 == came and not tables.may_reverse:
            return foul(
                Message("the piece may not turn straight back on {square}", square=name(start))
            )
        came = way
        if tables.lifts_at_once:
            occupied ^= 1 << victim
        taken |= 1 << victim
    return foul(_word_no_capture(name(cells[0]), name(cells[-1])))


def _word_no_capture(start: str, end: str) -> Words:
    return Message("no capture leads from {start} to {end}", start=start, end=end)


def _word_not_in_line(ways: bytes, start: str, end: str) -> Words:
    if tuple(ways) == LINES["diagonal"]:
        return Message("{start} and {end} are not on one diagonal", start=start, end=end)
    if tuple(ways) == LINES["straight"]:
        return Message("{start} and {end} are not on one rank or file", start=start, end=end)
    return Message("{start} and {end} are not on one line", start=start, end=end)


def carry_out_foul(
    tables: Tables, naming: Naming, state: State, move: Written, reply: Written | None
) -> list[State]:
    """Returns the states that an illegal move may leave if it stands. See `Rules.carried_out`."""
    cells = [naming.cells[code] for code in move.squares]
    if min(cells) < 0 or not (state.white | state.black) >> cells[0] & 1:
        return []
    is_out_of_turn = bool(state.enemy >> cells[0] & 1)
    if is_out_of_turn:
        state = _pass_turn(tables, state)
    moves = _list_written_moves(Board(tables, state), cells, move.sign == "x")
    states = list(dict.fromkeys(play_move(tables, state, meant) for meant in moves))
    if reply is None:
        return states
    # A move out of turn is either a second move in a row or a move of the opponent's piece.
    # Who replies tells which.
    cell = naming.cells[reply.squares[0]]
    answered = [after for after in states if cell < 0 or not after.enemy >> cell & 1]
    if answered or not is_out_of_turn:
        return answered
    return [_pass_turn(tables, after) for after in states]


def find_attempted_move(tables: Tables, state: State, cells: list[int]) -> Move | None:
    """Returns the step or capture that an illegal move attempts, or None if there is none.

    If several captures fit, it is the one that `diagnose_move` describes.
    """
    if min(cells) < 0 or not (state.white | state.black) >> cells[0] & 1:
        return None
    board = Board(tables, _pass_turn(tables, state) if state.enemy >> cells[0] & 1 else state)
    routes = board.search().routes(board.capturers())
    meant = select_routes(board, routes, cells)
    if meant:
        stopped_short = (route for route in meant if not route.is_complete)
        return next(stopped_short, max(meant, key=lambda route: route.rank))
    if is_step(board, cells):
        return board.step(cells[0], cells[1])
    return _find_misquoted_capture(board, routes, cells)


def _list_written_moves(board: Board, cells: list[int], is_capture: bool) -> list[Move]:
    """Returns the moves that would carry out the written squares, whatever rule they break."""
    routes = board.search().routes(board.capturers())
    meant = select_routes(board, routes, cells)
    if is_step(board, cells) and not (is_capture and meant):
        return [board.step(cells[0], cells[1])]
    return meant or _force_move(board, cells, is_capture)


def _force_move(board: Board, cells: list[int], is_capture: bool) -> list[Move]:
    """Returns a move that puts the piece on its last square, though it cannot get there.

    A capture removes the enemy pieces on the way. The list is empty if the last square is occupied,
    or if a jump follows no line.
    """
    grid = board.tables.grid
    if (board.own | board.enemy) >> cells[-1] & 1:
        return []
    victims = []
    for start, end in pairwise(cells if is_capture else []):
        way = grid.direction(start, end)
        if way < 0:
            return []  # Nobody can tell which pieces were lifted.
        ray = grid.ray(start, way)
        victims += [cell for cell in ray[: ray.index(end)] if board.enemy >> cell & 1]
    return [Move(cells[0], cells[1:], victims, board.step(cells[0], cells[-1]).ends_as_king)]


def _pass_turn(tables: Tables, state: State) -> State:
    other = State(state.white, state.black, state.kings, state.turn ^ 1, NO_RUNS, state.ply)
    return Board(tables, other).begin()
