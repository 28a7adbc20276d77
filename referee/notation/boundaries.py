"""Where one game's text ends and the next one's begins.

Games are cut apart before they are read, so that a fault in one cannot cost another, and so that
a game's own text is all that is needed to judge it again.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from referee.notation.lexicon import ANY_MOVE, FIRST_MOVE, LATER_NUMBER, looks_like_play
from referee.notation.scanning import (
    follows_blank_line,
    follows_tag_closely,
    is_line_comment,
    line_end,
    next_landmark,
    opens_comment,
    result_end,
    skip_space,
    starts_line,
)
from referee.notation.tag_syntax import match_tag, standard_name, tag_end

if TYPE_CHECKING:
    from mypy_extensions import i64

_TAG_LINE: Final = re.compile(r"[\r\n][ \t\ufeff]*(?=\[[^%\r\n])")
_FIRST_MOVE_LINE: Final = re.compile(rf"[\r\n][ \t]*(?={FIRST_MOVE.pattern})")
_PROSE_END: Final = re.compile(r"[\r\n{]|\[(?=[^\W\d]\w*\s+\")")
_PLAYERS_TAG: Final = re.compile(r"\[\s*(?:players|joueurs)\b", re.IGNORECASE)
_NUMBERED_MOVE: Final = re.compile(r"\d\.\s*\w")
# No title is this long, and the patterns that tell one from moves are not linear.
_TITLE_WINDOW: Final = 2000
# Past these, a game is no longer searched for the next, so that no text takes quadratic time.
_MOST_TAGS: Final = 300
_MOST_TRIES: Final = 1000


def game_end(text: str, start: i64, stop: i64) -> i64:
    """Where the game that begins at `start` gives way to the next, or `stop`."""
    at = header = skip_prose(text, start, stop)
    first_name = ""
    tags: i64 = 0
    while at < stop:
        end = tag_end(text, at, stop)
        if end < 0:
            after = -1 if at == header or tags > _MOST_TAGS else stray_line_end(text, at, stop)
            if (
                after < 0
                or _PLAYERS_TAG.search(text, header, at)
                or _repeats(text, header, after, stop)
            ):
                break
            at = after
            continue
        tags += 1
        if at == header:
            first_name = text[at : min(at + 6, end)]
        elif tags <= _MOST_TAGS and _opens_next_header(text, header, at, stop, first_name):
            return at
        at = skip_comments(text, end, stop)
    return _moves_end(text, header, at, stop)


def stray_line_end(text: str, at: i64, stop: i64) -> i64:
    """Where the tags go on after one line among them that is no tag and no move, or -1."""
    if text[at] in "*+,-./0123456789{":
        return -1
    end = line_end(text, at, min(stop, at + _TITLE_WINDOW))
    after = skip_space(text, end, stop)
    if after >= stop or tag_end(text, after, stop) < 0 or follows_blank_line(text, after):
        return -1
    return -1 if looks_like_play(text[at:end]) else after


def next_game_start(text: str, at: i64, stop: i64) -> int:
    """The first sure start of a game: what to go on from after one that is too long. Or -1."""
    for match in _TAG_LINE.finditer(text, at, stop):
        found = match.end()
        before = text[max(0, found - 200) : found].rstrip().removesuffix("\\r")
        if tag_end(text, found, stop) >= 0 and not before.endswith('"]'):
            return found
    return _first_move_line(text, at, stop)


def skip_comments(text: str, at: i64, stop: i64) -> i64:
    """Past blanks and whole comments."""
    while True:
        at = skip_space(text, at, stop)
        if at >= stop:
            return stop
        if opens_comment(text, at):
            end = _comment_end(text, at, stop)
            if text[end - 1] != "}" or text.find("{", at + 1, end) >= 0:
                return at
            at = end
        elif is_line_comment(text, at):
            at = line_end(text, at, stop)
        else:
            return at


def skip_prose(text: str, at: i64, stop: i64) -> i64:
    """Past comments and titles, to a tag or to something that may be moves."""
    while True:
        at = skip_comments(text, at, stop)
        if at >= stop or opens_comment(text, at) or tag_end(text, at, stop) >= 0:
            return at
        match = _PROSE_END.search(text, at + 1, min(stop, at + _TITLE_WINDOW + 1))
        end = stop if match is None else match.start()
        if end - at > _TITLE_WINDOW or looks_like_play(text[at:end]):
            return at
        # A move number alone on its line, with the move on the next.
        if FIRST_MOVE.match(text, at, stop):
            return at
        at = end


def _moves_end(text: str, header: i64, body: i64, stop: i64) -> i64:
    depth: i64 = 0
    tries: i64 = 0
    at = next_landmark(text, body, stop)
    while at < stop:
        char = text[at]
        if char == "{":
            at = _comment_end(text, at, stop)
            if text[at - 1] != "}":
                return at
        elif char == "[":
            if tries < _MOST_TRIES or starts_line(text, at):
                if tag_end(text, at, stop) >= 0:
                    return at
                tries += 1
            at += 1
        elif char in "()":
            depth = depth + 1 if char == "(" else max(0, depth - 1)
            at += 1
        elif char in "%#":
            at = line_end(text, at, stop) if is_line_comment(text, at) else at + 1
        elif char == "*":
            at = _after_result(text, header, body, at, stop) if at == body else at + 1
        else:
            at += 1
            if char in "\r\n" and tag_end(text, at, stop) >= 0:
                return at
            if depth == 0 and tries < _MOST_TRIES and result_end(text, at, stop) >= 0:
                tries += 1
                at = _after_result(text, header, body, at, stop)
            elif text[at] in "01" and _starts_again(text, header, body, at, stop, depth):
                return at
        if at < 0:
            return ~at
        at = next_landmark(text, at, stop)
    return stop


def _after_result(text: str, header: i64, body: i64, at: i64, stop: i64) -> i64:
    """Where to go on scanning after a result, or the complement of where the next game starts."""
    end = result_end(text, at, stop)
    after = skip_prose(text, end, stop)
    if after >= stop or tag_end(text, after, stop) >= 0:
        return ~after
    if text[after] in "{(":
        return ~after if text[after] == "{" and follows_blank_line(text, after) else after
    if _PLAYERS_TAG.search(text, header, body):
        return end
    if FIRST_MOVE.match(text, after, stop) or follows_blank_line(text, after):
        return ~after
    is_new_line = starts_line(text, after) and not LATER_NUMBER.match(text, after, stop)
    return ~after if is_new_line else end


def _starts_again(text: str, header: i64, body: i64, at: i64, stop: i64, depth: i64) -> bool:
    """Is this the first move of a game with no tags, after one with no result?"""
    if at == body or not (starts_line(text, at) and FIRST_MOVE.match(text, at, stop)):
        return False
    if _PLAYERS_TAG.search(text, header, body):
        return False
    if follows_blank_line(text, at):
        return ANY_MOVE.search(text, body, at) is not None and not text[body:at].rstrip().endswith(
            "("
        )
    return depth == 0 and _NUMBERED_MOVE.search(text, max(body, at - _TITLE_WINDOW), at) is not None


def _comment_end(text: str, at: i64, stop: i64) -> i64:
    """Just past the closing brace or, for a comment left open, where the next game starts."""
    close = text.find("}", at, stop)
    end = stop if close < 0 else close
    if close >= 0 and text.find("\n", at, end) < 0 and text.find("\r", at, end) < 0:
        return close + 1
    first = -1
    for match in _TAG_LINE.finditer(text, at, end):
        if tag_end(text, match.end(), stop) >= 0:
            first = match.end() if first < 0 else first
            if close < 0 or follows_blank_line(text, match.end()):
                return first
    if first < 0:
        first = _first_move_line(text, at, end)
    if first >= 0 and (close < 0 or text.find("{", first, close) >= 0):
        return first
    return stop if close < 0 else close + 1


def _first_move_line(text: str, at: i64, stop: i64) -> int:
    for match in _FIRST_MOVE_LINE.finditer(text, at, stop):
        if follows_blank_line(text, match.end()):
            return match.end()
    return -1


def _opens_next_header(text: str, header: i64, at: i64, stop: i64, first_name: str) -> bool:
    """Does this tag begin another game, after one that has tags and nothing else?"""
    if not follows_tag_closely(text, at) and follows_blank_line(text, at):
        return _repeats(text, header, at, stop)
    if text.startswith(first_name, at):
        earlier = _names(text, header, at, False)
        return len(earlier) > 1 and _names(text, at, stop, True)[:2] == earlier[:2]
    return False


def _repeats(text: str, header: i64, at: i64, stop: i64) -> bool:
    """Does the block of tags at `at` repeat one of those above it?"""
    earlier = _names(text, header, at, False)
    return any(name in earlier for name in _names(text, at, stop, True))


def _names(text: str, at: i64, stop: i64, one_block: bool) -> list[str]:
    names: list[str] = []
    while at < stop and len(names) < _MOST_TAGS:
        tag = match_tag(text, at, stop)
        if tag is None or (one_block and names and follows_blank_line(text, at)):
            break
        if tag.name != "Empty":
            names.append(standard_name(tag.name))
        at = skip_comments(text, tag.end, stop)
    return names
