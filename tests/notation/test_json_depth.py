"""JSON has one limit of depth, wherever a game stands in its file."""

import pytest
from helpers import fault, one, verdicts

from referee.model.limits import JSON_NESTING

PLAIN = '{"moves":"32-28"}'
FILES = ("GAME", "[GAME]", '{"games":[GAME]}', f"[GAME,{PLAIN}]", f"[GAME,\n{PLAIN}]")


def game(depth):
    return '{"moves":"32-28 19-23","x":' + "[" * (depth - 1) + "]" * (depth - 1) + "}"


@pytest.mark.parametrize("file", [*FILES, f"GAME\n{PLAIN}"])
def test_a_game_at_the_limit_is_read(file):
    first, *others = verdicts(file.replace("GAME", game(JSON_NESTING)))
    assert (first.status, first.plies) == ("legal", 2)
    assert [other.status for other in others] == ["legal"] * file.count(PLAIN)


@pytest.mark.parametrize("depth", [JSON_NESTING + 1, 5000])
@pytest.mark.parametrize("file", [*FILES, f"GAME\n{PLAIN}"])
def test_a_deeper_game_is_refused_at_its_bracket_and_costs_no_other(file, depth):
    first, *others = verdicts(file.replace("GAME", game(depth)))
    column = file.index("GAME") + game(depth).index("[") + JSON_NESTING
    assert (fault(first).rule, fault(first).column) == ("limit", column)
    assert "nests too deep" in fault(first).message
    assert [other.status for other in others] == ["legal"] * file.count(PLAIN)


def test_many_brackets_side_by_side_are_no_depth():
    assert one('{"moves":"32-28","x":[' + ",".join(["[{}]"] * 50) + "]}").status == "legal"


def test_a_game_that_is_wrapped_too_deep_is_not_said_to_be_missing():
    wrapped = '{"a":' * 3 * JSON_NESTING + PLAIN + "}" * 3 * JSON_NESTING
    assert fault(one(wrapped)).rule == "limit"
