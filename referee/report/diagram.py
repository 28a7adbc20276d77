"""A position, drawn in plain characters."""

from collections.abc import Iterable
from typing import Any

from referee.games.scene import NOBODY, Piece, Scene
from referee.report.terminal import painted, safe


def diagram(
    scene: Scene, state: Any, marked: Iterable[str] = (), colour: bool = False
) -> list[str]:
    """The squares in `marked` are drawn in brackets."""
    letters = _letters(scene.owners)
    is_two_sided = scene.owners == ("white", "black")

    def symbol(piece: Piece) -> str:
        if piece.owner == NOBODY:
            return piece.text
        letter = letters[piece.owner]
        return (letter.lower() if is_two_sided and not piece.is_king else letter) + piece.text

    pieces: dict[str, str] = {}
    for piece in scene.pieces(state):
        pieces[piece.square] = pieces.get(piece.square, "") + symbol(piece)
    texts = {
        square.key: pieces.get(square.key)
        or ("." if scene.is_named else square.label + square.mark)
        for square in scene.squares
    }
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
    if is_two_sided:
        has_kings = any(piece.is_king for piece in scene.pieces(state))
        key = "w white, b black, capitals kings" if has_kings else "w white, b black"
    else:
        key = ", ".join(
            f"{letter} {name}" for letter, name in zip(letters, scene.owners, strict=True)
        )
    return [
        *lines,
        painted(safe(key if scene.legend is None else f"{key}; {scene.legend}"), "dim", colour),
    ]


def _letters(names: tuple[str, ...]) -> list[str]:
    initials = [name[0].upper() for name in names]
    if len(set(initials)) == len(names) and all(i.isascii() and i.isalpha() for i in initials):
        return initials
    return [chr(ord("A") + place % 26) + "'" * (place // 26) for place in range(len(names))]
