"""Chooses the rule book and the options that the settings and the tags ask for."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from referee.games.protocol import AnyRules
from referee.games.registry import rule_book
from referee.judging.settings import Settings
from referee.model.errors import Unreadable
from referee.model.french import translate_options
from referee.model.kinds import GameSource
from referee.model.messages import Message
from referee.notation.sites import FROM_POSITION_TYPE, variant_name
from referee.rules.book import RuleBook, options_text, parse_options, read_type_number
from referee.rules.catalogue import describe_unknown_game, find_game, find_game_type

_BLANK = ("", "?", "-")
# Some programs write the number of squares as the GameType.
_SQUARE_COUNTS = ("64", "100", "144")
# Match records use the Game tag for the number of the game: `3`, `# 12`, `3/10` or `3 of 10`.
_GAME_NUMBER = re.compile(
    r"(?i)(?:game|parti[ej]|n[or°º]?\.?)?[ #№]*\d+(?:(?: *[/.-] *| +[^\W\d]{2,} +)\d+)?\.?"
)


class GameChoice(NamedTuple):
    """A rule book, and where the choice of it came from.

    `requested` are the options from the tags and settings that were applied. `unused` are the keys
    of those that this game does not have.
    """

    book: RuleBook
    source: GameSource
    unused: tuple[str, ...]
    requested: tuple[tuple[str, str], ...] = ()


def choose_game(tags: Mapping[str, str], settings: Settings) -> GameChoice | None:
    """Returns the game that the settings or else the tags name, or None.

    Raises `Unreadable` if a tag names an unknown game or option.
    """
    get = tags.get
    variant = get("Variant")
    if variant is not None:
        variant = variant_name(variant, tags)
    return _choose(get("Game"), get("GameType"), variant, get("Options", ""), settings)


def name_the_game(tags: dict[str, str], rules: AnyRules, choice: GameChoice | None) -> None:
    """Makes the tags say which game, options and squares these rules have."""
    book = rules.book
    if book.game_type is None or ("Game" in tags and not _is_game_number(tags["Game"])):
        tags["Game"] = book.id
    if choice is not None and choice.source is GameSource.OPTION:
        tags.pop("Variant", None)
    tags.pop("GameType", None)
    tags.update(rules.tags())
    tags.pop("Options", None)
    changed = book.list_changed_options(tags)
    if changed:
        tags["Options"] = options_text(changed)


def square_count(tags: Mapping[str, str]) -> int | None:
    """Returns the number of squares that the `GameType` tag gives in place of a game, or None."""
    game_type = tags.get("GameType", "").strip()
    return int(game_type) if game_type in _SQUARE_COUNTS else None


def _is_game_number(value: str) -> bool:
    return _GAME_NUMBER.fullmatch(value.strip()) is not None


@lru_cache(maxsize=1024)
def _choose(
    game: str | None, game_type: str | None, variant: str | None, options: str, settings: Settings
) -> GameChoice | None:
    named = settings.book()
    if named is not None:
        return with_options(named, GameSource.OPTION, options, settings)
    if read_type_number(game_type or "") == FROM_POSITION_TYPE:
        game_type = None
        variant = "international" if (variant or "").strip() in _BLANK else variant
    for tag, value in (("Game", game), ("GameType", game_type), ("Variant", variant)):
        name = (value or "").strip()
        if name in _BLANK or (tag == "Game" and _is_game_number(name)):
            continue
        if tag == "GameType" and name in _SQUARE_COUNTS:
            continue
        number = read_type_number(name)
        found = find_game(name) if number is None else find_game_type(number)
        if found is None:
            unknown_type = Message(
                "GameType {number} is not a game that referee knows", number=number
            )
            message = describe_unknown_game(name) if number is None else unknown_type
            raise Unreadable("unknown-game", message, tag=tag)
        return with_options(rule_book(found), GameSource.TAG, options, settings)
    return None


@lru_cache(maxsize=1024)
def with_options(book: RuleBook, source: GameSource, tag: str, settings: Settings) -> GameChoice:
    """Returns the choice of the book with the options of the `tag` and the settings.

    The `tag` is the text of `Options`. The settings overrule it.
    """
    tagged = translate_options(parse_options(tag), book.options)
    from_settings = translate_options(dict(settings.options), book.options)
    # A run may hold several games, and --game may overrule the one that the tag was meant for.
    optional = from_settings | (tagged if source is GameSource.OPTION else {})
    unused = [key for key in optional if key not in book.options]
    options = {key: value for key, value in (tagged | from_settings).items() if key not in unused}
    return GameChoice(book.with_options(options), source, tuple(unused), tuple(options.items()))


@lru_cache(maxsize=1 << 15)
def with_dated_edition(choice: GameChoice, date: str) -> GameChoice:
    """Returns the choice with the edition of the rules for that date, unless one was requested."""
    dated = choice.book.find_dated_options(date)
    return (
        _with_book(choice, choice.book.with_options(dated | dict(choice.requested)))
        if dated
        else choice
    )


@lru_cache(maxsize=1024)
def _with_book(choice: GameChoice, book: RuleBook) -> GameChoice:
    """Returns the choice with another book.

    The cache makes all games of an edition share one object, which the log relies on.
    """
    return choice._replace(book=book)
