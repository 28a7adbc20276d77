"""Makes a `Pairing`, which is what a tournament needs to know of one judged game."""

import re
from collections.abc import Mapping

from referee.games.plies import Replay
from referee.games.scoring import DRAW
from referee.judging.findings import name_of
from referee.judging.identity import identity_of, result_key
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
from referee.model.names import fold_accents, is_bye
from referee.model.people import player_in
from referee.notation.results import (
    SAYS_NOTHING,
    is_forfeit,
    is_graded,
    plain_result,
    read_score,
    winner_by_score,
    winner_in_format,
)
from referee.notation.sites import is_lidraughts, is_playstrategy
from referee.rules.book import Results, date_of
from referee.rulings.adjudication import apply_remedies
from referee.rulings.in_force import InForce
from referee.rulings.wording import explain_result
from referee.tournaments.event import AppliedRuling, MeetingKind, Pairing
from referee.tournaments.regulations import Fared, Points

# Words in a Termination tag. A loss on time is not among them, although sites call it a forfeit.
_NOT_PLAYED = re.compile(
    r"(?<!time )forfeit(?! on time)|forfait|default|walk.?over|no.?show|unplayed|not played|absen"
    r"|abandoned|reglementair|niet opgekomen|kampflos|неявк"
)
# The Event of a game on lidraughts that is from an arena, or from no tournament.
_NO_SWISS = re.compile(r"(?i)\barena\b|^(?:rated|casual)\b.* game$")


def pairing_of(judgement: Judgement, in_force: InForce | None = None) -> Pairing:
    """Returns the game's pairing, with the rulings that are `in_force` on it."""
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
    result, last, change = _settle_result(judgement, in_force)
    recorded = transcript.recorded_result()
    is_unread = _is_unread(judgement, result, in_force)
    if is_unread and judgement.status is Status.LEGAL and len(seats) == 2:
        result = _read_graded_result(recorded or "", seats)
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
        board=tags.get("Board", "").strip(),
        players=players,
        ids=tuple(player_in(tags, seat, None).id for seat in seats),
        teams=tuple(" ".join(tags.get(f"{seat.title()}Team", "").split()) for seat in seats),
        kind=_classify_meeting(judgement, players, result),
        status=judgement.status,
        fault=explain_why_not_legal(judgement),
        recorded=recorded,
        result=result.token,
        fared=_decide_how_each_fared(result, seats),
        written_score=_written_score(judgement, result),
        unread_result=recorded if is_unread and result.token is None else None,
        change=change,
        question=None if last is None or is_ruled else open_question(transcript, last),
        rulings=() if in_force is None else _list_applied_rulings(in_force),
        ruling_conflict=None if in_force is None else in_force.conflict_words,
        identity=identity_of(judgement),
        agreed_after=None if results is None else _count_moves_before_draw(judgement, result, last),
        min_draw_moves=0 if results is None or _is_from_a_site(tags) else results.min_draw_moves,
        usual_points=Points(2, 1, 0) if is_two_points else Points(1, 0.5, 0),
        may_lack_byes=_may_be_from_a_swiss(tags),
    )


def explain_why_not_legal(judgement: Judgement) -> Words | None:
    """Returns the words that say why the game is not legal, or None if it is legal."""
    if judgement.status is Status.LEGAL:
        return None
    fault = next(finding for finding in judgement.findings() if finding.severity.is_fault)
    return fault.words or Citation(fault.message)


def _settle_result(
    judgement: Judgement, in_force: InForce | None
) -> tuple[Result, Replay | None, Words | None]:
    """Returns the result that stands, the replay that it ends, and why it differs if it does."""
    transcript, replay = judgement.transcript, judgement.replay
    if replay is None:
        if in_force is None:
            return NO_RESULT, None, None
        adjudication = apply_remedies(judgement, in_force)
        is_same = result_key(adjudication.result.token) == result_key(transcript.recorded_result())
        return adjudication.result, None, None if is_same else explain_result(adjudication)
    recorded, result = recorded_winner(transcript, replay), standing_result(transcript, replay)
    if in_force is None and judgement.status is Status.LEGAL and result.winner == recorded:
        return result, replay, None
    adjudication = apply_remedies(judgement, in_force)
    change = explain_result(adjudication) if adjudication.result.winner != recorded else None
    return adjudication.result, adjudication.last or replay, change


def _is_unread(judgement: Judgement, result: Result, in_force: InForce | None) -> bool:
    """Returns whether the recorded result is not understood, and no other takes its place."""
    transcript, replay = judgement.transcript, judgement.replay
    if replay is None or result.token is not None or (in_force and in_force.deciding):
        return False
    says_something = (transcript.recorded_result() or "") not in SAYS_NOTHING
    return says_something and recorded_winner(transcript, replay) is None


def _read_graded_result(recorded: str, seats: tuple[str, ...]) -> Result:
    """Takes a score such as `1½-½` as it stands, where no `ResultFormat` says that it is a draw."""
    if not is_graded(recorded):
        return NO_RESULT
    first, second = read_score(recorded)
    return Result(recorded, DRAW if first == second else seats[first < second], Basis.RECORD)


def _written_score(judgement: Judgement, result: Result) -> str:
    """Returns the result as the record or the arbiter wrote it, or "" if the rules gave it."""
    tags, token = judgement.transcript.tags, result.token or ""
    if result.basis is Basis.ARBITER:
        return token
    if token != judgement.transcript.recorded_result():
        return ""
    # `export` rewrites `6-4` as a plain win, and keeps it as OriginalResult.
    original = "" if "Ruling" in tags else tags.get("OriginalResult", "")
    if winner_in_format(plain_result(original), "") == winner_by_score(token) != "":
        return original
    return tags["Result"] if is_forfeit(tags.get("Result", "")) else token


def _is_from_a_site(tags: Mapping[str, str]) -> bool:
    """Returns whether the game was played online. Lidraughts' JSON has a status, but no site."""
    return is_lidraughts(tags) or is_playstrategy(tags) or {"GameId", "Status"} <= tags.keys()


def _may_be_from_a_swiss(tags: Mapping[str, str]) -> bool:
    """Returns whether the game is from lidraughts, and nothing rules out a Swiss tournament."""
    is_other_event = _NO_SWISS.search(tags.get("Event", "")) is not None
    return _is_from_a_site(tags) and not is_playstrategy(tags) and not is_other_event


def _decide_how_each_fared(result: Result, seats: tuple[str, ...]) -> tuple[Fared, ...]:
    # The arbiter's score for a game that cannot be read names no winner, only first or second.
    by_score = {"first": seats[0], "second": seats[-1]}.get(winner_by_score(result.token or ""))
    winner = result.winner or by_score
    if winner is None:
        return ()
    if winner == DRAW:
        return (Fared.DREW,) * len(seats)
    return tuple(Fared.WON if seat == winner else Fared.LOST for seat in seats)


def _classify_meeting(
    judgement: Judgement, players: tuple[str, ...], result: Result
) -> MeetingKind:
    """Returns whether the game was played, forfeited or a bye."""
    tags, replay = judgement.transcript.tags, judgement.replay
    has_no_moves = replay is not None and not len(replay.moves)
    if any(map(is_bye, players)):
        return MeetingKind.BYE
    # `export` rewrites `+/-` as a score, and keeps it as OriginalResult.
    written = (result.token or "", tags.get("Result", ""), tags.get("OriginalResult", ""))
    is_unplayed = has_no_moves and _NOT_PLAYED.search(fold_accents(tags.get("Termination", "")))
    is_forfeited = is_unplayed or any(map(is_forfeit, written))
    return MeetingKind.FORFEIT if is_forfeited and result.winner != DRAW else MeetingKind.PLAYED


def _list_applied_rulings(in_force: InForce) -> tuple[AppliedRuling, ...]:
    """Returns the rulings in force, with the deciding one last."""
    return tuple(
        AppliedRuling(r.id, r.fingerprint, r.ruled, r.sequence, r.arbiter, r in in_force.moved)
        for r in sorted(in_force.rulings, key=lambda ruling: ruling is in_force.deciding)
    )


def _count_moves_before_draw(
    judgement: Judgement, result: Result, last: Replay | None
) -> int | None:
    """Returns how many moves each side made before an agreed draw.

    Returns None for any other ending, or if the game's length is not known.
    """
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
