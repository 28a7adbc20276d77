"""What the move numbers show to be missing."""

from bisect import bisect_left

from referee.notation.written import Gap, Line


def missing_plies(line: Line, from_setup: bool) -> list[Gap]:
    """The gaps in the numbering, without mistyped numbers that the next one puts right."""
    gaps: list[Gap] = []
    surplus = 0
    setups = [before for before, _, _ in line.setups]
    for gap in line.gaps:
        missing = gap.missing
        if gap.first < 0 and from_setup:
            missing %= 2  # A set-up position may carry any number.
        spans_a_setup = bisect_left(setups, gap.first) < bisect_left(setups, gap.last + 1)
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


def hole_before(line: Line, from_setup: bool, index: int, is_wrong_turn: bool) -> Gap | None:
    """The missing plies that can explain why the move at `index` fails.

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
    """Where the replies stand, if the numbers show that each is written as `1. 31-26 (20-25)`."""
    replies: dict[int, int] = {}
    for before, variation in line.variations:
        if len(variation.moves) == 1 and variation.numbered < 0:
            replies.setdefault(before, variation.offset)
    steps = [gap for gap in line.gaps if gap.first >= 0]
    lacks_each_reply = all(gap.missing == gap.last - gap.first for gap in steps)
    covered = sum(gap.missing for gap in steps) == line.numbered
    has_each_reply = all(before in replies for before in range(1, len(line.moves)))
    is_shown = bool(steps) and lacks_each_reply and covered and has_each_reply
    return [offset for before, offset in replies.items() if before > 0] if is_shown else []
