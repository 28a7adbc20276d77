"""Has mypy hold each family's modules to the protocols of the code that loads them by name.

The program never imports this module. A test checks that it leaves out no family and no module.
"""

from typing import TypeVar

from referee.analysis.engine_proofs import TheoremHooks
from referee.analysis.solve import SolvingHooks
from referee.games.protocol import AnyRules
from referee.games.registry import BookHooks, EngineHooks
from referee.games.sampling import SampleHooks
from referee.games.scene import SceneHooks
from referee.proof.hooks import FormalHooks, PuzzleHooks
from referee.rules.book import RuleBook

Book = TypeVar("Book", bound=RuleBook)
Rules = TypeVar("Rules", bound=AnyRules)


def check_hooks(
    rules: type[Rules],
    book: BookHooks[Book],
    engine: EngineHooks[Book],
    scene: SceneHooks[Rules],
    samples: SampleHooks[Book, Rules],
    formal: FormalHooks[Book],
    *,
    solving: SolvingHooks[Rules] | None = None,
    puzzle: PuzzleHooks[Book] | None = None,
    theorems: TheoremHooks[Book] | None = None,
) -> None:
    """Does nothing when it is run. mypy checks that its arguments fit one book and one engine."""


def check_chaos() -> None:
    from referee.games.chaos import book, engine, samples, scene
    from referee.proof import chaos as formal
    from referee.theorems import chaos as theorems

    check_hooks(
        engine.Chaos, book, engine, scene, samples, formal, puzzle=formal, theorems=theorems
    )


def check_dada() -> None:
    from referee.games.dada import book, engine, samples, scene
    from referee.proof import dada as formal

    check_hooks(engine.Dada, book, engine, scene, samples, formal)


def check_draughts() -> None:
    from referee.games.draughts import book, engine, samples, scene, solving
    from referee.proof import draughts as formal
    from referee.theorems import draughts as theorems

    check_hooks(
        engine.Draughts, book, engine, scene, samples, formal, solving=solving, theorems=theorems
    )


def check_halma() -> None:
    from referee.games.halma import book, engine, samples, scene
    from referee.proof import halma as formal

    check_hooks(engine.Halma, book, engine, scene, samples, formal)


def check_race() -> None:
    from referee.games.race import book, engine, samples, scene, solving
    from referee.proof import race as formal

    check_hooks(engine.Race, book, engine, scene, samples, formal, solving=solving, puzzle=formal)


def check_stakes() -> None:
    from referee.games.stakes import book, engine, samples, scene
    from referee.proof import stakes as formal

    check_hooks(engine.Stakes, book, engine, scene, samples, formal)


def check_trophy() -> None:
    from referee.games.trophy import book, engine, samples, scene, solving
    from referee.proof import trophy as formal

    check_hooks(engine.TrophyRace, book, engine, scene, samples, formal, solving=solving)


def check_wolf() -> None:
    from referee.games.wolf import book, engine, samples, scene, solving
    from referee.proof import wolf as formal

    check_hooks(engine.WolfAndSheep, book, engine, scene, samples, formal, solving=solving)
