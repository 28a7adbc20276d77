"""Random draughts positions, each with a written move, for `verify`."""

from collections.abc import Iterator
from random import Random

from referee.games.draughts.board import Board
from referee.games.draughts.book import Book
from referee.games.draughts.spelling import spell
from referee.games.draughts.state import NO_RUNS, State
from referee.games.draughts.variant import Draughts, standard_draughts
from referee.games.sampling import Sample, mutated
from referee.rules.geometry import cells_of


def sample_tags(book: Book, random: Random) -> dict[str, str]:
    return {"Game": book.id}


def samples(book: Book, random: Random) -> Iterator[Sample]:
    game = standard_draughts(book)
    texts: list[str] = []
    while True:
        state = random_state(game, random)
        texts = _tempting_moves(game, state, random) or texts
        if texts:
            text = random.choice(texts)
            yield game, state, mutated(game, text, random) if random.random() < 0.3 else text


def random_state(game: Draughts, random: Random) -> State:
    """Pieces thrown into one part of the board, so that captures are common."""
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


def _tempting_moves(game: Draughts, state: State, random: Random) -> list[str]:
    """Legal moves, and those that only the duty to capture or to go on rules out."""
    board = Board(game.tables, state)
    routes = board.search().routes(board.capturers())
    steps = [board.step(a, b) for a in cells_of(board.own) for b in cells_of(board.targets(a))]
    moves = random.choice([m for m in (routes, routes, steps, board.legal_moves()) if m] or [[]])
    texts = []
    for move in moves:
        first, *rest = spell(game.naming, move).split("x")
        between = [square for square in rest[:-1] if random.random() < 0.5]
        texts.append("x".join([first, *between, *rest[-1:]]))
    return texts
