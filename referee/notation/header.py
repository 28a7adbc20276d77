"""The tags of one game."""

from referee.model.kinds import Severity
from referee.model.messages import Message
from referee.notation.boundaries import skip_comments, skip_prose, stray_line_end
from referee.notation.scanning import may_open_tag, plain_name_end, plain_value_end
from referee.notation.tag_syntax import (
    STANDARD_NAMES,
    match_tag,
    standard_name,
    tag_end,
)
from referee.notation.written import Remark


class Header:
    """Reads the tags. `start` is where the game begins, below any title; `body` its moves."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tags: dict[str, str] = {}
        self.remarks: list[Remark] = []
        # No tag has a character that needs escaping.
        self.is_plain = True
        self._offsets: dict[str, int] | None = None
        self.start = skip_prose(text, 0, len(text))
        self.body = self._read_tags()
        if self.start > 0:
            title = skip_comments(text, 0, len(text))
            if title < self.start:
                self.remarks.insert(
                    0, Remark(Severity.NOTE, Message("skipped the text above the game"), title)
                )

    def offset(self, name: str) -> int:
        """Where a tag stands, or else where the game starts."""
        if self._offsets is None:
            again = Header(self.text)
            again._offsets = self._offsets = {}
            again._read_tags()
        return self._offsets.get(name, min(self.start, max(0, len(self.text) - 1)))

    def asides(self) -> list[str]:
        """The title and the comments that stand above and among the tags."""
        asides = [self.text[: self.start]]
        at = self.start
        while at < self.body:
            end = tag_end(self.text, at, len(self.text))
            if end < 0:
                end, at = at, stray_line_end(self.text, at, len(self.text))
            else:
                at = min(self.body, skip_comments(self.text, end, len(self.text)))
            asides.append(self.text[end:at].replace("\\r", ""))
        return [aside.strip() for aside in asides if aside.strip()]

    def _read_tags(self) -> int:
        text = self.text
        stop = len(text)
        at = body = self.start
        while at < stop:
            name_end = plain_name_end(text, at, stop)
            quote = plain_value_end(text, name_end, stop)
            if quote >= 0:
                self._keep(text[at + 1 : name_end], text[name_end + 2 : quote], at)
                body = quote + 2
            else:
                tag = match_tag(text, at, stop) if may_open_tag(text, at) else None
                if tag is None:
                    after = stray_line_end(text, at, stop) if at > self.start else -1
                    if after < 0:
                        break
                    self.remarks.append(
                        Remark(Severity.WARNING, Message("skipped a line among the tags"), at)
                    )
                    at = after
                    continue
                self.is_plain = False
                if tag.name == "Empty" and not tag.value:
                    self.remarks.append(
                        Remark(Severity.NOTE, Message("skipped the marker [Empty]"), at)
                    )
                else:
                    if tag.broken:
                        message = Message(
                            "read a tag with irregular quotes or brackets as {name}", name=tag.name
                        )
                        self.remarks.append(Remark(Severity.NOTE, message, at))
                    self._keep(tag.name, tag.value, at)
                body = tag.end
            at = skip_comments(text, body, stop)
        return body

    def _keep(self, written_name: str, value: str, at: int) -> None:
        name = STANDARD_NAMES.get(written_name)
        if name is None:
            name = standard_name(written_name)
            if name.lower() != written_name.lower():
                self.remarks.append(
                    Remark(
                        Severity.NOTE,
                        Message(
                            "read the tag {written} as {name}", written=written_name, name=name
                        ),
                        at,
                    )
                )
        count = len(self.tags)
        self.tags[name] = value
        if len(self.tags) == count:
            self.remarks.append(
                Remark(
                    Severity.NOTE,
                    Message("the tag {name} is repeated; this one counts", name=name),
                    at,
                )
            )
        if self._offsets is not None:
            self._offsets[name] = at
