"""What a tournament needs to know of one judged game."""

from attrs import evolve

from referee.games.plies import Replay
from referee.games.scoring import DRAW
from referee.judging.findings import name_of
from referee.judging.identity import identity_of
from referee.judging.judge import replay_with_history
from referee.judging.judgement import Judgement
from referee.judging.results import recorded_winner, standing_result
from referee.model.kinds import Basis, Form, Status
from referee.rules.book import Results
from referee.rulings.adjudication import adjudication_of
from referee.rulings.request import RulingRequest
from referee.rulings.wording import result_reason
from referee.tournaments.event import Pairing


def pairing_of(judgement: Judgement, request: RulingRequest | None = None) -> Pairing:
    """The game's pairing. `request` is a claim or a decision that has been made in it."""
    transcript, replay = judgement.transcript, judgement.replay
    tags, book = transcript.tags, judgement.book
    results: Results | None = getattr(book, "results", None)
    seats: tuple[str, ...] = ("white", "black")
    if results is not None and results.first == "black":
        seats = ("black", "white")
    if replay is not None and replay.rules.book.FORM is not Form.PDN:
        seats = replay.rules.players
    is_nameless = replay is None and book is not None and book.FORM is not Form.PDN
    names = ["" if is_nameless else name_of(seat, tags, book) or "" for seat in seats]
    pairing = Pairing(
        file=judgement.file,
        index=judgement.record.index,
        event=tags.get("Event", "").strip(),
        round=tags.get("Round", "").strip(),
        players=tuple(" ".join(name.split()) or "?" for name in names),
        status=judgement.status,
        recorded=transcript.recorded_result(),
        identity=identity_of(judgement),
    )
    return (
        pairing
        if replay is None
        else _with_result(pairing, judgement, replay, seats, results, request)
    )


def _with_result(
    pairing: Pairing,
    judgement: Judgement,
    replay: Replay,
    seats: tuple[str, ...],
    results: Results | None,
    request: RulingRequest | None,
) -> Pairing:
    transcript, rules = judgement.transcript, replay.rules
    recorded = recorded_winner(transcript, replay)
    result, last, change = standing_result(transcript, replay), replay, None
    if request or judgement.status is not Status.LEGAL or result.winner != recorded:
        adjudication = adjudication_of(
            judgement._replace(replay=replay_with_history(judgement)), request
        )
        result, last = adjudication.result, adjudication.last or replay
        change = result_reason(adjudication) if result.winner != recorded else None
    win = 2 if results is not None and results.win == "2-0" else 1
    draw = 1 if win == 2 else 0.5
    points = tuple(
        draw if result.winner == DRAW else win if result.winner == seat else 0 for seat in seats
    )
    numbering, agreed_after = judgement.numbering(), None
    is_agreed = result.winner == DRAW and result.basis is Basis.RECORD and last.end is None
    if is_agreed and results is not None and last.plies:
        # A fragment that is numbered from 1 does not say how long the game was.
        is_fragment = numbering.move_number(1) == 1 and rules.placement(
            replay.start
        ) != rules.placement(rules.start())
        agreed_after = None if is_fragment else numbering.move_number(last.plies + 1) - 1
    return evolve(
        pairing,
        result=result.token,
        points=() if result.winner is None else points,
        change=change,
        agreed_after=agreed_after,
        min_draw_moves=0 if results is None else results.min_draw_moves,
    )
