"""Rules on game transcripts. The names below are the public API; all else is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

from referee.model.errors import AmbiguousMove, IllegalMove, RefereeError, UnreadableMove
from referee.model.kinds import GameSource, OutcomeKind, ProofResult, Severity, Status
from referee.model.verdict import Finding, Outcome, Proof, Verdict
from referee.version import VERSION as __version__  # noqa: N811

if TYPE_CHECKING:
    from referee.model.diff import Diff
    from referee.model.match import Match, MatchGame
    from referee.model.repairs import Comparison, Repairs
    from referee.model.ruling import Ruling
    from referee.model.solution import Solution
    from referee.operations.adjudicate import adjudicate, withdraw
    from referee.operations.check import check, check_text
    from referee.operations.compare import compare
    from referee.operations.diff import diff
    from referee.operations.export.run import export
    from referee.operations.export.summary import Export
    from referee.operations.match import match
    from referee.operations.repair import repair
    from referee.operations.solve import solve
    from referee.operations.tournament import tournament
    from referee.play.game import Game, Preview
    from referee.tournaments.event import Event, Standing

__all__ = [
    "AmbiguousMove",
    "Comparison",
    "Diff",
    "Event",
    "Export",
    "Finding",
    "Game",
    "GameSource",
    "IllegalMove",
    "Match",
    "MatchGame",
    "Outcome",
    "OutcomeKind",
    "Preview",
    "Proof",
    "ProofResult",
    "RefereeError",
    "Repairs",
    "Ruling",
    "Severity",
    "Solution",
    "Standing",
    "Status",
    "UnreadableMove",
    "Verdict",
    "__version__",
    "adjudicate",
    "check",
    "check_text",
    "compare",
    "diff",
    "export",
    "match",
    "repair",
    "solve",
    "tournament",
    "withdraw",
]

# These load when they are first used, so that no command waits for another's code.
_HOMES = {
    "Comparison": "model.repairs",
    "Diff": "model.diff",
    "Event": "tournaments.event",
    "Export": "operations.export.summary",
    "Game": "play.game",
    "Match": "model.match",
    "MatchGame": "model.match",
    "Preview": "play.game",
    "Repairs": "model.repairs",
    "Ruling": "model.ruling",
    "Solution": "model.solution",
    "Standing": "tournaments.event",
    "adjudicate": "operations.adjudicate",
    "check": "operations.check",
    "check_text": "operations.check",
    "compare": "operations.compare",
    "diff": "operations.diff",
    "export": "operations.export.run",
    "match": "operations.match",
    "repair": "operations.repair",
    "solve": "operations.solve",
    "tournament": "operations.tournament",
    "withdraw": "operations.adjudicate",
}


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


# Hidden from type checkers, which would otherwise accept any name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'referee' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"referee.{_HOMES[name]}"), name)
        return globals()[name]
