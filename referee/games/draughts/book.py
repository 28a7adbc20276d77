"""The rule book of a draughts variant."""

from collections.abc import Mapping
from typing import ClassVar, Final, Literal

from attrs import frozen

from referee.rules.book import (
    NOTHING,
    BoardShape,
    Results,
    Rule,
    RuleBook,
    SideName,
    Switch,
    require,
    require_between,
)

Lines = Literal["diagonal", "straight", "all"]
Criterion = Literal["count", "value", "by-king", "kings", "kings-first"]
ANY_NUMBER: Final = 999
_MOST_COUNTS: Final = 30


@frozen(kw_only=True)
class DraughtsBoard(BoardShape):
    """The shape of a draughts board, and the ranks on which each side's men start.

    `algebraic_opener` is another side that may open a game whose squares are named as in `c3-d4`.
    """

    home_ranks: tuple[int, ...]
    algebraic_opener: SideName | None = None

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        most = self.ranks // 2
        problem = f"must list ranks from 1 to {most}, or the two sides would overlap"
        require(
            self.home_ranks and all(1 <= r <= most for r in self.home_ranks), "home_ranks", problem
        )


@frozen(kw_only=True)
class Traits:
    """How the pieces move and capture, and how the game is won.

    docs/reference/rule-books.md describes each trait.
    """

    opener: SideName
    lines: Lines
    capture_lines: Lines
    men_capture_backward: bool
    men_capture_kings: bool
    kings_fly: bool
    kings_land: Literal["anywhere", "behind"]
    may_reverse: bool
    victims_lifted: Literal["at-end", "at-once"]
    crowning: Literal["at-end", "at-once", "ends-move"]
    precedence: tuple[Criterion, ...]
    may_stop_short: bool
    king_move_limit: int
    goal: Literal["last-to-move", "first-without-a-move", "first-without-pieces", "first-king"]
    capture_required: bool = True
    king_must_go_on: bool = True
    man_value: int = 1
    king_value: int = 1
    either_may_open: bool = False
    lone_black_man: bool = False

    def __attrs_post_init__(self) -> None:
        order = self.precedence
        require(len(set(order)) == len(order), "precedence", "names a criterion twice")
        # The order of the victims can be compared only between captures of one length.
        is_counted = "kings-first" not in order or "count" in order[: order.index("kings-first")]
        require(is_counted, "precedence", 'must have "count" before "kings-first"')
        require_between(self.man_value, 1, 255, "man_value")
        require_between(self.king_value, 1, 255, "king_value")
        require_between(self.king_move_limit, 0, ANY_NUMBER, "king_move_limit")


@frozen(kw_only=True)
class StrongerSide:
    """The side that faces a lone king: its fewest and most `pieces`, and its fewest `kings`."""

    pieces: tuple[int, int] = (0, ANY_NUMBER)
    kings: int = 0

    def __attrs_post_init__(self) -> None:
        _require_range(self.pieces, "pieces")
        require_between(self.kings, 0, ANY_NUMBER, "kings")


@frozen(kw_only=True)
class EachSide:
    """The material that a count requires of each side: the fewest `kings` and the most `pieces`."""

    kings: int = 0
    pieces: int = ANY_NUMBER

    def __attrs_post_init__(self) -> None:
        require_between(self.pieces, 1, ANY_NUMBER, "pieces")
        require_between(self.kings, 0, self.pieces, "kings")


@frozen(kw_only=True)
class DrawRule(Rule):
    """One draw rule. `repetition` needs `occurrences`; every other one is a count of `plies`."""

    claim: bool = False
    occurrences: int | None = None
    plies: int | None = None
    reset: Literal["never", "material", "progress"] = "never"
    against_lone_king: StrongerSide | None = None
    each_side: EachSide = EachSide()
    total: tuple[int, int] = (0, ANY_NUMBER)
    long_diagonal: Literal["lone-king", "lone-king-alone", "stronger-side"] | None = None
    outlasts_material: bool = False
    own_moves: bool = False
    unless_capture: bool = False
    unless_winning: bool = False
    unless: str | None = None

    def __attrs_post_init__(self) -> None:
        if self.id == "repetition":
            require(self.occurrences is not None, "occurrences", "is missing")
            require_between(self.occurrences or 0, 2, ANY_NUMBER, "occurrences")
            require(self.plies is None, "plies", "is for a count; `repetition` has `occurrences`")
            return
        require(self.occurrences is None, "occurrences", "is only for [draws.repetition]")
        require(self.plies is not None, "plies", "is missing")
        require_between(self.plies or 0, 0, 10_000, "plies")
        _require_range(self.total, "total")
        is_king_each = self.against_lone_king == StrongerSide(pieces=(1, 1), kings=1)
        problem = "needs `against_lone_king = { pieces = [1, 1], kings = 1 }`"
        require(is_king_each or not self.unless_capture, "unless_capture", problem)
        if self.against_lone_king is None:
            for key in ("long_diagonal", "own_moves", "unless_winning"):
                require(not getattr(self, key), key, "needs `against_lone_king`")
        else:
            is_even = bool(self.plies) and (self.plies or 0) % 2 == 0
            require(is_even or not self.own_moves, "own_moves", "needs an even number of `plies`")
            problem = "cannot go with `against_lone_king`"
            require(self.each_side == EachSide(), "each_side", problem)
            require(self.total == (0, ANY_NUMBER), "total", problem)


@frozen(kw_only=True, eq=False)
class Book(RuleBook):
    """A draughts variant's rule book: its board, traits, results and draw rules."""

    RULE_TABLES: ClassVar[tuple[str, ...]] = ("rules", "draws")

    board: DraughtsBoard
    traits: Traits
    results: Results
    draws: Mapping[str, DrawRule] = NOTHING

    def check(self) -> None:
        counts = [rule for rule in self.draws if rule != "repetition"]
        for rule in counts:
            is_usual = self.traits.goal == "last-to-move" or not self.draws[rule].unless_winning
            require(is_usual, f"draws.{rule}.unless_winning", 'needs the goal "last-to-move"')
        require(len(counts) <= _MOST_COUNTS, "draws", f"may have at most {_MOST_COUNTS} counts")
        for place, rule in enumerate(counts):
            problem = f"must name a count above it ({', '.join(counts[:place]) or 'there is none'})"
            require(
                self.draws[rule].unless in (None, *counts[:place]), f"draws.{rule}.unless", problem
            )

    def switches(self) -> dict[str, Switch]:
        traits = self.traits
        return super().switches() | {
            "capture-required": Switch(
                not traits.capture_required, "traits.capture_required = false"
            ),
            "capture-incomplete": Switch(traits.may_stop_short, "traits.may_stop_short = true"),
            "capture-majority": Switch(not traits.precedence, "traits.precedence = []"),
            "king-move-limit": Switch(not traits.king_move_limit, "traits.king_move_limit = 0"),
        }

    @property
    def type_number(self) -> int:
        """The variant's number in PDN's GameType tag, or that of international draughts if none."""
        return 20 if self.game_type is None else self.game_type

    @property
    def is_variant(self) -> bool:
        return not self.traits.lone_black_man

    @property
    def has_draws(self) -> bool:
        return bool(self.draws)

    @property
    def capture_sign(self) -> str:
        return self.board.capture_sign

    @property
    def opener(self) -> str:
        return self.results.first

    def renames_squares(self, other: RuleBook) -> bool:
        return isinstance(other, Book) and other.board != self.board


def _require_range(limits: tuple[int, int], key: str) -> None:
    is_range = 0 <= limits[0] <= limits[1] <= ANY_NUMBER
    require(is_range, key, "must be the fewest and then the most, as in [4, 5]")
