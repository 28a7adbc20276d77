"""People's names, matched whatever their order, case, accents, punctuation and spacing."""

import unicodedata
from functools import lru_cache

from referee.model.patterns import pattern

# Letters that Unicode does not split into a plain letter and an accent. Apostrophes are dropped.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "þ": "th", "æ": "ae", "œ": "oe"}
    | dict.fromkeys("'’ʼ`")
)
# A closing plus belongs to its word: `Eng+` is another engine than `Eng`.
_WORD = pattern(r"[^\W_]+(?:\++(?![\w+]))?")
_NOBODY = frozenset({"n n", "nn", "unknown", "anonymous", "anonyme", "inconnu", "onbekend"})
_BYE = pattern(
    r"(?:(?:half|full|zero) point )?"
    r"(?:bye|dummy|exempte?|vrij|vrijloting|spielfrei|freilos|libre|riposo|свободен|свободна)"
    r"(?: \d+)?"
)


@lru_cache(maxsize=65_536)
def name_key(name: str | None) -> str:
    """Returns a key that is equal for two spellings of a name, and empty for `?` or `N.N.`.

    The words are sorted, but numbers keep their order: `Engine 1.2` is not `Engine 2.1`.
    """
    words = _split_words(name or "")
    key = " ".join([*sorted(word for word in words if not word.isdecimal()), *_pick_numbers(words)])
    return "" if key in _NOBODY else key


@lru_cache(maxsize=65_536)
def plain_name(name: str) -> str:
    """Returns the name's words in their written order, without case, accents and punctuation."""
    return " ".join(_split_words(name))


@lru_cache(maxsize=65_536)
def is_bye(name: str) -> bool:
    """Returns whether the whole name is a word for having no opponent, as `BYE` or `(vrij)` is."""
    return _BYE.fullmatch(plain_name(name)) is not None


@lru_cache(maxsize=65_536)
def matches_query(text: str | None, query: str) -> bool:
    """Returns whether `query` is a part of `text`, or starts some of its words in any order."""
    if not text:
        return False
    words, wanted = _split_words(text), _split_words(query)
    if not wanted:
        return query.strip() in text
    return " ".join(wanted) in " ".join(words) or _are_prefixes(wanted, words)


def may_be_one_person(name: str | None, other: str | None) -> bool:
    """Returns whether two names are the same, or one abbreviates the other (`P. Roozenburg`)."""
    words, others = name_key(name).split(), name_key(other).split()
    if words == others:
        return bool(words)
    if (
        _pick_numbers(words)
        and _pick_numbers(others)
        and _pick_numbers(words) != _pick_numbers(others)
    ):
        return False
    shares_a_name = any(len(word) > 1 and word in others for word in words)
    return shares_a_name and (_are_prefixes(words, others) or _are_prefixes(others, words))


def is_slip_of(name: str | None, other: str | None) -> bool:
    """Returns whether two names differ by one letter of a long word (`Francki`, `Franchi`)."""
    words, others = set(name_key(name).split()), set(name_key(other).split())
    if len(words - others) != 1 or len(others - words) != 1:
        return False
    short, long = sorted(words ^ others, key=len)
    if len(short) < 4 or not (short + long).isalpha():
        return False
    if len(short) == len(long):
        return sum(a != b for a, b in zip(short, long, strict=True)) == 1
    return any(long[:at] + long[at + 1 :] == short for at in range(len(long)))


def fold_accents(text: str) -> str:
    """Returns the text in lower case and without accents: `Zoé` gives `zoe`."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    if letters.isascii():
        return letters
    return "".join(char for char in letters if not unicodedata.combining(char))


def _split_words(text: str) -> list[str]:
    return _WORD.findall(fold_accents(text).translate(_PLAIN))


def _pick_numbers(words: list[str]) -> list[str]:
    return [word for word in words if word.isdecimal()]


def _are_prefixes(starts: list[str], words: list[str]) -> bool:
    """Returns whether each of `starts` begins a different word. A number must match whole."""
    left = list(words)
    for start in sorted(starts, key=len, reverse=True):
        fits = (w for w in left if w == start or (w.startswith(start) and not start.isdecimal()))
        word = next(fits, None)
        if word is None:
            return False
        left.remove(word)
    return True
