"""Random draughts positions, moves and whole games, for `verify`."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import dist
from random import Random
from typing import Final

from referee.games.draughts.board import Board
from referee.games.draughts.book import Book, DrawRule
from referee.games.draughts.captures import Move
from referee.games.draughts.engine import Draughts, standard_draughts
from referee.games.draughts.state import NO_RUNS, State
from referee.games.pdn_moves import shortest_form
from referee.games.sampling import Sample, Sampler, mutate_move
from referee.notation.pdn.moves import Written
from referee.rules.geometry import cells_of

_LONGEST: Final = 120
_ATTEMPTS: Final = 40
_MOVES_WEIGHED: Final = 6
_ALWAYS: Final = ("wrong-turn", "no-piece", "illegal-move", "game-over", "no-pieces", "blocked")


def play_random_game(game: Draughts, random: Random) -> str:
    """Returns a random game from the usual start, as PDN with captures in their shortest form."""
    start = state = game.start()
    moves: list[object] = []
    while len(moves) < _LONGEST and (legal := game.legal_moves(state)):
        move = random.choice(legal)
        moves.append(shortest_form(game, state, move))
        state = game.successors(state, move)[0][1]
    return _write_game(game, start, moves)


def play_drawn_ending(game: Draughts, rule: DrawRule, random: Random) -> str | None:
    """Returns the PDN of an ending in which this rule gives the first draw, if one is found."""
    for _ in range(_ATTEMPTS):
        start = state = _set_up_ending(game, rule, random)
        moves: list[Written] = []
        while game.first_draw(state) is None and len(moves) <= (rule.plies or 0) + _LONGEST // 4:
            choices = _pick_candidates(game, state, moves, random)
            if not choices or Board(game.tables, state).capturers():
                break
            move, state = max(choices, key=lambda c: _score_move(game, rule, state, moves, *c))
            moves.append(move)
        draw = game.first_draw(state)
        if draw is not None and draw.rule == rule.id:
            return _write_game(game, start, moves)
    return None


def _set_up_ending(game: Draughts, rule: DrawRule, random: Random) -> State:
    """Sets up the material that a draw rule needs: kings anywhere, and men on their back rows."""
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


def _pick_candidates(
    game: Draughts, state: State, played: Sequence[Written], random: Random
) -> list[tuple[Written, State]]:
    """Returns a few legal moves with their states, including some by men and any that goes back."""
    legal = list(game.legal_moves(state))
    random.shuffle(legal)
    by_men = [move for move in legal if not state.kings >> game.cells[move.squares[0]] & 1]
    back = [move for move in legal if _undoes(move, played)]
    return [game.successors(state, m)[0] for m in (*legal[:_MOVES_WEIGHED], *by_men[:2], *back)]


def _undoes(move: Written, played: Sequence[Written]) -> bool:
    return len(played) > 1 and move.squares == played[-2].squares[::-1]


def _score_move(
    game: Draughts,
    rule: DrawRule,
    before: State,
    played: Sequence[Written],
    move: Written,
    after: State,
) -> tuple[int, ...]:
    """Returns a sort key for a move. The highest does most to bring about a draw by `rule`."""
    draw = game.first_draw(after)
    return (
        draw is None or draw.rule == rule.id,
        not Board(game.tables, after).capturers(),
        max((test.value for test in game.draw_tests(after) if test.rule == rule.id), default=-1),
        _undoes(move, played) == (rule.id == "repetition"),
        before.kings != after.kings,
    )


def _write_game(game: Draughts, start: State, moves: Sequence[object]) -> str:
    return f'[FEN "{game.position(start)}"]\n\n{" ".join(map(str, moves))} *\n'


def aims(book: Book) -> list[str]:
    """Returns the ids of the fouls and the wins that can arise under this book."""
    traits = book.traits
    can_arise = {
        "capture-required": traits.capture_required,
        "capture-incomplete": not traits.may_stop_short,
        "capture-majority": bool(traits.precedence),
        "king-move-limit": traits.king_move_limit > 0,
        "first-king": traits.goal == "first-king",
    }
    return [*_ALWAYS, *(rule for rule, can in can_arise.items() if can)]


def samples(book: Book, random: Random) -> Iterator[Sample]:
    """Yields random positions without end, each with a move that is legal or nearly so."""
    game = standard_draughts(book)
    texts: list[str] = []
    while True:
        state = random_state(game, random)
        if random.random() < 0.04:
            state = _hem_in_mover(game, state)
        texts = _list_tempting_moves(game, state, random) or texts
        if texts:
            text = random.choice(texts)
            yield game, state, mutate_move(game, text, random) if random.random() < 0.3 else text


def random_state(game: Draughts, random: Random) -> State:
    """Returns a random position. Its pieces stand close together, so that captures are common."""
    places = game.tables.grid.places
    file, rank = places[random.choice(list(places))]
    near = sorted(places, key=lambda c: max(abs(places[c][0] - file), abs(places[c][1] - rank)))
    area = near[: random.randint(min(20, len(near)), len(near))]
    cells = random.sample(area, random.randint(2, min(13, len(area) - 1)))
    own = sum(1 << cell for cell in cells[: random.randint(1, 4)])
    enemy = sum(1 << cell for cell in cells) ^ own
    odds = 0.02 if game.tables.first_king_wins else 0.35
    kings = sum(1 << cell for cell in cells if random.random() < odds)
    turn, runs, limit = random.randrange(2), NO_RUNS, game.tables.king_move_limit
    if limit and own & kings:
        king, run = random.choice(cells_of(own & kings)), random.randint(max(1, limit - 1), limit)
        runs = (-1, 0, king, run) if turn else (king, run, -1, 0)
    white, black = (enemy, own) if turn else (own, enemy)
    return Board(game.tables, State(white, black, kings, turn, runs)).begin()


def _hem_in_mover(game: Draughts, state: State) -> State:
    """Returns a position in which the mover is stuck, with no piece or one on a full board."""
    own = state.own & -state.own if state.own.bit_count() > 1 else 0
    enemy = game.tables.mask ^ own if own else state.enemy
    white, black = (enemy, own) if state.turn else (own, enemy)
    return Board(game.tables, State(white, black, 0, state.turn)).begin()


def _list_tempting_moves(game: Draughts, state: State, random: Random) -> list[str]:
    """Returns some legal moves, or some that only a rule about captures forbids, as text."""
    board = Board(game.tables, state)
    routes = board.search().routes(board.capturers())
    steps = [board.step(a, b) for a in cells_of(board.own) for b in cells_of(board.targets(a))]
    chains = [route for route in routes if len(route.victims) > 1]
    kinds = [moves for moves in (routes, chains, steps, board.legal_moves()) if moves]
    return [_write_loosely(game, move, random) for move in random.choice(kinds or [[]])]


def _write_loosely(game: Draughts, move: Move, random: Random) -> str:
    """Writes a move in full, or with landings left out, or with one moved along its jump's line."""
    grid, landings = game.tables.grid, list(move.landings)
    if len(landings) > 1 and random.random() < 0.3:
        at = random.randrange(len(landings) - 1)
        victim = move.victims[at]
        landings[at] = random.choice(grid.ray(victim, grid.direction(victim, landings[at])))
    odds = random.choice((0.5, 1))
    cells = [move.start, *(cell for cell in landings[:-1] if random.random() < odds), move.end]
    return ("x" if move.victims else "-").join(map(game.naming.name, cells))


def sample_games(book: Book, random: Random) -> Iterator[tuple[str, str | None]]:
    """Yields a random game, and then an ending for each draw rule.

    Yields what each one tests, and its text, which is None if no such ending was found.
    """
    game = standard_draughts(book)
    yield "whole game", play_random_game(game, random)
    for rule in book.draws.values():
        yield rule.id, play_drawn_ending(game, rule, random)


def distance_to_win(game: Draughts, state: State) -> float:
    """Estimates how far White is from a win: by Black's pieces, and then by the gap to them."""
    places = game.tables.grid.places
    pairs = product(cells_of(state.white), cells_of(state.black))
    gap = min((dist(places[white], places[black]) for white, black in pairs), default=0)
    return state.black.bit_count() + gap / len(places)


def stated_in(book: Book) -> dict[str, tuple[str, ...]]:
    """Returns the ids of the rules whose statements describe each trait."""
    goals = {"first-king": (), "first-without-pieces": ("no-pieces",)}
    return {
        "traits.opener": ("wrong-turn",),
        "traits.either_may_open": ("wrong-turn",),
        "traits.lines": ("man-move", "king-move"),
        "traits.capture_lines": ("man-capture", "king-capture"),
        "traits.men_capture_backward": ("man-capture",),
        "traits.men_capture_kings": ("man-capture",),
        "traits.kings_fly": ("king-move", "king-capture"),
        "traits.kings_land": ("king-capture",),
        "traits.victims_lifted": ("lifting",),
        "traits.crowning": ("promotion",),
        "traits.capture_required": ("capture-required",),
        "traits.precedence": ("capture-majority",),
        "traits.man_value": ("capture-majority",),
        "traits.king_value": ("capture-majority",),
        "traits.may_stop_short": ("capture-incomplete",),
        "traits.king_must_go_on": ("capture-incomplete",),
        "traits.king_move_limit": ("king-move-limit",),
        "traits.goal": goals.get(book.traits.goal, ("no-pieces", "blocked")),
    }


SAMPLER = Sampler(
    aims=aims,
    stated_in=stated_in,
    distance_to_win=distance_to_win,
    samples=samples,
    games=sample_games,
)
