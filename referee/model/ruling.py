"""A ruling and its parts, as `adjudicate` returns them. The field names are the JSON keys."""

from typing import Any, NamedTuple, NotRequired, TypedDict

from attrs import field, frozen
from attrs.converters import optional

from referee.model.json_values import JsonValue
from referee.model.kinds import Basis, ClaimResult, Fate, OpponentsChoice, RulingState
from referee.model.messages import Words
from referee.model.verdict import Finding, Proof, Verdict

# A ruling's number in the log. In the desk's scratch log, it is a reference such as `1f3a-2`.
RulingId = int | str


class Withdrawal(NamedTuple):
    """When a ruling was taken back, why, and by whom."""

    time: str
    reason: str | None
    arbiter: str | None


@frozen(kw_only=True)
class LogEntry(JsonValue):
    """A ruling's place in the log, and what has become of it. See docs/reference/verdicts.md."""

    id: RulingId
    fingerprint: str
    ruled: str
    state: RulingState
    replaces: tuple[RulingId, ...]
    replaced_by: RulingId | None
    conflicts_with: tuple[RulingId, ...]
    withdrawn: str | None
    withdrawn_by: str | None
    withdrawal_reason: str | None
    in_force: tuple[RulingId, ...]


class SheetRow(NamedTuple):
    """One line of the printed ruling. With no `label`, it continues the line above."""

    label: Words | None
    text: Words | str


@frozen(kw_only=True)
class Irregularity(JsonValue):
    """An irregular move, and what the rules make of it."""

    finding: Finding
    fate: Fate = field(converter=Fate)
    decision: str

    JSON_KEYS = "*finding, stands, fate, decision"

    @property
    def stands(self) -> bool:
        return self.fate is Fate.STANDS


class OwnBook(TypedDict):
    """The file and fingerprint of a user's own rule book."""

    file: str
    fingerprint: str


class CitedRemedy(TypedDict):
    """What the rules say follows from a foul, and where."""

    statement: str
    source: str


class ExplainedSetUp(TypedDict):
    """A set-up in mid-game, and what it stands for."""

    ply: int
    kind: str
    move: str | None
    rule: str | None
    words: str


class ClaimCount(TypedDict):
    """How near the position of a claim is to one draw rule."""

    rule: str
    met: bool
    value: int
    needed: int
    lacking: int
    plies: list[int]
    winning_line: list[str]
    words: str
    source: str | None
    confirmed: bool


class ClaimDetails(TypedDict):
    """Who claimed what, and the answer's grounds. Only a claim on time says whose flag fell."""

    kind: str
    by: str | None
    ply: int
    move: str | None
    reason: str
    rules: list[ClaimCount]
    fallen: NotRequired[str | None]
    fell_at: NotRequired[int | None]


class OtherEdition(TypedDict):
    """What the ruling would be under another edition of the rules."""

    option: str
    result: str | None
    claim: str | None


@frozen(kw_only=True)
class Ruling(JsonValue):
    """The full ruling on one game. docs/reference/verdicts.md explains each field."""

    verdict: Verdict
    transcript_sha256: str
    version: str
    rule_book: OwnBook | None = None
    remedy: CitedRemedy | None
    irregularities: tuple[Irregularity, ...]
    set_ups: tuple[ExplainedSetUp, ...]
    plies: int
    result: str | None
    result_basis: Basis = field(converter=Basis)
    result_reason: str
    winner: str | None
    winner_name: str | None
    claim: ClaimResult | None = field(converter=optional(ClaimResult))
    claim_details: ClaimDetails | None
    claim_proof: Proof | None
    choice: OpponentsChoice | None = field(converter=optional(OpponentsChoice))
    arbiter: str | None
    other_editions: tuple[OtherEdition, ...]
    logged: LogEntry | None = None
    # Internal: the ruling for people, before it is worded in their language.
    sheet: tuple[SheetRow, ...] = field(default=(), eq=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Returns the verdict with its `ruling`, as `adjudicate --format jsonl` prints it."""
        ruling = super().to_dict()
        verdict: dict[str, Any] = ruling.pop("verdict")
        return verdict | {"ruling": ruling}
