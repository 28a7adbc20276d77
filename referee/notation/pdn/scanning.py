"""Fast loops over the characters of PDN.

Nearly all of an archive is plain tags and plain moves. These loops read those without a regular
expression, and stop at anything else. They compare code points, which mypyc turns into machine
integers. The longest loops take the text's `ascii_codes`, which compiled code reads three times as
fast. The constants below are literals, because mypyc inlines only those.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from referee.notation.pdn import lexicon
from referee.notation.pdn.moves import (
    ANY_RANK,
    CAPTURE_SIGN,
    END_SHIFT,
    FILE_STRIDE,
    FIRST_ALGEBRAIC,
    NO_SIGN,
    OFFSET_SHIFT,
    Line,
)

if TYPE_CHECKING:
    from mypy_extensions import i64

TAB: Final = 0x09
LINE_FEED: Final = 0x0A
RETURN: Final = 0x0D
SPACE: Final = 0x20
QUOTE: Final = 0x22
HASH: Final = 0x23
PERCENT: Final = 0x25
AMPERSAND: Final = 0x26
OPEN_PARENTHESIS: Final = 0x28
STAR: Final = 0x2A
COMMA: Final = 0x2C
DASH: Final = 0x2D
DOT: Final = 0x2E
ZERO: Final = 0x30
ONE: Final = 0x31
TWO: Final = 0x32
NINE: Final = 0x39
COLON: Final = 0x3A
QUESTION_MARK: Final = 0x3F
CAPITAL_A: Final = 0x41
CAPITAL_Z: Final = 0x5A
OPEN_BRACKET: Final = 0x5B
BACKSLASH: Final = 0x5C
CLOSE_BRACKET: Final = 0x5D
BACKTICK: Final = 0x60
SMALL_A: Final = 0x61
SMALL_L: Final = 0x6C
SMALL_N: Final = 0x6E
SMALL_R: Final = 0x72
SMALL_X: Final = 0x78
SMALL_Z: Final = 0x7A
OPEN_BRACE: Final = 0x7B
CLOSE_BRACE: Final = 0x7D
DELETE: Final = 0x7F
NO_BREAK_SPACE: Final = 0xA0
FIRST_COMBINING_ACCENT: Final = 0x300
LAST_COMBINING_ACCENT: Final = 0x36F
BYTE_ORDER_MARK: Final = 0xFEFF

_LONGEST_PLAIN_TOKEN: Final = 5
# The states of `_first_candidate`. A word that starts with `1-` or `2-` may be a result.
_IN_WORD: Final = 0
_AT_WORD: Final = 1
_AT_LINE: Final = 2
_AFTER_ONE_OR_TWO: Final = 3
_AFTER_DASH: Final = 4
_CANDIDATE: Final = 5
_CANDIDATE_LOOK_BACK: Final = 3


def ascii_codes(text: str) -> bytes:
    """Returns a byte for each character of the text, which is `?` if it is not ASCII."""
    return text.encode("ascii", "replace")


def skip_space(text: str, at: i64, stop: i64) -> i64:
    """Returns the offset after any blanks, which include a written-out `\\n` or `\\r`."""
    while at < stop:
        char: i64 = ord(text[at])
        if char in (SPACE, LINE_FEED, RETURN, TAB):
            at += 1
        elif char == BACKSLASH and at + 1 < stop and ord(text[at + 1]) in (SMALL_N, SMALL_R):
            at += 2
        elif SPACE < char < DELETE and char != BACKSLASH:
            break
        else:
            match = lexicon.SPACE.match(text, at, stop)
            if match is None:
                break
            at = match.end()
    return at


def skip_space_backward(text: str, start: i64, end: i64) -> i64:
    """Returns where the text from `start` to `end` ends without its trailing blanks."""
    while end > start and ord(text[end - 1]) in (LINE_FEED, RETURN, SPACE, TAB):
        end -= 1
    return end


def line_start(text: str, at: i64) -> i64:
    feed = text.rfind("\n", 0, at)
    return max(feed, text.rfind("\r", feed + 1, at)) + 1


def line_end(text: str, at: i64, stop: i64) -> i64:
    match = lexicon.LINE_END.search(text, at, stop)
    end: int = stop if match is None else match.start()
    return end


def line_comment_end(text: str, at: i64, stop: i64) -> i64:
    match = lexicon.COMMENT_END.search(text, at, stop)
    end: int = stop if match is None else match.start()
    return end


def count_rare(text: str, sign: str, at: i64, stop: i64) -> i64:
    """Counts a sign as `str.count` does, but several times faster if the sign is rare."""
    count: i64 = 0
    at = text.find(sign, at, stop)
    while at >= 0:
        count += 1
        at = text.find(sign, at + 1, stop)
    return count


def count_line_ends(text: str) -> int:
    """Returns the number of line ends of any kind."""
    ends = count_rare(text, "\n", 0, len(text))
    return ends + text.count("\r") - text.count("\r\n") if "\r" in text else ends


def starts_line(text: str, at: i64) -> bool:
    while at > 0 and _is_indent(ord(text[at - 1])):
        at -= 1
    return at == 0 or ord(text[at - 1]) in (LINE_FEED, RETURN)


def follows_blank_line(text: str, at: i64) -> bool:
    start = at
    while start > 0:
        char: i64 = ord(text[start - 1])
        if not (char in (LINE_FEED, RETURN) or _is_indent(char)):
            break
        start -= 1
    return count_line_ends(text[start:at]) > 1


def follows_tag_closely(text: str, at: i64) -> bool:
    """Returns whether a `]` comes just before, with at most one blank or line end between."""
    before: i64 = ord(text[at - 2])
    if ord(text[at - 1]) == CLOSE_BRACKET or before == CLOSE_BRACKET:
        return True
    return before == RETURN and ord(text[at - 3]) == CLOSE_BRACKET


def starts_alike(text: str, first: i64, second: i64, length: i64) -> bool:
    """Returns whether `length` characters at `first` and at the later `second` are the same."""
    if second + length > len(text):
        return False
    at: i64 = 0
    while at < length and ord(text[first + at]) == ord(text[second + at]):
        at += 1
    return at == length


def has_digits_in_a_row(text: str, count: i64) -> bool:
    """Returns whether `count` digits stand in a row. It reads only a few of the characters."""
    last = count - 1
    while last < len(text):
        at = last
        while ZERO <= ord(text[at]) <= NINE:
            if at == last - count + 1:
                return True
            at -= 1
        last = at + count
    return False


def sum_letters(text: str) -> i64:
    """Returns the sum of the codes of the ASCII letters and digits, whatever their case."""
    total: i64 = 0
    at: i64
    for at in range(len(text)):
        char: i64 = ord(text[at])
        if _is_letter(char) or ZERO <= char <= NINE:
            total += char | SPACE  # This is the bit of lower case, which digits have already.
    return total


def opens_comment(text: str, at: i64) -> bool:
    return ord(text[at]) == OPEN_BRACE


def short_comment_end(codes: bytes, at: i64, stop: i64) -> i64:
    """Returns the end of a comment that closes on its own line and opens with no quote, or -1."""
    end = at + 1
    if end < stop and codes[end] == QUOTE:
        return -1
    while end < stop:
        char: i64 = codes[end]
        if char == CLOSE_BRACE:
            return end + 1
        if char in (LINE_FEED, RETURN, OPEN_BRACE):
            break
        end += 1
    return -1


def is_first_letter_in_a_move(text: str, at: i64) -> bool:
    """Returns True if the first letter has a digit after it, and only plain moves come before."""
    codes = ascii_codes(text)
    stop: i64 = len(codes) - 1
    while 0 <= at < stop:
        char: i64 = codes[at]
        if char == OPEN_BRACE:
            at = short_comment_end(codes, at, stop)
        elif ZERO <= char <= NINE or char in (SPACE, LINE_FEED, RETURN, DASH, DOT):
            at += 1
        else:
            return _is_letter(char) and ZERO <= codes[at + 1] <= NINE
    return False


def is_closed_tag(text: str, end: i64) -> bool:
    return ord(text[end - 1]) == CLOSE_BRACKET


def may_open_json(text: str, at: i64) -> bool:
    """Returns whether this is a brace, or a bracket that no tag's name follows."""
    char: i64 = ord(text[at])
    if char == OPEN_BRACKET:
        return at + 1 < len(text) and not _is_letter(ord(text[at + 1]))
    return char == OPEN_BRACE


def is_line_comment(text: str, at: i64) -> bool:
    """Returns whether a line comment starts here.

    `%` opens one anywhere, and `#` or a Markdown fence at the start of a line.
    """
    char: i64 = ord(text[at])
    if char == PERCENT:
        return True
    is_marked = char == HASH or (char == BACKTICK and text.startswith("```", at))
    return is_marked and starts_line(text, at)


def may_open_tag(text: str, at: i64) -> bool:
    """Returns whether this is a bracket, or a letter that may start a tag with no bracket."""
    char: i64 = ord(text[at])
    return char == OPEN_BRACKET or _is_letter(char)


def plain_name_end(text: str, at: i64, stop: i64) -> i64:
    """Returns where the name ends, for a tag that opens as `[Name `; else -1."""
    if ord(text[at]) != OPEN_BRACKET:
        return -1
    end = at + 1
    while end < stop:
        char: i64 = ord(text[end])
        if not (_is_letter(char) or (ZERO <= char <= NINE and end > at + 1)):
            return end if char == SPACE and end > at + 1 else -1
        end += 1
    return -1


def plain_value_start(text: str, name_end: i64, stop: i64) -> i64:
    """Returns the offset after the opening quote if only spaces follow the name, or else -1."""
    if name_end < 0:
        return -1
    at = name_end + 1
    while at < stop and ord(text[at]) == SPACE:
        at += 1
    return at + 1 if at < stop and ord(text[at]) == QUOTE else -1


def plain_tag_end(text: str, at: i64, stop: i64) -> i64:
    """Returns the end of a tag that is in standard form and needs no unescaping, or else -1."""
    value = plain_value_start(text, plain_name_end(text, at, stop), stop)
    quote = plain_value_end(text, value, stop)
    return -1 if quote < 0 else quote + 2


def plain_value_end(text: str, start: i64, stop: i64) -> i64:
    """Returns where the `"]` stands after a value that needs no unescaping; else -1."""
    if start < 0:
        return -1
    end = start
    while end + 1 < stop:
        char: i64 = ord(text[end])
        if char <= AMPERSAND:
            if char == QUOTE:
                return end if ord(text[end + 1]) == CLOSE_BRACKET else -1
            if char < SPACE or char == AMPERSAND:
                break
        elif char == BACKSLASH or FIRST_COMBINING_ACCENT <= char <= LAST_COMBINING_ACCENT:
            break
        end += 1
    return -1


def result_end(text: str, at: i64, stop: i64) -> i64:
    """Returns where the result that starts here ends, or -1."""
    is_last = at + 3 == stop
    if at + 3 <= stop and ord(text[at + 1]) == DASH and (is_last or ord(text[at + 3]) <= SPACE):
        first: i64 = ord(text[at]) - ZERO
        second: i64 = ord(text[at + 2]) - ZERO
        if first >= 0 and second >= 0 and first + second <= 2:
            return at + 3
    if at + 2 < stop and ord(text[at]) == ONE and ord(text[at + 1]) == DOT:
        return -1
    match = lexicon.RESULT.match(text, at, stop)
    return -1 if match is None else match.end()


def next_landmark(text: str, codes: bytes, at: i64, stop: i64) -> i64:
    """Skips moves and short comments, and returns the offset of the next landmark, or `stop`."""
    while at < stop:
        candidate = _first_candidate(codes, at, stop)
        if at < candidate < stop and codes[candidate - 1] == SPACE:
            is_comment = codes[candidate] == OPEN_BRACE
            end = short_comment_end(codes, candidate, stop) if is_comment else -1
            if end >= 0:
                at = end
                continue
        at = max(at, candidate - _CANDIDATE_LOOK_BACK)
        while at <= candidate and at < stop:
            if is_landmark(text, at, stop):
                return at
            at += 1
    return at


def is_landmark(text: str, at: i64, stop: i64) -> bool:
    """Returns whether the search for a game's end must look at this character.

    Such a landmark is a bracket, a star, a comment sign, or the blank before what may end a game.
    """
    char: i64 = ord(text[at])
    if char <= SPACE or char in (NO_BREAK_SPACE, BYTE_ORDER_MARK):
        return at + 3 < stop and _may_end_game(text, at + 1, char)
    return _is_landmark_sign(char)


def _is_landmark_sign(char: i64) -> bool:
    return OPEN_PARENTHESIS <= char <= STAR or char in (OPEN_BRACE, OPEN_BRACKET, PERCENT, HASH)


def _first_candidate(codes: bytes, at: i64, stop: i64) -> i64:
    """Returns the first offset that may be at or just after a landmark, by a table for speed."""
    states = _STATES
    state: i64 = _IN_WORD
    while at < stop:
        char: i64 = codes[at]
        state = states[state << 7 | char]
        if state == _CANDIDATE:
            break
        at += 1
    return at


def _next_state(state: i64, char: i64) -> i64:
    if _is_landmark_sign(char) or char == QUESTION_MARK:
        return _CANDIDATE
    if state == _AFTER_ONE_OR_TWO:
        return _IN_WORD if ZERO <= char <= NINE else _AFTER_DASH if char == DASH else _CANDIDATE
    if state == _AFTER_DASH:
        return _IN_WORD if char > TWO else _CANDIDATE
    if char <= SPACE:
        return _AT_LINE if char in (LINE_FEED, RETURN) else _AT_WORD
    if state == _IN_WORD:
        return _IN_WORD
    if STAR < char <= ZERO or (state == _AT_LINE and _is_letter(char)):
        return _CANDIDATE
    return _AFTER_ONE_OR_TWO if char in (ONE, TWO) else _IN_WORD


def _may_end_game(text: str, at: i64, blank: i64) -> bool:
    """Returns whether this word may be a result, the number 1, or a tag with no opening bracket."""
    first: i64 = ord(text[at])
    if first > NINE:
        if blank in (LINE_FEED, RETURN) and _is_letter(first):
            return not _opens_with_square(text, at)
        return first > DELETE
    if first > TWO or first < STAR:
        return False
    if first in (STAR, ZERO):
        return True
    second: i64 = ord(text[at + 1])
    if ZERO <= second <= NINE or (second == DASH and ord(text[at + 2]) > TWO):
        return False
    return not (first == TWO and second == DOT)


def _opens_with_square(text: str, at: i64) -> bool:
    """Returns whether a word starts as `c3-d4`, `cd4` or `e:c3` does, and so as no tag's name."""
    second: i64 = ord(text[at + 1])
    third: i64 = ord(text[at + 2])
    if second == COLON or _lettered_square(ord(text[at]), second) >= 0:
        return second == COLON or third in (DASH, COLON, SMALL_X)
    return SMALL_A <= ord(text[at]) <= SMALL_L and _lettered_square(second, third) >= 0


def read_plain_moves(codes: bytes, at: i64, line: Line, skips_comments: bool) -> i64:
    """Adds plain move numbers and two-square moves to the line. Returns where it stopped."""
    moves = line.moves
    # The loop has no bounds checks, so it leaves the last few characters to the caller.
    stop: i64 = len(codes) - _LONGEST_PLAIN_TOKEN
    while at < stop:
        char: i64 = codes[at]
        if char in (SPACE, LINE_FEED, RETURN):
            at += 1
            continue
        end = at + 1
        after: i64 = codes[end]
        if ZERO <= char <= NINE:
            start = char - ZERO
            if ZERO <= after <= NINE:
                start = start * 10 + after - ZERO
                end += 1
                after = codes[end]
            if after == DOT:
                end += 2 if codes[end + 1] == SPACE else 1
                if start == 0 or not _may_follow_number(codes[end]):
                    break
                line.add_number(start, 0, at)
                at = end
                continue
            char = codes[end + 1]
            if not ZERO <= char <= NINE:
                break
            target = char - ZERO
            end += 2
            char = codes[end]
            if ZERO <= char <= NINE:
                target = target * 10 + char - ZERO
                end += 1
            if start == 0 or target == 0 or start + target == 2:
                break  # A result.
        elif char == OPEN_BRACE:
            end = short_comment_end(codes, at, len(codes)) if skips_comments else -1
            if end < 0:
                break
            at = end
            continue
        elif after > NINE:
            end = _read_abbreviated(codes, at, line)
            if end < 0:
                break
            at = end
            continue
        else:
            start = _lettered_square(char, after)
            after = codes[at + 2]
            target = _lettered_square(codes[at + 3], codes[at + 4])
            if start < 0 or target < 0:
                break
            end = at + 5
        char = codes[end]
        if char not in (SPACE, LINE_FEED, RETURN):
            break
        move = start | target << END_SHIFT | at << OFFSET_SHIFT
        if after in (SMALL_X, COLON):
            move += CAPTURE_SIGN
        elif after != DASH:
            break
        moves.append(move)
        at = end + 1
    return at


def _read_abbreviated(codes: bytes, at: i64, line: Line) -> i64:
    """Adds a move such as `cd4` or `e:c3`, and returns the offset after it. -1 for any other."""
    first = _lettered_square(codes[at], ONE)
    is_capture = codes[at + 1] in (COLON, SMALL_X)
    end = at + 4 if is_capture else at + 3
    target = _lettered_square(codes[end - 2], codes[end - 1])
    if first < 0 or target < 0 or codes[end] not in (SPACE, LINE_FEED, RETURN):
        return -1
    if line.moves and not line.is_algebraic():
        return -1
    sign = CAPTURE_SIGN if is_capture else NO_SIGN
    line.moves.append(first + ANY_RANK | target << END_SHIFT | sign | at << OFFSET_SHIFT)
    return end + 1


def _may_follow_number(char: i64) -> bool:
    return ZERO <= char <= NINE or SMALL_A <= char <= SMALL_L or char in (LINE_FEED, RETURN)


def _lettered_square(file: i64, rank: i64) -> i64:
    if SMALL_A <= file <= SMALL_L and ONE <= rank <= NINE:
        return FIRST_ALGEBRAIC + (file - SMALL_A) * FILE_STRIDE + rank - ONE
    return -1


def _is_letter(char: i64) -> bool:
    return SMALL_A <= char <= SMALL_Z or CAPITAL_A <= char <= CAPITAL_Z


def _is_indent(char: i64) -> bool:
    return char in (SPACE, TAB, BYTE_ORDER_MARK, NO_BREAK_SPACE)


_STATES: Final = bytes(
    [_next_state(state, char) for state in range(_CANDIDATE) for char in range(DELETE + 1)]
)
