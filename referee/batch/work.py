"""Only for `adjudicate` and `repair`, until they import `Tally` from its own module."""

from referee.judging.tally import Tally

__all__ = ["Tally"]
