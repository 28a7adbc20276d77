"""Compares the two players' score sheets of one game, and writes the game that they show."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest

from attrs import evolve

from referee.judging.choice import name_the_game
from referee.judging.findings import name_of
from referee.judging.judge import replay_text
from referee.judging.judgement import Judgement
from referee.judging.results import recorded_winner
from referee.model.deadline import check_time
from referee.model.kinds import Status
from referee.model.messages import Message, Words, shown, side_name
from referee.model.names import may_be_one_person, name_key
from referee.model.numbering import Numbering
from referee.model.repairs import Comparison, Difference
from referee.notation.pdn.tags import format_comment, tag_line
from referee.notation.results import SAYS_NOTHING
from referee.repairs.two_sheets.merging import SIDES, Merge, Merger, MergeStep, find_tail
from referee.repairs.two_sheets.sheets import (
    AlignedRow,
    ComparedSheet,
    SheetMove,
    align_moves,
    pair_sheets,
    realign_rows,
)


def compare_sheets(first: Judgement, second: Judgement) -> Comparison:
    """Returns the differences between two sheets and, if they give one, the merged legal game.

    When the deadline is near, the search follows one legal game and looks for no other. Raises
    `OutOfTime`, and `RefereeError` if a sheet cannot be read or the two cannot be of one game.
    """
    a, b = pair_sheets(first, second)
    tags = _merge_tags(a, b)

    @cache
    def is_legal(moves: Sequence[str]) -> bool:
        return _replay_merged(a, tags, moves).status is Status.LEGAL

    merge = _find_best_merge(Merger(a, b, is_legal), align_moves(a.moves, b.moves))
    numbering = a.draft.legible.numbering()
    rows = tuple(_describe_rows(merge, numbering))
    comparison = Comparison(
        a=a.judgement.verdict(),
        b=b.judgement.verdict(),
        differences=tuple(_select_differences(merge, rows)),
        rows=rows,
        is_exhaustive=merge.is_exhaustive,
        warnings=tuple(_warn_of_other_players(a, b)),
    )
    if not merge.is_legal:
        differences = (*comparison.differences, *_compare_results(a, b, (), None))
        return evolve(
            comparison, differences=differences, failure=_explain_failure(merge, numbering)
        )

    lines = list(_annotate_moves(merge))
    recorded = {side: _recorded_result(sheet) for side, sheet in zip(SIDES, (a, b), strict=True)}
    legal = tuple(
        side
        for side, result in recorded.items()
        if result and _replay_merged(a, tags | {"Result": result}, lines).status is Status.LEGAL
    )
    # Only the board can choose between two results.
    is_settled = len(legal) == 1 or (legal and not _compare_results(a, b, (), None))
    taken = legal[0] if is_settled else None
    if taken is not None:
        tags["Result"] = recorded[taken]
    if any(recorded.values()) and (taken is None or _compare_results(a, b, (), None)):
        lines.append(
            format_comment(
                shown(
                    Message(
                        "result: sheet A has {a}, and sheet B {b}",
                        a=recorded["a"] or "*",
                        b=recorded["b"] or "*",
                    )
                )
            )
        )
    merged = _replay_merged(a, tags, lines)
    differences = (*comparison.differences, *_compare_results(a, b, legal, taken))
    if merged.status is not Status.LEGAL:
        fault = next(o for o in merged.objections if o.severity.is_fault)
        return evolve(comparison, differences=differences, failure=fault.message)
    return evolve(
        comparison,
        differences=differences,
        merged=tuple(step.text for step in merge.steps if step.text is not None),
        text=merged.record.text,
        unique=merge.is_unique,
    )


def _find_best_merge(merger: Merger, rows: Sequence[AlignedRow]) -> Merge:
    """Merges the rows. If that gives no legal game, tries other alignments near the failure."""
    best = merger.merge(rows)
    others = realign_rows(rows, len(best.steps))
    while not best.is_legal and (other := next(others, None)) is not None:
        if merger.is_late:
            return best._replace(is_exhaustive=False)
        merge = merger.merge(other)
        if _count_dropped_moves(merge) > _count_dropped_moves(best):
            continue  # A new alignment must not succeed just by dropping a move that fails.
        if len(other) - len(merge.steps) < len(best.rows) - len(best.steps) - 1 or merge.is_legal:
            best, others = merge, realign_rows(other, len(merge.steps))
    return best


def _count_dropped_moves(merge: Merge) -> int:
    return sum(step.text is None for step in merge.steps)


def _merge_tags(a: ComparedSheet, b: ComparedSheet) -> dict[str, str]:
    """Returns sheet A's tags and those that only B fills in, without `Result` and `PlyCount`.

    Those two are left out because merging may change them.
    """
    tags = dict(a.draft.legible.transcript.tags)
    for name, value in b.draft.legible.transcript.tags.items():
        if name not in ("FEN", "GameType") and not tags.get(name, "").strip("?. "):
            tags[name] = value
    tags.pop("Result", None)
    tags.pop("PlyCount", None)
    name_the_game(tags, a.rules, a.judgement.choice)
    return tags


def _replay_merged(sheet: ComparedSheet, tags: dict[str, str], lines: Sequence[str]) -> Judgement:
    """Replays the game with these tags and lines, under the sheet's rules. Raises `OutOfTime`."""
    text = "\n".join([*(tag_line(*tag) for tag in tags.items()), "", *lines]) + "\n"
    judgement = replay_text(text, sheet.rules.book)
    if judgement.status is not Status.LEGAL:
        check_time()  # The deadline, and not a move, may be why it is not legal.
    return judgement


def _text_of(sheet_move: SheetMove | None) -> str | None:
    return None if sheet_move is None else sheet_move.text


def _differs(row: AlignedRow, step: MergeStep | None) -> bool:
    """Returns whether the sheets have different moves in this row, and not just two spellings."""
    if _text_of(row.a) == _text_of(row.b):
        return False
    return not row.is_one_move if step is None else step.sides != SIDES or step.text is None


def _describe_rows(merge: Merge, numbering: Numbering) -> Iterator[Difference]:
    """Yields a `Difference` for every row of the merge, even one on which the sheets agree."""
    ply = 1
    for index, (row, step) in enumerate(zip_longest(merge.rows, merge.steps)):
        is_taken = merge.is_legal and step is not None and step.sides != SIDES
        yield Difference(
            ply=ply,
            place=numbering.place(ply),
            a=_text_of(row.a),
            b=_text_of(row.b),
            legal=merge.legal_sides(index),
            taken=step.sides[0] if is_taken else None,
        )
        if step is None or step.text is not None:
            ply += 1


def _select_differences(merge: Merge, rows: Sequence[Difference]) -> Iterator[Difference]:
    """Yields the rows that differ. Where one sheet stops early, the rest is one difference."""
    tail = find_tail(merge.rows)
    for index, (row, step) in enumerate(zip_longest(merge.rows, merge.steps)):
        if index <= tail and _differs(row, step):
            yield evolve(rows[index], plies=len(rows) - tail if index == tail else 1)


def _warn_of_other_players(a: ComparedSheet, b: ComparedSheet) -> Iterator[Words]:
    for side in a.rules.players:
        names = [name_of(side, s.judgement.transcript.tags, a.rules.book) for s in (a, b)]
        if all(map(name_key, names)) and not may_be_one_person(*names):
            yield Message(
                "The sheets may be of different games: "
                "{side} is {a} on sheet A, and {b} on sheet B.",
                side=side_name(side),
                a=names[0],
                b=names[1],
            )


def _annotate_moves(merge: Merge) -> Iterator[str]:
    """Yields each merged move, with both sheets' comments and a note of what the other has."""
    tail = find_tail(merge.rows)
    for index, (row, step) in enumerate(zip(merge.rows, merge.steps, strict=True)):
        words = [] if step.text is None else [step.text]
        words += dict.fromkeys(
            text for sheet_move in row if sheet_move for text in sheet_move.comments
        )
        if _differs(row, step) and (index <= tail or step.text is None):
            for side, sheet_move in zip(SIDES, row, strict=True):
                if step.sides != (side,):
                    is_legal = side in merge.legal_sides(index)
                    words.append(
                        format_comment(
                            shown(
                                _describe_sheet_move(side.upper(), _text_of(sheet_move), is_legal)
                            )
                        )
                    )
        yield " ".join(words)


def _describe_sheet_move(sheet: str, move: str | None, is_legal: bool) -> Words:
    words = Message("sheet {sheet} has {move}", sheet=sheet, move=move)
    if move is None:
        words = Message("sheet {sheet} has no move here", sheet=sheet)
    return Message("{reading}, which is legal too", reading=words) if is_legal else words


def _explain_failure(merge: Merge, numbering: Numbering) -> Words:
    """Returns the words that say where and why the sheets give no legal game."""
    row = merge.rows[len(merge.steps)]
    place = numbering.place(1 + sum(step.text is not None for step in merge.steps))
    if all(sheet_move is None or sheet_move.move is None for sheet_move in row):
        return Message("neither sheet can be read at {place}", place=place)
    if len(merge.steps) >= find_tail(merge.rows):
        return Message(
            "only sheet {sheet} goes on to {place}, and it is not legal there",
            sheet="B" if row.a is None else "A",
            place=place,
        )
    return Message("neither sheet gets past {place}", place=place)


def _recorded_result(sheet: ComparedSheet) -> str:
    result = sheet.draft.legible.transcript.recorded_result() or ""
    return "" if result in SAYS_NOTHING else result


def _compare_results(
    a: ComparedSheet, b: ComparedSheet, legal: tuple[str, ...], taken: str | None
) -> tuple[Difference, ...]:
    """Returns one `Difference` if the sheets' results contradict each other, or else none.

    A sheet with no result contradicts nothing, and `1-0` does not contradict `2-0`.
    """
    winners = {
        recorded_winner(sheet.draft.legible.transcript, sheet.draft.replay)
        or _recorded_result(sheet)
        for sheet in (a, b)
    }
    if len(winners - {""}) < 2:
        return ()
    place = Message("the result")
    return (
        Difference(
            ply=None,
            place=place,
            a=_recorded_result(a),
            b=_recorded_result(b),
            legal=legal,
            taken=taken,
        ),
    )
