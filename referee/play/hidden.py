"""Plays a game with hidden facts move by move. Z3 rules on the whole game after each move."""

from collections.abc import Mapping, Sequence
from typing import Any

from referee.games.plies import Replay
from referee.games.protocol import AnyRules, Ending
from referee.games.registry import interpretations
from referee.judging.findings import make_finding
from referee.judging.hidden import list_possible_moves, replay_hidden
from referee.model.errors import IllegalMove
from referee.model.limits import PROOF_SECONDS
from referee.notation.files.records import Record
from referee.notation.transcript import Transcript
from referee.play.in_play import GameInPlay
from referee.play.texts import plain_transcript


class HiddenGameInPlay(GameInPlay):
    """A game in progress whose state is known only as far as its moves reveal it."""

    def __init__(self, rules: AnyRules, tags: Mapping[str, str]) -> None:
        super().__init__(rules, tags, ())
        self._replays: dict[int, Replay] = {}

    def state(self) -> Any:
        replay = self._present_replay()
        return replay.final if replay.is_final_certain else None

    def start(self) -> str | None:
        return None

    def legal_moves(self) -> list[str]:
        return list_possible_moves(
            interpretations(self.book, self._transcript(self.moves))[0], PROOF_SECONDS
        )

    def push(self, text: str) -> None:
        self.rules.parse(text)
        replay = self._replay([*self.moves, text])
        if replay.fault is not None:
            raise IllegalMove(make_finding(self.rules, replay.fault))
        self.moves.append(replay.history[-1].text)
        self._replays = {len(self.moves): replay}

    def restore(self, moves: Sequence[str]) -> None:
        self.moves += moves

    def pop(self) -> str:
        self._replays = {}
        return self.moves.pop()

    def ending(self, claim_draw: bool) -> Ending | None:
        return self._present_replay().end

    def copy(self) -> GameInPlay:
        in_play = HiddenGameInPlay(self.rules, self.tags)
        in_play.moves, in_play._replays = self.moves.copy(), self._replays.copy()
        return in_play

    def _present_replay(self) -> Replay:
        """Returns the replay of the moves so far, which is kept until they change."""
        if len(self.moves) not in self._replays:
            self._replays = {len(self.moves): self._replay(self.moves)}
        return self._replays[len(self.moves)]

    def _transcript(self, moves: list[str]) -> Transcript:
        return Transcript(Record(plain_transcript(self.tags, moves)))

    def _replay(self, moves: list[str]) -> Replay:
        transcript = self._transcript(moves)
        return replay_hidden(interpretations(self.book, transcript)[0], transcript, PROOF_SECONDS)
