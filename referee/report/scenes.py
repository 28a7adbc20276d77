"""Each game's board as squares, pieces and arrows, for the terminal and the page to draw."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from referee.games.chaos.game import Chaos
from referee.games.dada import Dada
from referee.games.draughts.game import Draughts
from referee.games.protocol import AnyGame
from referee.games.race import Race
from referee.games.stakes import Stakes
from referee.games.stepping import SteppingGame
from referee.games.trophy import TrophyRace
from referee.games.written_moves import event_of
from referee.model.errors import Unreadable
from referee.rules.geometry import Naming, cells_of

NOBODY = -1


class Square(NamedTuple):
    """`mark` is a sign for the square's effect, and `owner` the player whose square it is."""

    key: str
    x: int
    y: int
    label: str
    mark: str = ""
    owner: int = NOBODY


class Piece(NamedTuple):
    square: str
    owner: int
    is_king: bool = False
    text: str = ""


class Scene(ABC):
    """`y` runs down the page. A `named` board has letters and numbers along its edges."""

    squares: list[Square]
    owners: tuple[str, ...] = ("white", "black")
    legend = ""
    is_named = False

    def __init__(self, game: Any) -> None:
        self.game = game

    @abstractmethod
    def pieces(self, state: Any) -> list[Piece]: ...

    def paths(self, state: Any, event: Any) -> list[list[str]]:
        """The squares through which the event moves each piece."""
        return []

    def written_paths(self, state: Any, text: str) -> list[list[str]]:
        try:
            return self.paths(state, event_of(self.game, text))
        except Unreadable:
            return []


class GridScene(Scene):
    def __init__(self, game: Draughts | SteppingGame | Chaos) -> None:
        super().__init__(game)
        self.naming: Naming = game.naming
        self.is_named = self.naming.algebraic
        grid, corner = self.naming.grid, self.naming.square_a1 if self.is_named else 0
        homes = {}
        if isinstance(game, Chaos):
            self.owners = game.players
            homes = {c: p for p, seat in enumerate(game.seats) for c in cells_of(seat.territory)}
        self.squares = [
            Square(
                self.naming.name(cell),
                grid.files - 1 - file if corner & 1 else file,
                rank if corner & 2 else grid.ranks - 1 - rank,
                self.naming.name(cell),
                owner=homes.get(cell, NOBODY),
            )
            for cell, (file, rank) in grid.places.items()
        ]

    def pieces(self, state: Any) -> list[Piece]:
        if isinstance(self.game, Draughts):
            masks, kings, lids = (state.white, state.black), state.kings, 0
        elif isinstance(self.game, Chaos):
            masks, kings, lids = state.colours, 0, state.lids
        else:
            masks, kings, lids = state.sides, 0, 0
        name = self.naming.name
        known = [
            Piece(name(cell), owner, bool(kings >> cell & 1))
            for owner, mask in enumerate(masks)
            for cell in cells_of(mask & ~lids)
        ]
        return known + [Piece(name(cell), NOBODY, text="?") for cell in cells_of(lids)]

    def paths(self, state: Any, event: Any) -> list[list[str]]:
        codes = event.path if isinstance(self.game, Chaos) else event.squares
        cells = (self.naming.cells[code] for code in codes)
        return [[self.naming.name(cell) for cell in cells if cell >= 0]]


class RaceScene(Scene):
    def __init__(self, game: Race) -> None:
        super().__init__(game)
        layout = game.layout
        self.owners = game.players
        marks = {square: f">{to}" for square, to in layout.leaps.items()}
        effects = (
            ("z", layout.lose_turn, "lose a turn"),
            ("+", layout.throw_again, "throw again"),
            ("#", (*layout.exits, *layout.held), "held"),
            ("x", layout.eliminated, "out"),
        )
        marks |= {square: sign for sign, squares, _ in effects for square in squares}
        signs = [(">", layout.leaps, "leads to"), *effects]
        self.legend = ", ".join(f"{sign} {words}" for sign, squares, words in signs if squares)
        places = _snake(layout.goal + 1, 10)
        self.squares = [
            Square(str(s), *at, str(s), marks.get(s, "")) for s, at in enumerate(places)
        ]

    def pieces(self, state: Any) -> list[Piece]:
        return [Piece(str(square), player) for player, square in enumerate(state.squares)]

    def paths(self, state: Any, event: Any) -> list[list[str]]:
        start = state.squares[event.player]
        return [[str(start), str(start + event.die if event.rest is None else event.rest)]]


class TrophyScene(Scene):
    def __init__(self, game: TrophyRace) -> None:
        super().__init__(game)
        self.owners = game.players
        self.legend = "* may be passed on" if game.marked else ""
        corners = dict(zip(game.corners, game.owners, strict=True))
        self.squares = [
            Square(str(s), *at, str(s), "*" * (s in (game.marked or ())), corners.get(s, NOBODY))
            for s, at in enumerate(_ring(game.track), 1)
        ]

    def pieces(self, state: Any) -> list[Piece]:
        horses = self.game.on_track(state).items()
        return [Piece(str(square), self.game.owners[horse]) for square, horse in horses]

    def paths(self, state: Any, event: Any) -> list[list[str]]:
        return [list(map(str, event.leg))] if event.leg else []


class DadaScene(Scene):
    def __init__(self, game: Dada) -> None:
        super().__init__(game)
        self.owners = game.players
        self.legend = (
            f"the track is numbered as {game.players[0]} counts; each row starts with a stable"
        )
        places = _ring(game.track)
        starts = {start: player for player, start in enumerate(game.starts)}
        self.squares = [
            Square(self._key(0, s + 1), *at, str(s + 1), owner=starts.get(s, NOBODY))
            for s, at in enumerate(places)
        ]
        bottom = max(y for _, y in places)
        is_hollow = bottom >= 11 and bottom == game.track // 4
        left, top = (3, 3) if is_hollow else (0, bottom + 2)
        for player in range(len(game.players)):
            y = top + player * (2 if is_hollow else 1)
            self.squares.append(Square(self._key(player, 0), left, y, "st", owner=player))
            for x, square in enumerate(range(game.track + 1, game.last + 1), left + 2):
                self.squares.append(
                    Square(self._key(player, square), x, y, str(square), "", player)
                )

    def _key(self, player: int, square: int) -> str:
        return f"stable {player}" if square == 0 else str(self.game.spot(player, square))

    def pieces(self, state: Any) -> list[Piece]:
        pieces = []
        for player, herd in enumerate(state.herds):
            pieces += [Piece(self._key(player, square), player) for square in herd]
            if waiting := self.game.horses - len(herd):
                pieces.append(Piece(self._key(player, 0), player, text=str(waiting)))
        return pieces

    def paths(self, state: Any, event: Any) -> list[list[str]]:
        legs = [(0, 1)] if event.action == "enter" else event.legs
        return [[self._key(event.player, square) for square in leg] for leg in legs]


class StakesScene(Scene):
    def __init__(self, game: Stakes) -> None:
        super().__init__(game)
        self.owners = game.players
        self.squares = [
            Square("0", 0, 1, game.players[0][:8], owner=0),
            Square("pot", 2, 0, "pot"),
            Square("stake", 2, 2, "stake"),
            Square("1", 4, 1, game.players[1][:8], owner=1),
        ]
        self.legend = "the pot is above, and the open stake below"

    def pieces(self, state: Any) -> list[Piece]:
        pieces = [Piece(str(p), p, text=str(held)) for p, held in enumerate(state.held)]
        pieces.append(Piece("pot", NOBODY, text=str(self.game.tokens - sum(state.held))))
        return pieces + [Piece("stake", state.bidder, text=str(n)) for n in state.named[-1:]]


def scene_of(game: AnyGame) -> Scene:
    match game:
        case Race():
            return RaceScene(game)
        case TrophyRace():
            return TrophyScene(game)
        case Dada():
            return DadaScene(game)
        case Stakes():
            return StakesScene(game)
    assert isinstance(game, Draughts | SteppingGame | Chaos)
    return GridScene(game)


def _snake(count: int, across: int) -> list[tuple[int, int]]:
    places = [divmod(index, across) for index in range(count)]
    return [(across - 1 - x if row % 2 else x, places[-1][0] - row) for row, x in places]


def _ring(count: int) -> list[tuple[int, int]]:
    side = count // 4
    if count % 4 or side > 16:
        return _snake(count, 15)
    edge = range(side)
    return [
        *((x, 0) for x in edge),
        *((side, y) for y in edge),
        *((side - x, side) for x in edge),
        *((0, side - y) for y in edge),
    ]
