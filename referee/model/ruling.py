"""What `adjudicate` gives. The field names are the keys of `ruling` in the JSON."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from attrs import asdict, field, frozen
from attrs.converters import optional

from referee.model.kinds import Basis, ClaimResult, Fate, OpponentsChoice, RulingState
from referee.model.messages import Words
from referee.model.verdict import Finding, Proof, Verdict

# A ruling's number in the log. In the desk's scratch log, it is a reference such as `1f3a-2`.
RulingId = int | str


class Withdrawal(NamedTuple):
    time: str
    reason: str | None


@frozen(kw_only=True)
class LogEntry:
    """A ruling's place in the log, and what has become of it. docs/verdicts.md has each field."""

    id: RulingId
    ruled: str
    state: RulingState
    replaces: tuple[RulingId, ...]
    replaced_by: RulingId | None
    withdrawn: str | None
    withdrawal_reason: str | None
    in_force: tuple[RulingId, ...]

    def to_dict(self) -> dict[str, Any]:
        lists = {"replaces": list(self.replaces), "in_force": list(self.in_force)}
        return asdict(self) | lists | {"state": self.state.value}


class SheetRow(NamedTuple):
    """One line of the printed ruling. With no `label`, it continues the line above."""

    label: Words | None
    text: Words | str


@frozen(kw_only=True)
class Irregularity:
    """An irregular move, and what the rules make of it."""

    finding: Finding
    fate: Fate = field(converter=Fate)
    decision: str

    @property
    def stands(self) -> bool:
        return self.fate is Fate.STANDS

    def to_dict(self) -> dict[str, Any]:
        own = {"stands": self.stands, "fate": self.fate.value, "decision": self.decision}
        return self.finding.to_dict() | own


@frozen(kw_only=True)
class Ruling:
    """The full ruling on one game. docs/verdicts.md explains each field."""

    verdict: Verdict
    transcript_sha256: str
    version: str
    rule_book: Mapping[str, str] | None = None
    remedy: Mapping[str, str] | None
    irregularities: tuple[Irregularity, ...]
    set_ups: tuple[Mapping[str, Any], ...]
    plies: int
    result: str | None
    result_basis: Basis = field(converter=Basis)
    result_reason: str
    winner: str | None
    winner_name: str | None
    claim: ClaimResult | None = field(converter=optional(ClaimResult))
    claim_details: Mapping[str, Any] | None
    claim_proof: Proof | None
    choice: OpponentsChoice | None = field(converter=optional(OpponentsChoice))
    arbiter: str | None
    other_editions: tuple[Mapping[str, Any], ...]
    logged: LogEntry | None = None
    # Internal: the ruling for people, before it is worded in their language.
    sheet: tuple[SheetRow, ...] = field(default=(), eq=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The verdict with its `ruling`, as `adjudicate --format jsonl` prints it."""
        ruling = {
            "transcript_sha256": self.transcript_sha256,
            "version": self.version,
            "rule_book": self.rule_book,
            "remedy": self.remedy,
            "irregularities": [item.to_dict() for item in self.irregularities],
            "set_ups": list(self.set_ups),
            "plies": self.plies,
            "result": self.result,
            "result_basis": self.result_basis.value,
            "result_reason": self.result_reason,
            "winner": self.winner,
            "winner_name": self.winner_name,
            "claim": self.claim and self.claim.value,
            "claim_details": self.claim_details,
            "claim_proof": self.claim_proof and self.claim_proof.to_dict(),
            "choice": self.choice and self.choice.value,
            "arbiter": self.arbiter,
            "other_editions": list(self.other_editions),
            "logged": self.logged and self.logged.to_dict(),
        }
        return self.verdict.to_dict() | {"ruling": deepcopy(ruling)}
