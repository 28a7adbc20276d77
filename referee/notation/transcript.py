"""One game's text, read as far as it is needed."""

from referee.notation.fen import Fen, parse_fen
from referee.notation.from_zero import FromZero
from referee.notation.header import Header
from referee.notation.pdn import Movetext, read_movetext
from referee.notation.records import Record
from referee.notation.remarks import Remark
from referee.notation.results import SAYS_NOTHING, plain_result


class Transcript:
    """With `annotated`, the lines keep their comments and glyphs."""

    def __init__(self, record: Record, annotated: bool = False) -> None:
        self.record = record
        self.header = Header(record.text)
        self.tags = self.header.tags
        self.parsed: Movetext | None = None
        self.list_remarks: list[Remark] = []
        self.from_zero: FromZero | None = None
        # The user has named the game, so a tag that names it badly is no obstacle.
        self.is_game_given = False
        self._annotated = annotated
        self._setup: Fen | None = None

    def first_line(self) -> int:
        """Where the game starts in its file, below any title."""
        start = self.header.start
        is_titled = 0 < start < len(self.record.text)
        return self.record.place(start)[0] if is_titled else self.record.line

    def movetext(self) -> Movetext:
        if self.parsed is None:
            self.parsed = read_movetext(self.header, self._annotated, self.from_zero)
        return self.parsed

    def counted_from_zero(self, numbering: FromZero) -> "Transcript":
        """The same text, whose squares count from 0. Its moves come in the usual numbers."""
        other = Transcript(self.record, self._annotated)
        other.from_zero = numbering
        return other

    def with_annotations(self) -> "Transcript":
        if self._annotated:
            return self
        other = Transcript(self.record, annotated=True)
        other.from_zero = self.from_zero
        return other

    def is_empty(self) -> bool:
        """Is there no tag, no move and no set-up, and so nothing that could be called legal?"""
        if self.tags:
            return False
        line = self.movetext().main
        return not (line.moves or line.setups)

    def setup(self) -> Fen | None:
        if self._setup is None and self.tags.get("FEN", "").strip():
            self._setup = parse_fen(self.tags["FEN"])
        return self._setup

    def is_algebraic(self) -> bool | None:
        """Whether squares are named as in `c3`; None if the game names none."""
        line = self.movetext().main
        if line.moves:
            return line.is_algebraic()
        setup = self.setup()
        return None if setup is None else setup.is_algebraic

    def remarks(self) -> list[Remark]:
        body = self.list_remarks if self.parsed is None else self.parsed.remarks
        return self.header.remarks + body

    def terminator(self) -> str:
        return "" if self.parsed is None else self.parsed.terminator

    def recorded_result(self) -> str | None:
        """The Result tag, unless it says nothing and the terminator says something."""
        tagged = plain_result(self.tags.get("Result", ""))
        if tagged not in SAYS_NOTHING:
            return tagged
        ending = self.terminator()
        return ending if ending not in SAYS_NOTHING else tagged or ending or None
