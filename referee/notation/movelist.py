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
from referee.notation.entries import Entry, EntryKind, Label
from referee.notation.header import Header
from referee.notation.pdn.lexicon import SPACE
from referee.notation.remarks import Passage, Remark, remark_on_text_after_moves
from referee.notation.roster import BETWEEN_NAMES, Roster, fold_text, restore_case

_COMMENT_OR_FENCE = pattern(r"(?<![^\r\n])[ \t\xa0]*(?:[#%]|```)[^\r\n]*|\{[^{}]*\}|\\r(?![^\r\n])")
_LINE = pattern(r"[^\r\n]+")
# As `_LINE`, but a literal `\r` or `\n` ends it too.
_WRITTEN_LINE = pattern(r"(?:\\[rn])*+((?:[^\r\n\\]|\\(?![rn]))++)")
_WORD = pattern(r"\w+")
_MOST_LEADING_WORDS = 20
_NUMBER = pattern(r"\d+ ?[.):] ?(?=\D|$)|\d+\. |[-*•] ")
_LABEL = pattern(r"(?:(\d{1,5})(?!\d)\s?[.):]?|[-*•])\s*")
# The words with which people say what was thrown and where the piece went: `fait 3, va en 5`.
_THROWS = pattern(
    r"^(?:(?:a )?(?:fait|lanc[eé]|tir[eé]|jou[eé])(?: un)?|(?:throw|roll)s(?: a)?) (?=\d)"
)
_GOES_TO = pattern(
    r"(?<=\d),? (?:et )?(?:(?:va|arrive|avance|monte|descend|recule) )?"
    r"(?:(?:en|sur|[aà]|vers)(?: la)?(?: case)?|case) (?=\d)"
)
_FROM = pattern(r"(?<= )de (?:la case )?(?=\d+->)")
_EVENT_WORDS = pattern(
    r"\d|\b(?:pass|challenge|fold|call|enter|stake|raise|shows"
    r"|sort|entre\b|d[ée]fi|montre|mise|relance|suit\b|couche)"
)
_ANNOUNCES_END = pattern(r"(?:(wins|won|has won|gagne|a gagn[ée])|resigns|abandonne)\W*")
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
    with no blanks around signs. `written` is the line as it was given.
    """

    offset: int
    text: str
    player: int
    words: str
    written: str

    @property
    def is_illegible(self) -> bool:
        return bool(self.words) and not self.words.strip("?.- ")

    @property
    def announces_end(self) -> bool:
        """Whether the line says that its player won or gave up."""
        return _ANNOUNCES_END.fullmatch(self.words) is not None

    def winner(self, roster: Roster) -> str:
        """Returns the name of the player who won by this line. Empty if it does not show that."""
        end = _ANNOUNCES_END.fullmatch(self.words)
        if end is None or not (end[1] or len(roster) == 2):
            return ""
        return roster.names[self.player if end[1] else 1 - self.player]

    def unreadable(self, forms: Words | str) -> Unreadable:
        """Returns the error for a line that is no event. `forms` says what would be one."""
        if self.is_illegible:
            return _illegible(self.offset)
        message = Message(
            "cannot read {text!r}; a line is written {forms}", text=self.text[:60], forms=forms
        )
        return GarbledMove("syntax", message, self.offset)


def _illegible(offset: int) -> Unreadable:
    return GarbledMove("illegible-move", Message("this line's event is illegible"), offset)


class MoveList:
    """Reads the lines of a game, or of a part of one, from the offset `body` of the text.

    `entries` has all that is written, in its order, and `lines` the moves among that. A line that
    cannot be read is a gap. The first error is kept in `failure`, and is not raised.
    """

    def __init__(self, text: str, roster: Roster, body: int = 0) -> None:
        self.entries: list[Entry] = []
        self.lines: list[ListLine] = []
        self.passed_over: list[Passage] = []
        self.failure: Unreadable | None = None
        # The player who won by a closing line, such as `ann wins`.
        self.winner = ""
        self._text, self._roster = text, roster
        self._plies = 0
        # The first line of the prose that follows the last move so far.
        self._prose: Entry | None = None
        for comment in _COMMENT_OR_FENCE.finditer(text, body):
            self._add_comment(comment)
        bare = " " * body + _COMMENT_OR_FENCE.sub(blank_out, text[body:])
        if brace := re.search(r"[{}]", bare):
            never_closed = Message("this comment is never closed")
            problem = never_closed if brace[0] == "{" else Message("this }} closes no comment")
            self._fail(Unreadable("syntax", problem, brace.start()))
        for line in _LINE.finditer(bare, body):
            self._add_line(line)
            if len(self.lines) > limits.PLIES:
                message = Message("the game has more than {most:,} plies", most=limits.PLIES)
                self._fail(Unreadable("limit", message, body))
                break
        self.entries.sort(key=lambda entry: entry.start)

    def remarks(self, has_result: bool) -> list[Remark]:
        """Returns the remark on any prose after the last move."""
        prose = self._prose
        if prose is None or self.winner:
            return []
        return [remark_on_text_after_moves(prose.text, prose.start, has_result)]

    def _add_comment(self, comment: re.Match[str]) -> None:
        if comment[0].startswith("\\r"):
            return
        is_fence = comment[0].lstrip().startswith("`")
        kind = EntryKind.PASSED_OVER if is_fence else EntryKind.COMMENT
        self.entries.append(self._entry(kind, comment))
        if not comment[0].startswith("{"):
            self.passed_over.append(Passage(*comment.span(), is_aside=True))

    def _add_line(self, written: re.Match[str]) -> None:
        words = _strip_number(written[0], self._roster)
        if words.strip("*-=_ ") == "":
            return
        entry = self._entry(EntryKind.PASSED_OVER, written)
        entry = self._after_label(entry, written[0].strip(), words)
        line = read_line(written[0], self._roster, entry.start)
        if line is not None and (not line.announces_end or self._is_fold(line)):
            if self._prose is not None:
                self._fail(self._not_an_event(self._prose))
            self.lines.append(line)
            kind = EntryKind.GAP if line.is_illegible else EntryKind.MOVE
            side = self._roster.names[line.player]
            self._add_ply(entry._replace(kind=kind, side=side, value=line.text))
        elif not words.strip("? "):
            self._fail(_illegible(entry.start))
            self._add_ply(entry._replace(kind=EntryKind.GAP))
        elif _EVENT_WORDS.search(words):
            self._fail(self._not_an_event(entry))
            self._add_ply(entry._replace(kind=EntryKind.GAP))
        else:
            self.winner = "" if line is None or self._prose else self._winner_by(line)
            self._prose = self._prose or entry
            self.entries.append(entry)
            self.passed_over.append(Passage(*written.span()))

    def _after_label(self, entry: Entry, line: str, words: str) -> Entry:
        """Returns the entry without the number or bullet that `line` has before these `words`."""
        label = None if fold_text(line) == words else _LABEL.match(entry.text)
        if label is None:
            return entry
        return entry._replace(
            start=entry.start + label.end(),
            text=entry.text[label.end() :],
            label=Label(entry.start, int(label[1]), 0) if label[1] else None,
        )

    def _winner_by(self, line: ListLine) -> str:
        """Returns who won by this line. In a game with bids, it may speak only of the round."""
        has_bids = any(re.match(STAKE, each.words) for each in self.lines)
        return "" if has_bids else line.winner(self._roster)

    def _is_fold(self, line: ListLine) -> bool:
        """Returns whether the line folds to a bid, where `abandonne` gives up only the round."""
        follows_bid = self.lines and re.match(f"{STAKE}|{RAISE}", self.lines[-1].words)
        return bool(follows_bid and re.fullmatch(FOLD, line.words))

    def _add_ply(self, entry: Entry) -> None:
        self._plies += 1
        self.entries.append(entry._replace(number=self._plies))

    def _entry(self, kind: EntryKind, match: re.Match[str]) -> Entry:
        """Returns an entry for the matched text, without the blanks around it."""
        indent = SPACE.match(match[0])
        start = match.start() + (indent.end() if indent else 0)
        end = max(start, match.start() + len(match[0].rstrip()))
        return Entry(kind, start, end, self._text[start:end])

    def _not_an_event(self, entry: Entry) -> Unreadable:
        words = fold_text(_COMMENT_OR_FENCE.sub("", entry.text))
        if self._roster.leading(words) is None:
            stranger = self._roster.stranger(restore_case(words, entry.text))
            return Unreadable("syntax", stranger, entry.start)
        message = Message("cannot read {text!r} as an event", text=words[:60])
        return Unreadable("syntax", message, entry.start)

    def _fail(self, error: Unreadable) -> None:
        self.failure = self.failure or error


def restore_events(
    header: Header, passed_over: Sequence[Passage], is_event: Callable[[str], bool]
) -> Iterator[str]:
    """Yields the game's lines up to and with each run of passed-over lines that read as events.

    The tags and all other passages become blanks, so each event keeps its offset.
    """
    text, body = header.text, header.body
    characters = list(" " * body + text[body:])
    for start, end, _ in passed_over:
        characters[start:end] = " " * (end - start)
    bare = "".join(characters)
    among_tags = [
        Passage(start, end, is_aside=True)
        for start, end, _ in header.passed_over
        if start >= header.start
    ]
    passages = sorted([*among_tags, *passed_over])
    events = [event for passage in passages for event in _find_events(text, passage, is_event)]
    restored = ""
    for (start, end), (following, _) in pairwise([*events, (-1, -1)]):
        restored += bare[len(restored) : start - 1] + "\n" + text[start:end]
        if following < 0 or _COMMENT_OR_FENCE.sub("", bare[end:following]).strip():
            yield restored
            restored = ""


def _find_events(
    text: str, passage: Passage, is_event: Callable[[str], bool]
) -> Iterator[tuple[int, int]]:
    """Yields the start and end of each event in the passage.

    In prose, other words may come first.
    """
    for line in _WRITTEN_LINE.finditer(text, passage.start, passage.end):
        words = _WORD.finditer(text, line.start(1), line.end())
        for word in islice(words, 1 if passage.is_aside else _MOST_LEADING_WORDS):
            if is_event(_COMMENT_OR_FENCE.sub("", text[word.start() : line.end()])):
                yield word.start(), line.end()
                break


def without_comments(body: str, is_kept: Callable[[str], bool]) -> str:
    """Returns the text with blanks in place of each comment that `is_kept` does not accept."""
    return _COMMENT_OR_FENCE.sub(
        lambda match: match[0] if is_kept(match[0]) else blank_out(match), body
    )


def read_line(line: str, roster: Roster, offset: int = 0) -> ListLine | None:
    """Reads one line of a move list. Returns None if it does not start with a player's name."""
    words = _strip_number(line, roster)
    found = roster.leading(words)
    if found is None:
        return None
    player, event = found
    event = _FROM.sub("", _GOES_TO.sub("->", _THROWS.sub("", event)))
    event = re.sub(r" ?(->|[-+]) ?", r"\1", event).rstrip(";,! ")
    event = event.rstrip(".") or event
    text = f"{roster.names[player]} {event.replace('->', ' -> ')}"
    return ListLine(offset, text, player, event, line)


def _strip_number(line: str, roster: Roster) -> str:
    """Returns the folded line without its leading number or bullet."""
    words = fold_text(line)
    number = _NUMBER.match(words)
    if number is None and roster.leading(words) is None:
        number = re.match(r"\d+ ", words)
    return words[number.end() :].lstrip() if number else words


def blank_out(match: re.Match[str]) -> str:
    """Returns blanks in place of the matched text, but keeps its line ends."""
    return re.sub(r"[^\r\n]", " ", match[0])


# The Position tag.

POSITION_TAG: Final = "Position"
# The French for the word that starts each clause.
_FRENCH_CLAUSES: Final = {
    "turn": r"(?:c'est )?(?:au |le )?tour(?: de| [aà])?|trait(?: [aà]| aux)?",
    "lost": r"tours? perdus?|perdus?|perd",
    "out": r"[eé]limin[eé]e?s?|hors[ -]jeu",
    "freed": r"(?:lib[eé]r|d[eé]livr)[eé]e?s?",
    "opens": r"(?:commence|ouvre)(?:nt)?",
    "last": r"derni(?:er|[eè]re)(?: coup)?",
    "thrown": r"(?:a |ont )?(?:lanc|jou)[eé]e?s?",
    "bids": r"mises?|ench[eè]res?",
    "laps": r"tours",
    "entered": r"(?:sorti|entr[eé])e?",
    "reclaim": r"(?:[aà] )?(?:reprendre|r[eé]cup[eé]rer)",
    "found": r"trouv[eé]e?s?",
    "unseen": r"(?:non vu|cach[eé])e?s?",
    "kings": r"dames?",
    "over": r"(?:partie )?(?:fini|termin[eé])e?|fin",
}


def bad_position(message: Words, tag: str = POSITION_TAG) -> Unreadable:
    return Unreadable("bad-position", message, tag=tag)


class Clauses:
    """A `Position` tag, split at its semicolons: `red 8 20, blue 3; turn blue`.

    A part that starts with `over` or one of the game's `keywords`, in English or in French, is a
    clause. The other parts are joined as `pieces`. A bad position raises `Unreadable`, here or in a
    method.
    """

    def __init__(self, text: str, roster: Roster, keywords: Sequence[str]) -> None:
        self.roster = roster
        self._written = text
        self._clauses: dict[str, str] = {}
        pieces = []
        for place, part in enumerate(text.split(";")):
            words = fold_text(part).rstrip(".")
            keyword, rest = _split_clause(words, (*keywords, "over"))
            # A player may have a keyword for a name.
            is_number = rest[:1].isdigit() and roster.leading(rest) is None
            names_a_player = (place == 0 or is_number) and roster.leading(words) is not None
            if not keyword or names_a_player:
                pieces.append(part)
            elif keyword in self._clauses:
                raise bad_position(Message("the position has {word!r} twice", word=keyword))
            else:
                self._clauses[keyword] = rest
        self.pieces = ";".join(pieces)

    def text(self, keyword: str) -> str | None:
        """Returns what follows the keyword, or None if there is no such clause."""
        return self._clauses.get(keyword)

    def has(self, keyword: str) -> bool:
        """Returns whether the position has this clause, which is its keyword alone."""
        if self._clauses.get(keyword):
            raise bad_position(Message("nothing follows {word!r} in a position", word=keyword))
        return keyword in self._clauses

    def players(self, keyword: str) -> tuple[int, ...]:
        """Returns the players that the clause lists, in their order of play."""
        text = self._clauses.get(keyword)
        if text is None:
            return ()
        return tuple(sorted(set(map(self.named, BETWEEN_NAMES.split(text)))))

    def named(self, name: str) -> int:
        """Returns the index of the player with this name."""
        player = self.roster.find(name)
        if player is None:
            raise bad_position(self.roster.stranger(restore_case(name, self._written)))
        return player

    def numbers(self, keyword: str, most: int) -> dict[int, list[int]]:
        """Returns the numbers that the clause gives each player, who may have up to `most`."""
        clause = restore_case(self._clauses.get(keyword, ""), self._written)
        return self.roster.numbers({POSITION_TAG: clause}, POSITION_TAG, most)

    def placed(self, most: int, may_be_bare: bool = False) -> dict[int, list[int]]:
        """Returns each player's squares or tokens. With `may_be_bare`, a name alone means none."""
        parts = self.pieces.split(",")
        if may_be_bare and most == 1:
            parts = [part for part in parts if self.roster.find(part) is None]
        return self.roster.numbers({POSITION_TAG: ",".join(parts)}, POSITION_TAG, most)

    def turn(self) -> int:
        """Returns the player to move: the first, unless a clause says otherwise."""
        return self.named(self._clauses["turn"]) if "turn" in self._clauses else 0

    def lost(self) -> tuple[int, ...]:
        """Returns how many turns each player has still to miss."""
        turns_lost = self.numbers("lost", 1)
        lost = tuple(turns_lost.get(player, [0])[0] for player in range(len(self.roster)))
        if max(lost) > limits.PLIES:
            raise bad_position(Message("nobody loses over {most:,} turns", most=limits.PLIES))
        return lost


def _split_clause(words: str, keywords: Sequence[str]) -> tuple[str, str]:
    """Returns the keyword that starts these words, in English, and the rest. Both empty if none."""
    for keyword in keywords:
        french = _FRENCH_CLAUSES.get(keyword, keyword)
        if start := re.match(rf"(?:{keyword}|{french})(?: ?: ?| |$)", words):
            return keyword, words[start.end() :]
    return "", ""


def format_listing(names: Sequence[str], values: Iterable[Iterable[object]]) -> str:
    """Returns each player's name with their values, as in `red 8 20, blue`."""
    pairs = zip(names, values, strict=True)
    return ", ".join(" ".join([name, *map(str, own)]) for name, own in pairs)


def players_clause(keyword: str, names: Sequence[str], players: Sequence[int]) -> list[str]:
    return [f"{keyword} {', '.join(names[player] for player in players)}"] if players else []


def turn_clause(names: Sequence[str], turn: int) -> list[str]:
    return [f"turn {names[turn]}"] if turn else []


def lost_clause(names: Sequence[str], counts: Sequence[int]) -> list[str]:
    lost = [f"{name} {count}" for name, count in zip(names, counts, strict=True) if count]
    return [f"lost {', '.join(lost)}"] if lost else []
