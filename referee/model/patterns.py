"""Regular expressions that are compiled on first use. One game needs few of them."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        """Called once for each method, which is then an ordinary attribute."""
        method = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, method)
        return method


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Use it through its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Uncompiled(source, flags))
