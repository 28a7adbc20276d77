"""Random positions and random written moves, put to both the engine and Z3."""

import re
from collections.abc import Iterator
from random import Random
from typing import Any

from attrs import evolve

from referee.games.draughts.board import Board
from referee.games.draughts.game import Draughts, standard_draughts
from referee.games.draughts.spelling import spell
from referee.games.listed import ListGame
from referee.games.protocol import AnyGame, Foul, Ply
from referee.games.written_moves import event_of
from referee.judging.other_games import list_game, stepping_game
from referee.model.errors import Unreadable
from referee.proof.checking import prove, prove_legal, statement_of
from referee.rules.book import RuleBook
from referee.rules.geometry import cells_of

_NAMES = ("red", "blue", "green", "yellow")
_WORDS = (("right", "wrong"), ("fold", "call tie"), ("stake", "raise"))


def sample_tags(book: RuleBook, random: Random) -> dict[str, str]:
    """Tags for a short game of a kind written as a move list."""
    fewest, *most = book.spec["players"]
    tags = {"Game": book.id, "Players": " ".join(_NAMES[: random.randint(fewest, *(most or [4]))])}
    if book.id == "ladders":
        tags |= {
            "Ladders": "4-14, 40-22, 30-88, 91-99",
            "Tortoises": "7, 14, 95",
            "Rabbits": "3, 31",
        }
    elif book.id == "dada":
        tags |= {
            "Track": "16",
            "Horses": str(random.randint(2, 3)),
            "Position": "red 2 15, blue 3 18",
        }
    elif book.id == "trophy-race":
        tags |= {"Track": "16"} | random.choice([{}, {"Overtaking": "2, 3, 4, 9, 13"}])
    elif book.id == "chaos":
        tags["Pieces"] = str(random.randint(3, 6))
    return tags


def new_game(book: RuleBook, random: Random) -> tuple[AnyGame, Any]:
    if book.engine == "draughts":
        draughts = standard_draughts(book)
        return draughts, draughts.start(None)
    if book.is_move_list:
        listed = list_game(book, sample_tags(book, random))
        return listed, listed.start
    return stepping_game(book), stepping_game(book).start(None)


def random_board(game: Draughts, random: Random) -> Board:
    """Pieces thrown into one part of the board, so that captures are common."""
    grid = game.tables.grid
    file, rank = grid.places[random.choice(list(grid.places))]
    near = sorted(
        grid.places, key=lambda c: max(abs(grid.places[c][0] - file), abs(grid.places[c][1] - rank))
    )
    cells = random.sample(near[: random.randint(20, len(near))], random.randint(2, 13))
    own = sum(1 << cell for cell in cells[: random.randint(1, 4)])
    enemy = sum(1 << cell for cell in cells) ^ own
    odds = 0.02 if game.tables.first_king_wins else 0.35
    kings = sum(1 << cell for cell in cells if random.random() < odds)
    turn = random.randrange(2)
    board = Board(game.tables, *((enemy, own) if turn else (own, enemy)), kings, turn)
    if game.tables.king_move_limit and own & kings:
        board.own_king, board.own_run = random.choice(cells_of(own & kings)), random.randint(2, 3)
    return board


def _draughts_moves(game: Draughts, board: Board, random: Random) -> list[str]:
    """Legal moves, and those that only the duty to capture or to go on rules out."""
    routes = board.search().routes(board.capturers())
    steps = [board.step(a, b) for a in cells_of(board.own) for b in cells_of(board.targets(a))]
    moves = random.choice([m for m in (routes, routes, steps, board.legal_moves()) if m] or [[]])
    texts = []
    for move in moves:
        first, *rest = spell(game.naming, move).split("x")
        texts.append(
            "x".join([first, *(s for s in rest[:-1] if random.random() < 0.5), *rest[-1:]])
        )
    return texts


def mutated(game: AnyGame, text: str, random: Random) -> str:
    """The move with one thing changed. It may still be legal."""
    if isinstance(game, ListGame):
        name, rest = text.split(" ", 1)
        others = [
            f"{random.choice(game.players)} {rest}",
            f"{text} shows {random.choice(game.players)}",
        ]
        others += [re.sub(r"(?:\w+-\w+ ?)+", word, text) for word in ("pass", "enter", "challenge")]
        others += [f"{name} {rest.replace(a, b)}" for pair in _WORDS for a, b in (pair, pair[::-1])]
        others += [re.sub(r"(\w+)-(\w+)", r"\2-\1", text)]
        if random.random() < 0.4:
            return random.choice([other for other in others if other != text])
    words = list(re.finditer(r"(?<![a-wyz])([a-l]?)(\d+)", text))
    if not words:
        return text
    word = random.choice(words)
    letter, step = word[1], random.choice((-2, -1, -1, 0, 1, 1, 2))
    if letter:
        letter = chr(max(ord("a"), ord(letter) + random.choice((-1, 0, 1))))
    elif random.random() < 0.4:
        step = random.randint(-11, 11)
    return f"{text[: word.start()]}{letter}{max(1, int(word[2]) + step)}{text[word.end() :]}"


def samples(book: RuleBook, random: Random) -> Iterator[tuple[AnyGame, Any, str]]:
    """An endless run of positions, each with a written move."""
    game, state = new_game(book, random)
    texts: list[str] = []
    while True:
        if isinstance(game, Draughts):
            state = random_board(game, random)
            texts = _draughts_moves(game, state, random) or texts
        else:
            if game.end(state) or random.random() < 0.03:
                game, state = new_game(book, random)
            for _ in range(random.randint(0, 9)):
                texts = game.legal(state) or texts
                if not game.end(state):
                    state = game.play(state, event_of(game, random.choice(texts)))
            texts = game.legal(state) or texts
        if texts:
            text = random.choice(texts)
            is_changed = random.random() < (0.3 if isinstance(game, Draughts) else 0.7)
            yield game, state, mutated(game, text, random) if is_changed else text


def compare(game: AnyGame, state: Any, text: str, seconds: float) -> tuple[str, str] | None:
    """The engine's ruling (`legal` or a rule), and Z3's word on it. None if the text is no move."""
    try:
        ply = Ply(1, 0, text, None, event_of(game, text), state)
    except Unreadable:
        return None
    statement = statement_of(game)
    try:
        after = game.play(state, ply.event)
    except Foul as foul:
        return foul.rule, prove(statement, ply, foul.rule, seconds).result
    return "legal", prove_legal(statement, evolve(ply, after=after), seconds).result
