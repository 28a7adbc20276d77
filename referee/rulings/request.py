"""What is put to the referee beside the transcript: a claim, a choice, the arbiter's decision."""

from attrs import field, frozen
from attrs.converters import optional

from referee.model.errors import RefereeError
from referee.model.kinds import ClaimKind, OpponentsChoice
from referee.model.messages import Message, or_list


def _read_claim(value: str) -> ClaimKind:
    if value not in list(ClaimKind):
        raise RefereeError(f"a claim is {or_list(ClaimKind)}, not {value!r}")
    return ClaimKind(value)


def _read_choice(value: str) -> OpponentsChoice:
    if value not in list(OpponentsChoice):
        raise RefereeError(f"the choice is {or_list(OpponentsChoice)}, not {value!r}")
    return OpponentsChoice(value)


def _strip_text(value: str | None) -> str | None:
    return (value or "").strip() or None


@frozen(kw_only=True)
class RulingRequest:
    """A claim, a choice or a decision. Raises `RefereeError` if the fields do not go together.

    A claim is made when `ply` plies have been played, or `after` a move such as `14, White`. `move`
    is announced with it, and `by` is the claimant. `cautioned` says that the offender has already
    been cautioned for an illegal move that the record does not show.
    """

    claim: ClaimKind | None = field(default=None, converter=optional(_read_claim))
    ply: int | None = None
    after: str | None = field(default=None, converter=_strip_text)
    move: str | None = field(default=None, converter=_strip_text)
    by: str | None = field(default=None, converter=_strip_text)
    choice: OpponentsChoice | None = field(default=None, converter=optional(_read_choice))
    cautioned: bool = False
    result: str | None = field(default=None, converter=_strip_text)
    reason: str | None = field(default=None, converter=_strip_text)
    arbiter: str | None = field(default=None, converter=_strip_text)

    @property
    def bears_on_result(self) -> bool:
        """Whether the request has a claim, a choice, a caution or a decision."""
        return self.cautioned or (self.claim, self.choice, self.result) != (None, None, None)

    def __attrs_post_init__(self) -> None:
        if self.claim is None and (self.ply, self.after, self.by) != (None, None, None):
            raise RefereeError("a ply, a move number or a claimant goes with a claim")
        if self.move is not None and self.claim is not ClaimKind.DRAW:
            raise RefereeError("an announced move goes with the claim of a draw")
        if self.ply is not None and self.after is not None:
            raise RefereeError("give the place of a claim as a ply or as a move, not as both")
        if (self.result is None) != (self.reason is None):
            raise RefereeError(Message("the arbiter's own result and its reason go together"))
