"""Describes a game for the viewer: a frame for each ply, and a line for each variation.

A frame is the position before a ply, with that ply's move. It lists only the pieces that changed.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from attrs import Factory, define

from referee.games.plies import Objection, Ply, Replay
from referee.games.scene import DrawnPiece, Route, RuledOut, Scene
from referee.judging.clocks.sheet import read_clock_sheet
from referee.judging.clocks.timing import ClockReading, run_clocks
from referee.judging.judgement import Judgement
from referee.model.kinds import Form, Severity
from referee.model.messages import shown, side_name
from referee.model.numbering import name_place
from referee.notation.clocks import format_clock, has_clock_commands
from referee.notation.entries import Entry, EntryKind
from referee.report.html.positions import View, compact_view, pieces_view, route_views, state_facts
from referee.report.html.rule_names import page_text

# These numbered marks have a usual sign. The others are not shown.
_NUMBERED_MARKS = {
    "$1": "!", "$2": "?", "$3": "!!", "$4": "??", "$5": "!?", "$6": "?!", "$7": "□",
    "$10": "=", "$11": "=", "$12": "=", "$13": "∞", "$14": "+=", "$15": "=+",
    "$16": "±", "$17": "∓", "$18": "+−", "$19": "−+", "$20": "+−", "$21": "−+",
}  # fmt: skip
# This matches what programs leave in comments for each other, such as `[%eval 0.3]`.
_COMMAND = re.compile(r"\[%[^\[\]]*\]")
_MOST_ALLOWED = 3
_HAS_A_REQUIRED_MOVE = ("capture-", "wrong-square", "no-overtaking", "reclaim-", "pass-")


class PlayedLine(NamedTuple):
    """A game as it was played: the plies that stand, their last replay, and every objection."""

    history: Sequence[Ply]
    last: Replay
    objections: Sequence[Objection]


@define
class _Box:
    """A move or a gap, with all that is written about it. It has a `ply` if it was replayed.

    `leading` has the comments that lead up to it, and `comments` those that directly follow it.
    Each variation comes with the comments that follow that.
    """

    entry: Entry
    ply: Ply | None
    is_set_up: bool
    leading: list[str]
    marks: str = ""
    comments: list[str] = Factory(list)
    variations: list[tuple[Entry, list[str]]] = Factory(list)

    def add_comments(self, comments: Iterable[str]) -> None:
        (self.variations[-1][1] if self.variations else self.comments).extend(comments)


def is_about_refused_ply(objection: Objection) -> bool:
    return objection.ply is not None and objection.ply.exact is None


class Frames:
    """The builder of one game's frames, which pairs each written move with its replayed ply."""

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
        self.judgement = judgement
        objections = [*replay.remarks, *played.last.remarks, *played.objections]
        self.fouls = {o.ply.offset: o for o in objections if o.ply and is_about_refused_ply(o)}
        self.conflicting = {offset for o in objections for offset in o.conflict}
        self.noted = {o.offset if o.ply is None else o.ply.offset for o in objections}
        refused = [foul.ply for foul in self.fouls.values() if foul.ply]
        plies = [*refused, *replay.variation_plies, *played.last.variation_plies, *played.history]
        self.plies = {ply.offset: ply for ply in plies}
        self.readings = _clock_readings(judgement, replay, played.history)

    def main_line(self) -> View:
        """Returns the frames of the whole game, with its variations inside them."""
        body = self.judgement.transcript.header.body
        entries = [entry for entry in self.judgement.entries() if entry.start >= body]
        return self._describe_line(entries, set(), is_main=True)

    def _split_entries(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Yields the written entries. Jumps that the replay did not take as one move are split."""
        for entry in entries:
            ply = self.plies.get(entry.start)
            if entry.is_ply and ply is not None and ply.width < len(entry.entries):
                jumps = entry.entries[:1] + entry.entries[ply.width :]
                yield from (j._replace(number=entry.number, column=entry.column) for j in jumps)
            elif entry.text and entry.kind is not EntryKind.RESULT:
                yield entry

    def _fill_boxes(self, entries: Iterable[Entry]) -> tuple[list[_Box], list[str], bool]:
        """Returns a line's boxes, its comments if it has no box, and whether a set-up ends it."""
        boxes: list[_Box] = []
        waiting: list[str] = []
        early: list[tuple[Entry, list[str]]] = []
        is_set_up, text = False, self.judgement.record.text
        for entry in self._split_entries(entries):
            last = boxes[-1] if boxes else None
            if entry.is_ply:
                boxes.append(_Box(entry, self.plies.get(entry.start), is_set_up, waiting))
                boxes[-1].variations, waiting, early, is_set_up = early, [], [], False
            elif entry.kind is EntryKind.SET_UP:
                is_set_up = True
            elif entry.kind is EntryKind.VARIATION:
                (last.variations if last else early).append((entry, []))
            elif entry.kind is EntryKind.MARK:
                if last is not None:
                    last.marks += _mark_text(entry.text)
            elif last is None or (
                # In a move list, a comment that is on no move's line leads up to the next move.
                not self.numbering.columns and "\n" in text[last.entry.end : entry.start]
            ):
                waiting += _comment_texts(entry.text)
            else:
                last.add_comments(_comment_texts(entry.text))
        if boxes:
            boxes[-1].add_comments(waiting)
        return boxes, [] if boxes else waiting, is_set_up

    def _describe_line(
        self, entries: Iterable[Entry], drawn: set[DrawnPiece], is_main: bool
    ) -> View:
        """Returns one line's frames. `drawn` has the pieces of the frame that it branches from."""
        boxes, comments, ends_with_set_up = self._fill_boxes(entries)
        played = [(at, box.ply) for at, box in enumerate(boxes) if box.ply is not None]
        states = [ply.before for _, ply in played]
        if played and played[-1][1].after is not None:
            states.append(self.played.last.final if is_main else played[-1][1].after)
        elif is_main and not played:
            states.append(self.played.last.final)
        frames, reached = [], 0
        for count, picture in enumerate(self.scene.pictures(states, self.ruled_out)):
            at, ply = played[count] if count < len(played) else (reached, None)
            is_set_up = boxes[at].is_set_up if at < len(boxes) else ends_with_set_up
            pieces = set(picture.pieces)
            frame = compact_view(
                add=pieces_view(pieces - drawn),
                remove=pieces_view(drawn - pieces),
                is_set_up=is_set_up or None,
                clocks=self._clocks(count) if is_main else None,
                # The board goes on past an illegible move's mark, and past a turn that is sat out.
                skipped=[self._describe_box(box, pieces) for box in boxes[reached:at]],
            )
            frame |= state_facts(self.scene, states[count], picture, ply.player if ply else None)
            if ply is not None:
                reading = self.readings.get(ply.number) if is_main else None
                frame |= self._describe_box(boxes[at], pieces, reading) | self._describe_ply(
                    boxes[at], ply
                )
                reached = at + 1
            frames.append(frame)
            drawn = pieces
        unplayed = [self._describe_box(box, drawn) for box in boxes[reached:]]
        return {"frames": frames} | compact_view(comments=comments, unplayed=unplayed)

    def _describe_box(
        self, box: _Box, drawn: set[DrawnPiece], reading: ClockReading | None = None
    ) -> View:
        """Describes a move as the sheet has it. If replayed, it is in its player's column."""
        entry, ply, columns = box.entry, box.ply, self.numbering.columns
        spelling = str(entry.move or entry.value or entry.text)
        column = columns.index(ply.player) if ply and ply.player in columns else entry.column
        return compact_view(
            move=spelling if ply is None else ply.text,
            number=entry.number,
            column=column or None,
            marks=box.marks,
            clock=reading and _clock_after(reading),
            leading=box.leading,
            comments=box.comments,
            variations=[
                self._describe_line(variation.entries, drawn, is_main=False)
                | compact_view(after=after)
                for variation, after in box.variations
            ],
        )

    def _describe_ply(self, box: _Box, ply: Ply) -> View:
        """Describes a move as it was replayed: its place, its routes, and any foul."""
        foul, routes = self.fouls.get(ply.offset), played_routes(self.scene, ply)
        is_listed = not self.numbering.columns and ply.player is not None
        side = (ply.player or box.entry.side) if self.numbering.columns else None
        return compact_view(
            place=shown(name_place(box.entry.number, side and side_name(side))),
            mover=self.scene.owners.index(ply.player) if is_listed else None,
            offset=ply.offset if ply.offset in self.noted else None,
            routes=route_views(routes),
            foul=foul and _broken_rule(foul),
            reason=foul and page_text(self.numbering.placed(foul.message)),
            is_doubtful=(foul and foul.severity is Severity.ERROR) or None,
            allowed=foul and route_views(allowed_routes(self.scene, foul, routes)),
            is_conflicting=ply.offset in self.conflicting or None,
        )

    def _clocks(self, plies: int) -> View | None:
        """Returns each side's time left after this many plies, or None if it is not recorded."""
        reading = self.readings.get(plies)
        if reading is None:
            return None
        left = enumerate((reading.white, reading.black))
        return {str(side): "" if time is None else format_clock(time) for side, time in left}


def played_routes(scene: Scene, ply: Ply) -> list[Route]:
    """Returns the routes of a ply: as it was played if legal, and otherwise as it was tried."""
    if ply.exact is None:
        return scene.attempt(ply.before, ply.move)
    return scene.routes(ply.before, ply.exact, ply.after)


def allowed_routes(scene: Scene, foul: Objection, played: list[Route]) -> list[Route]:
    """Returns the routes to draw beside a foul's own: those of the few moves that were allowed.

    If part of the foul is legal, they complete that part. No route of the foul is among them.
    """
    assert foul.ply is not None
    moves = [scene.spelled_routes(foul.ply.before, text) for text in foul.legal]
    forbidden = {route.squares for route in played if route.is_written or len(played) == 1}
    moves = [routes for routes in moves if forbidden.isdisjoint(r.squares for r in routes)]
    if len(moves) > _MOST_ALLOWED and not _broken_rule(foul).startswith(_HAS_A_REQUIRED_MOVE):
        starts = [route.squares[:1] for route in played]
        moves = [routes for routes in moves if [r.squares[:1] for r in routes] == starts]
        moves = moves if len(moves) <= _MOST_ALLOWED else []
    kept = {route for route in played if route.squares not in forbidden}
    moves = [routes for routes in moves if kept <= set(routes)] or moves
    return [route for routes in moves[:_MOST_ALLOWED] for route in routes if route not in kept]


def _mark_text(mark: str) -> str:
    sign = _NUMBERED_MARKS.get(mark, "") if mark.startswith("$") else mark
    return sign if sign[:1] in "!?" else f" {sign}"


def _comment_texts(text: str) -> list[str]:
    """Returns the comment without its brackets and its commands, unless nothing else is in it."""
    inner = text[1:-1] if text.startswith("{") and text.endswith("}") else text.lstrip("#%")
    words = _COMMAND.sub(" ", inner).split()
    return [" ".join(words)] if words else []


def _broken_rule(foul: Objection) -> str:
    """Returns the id of the rule that a foul breaks. A variation's warning has it as `clause`."""
    return foul.clause if foul.severity is Severity.WARNING and foul.clause else foul.rule


def _clock_readings(
    judgement: Judgement, replay: Replay, history: Sequence[Ply]
) -> dict[int, ClockReading]:
    if replay.rules.book.FORM is not Form.PDN or not has_clock_commands(judgement.record.text):
        return {}
    timing = run_clocks(read_clock_sheet(judgement.transcript, replay, history))
    return {reading.ply: reading for reading in timing.readings}


def _clock_after(reading: ClockReading) -> str:
    """Returns the time that the mover has left or else, after a plus, what the move took."""
    left = reading.white if reading.player == "white" else reading.black
    if left is not None:
        return format_clock(left)
    return "" if reading.spent is None else f"+{format_clock(reading.spent)}"
