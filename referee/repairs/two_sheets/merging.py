"""Finds the legal games that follow, at each difference, one sheet or the other."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from referee.model.deadline import spare_seconds
from referee.model.errors import Unreadable
from referee.repairs.two_sheets.sheets import AlignedRow, ComparedSheet, SheetMove

SIDES = ("a", "b")
_MOST_STATES = 2000
# Stands for the state once the game has ended on the board, just where the shorter sheet ends.
_STOPPED = "stopped"


class MergeStep(NamedTuple):
    """The move `text` that a merged game takes from a row, or None, and the sheets that have it."""

    sides: tuple[str, ...]
    text: str | None


class _Trail(NamedTuple):
    """A merged game so far. `cost` counts the moves dropped, and then those where B overrules A.

    `steps` is a linked list, the latest first.
    """

    cost: tuple[int, int]
    digest: int
    steps: Any


class _Node:
    """The two likeliest games that reach one state.

    `choices` has a `_bit` for each row and sheet that any game to this state follows at a
    difference.
    """

    def __init__(self) -> None:
        self.trails: list[_Trail] = []
        self.choices = 0

    def add(self, trails: Sequence[_Trail], choices: int) -> None:
        self.choices |= choices
        distinct: dict[int, _Trail] = {}
        for trail in sorted([*self.trails, *trails], key=lambda trail: trail.cost):
            distinct.setdefault(trail.digest, trail)
        self.trails = list(distinct.values())[:2]


class Merge(NamedTuple):
    """The outcome of merging two sheets' rows. `steps` is the likeliest game.

    That game has a step for each row only if it is legal. `choices` is as in `_Node`.
    """

    rows: Sequence[AlignedRow]
    steps: list[MergeStep]
    choices: int
    is_unique: bool
    is_exhaustive: bool

    @property
    def is_legal(self) -> bool:
        return len(self.steps) == len(self.rows)

    def legal_sides(self, row: int) -> tuple[str, ...]:
        """Returns the sheets whose move in this row is part of some legal game."""
        return tuple(side for side in SIDES if self.is_legal and self.choices & _bit(row, side))


class Merger:
    """The search for the legal games that two sheets allow.

    `is_legal` judges a list of moves, for the games in which only Z3 can tell.
    """

    def __init__(
        self, a: ComparedSheet, b: ComparedSheet, is_legal: Callable[[Sequence[str]], bool]
    ) -> None:
        self._sheets = {"a": a, "b": b}
        self._is_legal = is_legal
        self._is_hidden = a.rules.has_hidden_facts

    @property
    def is_late(self) -> bool:
        """Whether the deadline is so near that the search must follow only one game."""
        return spare_seconds() <= 0

    def merge(self, rows: Sequence[AlignedRow]) -> Merge:
        """Follows the games that the rows allow, a row at a time, and returns the likeliest."""
        start = _Node()
        start.add([_Trail((0, 0), 0, None)], 0)
        # Where facts are hidden, the moves so far stand for the state.
        starts = [()] if self._is_hidden else [s.draft.start for s in self._sheets.values()]
        nodes: dict[Any, _Node] = dict.fromkeys(starts, start)
        tail, is_exhaustive = find_tail(rows), True
        for index, row in enumerate(rows):
            following: dict[Any, _Node] = {}
            for state, node in nodes.items():
                if following and (len(following) >= _MOST_STATES or self.is_late):
                    is_exhaustive = False
                    break
                for step, after in self._generate_steps(state, rows, index, tail):
                    choices = node.choices
                    if step.sides != SIDES:
                        choices |= _bit(index, step.sides[0])
                    trails = [_extend_trail(trail, step, row) for trail in node.trails]
                    following.setdefault(after, _Node()).add(trails, choices)
            if not following:
                break
            nodes = following
        end = _Node()
        for node in nodes.values():
            end.add(node.trails, node.choices)
        is_unique = is_exhaustive and len(end.trails) == 1
        return Merge(rows, _list_steps(end.trails[0]), end.choices, is_unique, is_exhaustive)

    def _generate_steps(
        self, state: Any, rows: Sequence[AlignedRow], index: int, tail: int
    ) -> Iterator[tuple[MergeStep, Any]]:
        """Yields each step that the row at `index` allows from `state`, with the state after it."""
        row = rows[index]
        silent = tuple(
            side for side, sheet_move in zip(SIDES, row, strict=True) if sheet_move is None
        )
        if all(sheet_move is None or sheet_move.move is None for sheet_move in row):
            # Only an illegible last move can be passed over without a gap in the game.
            if silent or index == len(rows) - 1:
                yield MergeStep(silent or SIDES, None), state
            return
        if state is _STOPPED:
            yield MergeStep(silent, None), state
            return
        if self._is_hidden:
            found = self._play_hidden_moves(state, rows, index)
        else:
            found = [
                self._play_move(s, state, sheet_move)
                for s, sheet_move in zip(SIDES, row, strict=True)
            ]
        shared = [after for after in found[0] if after in found[1]]
        for after in shared:
            yield MergeStep(SIDES, max(found[0][after], found[1][after], key=len)), after
        if not shared:
            for side, moves in zip(SIDES, found, strict=True):
                yield from ((MergeStep((side,), text), after) for after, text in moves.items())
        # A sheet that stops early says nothing against the moves that follow.
        if silent and index < tail:
            if not self._is_hidden or self._is_legal(state):
                yield MergeStep(silent, None), state
        elif index == tail and not any(found) and self._is_over(state):
            yield MergeStep(silent, None), _STOPPED

    def _is_over(self, state: Any) -> bool:
        """Returns whether the game has ended on the board, so that no move of it can follow."""
        return not self._is_hidden and self._sheets["a"].rules.ending(state) is not None

    def _play_move(self, side: str, state: Any, sheet_move: SheetMove | None) -> dict[Any, str]:
        """Returns each state that the sheet's move can lead to, with the move's merged text."""
        if sheet_move is None or sheet_move.move is None or sheet_move.text is None:
            return {}
        sheet, lead = self._sheets[side], self._sheets["a"]
        try:
            successors = sheet.rules.successors(state, sheet_move.move)
            if len(successors) > 1 and sheet.rules.is_exact(sheet_move.move, successors[0][0]):
                successors = successors[:1]
            if len(successors) > 1:
                text = str(lead.draft.rename_squares(sheet_move.move, sheet.rules))
                return {after: text for _, after in successors}
            return {
                after: lead.draft.spell_like(
                    state, lead.draft.rename_squares(exact, sheet.rules), sheet_move.text
                )
                for exact, after in successors
            }
        except Unreadable:
            return {}

    def _play_hidden_moves(
        self, moves: Any, rows: Sequence[AlignedRow], index: int
    ) -> list[dict[Any, str]]:
        """Does `_play_move` for both sheets, in a game with hidden facts.

        Z3 is slow, so a run of moves on which the sheets agree is judged once, at its end.
        """
        texts = [
            sheet_move.text if sheet_move and sheet_move.move is not None else None
            for sheet_move in rows[index]
        ]
        is_inside = index + 1 < len(rows) and rows[index].agrees and rows[index + 1].agrees
        if rows[index].agrees:
            short, full = sorted(filter(None, texts), key=len)
            if full.startswith(short) and (is_inside or self._is_legal((*moves, full))):
                return [{(*moves, full): full} for _ in SIDES]
        return [
            {(*moves, text): text} if text and self._is_legal((*moves, text)) else {}
            for text in texts
        ]


def find_tail(rows: Sequence[AlignedRow]) -> int:
    """Returns the index of the row from which only one sheet goes on."""
    ends = [
        max((at + 1 for at, row in enumerate(rows) if row[side] is not None), default=0)
        for side in (0, 1)
    ]
    return min(ends)


def _bit(row: int, side: str) -> int:
    return 1 << 2 * row + SIDES.index(side)


def _extend_trail(trail: _Trail, step: MergeStep, row: AlignedRow) -> _Trail:
    dropped, from_b = trail.cost
    if step.text is None:
        return _Trail((dropped + 1, from_b), trail.digest, (step, trail.steps))
    cost = dropped, from_b + (step.sides == ("b",) and row.a is not None)
    return _Trail(cost, hash((trail.digest, step.text)), (step, trail.steps))


def _list_steps(trail: _Trail) -> list[MergeStep]:
    steps, link = [], trail.steps
    while link is not None:
        step, link = link
        steps.append(step)
    return steps[::-1]
