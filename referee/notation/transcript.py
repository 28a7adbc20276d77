"""A record that has been read: its tags at once, and its moves when they are first needed.

>>> game = Transcript(Record('[White "Ann"] 1. 32-28 {Quiet.} 19-23 2-0'))
>>> game.tags, game.movetext().terminator
({'White': 'Ann'}, '2-0')
>>> [(entry.kind.value, entry.text) for entry in game.entries()]
[('move', '32-28'), ('comment', '{Quiet.}'), ('move', '19-23'), ('result', '2-0')]
>>> reply = game.entries()[2]
>>> reply.number, reply.side, game.record.text[reply.start : reply.end]
(1, 'black', '19-23')
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from referee.model import limits
from referee.model.errors import GarbledMove, Unreadable
from referee.model.kinds import Form
from referee.model.numbering import Numbering
from referee.model.patterns import pattern
from referee.notation.entries import Entry, Replacement, replace_spans
from referee.notation.fen import Fen, parse_fen
from referee.notation.files.decoding import HTML, HTML_ELEMENT
from referee.notation.files.records import Record
from referee.notation.header import Header
from referee.notation.json_editing import JsonMoves
from referee.notation.pdn.moves import FromZero
from referee.notation.pdn.movetext import AS_GUESSED, Movetext, Rereading, read_movetext
from referee.notation.pdn.scanning import is_first_letter_in_a_move
from referee.notation.pdn.tags import STANDARD_NAMES
from referee.notation.pdn_entries import aside_entries, list_entries
from referee.notation.remarks import Remark
from referee.notation.results import SAYS_NOTHING, plain_result

if TYPE_CHECKING:
    from referee.notation.by_turns import Turn
    from referee.notation.movelist import MoveList

_SIDES = ("white", "black")
# An abbreviated move, such as `cd4`, is no word.
_WORD_FIRST = pattern(
    r"(?:[\s\d.):*•\[\]/,-]++|[#%].*|\{[^{}]*+\})*+(?![a-l]x?[a-l]\d\d?\b)[^\W\d_]{2}"
)


class Transcript:
    """One game's tags and entries.

    The replay takes PDN in a packed form, `movetext`, which keeps comments only if `annotated`.
    """

    def __init__(self, record: Record, annotated: bool = False, form: Form = Form.PDN) -> None:
        self.record = record
        self.header = Header(record.text)
        self.tags = self.header.tags
        self.form = form
        self.parsed: Movetext | None = None
        self.from_zero: FromZero | None = None
        self._rereading = AS_GUESSED
        # The moves that have a player's name before them, in a board game written by turns.
        self.turns: list[Turn] = []
        self._first_side = _SIDES[0]
        self._move_list: MoveList | None = None
        self._annotated = annotated
        self._start_position: Fen | None = None

    def in_form(self, form: Form) -> "Transcript":
        """Returns this game read as PDN or as a move list. Its rule book says which it is."""
        if form is not self.form:
            return Transcript(self.record, self._annotated, form)
        if form is Form.PDN and not self.turns and self._may_be_by_turns():
            # Most runs have no such game, and start sooner without its patterns.
            from referee.notation.by_turns import read_turns

            other = Transcript(self.record, self._annotated)
            other.from_zero, other._rereading = self.from_zero, self._rereading
            other._first_side = self._first_side
            other.turns = read_turns(other.header, self._first_side)
            return other
        return self

    def _may_be_by_turns(self) -> bool:
        """Returns whether the game has a move list's tags, or a word before its first move."""
        tags, header = self.tags, self.header
        if "Players" in tags or ("Position" in tags and "Game" in tags):
            return True
        if is_first_letter_in_a_move(header.text, header.body):
            return False  # This is only quicker than the pattern.
        return _WORD_FIRST.match(header.text, header.body) is not None

    def move_list(self) -> "MoveList":
        """Returns the moves, read as a list. Raises `Unreadable` if the tags cannot be read."""
        if self._move_list is None:
            from referee.notation.movelist import MoveList
            from referee.notation.roster import Roster

            if self.header.failure is not None:
                raise self.header.failure
            roster = Roster(self.tags, self.tags.get("Game", ""), 1, limits.PLAYERS)
            self._move_list = MoveList(self.header.text, roster, self.header.body)
        return self._move_list

    def entries(self, numbering: Numbering | None = None) -> list[Entry]:
        """Returns all that the text holds beside its tags, in the order written.

        `numbering` says which side has which column, and where the sheet starts. By default White
        opens. A garbled move is a gap; any other fault in the text raises `Unreadable`.
        """
        header = self.header
        if self.form is Form.PDN:
            movetext = read_movetext(header, True, self.from_zero, True, self._rereading)
            has_columns = numbering is not None and bool(numbering.columns)
            sheet = numbering if numbering is not None and has_columns else self._numbering()
            entries = list_entries(movetext, sheet, "FEN" in self.tags)
        else:
            entries = self.move_list().entries
        if header.is_json:
            return list(JsonMoves(self.record.text, header.body).locate(entries))
        return [*aside_entries(header.text, header.aside_spans()), *entries]

    def _numbering(self) -> Numbering:
        is_blacks_turn = self.tags.get("FEN", "").lstrip().startswith(("B", "b"))
        return Numbering(int(is_blacks_turn), _SIDES)

    def edited(self, edits: Iterable[Replacement]) -> str:
        """Returns the record's text with these spans replaced, and nothing else changed.

        The spans are those of entries, and must not overlap. In JSON the new text is quoted.
        """
        text = self.record.text
        if self.header.is_json:
            edits = map(JsonMoves(text, self.header.body).encode, edits)
        return replace_spans(text, edits)

    def first_line(self) -> int:
        """Returns the line of the file on which the game starts, below any title."""
        start = self.header.start
        is_titled = 0 < start < len(self.record.text)
        return self.record.place(start)[0] if is_titled else self.record.line

    def movetext(self) -> Movetext:
        """Returns the moves, read as PDN. Raises `Unreadable` if they cannot be read."""
        if self.parsed is None:
            try:
                self.parsed = read_movetext(
                    self.header, self._annotated, self.from_zero, False, self._rereading
                )
            except GarbledMove as garbled:
                if HTML_ELEMENT.match(self.header.text, garbled.offset):
                    raise Unreadable("syntax", HTML, garbled.offset) from None
                raise
        return self.parsed

    def counted_from_zero(self, numbering: FromZero | None) -> "Transcript":
        """Returns this game with its squares counted from 0, or as usual if that is None."""
        return self._copy(self._annotated, numbering, self._rereading)

    def reread(
        self, replies: Iterable[int] | None = None, not_moves: Iterable[int] = ()
    ) -> "Transcript":
        """Returns this game with some of the reader's guesses reversed, as in `Rereading`."""
        rereading = Rereading(
            self._rereading.replies if replies is None else frozenset(replies),
            self._rereading.not_moves.union(not_moves),
        )
        return self._copy(self._annotated, self.from_zero, rereading)

    def opened_by(self, side: str) -> "Transcript":
        """Returns this game with `side` as the colour of the player who is named first.

        This applies to a game with a name before each move, unless its tags give the colours.
        """
        other = Transcript(self.record, self._annotated)
        other._first_side = side
        return other._copy(self._annotated, self.from_zero, self._rereading)

    def with_annotations(self) -> "Transcript":
        """Returns this game as one whose `movetext` keeps its comments and marks."""
        return self if self._annotated else self._copy(True, self.from_zero, self._rereading)

    def _copy(
        self, annotated: bool, from_zero: FromZero | None, rereading: Rereading
    ) -> "Transcript":
        other = Transcript(self.record, annotated, self.form)
        other.from_zero, other._rereading = from_zero, rereading
        other._first_side = self._first_side
        return other.in_form(self.form)

    def is_empty(self) -> bool:
        """Returns whether there is no standard tag, move or set-up. Such a text is never legal."""
        for name in self.tags:
            if name in STANDARD_NAMES:
                return False
        line = self.movetext().main
        return not (line.moves or line.set_ups)

    def may_have_unread_moves(self) -> bool:
        """Returns whether passed-over text, a placeholder or a tag may hold an unread move."""
        if self.form is not Form.PDN:
            return bool(self.move_list().passed_over or self.header.passed_over)
        read, header = self.movetext(), self.header
        is_in_header = bool(header.passed_over or header.other_moves)
        return is_in_header or bool(read.passed_over or read.main.placeholders)

    def start_position(self) -> Fen | None:
        """Returns the `FEN` tag's position, or None. Raises `Unreadable` for a bad FEN."""
        if self._start_position is None and self.tags.get("FEN", "").strip():
            self._start_position = parse_fen(self.tags["FEN"])
        return self._start_position

    def is_algebraic(self) -> bool | None:
        """Returns whether squares are named as in `c3`, or None if the game names none."""
        line = self.movetext().main
        if line.moves:
            return line.is_algebraic()
        fen = self.start_position()
        return None if fen is None or not fen.pieces else fen.is_algebraic

    def remarks(self) -> list[Remark]:
        """Returns the reader's notes and warnings on the tags, and on any moves read so far."""
        if self.form is Form.PDN:
            return self.header.remarks + ([] if self.parsed is None else self.parsed.remarks)
        has_result = self.tags.get("Result", "").strip() not in SAYS_NOTHING
        return self.header.remarks + self.move_list().remarks(has_result)

    def terminator(self) -> str:
        """Returns the result after the moves, or "" if there is none or they are not yet read."""
        if self._move_list is not None:
            return self._move_list.winner
        return "" if self.parsed is None else self.parsed.terminator

    def recorded_result(self) -> str | None:
        """Returns the `Result` tag or, if that gives no result, the result after the moves."""
        tagged = plain_result(self.tags.get("Result", ""))
        if tagged not in SAYS_NOTHING:
            return tagged
        ending = self.terminator()
        return ending if ending not in SAYS_NOTHING else tagged or ending or None
