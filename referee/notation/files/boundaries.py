"""Finds where one game's text ends and the next one's begins.

Games are cut apart before they are read, so that a fault in one cannot cost another, and so that
a game's own text is all that is needed to judge it again.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from referee.model.patterns import pattern
from referee.notation.pdn.lexicon import (
    ANY_MOVE,
    BULLET,
    FIRST_MOVE,
    LATER_NUMBER,
    MOVE,
    RESULT,
    SIGNED_MOVE,
    may_open_a_game,
)
from referee.notation.pdn.scanning import (
    follows_blank_line,
    follows_tag_closely,
    is_closed_tag,
    is_line_comment,
    line_comment_end,
    line_end,
    line_start,
    next_landmark,
    plain_tag_end,
    result_end,
    skip_space,
    skip_space_backward,
    starts_alike,
    starts_line,
)
from referee.notation.pdn.skipping import (
    TITLE_WINDOW,
    comment_end,
    skip_comments,
    skip_prose,
    stray_line_end,
)
from referee.notation.pdn.tags import match_tag, standard_name, tag_end

if TYPE_CHECKING:
    from mypy_extensions import i64

_PLAYERS_TAG: Final = pattern(r"\[\s*+(?:players|joueurs)\b", re.IGNORECASE)
_FEN_TAG: Final = pattern(r"\[\s*+fen\b", re.IGNORECASE)
_NUMBERED_MOVE: Final = pattern(r"\d[.)]\s*+\w")
_NUMBER: Final = pattern(r"(?<![\w-])(\d{1,4})[.)](?=[\s.*]*+\w)")
_LABELLED_GAME: Final = pattern(
    rf"(?i:game|partie|partij|partita|partida)[ \d#]{{0,8}}[:.][ \t]*+{FIRST_MOVE.pattern}"
)
_LAST_NUMBER: Final = pattern(r"(?<![\d.])(\d++)\.\s*+([^\s.]*+)\s*+$")
_NUMBER_SOON: Final = pattern(rf"(?:\S{{1,40}}\s++){{1,2}}{LATER_NUMBER.pattern}")
_SURE_START: Final = pattern(
    rf'[\r\n][ \t\ufeff]*+(?=\[[^%\r\n]|\{{"|{FIRST_MOVE.pattern})'
    rf"|(?<!\S){RESULT.pattern}\s++(?=\[|{FIRST_MOVE.pattern}|{SIGNED_MOVE.pattern})"
)
_THREE_MOVES: Final = pattern(rf"(?:(?:{MOVE.pattern})[!?,;]*+[ \t]++){{2}}(?:{MOVE.pattern})")
_ROW_MOVE: Final = rf"(?!{RESULT.pattern})(?:{MOVE.pattern})"
_ROW_WORDS: Final = rf"(?:\{{[^{{}}\r\n]*+\}}|\([^()\r\n]*+\)|(?!{MOVE.pattern})[^\d\r\n])*+"
# A line with the number 1 and at most two moves.
_ROW: Final = pattern(
    rf"[ \t]*+1[.)][ \t*]*+({_ROW_MOVE}){_ROW_WORDS}(?:({_ROW_MOVE}){_ROW_WORDS})?"
    rf"(?:{RESULT.pattern})?[ \t]*+(?:\r\n?|\n|\Z)"
)
_NAMES_A_GAME: Final = frozenset({"Game", "GameType", "Variant"})
_OPEN_A_GAME: Final = _NAMES_A_GAME | {"Players", "White", "Black", "FEN"}
# Limits on the search for the next game, so that no text takes quadratic time.
_MOST_TAGS: Final = 300
_MOST_ROWS: Final = 12
_MOST_TRIES: Final = 1000
_MOST_COMPARED_TAGS: Final = 12
_LOOK_BACK: Final = 200
_COMPARED_CHARACTERS: Final = 6


def game_end(text: str, codes: bytes, start: i64, stop: i64) -> i64:
    """Returns the offset at which the game that begins at `start` ends, at most `stop`.

    `codes` are the text's `ascii_codes`.
    """
    finder = _EndFinder(text, skip_prose(text, start, stop), stop)
    end = finder.body if finder.pass_tags() else finder.moves_end(codes)
    return end if end > start else line_end(text, start, stop)


def next_game_start(text: str, at: int, stop: int) -> int:
    """Returns the first offset at which a game surely starts, or -1.

    The reader uses this to skip an oversized game.
    """
    for match in _SURE_START.finditer(text, at, stop):
        found = match.end()
        before = text[max(0, found - _LOOK_BACK) : found].rstrip().removesuffix("\\r")
        if not before.endswith('"]') and (text[found] != "[" or tag_end(text, found, stop) >= 0):
            return found
    return -1


class _EndFinder:
    """Finds the end of one game. Its tags lie between the offsets `header` and `body`."""

    def __init__(self, text: str, header: i64, stop: i64) -> None:
        self.text = text
        self.header = header
        self.body = header
        self.stop = stop
        # Few games need these, so they are worked out on first use.
        self._names: list[str] | None = None
        self._named_up_to = self._block_end = header
        self._is_list: bool | None = None
        self._has_bullets: bool | None = None
        self._has_moves = self._has_rows = self._is_loose = False

    def pass_tags(self) -> bool:
        """Moves `body` past the tags, and returns whether the next game's tags follow at once."""
        text, stop = self.text, self.stop
        opening: i64 = 0
        tags: i64 = 0
        is_cut = False
        while self.body < stop:
            at = self.body
            end = tag_end(text, at, stop)
            if end < 0:
                after = stray_line_end(text, at, stop) if 0 < tags <= _MOST_TAGS else -1
                if after < 0 or self._repeats(after) or "Players" in self._names_so_far():
                    break
                self.body = after
                continue
            tags += 1
            if tags == 1:
                opening = min(_COMPARED_CHARACTERS, end - at)
            elif tags <= _MOST_TAGS and self._opens_next_header(opening, is_cut):
                return True
            is_cut = not is_closed_tag(text, end)
            self.body = skip_comments(text, end, stop)
        return False

    def _opens_next_header(self, opening: i64, follows_cut_tag: bool) -> bool:
        """Returns whether the tag at `body` begins another game, after one with only tags.

        With no blank line between them, its first `opening` characters must match the first tag's.
        """
        text, at = self.text, self.body
        if not follows_tag_closely(text, at) and follows_blank_line(text, at):
            if follows_cut_tag or self._repeats(at):
                return True
            block = self._block_names(at)
            is_named_twice = bool(_NAMES_A_GAME.intersection(block)) and bool(
                _NAMES_A_GAME.intersection(self._names_so_far())
            )
            return len(block) > 1 and (is_named_twice or block[0] == "Event")
        if follows_cut_tag:
            return self._repeats(at)
        if starts_alike(text, self.header, at, opening):
            earlier = self._names_so_far()
            return len(earlier) > 1 and self._block_names(at, 2) == earlier[:2]
        return False

    def _repeats(self, at: i64) -> bool:
        """Returns whether the block of tags at `at` repeats a tag that this game already has."""
        earlier = self._names_so_far()
        return any(name in earlier for name in self._block_names(at))

    def _names_so_far(self) -> list[str]:
        if self._names is None:
            self._names = []
        text, at = self.text, self._named_up_to
        while at < self.body:
            tag = match_tag(text, at, self.stop)
            if tag is not None and tag.name != "Empty":
                self._names.append(standard_name(tag.name))
            end = stray_line_end(text, at, self.stop) if tag is None else tag.end
            at = skip_comments(text, end, self.stop)
        self._named_up_to = at
        return self._names

    def _block_names(self, at: i64, most: int = _MOST_COMPARED_TAGS) -> list[str]:
        """Returns the names of the first tags from `at`, up to a blank line."""
        text = self.text
        names: list[str] = []
        for _ in range(most):
            tag = match_tag(text, at, self.stop) if at < self.stop else None
            if tag is None or (names and follows_blank_line(text, at)):
                break
            if tag.name != "Empty":
                names.append(standard_name(tag.name))
            at = skip_comments(text, tag.end, self.stop)
        return names

    def _is_move_list(self) -> bool:
        if self._is_list is None:
            self._is_list = _PLAYERS_TAG.search(self.text, self.header, self.body) is not None
        return self._is_list

    def moves_end(self, codes: bytes) -> i64:
        """Returns the offset at which the moves end. Call `pass_tags` first."""
        text, stop = self.text, self.stop
        depth: i64 = 0
        tries: i64 = 0
        at = next_landmark(text, codes, self.body, stop)
        while at < stop:
            char = text[at]
            if char == "{":
                end = comment_end(text, at, stop)
                if end == at or text[end - 1] != "}":
                    return end
                at = end
            elif char == "[":
                if tries < _MOST_TRIES or starts_line(text, at):
                    if self._opens_header(at) and not self._is_late_tag(at):
                        return at
                    tries += 1
                at += 1
            elif char in "()":
                depth = depth + 1 if char == "(" else max(0, depth - 1)
                at += 1
            elif char in "%#":
                at = line_comment_end(text, at, stop) if is_line_comment(text, at) else at + 1
            elif char == "*":
                at = self._skip_stars(at, depth)
            else:
                at += 1
                if char in "\r\n" and self._opens_header_or_label(at):
                    return at
                if text[at] == "*" and self._is_bullet(at):
                    continue
                if depth == 0 and tries < _MOST_TRIES and result_end(text, at, stop) >= 0:
                    tries += 1
                    at = self._skip_result(at)
                elif text[at] in "01" and self._starts_again(at, depth):
                    return at
            if at < 0:
                return ~at
            at = next_landmark(text, codes, at, stop)
        return stop

    def _opens_header_or_label(self, at: i64) -> bool:
        """Returns whether a line opens with a tag with no bracket, or with `Game 2: 1. 32-28`."""
        if self.text[at] <= "9" or at <= self.body:
            return False
        return self._opens_header(at) or bool(_LABELLED_GAME.match(self.text, at, self.stop))

    def _is_late_tag(self, at: i64) -> bool:
        """Returns whether this tag is among a move list's lines, and its block opens no game."""
        if not self._is_move_list():
            return False
        end = self._block_end
        if at >= end:
            names: set[str] = set()
            end = at
            while end < self.stop and len(names) < _MOST_TAGS:
                tag = match_tag(self.text, end, self.stop)
                if tag is None or (names and follows_blank_line(self.text, end)):
                    break
                names.add(standard_name(tag.name))
                end = skip_comments(self.text, tag.end, self.stop)
            if names & _OPEN_A_GAME or FIRST_MOVE.match(self.text, end, self.stop):
                return False
        self._block_end = end
        return True

    def _opens_header(self, at: i64) -> bool:
        """Returns whether a tag stands here. `[White resigns]` is one only if a game follows."""
        text, stop = self.text, self.stop
        end = tag_end(text, at, stop)
        if end < 0:
            return False
        if plain_tag_end(text, at, stop) >= 0:
            return True
        tag = match_tag(text, at, stop)
        assert tag is not None
        if tag.name == "Empty" or (tag.is_quoted and " " not in standard_name(tag.name)):
            return True
        after = skip_space(text, end, stop)
        if after >= stop or not starts_line(text, at):
            return False
        return tag_end(text, after, stop) >= 0 or FIRST_MOVE.match(text, after, stop) is not None

    def _skip_stars(self, at: i64, depth: i64) -> i64:
        """Returns where to scan on after stars, or `~offset` if a game starts there.

        Stars may be a result, a bullet, or Markdown's bold or italics around a first move.
        """
        text, stop = self.text, self.stop
        end = at + 1
        if self._is_bullet(at):
            return ~at if at > self.body and self._is_games_bullet(at) else end
        while end < stop and text[end] == "*":
            end += 1
        after = skip_space(text, end, stop)
        if depth == 0 and FIRST_MOVE.match(text, after, stop) and not self._is_move_list():
            if after > end:
                return ~after
            if ANY_MOVE.search(text, self.body, at) is None:
                return end
            return ~after if end == at + 1 else ~at
        is_result = at == self.body and result_end(text, at, stop) >= 0
        return self._skip_result(at) if is_result else end

    def _is_bullet(self, at: i64) -> bool:
        """Returns whether this star is a Markdown bullet, in a game that starts with one."""
        text, stop = self.text, self.stop
        if not (starts_line(text, at) and BULLET.match(text, at, stop)):
            return False
        if self._has_bullets is None:
            first = skip_prose(text, self.body, stop)
            self._has_bullets = BULLET.match(text, first, stop) is not None
        return self._has_bullets

    def _is_games_bullet(self, at: i64) -> bool:
        """Returns whether this item of a list is another game, and not a row of this one."""
        text, stop = self.text, self.stop
        item = skip_space(text, at + 1, stop)
        if ANY_MOVE.search(text, self.body, at) is None or LATER_NUMBER.match(text, item, stop):
            return False
        is_first = FIRST_MOVE.match(text, item, stop) is not None
        return is_first or _THREE_MOVES.match(text, item, stop) is not None

    def _is_row_of_list(self, at: i64) -> bool:
        """Returns whether this line is a row of a Markdown list whose items are all numbered 1.

        Such rows could each be a short game, unless one of them cannot open a game.
        """
        text, stop = self.text, self.stop
        if not self._has_rows:
            above = line_start(text, skip_space_backward(text, self.body, at))
            if not _ROW.match(text, max(above, self.body), stop):
                return False
            self._is_loose = follows_blank_line(text, at)
            for _ in range(_MOST_ROWS):
                row = _ROW.match(text, at, stop)
                if row is None:
                    return False
                if not all(may_open_a_game(move) for move in row.groups() if move):
                    break
                at = skip_space(text, row.end(), stop) if self._is_loose else row.end()
            else:
                return False
        is_spaced_row = self._is_loose and _ROW.match(text, at, stop) is not None
        self._has_rows = is_spaced_row or not follows_blank_line(text, at)
        return self._has_rows

    def _skip_result(self, at: i64) -> i64:
        """Returns where to scan on after a result, or `~offset` if a game starts there."""
        text, stop = self.text, self.stop
        end = result_end(text, at, stop)
        after = skip_prose(text, end, stop)
        if after >= stop or tag_end(text, after, stop) >= 0:
            return ~after
        if text[after] in "{(":
            return ~after if text[after] == "{" and follows_blank_line(text, after) else after
        resume_at = max(end, after - 1) if text[after - 1].isspace() else after
        if self._is_move_list() or self._has_next_number(at, after):
            return resume_at
        if FIRST_MOVE.match(text, after, stop):
            return ~after
        if text[at] == "*" and self._is_mark(at, after):
            return resume_at
        if follows_blank_line(text, after):
            return ~after
        if starts_line(text, after):
            return resume_at if LATER_NUMBER.match(text, after, stop) else ~after
        is_next_game = SIGNED_MOVE.match(text, after, stop) and not self._plays_on(at, after)
        return ~after if is_next_game else resume_at

    def _is_mark(self, star: i64, at: i64) -> bool:
        """Returns whether this star marks a move, so that the move at `at` starts no new game."""
        text, stop = self.text, self.stop
        move = MOVE.match(text, at, stop)
        if move is None:
            return False
        is_tagged = self.header < self.body
        if is_tagged and not _NUMBER.search(text, self.body, min(star, self.body + TITLE_WINDOW)):
            return star > self.body
        if _NUMBER_SOON.match(text, at, stop):
            return True
        if follows_blank_line(text, at):
            return False
        if is_tagged or not starts_line(text, at):
            return not may_open_a_game(move[0]) or (is_tagged and not starts_line(text, at))
        return not _THREE_MOVES.match(text, at, stop) and line_end(text, self.body, star) < star

    def _has_next_number(self, result: i64, line: i64) -> bool:
        """Returns whether the line after a result goes on with this game's move numbers.

        After a `*` the number may follow words. After another result, such a line is analysis.
        """
        text = self.text
        find = _NUMBER.search if text[result] == "*" else _NUMBER.match
        following = find(text, line, line_end(text, line, min(self.stop, line + _LOOK_BACK)))
        if following is None or int(following[1]) == 1:
            return False
        earlier = _NUMBER.findall(text, max(self.body, result - _LOOK_BACK), result)
        return any(0 <= int(following[1]) - int(number) <= 1 for number in earlier[-2:])

    def _plays_on(self, result: i64, move: i64) -> bool:
        """Returns whether the numbers show that the move after a result belongs to this game."""
        text = self.text
        if _NUMBER_SOON.match(text, move, self.stop):
            return True
        number = _LAST_NUMBER.search(text, max(self.body, result - _LOOK_BACK), result)
        if number is None:
            return False
        # A star may mark a forced move, but not after the first move of a game.
        is_opening = number[1] == "1" and not _FEN_TAG.search(text, self.header, self.body)
        return text[result] != "*" or not (is_opening and number[2])

    def _is_numbered_in_parentheses(self, at: i64) -> bool:
        first = _NUMBERED_MOVE.search(self.text, self.body, min(at, self.body + TITLE_WINDOW))
        return first is None or ")" in first[0]

    def _starts_again(self, at: i64, depth: i64) -> bool:
        """Returns whether this is the first move of an untagged game, after one with no result."""
        text, body = self.text, self.body
        if at == body or not (starts_line(text, at) and FIRST_MOVE.match(text, at, self.stop)):
            return False
        if self._is_move_list() or self._is_row_of_list(at):
            return False
        # In a game that is numbered `1.`, a `1)` lists the alternatives in a remark.
        if text[at + 1] == ")" and not self._is_numbered_in_parentheses(at):
            return False
        if follows_blank_line(text, at):
            self._has_moves = self._has_moves or ANY_MOVE.search(text, body, at) is not None
            return self._has_moves and text[skip_space_backward(text, body, at) - 1] != "("
        since = max(body, at - TITLE_WINDOW)
        return depth == 0 and _NUMBERED_MOVE.search(text, since, at) is not None
