"""Explains to the user why a text with no tags cannot be read as moves."""

from referee.model.errors import Unreadable
from referee.model.messages import Message
from referee.model.patterns import pattern
from referee.notation.files.decoding import HTML, HTML_ELEMENT
from referee.notation.pdn.lexicon import SIGNED_MOVE

_EVENT = pattern(
    rf"(?:\d+[.)] *|[-*•] )?([^\W\d_]+(?:[ '-][^\W\d_]+)?) *:? +(?!{SIGNED_MOVE.pattern})[1-9]\b"
)
_MOST_NAMES = 8


def diagnose_text(text: str) -> Unreadable | None:
    """Returns an error if the text is part of a web page or a move list, and otherwise None."""
    element = HTML_ELEMENT.search(text)
    if element is not None:
        return Unreadable("syntax", HTML, element.start())
    return diagnose_move_list(text)


def diagnose_move_list(text: str) -> Unreadable | None:
    """Returns the error for a text whose lines look like a move list's. Otherwise None."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    movers = [event[1] for event in map(_EVENT.match, lines) if event]
    spellings = {name.casefold(): name for name in reversed(movers)}
    names = list(dict.fromkeys(spellings[name.casefold()] for name in movers))
    if not 2 <= len(names) <= _MOST_NAMES or 2 * len(movers) < len(lines):
        return None
    message = Message(
        "this looks like a move list with no tags. Just above its first move, add one line "
        "that names its game, as {game} does, and the line {players}",
        game='[Game "goose"]',
        players=f'[Players "{", ".join(names)}"]',
    )
    return Unreadable("syntax", message, 0)
