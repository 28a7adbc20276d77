"""The recorded result, held against the board."""

from referee.games.protocol import Objection, Replay
from referee.notation.results import SAYS_NOTHING, meaning, plain_result
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook

_EXPLAINS_NOTHING = frozenset({"", "?", "-", "normal", "unterminated"})
_OTHER = {"white": "black", "black": "white"}
_DRAW_WORDS = ("draw", "tie", "deadlock", "1/2-1/2", "1-1")


def recorded_winner(transcript: Transcript, replay: Replay) -> str | None:
    """The winner by the record, or `draw` or `both lose`; None if it says nothing we know."""
    result = transcript.recorded_result()
    if result is None or result in SAYS_NOTHING:
        return None
    book = replay.game.book
    if book.is_move_list:
        from referee.games.listed import ListGame

        assert isinstance(replay.game, ListGame)
        player = replay.game.roster.find(result.rstrip("."))
        if player is not None:
            return replay.game.players[player]
        return "draw" if result.lower() in _DRAW_WORDS else None
    first: str = book.spec["results"]["first"]
    said = meaning(result)
    return first if said == "first" else _OTHER[first] if said == "second" else said or None


def result_token(book: RuleBook, winner: str | None) -> str:
    """How this game records a win by `winner`, or a draw."""
    if book.is_move_list:
        return winner or "*"
    results = book.spec["results"]
    if winner is None:
        return str(results["draw"])
    return str(results["win"] if winner == results["first"] else results["win"][::-1])


def explains_result(termination: str) -> bool:
    return termination.lower() not in _EXPLAINS_NOTHING


def mismatch(transcript: Transcript, replay: Replay) -> Objection | None:
    end = replay.end
    if end is None or end.kind != "win" or replay.plies == 0 or replay.fault is not None:
        return None
    recorded = recorded_winner(transcript, replay)
    if recorded is None or recorded == end.winner:
        return None
    severity = "violation"
    result = transcript.recorded_result()
    message = f"the board shows a win for {end.winner} ({end.detail}), but the result is {result}"
    termination = transcript.tags.get("Termination", "").strip()
    if explains_result(termination):
        severity, message = "warning", f"{message}; Termination says {termination!r}"
    elif not replay.game.book.spec.get("results", {}).get("order_is_certain", True):
        severity, message = "warning", f"{message}; files disagree on whose score comes first"
    return _about_result(transcript, severity, "result-mismatch", message)


def result_objections(transcript: Transcript, replay: Replay) -> list[Objection]:
    objections = []
    tagged, ending = plain_result(transcript.tags.get("Result", "")), transcript.terminator()
    if tagged not in SAYS_NOTHING and tagged != ending:
        if recorded_winner(transcript, replay) is None:
            what = "names none of the players" if replay.game.book.is_move_list else "is no score"
            message = f"the result {tagged[:40]!r} {what}, so it is not checked"
            objections.append(_about_result(transcript, "warning", "notation", message))
        elif ending not in SAYS_NOTHING and meaning(ending) != meaning(tagged):
            message = f"the Result tag says {tagged}, but the moves end with {ending}"
            objections.append(_about_result(transcript, "warning", "result-conflict", message))
    wrong = mismatch(transcript, replay)
    if wrong is not None:
        objections.append(wrong)
    return objections


def _about_result(transcript: Transcript, severity: str, rule: str, message: str) -> Objection:
    if transcript.tags.get("Result", "").strip() in SAYS_NOTHING and transcript.parsed is not None:
        return Objection(severity, rule, message, offset=transcript.parsed.terminator_offset)
    return Objection(severity, rule, message, tag="Result")
