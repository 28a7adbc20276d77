"""What the referee says of one game. The field names are the JSON keys."""

from collections.abc import Mapping

from attrs import field, frozen
from attrs.converters import optional

from referee.model.json_values import JsonValue
from referee.model.kinds import GameSource, OutcomeKind, ProofResult, Scope, Severity, Status
from referee.model.messages import Words, shown
from referee.model.numbering import Numbering


@frozen(kw_only=True)
class Proof(JsonValue):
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


@frozen(kw_only=True)
class Finding(JsonValue):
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

    JSON_KEYS = """
        severity, rule, ply, line, column, player, move, shown_message as message, source,
        position, legal,
        legal_under, proof, conflicting_lines
    """

    @property
    def shown_message(self) -> str:
        """The message in the reader's language."""
        return shown(self.words or self.message)


@frozen(kw_only=True)
class Outcome(JsonValue):
    """What the rules make of the moves: a `win`, a `draw` or a `deadlock`."""

    kind: OutcomeKind = field(converter=OutcomeKind)
    winner: str | None
    ply: int
    rule: str
    needs_claim: bool = False


@frozen(kw_only=True)
class Verdict(JsonValue):
    """The public result of judging one game: its status, its findings and its outcome."""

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
