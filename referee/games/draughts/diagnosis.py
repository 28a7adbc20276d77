"""Which rule a refused move breaks, and how."""

from referee.games.draughts.abbreviations import likeliest
from referee.games.draughts.board import Board
from referee.games.draughts.captures import Move
from referee.games.draughts.impossible_moves import why_impossible
from referee.games.draughts.matching import fitting, is_step
from referee.games.draughts.spelling import names, spell_all
from referee.games.draughts.state import SIDES
from referee.games.protocol import Ending, Foul
from referee.model.messages import Message, Plural, Words, and_list, one_of, side_name
from referee.notation.written import Written, code_name, codes_named
from referee.rules.geometry import Naming


def diagnose(board: Board, naming: Naming, written: Written, end: Ending | None) -> Foul:
    if written.is_bare_capture:
        return Foul("illegal-move", Message("a bare x is the only capture, but here there is none"))
    if end is not None:
        return Foul("game-over", Message("the game was already over: {detail}", detail=end.detail))
    foul = _foul(board, naming, written)
    foul.legal = tuple(spell_all(naming, board.legal_moves()))
    if not foul.rule.startswith("capture-") and board.capturers():
        foul.message = Message(
            "{reason}; {side} had to capture: {moves}",
            reason=foul.message,
            side=side_name(SIDES[board.turn]),
            moves=one_of(foul.legal),
        )
    return foul


def _foul(board: Board, naming: Naming, written: Written) -> Foul:
    if written.is_abbreviated:
        whole = likeliest(board, naming, written)
        if whole is None:
            return _no_piece_on_file(board, naming, written.squares[0])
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
    meant = fitting(board, routes, cells)
    legal = board.legal_moves()
    for route in meant:
        if not route.is_complete:
            return _incomplete(naming, route, routes)
    if meant:
        played = max(meant, key=lambda route: route.rank)
        best = one_of(spell_all(naming, legal))
        reason = _outranked(board, played, legal[0])
        return Foul("capture-majority", Message("{reason}: {moves}", reason=reason, moves=best))
    if not is_step(board, cells):
        return why_impossible(board, naming, cells, written.sign == "x")
    if routes:
        clause = "king-capture" if board.capturers() & ~board.kings == 0 else ""
        message = Message(
            "{side} had to capture: {moves}", side=mover, moves=one_of(spell_all(naming, legal))
        )
        return Foul("capture-required", message, clause=clause)
    message = Message(
        "the king on {square} has made {moves} in a row, and {side} has a man",
        square=name,
        moves=Plural("{count} quiet move", "{count} quiet moves", board.own_run),
        side=mover,
    )
    return Foul("king-move-limit", message)


def _no_piece_on_file(board: Board, naming: Naming, code: int) -> Foul:
    file = code_name(code)
    cells = [naming.cells[square] for square in codes_named(code) if naming.cells[square] >= 0]
    if not cells:
        return Foul("illegal-move", Message("this board has no file {file}", file=file))
    rule = "wrong-turn" if all(board.enemy >> cell & 1 for cell in cells) else "no-piece"
    side = side_name(SIDES[board.turn])
    return Foul(rule, Message("{side} has no piece on file {file}", side=side, file=file))


def _incomplete(naming: Naming, played: Move, routes: list[Move]) -> Foul:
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
    victims = names(naming, sum({1 << route.victims[jumps] for route in onward or longer}))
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
            landings=names(naming, sum({1 << route.landings[jumps - 1] for route in longer})),
            victims=victims,
        )
    return Foul("capture-incomplete", message)


def _outranked(board: Board, played: Move, best: Move) -> Words:
    def haul(move: Move) -> Words:
        kings = (move.taken & board.kings).bit_count()
        parts = (
            Plural("{count} man", "{count} men", len(move.victims) - kings),
            Plural("{count} king", "{count} kings", kings),
        )
        return and_list(part for part in parts if part.count)

    def too_little(taken: object, due: object) -> Words:
        return Message("this takes {taken}, where {due} had to be taken", taken=taken, due=due)

    for criterion in board.tables.precedence:
        if criterion == "count" and len(played.victims) != len(best.victims):
            taken = Plural("{count} piece", "{count} pieces", len(played.victims))
            return too_little(taken, len(best.victims))
        if criterion in ("value", "kings") and haul(played) != haul(best):
            return too_little(haul(played), haul(best))
        if criterion == "by-king" and (board.kings >> played.start ^ board.kings >> best.start) & 1:
            return Message("a man captures where a king had to")
    return Message("another capture meets a king sooner")
