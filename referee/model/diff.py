"""How two rule books differ. The field names are the JSON keys."""

from collections.abc import Mapping
from typing import Any, Final, Literal

from attrs import field, frozen

from referee.model.json_values import JsonValue
from referee.model.messages import Words

DIFF_SECONDS: Final = 60.0

Side = Literal["a", "b"]
Inclusion = Literal["proved", "no", "unknown"]
ExampleKind = Literal["move", "effect", "result"]


@frozen(kw_only=True)
class Example(JsonValue):
    """A transcript that is legal under one book, and breaks `rule` under the other.

    It begins with `move` in `position`. The other book refuses that move, or gives it another
    effect, which the next moves show, or finds another winner after it: `kind` says which.
    `is_smallest` means that Z3 proved that no example of its kind has fewer `pieces`.
    """

    legal_in: Side
    kind: ExampleKind
    position: str
    move: str
    rule: str
    transcript: str
    pieces: int | None
    is_smallest: bool
    # Why the other book objects.
    reason: Words = field(eq=False, repr=False)

    JSON_KEYS = "legal_in, kind, position, move, rule, reason, transcript, pieces, is_smallest"


@frozen(kw_only=True)
class Diff(JsonValue):
    """How the books `a` and `b` differ. `settings` has each differing key with its two values.

    `a_in_b` says whether `b` allows every move of `a`, with the same effect, within `bound`. The
    moves are not compared, and `bound` is None, unless the books share a board.
    """

    a: str
    b: str
    settings: Mapping[str, tuple[Any, Any]]
    examples: tuple[Example, ...] = ()
    a_in_b: Inclusion = "unknown"
    b_in_a: Inclusion = "unknown"
    bound: Words | None = None

    JSON_KEYS = "a, b, differs, _by_side as settings, examples, a_in_b, b_in_a, bound"

    @property
    def differs(self) -> bool | None:
        """Whether the books differ.

        None if no difference was found, but they were not proved alike.
        """
        if self.settings or self.examples:
            return True
        return False if self.a_in_b == self.b_in_a == "proved" else None

    @property
    def _by_side(self) -> Mapping[str, Any]:
        return {key: {"a": a, "b": b} for key, (a, b) in self.settings.items()}
