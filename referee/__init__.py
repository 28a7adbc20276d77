"""Rules on game transcripts. The names below are the public API; all else is internal."""

from referee.api import check, check_text
from referee.model.errors import RefereeError
from referee.model.verdict import Finding, Outcome, Proof, Verdict
from referee.version import VERSION as __version__  # noqa: N811

__all__ = [
    "Finding",
    "Outcome",
    "Proof",
    "RefereeError",
    "Verdict",
    "__version__",
    "check",
    "check_text",
]
