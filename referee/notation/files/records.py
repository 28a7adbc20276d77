"""Cuts a source into records, one for each game, without holding the whole source in memory."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Final

from referee.model.errors import Unreadable
from referee.model.limits import GAME_CHARACTERS
from referee.model.messages import Message
from referee.model.patterns import pattern
from referee.notation.files.boundaries import game_end, next_game_start
from referee.notation.files.decoding import Decoder, Readable
from referee.notation.files.spool import Spool, Spooled
from referee.notation.json import JsonCutter, Sibling
from referee.notation.pdn.embedded_json import fence_end, measure_extent, opens_json
from referee.notation.pdn.lexicon import FIRST_MOVE, LINE_BREAK
from referee.notation.pdn.scanning import (
    ascii_codes,
    count_line_ends,
    line_end,
    line_start,
    may_open_json,
    result_end,
    skip_space,
    skip_space_backward,
)
from referee.notation.pdn.tags import PLAIN_OPENING

# Opens the line that `export` writes above a rejected game. The line is part of no game, and it
# ends the game before it, even one that leaves a comment open.
REJECT_HEADING: Final = "{rejected: "
_LAST_WORD = pattern(r"\S{1,9}$")
_LOOKAHEAD: Final = GAME_CHARACTERS + 10_000
_OVERLAP: Final = 5_000
_KEPT_OF_OVERSIZED: Final = 10_000

Finder = Callable[[str, int, int], int]
Fields = tuple[str, int, int, int, str, Unreadable | None]


class Record:
    """One game's text and its place in its source.

    `failure` says why the text is incomplete or is no game.
    """

    def __init__(
        self,
        text: str,
        index: int = 1,
        line: int = 1,
        column: int = 1,
        encoding: str = "utf-8",
        failure: Unreadable | None = None,
    ) -> None:
        self.text = text
        self.index = index
        self.line = line
        self.column = column
        self.encoding = encoding
        self.failure = failure
        self.original = b""
        self.spooled: Spooled | None = None
        self._line_starts: list[int] | None = None

    def fields(self) -> Fields:
        """Returns the arguments from which another process can rebuild this record."""
        return self.text, self.index, self.line, self.column, self.encoding, self.failure

    def place(self, offset: int) -> tuple[int, int]:
        """Returns the line and column in the file of an offset into the text."""
        if self._line_starts is None:
            text = self.text
            breaks_found = LINE_BREAK.finditer(text) if "\n" in text or "\r" in text else ()
            self._line_starts = [match.end() for match in breaks_found]
        breaks = bisect_right(self._line_starts, offset)
        if breaks == 0:
            return self.line, self.column + offset
        return self.line + breaks, offset - self._line_starts[breaks - 1] + 1

    def original_bytes(self) -> Iterator[bytes]:
        """Yields the game as written, in UTF-8, and a blank line, if its `Reader` kept that."""
        if self.spooled is not None:
            yield from self.spooled.pieces()
        elif self.original:
            yield self.original
        else:
            return
        yield b"\n\n"


def transcript_hash(text: str) -> bytes:
    return sha256(text.encode()).digest()


class Reader:
    """Cuts one source into records.

    A source with no game gives one record with a `failure`. With `originals`, each record also
    keeps its bytes, for `Record.original_bytes`.
    """

    def __init__(
        self, stream: Readable, encoding: str | None = None, originals: bool = False
    ) -> None:
        self.decoder = Decoder(stream, encoding)
        self._blocks = self.decoder.blocks()
        self._originals = originals
        self._spool: Spool | None = None
        self._text = ""
        self._codes = b""
        self._at = 0
        self._is_last_block = False
        self._is_idle: Callable[[], bool] | None = None
        self._is_paused = False
        self._failure: Unreadable | None = None
        self._json: JsonCutter | None = None
        self._has_headings = False
        self._follows_return = False
        self._index = 0
        self._line = 1
        self._column = 1

    def records(self) -> Iterator[Record]:
        for record in self.arrivals(None):
            if record is not None:
                yield record

    def arrivals(self, is_idle: Callable[[], bool] | None) -> Iterator[Record | None]:
        """Yields the records, and None each time that the reader must wait for more input.

        `is_idle` says whether the stream's last read ended because nothing more had come yet.
        """
        self._is_idle = is_idle
        while True:
            record = self._cut_next()
            if record is None and not self._is_paused:
                break
            yield record
            if record is None:
                self._is_paused = False
        if self._failure is not None:
            yield self._record("", self._failure)
        elif self._json is not None and self._json.is_left_open:
            message = Message("the JSON breaks off here: its list of games is never closed")
            yield self._record("", Unreadable("syntax", message))
        elif self._index == 0:
            self._line = self._column = 1
            yield self._record(
                "", Unreadable("syntax", Message("the file is empty: it holds no game"))
            )

    def _cut_next(self) -> Record | None:
        """Returns the next record, or None at the end or if it has not fully arrived."""
        while True:
            self._fill()
            self._advance(skip_space(self._text, self._at, len(self._text)))
            text, start = self._text, self._at
            stop = min(len(text), start + _LOOKAHEAD)
            if not self._is_last_block and stop - start < _LOOKAHEAD:
                if not self._is_paused:
                    continue
                stop = line_start(text, stop)
                if not self._has_arrived(text, start, stop):
                    return None
            if start >= len(text):
                return None
            if text.startswith(REJECT_HEADING, start):
                self._has_headings, self._json = True, None
                self._advance(line_end(text, start, stop))
                continue
            heading = text.find(f"\n{REJECT_HEADING}", start, stop) if self._has_headings else -1
            stop = stop if heading < 0 else heading
            is_plain = text[start] in "[{1"
            after_fence = start if is_plain else fence_end(text, start, stop, bool(self._json))
            if after_fence > start:
                self._advance(after_fence)
                if self._json is not None and not self._json.is_left_open:
                    self._json = None
                continue
            cutter = self._json_cutter(text, start, stop)
            if cutter is None:
                return self._cut(game_end(text, self._codes, start, stop))
            cut = cutter.cut(text, start, stop)
            if cut.is_record:
                record = self._cut(stop if cut.end < 0 else cut.end)
                if record.failure is None and not opens_json(text, start, stop):
                    message = Message('this is no game in JSON: a game is an object with "moves"')
                    record.failure = Unreadable("syntax", message)
                return record
            self._advance(cut.end)

    def _has_arrived(self, text: str, start: int, stop: int) -> bool:
        if stop <= start:
            return False
        if self._json_cutter(text, start, stop) is None:
            return _pdn_has_arrived(text, self._codes, start, stop)
        return _json_has_arrived(text, start, stop)

    def _json_cutter(self, text: str, start: int, stop: int) -> JsonCutter | None:
        """Returns the cutter if JSON starts at `start`, or None for PDN. A file may have both."""
        if self._json is None:
            if may_open_json(text, start) and opens_json(text, start, stop):
                self._json = JsonCutter()
        elif PLAIN_OPENING.match(text, start, stop) or FIRST_MOVE.match(text, start, stop):
            self._json = None
        return self._json

    def _cut(self, end: int) -> Record:
        """Returns the record that ends at `end`."""
        text, start = self._text, self._at
        if end - start > GAME_CHARACTERS:
            return self._cut_oversized(end)
        last = skip_space_backward(text, start, end)
        record = self._record(text[start:last], None)
        if end == len(text) and self._failure is not None:
            # The file broke off, perhaps within this game.
            record.failure = self._failure
            self._failure = None
        self._advance(end)
        return record

    def _record(self, text: str, failure: Unreadable | None) -> Record:
        self._index += 1
        record = Record(text, self._index, self._line, self._column, self.decoder.encoding, failure)
        if self._originals:
            record.original = text.encode()
        return record

    def _cut_oversized(self, reached: int) -> Record:
        """Keeps the start of a game that goes on at least to `reached`, and skips the rest."""
        find_next: Finder = next_game_start
        if self._json is not None:
            find_next = Sibling(self._text, self._at).find
        why = Message("the game is longer than {most:,} characters", most=GAME_CHARACTERS)
        record = self._record(
            self._text[self._at : self._at + _KEPT_OF_OVERSIZED], Unreadable("limit", why)
        )
        if self._originals and self._spool is None:
            self._spool = Spool()
        spool = self._spool
        spooled_from = 0 if spool is None else spool.size
        # If the end was found within the look-ahead, there is no need to search for it.
        is_end_known = reached < self._at + _LOOKAHEAD
        search_from = reached - _OVERLAP
        while True:
            end = reached if is_end_known else find_next(self._text, search_from, len(self._text))
            is_done = end >= 0 or self._is_last_block
            if end < 0:
                end = len(self._text) if is_done else max(self._at, len(self._text) - _OVERLAP)
            if spool is not None:
                last = skip_space_backward(self._text, self._at, end) if is_done else end
                spool.append(self._text[self._at : last].encode())
            self._advance(end)
            if is_done:
                if spool is not None:
                    record.spooled = Spooled(spool, spooled_from, spool.size)
                return record
            self._is_paused = False
            self._fill()
            search_from = self._at + 1

    def _fill(self) -> None:
        """Decodes more text, so that the buffer holds at least the longest game allowed."""
        if self._is_last_block or self._is_paused or len(self._text) - self._at >= _LOOKAHEAD:
            return
        pieces = [self._text[self._at :]]
        size = len(pieces[0])
        while size < 3 * _LOOKAHEAD and not (self._is_last_block or self._is_paused):
            try:
                block = next(self._blocks, None)
            except Unreadable as failure:
                self._failure = failure
                block = None
            if block is None:
                self._is_last_block = True
            else:
                pieces.append(block)
                size += len(block)
                self._is_paused = self._is_idle is not None and self._is_idle()
        self._text = "".join(pieces)
        self._codes = ascii_codes(self._text)
        self._at = 0

    def _advance(self, end: int) -> None:
        """Moves on to `end`, and keeps count of the line and column."""
        if end > self._at:
            passed = self._text[self._at : end]
            self._line += count_line_ends(passed)
            if passed[0] == "\n" and self._follows_return:
                self._line -= 1
            self._follows_return = passed[-1] == "\r"
            last_line = line_start(passed, len(passed))
            self._column = self._column if last_line == 0 else 1
            self._column += len(passed[last_line:].replace("\ufeff", ""))
        self._at = end


def _pdn_has_arrived(text: str, codes: bytes, start: int, stop: int) -> bool:
    """Returns whether the next game has begun, or this one's last line ends in a result."""
    if game_end(text, codes, start, stop) < stop:
        return True
    end = skip_space_backward(text, start, stop)
    word = _LAST_WORD.search(text, max(start, end - 10), end)
    is_in_comment = text.rfind("{", start, end) > text.rfind("}", start, end)
    is_in_variation = text.count("(", start, end) > text.count(")", start, end)
    if word is None or is_in_comment or is_in_variation:
        return False
    is_last = not text[stop:].strip() or text[stop:].lstrip().startswith("[")
    return is_last and result_end(text, word.start(), end) == end


def _json_has_arrived(text: str, start: int, stop: int) -> bool:
    """Returns whether the object is closed, or the next one has begun."""
    if text[start] in ",[]}":
        return True
    is_whole = text[start] == "{" and measure_extent(text, start, stop).is_whole
    return is_whole or Sibling(text, start).find(text, start + 1, stop) >= 0
