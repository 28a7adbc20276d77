"""Results in the formats that PDN's ResultFormat tag names. Each of their own scores is a draw."""

import re

from referee.notation.lexicon import DASHES
from referee.notation.results import meaning

_PLUS_DRAWS = ("1+-1-", "1--1+")
_DELFTS_DRAWS = ("11/2-1/2", "1/2-11/2")
_GOES_SCORE = re.compile(r"-?([01]\.\d{1,3})-([01]\.\d{1,3})")


def meaning_in(result: str, result_format: str) -> str:
    """As `meaning`. A plus draw can be nothing else, and so needs no tag."""
    usual = meaning(result)
    if usual:
        return usual
    compact = re.sub(f"[{DASHES}]", "-", "".join(result.split())).replace("½", "1/2")
    name = result_format.strip().lower()
    if compact in _PLUS_DRAWS or (name == "delfts" and compact in _DELFTS_DRAWS):
        return "draw"
    shares = _GOES_SCORE.fullmatch(compact.replace(",", ".")) if name == "goes" else None
    return "draw" if shares and round(float(shares[1]) + float(shares[2]), 3) == 2 else ""
