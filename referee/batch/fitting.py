"""Notices when most games of a file fail, and another variant would fit them."""

from collections import Counter
from collections.abc import Iterable

from referee.batch.workers import Warn
from referee.log.origin import Origin

_ENOUGH_GAMES = 12
_FEWEST_FAILURES = 2


class VariantAdvice:
    """Speaks once a file, as soon as enough of it is judged."""

    def __init__(self, warn: Warn) -> None:
        self._warn = warn
        self._start(None)

    def _start(self, origin: Origin | None) -> None:
        self._origin = origin
        self._games = 0
        self._fits: Counter[str] = Counter()
        self._has_spoken = False

    def note(self, origin: Origin, games: int, fitting: Iterable[str]) -> None:
        """`fitting` names a variant once for each of these games that is legal only under it."""
        if origin is not self._origin:
            self.conclude()
            self._start(origin)
        self._games += games
        self._fits.update(fitting)
        if self._games >= _ENOUGH_GAMES:
            self.conclude()

    def conclude(self) -> None:
        most = max(self._fits.values(), default=0)
        if self._origin is None or self._has_spoken or most < _FEWEST_FAILURES:
            return
        if 2 * most > self._games:
            self._has_spoken = True
            best, *others = (game for game, count in self._fits.items() if count == most)
            also = f" (or {', '.join(others)})" if others else ""
            self._warn(
                f"{self._origin.label}: {most:,} of the first {self._games:,} games fail, "
                f"but are legal as {best}{also}; try --game {best}"
            )
