"""A score sheet as it is written, legal or not, and the transcript that says the same."""

from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate, groupby

from attrs import evolve, frozen

from referee.games.registry import rules_for
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.judging.submissions import Submission, pick_game
from referee.model.kinds import Form, Prove
from referee.model.limits import SEARCH_SECONDS
from referee.model.numbering import Numbering
from referee.notation.files.sources import TextInput
from referee.notation.pdn import lexicon
from referee.play.texts import plain_transcript
from referee.rules.book import RuleBook, options_text


@frozen(slots=False)
class ScoreSheet:
    """An entry is what stands in one place: a move with its comments, a `?`, or any other text."""

    book: RuleBook
    options: Mapping[str, str]
    position: str
    tags: Mapping[str, str]
    entries: tuple[str, ...] = ()

    @property
    def is_pdn(self) -> bool:
        return self.book.FORM is Form.PDN

    @cached_property
    def judgement(self) -> Judgement:
        return self.submission().judged_within(SEARCH_SECONDS)

    @cached_property
    def numbering(self) -> Numbering:
        """The numbers of the entries. A set-up says at which one the sheet starts."""
        if not self.is_pdn:
            return Numbering()
        blank = self.up_to(0).judgement
        return blank.numbering() if blank.replay else Numbering(0, ("white", "black"))

    def submission(self) -> Submission:
        """The transcript, read as any other text is. The proofs are left to the ruling."""
        return pick_game(TextInput(self.transcript()), None, Settings(prove=Prove.NONE))

    def up_to(self, index: int) -> "ScoreSheet":
        return self if index >= len(self.entries) else evolve(self, entries=self.entries[:index])

    def rows(self) -> list[tuple[int, list[int]]]:
        """Each move number, with the indexes of its entries."""
        indexes = range(len(self.entries))
        numbered = groupby(indexes, lambda index: self.numbering.move_number(index + 1))
        return [(number, list(row)) for number, row in numbered]

    def all_tags(self) -> dict[str, str]:
        tags = {**self.tags, "Game": self.book.id}
        if self.is_pdn:
            # Other programs know the game by its GameType.
            for name, value in rules_for(self.book, {}).tags().items():
                tags.setdefault(name, value)
        if self.options:
            tags["Options"] = options_text(self.options)
        if self.position:
            tags[self.book.FORM.position_tag] = self.position
        return tags

    def transcript(self) -> str:
        result = self.tags.get("Result", "")
        ending = f"\n{result if lexicon.RESULT.fullmatch(result) else '*'}" if self.is_pdn else ""
        return "".join([*self._parts, ending, "\n"])

    def entry_at(self, offset: int) -> int | None:
        """The index of the entry at this offset of the transcript. None for a tag or the result."""
        index = bisect_right(self._ends, offset) - 1
        return index if 0 <= index < len(self.entries) else None

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, self._parts)))

    @cached_property
    def _parts(self) -> list[str]:
        """The tags, and then each entry with what leads up to it."""
        entries = [self._lead(index) + entry for index, entry in enumerate(self.entries)]
        return [plain_transcript(self.all_tags(), ()), *entries]

    def _lead(self, index: int) -> str:
        if not self.is_pdn:
            return "\n"
        number, entry = self.numbering.move_number(index + 1), self.entries[index]
        if not self.numbering.column(index + 1):
            return f"\n{number}. "
        # Without a number, a garbled reply or a `?` could be taken for a remark on the move before.
        return " " if index > 0 and lexicon.MOVE.match(entry) else f" {number}... "


def is_illegible(entry: str) -> bool:
    """Is this a `?`, or another mark for a move that is not known?"""
    return lexicon.PLACEHOLDER.match(entry) is not None
