"""A move given as text, read for a game of any kind."""

from typing import Any

from referee.games.listed import ListGame
from referee.games.protocol import AnyGame
from referee.model.errors import Unreadable
from referee.notation.lexicon import parse_move
from referee.notation.movelist import read_entry


def event_of(game: AnyGame, text: str) -> Any:
    if isinstance(game, ListGame):
        entry = read_entry(text, game.roster)
        if entry is None:
            raise Unreadable("syntax", game.roster.stranger(text))
        return game.read(entry)
    written = parse_move(text)
    if written is None:
        raise Unreadable("syntax", f"cannot read {text[:40]!r} as a move")
    return written
