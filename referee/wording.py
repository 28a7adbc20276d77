"""Small helpers for messages."""

from collections.abc import Iterable, Sequence


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def one_of(choices: Sequence[str], most: int = 4) -> str:
    if len(choices) > most:
        return f"{', '.join(choices[: most - 1])} or one of {len(choices) - most + 1} others"
    return listed(choices, "or")


def listed(items: Iterable[object], word: str = "and") -> str:
    *others, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(others)} {word} {last}" if others else last
