"""Patterns that few files need. Compiling them all would slow every start by a tenth."""

import re
from collections.abc import Callable
from functools import cache, partial


def on_first_use(source: str, flags: int = 0) -> Callable[[], re.Pattern[str]]:
    return cache(partial(re.compile, source, flags))
