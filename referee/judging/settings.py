"""What the user asks of a run, checked once."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from attrs import asdict, frozen

from referee.model import limits
from referee.model.errors import RefereeError, Unreadable
from referee.model.messages import or_list
from referee.notation.decoding import known_encoding
from referee.rules.book import RuleBook, find_game, game_ids, rule_book

PROVE = ("violations", "all", "none")
IGNORABLE = (
    "ambiguous-capture",
    "foreign-piece",
    "notation",
    "option-unused",
    "partial-rules",
    "played-past-draw",
    "proof-timeout",
    "result-conflict",
    "result-mismatch",
    "set-up",
    "sideways-exception",
    "unconfirmed-rule",
    "variant-uncertain",
    "variation-illegal",
)


@frozen(cache_hash=True)
class Settings:
    game: str | None = None
    options: tuple[tuple[str, str], ...] = ()
    prove: str = "violations"
    ignore: tuple[str, ...] = ()
    encoding: str | None = None
    proof_seconds: float = limits.PROOF_SECONDS

    def to_dict(self) -> dict[str, Any]:
        """As the log keeps them."""
        return asdict(self) | {"options": dict(self.options)}

    @classmethod
    def from_dict(cls, logged: Mapping[str, Any]) -> "Settings":
        options, ignore = tuple(logged["options"].items()), tuple(logged["ignore"])
        return cls(**{**logged, "options": options, "ignore": ignore})


def checked_settings(
    game: str | None = None,
    options: Mapping[str, str] | None = None,
    prove: str = "violations",
    ignore: Iterable[str] = (),
    encoding: str | None = None,
    proof_seconds: float = limits.PROOF_SECONDS,
) -> Settings:
    chosen = {key.lower(): str(value).lower() for key, value in (options or {}).items()}
    if game is not None:
        game = named_book(game, chosen).id
    else:
        for key, value in chosen.items():
            _check_option(key, value)
    if prove not in PROVE:
        raise RefereeError(f"prove is {or_list(PROVE)}, not {prove!r}")
    ignored = tuple(sorted({ignore} if isinstance(ignore, str) else set(ignore)))
    for rule in ignored:
        if rule not in IGNORABLE:
            message = f"only a warning or a note can be ignored ({', '.join(IGNORABLE)})"
            raise RefereeError(f"{message}, not {rule!r}")
    if not proof_seconds > 0:
        raise RefereeError("the time limit for a proof must be more than 0 seconds")
    encoding = None if encoding is None else known_encoding(encoding)
    return Settings(game, tuple(sorted(chosen.items())), prove, ignored, encoding, proof_seconds)


def named_book(name: str, options: Mapping[str, str]) -> RuleBook:
    game = find_game(name)
    if game is None:
        raise RefereeError(no_such_game(name))
    try:
        return rule_book(game).with_options(options)
    except Unreadable as error:
        raise RefereeError(error.message) from None


def no_such_game(name: str) -> str:
    near = get_close_matches(name[:40].lower(), game_ids(), 1)
    hint = f"did you mean {near[0]}?" if near else "`referee rules` lists them"
    return f"there is no game called {name[:40]!r}; {hint}"


def _check_option(key: str, value: str) -> None:
    books = [book for book in map(rule_book, game_ids()) if key in book.choices]
    values = sorted({value for book in books for value in book.choices[key].values})
    if not books:
        raise RefereeError(f"no game has an option {key!r}; `referee rules GAME` lists them")
    if value not in values:
        raise RefereeError(f"option {key} is {or_list(values)}, not {value!r}")
