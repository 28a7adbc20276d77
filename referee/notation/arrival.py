"""Whether a game is all there, in a text that is still arriving. Its whole lines end at `stop`."""

import re

from referee.notation.boundaries import game_end
from referee.notation.json_syntax import Sibling, extent
from referee.notation.scanning import result_end, skip_space_backward

_LAST_WORD = re.compile(r"\S{1,9}$")


def pdn_has_arrived(text: str, start: int, stop: int) -> bool:
    """A whole line of the next game has come, or the last line ends with a result."""
    if game_end(text, start, stop) < stop:
        return True
    end = skip_space_backward(text, start, stop)
    word = _LAST_WORD.search(text, max(start, end - 10), end)
    is_in_comment = text.rfind("{", start, end) > text.rfind("}", start, end)
    is_in_variation = text.count("(", start, end) > text.count(")", start, end)
    if word is None or is_in_comment or is_in_variation:
        return False
    is_last = not text[stop:].strip() or text[stop:].lstrip().startswith("[")
    return is_last and result_end(text, word.start(), end) == end


def json_has_arrived(text: str, start: int, stop: int) -> bool:
    """The object is closed or, if it is broken, the next one has begun."""
    if text[start] in ",[]}":
        return True
    is_whole = text[start] == "{" and extent(text, start, stop).is_whole
    return is_whole or Sibling(text, start).find(text, start + 1, stop) >= 0
