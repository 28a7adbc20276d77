"""A score sheet as it is written, legal or not, and the transcript that says the same."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate

from attrs import evolve, frozen

from referee.games.registry import rules_for
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.judging.submissions import Submission, pick_game
from referee.model import limits
from referee.model.kinds import Form, Prove
from referee.model.limits import SEARCH_SECONDS
from referee.model.numbering import Numbering
from referee.notation.entries import EntryKind
from referee.notation.files.records import Record
from referee.notation.files.sources import TextInput
from referee.notation.sites import is_playstrategy
from referee.play.boxes import BoxParts, read_fragment, split_box
from referee.play.texts import plain_transcript
from referee.rules.book import RuleBook, options_text


@frozen(slots=False)
class ScoreSheet:
    """A game's head, and the text in each box: a move with its comments, a `?`, or anything else.

    `passes` has the index of each box before which a side that cannot move leaves its own empty.
    """

    book: RuleBook
    options: Mapping[str, str]
    position: str
    tags: Mapping[str, str]
    boxes: tuple[str, ...] = ()
    passes: tuple[int, ...] = ()

    @property
    def is_pdn(self) -> bool:
        return self.book.FORM is Form.PDN

    @property
    def players(self) -> str | None:
        """The `Players` tag of a move list, by which its lines are read. None for PDN."""
        return None if self.is_pdn else self.tags.get("Players", "")

    @cached_property
    def judgement(self) -> Judgement:
        return self.submission().judged_within(SEARCH_SECONDS)

    @cached_property
    def numbering(self) -> Numbering:
        """The numbers that the sheet prints beside its boxes. A set-up says where they start."""
        if not self.is_pdn:
            return Numbering()
        blank = self.up_to(0).judgement
        usual = blank.numbering() if blank.replay else Numbering(0, ("white", "black"))
        skips = enumerate(self.passes, 1)
        return evolve(usual, restarts=tuple((at + 1, usual.slot(at + 1) + n) for n, at in skips))

    def submission(self) -> Submission:
        """Returns the transcript, to be read as any other text. It asks for no proofs."""
        return pick_game(TextInput(self.transcript()), None, Settings(prove=Prove.NONE))

    def judge_with(self, text: str) -> tuple[Judgement, int]:
        """Returns the judgement of the sheet with this text after it, and the text's offset."""
        before = "".join(self._parts) + "\n"
        longer = self.submission()._replace(record=Record(before + text))
        return longer.judged_within(SEARCH_SECONDS), len(before)

    def up_to(self, index: int) -> "ScoreSheet":
        """Returns the sheet with only the boxes before this index."""
        return self if index >= len(self.boxes) else evolve(self, boxes=self.boxes[:index])

    def parts_of(self, index: int) -> BoxParts:
        return split_box(self.boxes[index], self.players)

    def all_tags(self) -> dict[str, str]:
        """Returns the sheet's tags, with those that give its game, options and position."""
        tags = {**self.tags, "Game": self.book.id}
        # Other programs know the game by its GameType. PlayStrategy's boards are told by its lack.
        if self.is_pdn and not is_playstrategy(tags):
            for name, value in rules_for(self.book, {}).tags().items():
                tags.setdefault(name, value)
        if self.options:
            tags["Options"] = options_text(self.options)
        if self.position:
            tags[self.book.FORM.position_tag] = self.position
        return tags

    def transcript(self) -> str:
        """Returns the sheet as PDN or as a move list, with every box as it is written."""
        result = self.tags.get("Result", "")
        is_score = [entry.kind for entry in read_fragment(result)] == [EntryKind.RESULT]
        ending = f"\n{result if is_score else '*'}" if self.is_pdn else ""
        return "".join([*self._parts, ending, "\n"])

    def box_at(self, offset: int) -> int | None:
        """Returns the index of the box at this offset of the transcript, if it is in one."""
        index = bisect_right(self._ends, offset) - 1
        return index if 0 <= index < len(self.boxes) else None

    def box_numbered(self, number: int, column: int) -> int:
        """Returns the index of the first box that is not before this move number and column."""
        slot = 2 * (number - 1) + column if self.is_pdn else number - 1
        return bisect_left(range(1, limits.PLIES + 2), slot, key=self.numbering.slot)

    @cached_property
    def _ends(self) -> list[int]:
        """The offset in the transcript at which each of the `_parts` ends."""
        return list(accumulate(map(len, self._parts)))

    @cached_property
    def _parts(self) -> list[str]:
        """The pieces of the transcript: the tags, and then each box with its move number."""
        boxes = [self._text_before_box(index) + box for index, box in enumerate(self.boxes)]
        return [plain_transcript(self.all_tags(), ()), *boxes]

    def _text_before_box(self, index: int) -> str:
        """Returns what goes before a box in the transcript: a blank, a line end or a number."""
        if not self.is_pdn:
            return "\n"
        number = self.numbering.move_number(index + 1)
        if not self.numbering.column(index + 1):
            return f"\n{number}. "
        # Without a number, a garbled reply or a `?` could be taken for a remark on the move before.
        is_move = self.parts_of(index).kind is EntryKind.MOVE
        return " " if is_move and index not in (0, *self.passes) else f" {number}... "
