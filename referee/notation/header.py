"""The tags of one game, from PDN or JSON, and where its moves start."""

from typing import Final

from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Message
from referee.model.patterns import pattern
from referee.notation.json import NAMES_FIGURES, JsonGame, is_named_for_moves
from referee.notation.pdn.embedded_json import opens_json
from referee.notation.pdn.movetext import GameText
from referee.notation.pdn.scanning import (
    is_closed_tag,
    may_open_tag,
    plain_name_end,
    plain_value_end,
    plain_value_start,
    skip_space,
)
from referee.notation.pdn.skipping import skip_comments, skip_prose, stray_line_end
from referee.notation.pdn.tags import (
    STANDARD_NAMES,
    Tag,
    is_french,
    match_tag,
    standard_name,
    tag_end,
)
from referee.notation.remarks import Passage, Remark
from referee.notation.results import SAYS_NOTHING

_FREE_TEXT: Final = ("Event", "Site", "Annotator", "Termination")
_MAY_COME_LATE: Final = (*_FREE_TEXT, "Result", "Date", "Round")
_LATE_TAG: Final = pattern(r"[\r\n][ \t]*+(\[)[^\r\n]*+")


class Header(GameText):
    """Reads a game's tags. `start` is the offset at which the game begins, below any title.

    For a game in JSON, `text` has only the moves, each at its offset in the JSON. An error is kept
    in `failure` and not raised, so that every record can get a verdict.
    """

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.remarks: list[Remark] = []
        self.passed_over: list[Passage] = []
        # The name, text and offset of each tag or JSON value that is named for moves, repeats too.
        self.other_moves: list[tuple[str, str, int]] = []
        self._offsets: dict[str, int] | None = None
        self._late: dict[str, int] = {}
        self._json: JsonGame | None = None
        self.start = 0
        self.is_json = text.startswith("{") and opens_json(text, 0, len(text))
        if self.is_json:
            self._read_json()
            return
        self.start = skip_prose(text, 0, len(text))
        if self.start > 0:
            self.passed_over.append(Passage(0, self.start))
            title = skip_comments(text, 0, len(text))
            if title < self.start:
                self._note(Message("skipped the text above the game"), title)
        self.body = self._read_tags()
        if "Players" in self.tags:
            self._read_late_tags()

    def offset(self, name: str) -> int:
        """Returns the offset of the tag with this name, or else of the game's start."""
        if self._offsets is None and self._json is not None:
            self._offsets = self._json.tag_offsets()
        if self._offsets is None:
            # Offsets are rarely needed, so the tags are read a second time to find them.
            again = Header(self.text)
            again._offsets = self._offsets = dict(self._late)
            again._read_tags()
        return self._offsets.get(name, min(self.start, max(0, len(self.text) - 1)))

    def asides(self) -> list[str]:
        """Returns the title and the comments that stand above and among the tags."""
        asides = [self.text[start:end].replace("\\r", "") for start, end in self.aside_spans()]
        return [aside.strip() for aside in asides if aside.strip()]

    def aside_spans(self) -> list[tuple[int, int]]:
        """Returns the spans of the text above and among the tags. Some may be blank."""
        if self.is_json:
            return []
        spans = [(0, self.start)]
        at = self.start
        while at < self.body:
            end = tag_end(self.text, at, len(self.text))
            if end < 0:
                end, at = at, stray_line_end(self.text, at, len(self.text))
            else:
                at = min(self.body, skip_comments(self.text, end, len(self.text)))
            spans.append((end, at))
        return spans

    def free_values(self) -> list[tuple[str, str, int]]:
        """Returns the name, the text and the offset of each tag or JSON value with free text."""
        values = [(name, value) for name, value in self.tags.items() if _is_free(name, value)]
        return [(name, value, self.offset(name)) for name, value in values] + (
            [] if self._json is None else self._json.unused_values()
        )

    def _read_json(self) -> None:
        try:
            game = self._json = JsonGame(self.text)
        except Unreadable as failure:
            self.failure, self._offsets = failure, {}
            return
        self.text, self.body = game.moves, game.body
        self.tags, self.remarks = game.tags, game.remarks
        self.other_moves = game.other_moves

    def _read_tags(self) -> int:
        """Fills in `tags`, and returns the offset just past the last one."""
        text = self.text
        stop = len(text)
        at = body = last = self.start
        count = 0
        while at < stop:
            name_end = plain_name_end(text, at, stop)
            value = plain_value_start(text, name_end, stop)
            quote = plain_value_end(text, value, stop)
            if quote >= 0:
                self._keep(text[at + 1 : name_end], text[value:quote], at)
                end = quote + 2
            else:
                tag = match_tag(text, at, stop) if may_open_tag(text, at) else None
                if tag is None:
                    # Below the players of a move list, a line may be a move.
                    may_be_stray = at > self.start and "Players" not in self.tags
                    after = stray_line_end(text, at, stop) if may_be_stray else -1
                    if after < 0:
                        break
                    message = Message("skipped a line among the tags")
                    self.remarks.append(Remark(Severity.WARNING, message, at))
                    at = after
                    continue
                self._keep_irregular(tag, at)
                end = tag.end
            if at > body + 1 and skip_space(text, body, at) < at:
                self.passed_over.append(Passage(body, at))
            body = end
            count += 1
            if count > limits.TAGS:
                message = Message("the game has more than {most:,} tags", most=limits.TAGS)
                self.failure = Unreadable("limit", message, at)
                break
            last, at = at, skip_comments(text, body, stop)
        if at >= stop and count > 0 and not is_closed_tag(text, body):
            self.failure = Unreadable("syntax", Message("the game breaks off in its tags"), last)
        return body

    def _read_late_tags(self) -> None:
        """Reads the tags among the lines of a move list, and leaves blanks in their place.

        A tag that would change the game itself, or another tag, is left for the list to refuse.
        """
        pieces, at = [], 0
        for line in _LATE_TAG.finditer(self.text, self.body):
            start = line.start(1)
            tag = match_tag(self.text, start, line.end())
            name = "" if tag is None else standard_name(tag.name)
            is_free = name in _MAY_COME_LATE or name not in STANDARD_NAMES
            is_new = self.tags.get(name, "") in SAYS_NOTHING and len(self.tags) < limits.TAGS
            if tag is not None and is_free and is_new:
                self._keep(tag.name, tag.value, start)
                self._note(Message("read the tag {name} among the moves", name=name), start)
                self._late[name] = start
                pieces += [self.text[at:start], " " * (tag.end - start)]
                at = tag.end
        self.text = "".join([*pieces, self.text[at:]])

    def _keep_irregular(self, tag: Tag, at: int) -> None:
        if tag.name == "Empty" and not tag.value:
            self._note(Message("skipped the marker [Empty]"), at)
            return
        if tag.is_broken:
            message = Message(
                "read a tag with irregular quotes or brackets as {name}", name=tag.name
            )
            self._note(message, at)
            self.passed_over.append(Passage(at, tag.end))
        self._keep(tag.name, tag.value, at)

    def _keep(self, written_name: str, value: str, at: int) -> None:
        """Stores a tag under its standard name, with a note if it is renamed or repeated."""
        name = STANDARD_NAMES.get(written_name)
        if name is None:
            name = standard_name(written_name)
            if is_named_for_moves(name):
                self.other_moves.append((name, value, at))
            if name.lower() != written_name.lower() and not is_french(written_name):
                message = Message(
                    "read the tag {written} as {name}", written=written_name, name=name
                )
                self._note(message, at)
        count = len(self.tags)
        self.tags[name] = value
        if len(self.tags) == count:
            self._note(Message("the tag {name} is repeated; this one counts", name=name), at)
        if self._offsets is not None:
            self._offsets[name] = at

    def _note(self, message: Message, at: int) -> None:
        self.remarks.append(Remark(Severity.NOTE, message, at))


def _is_free(name: str, value: str) -> bool:
    """Returns whether the tag may hold any text, and has the digits that a move needs."""
    is_free = name in _FREE_TEXT or not (name in STANDARD_NAMES or NAMES_FIGURES.search(name))
    return is_free and any(char.isdigit() for char in value)
