"""The settings that the user gives a run, and the checks on them."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from referee.games.registry import book_of, rule_book
from referee.model import limits
from referee.model.errors import RefereeError, Unreadable
from referee.model.french import translate_options
from referee.model.kinds import Prove
from referee.model.messages import or_list
from referee.notation.files.decoding import known_encoding
from referee.rules.book import RuleBook
from referee.rules.catalogue import (
    Spec,
    describe_unknown_game,
    find_game,
    game_ids,
    names_a_file,
    read_shipped_spec,
    read_user_spec,
)

GameName = str | os.PathLike[str]
IGNORABLE = (
    "ambiguous-capture",
    "assumed-ladder",
    "bad-tag",
    "clock-inconsistent",
    "flag-fall",
    "foreign-piece",
    "impossible-position",
    "notation",
    "open-ending",
    "option-unused",
    "partial-rules",
    "played-past-draw",
    "position-replaced",
    "proof-timeout",
    "reading-dependent",
    "result-conflict",
    "result-mismatch",
    "result-ruled",
    "set-up",
    "sideways-exception",
    "stalled",
    "text-skipped",
    "unconfirmed-rule",
    "variant-uncertain",
    "variation-illegal",
)


@frozen(cache_hash=True)
class Settings:
    """How games are to be judged. `make_settings` makes these from what the user typed.

    `spec` is the text of a user's own rule book. It is kept here so that it reaches workers and the
    log.
    """

    game: str | None = None
    options: tuple[tuple[str, str], ...] = ()
    prove: Prove = field(default=Prove.VIOLATIONS, converter=Prove)
    ignore: tuple[str, ...] = ()
    encoding: str | None = None
    proof_seconds: float = limits.PROOF_SECONDS
    spec: Spec | None = None

    def book(self) -> RuleBook | None:
        """Returns the book that was named, with its default options."""
        if self.spec is not None:
            return book_of(self.spec)
        return None if self.game is None else rule_book(self.game)

    def under(self, book: RuleBook) -> "Settings":
        """Returns these settings, with the game and every option fixed."""
        spec = None if book.spec.is_shipped else book.spec
        return evolve(self, game=book.id, options=tuple(book.chosen.items()), spec=spec)

    def to_dict(self) -> dict[str, Any]:
        """Returns the settings as the log stores them."""
        logged = {
            "game": self.game,
            "options": dict(self.options),
            "prove": self.prove.value,
            "ignore": list(self.ignore),
            "encoding": self.encoding,
            "proof_seconds": self.proof_seconds,
        }
        # A user's book is stored as text, because the order of a book's tables matters.
        return logged if self.spec is None else logged | {"rule_book": self.spec.text}

    @classmethod
    def from_dict(cls, logged: Mapping[str, Any]) -> "Settings":
        text = logged.get("rule_book")
        return cls(
            logged["game"],
            tuple(logged["options"].items()),
            logged["prove"],
            tuple(logged["ignore"]),
            logged["encoding"],
            logged["proof_seconds"],
            None if text is None else Spec(logged["game"], text),
        )


def make_settings(
    game: GameName | None = None,
    options: Mapping[str, str] | None = None,
    prove: str = "violations",
    ignore: Iterable[str] = (),
    encoding: str | None = None,
    proof_seconds: float = limits.PROOF_SECONDS,
) -> Settings:
    """Returns the settings that the user typed. Raises `RefereeError` if one is not valid."""
    chosen = plain_options(options)
    book = None if game is None else named_book(game, chosen)
    for key, value in translate_options(chosen).items() if book is None else ():
        _check_option(key, value)
    if prove not in list(Prove):
        raise RefereeError(f"prove is {or_list(Prove)}, not {prove!r}")
    ignored = tuple(sorted({ignore} if isinstance(ignore, str) else set(ignore)))
    for rule in ignored:
        if rule not in IGNORABLE:
            message = f"only a warning or a note can be ignored ({', '.join(IGNORABLE)})"
            raise RefereeError(f"{message}, not {rule!r}")
    if not proof_seconds > 0:
        raise RefereeError("the time limit for a proof must be more than 0 seconds")
    return Settings(
        None if book is None else book.id,
        tuple(sorted(chosen.items())),
        Prove(prove),
        ignored,
        None if encoding is None else known_encoding(encoding),
        proof_seconds,
        None if book is None or book.spec.is_shipped else book.spec,
    )


def plain_options(options: Mapping[str, str] | None) -> dict[str, str]:
    """Returns the options with their keys and values as lower-case text."""
    return {key.lower(): str(value).lower() for key, value in (options or {}).items()}


def named_book(game: GameName, options: Mapping[str, str]) -> RuleBook:
    """Returns the book with this id or name, or in this `.toml` file, or raises `RefereeError`.

    It opens files, so the name must come from the user and never from a transcript.
    """
    name = os.fspath(game)
    book = book_of(read_user_spec(Path(name))) if names_a_file(name) else shipped_book(name)
    try:
        return book.with_options(options)
    except Unreadable as error:
        raise RefereeError(str(error)) from None


def shipped_book(name: str) -> RuleBook:
    """Returns the built-in book with this id or name. Raises `RefereeError` if there is none."""
    game = find_game(name)
    if game is None:
        raise RefereeError(str(describe_unknown_game(name)))
    return rule_book(game)


def _check_option(key: str, value: str) -> None:
    offers = (read_shipped_spec(game).table.get("options", {}) for game in game_ids())
    values = sorted({value for offer in offers if key in offer for value in offer[key]["values"]})
    if not values:
        raise RefereeError(f"no game has an option {key!r}; `referee rules GAME` lists them")
    if value not in values:
        raise RefereeError(f"option {key} is {or_list(values)}, not {value!r}")
