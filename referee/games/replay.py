"""Replays a game's main line, variations and set-ups through the engine of any family.

A written move with several meanings splits the replay into branches. A move is a foul only if it is
illegal in all of them.

>>> from referee.games.registry import interpretations, rule_book
>>> from referee.notation.files.records import Record
>>> from referee.notation.transcript import Transcript
>>> transcript = Transcript(Record("1. 32-28 19-23 2. 37-32 *"))
>>> [replayed] = replay(interpretations(rule_book("international"), transcript)[0])
>>> replayed.plies, replayed.fault.ply.text, replayed.fault.rule
(2, '37-32', 'capture-required')
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from referee.games.plies import (
    Interpretation,
    MoveSequence,
    Objection,
    Ply,
    Replay,
    Skim,
    WrittenMove,
)
from referee.games.protocol import AnyRules, Ending
from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Message


class Trail:
    """A branch's history as a linked list, newest first. A step is a ply or a skimmed stretch."""

    def __init__(
        self, step: Ply | Skim, remarks: Sequence[Objection], earlier: "Trail | None"
    ) -> None:
        self.step = step
        self.remarks = remarks
        self.earlier = earlier


class Branch:
    """One way in which the game may have gone."""

    def __init__(self, state: Any, plies: int, trail: Trail | None = None) -> None:
        self.state = state
        self.plies = plies
        self.trail = trail


def replay(interpretation: Interpretation, history: bool = False) -> list[Replay]:
    """Replays a game. Returns a replay for each branch that gets furthest, the likeliest first.

    With `history` nothing is skimmed, and every ply is kept.
    """
    return replay_from(interpretation, [interpretation.start], 0, 0, history)


def replay_from(
    interpretation: Interpretation, states: Sequence[Any], index: int, plies: int, history: bool
) -> list[Replay]:
    """Replays from `states` and the move at `index`, with that number of `plies` already played."""
    walk = _Walk(interpretation.rules, history, list(interpretation.remarks))
    starts = [Branch(state, plies) for state in states]
    branches, refused, index = walk.play_line(starts, interpretation.moves, index)
    fault = None
    if refused is not None:
        fault = interpretation.moves.excused(walk.object_to(branches[0], refused), index)
    replays = [
        walk.make_replay(interpretation.moves, states[0], branch, fault, index)
        for branch in branches
    ]
    if fault is not None and len(replays) > 1:
        replays[0] = replays[0]._replace(other_finals=tuple([r.final for r in replays[1:]]))
    return replays


def find_first_foul(rules: AnyRules, moves: MoveSequence, state: Any, index: int, stop: int) -> int:
    """Returns the index of the first move that is illegal in every branch, or else `stop`."""
    walk = _Walk(rules, False, [], is_bare=True)
    return walk.play_stretch([Branch(state, 0)], moves, index, stop)[2]


def replay_without_fast_loop(interpretation: Interpretation) -> list[Branch]:
    """Replays without the fast loop, to check it. Returns the branches that get furthest."""
    walk = _Walk(interpretation.rules, True, [], is_bare=True)
    return walk.play_line([Branch(interpretation.start, 0)], interpretation.moves, 0)[0]


def play_written_move(rules: AnyRules, state: Any, written: WrittenMove, plies: int) -> list[Ply]:
    """Plays a written move. Returns a ply for each of its meanings, and none if it is illegal."""
    move, text, offset, width = written
    try:
        successors = rules.successors(state, move)
    except Unreadable as error:
        raise type(error)(error.rule, error.message, offset) from None
    player = rules.mover(state, move)
    return [
        Ply(plies + 1, offset, text, player, move, state, after, exact, width)
        for exact, after in successors
    ]


def object_to_move(rules: AnyRules, state: Any, written: WrittenMove, plies: int) -> Objection:
    """Returns the objection to an illegal move, which names the rule that it breaks."""
    move, text, offset, width = written
    try:
        foul = rules.foul(state, move)
    except Unreadable as error:
        raise type(error)(error.rule, error.message, offset) from None
    ply = Ply(plies + 1, offset, text, rules.mover(state, move), move, state, width=width)
    objection = Objection.to_foul(foul, ply)
    if plies > 0:
        return objection
    # The import is late because few games fail at their first move, and it slows the start-up.
    from referee.games.earlier_position import with_earlier_position

    return with_earlier_position(rules, objection)


class _Walk:
    """One pass of the branches through the moves. With `is_bare` it keeps no plies or remarks."""

    def __init__(
        self, rules: AnyRules, history: bool, remarks: list[Objection], is_bare: bool = False
    ) -> None:
        self.rules = rules
        self.history = history
        self.remarks = remarks
        self.is_bare = is_bare
        self.variation_plies: list[Ply] = []

    def play_line(
        self, branches: list[Branch], moves: MoveSequence, index: int
    ) -> tuple[list[Branch], WrittenMove | None, int]:
        """Plays a line. Returns the last branches, any refused move, and the index reached."""
        variations, set_ups, end = moves.variations(), moves.set_ups(), len(moves)
        if not (variations or set_ups):
            return self.play_stretch(branches, moves, index, end)
        pending = set(set_ups)
        stops = sorted({*variations, *set_ups, end})
        while True:
            if index in pending:
                pending.remove(index)
                branches = self._apply_set_up(branches[0], moves, index)
            if index == end:
                for variation in variations.get(index, ()):
                    self._play_variation(branches, [], variation)
                return branches, None, index
            stop = stops[bisect_right(stops, index)]
            if index not in variations:
                branches, _, index = self.play_stretch(branches, moves, index, stop, True)
                if index == stop:
                    continue
            written = moves.written(index, branches[0].state)
            following = self._advance(branches, moves, written)
            for replaced in range(index, index + written.width):
                for variation in variations.get(replaced, ()):
                    self._play_variation(branches, following, variation)
            if not following:
                return branches, written, index
            branches, index = following, index + written.width

    def play_stretch(
        self,
        branches: list[Branch],
        moves: MoveSequence,
        index: int,
        stop: int,
        stays_short: bool = False,
    ) -> tuple[list[Branch], WrittenMove | None, int]:
        """Plays moves that have no variation or set-up among them, and returns as `play_line` does.

        With `stays_short`, it stops before a move that spans `stop`.
        """
        while index < stop:
            if len(branches) == 1 and not self.history:
                only = branches[0]
                state, reached, plies, remarks = moves.skim(only.state, index, stop)
                if reached > index:
                    skim = only.plies, only.state, moves, index, reached
                    branches = [Branch(state, only.plies + plies, Trail(skim, remarks, only.trail))]
                    index = reached
                    if index == stop:
                        break
            written = moves.written(index, branches[0].state)
            if stays_short and index + written.width > stop:
                break
            following = self._advance(branches, moves, written)
            if not following:
                return branches, written, index
            branches, index = following, index + written.width
        return branches, None, index

    def object_to(self, branch: Branch, refused: WrittenMove) -> Objection:
        return object_to_move(self.rules, branch.state, refused, branch.plies)

    def _advance(
        self, branches: list[Branch], moves: MoveSequence, written: WrittenMove
    ) -> list[Branch]:
        """Plays one written move in every branch. Returns a branch for each state that results."""
        following: dict[Any, Branch] = {}
        for branch in branches:
            if self.is_bare:
                for _, after in self.rules.successors(branch.state, written.move):
                    following.setdefault(after, Branch(after, branch.plies + 1))
                continue
            plies = play_written_move(self.rules, branch.state, written, branch.plies)
            meanings = [ply.exact for ply in plies]
            for ply in plies:
                if ply.after not in following:
                    trail = Trail(ply, moves.remarks(ply, meanings), branch.trail)
                    following[ply.after] = Branch(ply.after, ply.number, trail)
        if len(following) > limits.BRANCHES:
            message = Message(
                "the ambiguous captures have more than {most} readings", most=limits.BRANCHES
            )
            raise Unreadable("limit", message, written.offset)
        return list(following.values())

    def _play_variation(
        self, before: list[Branch], after: list[Branch], moves: MoveSequence
    ) -> None:
        """Plays a variation, and keeps its plies and remarks. A foul in it is only a warning.

        `before` and `after` are the branches around the move that the variation is attached to.
        """
        may_go_on = bool(after) and 0 not in moves.set_ups()
        note = moves.goes_on_from(before[0].state) if may_go_on else None
        if note is not None:
            self.remarks.append(note)
        starts = [
            Branch(branch.state, branch.plies) for branch in (before if note is None else after)
        ]
        branches, refused, _ = self.play_line(starts, moves, 0)
        plies, _, remarks = _unwind_trail(branches[0].trail)
        self.variation_plies += plies
        self.remarks += remarks
        if refused is not None:
            fault = self.object_to(branches[0], refused)
            message = Message(
                "in a variation, {reason} ({rule})", reason=fault.message, rule=fault.rule
            )
            self.remarks.append(
                fault._replace(severity=Severity.WARNING, rule="variation-illegal", message=message)
            )

    def _apply_set_up(self, branch: Branch, moves: MoveSequence, index: int) -> list[Branch]:
        state, remarks = moves.set_up(index, branch.plies, branch.state)
        self.remarks += remarks
        return [Branch(state, branch.plies, branch.trail)]

    def make_replay(
        self, moves: MoveSequence, start: Any, branch: Branch, fault: Objection | None, index: int
    ) -> Replay:
        """Returns the `Replay` of a branch that has stopped at `index`."""
        rules, final = self.rules, branch.state
        plies, skims, remarks = _unwind_trail(branch.trail)
        end, draw = rules.ending(final), rules.first_draw(final)
        warnings = []
        if draw is not None and draw.ply is not None and draw.ply < branch.plies:
            warnings.append(_warn_of_passed_draw(draw, draw.ply, moves, plies))
        states = [start, *[ply.after for ply in plies if ply.after is not final], final]
        return Replay(
            rules,
            moves,
            start,
            final,
            branch.plies,
            index,
            end or draw,
            rules.digest(states),
            fault,
            tuple(warnings + self.remarks + remarks),
            tuple(plies),
            tuple(self.variation_plies),
            tuple(skims),
        )


def _warn_of_passed_draw(
    draw: Ending, number: int, moves: MoveSequence, plies: list[Ply]
) -> Objection:
    """Returns the warning that play went on after the draw at ply `number`."""
    if draw.needs_claim:
        message = Message(
            "a draw could be claimed here ({rule}: {detail}), but play went on",
            rule=draw.rule,
            detail=draw.detail,
        )
    else:
        message = Message(
            "the game was drawn here ({rule}: {detail}), but play went on",
            rule=draw.rule,
            detail=draw.detail,
        )
    widths, index = {ply.number: ply.width for ply in plies}, 0
    for earlier in range(1, number):
        index += widths.get(earlier) or moves.written(index, None).width
        index = min(index, len(moves) - 1)
    offset = moves.written(index, None).offset if number else -1
    return Objection(
        Severity.WARNING,
        "played-past-draw",
        message,
        offset=offset,
        ply_number=number,
        clause=draw.rule,
    )


def _unwind_trail(trail: Trail | None) -> tuple[list[Ply], list[Skim], list[Objection]]:
    """Returns a trail's plies, skims and remarks, oldest first."""
    trails = []
    while trail is not None:
        trails.append(trail)
        trail = trail.earlier
    plies: list[Ply] = []
    skims: list[Skim] = []
    remarks: list[Objection] = []
    for each in reversed(trails):
        step = each.step
        if isinstance(step, tuple):
            skims.append(step)
        else:
            plies.append(step)
        remarks += each.remarks
    return plies, skims, remarks
