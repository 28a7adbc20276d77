"""Writes a move as the other moves of a score sheet are written."""

from collections.abc import Sequence

from referee.model.patterns import pattern
from referee.notation.entries import Entry
from referee.notation.pdn.moves import ANY_SQUARE, FromZero, Written, code_name

_BETWEEN_SQUARES = pattern(r"(?i)(?<=\d)[^\da-lасез]+")
_LEADING_ZERO = pattern(r"(?<!\d)0\d")


def write_like(move: Written, models: Sequence[Entry], from_zero: FromZero | None) -> str:
    """Returns the move with the sign, case, zeros and square numbers that the `models` have.

    The models are the sheet's moves, the nearest first. One that is abbreviated shows no style.
    """
    if move.is_abbreviated:
        return str(move)
    tokens = (token for model in models for token in model.entries or (model,))
    whole = [(t.text, t.move.sign) for t in tokens if t.move and not t.move.is_abbreviated]
    text = next((text for text, sign in whole if sign in (move.sign, "")), str(move))
    between = _BETWEEN_SQUARES.search(text)
    sign = "" if between is None else between[0]
    codes = move.squares
    if from_zero is not None and move.is_numeric:
        written = {from_zero.usual(code): code for code in range(ANY_SQUARE)}
        codes = [written[code] for code in codes]
    is_padded = not sign or any(_LEADING_ZERO.search(text) for text, _ in whole)
    names = [code_name(code).zfill(2 if is_padded else 1) for code in codes]
    return sign.join(name.upper() if text[0].isupper() else name for name in names)
