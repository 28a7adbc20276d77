"""A game as the viewer steps through it: a frame for each ply, and a line for each variation.

A frame is the position before a ply, with that ply's move. It lists only the pieces that changed.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from referee.games.plies import MoveSequence, Objection, Ply, Replay, WrittenMove
from referee.games.scene import Piece, Route, RuledOut, Scene
from referee.judging.clocks.sheet import clock_sheet
from referee.judging.clocks.timing import ClockReading, run_clocks
from referee.judging.judgement import Judgement
from referee.model.kinds import Form, Severity
from referee.model.messages import shown
from referee.notation.clocks import clock_face, has_clock_commands
from referee.notation.movelist import read_comments
from referee.notation.pdn.moves import Line
from referee.notation.pdn.movetext import read_movetext
from referee.notation.transcript import Transcript
from referee.report.html.positions import View, filled, pieces_view, route_views, state_facts
from referee.report.html.rule_names import page_text

_MARK = re.compile(r"\(?[!?*]+\)?|\$\d+|[-+=/#±∓∞□⩲⩱]+")
# The numbered marks that have a usual sign. The others are not shown.
_NUMBERED_MARKS = {
    "$1": "!", "$2": "?", "$3": "!!", "$4": "??", "$5": "!?", "$6": "?!", "$7": "□",
    "$10": "=", "$11": "=", "$12": "=", "$13": "∞", "$14": "+=", "$15": "=+",
    "$16": "±", "$17": "∓", "$18": "+−", "$19": "−+", "$20": "+−", "$21": "−+",
}  # fmt: skip
# What programs leave in comments for each other, such as `[%eval 0.3]`.
_COMMAND = re.compile(r"\[%[^\[\]]*\]")
_MOST_ALLOWED = 3
_HAS_A_REQUIRED_MOVE = ("capture-", "wrong-square", "no-overtaking", "reclaim-", "pass-")


class Annotations:
    """A game's comments and marks, keyed by the offset of the move that they follow.

    `opening` has the comments that come before a line's first move, and `alone` those of a game
    with no moves, such as a problem.
    """

    def __init__(self, transcript: Transcript, replay: Replay) -> None:
        self.opening: defaultdict[int, list[str]] = defaultdict(list)
        self.alone: list[str] = []
        self.comments: defaultdict[int, list[str]] = defaultdict(list)
        self.marks: defaultdict[int, str] = defaultdict(str)
        if replay.rules.book.FORM is Form.PDN:
            self._read_line(read_movetext(transcript.header, True, transcript.from_zero).main)
        else:
            moves = replay.moves
            offsets = [moves.written(index, None).offset for index in range(len(moves))]
            self._place(offsets, read_comments(transcript.header))

    def _read_line(self, line: Line) -> None:
        offsets = [line.written(index).offset for index in range(len(line.moves))]
        self._place(offsets, [(offset, text) for _, offset, text in line.annotations])
        for _, variation in line.variations:
            self._read_line(variation)

    def _place(self, moves: Sequence[int], asides: Iterable[tuple[int, str]]) -> None:
        for offset, text in asides:
            before = bisect_right(moves, offset)
            if _MARK.fullmatch(text):
                mark = _NUMBERED_MARKS.get(text, "") if text.startswith("$") else text
                if before and mark:
                    self.marks[moves[before - 1]] += mark if mark[0] in "!?" else f" {mark}"
            elif comment := _for_people(text):
                if before:
                    self.comments[moves[before - 1]].append(comment)
                else:
                    (self.opening[moves[0]] if moves else self.alone).append(comment)


def _for_people(text: str) -> str:
    """A comment without its brackets and its commands."""
    text = text.strip()
    inner = text[1:-1] if text.startswith("{") and text.endswith("}") else text.lstrip("#%")
    return " ".join(_COMMAND.sub(" ", inner).split())


class PlayedLine(NamedTuple):
    """How the game went: the plies that stand, the replay that ends them, and every objection."""

    history: Sequence[Ply]
    last: Replay
    objections: Sequence[Objection]


class _Step(NamedTuple):
    """A written move, at the index `at`. It has no `ply` if the replay stopped before it."""

    at: int
    number: int
    written: WrittenMove
    ply: Ply | None


def is_foul(objection: Objection) -> bool:
    return objection.ply is not None and objection.ply.exact is None


class Frames:
    def __init__(
        self,
        judgement: Judgement,
        replay: Replay,
        played: PlayedLine,
        scene: Scene,
        ruled_out: RuledOut,
    ) -> None:
        self.replay = replay
        self.played = played
        self.scene = scene
        self.ruled_out = ruled_out
        self.numbering = judgement.numbering()
        self.annotations = Annotations(judgement.transcript, replay)
        objections = [*replay.remarks, *played.last.remarks, *played.objections]
        self.fouls = {o.ply.offset: o for o in objections if o.ply and is_foul(o)}
        self.conflicting = {offset for o in objections for offset in o.conflict}
        self.noted = {o.offset if o.ply is None else o.ply.offset for o in objections}
        refused = [foul.ply for foul in self.fouls.values() if foul.ply]
        plies = [*refused, *replay.variation_plies, *played.last.variation_plies, *played.history]
        self.plies = {ply.offset: ply for ply in plies}
        self.readings = _clock_readings(judgement, replay, played.history)

    def main_line(self) -> View:
        return self._line(self.replay.moves, 1, set(), is_main=True)

    def _steps(self, moves: MoveSequence, number: int) -> Iterator[_Step]:
        index = 0
        while index < len(moves):
            written = moves.written(index, None)
            ply = self.plies.get(written.offset)
            if ply is not None:
                written, number = WrittenMove(ply.move, ply.text, ply.offset, ply.width), ply.number
            yield _Step(index, number, written, ply)
            index, number = index + written.width, number + 1

    def _line(self, moves: MoveSequence, number: int, drawn: set[Piece], is_main: bool) -> View:
        """The frames of one line. `drawn` has the pieces of the frame that it branches from."""
        steps = list(self._steps(moves, number))
        plies = [step.ply for step in steps if step.ply is not None]
        states = [ply.before for ply in plies]
        if plies and plies[-1].after is not None:
            states.append(self.played.last.final if is_main else plies[-1].after)
        elif is_main and not plies:
            states.append(self.played.last.final)
        variations, set_ups = moves.variations(), set(moves.set_ups())
        frames = []
        for at, picture in enumerate(self.scene.pictures(states, self.ruled_out)):
            step = steps[at] if at < len(plies) else None
            mover = step.ply.player if step and step.ply else None
            pieces = set(picture.pieces)
            frame = filled(
                add=pieces_view(pieces - drawn),
                remove=pieces_view(drawn - pieces),
                is_set_up=(steps[at].at if at < len(steps) else len(moves)) in set_ups or None,
                clocks=self._clocks(at) if is_main else None,
            )
            frame |= state_facts(self.scene, states[at], picture, mover)
            if step is not None and step.ply is not None:
                reading = self.readings.get(step.number) if is_main else None
                frame |= self._written(moves, step, variations, pieces, reading)
                frame |= self._played(step.ply)
            frames.append(frame)
            drawn = pieces
        opening = self.annotations.alone if is_main else None
        if steps:
            opening = self.annotations.opening.get(moves.written(0, None).offset)
        return {"frames": frames} | filled(
            comments=opening,
            unplayed=[self._written(moves, e, variations, drawn) for e in steps[len(plies) :]],
        )

    def _written(
        self,
        moves: MoveSequence,
        step: _Step,
        variations: Mapping[int, Sequence[MoveSequence]],
        drawn: set[Piece],
        reading: ClockReading | None = None,
    ) -> View:
        """The move as the score sheet has it."""
        span = range(step.at, step.at + step.written.width)
        spanned = [moves.written(index, None) for index in span]
        comments: list[str] = []
        for written in spanned:
            # In a move list, the further lines of a ply are turns that a player sits out.
            if written is not spanned[0] and not self.numbering.columns:
                comments.append(written.text)
            comments += self.annotations.comments.get(written.offset, ())
        lines = [line for index in span for line in variations.get(index, ())]
        return filled(
            move=step.written.text,
            number=self.numbering.move_number(step.number),
            column=self.numbering.column(step.number) or None,
            marks="".join(self.annotations.marks.get(written.offset, "") for written in spanned),
            clock=reading and _clock_after(reading),
            comments=comments,
            variations=[self._line(line, step.number, drawn, is_main=False) for line in lines],
        )

    def _played(self, ply: Ply) -> View:
        scene, foul = self.scene, self.fouls.get(ply.offset)
        if ply.exact is None:
            routes = scene.attempt(ply.before, ply.move)
        else:
            routes = scene.routes(ply.before, ply.exact, ply.after)
        is_listed = not self.numbering.columns and ply.player is not None
        return filled(
            place=shown(self.numbering.place(ply.number, None if is_listed else ply.player)),
            mover=scene.owners.index(ply.player) if is_listed else None,
            offset=ply.offset if ply.offset in self.noted else None,
            routes=route_views(routes),
            foul=foul and _broken_rule(foul),
            reason=foul and page_text(self.numbering.placed(foul.message)),
            is_doubtful=(foul and foul.severity is Severity.ERROR) or None,
            allowed=foul and route_views(self._allowed(ply.before, foul, routes)),
            is_conflicting=ply.offset in self.conflicting or None,
        )

    def _allowed(self, state: Any, foul: Objection, played: list[Route]) -> list[Route]:
        """If part of the foul is legal, only the legal ways to complete that part."""
        is_forced = _broken_rule(foul).startswith(_HAS_A_REQUIRED_MOVE)
        if not is_forced and len(foul.legal) > _MOST_ALLOWED:
            return []
        kept = {route for route in played if not route.is_written} if len(played) > 1 else set()
        texts = foul.legal if kept else foul.legal[:_MOST_ALLOWED]
        moves = [self.scene.spelled_routes(state, text) for text in texts]
        moves = [routes for routes in moves if kept <= set(routes)] or moves
        return [route for routes in moves[:_MOST_ALLOWED] for route in routes if route not in kept]

    def _clocks(self, plies: int) -> View | None:
        reading = self.readings.get(plies)
        if reading is None:
            return None
        left = enumerate((reading.white, reading.black))
        return {str(side): "" if time is None else clock_face(time) for side, time in left}


def _broken_rule(foul: Objection) -> str:
    """A foul in a variation is a warning, whose message names the rule."""
    return foul.clause if foul.severity is Severity.WARNING and foul.clause else foul.rule


def _clock_readings(
    judgement: Judgement, replay: Replay, history: Sequence[Ply]
) -> dict[int, ClockReading]:
    if replay.rules.book.FORM is not Form.PDN or not has_clock_commands(judgement.record.text):
        return {}
    timing = run_clocks(clock_sheet(judgement.transcript, replay, history))
    return {reading.ply: reading for reading in timing.readings}


def _clock_after(reading: ClockReading) -> str:
    """The time that the mover has left, or else, after a plus, what the move took."""
    left = reading.white if reading.player == "white" else reading.black
    if left is not None:
        return clock_face(left)
    return "" if reading.spent is None else f"+{clock_face(reading.spent)}"
