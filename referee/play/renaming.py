"""Renames the players of a move list, in its moves and in its tags."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from attrs import evolve

from referee.games.protocol import AnyRules
from referee.games.registry import rules_for
from referee.model import limits
from referee.model.errors import RefereeError, Unreadable
from referee.notation.roster import Roster
from referee.play.sheet import ScoreSheet
from referee.rules.book import RuleBook

_COMMENT_OR_WORD = re.compile(r"\{[^{}]*\}|(?<![\w'’-])\w")
_WORD_END = re.compile(r"(?<![\s:,=])(?!-?[^\W\d_]|(?<=\d)\d)")
_MOST_TRIES = 64


class _NameSpan(NamedTuple):
    """A word that is spelled like the name of the player in `seat`."""

    start: int
    end: int
    seat: int


def rename_players(sheet: ScoreSheet, names: Sequence[str]) -> ScoreSheet:
    """Returns the sheet with a new name for each seat. `names` may add or drop seats.

    Raises `RefereeError` if the sheet's own `Players` tag cannot be read.
    """
    try:
        renaming = _Renaming(sheet, names)
    except Unreadable as error:
        raise RefereeError(error.message) from None
    return evolve(
        sheet,
        tags=renaming.tags | {"Players": _players_tag(names)},
        position=renaming.apply(sheet.position, lambda rules, text: rules.start(text)),
        boxes=tuple(renaming.apply(text, _parse_line) for text in sheet.boxes),
    )


class _Renaming:
    """The replacement of a sheet's old player names by new ones.

    It tells names from words that only look like them, such as `pass` for a player called Pass.
    """

    def __init__(self, sheet: ScoreSheet, names: Sequence[str]) -> None:
        self.roster = Roster(sheet.tags, sheet.book.id, 1, limits.PLAYERS)
        self.names = [*names, *self.roster.names[len(names) :]][: len(self.roster)]
        self.old_rules = _find_rules(sheet.book, sheet.tags)
        self.tags = {
            tag: self._replace(text, list(self._find_mentions(text)))
            if tag == "Result" or self._gives_players_values(text)
            else text
            for tag, text in sheet.tags.items()
        }
        self.new_rules = _find_rules(sheet.book, self.tags | {"Players": _players_tag(self.names)})

    def apply(self, text: str, read: Callable[[AnyRules, str], object]) -> str:
        """Returns the text with as many names replaced as leave `read`'s result unchanged.

        In a text that cannot be read, it replaces them all.
        """
        mentions = list(self._find_mentions(text))
        meaning = _read_meaning(self.old_rules, text, read)
        choices = (c for n in range(len(mentions), -1, -1) for c in combinations(mentions, n))
        for chosen in islice(choices, 0 if meaning is None else _MOST_TRIES):
            renamed = self._replace(text, chosen)
            if _read_meaning(self.new_rules, renamed, read) == meaning:
                return renamed
        return self._replace(text, mentions)

    def _find_mentions(self, text: str) -> Iterator[_NameSpan]:
        """Yields the longest name at each word that is outside the comments and is no square."""
        # A name may be written with its accents as separate characters, or with more blanks.
        longest, reached = 2 * max(map(len, self.roster.names)), 0
        for word in _COMMENT_OR_WORD.finditer(text):
            start = word.start()
            ends = range(min(len(text), start + longest), start, -1) if start >= reached else ()
            for end in (end for end in ends if _WORD_END.match(text, end)):
                seat = self.roster.find(text[start:end])
                if seat is not None and not self._is_square(text, start, end):
                    yield _NameSpan(start, end, seat)
                    reached = end
                    break

    def _gives_players_values(self, text: str) -> bool:
        """Returns whether this is a tag such as `ann 5, bob 3`, and not prose with a name in it."""
        try:
            return any(self.roster.values(text).values())
        except Unreadable:
            return False

    def _is_square(self, text: str, start: int, end: int) -> bool:
        """Returns whether this one letter is the file of a square, as the `b` of `b8` is."""
        has_files = self.old_rules is None or self.old_rules.naming is not None
        return has_files and end == start + 1 and text[end : end + 1].isdigit()

    def _replace(self, text: str, mentions: Sequence[_NameSpan]) -> str:
        for start, end, seat in reversed(mentions):
            if self.names[seat] != self.roster.names[seat]:
                blank = " " if text[end : end + 1].isdigit() else ""
                text = text[:start] + self.names[seat] + blank + text[end:]
        return text


def _players_tag(names: Sequence[str]) -> str:
    """Joins the names. A single one ends with a comma, or its words would be several players."""
    return ", ".join(names) + "," * (len(names) == 1)


def _find_rules(book: RuleBook, tags: Mapping[str, str]) -> AnyRules | None:
    """Returns the rules for these tags, or None if the tags cannot be read."""
    try:
        return rules_for(book, tags)
    except Unreadable:
        return None


def _parse_line(rules: AnyRules, text: str) -> object:
    return rules.parse(re.sub(r"\{[^{}]*\}", " ", text))


def _read_meaning(
    rules: AnyRules | None, text: str, read: Callable[[AnyRules, str], object]
) -> object:
    """Returns what `read` makes of the text, or None if it cannot be read."""
    try:
        return None if rules is None else read(rules, text)
    except Unreadable:
        return None
