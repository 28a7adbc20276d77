"""Random whole games, as transcripts."""

from attrs import define
from helpers import tagged

from referee.games.registry import blank_interpretation, rule_book
from referee.games.sampling import sampler_of
from referee.rules.catalogue import game_ids

DRAUGHTS = [game for game in game_ids() if rule_book(game).engine == "draughts"]
OTHERS = [game for game in game_ids() if game not in DRAUGHTS]
# A random walk would not end a full game of Halma in a lifetime.
SHORT_HALMA = "W:Wd4,e5,f5:Be6,f6,g7"


@define
class Played:
    rules: object
    tags: dict
    moves: list
    states: list

    def text(self, moves=None):
        moves = self.moves if moves is None else moves
        return tagged("\n".join(moves), **self.tags)


def _eagerness(rules, state, move):
    """Steers the games that random play would not end."""
    if rules.book.engine == "halma":
        start, end = (sum(rules.grid.places[cell]) for cell in rules.cells(move))
        return (end - start) * (-1 if rules.mover(state, move) == "black" else 1)
    if rules.book.engine == "chaos":
        if move.kind != "move":
            return 0.5
        start, end = (rules.naming.cells[move.path[at]] for at in (0, -1))
        seat = rules.seats[move.player]
        is_own = state.owner(start) == move.player
        is_dead_end = (
            seat.depths[end] == max(seat.depths.values()) and not seat.territory >> end & 1
        )
        return is_own - 2 * is_dead_end
    return 2 if rules.book.engine == "dada" and move.action == "enter" else 0


def play(game, random, most=400, tags=None):
    """`game` is an id or a rule book."""
    book = rule_book(game) if isinstance(game, str) else game
    if tags is None:
        tags = sampler_of(book).tags(book, random)
        if book.id == "halma":
            tags["FEN"] = SHORT_HALMA
        elif book.id in ("one-against-all", "wolf-and-sheep"):
            rules, state, *_ = blank_interpretation(book, tags)
            tags["FEN"] = rules.position(state).replace("?", "W")
    rules, state, *_ = blank_interpretation(book, tags)
    played = Played(rules, tags, [], [state])
    while len(played.moves) < most and (legal := list(rules.legal_moves(state))):
        some = random.sample(legal, min(len(legal), 1 if book.engine == "draughts" else 12))
        move = max(some, key=lambda move: _eagerness(rules, state, move) + 1.2 * random.random())
        played.moves.append(rules.spell(state, move))
        state = rules.successors(state, move)[0][1]
        played.states.append(state)
    return played
