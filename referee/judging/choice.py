"""Which game and options the command line and the tags ask for."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from referee.judging.settings import Settings, no_such_game
from referee.model.errors import Unreadable
from referee.rules.book import RuleBook, find_game, find_game_type, parse_options, rule_book

_BLANK = ("", "?", "-")


class Choice(NamedTuple):
    """`unused` are options that were asked for, but that this game does not have."""

    book: RuleBook
    source: str
    unused: tuple[str, ...]


def chosen_game(tags: Mapping[str, str], settings: Settings) -> Choice | None:
    """None if nothing names the game."""
    get = tags.get
    return _choose(get("Game"), get("GameType"), get("Variant"), get("Options", ""), settings)


@lru_cache(maxsize=1024)
def _choose(
    game: str | None, game_type: str | None, variant: str | None, options: str, settings: Settings
) -> Choice | None:
    if settings.game is not None:
        return with_options(settings.game, "option", options, settings)
    for tag, value in (("Game", game), ("GameType", game_type), ("Variant", variant)):
        name = (value or "").strip()
        # Match records use the Game tag for the number of the game.
        if name in _BLANK or (tag == "Game" and name.isdecimal()):
            continue
        number = type_number(name)
        found = find_game(name) if number is None else find_game_type(number)
        if found is None:
            unknown_type = f"GameType {number} is not a game that referee knows"
            message = no_such_game(name) if number is None else unknown_type
            raise Unreadable("unknown-game", message, tag=tag)
        return with_options(found, "tag", options, settings)
    return None


def type_number(game_type: str) -> int | None:
    match = re.match(r"\s*(\d{1,4})(?:\.0?)?\s*(?:,|$)", game_type)
    return None if match is None else int(match[1])


@lru_cache(maxsize=1024)
def with_options(game: str, source: str, tag: str, settings: Settings) -> Choice:
    book = rule_book(game)
    tagged, given = parse_options(tag), dict(settings.options)
    # A run may hold several games, and --game may overrule the one that the tag was meant for.
    optional = given | (tagged if source == "option" else {})
    unused = [key for key in optional if key not in book.choices]
    options = {key: value for key, value in (tagged | given).items() if key not in unused}
    return Choice(book.with_options(options), source, tuple(unused))
