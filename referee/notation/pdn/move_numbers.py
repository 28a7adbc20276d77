"""Reads move numbers, and finds the plies that they show to be missing."""

from bisect import bisect_left

from referee.notation.pdn.lexicon import BARE_NUMBER, NULL_MOVE, NUMBER, PLACEHOLDER, SIGNED_MOVE
from referee.notation.pdn.moves import FILE_STRIDE, Gap, Line, Written
from referee.notation.pdn.scanning import skip_space


def read_number(
    text: str, at: int, line: Line, may_be_move: bool, is_variation: bool, may_pass: bool
) -> int:
    """Adds the move number at `at` to the line, and returns its end. -1 if there is none.

    If the line `may_pass`, a `--` after the number is a null move, and does not mark the reply.
    """
    number = NUMBER.match(text, at)
    if number is not None:
        after = skip_space(text, number.end(), len(text))
        # `3228.` is a move and a full stop, and `1000.` a number.
        is_doubtful = may_be_move and number[2] == "." and len(number[1]) == 4
        if is_doubtful and not (_is_due(line, int(number[1])) or SIGNED_MOVE.match(text, after)):
            return -1
        is_null = may_pass and NULL_MOVE.match(text, after) is not None
        is_reply = number[2] != "." or not (is_null or PLACEHOLDER.match(text, after) is None)
        line.add_number(int(number[1]), int(is_reply), at)
        return number.end()
    number = BARE_NUMBER.match(text, at)
    if number is None:
        return -1
    # A number with no mark, or with a `)` that may close a variation, must be the one that is due.
    # A `1)` that goes back is no move number: it lists the alternatives in a remark.
    goes_forward = 2 * int(number[1]) - 2 >= line.slot + len(line.moves)
    is_marked = number[2] is not None and goes_forward and not (is_variation or may_be_move)
    if not (is_marked or _is_due(line, int(number[1]))):
        return -1
    line.add_number(int(number[1]), 0, at)
    return number.end()


def _is_due(line: Line, number: int) -> bool:
    """Returns whether this is the number that the line's next move should have."""
    return line.numbered < len(line.moves) == 2 * number - 2 - line.slot


def missing_plies(line: Line, from_setup: bool) -> list[Gap]:
    """Returns the gaps in the numbering, but not a mistyped number that the next one corrects."""
    gaps: list[Gap] = []
    surplus = 0
    set_ups = [before for before, _, _ in line.set_ups]
    for gap in line.gaps:
        missing = gap.missing
        if gap.first < 0 and from_setup:
            missing %= 2  # A set-up position may carry any number.
        spans_a_setup = bisect_left(set_ups, gap.first) < bisect_left(set_ups, gap.last + 1)
        if missing == 0 or spans_a_setup:
            continue
        if missing > surplus:
            missing -= surplus
            if gaps and gaps[-1].last == gap.last:
                gaps[-1].missing += missing
            else:
                gaps.append(Gap(gap.first, gap.last, missing, gap.offset))
        elif gaps and gaps[-1].missing == -missing and gaps[-1].last == gap.first:
            gaps.pop()
            missing = 0
        # A number that is too low makes the next one look too high.
        surplus = -missing if missing < 0 and missing % 2 == 0 else 0
    return gaps


def gap_before(line: Line, from_setup: bool, index: int, is_wrong_turn: bool) -> Gap | None:
    """Returns the gap that can explain why the move at `index` fails, or None.

    One missing ply shows at once, as a side that moves twice. A pair may show many moves later.
    """
    for gap in missing_plies(line, from_setup):
        if (is_wrong_turn and gap.first <= index <= gap.last) or (
            gap.missing > 1 and index >= gap.last
        ):
            marks = [at for before, at in line.placeholders if gap.first <= before <= gap.last]
            offset = marks[-1] if marks and gap.missing == 1 else gap.offset
            return Gap(gap.first, min(index, gap.last), gap.missing, offset)
    for before, offset in line.placeholders:
        if before == index and is_wrong_turn:
            return Gap(index, index, 1, offset)
    return None


def replies_in_parentheses(line: Line) -> list[int]:
    """Returns the offsets of the replies if all are written as in `1. 31-26 (20-25)`.

    The move numbers show that. If there are too few, a reply is known by its direction.
    """
    replies = lone_moves_in_parentheses(line)
    if len(replies) < len(line.moves) - 1:
        return []
    steps = [gap for gap in line.gaps if gap.first >= 0]
    if steps:
        numbers_skip_replies = all(gap.missing == gap.last - gap.first for gap in steps)
        is_shown = numbers_skip_replies and sum(gap.missing for gap in steps) == line.numbered
    else:
        is_shown = bool(replies) and line.numbered <= 0 and _are_opposed(line, replies[0])
    return [reply.offset for reply in replies] if is_shown else []


def lone_moves_in_parentheses(line: Line) -> list[Line]:
    """Returns the variations that may be replies: one move with no number, after a move."""
    replies: dict[int, Line] = {}
    for before, variation in line.variations:
        if before > 0 and len(variation.moves) == 1 and variation.numbered < 0:
            replies.setdefault(before, variation)
    return list(replies.values())


def _are_opposed(line: Line, other: Line) -> bool:
    """Returns whether the line's first two moves go one way, and the other's first the other."""
    firsts = [line.written(index) for index in range(min(2, len(line.moves)))]
    return all(_measure_advance(move) * _measure_advance(other.written(0)) < 0 for move in firsts)


def _measure_advance(move: Written) -> int:
    """Returns a number whose sign is the move's direction on the board, or 0 if that is unknown."""
    start, end = move.squares[0], move.squares[-1]
    if move.is_abbreviated:
        return 0
    return end - start if move.is_numeric else end % FILE_STRIDE - start % FILE_STRIDE
