"""Decides which result stands, and checks the recorded result against the board."""

from typing import Final, NamedTuple

from referee.games.plies import Objection, Replay
from referee.games.protocol import Ending
from referee.games.scoring import BOTH_LOSE, DRAW
from referee.judging.findings import describe_player, name_of
from referee.model.kinds import Basis, OutcomeKind, Severity
from referee.model.messages import Message, Words
from referee.model.names import name_key
from referee.notation.results import SAYS_NOTHING, plain_result
from referee.notation.transcript import Transcript

_EXPLAINS_NOTHING: Final = frozenset({"", "?", "-", "normal", "unterminated"})
_NO_RULING: Final = frozenset({"", "?", "-", "none"})
_SAYS_FOUL: Final = frozenset({"rules infraction", "illegal move"})


class Result(NamedTuple):
    """A game's result, and what it rests on.

    `winner` is a player, `draw` or `both lose`. With no result, `winner` and `token` are None.
    """

    token: str | None
    winner: str | None
    basis: Basis


NO_RESULT: Final = Result(None, None, Basis.NONE)


def standing_result(
    transcript: Transcript,
    replay: Replay,
    decided: Result | None = None,
    claimed: Result | None = None,
    is_settled: bool = True,
) -> Result:
    """Returns the result that should stand, whichever command asks.

    An arbiter's decision comes first, then the board, then a claim, and last the record. `decided`
    is the arbiter's own result, and `claimed` comes from an upheld claim or a forfeit. `is_settled`
    is false while an irregular move waits for a decision.
    """
    decided = decided or ruled_result(transcript, replay)
    if decided is not None:
        return decided
    end = deciding_end(replay) if is_settled else None
    if end is None and (claimed is not None or not is_settled):
        return claimed or NO_RESULT
    recorded, winner = transcript.recorded_result(), recorded_winner(transcript, replay)
    if end is None:
        is_usable = winner is not None and not is_conflicting(transcript, replay)
        return Result(recorded, winner, Basis.RECORD) if is_usable else NO_RESULT
    if winner == (end.winner or DRAW):
        return Result(recorded, winner, Basis.BOARD)
    if recorded_result_prevails(replay, end, winner):
        return Result(recorded, winner, Basis.RECORD)
    if end.kind is OutcomeKind.DEADLOCK:
        return NO_RESULT
    return Result(replay.rules.scoring.token(end.winner), end.winner or DRAW, Basis.BOARD)


def ruling_in_tag(transcript: Transcript) -> str:
    """Returns what the Ruling tag says: who ruled on the game, when and why. Empty if nothing."""
    ruling = transcript.tags.get("Ruling", "").strip()
    return "" if ruling.lower() in _NO_RULING else ruling


def ruled_result(transcript: Transcript, replay: Replay) -> Result | None:
    """Returns the Result tag as an arbiter's decision, if the game has a Ruling tag.

    A `*` is a decision only where the board has a result. Elsewhere the game is just unfinished.
    """
    if "Ruling" not in transcript.tags or not ruling_in_tag(transcript):
        return None
    token = plain_result(transcript.tags.get("Result", ""))
    if token == "*" and deciding_end(replay) is not None:
        return Result(None, None, Basis.ARBITER)
    winner = _winner_in(token, transcript, replay)
    return None if winner is None else Result(token, winner, Basis.ARBITER)


def recorded_forfeit(transcript: Transcript, replay: Replay) -> Result | None:
    """Returns the offender's loss, if the record stops at its foul and says that it lost by it."""
    foul = replay.fault
    if foul is None or foul.ply is None or termination_of(transcript).lower() not in _SAYS_FOUL:
        return None
    is_last_move = replay.reached + foul.ply.width == len(replay.moves)
    if not is_last_move or foul.rule == "game-over" or is_conflicting(transcript, replay):
        return None
    winner = recorded_winner(transcript, replay)
    if [winner] != [player for player in replay.rules.players if player != foul.ply.player]:
        return None
    return Result(replay.rules.scoring.token(winner), winner, Basis.FORFEIT)


def deciding_end(replay: Replay) -> Ending | None:
    """Returns the win or automatic draw at the last ply, or None. No moves decide nothing."""
    end = replay.end
    if end is None or replay.plies == 0 or replay.end_ply != replay.plies:
        return None
    return end if end.kind is not OutcomeKind.DRAW or _is_automatic(replay, end) else None


def passed_draw(replay: Replay) -> Ending | None:
    """Returns an automatic draw that play went on past, or None."""
    draw = replay.rules.first_draw(replay.final)
    is_passed = draw is not None and draw.ply != replay.plies and _is_automatic(replay, draw)
    return draw if is_passed else None


def open_question(transcript: Transcript, replay: Replay) -> Words | None:
    """Returns a message if the game stops where a search cannot tell a draw from a win."""
    end = replay.end if replay.fault is None else None
    if end is None or not end.is_open or end.ply != replay.plies:
        return None
    if recorded_winner(transcript, replay) == DRAW or ruled_result(transcript, replay):
        return None
    return Message(
        "it is open whether the game is drawn ({rule}: {detail}), so the result is left as it is",
        rule=end.rule,
        detail=end.detail,
    )


def recorded_result_prevails(replay: Replay, end: Ending, recorded: str | None) -> bool:
    """Returns whether the recorded result stands in spite of a win on the board."""
    if end.kind is not OutcomeKind.WIN:
        return False
    return recorded == BOTH_LOSE or (recorded == DRAW and passed_draw(replay) is not None)


def recorded_winner(transcript: Transcript, replay: Replay) -> str | None:
    """Returns the recorded winner, `draw` or `both lose`, or None if no result is understood."""
    return _winner_in(transcript.recorded_result() or "", transcript, replay)


def is_conflicting(transcript: Transcript, replay: Replay) -> bool:
    """Returns whether the `Result` tag and the result after the moves disagree."""
    ending = transcript.terminator()
    if ending in SAYS_NOTHING or ending == transcript.tags.get("Result", ending):
        return False
    tagged = _winner_in(plain_result(transcript.tags["Result"]), transcript, replay)
    return tagged is not None and tagged != _winner_in(ending, transcript, replay)


def termination_of(transcript: Transcript) -> str:
    """Returns the `Termination` tag if it says that the game did not end on the board, else ""."""
    termination = transcript.tags.get("Termination", "").strip()
    return "" if termination.lower() in _EXPLAINS_NOTHING else termination


def result_mismatch(transcript: Transcript, replay: Replay) -> Objection | None:
    """Returns an objection if the moves decide the game otherwise than is recorded."""
    is_open_to_check = replay.fault is None and ruled_result(transcript, replay) is None
    end = deciding_end(replay) if is_open_to_check else None
    recorded = None if end is None else recorded_winner(transcript, replay)
    if end is None or recorded is None or recorded == (end.winner or DRAW):
        return None
    result = transcript.recorded_result()
    if end.winner is None:
        message = Message(
            "nobody wins on the board ({rule}: {detail}), but the result is {result}",
            rule=end.rule,
            detail=end.detail,
            result=result,
        )
        return _object_to_result(transcript, Severity.WARNING, "result-mismatch", message)
    message = Message(
        "the board shows a win for {winner} ({detail}), but the result is {result}",
        winner=describe_player(end.winner, transcript.tags, replay.rules.book),
        detail=end.detail,
        result=result,
    )
    doubt = _excuse_mismatch(transcript, replay, end, recorded)
    if doubt is None:
        return _object_to_result(transcript, Severity.VIOLATION, "result-mismatch", message)
    message = Message("{reason}; {doubt}", reason=message, doubt=doubt)
    return _object_to_result(transcript, Severity.WARNING, "result-mismatch", message)


def result_objections(transcript: Transcript, replay: Replay) -> list[Objection]:
    """Returns the objections to a result that is unclear, or contradicts itself or the board."""
    objections = []
    tagged, ending = plain_result(transcript.tags.get("Result", "")), transcript.terminator()
    if tagged not in SAYS_NOTHING and tagged != ending:
        if recorded_winner(transcript, replay) is None:
            message = replay.rules.scoring.not_understood(tagged[:40])
            objections.append(_object_to_result(transcript, Severity.WARNING, "notation", message))
        elif is_conflicting(transcript, replay):
            message = Message(
                "the Result tag says {tagged}, but the moves end with {ending}",
                tagged=tagged,
                ending=ending,
            )
            objections.append(
                _object_to_result(transcript, Severity.WARNING, "result-conflict", message)
            )
    ruled = ruled_result(transcript, replay)
    if ruled is not None and replay.fault is None:
        objections.append(_note_ruling(transcript, replay, ruled))
    wrong = result_mismatch(transcript, replay)
    if wrong is not None:
        objections.append(wrong)
    question = open_question(transcript, replay)
    if question is not None:
        objections.append(_object_to_result(transcript, Severity.WARNING, "open-ending", question))
    return objections


def _note_ruling(transcript: Transcript, replay: Replay, ruled: Result) -> Objection:
    """Returns the note that the result is the Ruling tag's, with the board's if that differs."""
    message = Message(
        "the result {result} rests on the Ruling tag, which says {ruling!r}",
        result=ruled.token or "*",
        ruling=ruling_in_tag(transcript)[:300],
    )
    end = deciding_end(replay)
    if end is not None and ruled.winner != (end.winner or DRAW):
        message = Message(
            "{reason}; the board gives {result} ({detail})",
            reason=message,
            result=replay.rules.scoring.token(end.winner),
            detail=end.detail,
        )
    return Objection(Severity.NOTE, "result-ruled", message, tag="Ruling")


def _excuse_mismatch(
    transcript: Transcript, replay: Replay, end: Ending, recorded: str
) -> Words | None:
    """Returns a possible innocent reason why the recorded result contradicts a win, or None."""
    if recorded == BOTH_LOSE:
        return Message("an arbiter may declare a game lost for both")
    if recorded_result_prevails(replay, end, recorded):
        return Message("the game was drawn before that")
    if termination := termination_of(transcript):
        return Message("Termination says {tag!r}", tag=termination)
    if not replay.rules.scoring.order_is_certain:
        return Message("files disagree on whose score comes first")
    return None


def _is_automatic(replay: Replay, draw: Ending) -> bool:
    return not draw.needs_claim and replay.rules.book.is_confirmed(draw.rule)


def _winner_in(result: str, transcript: Transcript, replay: Replay) -> str | None:
    """Returns who won by this result, which is a score or the name of one of the two players."""
    if result in SAYS_NOTHING:
        return None
    rules, tags = replay.rules, transcript.tags
    winner = rules.scoring.winner(result, tags.get("ResultFormat", ""))
    if winner is not None or not name_key(result):
        return winner
    named = [p for p in rules.players if name_key(name_of(p, tags, rules.book)) == name_key(result)]
    return named[0] if len(named) == 1 else None


def _object_to_result(
    transcript: Transcript, severity: Severity, rule: str, message: Words
) -> Objection:
    if transcript.tags.get("Result", "").strip() in SAYS_NOTHING and transcript.parsed is not None:
        return Objection(severity, rule, message, offset=transcript.parsed.terminator_offset)
    return Objection(severity, rule, message, tag="Result")
