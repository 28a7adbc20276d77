"""Writes typed or pasted text on a score sheet: moves, numbers, comments, tags and a result.

It only finds the box for each entry of the text. Whether a move is legal is for the judge to say.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from attrs import evolve

from referee.judging.choice import choose_game
from referee.judging.judge import replay_text
from referee.judging.settings import Settings
from referee.model import limits
from referee.model.errors import RefereeError, Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Message
from referee.notation.entries import Entry, EntryKind
from referee.notation.header import Header
from referee.notation.pdn.tags import PLAIN_OPENING, format_comment
from referee.notation.results import SAYS_NOTHING
from referee.play.boxes import BoxParts, read_entries, read_fragment, split_box
from referee.play.following import follow_sheet, with_passes
from referee.play.sheet import ScoreSheet
from referee.rules.book import RuleBook, parse_options

_BARE_FEN = re.compile(r"[WB?]:[WB]\S*", re.IGNORECASE)
_FEN_MOVE_NUMBER = re.compile(r":F\d+|\.$", re.IGNORECASE)
_ILLEGIBLE = "?"


class Cursor(NamedTuple):
    """Where the next move goes: before the box `at` this index, or over it if it `replaces`."""

    at: int
    replaces: bool = False


class Writing(NamedTuple):
    """A sheet after a text has been written on it, and the cursor for the next move.

    `replaced` has the index and the former move of each box that was written over. `left_out` has
    the parts of the text that a sheet has no place for, such as a title or an unknown JSON value.
    """

    sheet: ScoreSheet
    cursor: Cursor
    replaced: dict[int, str]
    left_out: Sequence[str] = ()


def write_on_sheet(sheet: ScoreSheet, text: str, cursor: Cursor) -> Writing:
    """Writes the text on the sheet, at the cursor or where its move numbers say.

    A text with both tags and moves starts a new game.

    Raises `RefereeError` if the text has no place on this sheet.
    """
    try:
        tags, body, left_out = _split_tags(text.strip())
        tagged = _with_tags(sheet, tags)
        if tags and any(entry.is_ply for entry in _read_typed(tagged, body, Cursor(0))):
            tagged, cursor = _with_tags(_clear_sheet(sheet, tags), tags), Cursor(0)
        entries = _read_typed(tagged, body, cursor)
        if left_out and not any(entry.is_ply for entry in entries):
            _require_readable(text, tagged.book)
    except Unreadable as error:
        raise RefereeError(error.message) from None
    label, start = next((entry.label for entry in entries if entry.is_ply), None), cursor.at
    if label is not None:
        if tagged.is_pdn and not tagged.boxes:
            tagged = _set_first_number(tagged, label.number)
        start = tagged.box_numbered(label.number, label.column)
    entries = _with_remarks_as_comments(tagged.up_to(start), body, entries)
    return _Pen(tagged, cursor, body).write(entries)._replace(left_out=left_out)


def rewrite_sheet(sheet: ScoreSheet, transcript: str) -> ScoreSheet:
    """Returns the sheet with the moves and the result of a repair, whose numbers may be stale."""
    tags, body, _ = _split_tags(transcript)
    entries = [entry._replace(label=None) for entry in _read_typed(sheet, body, Cursor(0))]
    result = Entry(EntryKind.RESULT, 0, 0, "", value=tags.get("Result", "*"))
    return _Pen(sheet.up_to(0), Cursor(0), body).write([*entries, result]).sheet


def _split_tags(text: str) -> tuple[dict[str, str], str, list[str]]:
    """Returns a text's tags, its moves, and the other parts of its head, such as a title.

    A bare FEN counts as its tag. Raises `Unreadable` if the tags or the JSON cannot be read.
    """
    if fen := _BARE_FEN.match(text):
        return {"FEN": fen[0]}, text[fen.end() :], []
    header = Header(text)
    if header.failure is not None:
        raise header.failure
    if not (header.tags or header.is_json):
        return {}, text, []
    unused = [f"{key}: {value}" for key, value, _ in header.free_values() if key not in header.tags]
    return header.tags, header.text[header.body :], [*header.asides(), *unused]


def _require_readable(text: str, book: RuleBook) -> None:
    """Judges a text, and raises `RefereeError` for any error, such as moves in its head."""
    for objection in replay_text(text.strip(), book).objections:
        if objection.severity is Severity.ERROR:
            raise RefereeError(objection.message)


def _read_typed(sheet: ScoreSheet, text: str, cursor: Cursor) -> list[Entry]:
    """Returns the entries that are written in the text, counting its moves from the cursor."""
    bare = text
    for entry in read_fragment(text, sheet.players):
        if entry.kind is EntryKind.COMMENT:
            bare = bare[: entry.start] + " " * len(entry.text) + bare[entry.end :]
    if PLAIN_OPENING.search(bare):
        raise RefereeError(Message("A sheet takes one game, with its tags before its moves."))
    if not sheet.is_pdn:
        text = "".join("\n" if seen == ";" else sign for sign, seen in zip(text, bare, strict=True))
    numbering = evolve(sheet.numbering, first_slot=sheet.numbering.slot(cursor.at + 1))
    return [entry for entry in read_entries(text, sheet.players, numbering) if entry.text]


def _with_remarks_as_comments(earlier: ScoreSheet, text: str, entries: list[Entry]) -> list[Entry]:
    """Returns the entries with a comment for each text that the judge passes over, such as prose.

    Raises `RefereeError` if a remark may be a move that was played, since braces would hide it.
    """
    if not any(entry.is_ply for entry in entries) or len(entries) == 1:
        return entries
    judgement, shift = earlier.judge_with(text)
    judged = judgement.entries() if judgement.replay else []
    skipped = {entry.start - shift for entry in judged if entry.kind is EntryKind.PASSED_OVER}
    errors = [each for each in judgement.objections if each.severity is Severity.ERROR]
    settled = []
    for entry in entries:
        is_prose = entry.kind is EntryKind.PASSED_OVER or entry.start in skipped
        is_remark = entry.kind is EntryKind.COMMENT or (is_prose and earlier.is_pdn)
        for error in errors:
            if is_remark and entry.start <= error.offset - shift < entry.end:
                raise RefereeError(error.message)
        if is_remark and is_prose:
            entry = entry._replace(kind=EntryKind.COMMENT, text=format_comment(entry.text))
        settled.append(entry)
    return settled


def _clear_sheet(sheet: ScoreSheet, tags: Mapping[str, str]) -> ScoreSheet:
    """Returns an empty sheet for a game with these tags. A mere diagram keeps the other tags."""
    if set(tags) <= {"SetUp", sheet.book.FORM.position_tag}:
        kept = {name: value for name, value in sheet.tags.items() if name != "Result"}
        return ScoreSheet(sheet.book, sheet.options, "", kept)
    return ScoreSheet(sheet.book, {}, "", {n: v for n, v in sheet.tags.items() if n == "Players"})


def _with_tags(sheet: ScoreSheet, tags: Mapping[str, str]) -> ScoreSheet:
    """Returns the sheet with the game, options, position and other tags that these tags give."""
    choice = choose_game(tags, Settings())
    options = parse_options(tags.get("Options", ""))
    book = sheet.book if choice is None else choice.book
    if book.id == sheet.book.id:
        options = {**sheet.options, **options}
    position_tag = book.FORM.position_tag
    own_fields = {"Game", "Variant", "Options", "SetUp", position_tag}
    # Only the long form of a GameType says more than which game it is.
    if "," not in tags.get("GameType", ""):
        own_fields.add("GameType")
    others = {name: value for name, value in tags.items() if name not in own_fields}
    position = tags.get(position_tag, sheet.position)
    tags = {**sheet.tags, **others}
    return evolve(sheet, book=book, options=options, position=position, tags=tags)


def _set_first_number(sheet: ScoreSheet, number: int) -> ScoreSheet:
    """Returns the sheet with this first move number in its FEN, if it starts from a diagram."""
    if not sheet.position or number == sheet.numbering.move_number(1):
        return sheet
    return evolve(sheet, position=f"{_FEN_MOVE_NUMBER.sub('', sheet.position)}:F{number}")


class _Pen:
    """Writes the entries of one `text` into the boxes of a sheet."""

    def __init__(self, sheet: ScoreSheet, cursor: Cursor, text: str) -> None:
        self.sheet, self.text = sheet, text
        self.boxes, self.tags = list(sheet.boxes), dict(sheet.tags)
        self.index, self.replaces = cursor
        self.is_inserting = self.index < len(self.boxes) and not self.replaces
        self.is_numbered = False
        self.written: set[int] = set()
        self.replaced: dict[int, str] = {}
        # These are the boxes that the move numbers have skipped.
        self.skipped: set[int] = set()
        # These asides wait for the next move. `end` is where the latest entry ended.
        self.waiting: list[str] = []
        self.end = -1

    def write(self, entries: Iterable[Entry]) -> Writing:
        for entry in entries:
            if entry.kind is EntryKind.RESULT:
                self.tags |= {} if entry.value in SAYS_NOTHING else {"Result": entry.value}
            elif entry.is_ply or entry.kind is EntryKind.PASSED_OVER:
                self._write_move(entry)
            elif entry.start >= self.end:
                self._write_aside(entry)
            self.end = max(self.end, entry.end)
        if self.waiting and self.index:
            self.boxes[self.index - 1] += " " + " ".join(self.waiting)
        elif self.waiting:
            self.boxes[:1] = [" ".join([*self.waiting, *self.boxes[:1]])]
        if len(self.boxes) > limits.PLIES:
            raise RefereeError(Message("the game has more than {most:,} plies", most=limits.PLIES))
        sheet = evolve(self.sheet, tags=self.tags, boxes=tuple(self.boxes), passes=())
        if not sheet.is_pdn:
            sheet = _with_players_named(sheet)
        elif sheet.boxes:
            sheet = _without_passed_boxes(sheet, self.skipped - self.written)
            sheet = _with_reply_written_out(sheet) if self.index == len(self.boxes) else sheet
        cursor = Cursor(self.index if self.is_inserting else len(sheet.boxes))
        return Writing(with_passes(sheet), cursor, self.replaced)

    def _write_aside(self, entry: Entry) -> None:
        """Adds a comment, mark or variation to the move before it.

        In a move list, one that starts a line waits for the next move.
        """
        text = " ".join(entry.text.split())
        if entry.kind is EntryKind.COMMENT and not text.startswith("{"):
            text = format_comment(text[1:])
        starts_line = not self.text[: entry.start].rpartition("\n")[2].strip()
        if self.index == 0 or self.waiting or (starts_line and not self.sheet.is_pdn):
            self.waiting.append(text)
        elif entry.kind is EntryKind.MARK or text not in self.boxes[self.index - 1]:
            is_attached = entry.kind is EntryKind.MARK and entry.start == self.end
            self.boxes[self.index - 1] += text if is_attached else f" {text}"

    def _write_move(self, entry: Entry) -> None:
        """Writes the move in its box. The comments on a move that it replaces stay."""
        move = " ".join(entry.text.split())
        if entry.label is not None:
            self._go_to_number(entry)
        overwrites = not self.is_inserting and (self.replaces or self.is_numbered)
        former = BoxParts("", "", "")
        if overwrites and self.index < len(self.boxes):
            former = split_box(self.boxes.pop(self.index), self.sheet.players)
            if former.move != move and self.index not in self.skipped:
                self.replaced[self.index] = former.move
        elif entry.label is None and self._goes_on_jumping(move):
            self.boxes[self.index - 1] += f" {move}"
            return
        before = [former.before, *self.waiting]
        self.boxes.insert(self.index, str(BoxParts(" ".join(before).strip(), move, former.after)))
        self.written.add(self.index)
        self.index, self.replaces, self.waiting = self.index + 1, False, []

    def _goes_on_jumping(self, move: str) -> bool:
        """Returns whether this is the next jump of the capture in the box before."""
        if self.index == 0 or self.written or not self.sheet.is_pdn:
            return False
        together = read_fragment(f"{self.boxes[self.index - 1]} {move}")
        last = together[-1] if together else None
        return last is not None and last.kind is EntryKind.MOVE and len(last.entries) > 1

    def _go_to_number(self, entry: Entry) -> None:
        """Moves to the box that the move's number names, and fills any that it skips."""
        assert entry.label is not None
        first = self.sheet.numbering.move_number(1)
        if entry.label.number < first:
            message = Message(
                "This sheet starts at move {first}, so it has no place for {number}",
                first=first,
                number=entry.label.number,
            )
            raise RefereeError(message)
        wanted = self.sheet.box_numbered(entry.label.number, entry.label.column)
        # Only the reading can tell a mistyped number from a gap, by the numbers around it.
        if self.sheet.is_pdn and wanted >= len(self.sheet.boxes):
            wanted = self.sheet.box_numbered(entry.number, entry.column)
        # A number that is written wrongly must not wipe out a move of the same text.
        if wanted not in self.written:
            self.skipped.update(range(len(self.boxes), wanted))
            self.boxes += [_ILLEGIBLE] * (wanted - len(self.boxes))
            self.index, self.is_numbered = wanted, True


def _without_passed_boxes(sheet: ScoreSheet, skipped: set[int]) -> ScoreSheet:
    """Takes out each skipped box, and each dash, at which the side that was due could not move."""
    empty = skipped | {at for at, box in enumerate(sheet.boxes) if not box.strip("-–—")}
    for removed, index in enumerate(sorted(empty)):
        board, at = follow_sheet(sheet), index - removed
        if board is None or board.stop != at or not board.follows_pass(at):
            break
        sheet = evolve(sheet, boxes=sheet.boxes[:at] + sheet.boxes[at + 1 :])
    return sheet


def _with_reply_written_out(sheet: ScoreSheet) -> ScoreSheet:
    """Gives a box of its own to a last reply in parentheses, as in `2. 28x19 (14x23)`.

    No later number shows what it is, but the board does: it moves a piece of the opponent's.
    """
    last = len(sheet.boxes) - 1
    aside = next(reversed(read_fragment(sheet.parts_of(last).after)), None)
    if aside is None or aside.kind is not EntryKind.VARIATION or sheet.numbering.column(last + 1):
        return sheet
    boxes = (*sheet.boxes[:last], sheet.boxes[last].removesuffix(aside.text).strip())
    board = follow_sheet(evolve(sheet, boxes=boxes))
    plies = [entry for entry in aside.entries if entry.is_ply]
    if board is None or last not in board.plies or len(plies) != 1 or plies[0].label:
        return sheet
    rules, before, reply = board.rules, board.plies[last].before, plies[0].move
    if reply is None or reply.is_abbreviated or rules.successors(before, reply):
        return sheet
    if rules.foul(before, reply).rule != "wrong-turn":
        return sheet
    return evolve(sheet, boxes=(*boxes, aside.text[1:-1].strip()))


def _with_players_named(sheet: ScoreSheet) -> ScoreSheet:
    """Returns the sheet with the player who is due before each bare `?`, as a move list needs."""
    bare = [at for at in range(len(sheet.boxes)) if sheet.parts_of(at).move == _ILLEGIBLE]
    board = follow_sheet(sheet) if bare else None
    if board is None:
        return sheet
    players, boxes = board.rules.players, list(sheet.boxes)
    due = players.index(board.side_at(board.stop) or players[0])
    for index in bare:
        # Past the point that the board follows, the players are taken to go in order.
        player = players[(due + index - board.stop) % len(players)]
        boxes[index] = str(sheet.parts_of(index)._replace(move=f"{player} {_ILLEGIBLE}"))
    return evolve(sheet, boxes=tuple(boxes))
