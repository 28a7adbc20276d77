"""How far a board can follow a score sheet, and what stands on it at each entry."""

from referee.games.plies import Interpretation, Objection, Ply, Replay
from referee.games.replay import replay_from
from referee.judging.findings import offset_of
from referee.judging.judgement import Judgement
from referee.model.kinds import Severity
from referee.play.game import replayed
from referee.play.in_play import GameInPlay
from referee.play.sheet import ScoreSheet, is_illegible
from referee.play.texts import Played

# After a move by each side, no game leaves its start open.
_OPEN_START_PLIES = 2


class Followed:
    """The judge's replay, carried past each foul by moving the pieces as it says.

    `plies` and `fouls` are by the index of their entry. `stop` is the index of the first entry
    that the board cannot follow, or else the length of the sheet.
    """

    def __init__(self, legible: ScoreSheet, replay: Replay) -> None:
        self.rules = replay.rules
        self.plies: dict[int, Ply] = {}
        self.fouls: dict[int, Objection] = {}
        self.stop = len(legible.entries)
        self._sheet = legible
        self._last = replay
        self._follow()

    def in_play(self, index: int) -> GameInPlay:
        """The game before the entry at `index`, which is at most `stop`."""
        rules, tags = self.rules, self._sheet.all_tags()
        earlier = [ply for at, ply in self.plies.items() if at < index]
        if rules.has_hidden_facts:
            return replayed(Played(rules.book, tags, [ply.text for ply in earlier]), None)._in_play
        is_regular = all(ply.exact for ply in earlier) and not self._last.moves.set_ups()
        if is_regular and len(earlier) < _OPEN_START_PLIES:
            starts = rules.starts(tags.get(rules.book.FORM.position_tag))
            if len(starts) > 1:
                opening = GameInPlay(rules, tags, starts)
                opening.restore([rules.spell(ply.before, ply.exact) for ply in earlier])
                return opening
        later = (ply.before for at, ply in self.plies.items() if at >= index)
        return GameInPlay(rules, tags, [next(later, self._last.final)])

    def _follow(self) -> None:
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
                    states = list(self.rules.carried_out(ply.before, ply.move, None))
            if ply is None or not states:
                self.stop = index
                return
            following = last.reached + ply.width
            self._last = replay_from(interpretation, states, following, ply.number, True)[0]

    def _index(self, offset: int) -> int:
        return self._sheet.entry_at(offset) or 0


def followed(sheet: ScoreSheet) -> Followed | None:
    """None if the tags or the set-up cannot be read, so that there is no board."""
    holes = (index for index, entry in enumerate(sheet.entries) if is_illegible(entry))
    legible = sheet.up_to(next(holes, len(sheet.entries)))
    while legible.judgement.replay is None:
        if not legible.entries:
            return None
        legible = legible.up_to(legible.entry_at(_error_offset(legible.judgement)) or 0)
    return Followed(legible, legible.judgement.replay)


def _error_offset(judgement: Judgement) -> int:
    error = next(o for o in judgement.objections if o.severity is Severity.ERROR)
    return offset_of(judgement.transcript, error)
