"""The track of the trophy race, for drawing."""

from attrs import evolve

from referee.games.scene import NOBODY, DrawnPiece, Route, Scene, Square, lay_out_ring
from referee.games.trophy.book import TrophyState, TrophyThrow
from referee.games.trophy.engine import TrophyRace
from referee.model.messages import Message, Series, Words


class TrophyScene(Scene):
    def __init__(self, rules: TrophyRace) -> None:
        super().__init__(rules)
        self.race = rules
        self.laps = rules.distance // rules.track
        self.page_legend = Message("Each horse starts and ends on its framed corner.")
        legend = []
        if self.laps > 1:
            legend.append(Message("Beside a horse is its lap, out of {laps}.", laps=self.laps))
        if rules.marked:
            legend.append(Message("A horse on a * may be passed."))
        self.legend = Series(tuple(legend)) if legend else None
        marks = dict.fromkeys(rules.marked or (), "*")
        corners = dict(zip(rules.corners, rules.owners, strict=True))
        self.squares = [
            Square(str(s), *place, str(s), marks.get(s, ""), corners.get(s, NOBODY))
            for s, place in enumerate(lay_out_ring(rules.track), 1)
        ]

    def pieces(self, state: TrophyState) -> list[DrawnPiece]:
        return [
            DrawnPiece(str(square), self.race.owners[horse], badge=self._lap(state.run[horse]))
            for square, horse in self.race.on_track(state).items()
        ]

    def _lap(self, gone: int) -> str:
        return f"{gone // self.race.track + 1}/{self.laps}" if self.laps > 1 else ""

    def notes(self, state: TrophyState) -> list[Words]:
        return [
            Message(
                "{player}'s horse from corner {corner} is in.",
                player=self.owners[self.race.owners[horse]],
                corner=self.race.corners[horse],
            )
            for horse, gone in enumerate(state.run)
            if gone == self.race.distance
        ]

    def attempt(self, state: TrophyState, move: TrophyThrow) -> list[Route]:
        if move.leg is None:
            return []
        (start, end), track = move.leg, self.race.track
        path = [square for square in move.leg if 1 <= square <= track]
        is_possible = bool(self.race.successors(evolve(state, turn=move.player), move))
        if len(path) == 2 and (is_possible or (end - start) % track <= track // 2):
            path = [(start + step - 1) % track + 1 for step in range((end - start) % track + 1)]
        return [Route(tuple(map(str, path)), is_written=not is_possible)] if path else []


scene = TrophyScene
