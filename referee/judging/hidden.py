"""Judges games whose transcripts hide facts, such as the colours of the pieces.

Z3 looks for a *world*: a choice of the hidden facts under which the lines are legal. The engine
then replays the game in that world, as a check on Z3.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from referee.games.movelist import HidingRules, ListMoves, ListRules
from referee.games.plies import Interpretation, Objection, Ply, Replay, WrittenMove
from referee.games.registry import interpretations
from referee.games.replay import replay
from referee.model.deadline import OutOfTime, time_limit
from referee.model.errors import Unreadable
from referee.model.kinds import ProofResult, Scope, Severity
from referee.model.messages import Citation, Message
from referee.model.verdict import Proof
from referee.notation.movelist import bad_position
from referee.notation.transcript import Transcript
from referee.proof.hooks import puzzle_hooks
from referee.proof.puzzles import Puzzle, PuzzleScript, World


def replay_hidden(interpretation: Interpretation, transcript: Transcript, seconds: float) -> Replay:
    """Replays the lines as far as some world explains them. The next line is the fault.

    Raises `Unreadable` if no world fits the start, Z3 runs out of time, or the engine disagrees.
    """
    rules, lines = _hiding_rules(interpretation), _list_lines(interpretation)
    with _limit_solver_time(seconds):
        puzzle = _make_puzzle(interpretation, [line.move for line in lines])
        explained = puzzle.explained()
        if explained < 0:
            raise bad_position(puzzle.describe_unexplained(()))
        world = puzzle.world(explained)
        result = _replay_lines(
            rules.rules_in_world(world.equipment), world.start, lines[: explained + 1]
        )
        proof = _check_with_engine(puzzle, world, result, explained)
        if proof is not ProofResult.CONFIRMED:
            raise _disagreement(lines, min(explained, result.reached))
        if result.rules is not rules:
            # Z3's board is only one of many that fit, so the replay that is returned hides it.
            result = _replay_lines(rules, interpretation.start, lines[:explained])
        fault = None
        if explained < len(lines):
            fault = _object_to_next_line(puzzle, result, lines, proof)
    forced = {square: rules.players[p] for square, p in (world.forced or {}).items()}
    remarks = [*result.remarks, *rules.assumptions(result.history)]
    if fault is None and world.settled is not None:
        remarks += rules.closing_notes(world.settled)
    return result._replace(
        moves=interpretation.moves,
        remarks=tuple(remarks),
        fault=fault,
        end=result.end if world.is_ending_certain else None,
        forced_colours=None if world.forced is None else forced,
        is_final_certain=world.is_final_certain,
    )


def find_ruled_out(
    transcript: Transcript, replayed: Replay, seconds: float
) -> dict[str, dict[int, int]] | None:
    """Returns what the accepted lines reveal of the hidden pieces, or None if Z3 times out."""
    interpretation = interpretations(replayed.rules.book, transcript)[0]
    puzzle = _make_puzzle(
        interpretation, [line.move for line in _list_lines(interpretation)[: replayed.reached]]
    )
    try:
        with time_limit(seconds):
            return puzzle.ruled_out()
    except OutOfTime:
        return None


def find_first_unexplained(
    interpretation: Interpretation, guess: Any, seconds: float
) -> Objection | None:
    """Returns the objection to the first line that no world explains.

    The result is None if there is no such line, or if Z3 runs out of time. `guess` is the start of
    a likely world. If the engine replays every line from it, Z3 is not asked.
    """
    lines = _list_lines(interpretation)
    reached = _replay_lines(_hiding_rules(interpretation), guess, lines).reached
    if reached == len(lines):
        return None
    with suppress(OutOfTime), time_limit(seconds):
        for count in sorted({reached + 1, len(lines)}):
            puzzle = _make_puzzle(interpretation, [line.move for line in lines[:count]])
            explained = puzzle.explained()
            if 0 <= explained < count:
                line = lines[explained]
                message = Message("no choice of the hidden facts explains {move}", move=line.text)
                return Objection(Severity.VIOLATION, puzzle.RULE, message, offset=line.offset)
    return None


def list_possible_moves(interpretation: Interpretation, seconds: float) -> list[str]:
    """Returns the moves that some world allows after the interpretation's own.

    Raises `Unreadable` if Z3 runs out of time.
    """
    rules, lines = _hiding_rules(interpretation), _list_lines(interpretation)
    with _limit_solver_time(seconds):
        puzzle = _make_puzzle(interpretation, [line.move for line in lines])
        if puzzle.explained() < len(lines):
            return []
        finals = []
        for world in puzzle.list_distinct_worlds():
            start = (
                world.start
                if rules.rules_in_world(world.equipment) is rules
                else interpretation.start
            )
            finals.append(_replay_lines(rules, start, lines).final)
        moves = dict.fromkeys(
            move for final in finals for move in rules.list_conceivable_moves(final)
        )
        return rules.spelled(finals[0], puzzle.possible(list(moves)))


def puzzle_script(
    interpretation: Interpretation, fault: Objection, ply: Ply, seconds: float
) -> PuzzleScript | None:
    """Returns a certificate's script for the game with `ply` in place of the fault.

    The result is None if nothing is hidden.
    """
    if not interpretation.rules.has_hidden_facts or fault.proof is None:
        return None
    earlier = [line.move for line in _list_lines(interpretation) if line.offset < ply.offset]
    return _make_puzzle(interpretation, [*earlier, ply.move]).script()


@contextmanager
def _limit_solver_time(seconds: float) -> Iterator[None]:
    try:
        with time_limit(seconds):
            yield
    except OutOfTime:
        message = Message(
            "Z3 did not decide this game in {seconds:g} seconds; allow it more time",
            seconds=seconds,
        )
        raise Unreadable("solver-timeout", message) from None


def _hiding_rules(interpretation: Interpretation) -> HidingRules[Any, Any]:
    assert isinstance(interpretation.rules, HidingRules)
    return interpretation.rules


def _list_lines(interpretation: Interpretation) -> list[WrittenMove]:
    return [interpretation.moves.written(index, None) for index in range(len(interpretation.moves))]


def _make_puzzle(interpretation: Interpretation, moves: Sequence[Any]) -> Puzzle:
    book, equipment = interpretation.rules.book, interpretation.rules.equipment
    return puzzle_hooks(book).puzzle(book, equipment, interpretation.start, moves)


def _replay_lines(rules: ListRules[Any, Any], start: Any, lines: Sequence[WrittenMove]) -> Replay:
    return replay(Interpretation(rules, start, ListMoves(rules, lines)), history=True)[0]


def _check_with_engine(puzzle: Puzzle, world: World, result: Replay, explained: int) -> ProofResult:
    """Checks that in Z3's world the engine gets just as far, and to the same end."""
    winner = None if world.winner is None else result.rules.players[world.winner]
    agrees = (
        result.reached == explained
        and puzzle.facts(result.final) == world.final
        and (result.end and result.end.winner) == winner
    )
    return ProofResult.CONFIRMED if agrees else ProofResult.DISAGREES


def _disagreement(lines: Sequence[WrittenMove], index: int) -> Unreadable:
    message = Message(
        "with the hidden facts that Z3 found, the engine does not come to the same position here. "
        "This is a bug in referee: please report it"
    )
    offset = lines[min(index, len(lines) - 1)].offset if lines else -1
    return Unreadable("proof-disagrees", message, offset)


def _object_to_next_line(
    puzzle: Puzzle, result: Replay, lines: Sequence[WrittenMove], checked: ProofResult
) -> Objection:
    """Returns the objection to the first line after the replay, which no world explains."""
    rules, state = result.rules, result.final
    move, text, offset, _ = lines[result.reached]
    ply = Ply(result.plies + 1, offset, text, rules.mover(state, move), move, state)
    rule = puzzle.find_certain_fault(result.reached + 1)
    proof = Proof(result=checked, core=(rule or puzzle.RULE,), scope=Scope.ALONE)
    if rule is None:
        conflict = [lines[number - 1] for number in puzzle.conflict(result.reached)]
        # A line that records a lost turn has the number of the move before it.
        starts = [each.offset for each in (*result.history, ply)]
        places = [
            Message("move {number} ({move})", number=bisect(starts, line.offset), move=line.text)
            for line in conflict
        ]
        offsets = tuple(line.offset for line in conflict)
        message = puzzle.describe_unexplained(places)
        return Objection(
            Severity.VIOLATION, puzzle.RULE, message, ply, proof=proof, conflict=offsets
        )
    # The engine names the first rule broken in one world, which need not be broken in all.
    foul = None if rules.successors(state, move) else rules.foul(state, move)
    if foul is not None and foul.rule == rule:
        return Objection.to_foul(foul, ply)._replace(legal=(), proof=proof)
    statement = rules.book.rules[rule].statement if rule in rules.book.rules else rule
    return Objection(Severity.VIOLATION, rule, Citation(statement), ply, proof=proof)
