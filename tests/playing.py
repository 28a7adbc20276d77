"""Random whole games, as transcripts."""

from attrs import define
from helpers import tagged

from referee.games.draughts.game import Draughts
from referee.games.written_moves import event_of
from referee.judging.other_games import list_game
from referee.notation.fen import parse_fen
from referee.rules.book import game_ids, rule_book
from referee.verify.sampling import new_game, sample_tags

DRAUGHTS = [game for game in game_ids() if rule_book(game).engine == "draughts"]
OTHERS = [game for game in game_ids() if game not in DRAUGHTS]
# A random walk would not end a full game of Halma in a lifetime.
SHORT_HALMA = "W:Wd4,e5,f5:Be6,f6,g7"


@define
class Played:
    game: object
    tags: dict
    moves: list
    states: list

    def text(self, moves=None):
        moves = self.moves if moves is None else moves
        return tagged("\n".join(moves), **self.tags)


def _eagerness(game, state, text):
    """Steers the games that random play would not end."""
    if game.book.id == "halma":
        start, end = (sum(game.grid.places[cell]) for cell in game.cells(event_of(game, text)))
        return (end - start) * (-1 if game.mover(state) == "black" else 1)
    if game.book.id == "chaos":
        event = event_of(game, text)
        if event.kind != "move":
            return 0.5
        start, end = (game.naming.cells[event.path[at]] for at in (0, -1))
        seat = game.seats[event.player]
        is_own = state.owner(start) == event.player
        is_dead_end = (
            seat.depths[end] == max(seat.depths.values()) and not seat.territory >> end & 1
        )
        return is_own - 2 * is_dead_end
    return 2 * ("enter" in text)


def play(game_id, random, most=400, tags=None):
    book = rule_book(game_id)
    if book.is_move_list:
        tags = tags or sample_tags(book, random)
        game = list_game(book, tags)
        state = game.start
    else:
        game, state = new_game(book, random)
        tags = tags or {"Game": game_id} | ({"FEN": SHORT_HALMA} if game_id == "halma" else {})
        if game_id in ("one-against-all", "wolf-and-sheep"):
            tags.setdefault("FEN", game.position(state).replace("?", "W"))
        if "FEN" in tags:
            state = game.start(parse_fen(tags["FEN"]))
    played = Played(game, tags, [], [state])
    while len(played.moves) < most and not game.end(state):
        legal = game.legal(state)
        some = random.sample(legal, min(len(legal), 1 if isinstance(game, Draughts) else 12))
        text = max(some, key=lambda text: _eagerness(game, state, text) + 1.2 * random.random())
        state = game.play(state, event_of(game, text))
        played.moves.append(text)
        played.states.append(state)
    return played
