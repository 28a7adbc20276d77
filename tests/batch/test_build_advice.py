import pytest
from helpers import archive

from referee.batch import build
from referee.batch.run import Plan, run_task
from referee.batch.tasks import Verdicts
from referee.judging.settings import Settings
from referee.notation.files.sources import Inputs


@pytest.mark.parametrize(
    ("is_compiled", "games", "notices"), [(False, 200, 1), (False, 10, 0), (True, 200, 0)]
)
def test_only_a_long_run_of_the_pure_build_is_told_and_only_once(
    monkeypatch, is_compiled, games, notices
):
    monkeypatch.setattr(build, "_MANY_PLIES", 50)
    monkeypatch.setattr(build, "is_compiled", lambda: is_compiled)
    plan, said = Plan(inputs=Inputs([str(archive("games.pdn", games))]), settings=Settings()), []
    assert len(list(run_task(Verdicts(), plan, said.append))) == games
    assert ["uv tool install" in words for words in said] == [True] * notices
