"""Draws a position in plain characters, for the terminal."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from referee.games.plies import Ply
from referee.games.scene import KING, NOBODY, DrawnPiece, Scene
from referee.model.language import current_language
from referee.model.messages import Message, Series, Words, shown
from referee.report.terminal import escape_controls, paint_text


def ply_diagram(scene: Scene, ply: Ply, colour: bool = False) -> list[str]:
    """Draws the position before a ply, and marks its route, or the impossible ones of several."""
    marked: list[str] = []
    routes = scene.routes_of(ply.before, ply.move)
    for route in [route for route in routes if route.is_written] or routes:
        marked += [*route.squares, route.leads_to]
    return draw_diagram(scene, ply.before, marked, colour, ply.player)


def draw_diagram(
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
    letters, is_two_sided = scene.letters(), scene.is_two_sided
    counter = (mover or scene.rules.turn(state) or scene.owners[0]) if scene.labels else None
    names = _square_names(scene, counter, current_language())

    def symbol(piece: DrawnPiece) -> str:
        if piece.owner == NOBODY:
            return piece.text
        letter = letters[piece.owner]
        is_man = is_two_sided and piece.figure != KING
        return (letter.lower() if is_man else letter) + piece.text + piece.badge

    pieces = scene.pieces(state)
    held: dict[str, str] = {}
    for piece in pieces:
        if piece.square in names:
            held[piece.square] = held.get(piece.square, "") + symbol(piece)
    texts = dict(names)
    for key, text in held.items():
        # Some pieces carry a number of their own, as a horse does in dada.
        shows_both = numbers_all and text.isalpha() and not scene.is_named
        texts[key] = text + names[key] if shows_both else text or names[key]
    size, chosen = max(map(_count_shown_characters, texts.values())), set(marked)
    drawn = {
        key: _draw_square(text, size, key in chosen, key in held, colour)
        for key, text in texts.items()
    }
    rows, blank = _lay_out_squares(scene), " " * (size + 2)
    lines = ["".join([drawn.get(key, blank) for key in row]).rstrip() for row in rows]
    if scene.is_named:
        lines = [f"{len(lines) - y:>2} {line}" for y, line in enumerate(lines)]
        files = (f" {chr(ord('a') + x):>{size}} " for x in range(len(rows[0])))
        lines.append("   " + "".join(files).rstrip())
    notes = [
        _describe_letters(scene, pieces),
        *scene.notes(state),
        *([scene.legend] if scene.legend else []),
    ]
    return lines + [paint_text(escape_controls(shown(words)), "dim", colour) for words in notes]


@lru_cache(maxsize=16)
def _square_names(scene: Scene, counter: str | None, language: str) -> dict[str, str]:
    """Returns the text of each square when it is empty, as the player `counter` numbers them."""
    labels = [shown(square.label) for square in scene.squares]
    if counter is not None:
        labels = list(scene.labels[scene.owners.index(counter)])
    return {
        square.key: "." if scene.is_named else label + square.mark
        for square, label in zip(scene.squares, labels, strict=True)
    }


@lru_cache(maxsize=16)
def _lay_out_squares(scene: Scene) -> list[list[str]]:
    """Returns the squares' keys row by row, with an empty text where there is no square."""
    keys = {(square.x, square.y): square.key for square in scene.squares}
    across, down = (1 + max(values) for values in zip(*keys, strict=True))
    return [[keys.get((x, y), "") for x in range(across)] for y in range(down)]


@lru_cache(maxsize=1024)
def _count_shown_characters(text: str) -> int:
    return len(escape_controls(text))


@lru_cache(maxsize=1024)
def _draw_square(text: str, size: int, is_marked: bool, is_held: bool, colour: bool) -> str:
    text = escape_controls(text).rjust(size)
    if is_marked:
        return paint_text(f"[{text}]", "bold red", colour)
    return paint_text(f" {text} ", "bold" if is_held else "dim", colour)


def _describe_letters(scene: Scene, pieces: list[DrawnPiece]) -> Words:
    """Returns the line that says whose pieces each letter stands for."""
    if not scene.is_two_sided:
        pairs = zip(scene.letters(), scene.owners, strict=True)
        return Series(tuple(f"{letter} {name}" for letter, name in pairs), ", ")
    if any(piece.figure == KING for piece in pieces):
        return Message("w white, b black, capitals kings")
    return Message("w white, b black")
