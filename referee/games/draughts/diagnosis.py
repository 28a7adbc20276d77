"""Which rule a refused move breaks, and how."""

from referee.games.draughts.board import Board
from referee.games.draughts.captures import Move
from referee.games.draughts.matching import fits, is_step
from referee.games.draughts.misshapen import explain_shape
from referee.games.draughts.spelling import names, spell_all
from referee.games.draughts.tables import SIDES
from referee.games.protocol import End, Foul
from referee.model.messages import Plural, one_of
from referee.notation.written import Written, code_name
from referee.rules.geometry import Naming


def diagnose(board: Board, naming: Naming, written: Written, end: End | None) -> Foul:
    if end is not None:
        return Foul("game-over", f"the game was already over: {end.detail}")
    foul = _foul(board, naming, written)
    foul.legal = tuple(spell_all(naming, board.legal_moves()))
    if not foul.rule.startswith("capture-") and board.capturers():
        foul.message += f"; {SIDES[board.turn].title()} had to capture: {one_of(foul.legal)}"
    return foul


def _foul(board: Board, naming: Naming, written: Written) -> Foul:
    cells = [naming.cells[code] for code in written.squares]
    start, name = cells[0], code_name(written.squares[0])
    mover, other = SIDES[board.turn].title(), SIDES[board.turn ^ 1].title()
    if start >= 0 and board.enemy >> start & 1:
        return Foul("wrong-turn", f"it is {mover}'s turn, but the piece on {name} is {other}'s")
    if start >= 0 and not board.own >> start & 1:
        return Foul("no-piece", f"there is no piece on {name}")
    if min(cells) < 0:
        missing = code_name(written.squares[cells.index(-1)])
        return Foul("illegal-move", f"{missing} is not a playing square of this board")

    routes = board.search().routes(board.capturers())
    fitting = [route for route in routes if fits(board, route, cells)]
    legal = board.legal_moves()
    for route in fitting:
        if not route.is_complete:
            return _incomplete(naming, route, routes)
    if fitting:
        played = max(fitting, key=lambda route: route.rank)
        best = one_of(spell_all(naming, legal))
        return Foul("capture-majority", f"{_outranked(board, played, legal[0])}: {best}")
    if not is_step(board, cells):
        return explain_shape(board, naming, cells, written.sign == "x")
    if routes:
        clause = "king-capture" if board.capturers() & ~board.kings == 0 else ""
        message = f"{mover} had to capture: {one_of(spell_all(naming, legal))}"
        return Foul("capture-required", message, clause=clause)
    return Foul(
        "king-move-limit",
        f"the king on {name} has made {board.own_run} quiet moves in a row, and {mover} has a man",
    )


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
        return Foul(
            "capture-incomplete", f"the capture stops on {here}, but must go on over {victims}"
        )
    landings = names(naming, sum({1 << route.landings[jumps - 1] for route in longer}))
    return Foul(
        "capture-incomplete",
        f"the king stops on {here}, but had to land on {landings} and go on over {victims}",
    )


def _outranked(board: Board, played: Move, best: Move) -> str:
    def kings(move: Move) -> int:
        return (move.taken & board.kings).bit_count()

    def haul(move: Move) -> str:
        men = len(move.victims) - kings(move)
        parts = [str(Plural("{count} man", "{count} men", men))] * (men > 0)
        return " and ".join(
            parts + [str(Plural("{count} king", "{count} kings", kings(move)))] * (kings(move) > 0)
        )

    for criterion in board.tables.precedence:
        if criterion == "count" and len(played.victims) != len(best.victims):
            taken = Plural("{count} piece", "{count} pieces", len(played.victims))
            return f"this takes {taken}, where {len(best.victims)} had to be taken"
        if criterion in ("value", "kings") and haul(played) != haul(best):
            return f"this takes {haul(played)}, where {haul(best)} had to be taken"
        if criterion == "by-king" and (board.kings >> played.start ^ board.kings >> best.start) & 1:
            return "a man captures where a king had to"
    return "another capture meets a king sooner"
