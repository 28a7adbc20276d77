"""What `repair` finds. The keys of `to_dict` are those of `--format jsonl`."""

from typing import Any

from attrs import asdict, frozen

from referee.model.verdict import Verdict


@frozen(kw_only=True)
class Edit:
    """`ply` counts in the repaired game; it is None for the result. `was` or `now` may be None."""

    ply: int | None
    was: str | None
    now: str | None


@frozen(kw_only=True)
class Repair:
    """`text` is the repaired game, with each edit noted in a comment."""

    edits: tuple[Edit, ...]
    slips: tuple[str, ...]
    text: str

    def to_dict(self) -> dict[str, Any]:
        return {"edits": [asdict(edit) for edit in self.edits], "slips": list(self.slips)}


@frozen(kw_only=True)
class Repairs:
    """The likeliest `repairs` first. `unique` is None where the search cannot tell."""

    verdict: Verdict
    repairs: tuple[Repair, ...] = ()
    repair_count: int = 0
    unique: bool | None = None
    timed_out: bool = False

    def to_dict(self) -> dict[str, Any]:
        return self.verdict.to_dict() | {
            "repairs": [repair.to_dict() for repair in self.repairs],
            "repair_count": self.repair_count,
            "unique": self.unique,
            "timed_out": self.timed_out,
        }
