"""The Hub protocol, version 2: its lines, variants, positions and moves.

A line is `command name=value flag ...`. A capture is written as its two ends and then each piece
that it takes, in any order, as in `28x19x23`. That is not PDN's path.
"""

import re
from pathlib import PurePath
from typing import NamedTuple

from referee.notation.fen import parse_fen
from referee.play.game import Game
from referee.report.terminal import escape_controls
from referee.rules.book import RuleBook
from referee.rules.catalogue import game_ids

SQUARES = 50
# Hub's names for the shipped games. Any other shipped game is asked for by its id.
_VARIANTS = {
    "international": "normal",
    "antidraughts": "losing",
    "breakthrough": "bt",
    "frisian": "frisian",
    "frysk": "frisian",
}
# Blanks may stand around `=`, but the next `name=` is not the value of an empty argument.
_ARGUMENT = re.compile(r'([^\s="]++)(?:\s*+=(?:\s*+"([^"]*)"|(?:\s++(?![^\s=]++\s*+=))?(\S*)))?')
_MOVE = re.compile(r"[0-9]{1,2}(?:[-x][0-9]{1,2}){1,41}")
_BRACKETS = str.maketrans("[]{}", "()()")
_LONGEST_QUOTE = 200
# Scan has room for 1,024 plies.
_MOST_PLIES_SENT = 500


class Variant(NamedTuple):
    """The variant that the engines are asked to play. `game` has its rules, if they are known."""

    name: str
    game: str | None


def choose_variant(book: RuleBook, named: str | None) -> Variant:
    """Returns the `named` variant, or else that of the shipped game which `book` is or extends."""
    if named is not None:
        return Variant(named, next((g for g, name in _VARIANTS.items() if name == named), None))
    shipped = (PurePath(layer.file).stem for layer in book.spec.layers if layer.is_shipped)
    game = next((game for game in shipped if game in game_ids()), None)
    return Variant(book.id if game is None else _VARIANTS.get(game, game), game)


class HubMove(NamedTuple):
    """A move as Hub has it: its two ends and the pieces that it takes, by their square numbers."""

    start: int
    end: int
    victims: frozenset[int]

    def __str__(self) -> str:
        squares = [self.start, self.end, *sorted(self.victims)]
        return ("x" if self.victims else "-").join(map(str, squares))


def read_move(text: str) -> HubMove | None:
    """Reads a move in Hub's notation. Returns None if the text is no move on this board."""
    if not _MOVE.fullmatch(text):
        return None
    start, end, *victims = squares = [int(square) for square in re.split("[-x]", text)]
    is_on_board = all(1 <= square <= SQUARES for square in squares)
    return HubMove(start, end, frozenset(victims)) if is_on_board else None


def to_hub_move(game: Game, move: str) -> HubMove:
    """Converts one of the game's legal moves to Hub's notation."""
    start, *_, end = map(int, re.split("[-x]", move))
    victims = game.preview(move).victims if "x" in move else ()
    return HubMove(start, end, frozenset(map(int, victims)))


def find_legal_move(game: Game, wanted: HubMove) -> str | None:
    """Returns the legal move with just these ends and victims, as `Game` spells it, or None."""
    starts = f"{wanted.start}-", f"{wanted.start}x"
    candidates = (move for move in game.legal_moves if move.startswith(starts))
    return next((move for move in candidates if to_hub_move(game, move) == wanted), None)


class History:
    """A game as it is sent to an engine: an earlier position, and the moves since then.

    The moves show the engine what a position cannot: repetitions, and a Frisian king's count. So
    they start after the last capture or man's move that left no such count running.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._positions = [self._read_position()]
        self._moves: list[HubMove] = []

    def push(self, move: str) -> None:
        """Plays a legal move in the game, and notes it for the engines."""
        sent = to_hub_move(self._game, move)
        can_repeat = not sent.victims and self._positions[-1][sent.start].isupper()
        self._game.push(move)
        self._moves.append(sent)
        self._positions.append(self._read_position())
        kept = _MOST_PLIES_SENT if can_repeat or has_king_count(self._game) else 0
        dropped = max(0, len(self._moves) - kept)
        del self._moves[:dropped], self._positions[:dropped]

    def arguments(self) -> str:
        """Returns the arguments of `pos` for the present position."""
        moves = f' moves="{" ".join(map(str, self._moves))}"' if self._moves else ""
        return f"pos={self._positions[0]}{moves}"

    def _read_position(self) -> str:
        """Returns the game's position as Hub has it: the side to move, and a letter a square."""
        position = parse_fen(self._game.position or "")
        letters = ["e"] * SQUARES
        for piece in position.pieces:
            letters[piece.code - 1] = ("WB" if piece.is_king else "wb")[piece.side]
        return ("B" if position.turn else "W") + "".join(letters)


def has_king_count(game: Game) -> bool:
    """Returns whether a king's moves in a row are being counted, which Hub cannot write."""
    return any(count for _, count in parse_fen(game.position or "").king_runs)


def parse_line(line: str) -> tuple[str, dict[str, str]]:
    """Splits a line from an engine into its command and its arguments."""
    (command, _, _), *arguments = _ARGUMENT.findall(line) or [("", "", "")]
    return command, {name: in_quotes or bare for name, in_quotes, bare in arguments}


def write_value(text: str) -> str:
    """Returns an argument's value, in quotes if Hub needs them."""
    return text if re.fullmatch(r"[^\s=]+", text) else f'"{text}"'


def quote_for_record(text: str, longest: int = _LONGEST_QUOTE) -> str:
    """Shortens an engine's words to one line, with no bracket that PDN could take for its own."""
    shortened = text if len(text) <= longest else text[: longest - 3] + "..."
    return escape_controls(" ".join(shortened.split())).translate(_BRACKETS)
