"""Holds a verdict against the guesses that it rests on.

To read leniently is to guess. A game is illegal only if its foul remains however each guess is
made. It is legal only if no text that was passed over may be a move that matters.
"""

from collections.abc import Callable, Iterable

from referee.games.plies import Guess, Objection, Replay
from referee.judging.misnamed import with_colours_shown
from referee.judging.results import standing_result
from referee.judging.settings import Settings
from referee.model.kinds import Form, Severity
from referee.model.messages import Message
from referee.notation.transcript import Transcript

# A reading may outlast a real foul by a ply, by chance.
_PLIES_BY_CHANCE = 1


def weigh_guesses(
    transcript: Transcript,
    replay: Replay,
    replayed: Callable[[Transcript], Replay | None],
    settings: Settings,
) -> tuple[Transcript, Replay, list[Objection]]:
    """Returns the reading and the replay that stand, and the findings on their guesses.

    `replayed` replays another reading of the same record, or gives None if it cannot.
    """
    if transcript.turns:
        transcript = with_colours_shown(transcript, replay)
    foul, seconds = replay.fault, settings.proof_seconds
    if foul is None:
        return transcript, replay, _doubt_legal_game(transcript, replay, seconds)
    guesses: Iterable[Guess] = [guess for guess in replay.guesses if not _always_warns(guess)]
    warnings = [guess.doubt for guess in replay.guesses if _always_warns(guess)]
    if foul.severity is not Severity.VIOLATION or foul.ply is None:
        return transcript, replay, warnings
    if transcript.form is Form.PDN:
        # Most runs meet no foul, and start sooner without this import.
        from referee.judging.misreadings import find_reading_guesses

        guesses = [*find_reading_guesses(transcript, replay, replayed), *guesses]
    for guess in guesses:
        rivals = [] if guess.rivals is None else [r for r in guess.rivals() if _outlasts(r, replay)]
        if guess.note is not None and len(rivals) == 1:
            reading = guess.reading or transcript
            reading, rival, doubts = weigh_guesses(reading, rivals[0], replayed, settings)
            return reading, rival, [guess.note, *doubts]
        if guess.rivals is None or rivals:
            if guess.doubt.severity is Severity.ERROR:
                return transcript, replay._replace(fault=_replace_foul(foul, guess.doubt)), warnings
            warnings.append(guess.doubt)
    return transcript, replay, warnings


def _always_warns(guess: Guess) -> bool:
    """Returns whether the guess is a warning with no rivals, which stands beside any verdict."""
    return guess.rivals is None and guess.doubt.severity is Severity.WARNING


def _outlasts(rival: Replay, replay: Replay) -> bool:
    """Returns whether the rival gets past the foul at which the replay stopped."""
    if rival.fault is None:
        return True
    by_chance = _PLIES_BY_CHANCE if rival.fault.severity is Severity.VIOLATION else 0
    return rival.plies > replay.plies + by_chance


def _replace_foul(foul: Objection, doubt: Objection) -> Objection:
    """Returns the doubt as the error that takes the foul's place, and quotes the foul."""
    assert foul.ply is not None
    message = Message(
        "as read, {move} is a foul ({reason}), but {doubt}",
        move=foul.ply.text,
        reason=foul.message,
        doubt=doubt.message,
    )
    offset = foul.ply.offset if doubt.offset < 0 else doubt.offset
    return doubt._replace(message=message, offset=offset, ply_number=foul.ply.number)


def _doubt_legal_game(transcript: Transcript, replay: Replay, seconds: float) -> list[Objection]:
    """Returns the doubts about who won, and an error if a move may not have been read."""
    doubts = [
        guess.doubt
        for guess in replay.guesses
        if _always_warns(guess) or _decides_winner(transcript, replay, guess)
    ]
    if transcript.may_have_unread_moves() or replay.plies == 0:
        # Most runs pass nothing over, and start sooner without these patterns.
        from referee.judging.passed_over import find_unread_move

        unread = find_unread_move(transcript, replay, seconds)
        doubts += [] if unread is None else [unread]
    return doubts


def _decides_winner(transcript: Transcript, replay: Replay, guess: Guess) -> bool:
    """Returns whether another guess gives a legal game with another winner."""
    winner = standing_result(transcript, replay).winner
    if guess.rivals is None or winner not in replay.rules.players:
        return False
    winners = {standing_result(transcript, r).winner for r in guess.rivals() if r.fault is None}
    return any(player != winner and player in winners for player in replay.rules.players)
