"""Describes boards, positions and routes as JSON for the page's scripts."""

import colorsys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from referee.games.protocol import AnyRules
from referee.games.scene import DrawnPiece, Picture, Route, Scene, scene_of
from referee.model.deadline import check_time
from referee.model.messages import Series, shown, side_name

# Each colour has its names in English, French, Dutch and Russian.
_NAMED = {
    "#fbfbf7": ("white", "blanc", "wit", "белый"),
    "#2a2a2e": ("black", "noir", "zwart", "чёрный", "черный"),
    "#c9372f": ("red", "rouge", "rood", "красный"),
    "#2b63c0": ("blue", "bleu", "blauw", "синий"),
    "#22804a": ("green", "vert", "groen", "зелёный", "зеленый"),
    "#f2cf3c": ("yellow", "jaune", "geel", "жёлтый", "желтый"),
    "#f08c28": ("orange", "oranje", "оранжевый"),
    "#7b52c4": ("purple", "violet", "paars", "фиолетовый"),
    "#f29ac0": ("pink", "rose", "roze", "розовый"),
    "#7a5230": ("brown", "marron", "bruin", "коричневый"),
    "#8a9099": ("grey", "gray", "gris", "grijs", "серый"),
}
_BY_NAME = {name: colour for colour, names in _NAMED.items() for name in names}
_SPARE = ("blue", "orange", "green", "purple", "yellow", "red", "pink", "brown", "black", "white")
_GOLDEN_RATIO = 0.618034
View = dict[str, Any]


def colours_of(players: Sequence[str]) -> list[str]:
    """Returns each player's colour: the one that they are named after, or else an unused one."""
    owners: dict[str, str] = {}
    for player in players:
        if player.lower() in _BY_NAME:
            owners.setdefault(_BY_NAME[player.lower()], player)
    named = {player: colour for colour, player in owners.items()}
    spare = (colour for colour in _spare_colours() if colour not in owners)
    return [named.get(player) or next(spare) for player in players]


def _spare_colours() -> Iterator[str]:
    yield from (_BY_NAME[name] for name in _SPARE)
    for turn in count():
        channels = colorsys.hls_to_rgb((0.5 + turn * _GOLDEN_RATIO) % 1, 0.3 + turn % 3 / 5, 0.6)
        yield "#" + bytes(round(255 * channel) for channel in channels).hex()


def ink_on(colour: str) -> str:
    """Returns a dark colour or white, whichever is easier to read on this colour."""
    red, green, blue = bytes.fromhex(colour[1:])
    return "#1d232a" if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else "#ffffff"


def compact_view(**fields: object) -> View:
    """Returns a view of the fields that are not empty, which keeps a big report small."""
    return {name: value for name, value in fields.items() if value not in (None, "", [], (), {})}


def board_view(scene: Scene, names: Sequence[str | None] = ()) -> View:
    """Describes a board's squares and players. `names` are those of White and Black."""
    squares = scene.squares
    uses_both_shades = len({(square.x + square.y) % 2 for square in squares}) == 2
    return compact_view(
        squares=[square._replace(label=shown(square.label)) for square in squares],
        labels=scene.labels,
        edges=_edges(scene) if scene.is_named else None,
        is_chequered=uses_both_shades or None,
        players=_players(scene, names),
        legend=shown(Series(scene.whole_legend())) or None,
    )


def _edges(scene: Scene) -> View:
    files = {square.x: square.key[0] for square in scene.squares}
    ranks = {square.y: square.key[1:] for square in scene.squares}
    return {
        "files": [files.get(x, "") for x in range(max(files) + 1)],
        "ranks": [ranks.get(y, "") for y in range(max(ranks) + 1)],
    }


def _players(scene: Scene, names: Sequence[str | None]) -> list[View]:
    players = []
    colours, letters = colours_of(scene.owners), scene.letters()
    for at, owner in enumerate(scene.owners):
        player: View = {"name": owner, "letter": letters[at]}
        if scene.is_two_sided:
            words = [shown(side_name(owner)), *map(shown, scene.roles[at : at + 1])]
            name = names[at] if names else None
            if name and name.strip("? "):
                words.insert(0, name)
            player = {"name": words[0], "side": ", ".join(words[1:]) or None, "letter": ""}
        players.append(player | {"id": owner, "fill": colours[at], "ink": ink_on(colours[at])})
    return players


def pieces_view(pieces: Iterable[DrawnPiece]) -> list[list[object]]:
    """Returns each piece as a list of its fields, without the empty ones at the end."""
    views = []
    for piece in sorted(pieces):
        fields: list[object] = list(piece)
        while fields[-1] == "":
            fields.pop()
        views.append(fields)
    return views


def route_views(routes: Iterable[Route]) -> list[View]:
    return [
        compact_view(**route._asdict() | {"is_written": route.is_written or None})
        for route in routes
    ]


def state_facts(scene: Scene, state: Any, picture: Picture, mover: str | None = None) -> View:
    """Describes a position's turn, counting and notes. `mover` makes the move shown with it."""
    turn = scene.rules.turn(state)
    counter = mover or turn or scene.owners[0]
    return compact_view(
        turn=None if turn is None else scene.owners.index(turn),
        counting=scene.owners.index(counter) if scene.labels else None,
        notes=[shown(note) for note in picture.notes],
    )


def position_view(
    rules: AnyRules,
    state: Any,
    moves: Sequence[str] | None = None,
    tags: Mapping[str, str] | None = None,
) -> View:
    """Describes a board and a position, with the routes of `moves` or else of all legal moves."""
    scene, tags = scene_of(rules), tags or {}
    (picture,) = scene.pictures([state], {})
    choices = []
    for text in rules.spelled_moves(state) if moves is None else moves:
        check_time()
        move = rules.parse(text)
        choices.append(
            {
                "move": text,
                "player": rules.mover(state, move),
                "throw": list(rules.throw(move)),
                "routes": route_views(scene.routes_of(state, move)),
            }
        )
    return {
        "board": board_view(scene, (tags.get("White"), tags.get("Black"))),
        "position": {"pieces": pieces_view(picture.pieces)} | state_facts(scene, state, picture),
        "moves": choices,
    }
