"""The players of a move list, and the tags that give numbers or squares for them."""

import difflib
import re
from collections.abc import Mapping

from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.messages import Message, Plural, Words, and_list
from referee.model.names import fold_accents
from referee.model.patterns import pattern
from referee.notation.characters import BLANKS, COLOUR_CODE, DASHES
from referee.notation.pdn.tags import normalise_text

UNKNOWN = -1
_NO_ITEMS = ("", "et", "and", "&", "aucun", "aucune", "none")
_LEAST_SIMILARITY = 0.6
BETWEEN_NAMES = pattern(r"[,;]| (?:et|and|&) ")
# The small words of `Zoé en 5 et Papa sur la case 2`.
_FILLER = pattern(r"(?:(?:et|and|&|en|sur|[aà]|la|cases?) )+")
_VALUE = pattern(r"(\d+|[a-z]\d{1,2})(?=[\s,;]|$)")


def fold_text(text: str) -> str:
    """Returns the text in lower case, with each kind of blank, dash and arrow in one spelling."""
    text = re.sub(rf"(?:[{BLANKS}]|{COLOUR_CODE})+", " ", normalise_text("NFKC", text))
    text = text.casefold()
    text = re.sub(rf"[{DASHES}]", "-", text).replace("’", "'")
    return re.sub(r"(?<!-)-++ ?>|=>|[→⟶➔➜⇒]", "->", text).strip()


def restore_case(words: str, written: str) -> str:
    """Returns folded `words` with the capitals that they have in `written`, for a message."""
    spellings = {
        word.casefold(): word for word in re.findall(r"\w+", normalise_text("NFKC", written))
    }
    return re.sub(r"\w+", lambda word: spellings.get(word[0], word[0]), words)


def _base_letters(text: str) -> str:
    """Returns folded text without accents, at the same length, so that offsets still hold."""
    return "".join(fold_accents(char)[:1] or char for char in text)


def parse_number(digits: str, offset: int = -1, tag: str = "") -> int:
    """Returns the digits as a number. Raises `Unreadable` at the offset or tag if too many."""
    if len(digits) > limits.NUMBER_DIGITS:
        raise Unreadable(
            "limit",
            Message("a number has over {most} digits", most=limits.NUMBER_DIGITS),
            offset,
            tag,
        )
    return int(digits)


def list_items(text: str) -> list[str]:
    """Returns the items of a folded list such as `7, 9 et 31`."""
    return [word for word in re.split(r"[\s,;]+", text.strip(",;. ")) if word not in _NO_ITEMS]


def numbers_in(tags: Mapping[str, str], tag: str) -> list[int]:
    """Returns the numbers in a tag. Raises `Unreadable` if it has anything else."""
    words = list_items(fold_text(tags.get(tag, "")))
    for word in words:
        if not word.isdecimal():
            raise Unreadable(
                "syntax",
                Message("the tag {tag} takes numbers, not {text!r}", tag=tag, text=word[:20]),
                tag=tag,
            )
    return [parse_number(word, tag=tag) for word in words]


def read_number_tag(
    tags: Mapping[str, str], tag: str, default: int, lowest: int, highest: int
) -> int:
    """Returns a tag's one number, or the default. Raises `Unreadable` if it is out of range."""
    values = numbers_in(tags, tag) or [default]
    if len(values) > 1 or not lowest <= values[0] <= highest:
        message = Message(
            "{tag} is one number from {lowest} to {highest:,}, not {text!r}",
            tag=tag,
            lowest=lowest,
            highest=highest,
            text=tags[tag][:20],
        )
        raise Unreadable("bad-position", message, tag=tag)
    return values[0]


class Roster:
    """The names in the `Players` tag. A player is an index into `names`.

    Names match in any case, and without accents if that leaves no doubt. Raises `Unreadable` unless
    the tag has from `fewest` to `most` different names.
    """

    def __init__(self, tags: Mapping[str, str], game: Words | str, fewest: int, most: int) -> None:
        written = tags.get("Players", "").strip()
        if not written:
            message = Message(
                '{game} needs the players in their order, as in [Players "ann bob"]', game=game
            )
            raise Unreadable("syntax", message, tag="Players")
        _check_length(written, tag="Players")
        parts = BETWEEN_NAMES.split(" ".join(written.split()))
        parts = parts if len(parts) > 1 else written.split()
        self._set_names(tuple(" ".join(part.split()) for part in parts if part.strip()))
        if not fewest <= len(self.names) <= most:
            wanted = (
                most if fewest == most else Message("{fewest} to {most}", fewest=fewest, most=most)
            )
            message = Message(
                "{game} is for {wanted} players, but Players lists {count}",
                game=game,
                wanted=wanted,
                count=len(self.names),
            )
            rule = "limit" if len(self.names) > most == limits.PLAYERS else "bad-position"
            raise Unreadable(rule, message, tag="Players")
        for name, key in zip(self.names, self._keys, strict=True):
            if key in ("", "?"):
                message = Message("{name!r} cannot be a name", name=name)
                raise Unreadable("bad-position", message, tag="Players")
            if self._keys.count(key) > 1:
                message = Message("{name!r} is listed twice in Players", name=name)
                raise Unreadable("bad-position", message, tag="Players")

    @classmethod
    def of_names(cls, names: tuple[str, ...]) -> "Roster":
        """Returns a roster of names that no `Players` tag gives. They are not checked."""
        roster = cls.__new__(cls)
        roster._set_names(names)
        return roster

    def _set_names(self, names: tuple[str, ...]) -> None:
        self.names = names
        self._keys = [fold_text(name) for name in names]
        self._longest = max(map(len, self._keys), default=0)

    def __len__(self) -> int:
        return len(self.names)

    def leading(self, text: str) -> tuple[int, str] | None:
        """Returns the player whose name starts this folded text and the rest of it, or None."""
        for plain in (str, _base_letters):
            start = plain(text[: self._longest + 1])
            found = [
                (len(key), player)
                for player, key in enumerate(map(plain, self._keys))
                if start.startswith(key)
                and not _word_continues(key, start[len(key) : len(key) + 1])
            ]
            longest = [player for size, player in found if size == max(found)[0]]
            if len(longest) == 1:
                return longest[0], text[max(found)[0] :].lstrip(" :,=")
        return None

    def find(self, name: str) -> int | None:
        """Returns the player with this name, or None."""
        found = self.leading(fold_text(name))
        return found[0] if found is not None and not found[1] else None

    def player(self, name: str, offset: int) -> int:
        """Returns the player with this name. Raises `Unreadable` if there is none."""
        player = self.find(name)
        if player is None:
            raise Unreadable("syntax", self.stranger(name), offset)
        return player

    def stranger(self, text: str) -> Words:
        """Returns the message for a text that starts with no player's name. It suggests one."""
        word = re.split(r"[\s,:]", text.strip(), maxsplit=1)[0][:40]
        players, nearest = and_list(self.names), self._nearest(fold_text(text[:200]))
        if nearest is None:
            return Message(
                "{word!r} is not one of the players ({players})", word=word, players=players
            )
        return Message(
            "{word!r} is not one of the players ({players}); did you mean {nearest}?",
            word=word,
            players=players,
            nearest=nearest,
        )

    def _nearest(self, text: str) -> str | None:
        """Returns the name most like the first words of this folded text, or None."""
        words = re.split(r"[\s,:]+", _base_letters(text))

        def similarity(player: int) -> float:
            name = _base_letters(self._keys[player][:200])
            start = " ".join(words[: len(name.split())])
            return difflib.SequenceMatcher(None, name, start).ratio()

        player = max(range(len(self)), key=similarity)
        return self.names[player] if similarity(player) >= _LEAST_SIMILARITY else None

    def values(self, text: str, offset: int = -1, tag: str = "") -> dict[int, list[str]]:
        """Parses `red 8 20, blue 3` into each player's values. A `?` for a name is `UNKNOWN`."""
        rule = "bad-position" if tag else "syntax"
        _check_length(text, offset, tag)
        values: dict[int, list[str]] = {}
        current: list[str] | None = None
        rest, after_comma = fold_text(text).rstrip("."), True
        while rest:
            named = (UNKNOWN, rest[1:]) if rest[0] == "?" else self.leading(rest)
            value = _VALUE.match(rest)
            if value is not None and current is not None and not (named and after_comma):
                current.append(value[0])
                rest = rest[value.end() :]
            elif named is not None:
                current = values.setdefault(named[0], [])
                rest = named[1]
            elif current is not None and (filler := _FILLER.match(rest)):
                rest = rest[filler.end() :]
            else:
                message = self.stranger(restore_case(rest, text))
                if current is not None:
                    message = Message(
                        "{not_a_player}, nor a square or a number", not_a_player=message
                    )
                raise Unreadable(rule, message, offset, tag)
            after_comma = rest.lstrip()[:1] in (",", ";")
            rest = rest.lstrip(" ,;")
        return values

    def numbers(self, tags: Mapping[str, str], tag: str, most: int) -> dict[int, list[int]]:
        """Returns up to `most` numbers that a tag gives each player, or raises `Unreadable`."""
        numbers = {}
        for player, values in self.values(tags.get(tag, ""), tag=tag).items():
            if player == UNKNOWN:
                raise Unreadable("bad-position", self.stranger("?"), tag=tag)
            fewest = 1 if most == 1 else 0
            if not (all(map(str.isdecimal, values)) and fewest <= len(values) <= most):
                message = Message(
                    "{tag} takes {wanted} for {player}, not {text!r}",
                    tag=tag,
                    wanted=Plural("one number", "up to {count} numbers", most),
                    player=self.names[player],
                    text=" ".join(values),
                )
                raise Unreadable("bad-position", message, tag=tag)
            numbers[player] = [parse_number(value, tag=tag) for value in values]
        return numbers


def _check_length(text: str, offset: int = -1, tag: str = "") -> None:
    most = limits.ROSTER_CHARACTERS
    if len(text) > most:
        message = Message(
            "a list of players or their pieces is over {most:,} characters", most=most
        )
        raise Unreadable("limit", message, offset, tag)


def _word_continues(name: str, following: str) -> bool:
    """Returns whether the character after a name makes it part of a longer word or number."""
    return following.isalpha() or (following.isdigit() and name[-1].isdigit())
