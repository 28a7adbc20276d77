"""The one replay: main line, variations, set-ups, and every reading of an ambiguous move."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from attrs import evolve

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
    """The steps of one reading, newest first: plies looked at closely, and stretches skimmed."""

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
    """A replay for each reading that lasts longest, the likeliest first.

    With `history` nothing is skimmed, and every ply is kept.
    """
    return replay_from(interpretation, [interpretation.start], 0, 0, history)


def replay_from(
    interpretation: Interpretation, states: Sequence[Any], index: int, plies: int, history: bool
) -> list[Replay]:
    """As `replay`, from the written move at `index`, when so many plies have been played."""
    walk = _Walk(interpretation.rules, history, list(interpretation.remarks))
    starts = [Branch(state, plies) for state in states]
    readings, refused, index = walk.follow(starts, interpretation.moves, index)
    fault = None
    if refused is not None:
        fault = interpretation.moves.excused(walk.fault(readings[0], refused), index)
    return [
        walk.account(interpretation.moves, states[0], reading, fault, index) for reading in readings
    ]


def reach(rules: AnyRules, moves: MoveSequence, state: Any, index: int, stop: int) -> int:
    """The index of the first move from `index` that no reading accepts, or else `stop`."""
    walk = _Walk(rules, False, [], is_bare=True)
    return walk.stretch([Branch(state, 0)], moves, index, stop)[2]


def careful_ends(interpretation: Interpretation) -> list[Branch]:
    """The readings that last longest if nothing is skimmed, with no account kept."""
    walk = _Walk(interpretation.rules, True, [], is_bare=True)
    return walk.follow([Branch(interpretation.start, 0)], interpretation.moves, 0)[0]


def advanced(rules: AnyRules, state: Any, written: WrittenMove, plies: int) -> list[Ply]:
    """The move as a ply, once for each of its meanings; none if it is illegal."""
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


def objection_to(rules: AnyRules, state: Any, written: WrittenMove, plies: int) -> Objection:
    """The violation that an illegal move is."""
    move, text, offset, width = written
    try:
        foul = rules.foul(state, move)
    except Unreadable as error:
        raise type(error)(error.rule, error.message, offset) from None
    ply = Ply(plies + 1, offset, text, rules.mover(state, move), move, state, width=width)
    return Objection.to_foul(foul, ply)


class _Walk:
    """A `bare` walk only finds how far the moves go, and keeps no account."""

    def __init__(
        self, rules: AnyRules, history: bool, remarks: list[Objection], is_bare: bool = False
    ) -> None:
        self.rules = rules
        self.history = history
        self.remarks = remarks
        self.is_bare = is_bare
        self.variation_plies: list[Ply] = []

    def follow(
        self, readings: list[Branch], moves: MoveSequence, index: int
    ) -> tuple[list[Branch], WrittenMove | None, int]:
        """The readings at the end, or else before the move that is refused, with its index."""
        variations, set_ups, end = moves.variations(), moves.set_ups(), len(moves)
        if not (variations or set_ups):
            return self.stretch(readings, moves, index, end)
        pending = set(set_ups)
        stops = sorted({*variations, *set_ups, end})
        while True:
            if index in pending:
                pending.remove(index)
                readings = self._set_up(readings[0], moves, index)
            if index == end:
                for variation in variations.get(index, ()):
                    self._variation(readings, [], variation)
                return readings, None, index
            stop = stops[bisect_right(stops, index)]
            if index not in variations:
                readings, _, index = self.stretch(readings, moves, index, stop, True)
                if index == stop:
                    continue
            written = moves.written(index, readings[0].state)
            following = self._advance(readings, moves, written)
            for replaced in range(index, index + written.width):
                for variation in variations.get(replaced, ()):
                    self._variation(readings, following, variation)
            if not following:
                return readings, written, index
            readings, index = following, index + written.width

    def stretch(
        self,
        readings: list[Branch],
        moves: MoveSequence,
        index: int,
        stop: int,
        stays_short: bool = False,
    ) -> tuple[list[Branch], WrittenMove | None, int]:
        """Follows moves with nothing between them. With `stays_short`, none that spans `stop`."""
        while index < stop:
            if len(readings) == 1 and not self.history:
                only = readings[0]
                state, reached = moves.skim(only.state, index, stop)
                if reached > index:
                    trail = Trail((only.plies, only.state, moves, index, reached), (), only.trail)
                    readings = [Branch(state, only.plies + reached - index, trail)]
                    index = reached
                    if index == stop:
                        break
            written = moves.written(index, readings[0].state)
            if stays_short and index + written.width > stop:
                break
            following = self._advance(readings, moves, written)
            if not following:
                return readings, written, index
            readings, index = following, index + written.width
        return readings, None, index

    def fault(self, reading: Branch, refused: WrittenMove) -> Objection:
        return objection_to(self.rules, reading.state, refused, reading.plies)

    def _advance(
        self, readings: list[Branch], moves: MoveSequence, written: WrittenMove
    ) -> list[Branch]:
        following: dict[Any, Branch] = {}
        for reading in readings:
            if self.is_bare:
                for _, after in self.rules.successors(reading.state, written.move):
                    following.setdefault(after, Branch(after, reading.plies + 1))
                continue
            plies = advanced(self.rules, reading.state, written, reading.plies)
            meanings = [ply.exact for ply in plies]
            for ply in plies:
                if ply.after not in following:
                    trail = Trail(ply, moves.remarks(ply, meanings), reading.trail)
                    following[ply.after] = Branch(ply.after, ply.number, trail)
        if len(following) > limits.READINGS:
            message = Message(
                "the ambiguous captures have more than {most} readings", most=limits.READINGS
            )
            raise Unreadable("limit", message, written.offset)
        return list(following.values())

    def _variation(self, before: list[Branch], after: list[Branch], moves: MoveSequence) -> None:
        note = moves.goes_on_from(before[0].state) if after else None
        if note is not None:
            self.remarks.append(note)
        starts = [Branch(r.state, r.plies) for r in (before if note is None else after)]
        readings, refused, _ = self.follow(starts, moves, 0)
        plies, _, remarks = _unwound(readings[0].trail)
        self.variation_plies += plies
        self.remarks += remarks
        if refused is not None:
            fault = self.fault(readings[0], refused)
            message = Message(
                "in a variation, {reason} ({rule})", reason=fault.message, rule=fault.rule
            )
            self.remarks.append(
                evolve(fault, severity=Severity.WARNING, rule="variation-illegal", message=message)
            )

    def _set_up(self, reading: Branch, moves: MoveSequence, index: int) -> list[Branch]:
        state, remarks = moves.set_up(index, reading.plies, reading.state)
        self.remarks += remarks
        return [Branch(state, reading.plies, reading.trail)]

    def account(
        self, moves: MoveSequence, start: Any, reading: Branch, fault: Objection | None, index: int
    ) -> Replay:
        rules, final = self.rules, reading.state
        plies, skims, remarks = _unwound(reading.trail)
        end, draw = rules.ending(final), rules.first_draw(final)
        warnings = []
        if draw is not None and draw.ply is not None and draw.ply < reading.plies:
            warnings.append(_played_past(draw, draw.ply, moves, plies))
        states = [start, *[ply.after for ply in plies if ply.after is not final], final]
        return Replay(
            rules,
            moves,
            start,
            final,
            reading.plies,
            index,
            end or draw,
            rules.digest(states),
            fault,
            tuple(warnings + self.remarks + remarks),
            tuple(plies),
            tuple(self.variation_plies),
            tuple(skims),
        )


def _played_past(draw: Ending, number: int, moves: MoveSequence, plies: list[Ply]) -> Objection:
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
    extra = sum([ply.width - 1 for ply in plies if ply.number < number])
    offset = moves.written(number - 1 + extra, None).offset if number else -1
    return Objection(
        Severity.WARNING,
        "played-past-draw",
        message,
        offset=offset,
        ply_number=number,
        clause=draw.rule,
    )


def _unwound(trail: Trail | None) -> tuple[list[Ply], list[Skim], list[Objection]]:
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
