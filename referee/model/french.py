"""The French names of the shipped games and options, which are both shown and accepted.

French is the language of the booklet, whose readers should need no English. The names are not in
the catalogue, because a verdict must not depend on a translation.
"""

from collections.abc import Container, Mapping
from typing import Final

from referee.model.names import fold_accents

GAMES: Final = {
    "international": "dames internationales",
    "english": "dames anglaises",
    "russian": "dames russes",
    "brazilian": "dames brésiliennes",
    "italian": "dames italiennes",
    "frisian": "dames frisonnes",
    "czech": "dames tchèques",
    "spanish": "dames espagnoles",
    "portuguese": "dames portugaises",
    "pool": "dames pool",
    "canadian": "dames canadiennes",
    "turkish": "dames turques",
    "thai": "dames thaïlandaises",
    "spantsiretti": "dames Spantsiretti",
    "antidraughts": "qui perd gagne",
    "breakthrough": "percée",
    "dames": "jeu de dames",
    "wolf-and-sheep": "loup et brebis",
    "one-against-all": "un contre tous",
    "dada": "jeu de dada",
    "goose": "jeu de l’oie",
    "ladders": "jeu des échelles",
    "trophy-race": "course au trophée",
    "stakes": "jeu des mises",
}
_YES_OR_NO: Final = {"yes": "oui", "no": "non"}
_WHEN_DRAWN: Final = {"at-once": "aussitôt", "four-plies": "quatre-demi-coups"}
# For each option's key: its name, and the names of its values.
_OPTIONS: Final[dict[str, tuple[str, dict[str, str]]]] = {
    "after-entry": ("après-sortie", {"any-horse": "tout-cheval", "same-horse": "même-cheval"}),
    "blocked": ("bloqué", {"loses": "perd", "wins": "gagne"}),
    "captures": ("prises", {"russian": "russes", "international": "internationales"}),
    "challenged-piece": ("pièce-contestée", {"origin": "départ", "landing": "arrivée"}),
    "diagonal-step": ("pas-en-diagonale", _YES_OR_NO),
    "directions": ("directions", {"diagonal": "diagonales", "all": "toutes"}),
    "edition": ("édition", {}),
    "ending-count": ("compte-en-finale", {"fresh": "nouveau", "both": "les-deux", "kept": "gardé"}),
    "entering": ("sortie", {"optional": "facultative", "required": "obligatoire"}),
    "federation": ("fédération", {"brazil": "brésil"}),
    "fold": ("abandon", {"last": "dernière-mise", "first": "première-mise"}),
    "found": ("découverte", {"on-arrival": "à-l-arrivée", "when-full": "camp-plein"}),
    "half": ("moitié", {"up": "par-excès", "down": "par-défaut"}),
    "jump-over": ("saut", {"any": "toute-pièce", "opponent": "adversaire"}),
    "king-against-king": ("dame-contre-dame", _WHEN_DRAWN),
    "king-landing": ("arrêt-de-la-dame", {"free": "libre", "must-go-on": "doit-continuer"}),
    "last-player": ("dernier-joueur", {"plays-on": "continue", "wins": "gagne"}),
    "majority": ("prise-majoritaire", {"off": "non", "on": "oui"}),
    "one-piece-each": ("une-pièce-chacun", _WHEN_DRAWN),
    "own-horse": ("son-cheval", {"bumped": "renvoyé", "blocks": "bloque"}),
    "promotion": ("promotion", {"at-end": "à-la-fin", "ends-move": "arrêt", "at-once": "aussitôt"}),
    "repetition": (
        "répétition",
        {
            "automatic": "automatique",
            "claimed": "réclamée",
            "third": "troisième",
            "fourth": "quatrième",
        },
    ),
    "reverse": ("demi-tour", _YES_OR_NO),
    "sideways": (
        "de-côté",
        {
            "all-blocked": "tout-bloqué",
            "ahead-blocked": "bloqué-devant",
            "any-blocker": "tout-obstacle",
        },
    ),
    "square-one": ("case-un", {}),
    "stop-short": ("prise-incomplète", _YES_OR_NO),
}
_KEYS: Final = {fold_accents(name): key for key, (name, _) in _OPTIONS.items()}


def french_name(name: str) -> str | None:
    """Returns the French for a game's id, an option's key, `KEY=VALUE` or `game=ID`, or None."""
    key, equals, value = name.partition("=")
    if key == "game" and equals:
        return f"jeu={GAMES.get(value, value)}"
    if key not in _OPTIONS:
        return GAMES.get(name)
    french_key, values = _OPTIONS[key]
    return f"{french_key}{equals}{values.get(value, value)}"


def translate_options(options: Mapping[str, str], own_keys: Container[str] = ()) -> dict[str, str]:
    """Returns the options with each French key and value in English. `own_keys` are left alone."""
    english = {}
    for key, value in options.items():
        if key not in own_keys:
            key = _KEYS.get(fold_accents(key), key)
        values = _OPTIONS[key][1] if key in _OPTIONS else {}
        english[key] = next(
            (v for v in values if fold_accents(values[v]) == fold_accents(value)), value
        )
    return english
