"""The blanks, dashes and stray bytes of real files, as parts of regular expressions."""

from typing import Final

from referee.model.patterns import pattern

# Games are cut apart before a code page is chosen, so CP1252's bytes appear here as surrogates.
BLANKS: Final = r"\s\x00\x1a\ufeff\u200b-\u200f\u2060\udca0"
COLOUR_CODE: Final = r"\x1b\[[\d;]*m"
DASHES: Final = r"\-\u2010-\u2015\u2212\udc96\udc97"
# A byte that is not UTF-8, as Python's `surrogateescape` keeps it.
UNDECODED: Final = pattern("[\ud800-\udfff]")
