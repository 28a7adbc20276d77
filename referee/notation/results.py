"""Results as records write them: their usual spelling, and who won by them."""

import re
from typing import Final

from referee.model.patterns import pattern
from referee.notation.characters import DASHES

SAYS_NOTHING: Final = frozenset({"", "*", "-", "?"})
_STANDARD: Final = {
    "1-0": "first",
    "2-0": "first",
    "0-1": "second",
    "0-2": "second",
    "1-1": "draw",
    "1/2-1/2": "draw",
    "0-0": "both lose",
    "+/-": "first",
    "-/+": "second",
    "-/-": "both lose",
}
# `-:-` is left out, because tables also print it for a game that is yet to be played.
_FORFEIT_MARKS: Final = {"+/-": "+/-", "+:-": "+/-", "-/+": "-/+", "-:+": "-/+", "-/-": "-/-"}
_FORFEIT_BY_MEANING: Final = {"first": "+/-", "second": "-/+", "both lose": "-/-"}
_FORFEIT_WORD = (
    r"(?:by|par)?(?:ff?|w[./]?o|forfeit(?:ed)?|forfait|default|walk-?over|kampflos|r|regl)\.?"
)
# `2-0 ff`, `0-2 (w/o)` and `2F-0F`, once their spaces are gone.
_FORFEIT_SCORE = pattern(
    rf"(?i)(?=.*[a-z])(\d{{1,3}})[fr]{{0,2}}[-:](\d{{1,3}})(?:,?{_FORFEIT_WORD}|\({_FORFEIT_WORD}\))?"
)
_SCORE: Final = pattern(r"(\d{1,3})-(\d{1,3})")
# Ten-point scores that cannot be moves: on no board are those two squares in one line.
_NEVER_MOVES: Final = frozenset({"4-6", "6-4", "5-5", "1-9", "9-1"})
_PLUS_DRAWS = {"1+-1-": 1, "1--1+": -1}
_DELFTS_DRAWS = ("11/2-1/2", "1/2-11/2")
_GOES_SCORE = pattern(r"-?([01]\.\d{1,3})-([01]\.\d{1,3})")
_POINTS = r"(\d{1,3}(?:\.\d{1,3})?|\.5)"
_TWO_SCORES = pattern(rf"-?{_POINTS}[-:]{_POINTS}")


def plain_result(written: str) -> str:
    """Returns the result in its usual spelling: `½ – ½` is `1/2-1/2`."""
    if written in _STANDARD or written in SAYS_NOTHING:
        return written
    if forfeit := _read_forfeit(written):
        return forfeit
    result = re.sub(rf" ?[{DASHES}:] ?", "-", " ".join(written.split()))
    result = re.sub(r"½|0[.,]5", "1/2", result)
    if result in ("1/2", "="):
        return "1/2-1/2"
    return result if winner_by_score(result) or result in SAYS_NOTHING else written.strip()


def is_forfeit(written: str) -> bool:
    """Returns whether this is the result of an unplayed game, such as `+/-` or `2-0 ff`."""
    return bool(_read_forfeit(written))


def _read_forfeit(written: str) -> str:
    """Returns `+/-`, `-/+`, `-/-` or a graded forfeit's score, or "" for any other result."""
    compact = _compact(written)
    found = _FORFEIT_SCORE.fullmatch(compact)
    if found is None:
        return _FORFEIT_MARKS.get(compact, "")
    score = f"{found[1]}-{found[2]}"
    mark = _FORFEIT_BY_MEANING.get(winner_by_score(score), "")
    return score if mark and score not in _STANDARD else mark


def read_score(result: str) -> tuple[float, ...]:
    """Returns the two numbers of a result such as `6-4`, `1 1/2-1/2` or `2-0 ff`, or ()."""
    decimal = _compact(result).replace("½", "1/2").replace("1/2", ".5").replace(",", ".")
    decimal = "1-1" if plus_draw_sign(result) else decimal
    found = (_FORFEIT_SCORE if is_forfeit(result) else _TWO_SCORES).fullmatch(decimal)
    return () if found is None else (float(found[1]), float(found[2]))


def is_graded(result: str) -> bool:
    """Returns whether the result is a score that is no plain win, draw or loss, as `6-4` is."""
    is_plain = plain_result(result) in _STANDARD or plus_draw_sign(result) != 0
    return not is_plain and bool(read_score(result))


def plus_draw_sign(result: str) -> int:
    """Returns 1 for `1+ - 1-`, -1 for `1- - 1+`, and 0 for any other result."""
    return _PLUS_DRAWS.get(_compact(result), 0)


def winner_by_score(result: str) -> str:
    """Returns who won by a result: `first`, `second`, `draw`, `both lose`, or "" if unknown."""
    known = _STANDARD.get(result)
    if known is not None:
        return known
    score = _SCORE.fullmatch(result)
    if score is None:
        return ""
    first, second = int(score[1]), int(score[2])
    return "draw" if first == second else "first" if first > second else "second"


def is_score(last_token: str, result_tag: str) -> bool:
    """Returns whether a game's last token, which looks like a move, is a score such as `4-6`."""
    if result_tag.strip() in SAYS_NOTHING:
        return last_token in _NEVER_MOVES
    return last_token == plain_result(result_tag)


def winner_in_format(result: str, result_format: str) -> str:
    """Returns who won, as `winner_by_score` does, but also knows Delfts and Goes draws.

    A plus draw (`1+ - 1-`) is recognised in any format, because it can mean nothing else.
    """
    usual = winner_by_score(result)
    if usual:
        return usual
    compact = _compact(result).replace("½", "1/2")
    name = result_format.strip().lower()
    if compact in _PLUS_DRAWS or (name == "delfts" and compact in _DELFTS_DRAWS):
        return "draw"
    shares = _GOES_SCORE.fullmatch(compact.replace(",", ".")) if name == "goes" else None
    return "draw" if shares and round(float(shares[1]) + float(shares[2]), 3) == 2 else ""


def _compact(result: str) -> str:
    """Returns the result with plain dashes and no spaces."""
    return re.sub(f"[{DASHES}]", "-", "".join(result.split()))
