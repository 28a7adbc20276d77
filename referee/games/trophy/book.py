"""The rule book of the trophy race, and the types of its positions and moves."""

from typing import Final

from attrs import field, frozen

from referee.rules.book import MoveListBook, require, require_between

TRACKS: Final = (8, 400)
LAPS: Final = (1, 100)
# The words that start a clause of a position.
KEYWORDS: Final = ("turn", "laps")


@frozen(kw_only=True, eq=False)
class Book(MoveListBook):
    track: int
    laps: int

    def check(self) -> None:
        self.check_players(2, 4)
        require_between(self.track, *TRACKS, "track")
        require(self.track % 4 == 0, "track", f"must have four equal sides, not {self.track}")
        require_between(self.laps, *LAPS, "laps")


@frozen
class Circuit:
    """The equipment of one game, as its tags give it.

    `distance` is how far each horse must run, and `owners` has each horse's player. `marked` has
    the squares on which a horse may be passed, or is None if the tags do not say.
    """

    track: int
    distance: int
    owners: tuple[int, ...]
    marked: frozenset[int] | None


@frozen
class TrophyThrow:
    """One line of a game: a throw, and the `leg` that a horse runs, or None for a pass.

    `is_bare` means that the line gives only its die.
    """

    player: int
    die: int
    leg: tuple[int, int] | None
    is_bare: bool = field(default=False, eq=False)


@frozen
class TrophyState:
    """A position: how far each horse has `run`. Horse number n starts on corner n."""

    run: tuple[int, ...]
    turn: int
