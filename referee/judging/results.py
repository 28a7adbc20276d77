"""The recorded result, held against the board."""

from referee.games.account import Objection, Replay
from referee.model.kinds import OutcomeKind, Severity
from referee.model.messages import Message, Words, player_name
from referee.notation.results import SAYS_NOTHING, meaning, plain_result
from referee.notation.transcript import Transcript

_EXPLAINS_NOTHING = frozenset({"", "?", "-", "normal", "unterminated"})


def recorded_winner(transcript: Transcript, replay: Replay) -> str | None:
    """The winner by the record, or `draw` or `both lose`; None if it says nothing we know."""
    result = transcript.recorded_result()
    return None if result is None or result in SAYS_NOTHING else replay.rules.scoring.winner(result)


def explains_result(termination: str) -> bool:
    return termination.lower() not in _EXPLAINS_NOTHING


def mismatch(transcript: Transcript, replay: Replay) -> Objection | None:
    end = replay.end
    if (
        end is None
        or end.kind is not OutcomeKind.WIN
        or replay.plies == 0
        or replay.fault is not None
    ):
        return None
    recorded = recorded_winner(transcript, replay)
    if recorded is None or recorded == end.winner:
        return None
    severity = Severity.VIOLATION
    message = Message(
        "the board shows a win for {winner} ({detail}), but the result is {result}",
        winner=player_name(end.winner or ""),
        detail=end.detail,
        result=transcript.recorded_result(),
    )
    termination = transcript.tags.get("Termination", "").strip()
    if explains_result(termination):
        severity = Severity.WARNING
        message = Message("{reason}; Termination says {tag!r}", reason=message, tag=termination)
    elif not replay.rules.scoring.order_is_certain:
        severity = Severity.WARNING
        message = Message("{reason}; files disagree on whose score comes first", reason=message)
    return _about_result(transcript, severity, "result-mismatch", message)


def result_objections(transcript: Transcript, replay: Replay) -> list[Objection]:
    objections = []
    tagged, ending = plain_result(transcript.tags.get("Result", "")), transcript.terminator()
    if tagged not in SAYS_NOTHING and tagged != ending:
        if recorded_winner(transcript, replay) is None:
            message = replay.rules.scoring.not_understood(tagged[:40])
            objections.append(_about_result(transcript, Severity.WARNING, "notation", message))
        elif ending not in SAYS_NOTHING and meaning(ending) != meaning(tagged):
            message = Message(
                "the Result tag says {tagged}, but the moves end with {ending}",
                tagged=tagged,
                ending=ending,
            )
            objections.append(
                _about_result(transcript, Severity.WARNING, "result-conflict", message)
            )
    wrong = mismatch(transcript, replay)
    if wrong is not None:
        objections.append(wrong)
    return objections


def _about_result(
    transcript: Transcript, severity: Severity, rule: str, message: Words
) -> Objection:
    if transcript.tags.get("Result", "").strip() in SAYS_NOTHING and transcript.parsed is not None:
        return Objection(severity, rule, message, offset=transcript.parsed.terminator_offset)
    return Objection(severity, rule, message, tag="Result")
