"""Which build is running, and the advice for those who wait for the slow one."""

from collections.abc import Callable

from referee.games import replay

# The pure build takes several seconds for so many.
_MANY_PLIES = 500_000


def is_compiled() -> bool:
    return not replay.__file__.endswith(".py")


class BuildAdvice:
    """Says how to get the compiled build, once in a run that is long on the pure one."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._plies = 0

    def note(self, plies: int) -> None:
        before, self._plies = self._plies, self._plies + plies
        if before < _MANY_PLIES <= self._plies and not is_compiled():
            self._warn(
                "this is the pure Python build, and the compiled one is about ten times as fast. "
                'To get it, install a C compiler and run `uv tool install --reinstall ".[web]"` '
                "in referee's folder; then run `referee` without `uv run`"
            )
