"""What `repair` and `compare` find. The keys of `to_dict` are those of `--format jsonl`."""

from typing import Any

from attrs import field, frozen

from referee.model.messages import Words, shown
from referee.model.verdict import Verdict


@frozen(kw_only=True)
class Edit:
    """One changed move, or the changed result if `ply` is None.

    `ply` counts in the repaired game. `was` is None for an added move, and `now` for a removed one.
    """

    ply: int | None
    was: str | None
    now: str | None
    place: Words = field(eq=False)

    def to_dict(self) -> dict[str, Any]:
        return {"ply": self.ply, "was": self.was, "now": self.now}


@frozen(kw_only=True)
class Repair:
    """One way to make the game legal. `text` is the repaired game, with each edit in a comment."""

    edits: tuple[Edit, ...]
    slip_words: tuple[Words, ...] = field(eq=False)
    slips: tuple[str, ...] = field(init=False)
    text: str

    @slips.default
    def _in_english(self) -> tuple[str, ...]:
        return tuple(map(str, self.slip_words))

    def to_dict(self) -> dict[str, Any]:
        slips = [shown(words) for words in self.slip_words]
        return {"edits": [edit.to_dict() for edit in self.edits], "slips": slips}


@frozen(kw_only=True)
class Repairs:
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

    @property
    def certain_repair(self) -> Repair | None:
        """The repair that may be applied unasked: the only correction of a move that fits.

        It is None if there may be others, if the move may have been played, and for a result.
        """
        return self.repairs[0] if self.unique else None

    def to_dict(self) -> dict[str, Any]:
        return self.verdict.to_dict() | {
            "repairs": [repair.to_dict() for repair in self.repairs],
            "repair_count": self.repair_count,
            "unique": self.unique,
            "timed_out": self.timed_out,
            "fitting_plies": self.fitting_plies,
            "may_have_been_played": self.may_have_been_played,
        }


@frozen(kw_only=True)
class Difference:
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

    def to_dict(self) -> dict[str, Any]:
        return {
            "ply": self.ply,
            "place": shown(self.place),
            "a": self.a,
            "b": self.b,
            "legal": list(self.legal),
            "taken": self.taken,
            "plies": self.plies,
        }


@frozen(kw_only=True)
class Comparison:
    """`a` and `b` are the verdicts on each sheet alone.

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

    def to_dict(self) -> dict[str, Any]:
        return {
            "a": self.a.to_dict(),
            "b": self.b.to_dict(),
            "differences": [difference.to_dict() for difference in self.differences],
            "merged": None if self.merged is None else list(self.merged),
            "unique": self.unique,
            "failure": None if self.failure is None else shown(self.failure),
            "exhaustive": self.is_exhaustive,
            "warnings": [shown(warning) for warning in self.warnings],
        }
