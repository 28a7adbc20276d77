"""Replays a line of draughts moves, following every reading of an ambiguous capture."""

from bisect import bisect_right

from referee.games.draughts.board import Board
from referee.games.draughts.captures import Move
from referee.games.draughts.diagnosis import diagnose
from referee.games.draughts.game import Draughts
from referee.games.draughts.matching import is_step, is_whole_path
from referee.games.draughts.spelling import names, spell, spell_all
from referee.games.lines import as_illegible, in_variation, setup_at, variations_by_move
from referee.games.protocol import Objection, Ply, Replay
from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.messages import one_of
from referee.notation.fen import Fen
from referee.notation.written import Line, Written


class Trail:
    """The plies of one reading that were looked at closely, newest first."""

    def __init__(self, ply: Ply, remarks: list[Objection], earlier: "Trail | None") -> None:
        self.ply = ply
        self.remarks = remarks
        self.earlier = earlier


class Reading:
    def __init__(self, board: Board, trail: Trail | None = None) -> None:
        self.board = board
        self.trail = trail


def replay(game: Draughts, setup: Fen | None, line: Line, history: bool = False) -> list[Replay]:
    """One replay for each reading that lasts longest, the likeliest first."""
    start = game.start(setup, line)
    board, index = start.copy(), 0
    if not (history or line.variations or line.setups):
        index = _play_plain(game, board, line, 0, len(line.moves))
        if index == len(line.moves) and setup is None and game.has_fixed_start:
            return [_concluded(game, start, board, line, [])]
    run = _Run(game, history)
    if setup is not None:
        run.check_far_rows(start, -1)
    elif game.has_lone_man:
        note = f"there is no FEN, so Black's man starts on {names(game.naming, start.black)}"
        run.remarks.append(Objection("note", "set-up", note))
    readings, fault, index = run.follow([Reading(board)], line, index)
    if fault is not None:
        fault = as_illegible(fault, line, setup is not None, index)
    return [run.result(start, line, r, fault) for r in readings]


def replay_from(
    game: Draughts, boards: list[Board], line: Line, index: int, from_setup: bool
) -> tuple[list[Replay], int]:
    """As `replay`, with history, from the move at `index`. Also gives the index reached."""
    run = _Run(game, True)
    readings, fault, index = run.follow([Reading(board) for board in boards], line, index)
    if fault is not None:
        fault = as_illegible(fault, line, from_setup, index)
    return [run.result(boards[0], line, reading, fault) for reading in readings], index


def _concluded(game: Draughts, start: Board, board: Board, line: Line, trail: list[Ply]) -> Replay:
    """The replay that has come to `board`, with its outcome."""
    result = Replay(game, start, board, board.ply, digest=board.digest())
    if board.own or board.enemy:  # Problem books have blank diagrams, which nobody has won.
        result.end, result.end_ply = game.end(board), board.ply
    draw = game.draw(board) if board.drawn_at >= 0 else None
    if draw is not None:
        if board.drawn_at < board.ply:
            what = "a draw could be claimed" if draw.needs_claim else "the game was drawn"
            message = f"{what} here ({draw.rule}: {draw.detail}), but play went on"
            warning = Objection("warning", "played-past-draw", message, clause=draw.rule)
            warning.ply_number = board.drawn_at
            extra = sum(ply.width - 1 for ply in trail if ply.number < board.drawn_at)
            if board.drawn_at:
                warning.offset = line.written(board.drawn_at - 1 + extra).offset
            result.remarks.append(warning)
        if result.end is None:
            result.end, result.end_ply = draw, board.drawn_at
    return result


class _Run:
    def __init__(self, game: Draughts, history: bool) -> None:
        self.game = game
        self.history = history
        self.remarks: list[Objection] = []
        self.variation_plies: list[Ply] = []

    def result(self, start: Board, line: Line, reading: Reading, fault: Objection | None) -> Replay:
        plies, remarks = _unwound(reading.trail)
        result = _concluded(self.game, start, reading.board, line, plies)
        result.fault, result.history = fault, plies
        result.remarks += self.remarks + remarks
        result.variation_plies = self.variation_plies
        return result

    def follow(
        self, readings: list[Reading], line: Line, index: int = 0
    ) -> tuple[list[Reading], Objection | None, int]:
        """The readings at the end of the line, or else before its fault, with that move's index."""
        variations = variations_by_move(line)
        setups = {before: (offset, text) for before, offset, text in line.setups}
        stops = sorted({*variations, *setups, len(line.moves)})
        while True:
            if index in setups:
                readings = self._set_up(readings[0], line, index, *setups.pop(index))
            if index == len(line.moves):
                for variation in variations.get(index, ()):
                    self._variation(readings, [], variation)
                return readings, None, index
            if len(readings) == 1 and not self.history and index not in variations:
                stop = stops[bisect_right(stops, index)]
                index = _play_plain(self.game, readings[0].board, line, index, stop)
                if index == stop:
                    continue
            written, width = joined(line, index, readings[0].board)
            try:
                following = self._advance(readings, written, width)
                fault = None if following else self._fault(readings[0].board, written)
            except Unreadable as error:
                raise Unreadable(error.rule, error.message, written.offset) from None
            for replaced in range(index, index + width):
                for variation in variations.get(replaced, ()):
                    self._variation(readings, following, variation)
            if fault is not None:
                return readings, fault, index
            readings, index = following, index + width

    def _advance(self, readings: list[Reading], written: Written, width: int) -> list[Reading]:
        following: dict[int, Reading] = {}
        for reading in readings:
            board = reading.board
            moves = self.game.meanings(board, written)
            for move in moves:
                ply = self._ply(board, written)
                ply.after, ply.spelled = board.after(move), spell(self.game.naming, move)
                ply.width = width
                trail = Trail(ply, self._slips(ply, move, moves), reading.trail)
                following.setdefault(ply.after.key(), Reading(ply.after.copy(), trail))
        if len(following) > limits.READINGS:
            message = f"the ambiguous captures have more than {limits.READINGS} readings"
            raise Unreadable("limit", message)
        return list(following.values())

    def _ply(self, board: Board, written: Written) -> Ply:
        mover = self.game.mover(board)
        return Ply(board.ply + 1, written.offset, str(written), mover, written, board)

    def _fault(self, board: Board, written: Written) -> Objection:
        foul = diagnose(board, self.game.naming, written, self.game.end(board))
        return Objection.to_foul(foul, self._ply(board, written))

    def _slips(self, ply: Ply, move: Move, moves: list[Move]) -> list[Objection]:
        game, written = self.game, ply.event
        cells = [game.naming.cells[code] for code in written.squares]
        slips = []
        whole = [other for other in moves if is_whole_path(other, cells)]
        if len(moves) > 1 and whole != [move]:
            routes = spell_all(game.naming, moves)
            message = f"this fits {one_of(routes)}; the game is read with {ply.spelled}"
            slips.append(Objection("warning", "ambiguous-capture", message, ply, legal=(*routes,)))
        severity, slip = "note", ""
        if ply.width > 1:
            slip = "one capture is written as a ply for each jump"
        elif not written.sign:
            slip = "a move is written with no sign between its squares"
        elif written.sign == "x" and not move.taken:
            slip = "a quiet move is written as a capture"
        elif written.sign == "-" and move.taken and not game.captures_with_dash:
            slip = "a capture is written as a quiet move"
            if is_step(ply.before, cells):
                severity, slip = "warning", f"{slip}; as a quiet move it would miss the capture"
        if slip:
            slips.append(Objection(severity, "notation", slip, ply))
        return slips

    def _variation(self, before: list[Reading], after: list[Reading], line: Line) -> None:
        readings = before
        if line.moves and after:
            cell = self.game.naming.cells[line.written(0).squares[0]]
            if cell >= 0 and before[0].board.enemy >> cell & 1:
                readings = after
                note = "this variation goes on from the move before it, and does not replace it"
                self.remarks.append(Objection("note", "notation", note, offset=line.offset))
        readings, fault, _ = self.follow([Reading(r.board.copy()) for r in readings], line)
        plies, remarks = _unwound(readings[0].trail)
        self.variation_plies += plies
        self.remarks += remarks
        if fault is not None:
            self.remarks.append(in_variation(fault))

    def _set_up(
        self, reading: Reading, line: Line, index: int, offset: int, text: str
    ) -> list[Reading]:
        board, note = setup_at(lambda setup: self.game.start(setup, line, index), offset, text)
        played = reading.board.ply
        board = Board(board.tables, board.white, board.black, board.kings, board.turn, played)
        self.remarks.append(note)
        self.check_far_rows(board, offset)
        return [Reading(board.begin(), reading.trail)]

    def check_far_rows(self, board: Board, offset: int) -> None:
        tables = board.tables
        men = (
            board.white & tables.white.far_row | board.black & tables.black.far_row
        ) & ~board.kings
        if men:
            message = f"a man on its crowning row stays a man: {names(self.game.naming, men)}"
            tag = "FEN" if offset < 0 else ""
            self.remarks.append(Objection("warning", "notation", message, None, offset, tag))


def _play_plain(game: Draughts, board: Board, line: Line, index: int, stop: int) -> int:
    played = board.ply
    try:
        return board.play_plain(line, index, stop, game.naming.cells)
    except Unreadable as error:
        offset = line.written(index + board.ply - played).offset
        raise Unreadable(error.rule, error.message, offset) from None


def joined(line: Line, index: int, board: Board | None = None) -> tuple[Written, int]:
    """The move at `index`, with the following plies that are further jumps of the same piece."""
    written = line.written(index)
    width = 1
    while written.sign == "x" and index + width < len(line.moves):
        jump = line.written(index + width)
        if jump.sign != "x" or jump.squares[0] != written.squares[-1]:
            break
        written = Written(written.squares + jump.squares[1:], "x", written.offset)
        width += 1
    is_one_move = width == 1 or board is None or board.capturers()
    return (written, width) if is_one_move else (line.written(index), 1)


def _unwound(trail: Trail | None) -> tuple[list[Ply], list[Objection]]:
    trails = []
    while trail is not None:
        trails.append(trail)
        trail = trail.earlier
    trails.reverse()
    return [step.ply for step in trails], [remark for step in trails for remark in step.remarks]
