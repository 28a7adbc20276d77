"""A stream of text, cut into one record a game, in flat memory."""

from collections.abc import Iterator
from typing import Final

from referee.model.errors import Unreadable
from referee.model.limits import DETECTION_PREFIX, GAME_CHARACTERS
from referee.model.messages import Message
from referee.notation.boundaries import game_end, next_game_start
from referee.notation.decoding import UNDECODED, Decoder, Readable
from referee.notation.scanning import count_lines, line_start, skip_space, skip_space_backward

_LOOKAHEAD: Final = GAME_CHARACTERS + 10_000
_OVERLAP: Final = 5_000
_KEPT_OF_OVERSIZED: Final = 10_000

Fields = tuple[str, int, int, int, str, Unreadable | None]


class Record:
    """One game's text and its place in the file.

    `failure` says why the text could not be had whole.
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
        self.original = ""

    def fields(self) -> Fields:
        """The arguments that make this record again, in another process."""
        return self.text, self.index, self.line, self.column, self.encoding, self.failure

    def place(self, offset: int) -> tuple[int, int]:
        """The line and column in the file of an offset into the text."""
        start = max(self.text.rfind("\n", 0, offset), self.text.rfind("\r", 0, offset)) + 1
        if start == 0:
            return self.line, self.column + offset
        return self.line + count_lines(self.text[:offset]), offset - start + 1


class Reader:
    """Yields the records of one file. A file with no game gives one record that says so.

    With `originals`, each record also keeps its text uncut and before any choice of code page.
    """

    def __init__(
        self, stream: Readable, encoding: str | None = None, originals: bool = False
    ) -> None:
        self.decoder = Decoder(stream, encoding)
        self._blocks = self.decoder.blocks()
        self._originals = originals
        self._text = ""
        self._at = 0
        self._is_last_block = False
        self._failure: Unreadable | None = None
        self._follows_return = False
        self._index = 0
        self._line = 1
        self._column = 1

    def records(self) -> Iterator[Record]:
        while True:
            record = self._next()
            if record is None:
                break
            yield record
        if self._failure is not None:
            yield self._record("", self._failure)
        elif self._index == 0:
            self._line = self._column = 1
            yield self._record(
                "", Unreadable("syntax", Message("the file is empty: it holds no game"))
            )

    def _next(self) -> Record | None:
        while True:
            self._fill()
            self._advance(skip_space(self._text, self._at, len(self._text)))
            if self._is_last_block or len(self._text) - self._at >= _LOOKAHEAD:
                break
        text, start = self._text, self._at
        if start >= len(text):
            return None
        end = game_end(text, start, min(len(text), start + _LOOKAHEAD))
        if end - start > GAME_CHARACTERS:
            return self._oversized()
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
        encoding = self.decoder.encoding
        record = Record(text, self._index, self._line, self._column, encoding, failure)
        if not text.isascii() and UNDECODED.search(text):
            context = self._text[self._at : self._at + DETECTION_PREFIX]
            record.text, record.encoding = self.decoder.repair(text, context)
        if self._originals:
            record.original = text
        return record

    def _oversized(self) -> Record:
        why = Message("the game is longer than {most:,} characters", most=GAME_CHARACTERS)
        record = self._record(
            self._text[self._at : self._at + _KEPT_OF_OVERSIZED], Unreadable("limit", why)
        )
        pieces: list[str] = []
        search_from = self._at + 1
        while True:
            end = next_game_start(self._text, search_from, len(self._text))
            is_done = end >= 0 or self._is_last_block
            if end < 0:
                end = len(self._text) if is_done else len(self._text) - _OVERLAP
            if self._originals:
                pieces.append(self._text[self._at : end])
            self._advance(end)
            if is_done:
                record.original = "".join(pieces)
                return record
            self._fill()
            search_from = self._at + 1

    def _fill(self) -> None:
        if self._is_last_block or len(self._text) - self._at >= _LOOKAHEAD:
            return
        pieces = [self._text[self._at :]]
        size = len(pieces[0])
        while size < 3 * _LOOKAHEAD and not self._is_last_block:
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
        self._text = "".join(pieces)
        self._at = 0

    def _advance(self, end: int) -> None:
        if end > self._at:
            passed = self._text[self._at : end]
            self._line += count_lines(passed)
            if passed[0] == "\n" and self._follows_return:
                self._line -= 1
            self._follows_return = passed[-1] == "\r"
            last_line = line_start(passed, len(passed))
            self._column = self._column if last_line == 0 else 1
            self._column += len(passed[last_line:].replace("\ufeff", ""))
        self._at = end
