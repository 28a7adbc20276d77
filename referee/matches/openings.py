"""The starts from which a match's games are played."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from referee.games.protocol import AnyRules
from referee.judging.choice import choose_game
from referee.judging.settings import Settings
from referee.judging.submissions import Submission, iter_submissions
from referee.matches.hub import has_king_count
from referee.model.errors import RefereeError, Unreadable
from referee.notation.files.sources import Inputs
from referee.play.game import Game, restore_game
from referee.play.texts import PlayedMoves, extract_moves

_FEN = re.compile(r"\s*[WB]\s*:\s*[WB]", re.IGNORECASE)


class Opening(NamedTuple):
    """The position and moves from which a game starts. `fen` is None for the usual start."""

    fen: str | None = None
    moves: Sequence[str] = ()

    def start(self, rules: AnyRules) -> Game:
        """Returns the game before the opening's moves."""
        return restore_game(
            PlayedMoves(rules.book, {} if self.fen is None else {"FEN": self.fen}, ()), None
        )


def read_openings(inputs: Inputs, rules: AnyRules, settings: Settings) -> list[Opening]:
    """Reads an opening from each game of the input, or from each line of a list of FENs.

    `settings` name the game. Raises `RefereeError`, with the place, for one that cannot be played
    on from.
    """
    openings = []
    for game in iter_submissions(inputs, settings):
        for line, fen in _list_fen_lines(game) or [(game.record.line, None)]:
            try:
                opening = _read_opening(game, rules) if fen is None else Opening(fen)
                openings.append(_check_opening(opening, rules))
            except (RefereeError, Unreadable) as error:
                raise RefereeError(
                    f"{game.file}:{line}: this opening cannot be played: {error}"
                ) from None
    if not openings:
        raise RefereeError(f"{inputs.name} holds no opening")
    return openings


def _list_fen_lines(game: Submission) -> Sequence[tuple[int, str | None]]:
    """Returns a record's numbered lines if it begins with a bare FEN, and otherwise []."""
    record = game.record
    if record.failure is not None or not _FEN.match(record.text):
        return []
    return [each for each in enumerate(record.text.splitlines(), record.line) if each[1].strip()]


def _read_opening(game: Submission, rules: AnyRules) -> Opening:
    judgement = game.judged()
    tagged = choose_game(judgement.transcript.tags, Settings())
    if tagged is not None and tagged.book.id != rules.book.id and rules.book.spec.is_shipped:
        raise RefereeError(f"it is a game of {tagged.book.id}, and the match is {rules.book.id}")
    played = extract_moves(judgement)
    if played.tags.get("GameType") != rules.tags().get("GameType"):
        raise RefereeError("its squares are not numbered in the usual way")
    return Opening(played.tags.get("FEN"), played.moves)


def _check_opening(opening: Opening, rules: AnyRules) -> Opening:
    """Returns the opening as `Game` spells it. Raises `RefereeError` if engines cannot play it."""
    game = opening.start(rules)
    if has_king_count(game):
        raise RefereeError(
            "Hub cannot tell an engine of a king's count; start earlier, and give the king's moves"
        )
    fen = None if opening.fen is None else game.position
    for move in opening.moves:
        game.push(move)
    if game.outcome(claim_draw=True) is not None or not game.legal_moves:
        raise RefereeError("the game is already over")
    return Opening(fen, game.moves)
