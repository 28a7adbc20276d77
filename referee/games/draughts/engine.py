"""The ways to read a transcript as a game of draughts."""

from referee.games.account import Objection
from referee.games.draughts.book import Book
from referee.games.draughts.moves import DraughtsMoves, uncrowned_men
from referee.games.draughts.spelling import names
from referee.games.draughts.ways import ways
from referee.games.sequence import Setup
from referee.model.kinds import Severity
from referee.model.messages import Message
from referee.notation.transcript import Transcript


def setups(book: Book, transcript: Transcript) -> list[Setup]:
    line, fen = transcript.movetext().main, transcript.setup()
    game_type = transcript.tags.get("GameType", "")
    found = []
    is_algebraic, is_given = transcript.is_algebraic(), transcript.is_game_given
    for game, remarks, swaps in ways(book, game_type, is_algebraic, fen is not None, is_given):
        moves = DraughtsMoves(game, line, fen is not None, swaps)
        start = moves.start_at(fen, 0)
        if fen is not None:
            remarks = uncrowned_men(game, start, -1) + remarks
        elif game.openings.has_lone_man:
            note = Message(
                "there is no FEN, so Black's man starts on {square}",
                square=names(game.naming, start.black),
            )
            remarks = (Objection(Severity.NOTE, "set-up", note), *remarks)
        found.append(Setup(game, start, moves, remarks))
    return found
