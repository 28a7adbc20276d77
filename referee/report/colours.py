"""A different colour for each player. One who is named after a colour gets it."""

import colorsys
from collections.abc import Iterator, Sequence
from itertools import count

# In English, French, Dutch and Russian.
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


def colours_of(players: Sequence[str]) -> list[str]:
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
    """Dark or white, whichever is easier to read on it."""
    red, green, blue = bytes.fromhex(colour[1:])
    return "#1d232a" if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else "#ffffff"
