"""The blanks, dashes and stray bytes of real files, as parts of regular expressions."""

from typing import Final

from referee.model.patterns import pattern

BLANKS: Final = r"\s\x00\x1a\ufeff\u200b-\u200f\u2060"
COLOUR_CODE: Final = r"\x1b\[[\d;]*m"
DASHES: Final = r"\-\u2010-\u2015\u2212"
# Half of a surrogate pair, which a JSON escape can give and UTF-8 cannot hold.
UNDECODED: Final = pattern("[\ud800-\udfff]")
