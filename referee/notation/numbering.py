"""What the move numbers show to be missing."""

from referee.notation.written import Gap, Line


def missing_plies(line: Line, from_setup: bool) -> list[Gap]:
    """The gaps in the numbering, without mistyped numbers that the next one puts right."""
    gaps: list[Gap] = []
    surplus = 0
    for gap in line.gaps:
        missing = gap.missing
        if gap.first < 0 and from_setup:
            missing %= 2  # A set-up position may carry any number.
        if missing == 0 or any(gap.first <= setup[0] <= gap.last for setup in line.setups):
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
