"""The choices that a user has in how games are written."""

from typing import Literal

from attrs import frozen


@frozen(kw_only=True)
class PdnStyle:
    """With no `notation`, a game keeps its own. A `short` capture has its path only if it needs it.

    With `written`, no path is dropped: quicker than `full`, if the text has them all.
    `strip` leaves out comments, glyphs and variations, but not referee's own remarks.
    """

    notation: Literal["numeric", "algebraic"] | None = None
    captures: Literal["short", "full", "written"] = "short"
    strip: bool = False
