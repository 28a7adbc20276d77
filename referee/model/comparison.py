"""What `compare` finds. The keys of `to_dict` are those of `--format jsonl`."""

from typing import Any

from attrs import frozen

from referee.model.messages import Words, shown
from referee.model.verdict import Verdict


@frozen(kw_only=True)
class Difference:
    """What sheets `a` and `b` have at one ply: None for nothing. `ply` is None for the result.

    `legal` names the sheets whose reading is part of some legal game, and `taken` the one that
    the merged game follows.
    """

    ply: int | None
    place: Words
    a: str | None
    b: str | None
    legal: tuple[str, ...] = ()
    taken: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "ply": self.ply,
            "place": shown(self.place),
            "a": self.a,
            "b": self.b,
            "legal": list(self.legal),
            "taken": self.taken,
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

    def to_dict(self) -> dict[str, Any]:
        return {
            "a": self.a.to_dict(),
            "b": self.b.to_dict(),
            "differences": [difference.to_dict() for difference in self.differences],
            "merged": None if self.merged is None else list(self.merged),
            "unique": self.unique,
            "failure": None if self.failure is None else shown(self.failure),
            "exhaustive": self.is_exhaustive,
        }
