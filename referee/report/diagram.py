"""A position, drawn in plain characters."""

from collections.abc import Iterable
from typing import Any

from referee.games.plies import Ply
from referee.games.scene import KING, NOBODY, Piece, Scene
from referee.model.messages import Message, Series, Words, shown
from referee.report.terminal import painted, safe


def ply_diagram(scene: Scene, ply: Ply, colour: bool = False) -> list[str]:
    """The position before a ply, with its route marked: of several, only the impossible ones."""
    marked: list[str] = []
    routes = scene.routes_of(ply.before, ply.move)
    for route in [route for route in routes if route.is_written] or routes:
        marked += [*route.squares, route.leads_to]
    return diagram(scene, ply.before, marked, colour, ply.player)


def diagram(
    scene: Scene,
    state: Any,
    marked: Iterable[str] = (),
    colour: bool = False,
    mover: str | None = None,
    numbers_all: bool = False,
) -> list[str]:
    """Returns the lines of a picture of the state, with the `marked` squares in brackets.

    Squares are numbered as `mover` counts. A piece hides its square's number, unless `numbers_all`.
    """
    letters = scene.letters()
    labels = [shown(square.label) for square in scene.squares]
    if scene.labels:
        counter = mover or scene.rules.turn(state) or scene.owners[0]
        labels = list(scene.labels[scene.owners.index(counter)])

    def symbol(piece: Piece) -> str:
        if piece.owner == NOBODY:
            return piece.text
        letter = letters[piece.owner]
        is_man = scene.is_two_sided and piece.figure != KING
        return (letter.lower() if is_man else letter) + piece.text + piece.badge

    pieces: dict[str, str] = {}
    for piece in scene.pieces(state):
        pieces[piece.square] = pieces.get(piece.square, "") + symbol(piece)
    texts = {}
    for square, label in zip(scene.squares, labels, strict=True):
        name, held = "." if scene.is_named else label + square.mark, pieces.get(square.key, "")
        # Some pieces carry a number of their own, as a horse does in dada.
        shows_both = numbers_all and held.isalpha() and not scene.is_named
        texts[square.key] = held + name if shows_both else held or name
    size = max(len(safe(text)) for text in texts.values())
    across = 1 + max(square.x for square in scene.squares)
    rows = [[" " * (size + 2)] * across for _ in range(1 + max(s.y for s in scene.squares))]
    chosen = set(marked)
    for square in scene.squares:
        text = safe(texts[square.key]).rjust(size)
        text = f"[{text}]" if square.key in chosen else f" {text} "
        style = "bold red" if square.key in chosen else "bold" if square.key in pieces else "dim"
        rows[square.y][square.x] = painted(text, style, colour)
    lines = ["".join(row).rstrip() for row in rows]
    if scene.is_named:
        lines = [f"{len(lines) - y:>2} {line}" for y, line in enumerate(lines)]
        lines.append(
            "   " + "".join(f" {chr(ord('a') + x):>{size}} " for x in range(across)).rstrip()
        )
    key = [_key(scene, state), *scene.notes(state), *([scene.legend] if scene.legend else [])]
    return lines + [painted(safe(shown(words)), "dim", colour) for words in key]


def _key(scene: Scene, state: Any) -> Words:
    if not scene.is_two_sided:
        pairs = zip(scene.letters(), scene.owners, strict=True)
        return Series(tuple(f"{letter} {name}" for letter, name in pairs), ", ")
    if any(piece.figure == KING for piece in scene.pieces(state)):
        return Message("w white, b black, capitals kings")
    return Message("w white, b black")
