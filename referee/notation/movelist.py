"""Move lists, which have one event a line, and the clauses of their `Position` tag.

A line is written `[N.] PLAYER EVENT`:

    [Players "ann bob"]
    [Position "ann 3, bob 5; turn bob"]
    1. bob 2 -> 7
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Final, NamedTuple

from referee.model import limits
from referee.model.errors import GarbledMove, Unreadable
from referee.model.messages import Message, Words
from referee.model.patterns import pattern
from referee.notation.header import Header
from referee.notation.pdn.lexicon import SPACE
from referee.notation.remarks import Passage, Remark, text_after_moves
from referee.notation.results import SAYS_NOTHING
from referee.notation.roster import Roster, folded

_COMMENT_OR_FENCE = pattern(r"(?<![^\r\n])[ \t\xa0]*(?:[#%]|```)[^\r\n]*|\{[^{}]*\}|\\r(?![^\r\n])")
_LINE = pattern(r"[^\r\n]+")
# As `_LINE`, but a literal `\r` or `\n` ends it too.
_WRITTEN_LINE = pattern(r"(?:\\[rn])*+((?:[^\r\n\\]|\\(?![rn]))++)")
_WORD = pattern(r"\w+")
_MOST_LEADING_WORDS = 20
_NUMBER = pattern(r"\d+ ?[.):] ?(?=\D|$)|\d+\. |[-*•] ")
_EVENT_WORDS = pattern(
    r"\d|\b(?:pass|challenge|fold|call|enter|stake|raise|shows"
    r"|sort|entre\b|d[ée]fi|montre|mise|relance|suit\b|couche)"
)
_ANNOUNCES_END = pattern(r"(?:wins|won|has won|resigns|gagne|a gagn[ée]|abandonne)\W*")
# The words for events, in English and French. The families build their patterns from them.
PASS: Final = r"(?:pass|passes|passe(?: son tour)?)"
LOSES_TURN: Final = rf"(?:{PASS}|(?:loses|misses|skips) (?:a )?turn|(?:perd|saute) (?:son|un) tour)"
ENTER: Final = r"(?:enter|enters|entre|sort(?: un (?:cheval|dada))?)"
CHALLENGE: Final = r"(?:challenge|challenges|d[ée]fie?|conteste)"
RIGHT: Final = r"(?:right|juste|vrai|(?:a|à|avec) raison)"
WRONG: Final = r"(?:wrong|faux|[aà] tort)"
SHOWS: Final = r"(?:shows|montre)"
STAKE: Final = r"(?:stake|stakes|mise)"
RAISE: Final = r"(?:raise|raises|relance)(?: to| [aà])?"
FOLD: Final = r"(?:fold|folds|se retire|se couche|abandonne)"
CALL: Final = r"(?:call|calls|suit|voit|accepte)"
TIE: Final = r"(?:tie|[ée]galit[ée])"
LOSER: Final = r"(?:loser|perdante?)"


class ListLine(NamedTuple):
    """One line of a move list.

    `text` is the line in its standard spelling. `words` is what follows the name, in lower case and
    with no blanks around signs.
    """

    offset: int
    text: str
    player: int
    words: str

    def unreadable(self, forms: Words | str) -> Unreadable:
        """The error for a line that is no event of its game. `forms` says what would be one."""
        if not self.words.strip("?.- ") and self.words:
            return GarbledMove(
                "illegible-move", Message("this line's event is illegible"), self.offset
            )
        message = Message(
            "cannot read {text!r}; a line is written {forms}", text=self.text[:60], forms=forms
        )
        return GarbledMove("syntax", message, self.offset)


def read_lines(
    header: Header, roster: Roster
) -> tuple[list[ListLine], list[Remark], list[Passage]]:
    """The game's lines, a remark on any prose after them, and the lines that were passed over.

    Raises `Unreadable`.
    """
    if header.failure is not None:
        raise header.failure
    body = header.body
    text = _COMMENT_OR_FENCE.sub(_blanked, header.text[body:])
    brace = re.search(r"[{}]", text)
    if brace is not None:
        problem: Words = (
            Message("this comment is never closed")
            if brace[0] == "{"
            else Message("this }} closes no comment")
        )
        raise Unreadable("syntax", problem, body + brace.start())

    entries: list[ListLine] = []
    passed_over = [
        Passage(body + comment.start(), body + comment.end(), is_aside=True)
        for comment in _COMMENT_OR_FENCE.finditer(header.text[body:])
        if not comment[0].startswith(("{", "\\r"))
    ]
    prose: re.Match[str] | None = None
    for line in _LINE.finditer(text):
        words = _unnumbered(line[0], roster)
        if words.strip("*-=_ ") == "":
            continue
        entry = read_line(line[0], roster, _offset(line, body))
        if entry is None or _ANNOUNCES_END.fullmatch(entry.words):
            if _EVENT_WORDS.search(words):
                raise _not_an_event(line, body, roster)
            prose = prose or line
            if entry is None:
                passed_over.append(Passage(body + line.start(), body + line.end()))
        elif prose is not None:
            raise _not_an_event(prose, body, roster)
        elif len(entries) == limits.PLIES:
            message = Message("the game has more than {most:,} plies", most=limits.PLIES)
            raise Unreadable("limit", message, body)
        else:
            entries.append(entry)
    if prose is None:
        return entries, [], passed_over
    has_result = header.tags.get("Result", "").strip() not in SAYS_NOTHING
    return entries, [text_after_moves(prose[0], _offset(prose, body), has_result)], passed_over


def with_events_restored(
    header: Header, passed_over: Sequence[Passage], is_event: Callable[[str], bool]
) -> Iterator[str]:
    """For each run of passed-over lines that read as events, the game's lines up to and with them.

    The tags and all other passages become blanks, so each event keeps its offset.
    """
    text, body = header.text, header.body
    characters = list(" " * body + text[body:])
    for start, end, _ in passed_over:
        characters[start:end] = " " * (end - start)
    blanked = "".join(characters)
    among_tags = [
        Passage(start, end, is_aside=True)
        for start, end, _ in header.passed_over
        if start >= header.start
    ]
    passages = sorted([*among_tags, *passed_over])
    events = [event for passage in passages for event in _events(text, passage, is_event)]
    restored = ""
    for (start, end), (following, _) in pairwise([*events, (-1, -1)]):
        restored += blanked[len(restored) : start - 1] + "\n" + text[start:end]
        if following < 0 or _COMMENT_OR_FENCE.sub("", blanked[end:following]).strip():
            yield restored
            restored = ""


def _events(
    text: str, passage: Passage, is_event: Callable[[str], bool]
) -> Iterator[tuple[int, int]]:
    """The start and end of each event in the passage. In prose, other words may come first."""
    for line in _WRITTEN_LINE.finditer(text, passage.start, passage.end):
        words = _WORD.finditer(text, line.start(1), line.end())
        for word in islice(words, 1 if passage.is_aside else _MOST_LEADING_WORDS):
            if is_event(_COMMENT_OR_FENCE.sub("", text[word.start() : line.end()])):
                yield word.start(), line.end()
                break


def read_comments(header: Header) -> list[tuple[int, str]]:
    """Each comment among the lines, with its offset."""
    found = _COMMENT_OR_FENCE.finditer(header.text[header.body :])
    return [(header.body + m.start(), m[0]) for m in found if m[0].lstrip()[0] in "#%{"]


def without_comments(body: str, is_kept: Callable[[str], bool]) -> str:
    """The text with blanks in place of each comment that `is_kept` does not accept."""
    return _COMMENT_OR_FENCE.sub(
        lambda match: match[0] if is_kept(match[0]) else _blanked(match), body
    )


def read_line(line: str, roster: Roster, offset: int = 0) -> ListLine | None:
    """Reads one line. None if it does not start with a player's name."""
    words = _unnumbered(line, roster)
    found = roster.leading(words)
    if found is None:
        return None
    player, event = found
    event = re.sub(r" ?(->|[-+]) ?", r"\1", event).rstrip(";,! ")
    event = event.rstrip(".") or event
    return ListLine(offset, f"{roster.names[player]} {event.replace('->', ' -> ')}", player, event)


def _offset(line: re.Match[str], body: int) -> int:
    indent = SPACE.match(line[0])
    return body + line.start() + (indent.end() if indent else 0)


def _not_an_event(line: re.Match[str], body: int, roster: Roster) -> Unreadable:
    words = _unnumbered(line[0], roster)
    if roster.leading(words) is None:
        return Unreadable("syntax", roster.stranger(words), _offset(line, body))
    message = Message("cannot read {text!r} as an event", text=words[:60])
    return Unreadable("syntax", message, _offset(line, body))


def _unnumbered(line: str, roster: Roster) -> str:
    """The folded line without its leading number or bullet."""
    words = folded(line)
    number = _NUMBER.match(words)
    if number is None and roster.leading(words) is None:
        number = re.match(r"\d+ ", words)
    return words[number.end() :].lstrip() if number else words


def _blanked(match: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", match[0])


# The Position tag.

POSITION_TAG: Final = "Position"


def bad_position(message: Words, tag: str = POSITION_TAG) -> Unreadable:
    return Unreadable("bad-position", message, tag=tag)


class Clauses:
    """A `Position` tag, split at its semicolons: `red 8 20, blue 3; turn blue`.

    A part that starts with `over` or one of the game's `keywords` is a clause. The other parts are
    joined as `pieces`. A bad position raises `Unreadable`, here or in a method.
    """

    def __init__(self, text: str, roster: Roster, keywords: Sequence[str]) -> None:
        self.roster = roster
        self._clauses: dict[str, str] = {}
        first, *parts = text.split(";")
        pieces = [first]
        for part in parts:
            keyword, _, rest = folded(part).rstrip(".").partition(" ")
            is_number = rest[:1].isdigit() and roster.leading(rest) is None
            names_a_player = is_number and roster.find(keyword) is not None
            if keyword not in (*keywords, "over") or names_a_player:
                pieces.append(part)
            elif keyword in self._clauses:
                raise bad_position(Message("the position has {word!r} twice", word=keyword))
            else:
                self._clauses[keyword] = rest
        self.pieces = ";".join(pieces)

    def text(self, keyword: str) -> str | None:
        """What follows the keyword, or None if there is no such clause."""
        return self._clauses.get(keyword)

    def has(self, keyword: str) -> bool:
        """Is there this clause, which consists of its keyword alone?"""
        if self._clauses.get(keyword):
            raise bad_position(Message("nothing follows {word!r} in a position", word=keyword))
        return keyword in self._clauses

    def players(self, keyword: str) -> tuple[int, ...]:
        """The players that the clause lists, in their order of play."""
        text = self._clauses.get(keyword)
        return () if text is None else tuple(sorted(set(map(self.named, text.split(",")))))

    def named(self, name: str) -> int:
        """The index of the player with this name."""
        player = self.roster.find(name)
        if player is None:
            raise bad_position(self.roster.stranger(name))
        return player

    def numbers(self, keyword: str, most: int) -> dict[int, list[int]]:
        """The numbers that the clause gives each player, who may have up to `most`."""
        return self.roster.numbers(
            {POSITION_TAG: self._clauses.get(keyword, "")}, POSITION_TAG, most
        )

    def placed(self, most: int, may_be_bare: bool = False) -> dict[int, list[int]]:
        """Each player's squares or tokens. With `may_be_bare`, a name alone means none."""
        parts = self.pieces.split(",")
        if may_be_bare and most == 1:
            parts = [part for part in parts if self.roster.find(part) is None]
        return self.roster.numbers({POSITION_TAG: ",".join(parts)}, POSITION_TAG, most)

    def turn(self) -> int:
        """The player to move: the first, unless a clause says otherwise."""
        return self.named(self._clauses["turn"]) if "turn" in self._clauses else 0

    def lost(self) -> tuple[int, ...]:
        """How many turns each player has still to miss."""
        turns_lost = self.numbers("lost", 1)
        lost = tuple(turns_lost.get(player, [0])[0] for player in range(len(self.roster)))
        if max(lost) > limits.PLIES:
            raise bad_position(Message("nobody loses over {most:,} turns", most=limits.PLIES))
        return lost


def listing(names: Sequence[str], values: Iterable[Iterable[object]]) -> str:
    """Each player with their values: `red 8 20, blue`."""
    pairs = zip(names, values, strict=True)
    return ", ".join(" ".join([name, *map(str, own)]) for name, own in pairs)


def players_clause(keyword: str, names: Sequence[str], players: Sequence[int]) -> list[str]:
    return [f"{keyword} {', '.join(names[player] for player in players)}"] if players else []


def turn_clause(names: Sequence[str], turn: int) -> list[str]:
    return [f"turn {names[turn]}"] if turn else []


def lost_clause(names: Sequence[str], counts: Sequence[int]) -> list[str]:
    lost = [f"{name} {count}" for name, count in zip(names, counts, strict=True) if count]
    return [f"lost {', '.join(lost)}"] if lost else []
