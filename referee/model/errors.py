"""The errors that are expected. Any other exception is a bug."""

from collections.abc import Iterable

from referee.model.messages import Message, Words, one_of
from referee.model.verdict import Finding


class RefereeError(Exception):
    """The request cannot be carried out: a wrong argument, a missing file, an unusable log."""

    @property
    def words(self) -> Words | str:
        """The message, for `shown`: it can be translated if it was given as `Words`."""
        return self.args[0] if self.args and isinstance(self.args[0], Words) else str(self)


class LogError(RefereeError):
    """The verdict log cannot be opened or written."""


class NotLogged(RefereeError):
    """The log has no verdict, ruling or run with this id."""


class StalePage(RefereeError):
    """What the caller has seen has changed since, so the request was not carried out."""


class BookError(RefereeError):
    """A rule book cannot be used."""


class IllegalMove(RefereeError):
    """The move breaks a rule. `finding` says which, and what could have been played."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding

    def __str__(self) -> str:
        finding = self.finding
        return f"{finding.move or 'the game'} breaks {finding.rule}: {finding.message}"


class AmbiguousMove(RefereeError):
    """The move fits several captures. `candidates` spells each one out."""

    def __init__(self, move: str, candidates: Iterable[str]) -> None:
        self.move = move
        self.candidates = list(candidates)
        super().__init__(move, self.candidates)

    @property
    def words(self) -> Words:
        meanings = one_of(self.candidates)
        return Message(
            "{move} may be {meanings}: write the whole path", move=self.move, meanings=meanings
        )

    def __str__(self) -> str:
        return str(self.words)


class UnreadableMove(RefereeError):
    """The text is no move in this game's notation."""


class Unreadable(Exception):
    """One game cannot be judged. The error becomes that game's finding, and the run goes on.

    The place is an offset into the game's text, or the name of a tag.
    """

    def __init__(self, rule: str, message: Words, offset: int = -1, tag: str = "") -> None:
        super().__init__(rule, message, offset, tag)
        self.rule = rule
        self.message = message
        self.offset = offset
        self.tag = tag

    def __str__(self) -> str:
        return str(self.message)


class GarbledMove(Unreadable):
    """The text at `offset` stands for one move, which a repair may fill in."""
