"""Puts two score sheets of one game under the same rules, and aligns their moves in rows."""

import heapq
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from referee.games.protocol import AnyRules
from referee.judging.judgement import Judgement
from referee.model.errors import RefereeError
from referee.model.kinds import GameSource, Severity
from referee.model.messages import Message, Series
from referee.notation.pdn.tags import tag_line
from referee.repairs.draft import Draft, blank_out_gaps, draft_of, judge_rewritten

_MOST_MISSING = 20
_NO_MOVE = ".…-–— "
# The costs of an alignment. One move written differently costs less than one left out of each.
_ILLEGIBLE = 8
_SIMILAR = 10
_DIFFERENT = 12
_GAP_OPENS = 7
_GAP_GOES_ON = 6
_MOST_PLACES = 300_000


class SheetMove(NamedTuple):
    """One ply of a sheet. `move` is None if it is illegible, and `text` too if it is left blank.

    Moves with the same `key` match. `detail` is what a full spelling adds, and None in a short one.
    """

    text: str | None
    move: Any = None
    key: object = None
    detail: object = None
    comments: tuple[str, ...] = ()


class ComparedSheet(NamedTuple):
    """One score sheet. `judgement` is on it as written, and `draft` has its legible moves."""

    judgement: Judgement
    draft: Draft
    moves: list[SheetMove]

    @property
    def rules(self) -> AnyRules:
        return self.draft.replay.rules


def pair_sheets(a: Judgement, b: Judgement) -> tuple[ComparedSheet, ComparedSheet]:
    """Returns both sheets under one rule book. One that names no game follows the other.

    Raises `RefereeError` if one cannot be read, or they cannot be of one game.
    """
    legible = [blank_out_gaps(sheet) for sheet in (a, b)]
    books = [sheet.book for sheet in legible if sheet.book is not None]
    ranks = [_rank_sheet(*pair) for pair in zip((a, b), legible, strict=True)]
    if all(rank[0] for rank in ranks) and books[0].id != books[1].id:
        raise RefereeError(
            Message("the sheets are of different games: {a} and {b}", a=books[0].id, b=books[1].id)
        )
    lead = legible[ranks.index(max(ranks))]
    first, second = _prepare_sheet(a, lead), _prepare_sheet(b, lead)
    _require_one_game(first, second)
    return first, second


def _rank_sheet(written: Judgement, legible: Judgement) -> tuple[bool, bool, int]:
    """Returns a key by which the higher sheet sets the rules for both.

    A sheet that names its game comes first, then one with options, then the longer legal one.
    """
    if legible.choice is None or legible.replay is None:
        return False, False, -1
    is_named = legible.choice.source is not GameSource.DETECTED
    if written.choice is not None:
        is_named = written.choice.source is not GameSource.DETECTED
    return is_named, "Options" in written.transcript.tags, legible.replay.plies


def _prepare_sheet(written: Judgement, lead: Judgement) -> ComparedSheet:
    """Returns the sheet under the rules of `lead`. Raises `RefereeError` if it cannot be used."""
    text = written.record.text
    if lead.book is not None:
        own, tags = written.transcript.tags, lead.transcript.tags
        if not own and not written.transcript.header.is_json:
            text = "".join(tag_line(*tag) for tag in tags.items() if tag[0] != "Result") + text
        if written.book is not lead.book or not own:
            written = judge_rewritten(written._replace(choice=lead.choice), text, history=False)
    legible = blank_out_gaps(written)
    if legible.replay is None:
        error = next(f for f in legible.findings() if f.severity is Severity.ERROR)
        place = f"{written.file}:{error.line}:{error.column}:"
        raise RefereeError(Series((place, error.words or error.message)))
    if legible.replay.moves.set_ups():
        raise RefereeError(
            Message("{file} has a /FEN/ among its moves, as no score sheet does", file=written.file)
        )
    draft = draft_of(written, legible)
    return ComparedSheet(written, draft, _list_sheet_moves(draft))


def _list_sheet_moves(draft: Draft) -> list[SheetMove]:
    """Returns the sheet's plies, including those that are illegible or left blank."""
    game, moves = draft.game, []
    comments = draft.comments()
    for index in range(len(game.texts) + 1):
        marks = [draft.text_of(gap) for gap in draft.gaps.get(index, ()) if gap.text]
        if index in (0, len(game.texts)):
            marks = [mark for mark in marks if mark.strip(_NO_MOVE)]
        moves += [SheetMove(mark) for mark in marks]
        # The move numbers show where a pair of plies is missing, but not where a single one is.
        if not marks and 1 < draft.holes.get(index, 0) <= _MOST_MISSING:
            moves += [SheetMove(None) for _ in range(draft.holes[index])]
        if index < len(game.texts):
            text, move = game.texts[index], game.moves[index]
            moves.append(SheetMove(text, move, *draft.key(index), tuple(comments.get(index, ()))))
    return moves


def _require_one_game(a: ComparedSheet, b: ComparedSheet) -> None:
    if a.rules.players != b.rules.players:
        players = [", ".join(sheet.rules.players) for sheet in (a, b)]
        raise RefereeError(
            Message("the sheets have different players: {a}; {b}", a=players[0], b=players[1])
        )
    tag = a.rules.book.FORM.position_tag
    is_set_up = any(sheet.judgement.transcript.tags.get(tag, "").strip() for sheet in (a, b))
    if is_set_up and a.rules.placement(a.draft.start) != b.rules.placement(b.draft.start):
        raise RefereeError(
            Message("the sheets start from different positions: see their {tag} tags", tag=tag)
        )
    if a.rules.naming is None and a.rules.equipment != b.rules.equipment:
        raise RefereeError(Message("the sheets' tags describe different boards or pieces"))


class AlignedRow(NamedTuple):
    """The two sheets' moves for one ply. A move is None where its sheet has left it out."""

    a: SheetMove | None
    b: SheetMove | None

    @property
    def agrees(self) -> bool:
        """Whether both sheets have a legible move here, with the same key."""
        a, b = self
        return a is not None and b is not None and a.key is not None and a.key == b.key

    @property
    def is_one_move(self) -> bool:
        """Whether both sheets have the same move, as far as can be told without the position."""
        return (
            self.agrees
            and len({sheet_move.detail for sheet_move in self if sheet_move} - {None}) < 2
        )


class _Place(NamedTuple):
    """A point in an alignment: the moves used of each sheet, and how many the last row took."""

    a: int
    b: int
    step: tuple[int, int]


def align_moves(a: Sequence[SheetMove], b: Sequence[SheetMove]) -> list[AlignedRow]:
    """Returns the cheapest alignment of two sheets' moves in rows, found by A*.

    Raises `RefereeError` if the sheets are nothing alike.
    """
    start = _Place(0, 0, (1, 1))
    waiting = [(0, 0, start, start)]
    before: dict[_Place, _Place] = {}
    while len(before) < _MOST_PLACES:
        _, cost, place, previous = heapq.heappop(waiting)
        if place in before:
            continue
        before[place] = previous
        if (place.a, place.b) == (len(a), len(b)):
            rows = []
            while place != start:
                in_a, in_b = place.step
                rows.append(
                    AlignedRow(a[place.a - 1] if in_a else None, b[place.b - 1] if in_b else None)
                )
                place = before[place]
            return rows[::-1]
        for step, price in _generate_steps(a, b, place):
            following = _Place(place.a + step[0], place.b + step[1], step)
            still = _GAP_GOES_ON * abs(len(a) - following.a - len(b) + following.b)
            heapq.heappush(waiting, (cost + price + still, cost + price, following, place))
    raise RefereeError(Message("the sheets have too little in common to be of one game"))


def _generate_steps(
    a: Sequence[SheetMove], b: Sequence[SheetMove], place: _Place
) -> Iterator[tuple[tuple[int, int], int]]:
    """Yields each possible next row, as the moves that it takes of each sheet, with its cost."""
    if place.a == len(a) or place.b == len(b):
        yield ((0, 1) if place.a == len(a) else (1, 0)), _GAP_GOES_ON
        return
    first, second = a[place.a], b[place.b]
    if AlignedRow(first, second).agrees:
        yield (1, 1), 0
        return
    yield (1, 1), _mismatch_cost(first, second)
    for step in ((1, 0), (0, 1)):
        yield step, _GAP_GOES_ON + (0 if step == place.step else _GAP_OPENS)


def _mismatch_cost(a: SheetMove, b: SheetMove) -> int:
    if a.move is None or b.move is None or a.text is None or b.text is None:
        return _ILLEGIBLE
    alike = sum(first == second for first, second in zip(a.text, b.text, strict=False))
    return _SIMILAR if 2 * alike >= len(a.text) else _DIFFERENT


def realign_rows(rows: Sequence[AlignedRow], stop: int) -> Iterator[list[AlignedRow]]:
    """Yields other alignments up to the row `stop`, each with one run of differences split up.

    In that run, each sheet is taken to have left out the other's moves.
    """
    end = stop
    while end < len(rows) and not rows[end].agrees:
        end += 1
    while end > 0:
        first = end
        while first > 0 and not rows[first - 1].agrees:
            first -= 1
        only_a = [AlignedRow(row.a, None) for row in rows[first:end] if row.a is not None]
        only_b = [AlignedRow(None, row.b) for row in rows[first:end] if row.b is not None]
        if only_a and only_b:
            yield [*rows[:first], *only_a, *only_b, *rows[end:]]
            yield [*rows[:first], *only_b, *only_a, *rows[end:]]
        end = first - 1
