"""A board, a position and a route, as the page's scripts take them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from referee.games.protocol import AnyRules
from referee.games.scene import Picture, Piece, Route, Scene, scene_of
from referee.model.deadline import check_time
from referee.model.messages import Series, shown, side_name
from referee.report.colours import colours_of, ink_on

View = dict[str, Any]


def filled(**fields: object) -> View:
    """Without the fields that say nothing, which keeps a report of many games small."""
    return {name: value for name, value in fields.items() if value not in (None, "", [], (), {})}


def board_view(scene: Scene, names: Sequence[str | None] = ()) -> View:
    """`names` are those of the people who have White and Black."""
    squares = scene.squares
    uses_both_shades = len({(square.x + square.y) % 2 for square in squares}) == 2
    return filled(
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


def pieces_view(pieces: Iterable[Piece]) -> list[list[object]]:
    """Each piece's fields, up to the last that it uses."""
    views = []
    for piece in sorted(pieces):
        fields: list[object] = list(piece)
        while fields[-1] == "":
            fields.pop()
        views.append(fields)
    return views


def route_views(routes: Iterable[Route]) -> list[View]:
    return [
        filled(**route._asdict() | {"is_written": route.is_written or None}) for route in routes
    ]


def state_facts(scene: Scene, state: Any, picture: Picture, mover: str | None = None) -> View:
    """All of a position but its pieces. `mover` makes the move that is shown with it."""
    turn = scene.rules.turn(state)
    counter = mover or turn or scene.owners[0]
    return filled(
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
    """One live position, with the routes of `moves`: its legal moves, unless they are given."""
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


def routes_view(rules: AnyRules, state: Any, text: str) -> list[View]:
    """The routes of any move, legal or not. One that cannot be read has none."""
    return route_views(scene_of(rules).spelled_routes(state, text))
