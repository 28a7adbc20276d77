"""What can go wrong, short of a bug."""


class RefereeError(Exception):
    """The request cannot be carried out: a wrong argument, a missing file, an unusable log."""


class LogError(RefereeError):
    """The verdict log cannot be opened or written."""


class Unreadable(Exception):
    """One game cannot be judged. It becomes that game's finding, and the run goes on.

    The place is an offset into the game's text, or the name of a tag.
    """

    def __init__(self, rule: str, message: str, offset: int = -1, tag: str = "") -> None:
        super().__init__(message)
        self.rule = rule
        self.message = message
        self.offset = offset
        self.tag = tag
