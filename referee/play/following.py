"""Follows a score sheet on a board as far as it can, and gives the position at each box."""

from typing import Any

from attrs import evolve

from referee.games.plies import Interpretation, Objection, Ply, Replay
from referee.games.replay import replay_from
from referee.judging.findings import offset_of
from referee.judging.judgement import Judgement
from referee.model.kinds import Severity
from referee.notation.entries import EntryKind
from referee.play.game import restore_game
from referee.play.in_play import GameInPlay
from referee.play.sheet import ScoreSheet
from referee.play.texts import PlayedMoves

# After a move by each side, no game leaves its start open.
_OPEN_START_PLIES = 2


class FollowedSheet:
    """A score sheet's replay, which goes on past each foul by moving the pieces as written.

    `plies` and `fouls` are by the index of their box. `stop` is the index of the first box that the
    board cannot follow, or else the length of the sheet.
    """

    def __init__(self, legible: ScoreSheet, replay: Replay) -> None:
        self.rules = replay.rules
        self.plies: dict[int, Ply] = {}
        self.fouls: dict[int, Objection] = {}
        self.stop = len(legible.boxes)
        self._sheet = legible
        self._last = replay
        self._follow()

    def in_play(self, index: int) -> GameInPlay:
        """Returns the game before the box at `index`, which is at most `stop`."""
        rules, tags = self.rules, self._sheet.all_tags()
        earlier = [ply for at, ply in self.plies.items() if at < index]
        if rules.has_hidden_facts:
            return restore_game(
                PlayedMoves(rules.book, tags, [ply.text for ply in earlier]), None
            )._in_play
        is_regular = all(ply.exact for ply in earlier) and not self._last.moves.set_ups()
        if is_regular and len(earlier) < _OPEN_START_PLIES:
            starts = rules.starts(tags.get(rules.book.FORM.position_tag))
            if len(starts) > 1:
                opening = GameInPlay(rules, tags, starts)
                opening.restore([rules.spell(ply.before, ply.exact) for ply in earlier])
                return opening
        later = (ply.before for at, ply in self.plies.items() if at >= index)
        return GameInPlay(rules, tags, [next(later, self._last.final)])

    def side_at(self, index: int) -> str | None:
        """Returns who has moved, or is due, at this box, or None if the board cannot tell."""
        if index in self.plies:
            return self.plies[index].player
        state = self.in_play(index).state() if index == self.stop else None
        return None if state is None else self.rules.turn(state)

    def follows_pass(self, index: int) -> bool:
        """Returns whether the side that moved legally in the box before is due again here."""
        earlier = self.plies.get(index - 1)
        return bool(earlier and earlier.exact and earlier.player == self.side_at(index))

    def _follow(self) -> None:
        """Fills in `plies`, `fouls` and `stop`, starting the replay again after each foul."""
        interpretation = Interpretation(self.rules, self._last.start, self._last.moves)
        while True:
            last, fault = self._last, self._last.fault
            self.plies |= {self._index(ply.offset): ply for ply in last.history}
            if fault is None:
                return
            index, ply = self._index(offset_of(self._sheet.judgement.transcript, fault)), fault.ply
            states = []
            if ply is not None:
                self.plies[index], self.fouls[index] = ply, fault
                if self.rules.ending(ply.before) is None:
                    states = self._carry_out(ply, last.reached + ply.width)
            if ply is None or not states:
                self.stop = index
                return
            following = last.reached + ply.width
            self._last = replay_from(interpretation, states, following, ply.number, True)[0]

    def _carry_out(self, foul: Ply, following: int) -> list[Any]:
        """Returns the states after a foul. The reply, if there is one, shows who has the turn."""
        moves, rules = self._last.moves, self.rules
        reply = moves.written(following, None).move if following < len(moves) else None
        answered = [] if reply is None else rules.carried_out(foul.before, foul.move, reply)
        return list(answered or rules.carried_out(foul.before, foul.move, None))

    def _index(self, offset: int) -> int:
        return self._sheet.box_at(offset) or 0


def follow_sheet(sheet: ScoreSheet) -> FollowedSheet | None:
    """Replays the sheet up to its first gap. Returns None if its tags or set-up are unreadable."""
    holes = (at for at in range(len(sheet.boxes)) if sheet.parts_of(at).kind is EntryKind.GAP)
    legible = sheet.up_to(next(holes, len(sheet.boxes)))
    while legible.judgement.replay is None:
        if not legible.boxes:
            return None
        legible = legible.up_to(legible.box_at(_error_offset(legible.judgement)) or 0)
    return FollowedSheet(legible, legible.judgement.replay)


def with_passes(sheet: ScoreSheet) -> ScoreSheet:
    """Returns the sheet with its `passes`: where a side, such as the sheep, had no move."""
    board = follow_sheet(sheet) if sheet.is_pdn else None
    passes = () if board is None else tuple(filter(board.follows_pass, range(board.stop + 1)))
    return sheet if passes == sheet.passes else evolve(sheet, passes=passes)


def _error_offset(judgement: Judgement) -> int:
    error = next(o for o in judgement.objections if o.severity is Severity.ERROR)
    return offset_of(judgement.transcript, error)
