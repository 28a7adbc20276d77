"""Runs the games of a match one after another, alternating the colours, and judges each."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import date

from attrs import frozen

from referee.games.protocol import AnyRules
from referee.games.scoring import DRAW
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.judging.submissions import pick_game
from referee.matches.conditions import Conditions
from referee.matches.engine import Engine
from referee.matches.hub import Variant
from referee.matches.openings import Opening
from referee.matches.playing import PlayedGame, play_game, spell_foul
from referee.matches.record import write_record
from referee.model.kinds import Severity
from referee.model.match import MatchGame
from referee.model.names import name_key
from referee.notation.files.sources import TextInput


@frozen(kw_only=True)
class MatchRunner:
    """The engines, rules and openings of a match.

    `file` is the file name that its verdicts give.
    """

    first: Engine
    second: Engine
    rules: AnyRules
    variant: Variant
    settings: Settings
    conditions: Conditions
    openings: Sequence[Opening]
    rounds: int
    file: str

    @contextmanager
    def running(self) -> Iterator[None]:
        """Runs both engines for the block, and then ends them.

        Raises `RefereeError` if one fails.
        """
        engines = self.first, self.second
        with ExitStack() as stack:
            for engine in engines:
                stack.callback(engine.kill)
                engine.start(self.variant.name)
            if name_key(self.first.name) == name_key(self.second.name):
                self.first.name += " (A)"
                self.second.name += " (B)"
            yield
            for engine in engines:
                engine.quit()

    def games(self) -> Iterator[tuple[MatchGame, Judgement]]:
        """Plays and yields each game with its judgement.

        It must be called inside `running`. Raises `RefereeError` if an engine will not restart.
        """
        first_rounds: dict[object, int] = {}
        line = 1
        for number in range(1, self.rounds + 1):
            pair, is_return_game = divmod(number - 1, 2)
            white, black = self.first, self.second
            if is_return_game:
                white, black = black, white
            for engine in (white, black):
                engine.start(self.variant.name)
            heading = self._write_heading(number, white, black)
            opening = self.openings[pair % len(self.openings)]
            engines = {"white": white, "black": black}
            played = play_game(engines, self.rules, self.variant, opening, self.conditions)
            played, pdn, judgement = self._record_game(played, heading, number, line)
            line += pdn.count("\n")
            verdict = judgement.verdict()
            course = is_return_game, opening.fen, tuple(move.text for move in played.moves)
            first_round = first_rounds.setdefault(course, number)
            game = MatchGame(
                round=number,
                white=white.name,
                black=black.name,
                points=self._count_points(verdict.result, "black" if is_return_game else "white"),
                ending=played.end.kind,
                last_lines=played.end.last_lines,
                repeats=None if first_round == number else first_round,
                pdn=pdn,
                verdict=verdict,
                words=played.end.reason,
            )
            yield game, judgement

    def _write_heading(self, number: int, white: Engine, black: Engine) -> dict[str, str]:
        tags = {
            "Event": f"{self.first.name} against {self.second.name}",
            "Date": f"{date.today():%Y.%m.%d}",
            "Round": str(number),
            "White": white.name,
            "Black": black.name,
            "TimeControl": self.conditions.time_control,
        }
        depth = self.conditions.depth
        return tags if depth is None else tags | {"Depth": str(depth)}

    def _record_game(
        self, played: PlayedGame, heading: Mapping[str, str], index: int, line: int
    ) -> tuple[PlayedGame, str, Judgement]:
        """Writes the game and judges it. A refused answer is its last move, if PDN can hold that.

        PDN may read the answer as something else: a legal capture without its victims, a further
        jump of the move before, or the result `1-1`. Then only the closing comment has it.
        """
        for game in [*spell_foul(played), played]:
            pdn = write_record(game, self.rules, heading)
            judgement = self._judge_record(pdn, index, line)
            if _has_foul_at(judgement, len(game.moves) + 1):
                break
        return game, pdn, judgement

    def _judge_record(self, pdn: str, index: int, line: int) -> Judgement:
        """Judges the game as `check` will find it in the file, where it starts on this line."""
        game = pick_game(TextInput(pdn, self.file), 1, self.settings)
        game.record.index, game.record.line = index, line
        return game.judged(in_full=False)

    def _count_points(self, result: str | None, side: str) -> float | None:
        if result is None:
            return None
        winner = self.rules.scoring.winner(result)
        return 0.5 if winner == DRAW else float(winner == side)


def _has_foul_at(judgement: Judgement, ply: int) -> bool:
    """Returns whether the replay found a foul at this ply.

    The verdict is not asked, so that a foul which Z3 disputes stays in the record.
    """
    fault = None if judgement.replay is None else judgement.replay.fault
    if fault is None or fault.ply is None:
        return False
    return fault.severity is Severity.VIOLATION and fault.ply.number == ply
