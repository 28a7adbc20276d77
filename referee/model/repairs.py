"""What `repair` and `compare` find. The keys of `to_dict` are those of `--format jsonl`."""

from attrs import field, frozen

from referee.model.json_values import JsonValue
from referee.model.messages import Words
from referee.model.verdict import Verdict


@frozen(kw_only=True)
class Edit(JsonValue):
    """One changed move, or the changed result if `ply` is None.

    `ply` counts in the repaired game. `was` is None for an added move, and `now` for a removed one.
    """

    ply: int | None
    was: str | None
    now: str | None
    place: Words = field(eq=False)


@frozen(kw_only=True)
class Repair(JsonValue):
    """One way to make the game legal. `text` is the repaired game, with each edit in a comment."""

    edits: tuple[Edit, ...]
    slip_words: tuple[Words, ...] = field(eq=False)
    slips: tuple[str, ...] = field(init=False)
    text: str

    JSON_KEYS = "edits, slip_words as slips"

    @slips.default
    def _in_english(self) -> tuple[str, ...]:
        return tuple(map(str, self.slip_words))


@frozen(kw_only=True)
class Repairs(JsonValue):
    """The `repairs` of one game, likeliest first. `unique` is None if the search cannot tell.

    If the illegal move can be carried out and the later moves fit it, it `may_have_been_played`,
    and no repair is applied. `fitting_plies` counts those moves.
    """

    verdict: Verdict
    repairs: tuple[Repair, ...] = ()
    repair_count: int = 0
    unique: bool | None = None
    timed_out: bool = False
    fitting_plies: int = 0
    may_have_been_played: bool = False

    JSON_KEYS = """
        *verdict, repairs, repair_count, unique, timed_out, fitting_plies, may_have_been_played
    """

    @property
    def certain_repair(self) -> Repair | None:
        """The repair that may be applied unasked: the only correction of a move that fits.

        It is None if there may be others, if the move may have been played, and for a result.
        """
        return self.repairs[0] if self.unique else None


@frozen(kw_only=True)
class Difference(JsonValue):
    """What sheets `a` and `b` have at one ply: None for nothing. `ply` is None for the result.

    `legal` names the sheets whose move here is part of some legal game, and `taken` the one that
    the merged game follows.
    """

    ply: int | None
    place: Words
    a: str | None
    b: str | None
    legal: tuple[str, ...] = ()
    taken: str | None = None
    # More than 1 where a sheet stops early: how many plies the other has from here on.
    plies: int = 1


@frozen(kw_only=True)
class Comparison(JsonValue):
    """The result of comparing two score sheets. `a` and `b` are the verdicts on each alone.

    `merged` has the moves of the likeliest legal game, and `text` is its transcript. If there is
    none, `failure` says why. `unique` is true if the sheets give just one legal game.
    """

    a: Verdict
    b: Verdict
    differences: tuple[Difference, ...]
    merged: tuple[str, ...] | None = None
    text: str | None = None
    unique: bool = False
    failure: Words | None = None
    is_exhaustive: bool = True
    warnings: tuple[Words, ...] = ()
    # Internal: the two sheets lined up, with a row for each ply, whether they differ or not.
    rows: tuple[Difference, ...] = field(default=(), eq=False, repr=False)

    JSON_KEYS = "a, b, differences, merged, unique, failure, is_exhaustive as exhaustive, warnings"
