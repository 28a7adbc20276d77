"""The track of the trophy race, for drawing."""

from referee.games.scene import NOBODY, Piece, Scene, Square, ring
from referee.games.trophy.engine import TrophyRace
from referee.games.trophy.state import TrophyState, TrophyThrow
from referee.model.messages import Message


class TrophyScene(Scene):
    def __init__(self, rules: TrophyRace) -> None:
        super().__init__(rules)
        self.race = rules
        self.legend = Message("* may be passed on") if rules.marked else None
        marks = dict.fromkeys(rules.marked or (), "*")
        corners = dict(zip(rules.corners, rules.owners, strict=True))
        self.squares = [
            Square(str(s), *place, str(s), marks.get(s, ""), corners.get(s, NOBODY))
            for s, place in enumerate(ring(rules.track), 1)
        ]

    def pieces(self, state: TrophyState) -> list[Piece]:
        horses = self.race.on_track(state).items()
        return [Piece(str(square), self.race.owners[horse]) for square, horse in horses]

    def paths(self, state: TrophyState, move: TrophyThrow) -> list[list[str]]:
        return [list(map(str, move.leg))] if move.leg else []


scene = TrophyScene
