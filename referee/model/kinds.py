"""The enums. Each member compares, prints and serialises as its string."""

from enum import StrEnum


class Kind(StrEnum):
    """The base of the enums. A member's `repr` is that of its string."""

    def __repr__(self) -> str:
        return repr(self.value)


class Status(Kind):
    """The verdict on a game, in one word."""

    LEGAL = "legal"
    ILLEGAL = "illegal"
    UNREADABLE = "unreadable"
    UNDECIDED = "undecided"


class Severity(Kind):
    """How serious a finding is.

    A violation makes a game illegal. An error says why it could not be judged.
    """

    VIOLATION = "violation"
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"

    @property
    def is_fault(self) -> bool:
        return self in (Severity.VIOLATION, Severity.ERROR)


class OutcomeKind(Kind):
    WIN = "win"
    DRAW = "draw"
    DEADLOCK = "deadlock"


class ProofResult(Kind):
    CONFIRMED = "confirmed"
    TIMEOUT = "timeout"
    DISAGREES = "disagrees"


class Scope(Kind):
    """How far back a proof reaches."""

    MOVE = "move"
    GAME = "game"
    ALONE = "alone"


class GameSource(Kind):
    """How the rule book was chosen."""

    OPTION = "option"
    TAG = "tag"
    DETECTED = "detected"


class Prove(Kind):
    """Which moves are put to Z3."""

    VIOLATIONS = "violations"
    ALL = "all"
    NONE = "none"


class Form(Kind):
    """How a game's transcripts are written."""

    PDN = "PDN"
    MOVE_LIST = "move list"

    @property
    def position_tag(self) -> str:
        return "FEN" if self is Form.PDN else "Position"


class Fate(Kind):
    """What becomes of an irregular move."""

    STANDS = "stands"
    OPEN = "open"
    IMPOSSIBLE = "impossible"
    TOO_LATE = "too-late"
    UNKNOWN = "unknown"
    TAKEN_BACK = "taken-back"
    DOUBTFUL = "doubtful"
    PUT_RIGHT = "put-right"
    FORFEITS = "forfeits"


class Basis(Kind):
    """What a result rests on."""

    ARBITER = "arbiter"
    BOARD = "board"
    FORFEIT = "forfeit"
    CLAIM = "claim"
    RECORD = "record"
    NONE = "none"


class ClaimKind(Kind):
    DRAW = "draw"
    TIME = "time"


class ClaimResult(Kind):
    UPHELD = "upheld"
    REFUSED = "refused"
    UNDECIDED = "undecided"


class RulingState(Kind):
    """What has become of a logged ruling. One with `NO_EFFECT` settles nothing."""

    IN_FORCE = "in-force"
    REPLACED = "replaced"
    WITHDRAWN = "withdrawn"
    NO_EFFECT = "no-effect"
    UNMATCHED = "unmatched"


class OpponentsChoice(Kind):
    """What the opponent wants done with an irregular move."""

    STANDS = "stands"
    CORRECTED = "corrected"


class SetUpKind(Kind):
    """How a set-up in mid-game relates to the position before it."""

    SAME = "same"
    LEGAL_MOVE = "legal-move"
    ILLEGAL_MOVE = "illegal-move"
    TAKEN_BACK = "taken-back"
    TURN = "turn"
    OTHER = "other"
