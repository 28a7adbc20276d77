"""Z3's ruling on one move, and whether it bears the engine out."""

from functools import cache
from typing import Any, Protocol

from attrs import frozen

from referee.games.chaos.game import Chaos
from referee.games.dada import Dada
from referee.games.draughts.game import Draughts
from referee.games.halma import Halma
from referee.games.protocol import AnyGame, Ply
from referee.games.race import BlindRace, Race
from referee.games.stakes import Stakes
from referee.games.trophy import TrophyRace
from referee.games.wolf import WolfAndSheep
from referee.model.verdict import Proof
from referee.proof.chaos import ChaosStatement
from referee.proof.dada import DadaStatement
from referee.proof.draughts import DraughtsStatement
from referee.proof.race import RaceStatement
from referee.proof.smt import Case, switch
from referee.proof.solver import Deadline, Timeout, solving
from referee.proof.stakes import StakesStatement
from referee.proof.stepping import HalmaStatement, WolfStatement
from referee.proof.trophy import TrophyStatement


class Statement(Protocol):
    def case(self, state: Any, event: Any, deadline: Deadline, in_full: bool) -> Case:
        """The move as assertions. With `in_full`, also what the solver finds beside it."""


@frozen
class Ruling:
    """`core` names the rules that the move breaks: none, if it is legal."""

    case: Case
    core: tuple[str, ...]


_chaos, _dada, _stakes = cache(ChaosStatement), cache(DadaStatement), cache(StakesStatement)
_halma, _wolf = cache(HalmaStatement), cache(WolfStatement)


def statement_of(game: AnyGame) -> Statement:
    """The formal statement of a game, from its rule book and what its tags say of the board."""
    match game:
        case Draughts():
            return DraughtsStatement(game.book, game.naming)
        case Chaos():
            return _chaos(game.book, len(game.players))
        case Dada():
            return _dada(game.book, game.track, game.horses, len(game.players))
        case Race():
            return RaceStatement(game.layout, len(game.players), isinstance(game, BlindRace))
        case TrophyRace():
            return TrophyStatement(game.track, game.distance, game.owners, game.marked)
        case Stakes():
            return _stakes(game.book, game.tokens)
        case Halma():
            return _halma(game.book)
        case WolfAndSheep():
            return _wolf(game.book)
    raise TypeError(f"{game.book.id} has no formal statement")


def rule_on(statement: Statement, state: Any, event: Any, deadline: Deadline) -> Ruling:
    return _ruling(statement.case(state, event, deadline, True), deadline)


def _ruling(case: Case, deadline: Deadline) -> Ruling:
    rules = {switch(rule): rule for rule in case.theory.rules}
    with solving(case.theory, [*case.position, *case.rival, *case.move], deadline) as solver:
        if solver.allows(*rules):
            return Ruling(case, ())
        core = [rules[name] for name in solver.minimal(list(rules))]
    return Ruling(case, tuple(rule for rule in core if rule != case.premise or len(core) == 1))


def prove(statement: Statement, ply: Ply, rule: str | None, seconds: float) -> Proof:
    """Z3 rules on the ply. Only then is that compared with the engine's `rule` (None: legal)."""
    try:
        ruling = rule_on(statement, ply.before, ply.event, Deadline(seconds))
    except Timeout:
        return Proof(result="timeout")
    agrees = not ruling.core if rule is None else rule in ruling.core
    result = "confirmed" if agrees else "disagrees"
    return Proof(result=result, core=ruling.core, witness=ruling.case.witness)


def prove_legal(statement: Statement, ply: Ply, seconds: float) -> Proof:
    """As `prove`, but quicker; in draughts Z3 must also reach the same next position."""
    deadline = Deadline(seconds)
    try:
        case = statement.case(ply.before, ply.event, deadline, False)
        is_draughts = isinstance(statement, DraughtsStatement)
        if isinstance(statement, DraughtsStatement) and statement.leads_to(
            case, ply.after, deadline
        ):
            return Proof(result="confirmed")
        core = _ruling(case, deadline).core
    except Timeout:
        return Proof(result="timeout")
    return Proof(result="disagrees" if core or is_draughts else "confirmed", core=core)
