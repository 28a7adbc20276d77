"""Regular expressions that are compiled on first use. One game needs few of them."""

import re
from typing import Any, cast


class _Uncompiled:
    """A stand-in for a regular expression, which compiles it when a method is first used."""

    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        """Returns a method of the compiled pattern, and keeps it as an ordinary attribute."""
        method = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, method)
        return method


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Returns a regular expression that is compiled on first use.

    Call its methods: the functions of `re` do not accept it.
    """
    return cast("re.Pattern[str]", _Uncompiled(source, flags))
