"""A played game, written as PDN with its clocks and the reason that it ended."""

import math
from collections.abc import Iterator, Mapping

from referee.games.protocol import AnyRules
from referee.judging.choice import name_the_game
from referee.matches.playing import PlayedGame, Termination
from referee.model.match import GameEnding
from referee.notation.pdn.tags import format_comment, format_own_comment, tag_line

_WIDTH = 100
_NO_RESULT = "unterminated"
# The values that the PGN standard gives for the Termination tag.
_TERMINATIONS = {
    GameEnding.BOARD: "normal",
    GameEnding.CLAIM: "normal",
    GameEnding.MOVE_LIMIT: "adjudication",
    GameEnding.ENGINE_ERROR: _NO_RESULT,
    GameEnding.OTHER_RULES: _NO_RESULT,
    GameEnding.TIME: "time forfeit",
    GameEnding.ILLEGAL_MOVE: "rules infraction",
    GameEnding.BAD_ANSWER: "rules infraction",
    GameEnding.FLOOD: "rules infraction",
    GameEnding.HANG: "abandoned",
    GameEnding.CRASH: "abandoned",
}


def write_record(game: PlayedGame, rules: AnyRules, heading: Mapping[str, str]) -> str:
    """Writes a game as PDN. The tags of `heading` say who played, when, and with what time."""
    end = game.end
    termination = _TERMINATIONS[end.kind]
    result = "*" if termination == _NO_RESULT else rules.scoring.token(end.winner)
    tags = {**heading, "Result": result, "Termination": termination}
    if game.opening.fen is not None:
        tags["FEN"] = game.opening.fen
    name_the_game(tags, rules, None)
    lines = [tag_line(name, value) for name, value in tags.items()]
    lines += ["", *_wrap_lines(_number_moves(game)), *_write_closing_comments(end), result]
    return "\n".join(lines) + "\n\n"


def _number_moves(game: PlayedGame) -> Iterator[str]:
    moves = [text + _write_clock(left) for text, left in game.moves]
    if game.end.foul is not None:
        moves.append(game.end.foul)
    for slot, move in enumerate(moves, game.first_slot):
        if slot % 2 == 0:
            yield f"{slot // 2 + 1}. {move}"
        else:
            yield f"1... {move}" if slot == game.first_slot else move


def _write_clock(left: float | None) -> str:
    if left is None:
        return ""
    # Rounded up, because a clock that shows zero says that its flag fell.
    seconds, milliseconds = divmod(math.ceil(left * 1000), 1000)
    face = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"
    return f" {{[%clk {face}]}}"


def _write_closing_comments(end: Termination) -> Iterator[str]:
    if end.kind is GameEnding.TIME:
        yield format_comment(f"[%clock {'W' if end.stopped_by == 'white' else 'B'}0:00:00]")
    yield format_own_comment("referee", end.reason)
    for line in end.last_lines:
        yield format_comment(f"engine: {line}")


def _wrap_lines(pieces: Iterator[str]) -> list[str]:
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) + len(piece) < _WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    return lines
