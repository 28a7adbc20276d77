"""Tells which build is running, and suggests the compiled one when a run is slow without it."""

from collections.abc import Callable

from referee.games import replay

# The pure build takes several seconds for this many plies.
_MANY_PLIES = 500_000


def is_compiled() -> bool:
    return not replay.__file__.endswith(".py")


class BuildAdvice:
    """The advice on getting the compiled build, given once in a long run of the pure one."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._plies = 0

    def note(self, plies: int) -> None:
        """Counts the plies just judged, and warns when their total first becomes large."""
        before, self._plies = self._plies, self._plies + plies
        if before < _MANY_PLIES <= self._plies and not is_compiled():
            self._warn(
                "this is the pure Python build, and the compiled one is about ten times as fast. "
                'To get it, install a C compiler and run `uv tool install --reinstall ".[web]"` '
                "in referee's folder; then run `referee` without `uv run`"
            )
