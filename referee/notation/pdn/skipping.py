"""Skips the comments, titles and labels around tags and moves. All functions return offsets."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from referee.model.patterns import pattern
from referee.notation.pdn.embedded_json import opens_json_game
from referee.notation.pdn.lexicon import (
    FIRST_MOVE,
    LABEL,
    MOVE,
    looks_like_play,
    may_hide_a_move,
)
from referee.notation.pdn.moves import Line
from referee.notation.pdn.scanning import (
    follows_blank_line,
    is_line_comment,
    line_comment_end,
    line_end,
    opens_comment,
    skip_space,
)
from referee.notation.pdn.tags import PLAIN_OPENING, tag_end

if TYPE_CHECKING:
    from mypy_extensions import i64

# No title is this long.
TITLE_WINDOW: Final = 2000
_LONGEST_NESTED_COMMENT: Final = 20_000
_BRACE: Final = pattern(r"[{}]")
_PARENTHESIS: Final = pattern(r"\{[^{}]*+\}|[()]")
_SIDE: Final = pattern(r"(?i)(?:white|black|red|blancs?|noirs?|wit|zwart|белые|ч[её]рные) ?:")
_NUMBER: Final = pattern(r"\d++[.)]")
_PROSE_END: Final = pattern(r"[\r\n{]|\[(?=[^\W\d]\w*\s+\")")
_SHORT_COMMENT: Final = pattern(r'\{(?!")[^{}\r\n]*+\}')
_IN_COMMENT: Final = pattern(rf"[{{}}]|[\r\n][ \t\ufeff]*+(?=\[[^%\r\n]|{FIRST_MOVE.pattern})")


def skip_comments(text: str, at: i64, stop: i64) -> i64:
    """Skips blanks and closed comments."""
    while True:
        at = skip_space(text, at, stop)
        if at >= stop:
            return stop
        if opens_comment(text, at):
            end = comment_end(text, at, stop)
            if end == at or text[end - 1] != "}" or text.find("{", at + 1, end) >= 0:
                return at
            at = end
        elif is_line_comment(text, at):
            at = line_comment_end(text, at, stop)
        else:
            return at


def skip_prose(text: str, at: i64, stop: i64) -> i64:
    """Skips comments and titles, up to a tag or to something that may be moves."""
    while True:
        at = skip_comments(text, at, stop)
        if at >= stop or opens_comment(text, at) or tag_end(text, at, stop) >= 0:
            return at
        # The move may be on the line after its number.
        if FIRST_MOVE.match(text, at, stop):
            return at
        match = _PROSE_END.search(text, at + 1, min(stop, at + TITLE_WINDOW + 1))
        end = stop if match is None else match.start()
        if end - at > TITLE_WINDOW or looks_like_play(text[at:end]):
            return at
        at = end


def stray_line_end(text: str, at: i64, stop: i64) -> i64:
    """Returns the next tag's offset after a stray line among the tags, or -1 if this is none."""
    if text[at] in "*+,-./0123456789{":
        return -1
    end = line_end(text, at, min(stop, at + TITLE_WINDOW))
    next_tag = PLAIN_OPENING.search(text, at + 1, end)
    if next_tag is not None:
        end = next_tag.start()
    after = skip_space(text, end, stop)
    if after >= stop or tag_end(text, after, stop) < 0 or follows_blank_line(text, after):
        return -1
    return -1 if looks_like_play(text[at:end]) else after


def comment_end(text: str, at: i64, stop: i64) -> i64:
    """Returns the offset after a comment or, if it is left open, where the next game starts.

    The result is `at` itself if the brace opens a game in JSON.
    """
    if short := _SHORT_COMMENT.match(text, at, stop):
        return short.end()
    if opens_json_game(text, at, stop):
        return at
    next_game: i64 = -1
    for match in _IN_COMMENT.finditer(text, at + 1, stop):
        end = match.end()
        if match[0] == "}":
            return end
        if match[0] == "{":
            if next_game >= 0:
                return next_game
        elif text[end] != "[":
            next_game = end if next_game < 0 else next_game
        elif tag_end(text, end, stop) >= 0:
            next_game = end if next_game < 0 else next_game
            if follows_blank_line(text, end):
                break
    return stop if next_game < 0 else next_game


def nested_comment_end(text: str, at: i64) -> int:
    """Returns where the brace stands that closes a comment with comments in it, or -1."""
    depth = 0
    for brace in _BRACE.finditer(text, at, at + _LONGEST_NESTED_COMMENT):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.start()
    return -1


def variation_end(text: str, at: int) -> int:
    """Returns the offset of the `)` that closes the variation around `at`, or the text's end."""
    depth = 0
    for match in _PARENTHESIS.finditer(text, at):
        if match[0] == ")" and depth == 0:
            return match.start()
        depth += {"(": 1, ")": -1}.get(match[0], 0)
    return len(text)


def label_end(text: str, at: int, line: Line) -> int:
    """Returns the end of a label such as `Game:` or `White:`, or -1 if none may stand here."""
    label = LABEL.match(text, at)
    if label is None or may_hide_a_move(label[0].rstrip().removesuffix(":")):
        return -1
    is_in_place = line.numbered == len(line.moves) or not line.moves or _SIDE.match(text, at)
    opens_play = _NUMBER.match(text, label.end()) or MOVE.match(text, label.end())
    return label.end() if is_in_place and opens_play else -1
