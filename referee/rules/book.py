"""A rule book as a typed, frozen value. Each field is named as its key in the TOML file.

A family of games adds its own fields in a subclass. docs/reference/rule-books.md lists the keys.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, ClassVar, Final, Literal, NamedTuple, Self, cast

from attrs import field, frozen

from referee.model import limits
from referee.model.dates import read_date
from referee.model.errors import Unreadable
from referee.model.french import translate_options
from referee.model.kinds import Form
from referee.model.messages import Citation, Message, id_list, or_list
from referee.notation.pdn.lexicon import squares_of
from referee.rules.catalogue import Spec, suggest_spelling
from referee.rules.geometry import CORNERS, Grid, Naming, grid, naming

NOTHING: Final[Mapping[Any, Any]] = MappingProxyType({})
SideName = Literal["white", "black"]
Corner = Literal["near-left", "near-right", "far-left", "far-right"]
# Files are named a to l, and a square's number has two digits.
_LONGEST_SIDE: Final = 12
MOST_NUMBERED: Final = 99
_MOST_SQUARES: Final = 120


class Flaw(Exception):
    """A value that a rule book may not have. `key` is its dotted path in the current table."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key = key
        self.problem = problem


def require(holds: object, key: str, problem: str) -> None:
    """Checks a condition on a book's key, and raises `Flaw` with the `problem` if it fails."""
    if not holds:
        raise Flaw(key, problem)


def require_between(value: int, lowest: int, highest: int, key: str) -> None:
    require(lowest <= value <= highest, key, f"must be from {lowest} to {highest:,}, not {value}")


@frozen(kw_only=True)
class Rule:
    """One rule in words, with its source. `confirmed` is false if the rule is in doubt."""

    id: str
    statement: str
    source: str
    confirmed: bool = True


class Switch(NamedTuple):
    """Whether a book's values switch a rule off, and the `setting` that would do so."""

    is_off: bool
    setting: str = ""


@frozen(kw_only=True)
class Option:
    """A choice within a rule book. The first of the `values` is the default.

    `since` maps a value to the date from which it is in force. `default_when` maps another option's
    `KEY=VALUE` to the value that is then the default.
    """

    key: str
    values: tuple[str, ...]
    statement: str
    source: str
    confirmed: bool = True
    since: Mapping[str, str] = NOTHING
    default_when: Mapping[str, str] = NOTHING

    def default(self, chosen: Mapping[str, str]) -> str:
        """Returns this option's default value, given the values `chosen` for the others."""
        settings = [f"{key}={value}" for key, value in chosen.items()]
        return next((v for s, v in self.default_when.items() if s in settings), self.values[0])

    def __attrs_post_init__(self) -> None:
        for key, value in [
            *(("since", v) for v in self.since),
            *(("default_when", v) for v in self.default_when.values()),
        ]:
            require(value in self.values, key, f"may name {or_list(self.values)}, not {value!r}")
        for value, day in self.since.items():
            require(read_date(day).day, f"since.{value}", 'must be a day, as in "2024.08.01"')
        require(len(set(self.values)) == len(self.values) > 0, "values", "must list each one once")
        for key, word in [("", self.key), *(("values", value) for value in self.values)]:
            is_plain = re.fullmatch(r"[a-z0-9][a-z0-9.-]*", word)
            require(is_plain, key, f"{word!r} may have only small letters, digits and dashes")


@frozen(kw_only=True)
class Results:
    """How results are written. `win` is a win for `first`, the side whose score comes first."""

    win: Literal["1-0", "2-0"]
    draw: Literal["1/2-1/2", "1-1"]
    first: SideName
    order_is_certain: bool = True
    min_draw_moves: int = 0

    def __attrs_post_init__(self) -> None:
        require_between(self.min_draw_moves, 0, 1000, "min_draw_moves")


@frozen(kw_only=True)
class Remedy:
    """What the rules prescribe after an irregular move."""

    kind: Literal[
        "taken-back", "opponent-chooses", "opponent-chooses-on-captures", "cautioned-then-forfeits"
    ]
    statement: str
    source: str
    articles: Mapping[str, str] = NOTHING


@frozen(kw_only=True, eq=False)
class RuleBook:
    """One game under one choice of options. `options` are those it offers, `chosen` those in force.

    Each choice is built only once, so a book can be the key of a cache.
    """

    # The options that the family's engine reads by name, with the values that it knows.
    ENGINE_OPTIONS: ClassVar[Mapping[str, tuple[str, ...]]] = NOTHING
    FORM: ClassVar[Form] = Form.PDN
    # The tables whose entries are rules. The loader merges them all into `rules`.
    RULE_TABLES: ClassVar[tuple[str, ...]] = ("rules",)

    id: str
    spec: Spec = field(repr=False)
    chosen: Mapping[str, str]
    rebuild: Callable[[tuple[tuple[str, str], ...]], "RuleBook"] = field(repr=False)

    name: str
    engine: str
    source: str
    rules: Mapping[str, Rule] = field(repr=False)
    options: Mapping[str, Option] = field(default=NOTHING, repr=False)
    order: int = 1000
    aliases: tuple[str, ...] = ()
    game_type: int | None = None
    detected: bool = False
    move_list: bool = False
    partial: bool = False
    remedy: Remedy | None = None

    def __attrs_post_init__(self) -> None:
        is_list = self.FORM is Form.MOVE_LIST
        require(self.move_list == is_list, "move_list", f"is {str(is_list).lower()} in this family")
        for key, known in self.ENGINE_OPTIONS.items():
            require(key in self.options, f"options.{key}", "is missing, and the engine needs it")
            for value in self.options[key].values:
                problem = f"may have {or_list(known)}, not {value!r}"
                require(value in known, f"options.{key}.values", problem)
        settings = [f"{key}={value}" for key, o in self.options.items() for value in o.values]
        for key, option in self.options.items():
            for setting in option.default_when:
                problem = f"names no option: {setting!r}; {suggest_spelling(setting, settings)}"
                require(setting in settings, f"options.{key}.default_when", problem)
        self.check()

    def check(self) -> None:
        """Checks that the book's values fit together. A subclass raises `Flaw` if they do not."""

    def switches(self) -> dict[str, Switch]:
        """Returns the family's rules that a book can do without.

        The engine enforces all the others.
        """
        # The first two only ask for a note, and `draws` says that a game has none.
        return dict.fromkeys(("reading-dependent", "partial-rules", "draws"), Switch(True))

    @property
    def fingerprint(self) -> str:
        """A hash that changes whenever the rule book's files do."""
        return self.spec.fingerprint

    @property
    def is_variant(self) -> bool:
        """Whether a game tagged as another of this family may have been played by this book."""
        return False

    @property
    def has_draws(self) -> bool:
        return False

    @property
    def capture_sign(self) -> str:
        return "x"

    @property
    def opener(self) -> str:
        """The side that tags call the first player, and whose score comes first in a result."""
        return "white"

    def is_partial(self, tags: Mapping[str, str]) -> bool:
        """Returns whether part of the rules of a game with these tags is unknown."""
        return self.partial

    def renames_squares(self, other: "RuleBook") -> bool:
        """Returns whether `other`, this book with other options, names the squares differently."""
        return False

    def source_of(self, rule: str) -> str | None:
        return self.rules[rule].source if rule in self.rules else None

    def is_confirmed(self, rule: str) -> bool:
        return rule not in self.rules or self.rules[rule].confirmed

    def with_options(self, options: Mapping[str, str]) -> Self:
        """Returns the book with these options changed. Raises `Unreadable` for an unknown one."""
        chosen, options = dict(self.chosen), translate_options(options, self.options)
        for key, value in options.items():
            if key not in self.options:
                message = Message(
                    "{game} has no option {key!r} (it has: {known})",
                    game=Citation(self.id),
                    key=key,
                    known=id_list(self.options) if self.options else Message("none"),
                )
                raise Unreadable("unknown-game", message, tag="Options")
            if value not in self.options[key].values:
                message = Message(
                    "option {key} is {values}, not {value!r}",
                    key=key,
                    values=or_list(self.options[key].values),
                    value=value,
                )
                raise Unreadable("unknown-game", message, tag="Options")
            chosen[key] = value
        for key, option in self.options.items():
            if key not in options and self.chosen[key] == option.default(self.chosen):
                chosen[key] = option.default(chosen)
        return self if chosen == self.chosen else cast(Self, self.rebuild(tuple(chosen.items())))

    def other_options(self) -> Iterator[tuple[Option, str, Self]]:
        """Yields each change of one option: the option, its `KEY=VALUE`, and the resulting book."""
        for key, option in self.options.items():
            for value in option.values:
                if value != self.chosen[key]:
                    yield option, f"{key}={value}", self.with_options({key: value})

    def find_dated_options(self, date: str) -> dict[str, str]:
        """Returns the options whose values `since` shows to have been in force on this date."""
        played, found = read_date(date), {}
        for key, option in self.options.items():
            for value, day in sorted(
                option.since.items(), key=lambda item: read_date(item[1]).pdn()
            ):
                if played.is_within(read_date(day).earliest, None):
                    found[key] = value
        return found

    def list_changed_options(self, tags: Mapping[str, str] = NOTHING) -> dict[str, str]:
        """Returns the options that a game with these tags must state to be judged by this book."""
        dated = self.find_dated_options(date_of(tags))
        return {
            key: value
            for key, value in self.chosen.items()
            if value != dated.get(key, self.options[key].default(self.chosen))
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return self.rebuild, (tuple(self.chosen.items()),)


def date_of(tags: Mapping[str, str]) -> str:
    """Returns a game's date as its `Date` or `UTCDate` tag writes it, or ""."""
    return tags.get("Date") or tags.get("UTCDate", "")


def parse_options(text: str) -> dict[str, str]:
    """Reads `majority=on, half=down` into a dict. Raises `Unreadable` for any other form."""
    options = {}
    joined = "=".join(part.strip() for part in text.lower().split("="))
    for item in re.split(r"[,;\s]+", joined):
        key, equals, value = item.partition("=")
        if item and not (key and equals and value):
            message = Message("an option is written KEY=VALUE, not {item!r}", item=item[:40])
            raise Unreadable("unknown-game", message, tag="Options")
        if item:
            options[key] = value
    return options


def options_text(options: Mapping[str, str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in options.items())


def read_type_number(game_type: str) -> int | None:
    """Returns the number with which a GameType tag starts, or None."""
    match = re.match(r"\s*(\d{1,4})(?:\.0?)?\s*(?:,|$)", game_type)
    return None if match is None else int(match[1])


@frozen(kw_only=True)
class BoardShape:
    """A board's size and playable squares, and how they are named."""

    files: int
    ranks: int
    squares: Literal["dark", "light", "all", "no-corners"]
    notation: Literal["numeric", "algebraic"]
    square_one: Corner = "far-left"
    square_a1: Corner = "near-left"
    capture_sign: Literal["x", ":", "-"] = "x"

    def __attrs_post_init__(self) -> None:
        require_between(self.files, 4, _LONGEST_SIDE, "files")
        require_between(self.ranks, 4, _LONGEST_SIDE, "ranks")
        count = len(self.grid.places)
        most = MOST_NUMBERED if self.notation == "numeric" else _MOST_SQUARES
        problem = f"gives {count} squares, and {self.notation} notation has room for {most}"
        require(count <= most, "squares", problem)

    @property
    def grid(self) -> Grid:
        return grid(self.files, self.ranks, self.squares)

    def naming(self, is_algebraic: bool | None = None) -> Naming:
        """Returns the squares' names, in the book's own notation unless `is_algebraic` is given."""
        if is_algebraic is None:
            is_algebraic = self.notation == "algebraic"
        return naming(self.grid, CORNERS[self.square_one], CORNERS[self.square_a1], is_algebraic)


def read_cells(text: str, naming: Naming, key: str) -> tuple[int, ...]:
    """Returns the cells of a list of squares. Raises `Flaw` for an unknown or repeated square."""
    cells: list[int] = []
    for word in text.replace(",", " ").split():
        is_square = re.fullmatch(r"[a-l](?:1[0-2]|[1-9])", word)
        cell = naming.cells[squares_of(word)[0]] if is_square else -1
        require(cell >= 0, key, f"has {word!r}, which is no square of this board")
        require(cell not in cells, key, f"has {word} twice")
        cells.append(cell)
    require(cells, key, "lists no square")
    return tuple(cells)


def read_mask(text: str, naming: Naming, key: str) -> int:
    return sum(1 << cell for cell in read_cells(text, naming, key))


@frozen(kw_only=True, eq=False)
class MoveListBook(RuleBook):
    """The book of a game written as a move list. `players` is (fewest,) or (fewest, most)."""

    FORM: ClassVar[Form] = Form.MOVE_LIST

    players: tuple[int, ...]

    @property
    def fewest(self) -> int:
        return self.players[0]

    @property
    def most(self) -> int:
        return self.players[1] if len(self.players) > 1 else limits.PLAYERS

    def check_players(self, fewest: int, most: int) -> None:
        """Checks that `players` lies within the engine's bounds, and raises `Flaw` if not."""
        require(len(self.players) in (1, 2), "players", "is [fewest] or [fewest, most]")
        problem = f"must be a range within [{fewest}, {most}], not {list(self.players)}"
        require(fewest <= self.fewest <= self.most <= most, "players", problem)
