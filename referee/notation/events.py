"""The words of a move list's events, in English and in French, as patterns for folded text."""

from typing import Final

PASS: Final = r"(?:pass|passes|passe(?: son tour)?)"
LOSES_TURN: Final = rf"(?:{PASS}|(?:loses|misses|skips) (?:a )?turn|(?:perd|saute) (?:son|un) tour)"
ENTER: Final = r"(?:enter|enters|entre|sort(?: un (?:cheval|dada))?)"
CHALLENGE: Final = r"(?:challenge|challenges|d[ée]fie?|conteste)"
RIGHT: Final = r"(?:right|juste|vrai|(?:a|à|avec) raison)"
WRONG: Final = r"(?:wrong|faux|[aà] tort)"
SHOWS: Final = r"(?:shows|montre)"
STAKE: Final = r"(?:stake|stakes|mise)"
RAISE: Final = r"(?:raise|raises|relance)(?: to| [aà])?"
FOLD: Final = r"(?:fold|folds|se retire|se couche|abandonne)"
CALL: Final = r"(?:call|calls|suit|voit|accepte)"
TIE: Final = r"(?:tie|[ée]galit[ée])"
LOSER: Final = r"(?:loser|perdante?)"
