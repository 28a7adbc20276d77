"""What the referee says of one game. The field names are the JSON keys."""

from collections.abc import Mapping
from typing import Any

from attrs import asdict, field, frozen
from attrs.converters import optional
from attrs.filters import exclude

from referee.model.kinds import GameSource, Kind, OutcomeKind, ProofResult, Scope, Severity, Status
from referee.model.messages import Words, shown
from referee.model.numbering import Numbering


@frozen(kw_only=True)
class Proof:
    """Z3's own answer: `confirmed`, `timeout` or `disagrees`.

    With the scope `move`, the position came from the engine. With `game`, Z3 followed every ply
    from the start. With `alone`, Z3 is the only judge.
    """

    result: ProofResult = field(converter=ProofResult)
    core: tuple[str, ...] = ()
    witness: str | None = None
    scope: Scope = field(default=Scope.MOVE, converter=Scope)
    # Internal: the witness before it was worded, if it is more than a move.
    words: Words | None = field(default=None, eq=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self, filter=exclude("words"), value_serializer=_as_json)


@frozen(kw_only=True)
class Finding:
    """A `violation`, an `error` that kept the game from being judged, a `warning` or a `note`."""

    severity: Severity = field(converter=Severity)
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
    # Internal: the message before it was worded. A finding from the log has only the text.
    words: Words | None = field(default=None, eq=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        fields = asdict(self, filter=exclude("words"), value_serializer=_as_json)
        return fields | {"message": shown(self.words or self.message)}


@frozen(kw_only=True)
class Outcome:
    """What the rules make of the moves: a `win`, a `draw` or a `deadlock`."""

    kind: OutcomeKind = field(converter=OutcomeKind)
    winner: str | None
    ply: int
    rule: str
    needs_claim: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind.value,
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
    game_source: GameSource | None = field(converter=optional(GameSource))
    candidates: tuple[str, ...]
    options: Mapping[str, str]
    version: str
    status: Status = field(converter=Status)
    plies: int
    tags: Mapping[str, str]
    recorded_result: str | None
    outcome: Outcome | None
    findings: tuple[Finding, ...]
    proved_plies: int | None = None
    forced_colours: Mapping[str, str] | None = None
    position: str | None = None
    turn: str | None = None
    result: str | None = None
    # Internal: how the score sheet numbers the moves. A verdict from the log does not know.
    numbering: Numbering | None = field(default=None, eq=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The verdict as `--format jsonl` prints it."""
        colours = self.forced_colours
        return {
            "file": self.file,
            "index": self.index,
            "line": self.line,
            "game": self.game,
            "game_source": None if self.game_source is None else self.game_source.value,
            "candidates": list(self.candidates),
            "options": dict(self.options),
            "version": self.version,
            "status": self.status.value,
            "plies": self.plies,
            "tags": dict(self.tags),
            "recorded_result": self.recorded_result,
            "outcome": None if self.outcome is None else self.outcome.to_dict(),
            "findings": [finding.to_dict() for finding in self.findings],
            "proved_plies": self.proved_plies,
            "forced_colours": None if colours is None else dict(colours),
            "position": self.position,
            "turn": self.turn,
            "result": self.result,
        }


def _as_json(_owner: object, _field: object, value: object) -> object:
    if isinstance(value, Kind):
        return value.value
    return list(value) if isinstance(value, tuple) else value
