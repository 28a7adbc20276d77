"""Words for people, kept as a template and its arguments until they are shown.

A template is a literal, so that it can be extracted and translated. Whatever comes from a
transcript is an argument. `str()` gives the English, and `shown` the reader's language.
"""

from collections.abc import Iterable, Sequence
from string import Formatter

from attrs import frozen

from referee.model.french import french_name
from referee.model.language import ENGLISH, THOUSANDS, current_language, load_translations


@frozen(init=False)
class Message:
    """A template and its arguments: numbers, text that is not translated, or other `Words`."""

    template: str
    arguments: tuple[tuple[str, object], ...]

    def __init__(self, template: str, /, **arguments: object) -> None:
        self.__attrs_init__(template, tuple(arguments.items()))

    def __str__(self) -> str:
        return self.template.format_map(dict(self.arguments))


@frozen
class Plural:
    """Two templates, of which `count` picks one. Each has a place for `{count}`."""

    one: str
    many: str
    count: int

    def __str__(self) -> str:
        return (self.one if self.count == 1 else self.many).format(count=f"{self.count:,}")


@frozen
class Citation:
    """A rule book's statement or source, or the id of a game or an option. It has no arguments."""

    text: str

    def __str__(self) -> str:
        return self.text


@frozen
class Series:
    """Several parts, joined by a separator."""

    parts: tuple[object, ...]
    separator: str = " "

    def __str__(self) -> str:
        return self.separator.join(map(str, self.parts))


@frozen
class Moment:
    """The point in a game after so many plies. `Numbering.placed` words it as a move number."""

    plies: int

    def __str__(self) -> str:
        return str(self.plain())

    def plain(self) -> Message:
        """Returns the words for this point by its ply, for when the move numbers are not known."""
        if self.plies == 0:
            return Message("at the start")
        return Message("after ply {ply}", ply=self.plies)


Words = Message | Plural | Citation | Series | Moment


def shown(words: object) -> str:
    """Returns the words in the reader's language, for a report. The log keeps `str(words)`."""
    language = current_language()
    if language == ENGLISH:
        return str(words)
    translated = load_translations(language)
    match words:
        case Message():
            arguments = {
                name: shown(v) if isinstance(v, Words) else v for name, v in words.arguments
            }
            return _LocalFormatter(language).vformat(
                translated.gettext(words.template), (), arguments
            )
        case Plural():
            template = translated.ngettext(words.one, words.many, words.count)
            return template.format(count=_LocalFormatter(language).format_field(words.count, ","))
        case Citation() if language == "fr" and (name := french_name(words.text)):
            return name
        case Citation():
            return translated.gettext(words.text) if words.text else ""
        case Series():
            return words.separator.join(map(shown, words.parts))
        case Moment():
            return shown(words.plain())
    return str(words)


class _LocalFormatter(Formatter):
    """Formats numbers with the language's thousands separator."""

    def __init__(self, language: str) -> None:
        self.thousands = THOUSANDS[language]

    def format_field(self, value: object, format_spec: str) -> str:
        text = format(value, format_spec)
        return text.replace(",", self.thousands) if format_spec == "," else text


def id_list(ids: Iterable[str]) -> Series:
    """Returns games' ids or options such as `majority=on`, which French shows by their names."""
    return Series(tuple(map(Citation, ids)), ", ")


def game_count(count: int) -> Plural:
    return Plural("{count} game", "{count} games", count)


def ply_count(count: int) -> Plural:
    return Plural("{count} ply", "{count} plies", count)


def and_list(items: Iterable[object]) -> Words:
    """Returns the words "a, b and c", or "none" for no items."""
    *others, last = tuple(items) or (Message("none"),)
    if not others:
        return Series((last,))
    return Message("{others} and {last}", others=Series(tuple(others), ", "), last=last)


def or_list(items: Iterable[object]) -> Words:
    """Returns the words "a, b or c", or "none" for no items."""
    *others, last = tuple(items) or (Message("none"),)
    if not others:
        return Series((last,))
    return Message("{others} or {last}", others=Series(tuple(others), ", "), last=last)


def one_of(choices: Sequence[object], most: int = 4) -> Words:
    """Returns the choices joined by "or". Above `most`, the last ones are only counted."""
    if len(choices) <= most:
        return or_list(choices)
    rest = Plural("one of {count} other", "one of {count} others", len(choices) - most + 1)
    return or_list([*choices[: most - 1], rest])


def side_name(side: str) -> Words:
    """Returns the word by which a sentence names the side `white` or `black`."""
    return Message("White") if side == "white" else Message("Black")


def player_name(player: str) -> object:
    """Returns a player's name for a message. Only `white` and `black` are translated."""
    if player in ("white", "black"):
        return Message("white") if player == "white" else Message("black")
    return player
