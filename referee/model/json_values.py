"""The JSON of the library's values. One converter writes it, and the API describes it from here."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import cache
from typing import Any, ClassVar, NamedTuple, get_type_hints, is_typeddict

import attrs
from cattrs import Converter
from cattrs.cols import is_namedtuple, namedtuple_dict_unstructure_factory
from cattrs.fns import identity
from cattrs.gen import make_dict_unstructure_fn_from_attrs, override

from referee.model.kinds import Kind
from referee.model.messages import Words, shown

Writer = Callable[[Any], dict[str, Any]]


class JsonValue:
    """The base of each frozen value that has a JSON form.

    The keys are the fields, without those that have `eq=False`, unless `JSON_KEYS` lists them. An
    entry there names a field or a property, in one of these ways:

    - `ply` is the key `ply`.
    - `number as board` is the key `board`, with the value of `number`.
    - `game_points?` is left out if it is None.
    - `*verdict`, as the first entry, stands for all the keys of `verdict`.
    """

    __slots__ = ()
    JSON_KEYS: ClassVar[str] = ""

    def to_dict(self) -> dict[str, Any]:
        """Returns the value as `--format jsonl` prints it, in the reader's language."""
        kind: type = type(self)
        return _make_writer(kind)(self)


class JsonKey(NamedTuple):
    """One key of a value's JSON, with the attribute that fills it. `name` is `*` for all of it."""

    name: str
    attribute: str
    type: Any
    is_optional: bool


def json_keys(kind: type[Any]) -> list[JsonKey]:
    """Returns the keys of a `JsonValue`, in order."""
    fields = {field.name: field for field in attrs.fields(kind)}
    entries = [entry.strip() for entry in kind.JSON_KEYS.split(",") if entry.strip()]
    keys = []
    for entry in entries or [name for name, field in fields.items() if field.eq]:
        attribute, _, name = entry.strip("*?").partition(" as ")
        if attribute in fields:
            hint = fields[attribute].type
        else:
            hint = get_type_hints(getattr(kind, attribute).fget)["return"]
        name = "*" if entry.startswith("*") else name or attribute
        keys.append(JsonKey(name, attribute, hint, entry.endswith("?")))
    return keys


@cache
def _make_writer(kind: type[Any]) -> Writer:
    """Returns the function that converts a `JsonValue` of this class to a dict."""
    keys = json_keys(kind)
    own = [key for key in keys if key.name != "*"]
    # cattrs writes only attributes, so it is given one for each property too.
    fields = [attrs.fields(kind)[0].evolve(name=key.attribute, type=key.type) for key in own]
    names: dict[str, Any] = {key.attribute: override(rename=key.name) for key in own}
    write = make_dict_unstructure_fn_from_attrs(fields, kind, json_converter(), **names)
    # Not cattrs' `omit_if_default`, which moves a key to the end.
    absent = [(key.name, None) for key in keys if key.is_optional]

    def write_whole(value: Any) -> dict[str, Any]:
        first = {} if own == keys else getattr(value, keys[0].attribute).to_dict()
        return first | dict(item for item in write(value).items() if item not in absent)

    return write_whole if absent or own != keys else write


def _is_value(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, JsonValue)


@cache
def json_converter() -> Converter:
    """Returns the one converter, to which the log adds its hooks for reading a ruling back."""
    converter = Converter(unstruct_collection_overrides={tuple: list})
    converter.register_unstructure_hook_factory(_is_value, _make_writer)
    converter.register_unstructure_hook_factory(is_namedtuple, namedtuple_dict_unstructure_factory)
    converter.register_unstructure_hook(Kind, str)
    converter.register_unstructure_hook(Words, shown)
    converter.register_unstructure_hook(Words | None, lambda words: words and shown(words))
    # The commonest types need no generated code, which would be slower than these.
    whole = {tuple[str, ...]: list, tuple[int, ...]: list, Mapping[str, str]: dict}
    converter.register_unstructure_hook_factory(lambda of: of in whole, lambda of: whole[of])
    converter.register_unstructure_hook_func(lambda of: of in (str | None, int | None), identity)
    # A log's ruling keeps the keys that the release which stored it gave these parts.
    converter.register_unstructure_hook_func(is_typeddict, deepcopy)
    return converter
