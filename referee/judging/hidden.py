"""Games whose transcripts hide facts: Z3 looks for a world, and the engine replays it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from attrs import evolve

from referee.games.account import Objection, Ply, Replay
from referee.games.clauses import bad_position
from referee.games.movelist import HidingRules, ListMoves, ListRules
from referee.games.registry import family_of, setups
from referee.games.replay import replay
from referee.games.sequence import Setup, WrittenMove
from referee.model.errors import Unreadable
from referee.model.kinds import ProofResult, Severity
from referee.model.messages import Citation, Message
from referee.model.verdict import Proof
from referee.notation.transcript import Transcript
from referee.proof.puzzles import Puzzle, World
from referee.proof.smt import Case
from referee.proof.solver import Deadline, Timeout


def replay_hidden(setup: Setup, transcript: Transcript, seconds: float) -> Replay:
    rules, lines = _hiding(setup), _lines(setup)
    with _in_time(seconds):
        puzzle = _puzzle(setup, [line.move for line in lines])
        explained = puzzle.explained(Deadline(seconds))
        if explained < 0:
            raise bad_position(puzzle.unexplained(()))
        world = puzzle.world(explained)
        checked = _checked(rules, world, lines[: explained + 1], explained)
        result = (
            checked if checked.rules is rules else _replayed(rules, setup.start, lines[:explained])
        )
        fault = None
        if explained < len(lines):
            fault = _fault(puzzle, result, lines, transcript)
    forced = {square: rules.players[p] for square, p in (world.forced or {}).items()}
    return evolve(
        result,
        moves=setup.moves,
        fault=fault,
        end=result.end if world.is_ending_certain else None,
        forced_colours=None if world.forced is None else forced,
        is_final_certain=world.is_final_certain,
    )


def ruled_out(
    transcript: Transcript, account: Replay, seconds: float
) -> dict[str, dict[int, int]] | None:
    """What the accepted lines reveal of the hidden pieces. None if Z3 cannot tell in time."""
    setup = setups(account.rules.book, transcript)[0]
    puzzle = _puzzle(setup, [line.move for line in _lines(setup)[: account.reached]])
    try:
        return puzzle.ruled_out(Deadline(seconds))
    except Timeout:
        return None


def possible_moves(setup: Setup, seconds: float) -> list[str]:
    """The lines that some world allows after the set-up's moves."""
    rules, lines = _hiding(setup), _lines(setup)
    with _in_time(seconds):
        puzzle = _puzzle(setup, [line.move for line in lines])
        if puzzle.explained(Deadline(seconds)) < len(lines):
            return []
        finals = []
        for world in puzzle.outlooks():
            start = world.start if rules.revealed(world.equipment) is rules else setup.start
            finals.append(_replayed(rules, start, lines).final)
        moves = dict.fromkeys(move for final in finals for move in rules.conceivable(final))
        return rules.spelled(finals[0], puzzle.possible(list(moves)))


def puzzle_case(setup: Setup, fault: Objection, ply: Ply, seconds: float) -> Case | None:
    """The game up to `ply`, which stands in the place of the fault. None if nothing is hidden."""
    if not setup.rules.has_hidden_facts or fault.proof is None:
        return None
    earlier = [line.move for line in _lines(setup)[: ply.number - 1]]
    return _puzzle(setup, [*earlier, ply.move]).case()


@contextmanager
def _in_time(seconds: float) -> Iterator[None]:
    try:
        yield
    except Timeout:
        message = Message(
            "Z3 did not decide this game in {seconds:g} seconds; allow it more time",
            seconds=seconds,
        )
        raise Unreadable("solver-timeout", message) from None


def _hiding(setup: Setup) -> HidingRules[Any, Any]:
    assert isinstance(setup.rules, HidingRules)
    return setup.rules


def _lines(setup: Setup) -> list[WrittenMove]:
    return [setup.moves.written(index, None) for index in range(len(setup.moves))]


def _puzzle(setup: Setup, moves: Sequence[Any]) -> Puzzle:
    book, equipment = setup.rules.book, setup.rules.equipment
    puzzle: Puzzle = family_of(book).formal_statement().puzzle(book, equipment, setup.start, moves)
    return puzzle


def _replayed(rules: ListRules[Any, Any], start: Any, lines: Sequence[WrittenMove]) -> Replay:
    return replay(Setup(rules, start, ListMoves(rules, lines)), history=True)[0]


def _checked(
    rules: HidingRules[Any, Any], world: World, lines: Sequence[WrittenMove], explained: int
) -> Replay:
    """The engine checks the solver in turn: it must get just as far in the world found."""
    result = _replayed(rules.revealed(world.equipment), world.start, lines)
    if result.plies != explained:
        message = Message(
            "Z3 explains {explained} lines, but with the facts that it found the engine accepts "
            "{accepted}. This is a bug in referee: please report it",
            explained=explained,
            accepted=result.plies,
        )
        raise Unreadable("proof-disagrees", message, lines[min(explained, result.plies)].offset)
    return result


def _fault(
    puzzle: Puzzle, result: Replay, lines: Sequence[WrittenMove], transcript: Transcript
) -> Objection:
    """Why no world explains the line that follows the replay."""
    rules, state = result.rules, result.final
    move, text, offset, _ = lines[result.plies]
    ply = Ply(result.plies + 1, offset, text, rules.mover(state, move), move, state)
    rule = puzzle.certain_fault(ply.number)
    proof = Proof(result=ProofResult.CONFIRMED, core=(rule or puzzle.RULE,))
    if rule is None:
        conflict = [lines[number - 1] for number in puzzle.conflict(result.plies)]
        places = [
            Message(
                "line {line} ({move})", line=transcript.record.place(line.offset)[0], move=line.text
            )
            for line in conflict
        ]
        offsets = tuple(line.offset for line in conflict)
        message = puzzle.unexplained(places)
        return Objection(
            Severity.VIOLATION, puzzle.RULE, message, ply, proof=proof, conflict=offsets
        )
    # The engine names the first rule broken in one world, which need not be broken in all.
    foul = None if rules.successors(state, move) else rules.foul(state, move)
    if foul is not None and foul.rule == rule:
        return evolve(Objection.to_foul(foul, ply), legal=(), proof=proof)
    statement = rules.book.rules[rule].statement if rule in rules.book.rules else rule
    return Objection(Severity.VIOLATION, rule, Citation(statement), ply, proof=proof)
