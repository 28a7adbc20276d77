"""Two score sheets of one game, read under the same rules."""

from typing import Any, NamedTuple

from referee.dispute.draft import Draft, draft_of, judge_rewritten, with_blanks
from referee.games.protocol import AnyRules
from referee.judging.judgement import Judgement
from referee.model.errors import RefereeError
from referee.model.kinds import GameSource, Severity
from referee.model.messages import Message, Series
from referee.notation.quoting import tag_line
from referee.notation.rewriting import editable_text

_MOST_MISSING = 20
_NO_MOVE = ".…-–— "


class Entry(NamedTuple):
    """One ply of a sheet. `move` is None if it is illegible, and `text` too if it is left blank.

    Entries with the same `key` are alike, but for a `detail` that either may leave unsaid.
    """

    text: str | None
    move: Any = None
    key: object = None
    detail: object = None
    comments: tuple[str, ...] = ()


class Sheet(NamedTuple):
    """`judgement` is on the sheet as it was written, and `draft` has its legible moves."""

    judgement: Judgement
    draft: Draft
    entries: list[Entry]

    @property
    def rules(self) -> AnyRules:
        return self.draft.replay.rules


def read_sheets(a: Judgement, b: Judgement) -> tuple[Sheet, Sheet]:
    """A sheet that does not name its game follows the other. Raises `RefereeError`."""
    legible = [_legible(sheet, editable_text(sheet.transcript)) for sheet in (a, b)]
    books = [sheet.book for sheet in legible if sheet.book is not None]
    ranks = [_authority(*pair) for pair in zip((a, b), legible, strict=True)]
    if all(rank[0] for rank in ranks) and books[0].id != books[1].id:
        raise RefereeError(
            Message("the sheets are of different games: {a} and {b}", a=books[0].id, b=books[1].id)
        )
    lead = legible[ranks.index(max(ranks))]
    first, second = _sheet(a, lead), _sheet(b, lead)
    _require_one_game(first, second)
    return first, second


def _legible(sheet: Judgement, text: str) -> Judgement:
    return with_blanks(judge_rewritten(sheet, text, history=False))


def _authority(written: Judgement, legible: Judgement) -> tuple[bool, bool, int]:
    """A sheet that names its game outranks one that does not, and then the longer legal one."""
    if legible.choice is None or legible.replay is None:
        return False, False, -1
    is_named = legible.choice.source is not GameSource.DETECTED
    if written.choice is not None:
        is_named = written.choice.source is not GameSource.DETECTED
    return is_named, "Options" in written.transcript.tags, legible.replay.plies


def _sheet(written: Judgement, lead: Judgement) -> Sheet:
    text = editable_text(written.transcript)
    if lead.book is not None:
        own, tags = written.transcript.tags, lead.transcript.tags
        if not own and tags:
            text = "".join(tag_line(*tag) for tag in tags.items() if tag[0] != "Result") + text
        if written.book is not lead.book or not own:
            written = judge_rewritten(written._replace(choice=lead.choice), text, history=False)
    legible = _legible(written, text)
    if legible.replay is None:
        error = next(f for f in legible.findings() if f.severity is Severity.ERROR)
        place = f"{written.file}:{error.line}:{error.column}:"
        raise RefereeError(Series((place, error.words or error.message)))
    if legible.replay.moves.setups():
        raise RefereeError(
            Message("{file} has a /FEN/ among its moves, as no score sheet does", file=written.file)
        )
    draft = draft_of(text, legible)
    return Sheet(written, draft, _entries(draft))


def _entries(draft: Draft) -> list[Entry]:
    game, entries = draft.game, []
    comments = draft.comments()
    for index in range(len(game.texts) + 1):
        marks = [draft.original[start:end].strip() for start, end in draft.blanks.get(index, ())]
        if index in (0, len(game.texts)):
            marks = [mark for mark in marks if mark.strip(_NO_MOVE)]
        entries += [Entry(mark) for mark in marks]
        # The numbers do not show where one ply is missing, but they do for a pair.
        if not marks and 1 < draft.holes.get(index, 0) <= _MOST_MISSING:
            entries += [Entry(None) for _ in range(draft.holes[index])]
        if index < len(game.texts):
            text, move = game.texts[index], game.moves[index]
            entries.append(Entry(text, move, *draft.key(index), tuple(comments.get(index, ()))))
    return entries


def _require_one_game(a: Sheet, b: Sheet) -> None:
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
