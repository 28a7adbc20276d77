"""A list of squares in a rule book, as in `"a1 a2 b1"`."""

import re

from referee.notation.lexicon import squares_of
from referee.rules.book import require
from referee.rules.geometry import Naming


def cells_named(text: str, naming: Naming, key: str) -> tuple[int, ...]:
    """Raises `Flaw` at `key` unless each word is another square of the board."""
    cells: list[int] = []
    for word in text.replace(",", " ").split():
        is_square = re.fullmatch(r"[a-l](?:1[0-2]|[1-9])", word)
        cell = naming.cells[squares_of(word)[0]] if is_square else -1
        require(cell >= 0, key, f"has {word!r}, which is no square of this board")
        require(cell not in cells, key, f"has {word} twice")
        cells.append(cell)
    require(cells, key, "lists no square")
    return tuple(cells)


def mask_named(text: str, naming: Naming, key: str) -> int:
    return sum(1 << cell for cell in cells_named(text, naming, key))
