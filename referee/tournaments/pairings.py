"""What a tournament needs to know of one judged game."""

import re

from referee.games.plies import Replay
from referee.games.scoring import DRAW
from referee.judging.findings import name_of
from referee.judging.identity import identity_of, result_key
from referee.judging.judge import replay_with_history
from referee.judging.judgement import Judgement
from referee.judging.results import (
    NO_RESULT,
    Result,
    open_question,
    recorded_winner,
    standing_result,
)
from referee.model.dates import read_date
from referee.model.kinds import Basis, Form, Status
from referee.model.messages import Citation, Words
from referee.model.names import is_bye, unaccented
from referee.notation.results import is_forfeit, meaning
from referee.rules.book import Results, date_of
from referee.rulings.adjudication import adjudication_of
from referee.rulings.in_force import InForce
from referee.rulings.wording import result_reason
from referee.tournaments.event import AppliedRuling, MeetingKind, Pairing
from referee.tournaments.regulations import Fared, Points

# Words in a Termination tag. A loss on time is not among them, although sites call it a forfeit.
_NOT_PLAYED = re.compile(
    r"(?<!time )forfeit(?! on time)|forfait|default|walk.?over|no.?show|unplayed|not played|absen"
    r"|abandoned|reglementair|niet opgekomen|kampflos|неявк"
)


def pairing_of(judgement: Judgement, in_force: InForce | None = None) -> Pairing:
    """The game's pairing, with the rulings that are `in_force` on it."""
    transcript, replay, book = judgement.transcript, judgement.replay, judgement.book
    results: Results | None = getattr(book, "results", None)
    seats: tuple[str, ...] = ("white", "black")
    if results is not None and results.first == "black":
        seats = ("black", "white")
    if replay is not None and replay.rules.book.FORM is not Form.PDN:
        seats = replay.rules.players
    tags = transcript.tags
    is_nameless = replay is None and book is not None and book.FORM is not Form.PDN
    names = ["" if is_nameless else name_of(seat, tags, book) or "" for seat in seats]
    players = tuple(" ".join(name.split()) or "?" for name in names)
    result, last, change = _result_that_stands(judgement, in_force)
    is_ruled = in_force is not None and in_force.deciding is not None
    is_two_points = results is not None and results.win == "2-0"
    if book is None:
        is_two_points = result.token in ("2-0", "1-1", "0-2")
    return Pairing(
        file=judgement.file,
        index=judgement.record.index,
        event=tags.get("Event", "").strip(),
        round=tags.get("Round", "").strip(),
        date=read_date(date_of(tags)),
        players=players,
        kind=_kind(judgement, players, result),
        status=judgement.status,
        fault=fault_of(judgement),
        recorded=transcript.recorded_result(),
        result=result.token,
        fared=_fared(result, seats),
        change=change,
        question=None if last is None or is_ruled else open_question(transcript, last),
        ruling=None if in_force is None else _applied(in_force),
        identity=identity_of(judgement),
        agreed_after=None if results is None else _agreed_after(judgement, result, last),
        min_draw_moves=0 if results is None else results.min_draw_moves,
        usual_points=Points(2, 1, 0) if is_two_points else Points(1, 0.5, 0),
    )


def fault_of(judgement: Judgement) -> Words | None:
    """Why the game is not legal. None if it is."""
    if judgement.status is Status.LEGAL:
        return None
    fault = next(finding for finding in judgement.findings() if finding.severity.is_fault)
    return fault.words or Citation(fault.message)


def _result_that_stands(
    judgement: Judgement, in_force: InForce | None
) -> tuple[Result, Replay | None, Words | None]:
    """The result, the replay that it ends, and the reason if it is not the recorded one."""
    transcript, replay = judgement.transcript, judgement.replay
    if replay is None:
        if in_force is None:
            return NO_RESULT, None, None
        adjudication = adjudication_of(judgement, in_force=in_force)
        is_same = result_key(adjudication.result.token) == result_key(transcript.recorded_result())
        return adjudication.result, None, None if is_same else result_reason(adjudication)
    recorded, result = recorded_winner(transcript, replay), standing_result(transcript, replay)
    if in_force is None and judgement.status is Status.LEGAL and result.winner == recorded:
        return result, replay, None
    with_history = judgement._replace(replay=replay_with_history(judgement))
    adjudication = adjudication_of(with_history, in_force=in_force)
    change = result_reason(adjudication) if adjudication.result.winner != recorded else None
    return adjudication.result, adjudication.last or replay, change


def _fared(result: Result, seats: tuple[str, ...]) -> tuple[Fared, ...]:
    # The arbiter's score for a game that cannot be read names no winner, only first or second.
    by_score = {"first": seats[0], "second": seats[-1]}.get(meaning(result.token or ""))
    winner = result.winner or by_score
    if winner is None:
        return ()
    if winner == DRAW:
        return (Fared.DREW,) * len(seats)
    return tuple(Fared.WON if seat == winner else Fared.LOST for seat in seats)


def _kind(judgement: Judgement, players: tuple[str, ...], result: Result) -> MeetingKind:
    tags, replay = judgement.transcript.tags, judgement.replay
    has_no_moves = replay is not None and not len(replay.moves)
    if any(map(is_bye, players)):
        return MeetingKind.BYE
    # `export` rewrites `+/-` as a score, and keeps it as OriginalResult.
    written = (result.token or "", tags.get("Result", ""), tags.get("OriginalResult", ""))
    is_unplayed = has_no_moves and _NOT_PLAYED.search(unaccented(tags.get("Termination", "")))
    is_forfeited = is_unplayed or any(map(is_forfeit, written))
    return MeetingKind.FORFEIT if is_forfeited and result.winner != DRAW else MeetingKind.PLAYED


def _applied(in_force: InForce) -> AppliedRuling:
    ruling = in_force.deciding or in_force.rulings[-1]
    return AppliedRuling(ruling.id, ruling.ruled, ruling.arbiter, is_moved=bool(in_force.moved))


def _agreed_after(judgement: Judgement, result: Result, last: Replay | None) -> int | None:
    replay = judgement.replay
    if replay is None or last is None or not last.plies:
        return None
    if result.winner != DRAW or result.basis is not Basis.RECORD or last.end is not None:
        return None
    if judgement.transcript.tags.get("Termination", "").strip().casefold() == "adjudication":
        return None
    numbering, rules = judgement.numbering(), replay.rules
    is_set_up = rules.placement(replay.start) != rules.placement(rules.start())
    # A fragment that is numbered from 1 does not say how long the game was.
    if is_set_up and numbering.move_number(1) == 1:
        return None
    return numbering.move_number(last.plies + 1) - 1
