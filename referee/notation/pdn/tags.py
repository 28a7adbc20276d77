"""Reads a tag, even a broken one, under its standard name, and writes tags and comments."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import TYPE_CHECKING, Final, Literal

from referee.model.messages import Words, shown
from referee.model.patterns import pattern
from referee.notation.characters import BLANKS, COLOUR_CODE
from referee.notation.pdn.scanning import may_open_tag, plain_tag_end

if TYPE_CHECKING:
    from mypy_extensions import i64

_STANDARD: Final = """
    Event Site Date Round White Black Result FEN SetUp GameType Game Variant Options Termination
    Annotator PlyCount Time TimeControl UTCDate UTCTime Opening ECO P1 P2
    WhiteElo BlackElo WhiteRating BlackRating WhiteTitle BlackTitle WhiteTime BlackTime
    WhiteClock BlackClock WhiteUrl BlackUrl TimeControlWhite TimeControlBlack EventDate
    Players Position Pieces Ladders Tortoises Rabbits Track Horses Laps Overtaking Pot
"""
_TRANSLATIONS: Final = {
    "Event": "evento toernooi turnier veranstaltung dati турнир",
    "Site": "plaats luogo lugar ort место",
    "Date": "datum data fecha anno дата",
    "Round": "runde ronda turno тур",
    "White": "wit bianco blancas brancas weiß weiss белые",
    "Black": "zwart nero negras pretas schwarz черные чёрные",
    "Result": "uitslag resultaat risultato resultado ergebnis результат",
    "GameType": "speltype",
    "Opening": "apertura дебют",
}
# French is the language of the booklet's games, so these names get no remark. Accents are optional.
_FRENCH_NAMES: Final = {
    "Event": "événement évènement tournoi",
    "Site": "lieu",
    "Round": "manche ronde",
    "White": "blanc blancs",
    "Black": "noir noirs",
    "Result": "résultat gagnant gagnante vainqueur",
    "GameType": "typedejeu",
    "Game": "jeu",
    "Variant": "variante",
    "Options": "option",
    "Termination": "fin findepartie",
    "Annotator": "annotateur",
    "PlyCount": "demicoups",
    "Time": "heure",
    "TimeControl": "cadence",
    "WhiteTime": "heureblanche",
    "BlackTime": "heurenoire",
    "Opening": "ouverture premierlancer",
    "Players": "joueurs joueuses",
    "Pieces": "pièces pions",
    "Ladders": "échelles échelle",
    "Tortoises": "tortues tortue",
    "Rabbits": "lapins lapin lièvres",
    "Track": "piste parcours",
    "Horses": "chevaux",
    "Laps": "tours",
    "Overtaking": "dépassement dépassements",
    "Pot": "cagnotte",
}
_FRENCH: Final = {
    spelling: name
    for name, words in _FRENCH_NAMES.items()
    for word in words.split()
    for spelling in (word, word.replace("é", "e").replace("è", "e"))
}
STANDARD_NAMES: Final = {name: name for name in _STANDARD.split()}
_BY_SPELLING: Final = {
    **{name.lower(): name for name in STANDARD_NAMES},
    **{word: name for name, words in _TRANSLATIONS.items() for word in words.split()},
    **_FRENCH,
}

_OPEN: Final = r'"“”„«'
_CLOSE: Final = r'"“”»'
_NAME: Final = rf"((?![\d%{BLANKS}])[^\[\]{{}}(){_OPEN}\r\n]{{1,60}}?)"
_GAP: Final = r"[ \t\xa0]*+"
_EOL: Final = rf"(?={_GAP}(?:\\r)?(?:[\r\n]|$))"
_HEAD: Final = rf"\[{_GAP}{_NAME}{_GAP}[=:]?{_GAP}"
_KNOWN: Final = "|".join(_BY_SPELLING)
_ESCAPED: Final = pattern(rf'{_HEAD}"((?:[^"\\\r\n]++|\\.)*+)"{_GAP}\]')
# A value stops at whatever could open another tag, so no stretch of a line is searched twice.
_NEXT_TAG: Final = rf"\]{_GAP}\[|\[[^\[\]{_OPEN}'‘\r\n]++[{_OPEN}'‘]"
_NO_NEXT_TAG: Final = rf"(?:(?!{_NEXT_TAG})[^\r\n]){{0,2000}}?"
_BROKEN_FORMS: Final = (
    rf"{_HEAD}[{_OPEN}]({_NO_NEXT_TAG})[{_CLOSE}]{_GAP}\]",
    rf"{_HEAD}(?<= )['‘]({_NO_NEXT_TAG})['’]{_GAP}\]",
    rf'\[{_GAP}{_NAME}\s*+"([^"\[\]]{{0,2000}}+)"\s*+\]',
    rf"{_HEAD}[{_OPEN}]({_NO_NEXT_TAG})[{_CLOSE}]{_EOL}",
    rf"{_HEAD}[{_OPEN}]([^\[\]\r\n]{{0,2000}})\]",
    rf"\[{_GAP}({_KNOWN})[ \t=:]++([^\[\]\r\n]{{0,2000}}?)\"?\]",
    rf"\[{_GAP}({_KNOWN}){_GAP}\"([^\[\]\"\r\n]{{0,2000}}){_EOL}",
    r"\[(Empty)()\]",
)
_BROKEN: Final = [pattern(form, re.IGNORECASE) for form in _BROKEN_FORMS]
_NO_BRACKET: Final = pattern(rf'([A-Za-z]\w{{1,30}})[ \t]+"([^"\r\n]*)"{_GAP}\]')
PLAIN_OPENING: Final = pattern(r'\[[A-Za-z]\w*+ "')
_QUOTE: Final = pattern(rf"[{_OPEN}{_CLOSE}]| ['‘]")
# Text is normalised in pieces, because a long run of accents takes quadratic time.
_LONGEST_NORMALISED: Final = 1000
_LONGEST_CACHED_NAME: Final = 100
_ENTITY: Final = pattern(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w{2,8});")
# Web sites escape an apostrophe too, some of them twice: `D\'Arcy`, `D\\\'Arcy`.
_BACKSLASHED: Final = pattern(r"""(?:\\\\)?\\(?=')|\\(["\\])""")
# Characters that could control a terminal or reorder text. Tabs and form feeds are harmless.
_UNSAFE: Final = pattern(
    rf"{COLOUR_CODE}|[\x00-\x08\n\r\x0e-\x1b\x7f-\x84\x86-\x9f\u061c\u200e\u200f\u202a-\u202e"
    r"\u2066-\u2069\ud800-\udfff]"
)
_STARTS_ENTITY: Final = pattern(r"&(?=#?\w{1,8};)")


class Tag:
    """One tag as it was found. `is_broken` says that its quotes or brackets are irregular."""

    def __init__(self, name: str, value: str, end: int, is_broken: bool, is_quoted: bool) -> None:
        self.name = name
        self.value = value
        self.end = end
        self.is_broken = is_broken
        self.is_quoted = is_quoted


def match_tag(text: str, at: i64, stop: i64) -> Tag | None:
    """Returns the tag that starts here, however it is written. None if there is none."""
    if text[at] != "[":
        match = _NO_BRACKET.match(text, at, stop)
        return None if match is None else _make_tag(match, True)
    match = _ESCAPED.match(text, at, stop)
    if match is not None:
        return _make_tag(match, False)
    for form in _BROKEN:
        match = form.match(text, at, stop)
        if match is not None:
            return _make_tag(match, True)
    return None


def tag_end(text: str, at: i64, stop: i64) -> i64:
    """Returns where the tag that starts here ends, or -1 if there is none."""
    if not may_open_tag(text, at):
        return -1
    end = plain_tag_end(text, at, stop)
    if end >= 0:
        return end
    tag = match_tag(text, at, stop)
    return -1 if tag is None else tag.end


def _make_tag(match: re.Match[str], is_broken: bool) -> Tag:
    value = _BACKSLASHED.sub(r"\1", match[2])
    if "\n" in value or "\r" in value:
        value = " ".join(value.split())
    is_quoted = _QUOTE.search(match[0]) is not None
    return Tag(_as_text(match[1]).strip(), _as_text(value), match.end(), is_broken, is_quoted)


def _as_text(written: str) -> str:
    return normalise_text("NFC", _ENTITY.sub(_unescape, written))


def _unescape(entity: re.Match[str]) -> str:
    import html  # This module is slow to load, and seldom needed.

    return html.unescape(entity[0])


def standard_name(name: str) -> str:
    """Returns a tag's standard name, as `White` for `Blanc`. An unknown name is left as it is."""
    return _standard_name(name) if len(name) > _LONGEST_CACHED_NAME else _cached_standard_name(name)


def _standard_name(name: str) -> str:
    return _BY_SPELLING.get(_compact(name), name)


def is_french(name: str) -> bool:
    """Returns whether this is the French name of a standard tag."""
    return _compact(name) in _FRENCH


def _compact(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


_cached_standard_name: Final = lru_cache(maxsize=1024)(_standard_name)


def normalise_text(form: Literal["NFC", "NFKC"], text: str) -> str:
    starts = range(0, len(text), _LONGEST_NORMALISED)
    return "".join(
        [unicodedata.normalize(form, text[at : at + _LONGEST_NORMALISED]) for at in starts]
    )


# Writing.


def blank_control_characters(line: str) -> str:
    """Returns the line with a blank for each control character."""
    return line if line.isprintable() else _UNSAFE.sub(" ", line)


def tag_line(name: str, value: str) -> str:
    """Returns the tag as PDN, escaped so that it reads back with the same value."""
    value = blank_control_characters(value).replace("\\", "\\\\").replace('"', '\\"')
    if "&" in value:
        value = _STARTS_ENTITY.sub("&amp;", value)
    return f'[{name} "{value}"]'


def format_comment(words: str) -> str:
    """Returns the words as a one-line comment. Braces become parentheses, as they do not nest."""
    return (
        "{"
        + " ".join(blank_control_characters(words).replace("{", "(").replace("}", ")").split())
        + "}"
    )


def format_own_comment(label: Literal["repair", "referee"], words: Words) -> str:
    """Returns a comment on what referee changed or cannot know. Its label is not translated."""
    return format_comment(f"{label}: {shown(words)}")


def is_own_comment(text: str) -> bool:
    return text.startswith(("{repair: ", "{referee: "))
