"""Lists a PDN game's lines as entries, and gives each move its number and its side."""

import re
from collections.abc import Iterator
from itertools import pairwise

from referee.model.numbering import Numbering
from referee.model.patterns import pattern
from referee.notation.entries import Entry, EntryKind, Label
from referee.notation.pdn import lexicon
from referee.notation.pdn.moves import PASS, Line, Written, goes_on_jumping
from referee.notation.pdn.movetext import Movetext
from referee.notation.pdn.scanning import is_line_comment, skip_space

_MARK = pattern(rf"(?!\[%)(?:{lexicon.GLYPH.pattern})|{lexicon.NOTE_MARK.pattern}|\*")
_ASIDE = pattern(r"\{[^{}]*\}|[^{}\r\n]+")
_FEWEST_NUMBERED_PLIES = 3


def list_entries(movetext: Movetext, numbering: Numbering, has_fen: bool) -> list[Entry]:
    """Returns the entries of a movetext that was read in full."""
    sheet = _Sheet(movetext, numbering.columns)
    entries = sheet.place(movetext.main, numbering.first_slot, has_fen)
    if movetext.terminator:
        start, end = movetext.terminator_offset, movetext.terminator_end
        text = movetext.written[start:end]
        entries.append(Entry(EntryKind.RESULT, start, end, text, value=movetext.terminator))
        entries.sort(key=lambda entry: entry.start)
    return entries


def aside_entries(text: str, spans: list[tuple[int, int]]) -> Iterator[Entry]:
    """Yields each comment and each line of other text in these spans."""
    for start, end in spans:
        for aside in _ASIDE.finditer(text, start, end):
            if skip_space(text, aside.start(), aside.end()) < aside.end():
                yield _aside_entry(text, aside.start(), aside.end())


def _aside_entry(text: str, start: int, end: int) -> Entry:
    """Returns the entry for a comment, a mark or passed-over text, without the blanks around it."""
    words = text[start:end].strip()
    start = text.index(words, start)
    kind = EntryKind.PASSED_OVER
    if _MARK.fullmatch(words) and not (words == "#" and is_line_comment(text, start)):
        kind = EntryKind.MARK
    elif words.startswith("{") or is_line_comment(text, start):
        kind = EntryKind.COMMENT
    return Entry(kind, start, start + len(words), words)


class _Sheet:
    """Places the moves of a game's lines on a score sheet, in slots as `Numbering` counts them."""

    def __init__(self, movetext: Movetext, columns: tuple[str, ...]) -> None:
        self._text = movetext.text
        self._written = movetext.written
        self._main = movetext.main
        self._columns = columns

    def place(self, line: Line, slot: int, starts_anywhere: bool) -> list[Entry]:
        """Returns a line's entries. Its first move has this slot, unless a number says otherwise.

        A higher first number shows a gap, except in a line that `starts_anywhere`.
        """
        runs = self._numbered_runs(line)
        trusted = _trusted_slots(runs)
        variations = {variation.offset: variation for _, variation in line.variations}
        entries: list[Entry] = []
        is_given = starts_anywhere and line is self._main
        for index, (label, run) in enumerate(runs):
            wanted = trusted.get(index)
            if label is not None and wanted is not None:
                last = next((entry for entry in reversed(entries) if _is_placed(entry)), None)
                if wanted > slot and (not starts_anywhere if last is None else last.is_ply):
                    hole = Entry(EntryKind.GAP, label.start, label.start, "", plies=wanted - slot)
                    entries.append(self._put_in_slot(hole, slot))
                # If Black begins, the first number may be written without its dots.
                slot = slot if last is None and wanted == slot - 1 and is_given else wanted
            room = trusted[index + 1] - slot if index + 1 in trusted else None
            for entry in _without_spare_gaps(run, room):
                if entry.is_ply:
                    entry, label = self._put_in_slot(entry, slot)._replace(label=label), None
                    slot += 1
                elif entry.kind is EntryKind.SET_UP:
                    entry, slot = self._set_up(entry, slot)
                elif entry.kind is EntryKind.VARIATION:
                    inner = self.place(variations[entry.start], max(0, slot - 1), True)
                    entry = entry._replace(entries=tuple(inner))
                entries.append(entry)
        return entries

    def _put_in_slot(self, entry: Entry, slot: int) -> Entry:
        number, column = divmod(slot, 2)
        return entry._replace(number=number + 1, column=column, side=self._columns[column])

    def _set_up(self, entry: Entry, slot: int) -> tuple[Entry, int]:
        """Returns the set-up, with the FEN of a null move filled in, and the slot that follows."""
        if entry.value == PASS:
            return entry._replace(value=f"{self._columns[~slot & 1][0].upper()}::"), slot + 1
        waiting = self._columns[~slot & 1][0]
        return entry, slot + entry.value.lstrip().lower().startswith(waiting)

    def _numbered_runs(self, line: Line) -> list[tuple[Label | None, list[Entry]]]:
        """Returns the line's entries, cut at each move number. The first run has no number."""
        labels = [Label(at, slot // 2 + 1, slot % 2) for at, slot in line.numbers or ()]
        found: list[Label | Entry] = [*labels, *self._list_unplaced(line)]
        found.sort(key=lambda each: each.start)
        runs: list[tuple[Label | None, list[Entry]]] = [(None, [])]
        for each in found:
            label, run = runs[-1]
            if isinstance(each, Label):
                runs.append((each, []))
            elif each.kind is EntryKind.GAP and label is not None and self._opens(label, each):
                # In `4. ? 19-23` the number is the gap's. In `4. - - 19-23` it is the reply's.
                if each.text.startswith("?"):
                    runs[-1] = label._replace(column=0), [*run, each]
            elif not (each.kind is EntryKind.MOVE and self._join(run, each)):
                run.append(each)
        return runs

    def _opens(self, label: Label, gap: Entry) -> bool:
        """Returns whether this sign stands between a number with one dot and the reply."""
        between = self._text[label.start : gap.start].lstrip("0123456789 ")
        is_reply = label.column == 1 and not between.startswith(("..", ". ..", "…", ".…"))
        return is_reply and not between.strip(". \t\r\n-–—")

    def _join(self, run: list[Entry], jump: Entry) -> bool:
        """Adds the jump to the run's last move if it goes on with that capture, and says if so."""
        at = next((at for at in reversed(range(len(run))) if _is_placed(run[at])), -1)
        first = run[at].move if at >= 0 else None
        if first is None or jump.move is None or not goes_on_jumping(first, jump.move):
            return False
        start, tokens = run[at].start, run[at].entries or (run[at],)
        run[at] = run[at]._replace(
            end=jump.end,
            text=" ".join([token.text for token in (*tokens, jump)]),
            move=Written(first.squares + jump.move.squares[1:], first.sign, start),
            entries=(*tokens, jump),
        )
        return True

    def _list_unplaced(self, line: Line) -> Iterator[Entry]:
        """Yields the line's entries in any order, with no places on the score sheet yet."""
        for index in range(len(line.moves)):
            move = line.written(index)
            token = lexicon.match_move(self._text, move.offset)
            yield self._token(EntryKind.MOVE, token)._replace(move=move)
        gaps = {offset for _, offset in line.placeholders}
        for offset in gaps:
            sign = lexicon.PLACEHOLDER.match(self._text, offset)
            yield self._token(EntryKind.GAP, sign or lexicon.WORD.match(self._text, offset))
        for _, offset, text in line.annotations:
            if offset not in gaps and text.strip():
                yield _aside_entry(self._written, offset, offset + len(text))
        for _, offset, fen in line.set_ups:
            token = (lexicon.NULL_MOVE if fen == PASS else lexicon.SETUP).match(self._text, offset)
            yield self._token(EntryKind.SET_UP, token)._replace(value=fen)
        for _, variation in line.variations:
            start, end = variation.offset, variation.end
            yield Entry(EntryKind.VARIATION, start, end, self._written[start:end])

    def _token(self, kind: EntryKind, token: re.Match[str] | None) -> Entry:
        assert token is not None, "the reader has matched it already"
        start, end = token.span()
        return Entry(kind, start, end, self._written[start:end])


def _is_placed(entry: Entry) -> bool:
    return entry.is_ply or entry.kind is EntryKind.SET_UP


def _trusted_slots(runs: list[tuple[Label | None, list[Entry]]]) -> dict[int, int]:
    """Returns the slot of each run whose number is in order with its neighbours, by its index."""
    slots = [2 * label.number - 2 + label.column for label, _ in runs if label is not None]
    plies = [sum(entry.is_ply for entry in run) for _, run in runs[1:]]
    counts_plies = set(plies) == {1} and all(b - a == 2 for a, b in pairwise(slots))
    if counts_plies and len(slots) >= _FEWEST_NUMBERED_PLIES:
        return {1: slots[0]}
    trusted: dict[int, int] = {}
    latest = -1
    for index, (slot, following) in enumerate(zip(slots, [*slots[1:], None], strict=False), 1):
        if any(entry.kind is EntryKind.SET_UP for entry in runs[index - 1][1]):
            latest = -1
        is_restarted = any(entry.kind is EntryKind.SET_UP for entry in runs[index][1])
        if latest < slot and (following is None or slot <= following or is_restarted):
            trusted[index] = latest = slot
    return trusted


def _without_spare_gaps(run: list[Entry], room: int | None) -> Iterator[Entry]:
    """Yields the run's entries. A `?` or a dash is a gap only if the numbers leave room for one."""
    moves = sum(entry.kind is EntryKind.MOVE for entry in run)
    spare = len(run) if room is None else room - moves
    for entry in run:
        if entry.kind is not EntryKind.GAP:
            yield entry
        elif spare > 0 or not lexicon.PLACEHOLDER.fullmatch(entry.text):
            spare -= 1
            yield entry
        elif entry.text.startswith("?"):
            yield entry._replace(kind=EntryKind.MARK)
