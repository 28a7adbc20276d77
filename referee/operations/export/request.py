"""The options that `export`, `log export` and `referee.export` share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from attrs import field, frozen
from attrs.converters import optional

from referee.judging.selection import Selection, make_selection
from referee.model.errors import RefereeError


@frozen(kw_only=True)
class ExportRequest:
    """Which games to export, how to clean them and where to put them, as the user typed it.

    Raises `RefereeError` if the options do not go together.
    """

    output: Path | None = field(converter=optional(Path))
    rejects: Path | None = field(converter=optional(Path))
    dropped: Path | None = field(converter=optional(Path))
    by_event: Path | None = field(converter=optional(Path))
    repair: bool
    unique: bool
    strict: bool
    same_player: str | Iterable[str] | None
    as_event: str | None
    notation: Literal["numeric", "algebraic"] | None
    captures: Literal["short", "full"]
    strip: bool
    player: str | None
    event: str | None
    since: str | None
    until: str | None
    result: str | None
    min_plies: int
    position: str | None
    pattern: str | None
    reversed: bool

    def __attrs_post_init__(self) -> None:
        if self.dropped is not None and not self.unique:
            raise RefereeError("--dropped goes with --unique")
        if self.by_event is not None and self.output is not None:
            raise RefereeError("--by-event names its own files, so it cannot go with --output")
        if self.notation not in (None, "numeric", "algebraic"):
            raise RefereeError(f"notation is numeric or algebraic, not {self.notation!r}")
        if self.captures not in ("short", "full"):
            raise RefereeError(f"captures is short or full, not {self.captures!r}")

    def selection(self) -> Selection:
        """Returns the selectors that need no board. Raises `RefereeError` for a bad date."""
        return make_selection(
            self.player, self.event, self.since, self.until, self.result, self.min_plies
        )
