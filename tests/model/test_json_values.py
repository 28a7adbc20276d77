"""The one converter, on values that are made up for it."""

import json

from attrs import field, frozen

from referee.model.json_values import JsonValue
from referee.model.kinds import Status
from referee.model.language import in_language
from referee.model.messages import Words, side_name


@frozen
class Inner(JsonValue):
    status: Status
    sides: tuple[Words, ...]
    internal: object = field(default=None, eq=False)


@frozen
class Outer(JsonValue):
    inner: Inner
    extra: int | None
    number: int

    JSON_KEYS = "*inner, extra?, number as board, double"

    @property
    def double(self) -> int:
        return 2 * self.number


INNER = Inner(Status.LEGAL, (side_name("white"),), object())


def test_fields_become_plain_json_in_the_readers_language():
    assert INNER.to_dict() == {"status": "legal", "sides": ["White"]}
    assert type(INNER.to_dict()["status"]) is str
    with in_language("nl"):
        assert INNER.to_dict()["sides"] == ["wit"]


def test_listed_keys_keep_their_order_and_only_none_is_left_out():
    start, end = '{"status": "legal", "sides": ["White"], ', '"board": 2, "double": 4}'
    assert json.dumps(Outer(INNER, 0, 2).to_dict()) == f'{start}"extra": 0, {end}'
    assert json.dumps(Outer(INNER, None, 2).to_dict()) == start + end
