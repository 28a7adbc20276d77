"""A dada board, for drawing. Its numbers are those of the player who moves."""

from attrs import evolve

from referee.games.dada.book import DadaState, DadaThrow, Herds
from referee.games.dada.engine import Dada
from referee.games.movelist import FACES
from referee.games.scene import NOBODY, DrawnPiece, Route, Scene, Square, lay_out_ring
from referee.model.messages import Message


class DadaScene(Scene):
    legend = Message(
        "The track is numbered as the mover counts, and each horse shows its owner's count. "
        "0 is a stable."
    )

    def __init__(self, rules: Dada) -> None:
        super().__init__(rules)
        self.game = rules
        self.horses = rules.horses
        self.track = track = rules.track
        places = lay_out_ring(track.length)
        starts = {start: player for player, start in enumerate(track.starts)}
        self.squares = [
            Square(self._key(0, s + 1), *place, str(s + 1), owner=starts.get(s, NOBODY))
            for s, place in enumerate(places)
        ]
        bottom = max(y for _, y in places)
        room = max(11, track.last - track.length + 5)
        is_hollow = bottom >= room and bottom == track.length // 4
        left, top = (3, 3) if is_hollow else (0, bottom + 2)
        for player in range(len(rules.players)):
            y = top + player * (2 if is_hollow else 1)
            self.squares.append(Square(self._key(player, 0), left, y, "0", owner=player))
            for x, square in enumerate(range(track.length + 1, track.last + 1), left + 2):
                key = self._key(player, square)
                self.squares.append(Square(key, x, y, str(square), owner=player))
        self.labels = [self._counted_by(player) for player in range(len(rules.players))]

    def _counted_by(self, player: int) -> list[str]:
        numbers = {self._key(player, s): str(s) for s in range(1, self.track.length + 1)}
        return [numbers.get(square.key, str(square.label)) for square in self.squares]

    def _key(self, player: int, square: int) -> str:
        if square == 0:
            return f"stable-{player}"
        owner, spot = self.track.spot(player, square)
        return f"track-{spot + 1}" if owner < 0 else f"stairs-{owner}-{spot}"

    def pieces(self, state: DadaState) -> list[DrawnPiece]:
        pieces = []
        for player, herd in enumerate(state.herds):
            pieces += [DrawnPiece(self._key(player, s), player, badge=str(s)) for s in herd]
            if waiting := self.horses - len(herd):
                pieces.append(DrawnPiece(self._key(player, 0), player, badge=f"x{waiting}"))
        return pieces

    def attempt(self, state: DadaState, move: DadaThrow) -> list[Route]:
        player = move.player
        legs = ((0, 1),) if move.action == "enter" else move.legs
        in_turn = state if state.turn == player else evolve(state, turn=player, has_entered=False)
        is_legal = bool(self.rules.successors(in_turn, move))
        written = [self._as_written(player, *leg) for leg in legs]
        if move.action == "enter" and is_legal:
            return [self._route(state.herds, player, [0, 1])]
        if move.action != "move" or not all(die in FACES for die in move.dice):
            return written
        if not is_legal and self.game.is_only_out_of_order(in_turn, move):
            return self.attempt(state, evolve(move, legs=legs[::-1]))
        shares = [(sum(move.dice),)] if len(legs) == 1 else [move.dice, move.dice[::-1]]
        # As in the engine, the dice go to the horses in the order that leaves least wrong.
        routes = min(
            (self._trace_routes(state.herds, move, pips) for pips in shares), key=_wrong_legs
        )
        return routes if is_legal or _wrong_legs(routes) else written

    def _trace_routes(self, herds: Herds, move: DadaThrow, shares: tuple[int, ...]) -> list[Route]:
        """Returns each horse's route with the dice in this order, or as written if impossible."""
        routes, player, moved = [], move.player, None
        for (start, end), pips in zip(move.legs, shares, strict=False):
            path = [start]
            if start in herds[player] and moved != start < self.track.target(herds[player]):
                counted, gone = self.track.walk(herds, player, start, pips)
                path += counted[:gone]
            is_right = path[-1] == end != start
            routes.append(
                self._route(herds, player, path)
                if is_right
                else self._as_written(player, start, end)
            )
            if len(path) > 1:
                herds, moved = self.track.moved(herds, player, start, path[-1]), path[-1]
        return routes

    def _route(self, herds: Herds, player: int, path: list[int]) -> Route:
        squares = tuple(self._key(player, square) for square in path)
        occupied = {self._key(p, square) for p, herd in enumerate(herds) for square in herd}
        return Route(squares, squares[-1:] if squares[-1] in occupied else ())

    def _as_written(self, player: int, start: int, end: int) -> Route:
        is_onward = 0 <= start < end <= self.track.last
        path = range(start, end + 1) if is_onward else (start, end)
        squares = (self._key(player, square) for square in path if square <= self.track.last)
        return Route(tuple(squares), is_written=True)


def _wrong_legs(routes: list[Route]) -> int:
    return sum(route.is_written for route in routes)


scene = DadaScene
