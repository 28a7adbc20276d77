"""The examples in the docstrings of the core modules run as they are shown."""

import doctest

import pytest

from referee.games import replay
from referee.games.draughts import engine


@pytest.mark.parametrize("module", [engine, replay])
def test_the_example_in_the_docstring(module):
    failed, attempted = doctest.testmod(module)
    assert attempted > 0 == failed
