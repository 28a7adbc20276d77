"""What the referee says of one game. The field names are the JSON keys."""

from collections.abc import Mapping
from typing import Any

from attrs import asdict, frozen

STATUSES = ("legal", "illegal", "unreadable", "undecided")
UNDECIDED_RULES = frozenset(
    {"illegible-move", "internal-error", "proof-disagrees", "solver-timeout", "unconfirmed-rule"}
)


@frozen(kw_only=True)
class Proof:
    """Z3's own answer: `confirmed`, `timeout` or `disagrees`."""

    result: str
    core: tuple[str, ...] = ()
    witness: str | None = None


@frozen(kw_only=True)
class Finding:
    """A `violation`, an `error` that kept the game from being judged, a `warning` or a `note`."""

    severity: str
    rule: str
    ply: int | None = None
    line: int | None = None
    column: int | None = None
    player: str | None = None
    move: str | None = None
    message: str
    source: str | None = None
    position: str | None = None
    legal: tuple[str, ...] = ()
    legal_under: tuple[str, ...] = ()
    proof: Proof | None = None
    conflicting_lines: tuple[int, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return asdict(self, value_serializer=_as_json)


@frozen(kw_only=True)
class Outcome:
    """What the rules make of the moves: a `win`, a `draw` or a `deadlock`."""

    kind: str
    winner: str | None
    ply: int
    rule: str
    needs_claim: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "winner": self.winner,
            "ply": self.ply,
            "rule": self.rule,
            "needs_claim": self.needs_claim,
        }


@frozen(kw_only=True)
class Verdict:
    """One game, judged."""

    file: str
    index: int
    line: int
    game: str | None
    game_source: str | None
    candidates: tuple[str, ...]
    options: Mapping[str, str]
    version: str
    status: str
    plies: int
    tags: Mapping[str, str]
    recorded_result: str | None
    outcome: Outcome | None
    findings: tuple[Finding, ...]
    proved_plies: int | None = None
    forced_colours: Mapping[str, str] | None = None

    def to_dict(self) -> dict[str, Any]:
        """The verdict as `--format jsonl` prints it."""
        colours = self.forced_colours
        return {
            "file": self.file,
            "index": self.index,
            "line": self.line,
            "game": self.game,
            "game_source": self.game_source,
            "candidates": list(self.candidates),
            "options": dict(self.options),
            "version": self.version,
            "status": self.status,
            "plies": self.plies,
            "tags": dict(self.tags),
            "recorded_result": self.recorded_result,
            "outcome": None if self.outcome is None else self.outcome.to_dict(),
            "findings": [finding.to_dict() for finding in self.findings],
            "proved_plies": self.proved_plies,
            "forced_colours": None if colours is None else dict(colours),
        }


def status_of(findings: tuple[Finding, ...]) -> str:
    status = "legal"
    for finding in findings:
        if finding.severity == "violation":
            return "illegal"
        if finding.severity == "error" and status != "unreadable":
            status = "undecided" if finding.rule in UNDECIDED_RULES else "unreadable"
    return status


def _as_json(_owner: object, _field: object, value: object) -> object:
    return list(value) if isinstance(value, tuple) else value
