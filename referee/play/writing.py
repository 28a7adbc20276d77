"""Writes typed or pasted text on a score sheet: moves, numbers, comments, tags and a result.

It only finds where each thing goes. Whether an entry is a move at all is for the judge to say.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from attrs import evolve

from referee.judging.choice import chosen_game
from referee.judging.settings import Settings
from referee.model import limits
from referee.model.errors import RefereeError, Unreadable
from referee.model.messages import Message
from referee.notation.header import Header
from referee.notation.pdn import lexicon
from referee.notation.pdn.tags import PLAIN_OPENING, comment
from referee.notation.results import SAYS_NOTHING, is_score, plain_result
from referee.play.following import followed
from referee.play.sheet import ScoreSheet, is_illegible
from referee.rules.book import parse_options

_BARE_FEN = re.compile(r"[WB?]:[WB]\S*", re.IGNORECASE)
_FEN_MOVE_NUMBER = re.compile(r":F\d+|\.$", re.IGNORECASE)
_BETWEEN = re.compile(r"[\s,;]*")
_COMMENT = re.compile(r"\{[^{}]*\}")
_REST_OF_WORD = re.compile(r"[^\s,;{(]*")
_LIST_LINE = re.compile(r"[#%][^\r\n]*|(?:\{[^{}]*\}|[^;\r\n])+")
_LIST_NUMBER = re.compile(r"(\d{1,5}) ?[.):] *(?=\D)")


class Cursor(NamedTuple):
    """The next move goes before the entry `at` this index, or in its place if it `replaces`."""

    at: int
    replaces: bool = False


class Writing(NamedTuple):
    """`replaced` has the index and the former text of each entry that was written over."""

    sheet: ScoreSheet
    cursor: Cursor
    replaced: dict[int, str]


class _Word(NamedTuple):
    """A `number` has the `slot` that it names, as `Numbering` counts them."""

    kind: Literal["entry", "aside", "number", "result"]
    text: str
    slot: int = 0


def write(sheet: ScoreSheet, text: str, cursor: Cursor) -> Writing:
    """A move number says where the next move goes. Tags with moves are a whole new game.

    Raises `RefereeError` if the text has no place on this sheet.
    """
    tags, body = _tags_and_moves(text.strip())
    tagged = _with_tags(sheet, tags)
    words = list(_words(tagged, body))
    if tags and any(word.kind == "entry" for word in words):
        sheet, cursor = _with_tags(_cleared(sheet, tags), tags), Cursor(0)
    else:
        sheet = tagged
    if words and words[0].kind == "number" and sheet.is_pdn and not sheet.entries:
        sheet = _starting_at(sheet, words[0].slot // 2 + 1)
    return _placed(sheet, words, cursor)


def rewritten(sheet: ScoreSheet, transcript: str) -> ScoreSheet:
    """The sheet with the moves and the result of a repair, whose move numbers may be stale."""
    header = Header(transcript)
    words = [word for word in _words(sheet, transcript[header.body :]) if word.kind != "number"]
    result = _Word("result", header.tags.get("Result", "*"))
    return _placed(sheet.up_to(0), [*words, result], Cursor(0)).sheet


def _tags_and_moves(text: str) -> tuple[dict[str, str], str]:
    if fen := _BARE_FEN.match(text):
        tags, body = {"FEN": fen[0]}, text[fen.end() :]
    elif text.startswith("["):
        header = Header(text)
        tags, body = header.tags, text[header.body :]
    else:
        tags, body = {}, text
    if PLAIN_OPENING.search(_COMMENT.sub("", body)):
        raise RefereeError(Message("A sheet takes one game, with its tags before its moves."))
    return tags, body


def _cleared(sheet: ScoreSheet, tags: Mapping[str, str]) -> ScoreSheet:
    """The sheet, ready for another game. A diagram alone leaves the players and the event."""
    if set(tags) <= {"SetUp", sheet.book.FORM.position_tag}:
        kept = {name: value for name, value in sheet.tags.items() if name != "Result"}
        return ScoreSheet(sheet.book, sheet.options, "", kept)
    return ScoreSheet(sheet.book, {}, "", {n: v for n, v in sheet.tags.items() if n == "Players"})


def _with_tags(sheet: ScoreSheet, tags: Mapping[str, str]) -> ScoreSheet:
    try:
        choice = chosen_game(tags, Settings())
        options = parse_options(tags.get("Options", ""))
    except Unreadable as error:
        raise RefereeError(error.message) from None
    book = sheet.book if choice is None else choice.book
    if book.id == sheet.book.id:
        options = {**sheet.options, **options}
    position_tag = book.FORM.position_tag
    own_fields = {"Game", "Variant", "Options", "SetUp", position_tag}
    # Only the long form of a GameType says more than which game it is.
    if "," not in tags.get("GameType", ""):
        own_fields.add("GameType")
    others = {name: value for name, value in tags.items() if name not in own_fields}
    position = tags.get(position_tag, sheet.position)
    return ScoreSheet(book, options, position, {**sheet.tags, **others}, sheet.entries)


def _starting_at(sheet: ScoreSheet, number: int) -> ScoreSheet:
    """A game from a diagram starts at any move number. The FEN keeps it."""
    if not sheet.position or number == sheet.numbering.move_number(1):
        return sheet
    return evolve(sheet, position=f"{_FEN_MOVE_NUMBER.sub('', sheet.position)}:F{number}")


def _placed(sheet: ScoreSheet, words: list[_Word], cursor: Cursor) -> Writing:
    entries, tags = list(sheet.entries), dict(sheet.tags)
    index, replaces = cursor
    is_inserting = index < len(entries) and not replaces
    is_numbered = False
    written: set[int] = set()
    replaced: dict[int, str] = {}
    opening = ""
    for kind, text, slot in words:
        if kind == "result":
            tags |= {} if text in SAYS_NOTHING else {"Result": text}
        elif kind == "aside" and index > 0:
            entries[index - 1] += f" {text}"
        elif kind == "aside":
            opening += f"{text} "
        elif kind == "number":
            wanted = _index_of(sheet, slot, text)
            # A number that is written wrongly must not wipe out a move of the same text.
            if wanted not in written:
                entries += ["?"] * (wanted - len(entries))
                index, is_numbered = wanted, True
        else:
            if index < len(entries) and not is_inserting and (replaces or is_numbered):
                replaced[index] = entries.pop(index)
            entries.insert(index, opening + text)
            written.add(index)
            index, replaces, opening = index + 1, False, ""
    if opening:
        entries[:1] = [" ".join([opening.strip(), *entries[:1]])]
    if len(entries) > limits.PLIES:
        raise RefereeError(Message("the game has more than {most:,} plies", most=limits.PLIES))
    sheet = _with_players_named(evolve(sheet, tags=tags, entries=tuple(entries)))
    changed = {at: former for at, former in replaced.items() if former != entries[at]}
    return Writing(sheet, Cursor(index if is_inserting else len(entries)), changed)


def _index_of(sheet: ScoreSheet, slot: int, text: str) -> int:
    numbering = sheet.numbering
    # If Black begins, the first move's number may be written without its dots.
    if slot < numbering.first_slot - numbering.column(1):
        first = numbering.move_number(1)
        message = Message(
            "This sheet starts at move {first}, so it has no place for {number}",
            first=first,
            number=text,
        )
        raise RefereeError(message)
    return max(0, slot - numbering.first_slot)


def _with_players_named(sheet: ScoreSheet) -> ScoreSheet:
    """A line of a move list needs a player, so a bare `?` goes to whoever is due."""
    if sheet.is_pdn or not any(map(is_illegible, sheet.entries)):
        return sheet
    board = followed(sheet)
    if board is None:
        return sheet
    state, players = board.in_play(board.stop).state(), board.rules.players
    due = (state and board.rules.turn(state)) or players[0]
    entries = list(sheet.entries)
    for index in range(len(entries)):
        if is_illegible(entries[index]):
            # Past the point that the board follows, the players are taken to go in order.
            player = players[(players.index(due) + index - board.stop) % len(players)]
            entries[index] = f"{player} {entries[index]}"
    return evolve(sheet, entries=tuple(entries))


def _words(sheet: ScoreSheet, text: str) -> Iterator[_Word]:
    return _pdn_words(text) if sheet.is_pdn else _list_words(text)


def _list_words(text: str) -> Iterator[_Word]:
    for found in _LIST_LINE.findall(text):
        line = " ".join(found.split())
        if number := _LIST_NUMBER.match(line):
            yield _Word("number", number[0].strip(), int(number[1]) - 1)
            line = line[number.end() :]
        if line.startswith(("#", "%")):
            yield _Word("aside", comment(line[1:]))
        elif line:
            yield _Word("entry" if _COMMENT.sub("", line).strip() else "aside", line)


def _pdn_words(text: str) -> Iterator[_Word]:
    at = _end_of(_BETWEEN, text, 0)
    while at < len(text):
        word, end = _pdn_word(text, at)
        yield word._replace(text=" ".join(word.text.split()))
        at = _end_of(_BETWEEN, text, end)


def _pdn_word(text: str, at: int) -> tuple[_Word, int]:
    """The word that starts here, and its end."""
    if result := lexicon.RESULT.match(text, at):
        return _Word("result", plain_result(result[0])), result.end()
    if (number := lexicon.NUMBER.match(text, at)) and number[2]:
        slot = 2 * (int(number[1]) - 1) + (number[2] != ".")
        return _Word("number", number[0], slot), number.end()
    if number := lexicon.BARE_NUMBER.match(text, at):
        return _Word("number", number[0], 2 * (int(number[1]) - 1)), number.end()
    if mark := lexicon.PLACEHOLDER.match(text, at):
        return _Word("entry", mark[0]), mark.end()
    asides = (_COMMENT, lexicon.SETUP, lexicon.GLYPH)
    end = max(_variation_end(text, at), *(_end_of(aside, text, at) for aside in asides))
    if end > at:
        return _Word("aside", text[at:end]), end
    end = _end_of(_REST_OF_WORD, text, max(at + 1, _end_of(lexicon.MOVE, text, at)))
    return _Word("result" if is_score(text[at:end], "") else "entry", text[at:end]), end


def _variation_end(text: str, at: int) -> int:
    """Where the parenthesis that opens here is closed. `at` if there is none."""
    depth = 0
    for end in range(at, len(text)):
        depth += (text[end] == "(") - (text[end] == ")")
        if depth <= 0:
            return end + 1 if end > at else at
    return at


def _end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return at if match is None else match.end()
