"""Rules on game transcripts. The names below are the public API; all else is internal."""

from referee.api import check, check_text
from referee.disputes import adjudicate, compare, repair
from referee.model.comparison import Comparison
from referee.model.errors import AmbiguousMove, IllegalMove, RefereeError, UnreadableMove
from referee.model.kinds import GameSource, OutcomeKind, ProofResult, Severity, Status
from referee.model.repairs import Repairs
from referee.model.ruling import Ruling
from referee.model.verdict import Finding, Outcome, Proof, Verdict
from referee.play.game import Game
from referee.version import VERSION as __version__  # noqa: N811

__all__ = [
    "AmbiguousMove",
    "Comparison",
    "Finding",
    "Game",
    "GameSource",
    "IllegalMove",
    "Outcome",
    "OutcomeKind",
    "Proof",
    "ProofResult",
    "RefereeError",
    "Repairs",
    "Ruling",
    "Severity",
    "Status",
    "UnreadableMove",
    "Verdict",
    "__version__",
    "adjudicate",
    "check",
    "check_text",
    "compare",
    "repair",
]
