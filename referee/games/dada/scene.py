"""A dada board, for drawing."""

from referee.games.dada.engine import Dada
from referee.games.dada.state import DadaState, DadaThrow
from referee.games.scene import NOBODY, Piece, Scene, Square, ring
from referee.model.messages import Message


class DadaScene(Scene):
    def __init__(self, rules: Dada) -> None:
        super().__init__(rules)
        self.horses = rules.horses
        self.track = track = rules.track
        self.legend = Message(
            "the track is numbered as {player} counts; each row starts with a stable",
            player=rules.players[0],
        )
        places = ring(track.length)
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
            self.squares.append(Square(self._key(player, 0), left, y, "st", owner=player))
            for x, square in enumerate(range(track.length + 1, track.last + 1), left + 2):
                key = self._key(player, square)
                self.squares.append(Square(key, x, y, str(square), owner=player))

    def _key(self, player: int, square: int) -> str:
        return f"stable {player}" if square == 0 else str(self.track.spot(player, square))

    def pieces(self, state: DadaState) -> list[Piece]:
        pieces = []
        for player, herd in enumerate(state.herds):
            pieces += [Piece(self._key(player, square), player) for square in herd]
            if waiting := self.horses - len(herd):
                pieces.append(Piece(self._key(player, 0), player, text=str(waiting)))
        return pieces

    def paths(self, state: DadaState, move: DadaThrow) -> list[list[str]]:
        legs = ((0, 1),) if move.action == "enter" else move.legs
        return [[self._key(move.player, square) for square in leg] for leg in legs]


scene = DadaScene
