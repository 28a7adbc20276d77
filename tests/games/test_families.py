"""mypy checks only the hooks that `referee/families.py` names."""

from importlib.util import find_spec

import pytest

from referee import families
from referee.games.registry import FAMILIES


@pytest.mark.parametrize("family", FAMILIES)
def test_every_hook_of_a_family_is_put_to_mypy(family, monkeypatch):
    given = []
    monkeypatch.setattr(families, "check_hooks", lambda *hooks, **more: given.append((hooks, more)))
    getattr(families, f"check_{family}")()
    (((_, *modules), optional),) = given
    own = [f"referee.games.{family}.{part}" for part in ("book", "engine", "scene", "samples")]
    assert [module.__name__ for module in modules] == [*own, f"referee.proof.{family}"]
    assert ("solving" in optional) == bool(find_spec(f"referee.games.{family}.solving"))
    assert ("theorems" in optional) == bool(find_spec(f"referee.theorems.{family}"))
    assert ("puzzle" in optional) == hasattr(modules[-1], "puzzle")
