"""The Hub protocol, version 2: an engine's greeting, its searches, and its way of writing moves.

A line is `command name=value flag ...`. A capture is written as its two ends and then each piece
that it takes, in any order, as in `28x19x23`. That is not PDN's path.
"""

import re
import shlex
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from referee.matches.process import MOST_BYTES, Died, EngineFault, Flooded, Overdue, Process
from referee.model.errors import RefereeError
from referee.model.messages import Message, Words, or_list
from referee.notation.fen import parse_fen
from referee.play.game import Game
from referee.report.terminal import safe
from referee.rules.book import RuleBook

SQUARES = 50
# Hub's names for the shipped games. Any other rule book is asked for by its id.
_VARIANTS = {
    "international": "normal",
    "antidraughts": "losing",
    "breakthrough": "bt",
    "frysk": "frisian",
}
_ARGUMENT = re.compile(r'([^\s="]+)(?:=(?:"([^"]*)"|(\S*)))?')
_MOVE = re.compile(r"[0-9]{1,2}(?:[-x][0-9]{1,2}){1,41}")
_BRACKETS = str.maketrans("[]{}", "()()")
_GREETING_SECONDS = 10.0
_NEW_GAME_SECONDS = 1.0
_LONGEST_NAME = 60
_LONGEST_QUOTE = 200


class HubMove(NamedTuple):
    start: int
    end: int
    victims: frozenset[int]

    def __str__(self) -> str:
        squares = [self.start, self.end, *sorted(self.victims)]
        return ("x" if self.victims else "-").join(map(str, squares))


def read_move(text: str) -> HubMove | None:
    """None if the text is no move on this board."""
    if not _MOVE.fullmatch(text):
        return None
    start, end, *victims = squares = [int(square) for square in re.split("[-x]", text)]
    is_on_board = all(1 <= square <= SQUARES for square in squares)
    return HubMove(start, end, frozenset(victims)) if is_on_board else None


def hub_move(game: Game, move: str) -> HubMove:
    """One of the game's legal moves, as Hub has it."""
    start, *_, end = map(int, re.split("[-x]", move))
    victims = game.preview(move).victims if "x" in move else ()
    return HubMove(start, end, frozenset(map(int, victims)))


def legal_move(game: Game, wanted: HubMove) -> str | None:
    """The legal move with just these ends and victims, as `Game` spells it."""
    starts = f"{wanted.start}-", f"{wanted.start}x"
    candidates = (move for move in game.legal_moves if move.startswith(starts))
    return next((move for move in candidates if hub_move(game, move) == wanted), None)


def hub_position(fen: str) -> str:
    """The side to move, and then a letter for each square."""
    position = parse_fen(fen)
    letters = ["e"] * SQUARES
    for piece in position.pieces:
        letters[piece.code - 1] = ("WB" if piece.is_king else "wb")[piece.side]
    return ("B" if position.turn else "W") + "".join(letters)


def quoted(text: str, longest: int = _LONGEST_QUOTE) -> str:
    """An engine's words, short and on one line, with no bracket that PDN could take for its own."""
    shortened = text if len(text) <= longest else text[: longest - 3] + "..."
    return safe(" ".join(shortened.split())).translate(_BRACKETS)


class Engine:
    """One player of a match. `timeout` is how many seconds it may take where no clock runs.

    `params` are set each time that it is started. Raises `RefereeError` for a wrong command line.
    """

    def __init__(
        self, command: str | Sequence[str], params: Mapping[str, object], timeout: float
    ) -> None:
        try:
            self.words = shlex.split(command) if isinstance(command, str) else [*map(str, command)]
        except ValueError as error:
            raise RefereeError(f"cannot read the engine's command {command!r}: {error}") from None
        if not self.words:
            raise RefereeError("an engine's command is empty")
        self.command = shlex.join(self.words)
        self.name = ""
        self.timeout = timeout
        self._params = {name: _written(value) for name, value in params.items()}
        self._process: Process | None = None
        self._answers_ping = True

    @property
    def process(self) -> Process:
        assert self._process is not None
        return self._process

    def start(self, book: RuleBook) -> None:
        """Starts it, unless it runs. Raises `RefereeError` if it cannot play this game."""
        if self._process is not None:
            return
        try:
            self._process = Process(self.words)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise RefereeError(f"cannot start the engine {self.command!r}: {reason}") from None
        request, seconds = "hub", min(self.timeout, _GREETING_SECONDS)
        try:
            settings = self._settings(book, self._greet(seconds))
            request, seconds = "init", self.timeout
            self.process.send(*settings, "init")
            for command, arguments in self._answers("ready", seconds):
                if command == "error":
                    problem = quoted(arguments.get("message", ""))
                    raise RefereeError(f"the engine {self.command!r} reports an error: {problem}")
        except EngineFault as fault:
            problem = f"asked `{request}`, {self.fault_words(fault, seconds)}"
            said = "".join(f"; its last line was: {line}" for line in self.last_lines()[-1:])
            raise RefereeError(
                f"the engine {self.command!r} does not start as a Hub engine: {problem}{said}"
            ) from None

    def new_game(self) -> None:
        """Waits a moment for the engine, so that clearing its tables costs it no time."""
        if not self._answers_ping:
            self.process.send("new-game")
            return
        self.process.send("new-game", "ping")
        self._answers_ping = False
        # If it has really failed, that shows again at its first move.
        with suppress(EngineFault):
            list(self._answers("pong", min(self.timeout, _NEW_GAME_SECONDS)))
            self._answers_ping = True

    def search(self, position: str, moves: Sequence[str], level: str, seconds: float) -> str:
        """Returns the move as the engine wrote it, which may be empty. Raises `EngineFault`."""
        played = f' moves="{" ".join(moves)}"' if moves else ""
        self.process.send(f"pos pos={position}{played}", f"level {level}", "go think")
        deadline = time.monotonic() + seconds
        while True:
            line = self.process.read_line(deadline)
            if line.split(maxsplit=1)[:1] == ["done"]:
                return _parsed(line)[1].get("move", "")

    def fault_words(self, fault: EngineFault, seconds: float) -> Words:
        """What the engine did. It had so many `seconds` to answer."""
        if isinstance(fault, Overdue):
            return Message("it gave no answer in {seconds:g} s", seconds=seconds)
        if isinstance(fault, Flooded):
            return Message("it wrote over {size} MB with no answer", size=MOST_BYTES // 1_000_000)
        assert isinstance(fault, Died)
        code = self.process.wait()
        if code is None:
            return Message("it closed its output")
        if code < 0:
            return Message("it was killed by signal {number}", number=-code)
        return Message("it stopped with exit code {code}", code=code)

    def last_lines(self) -> tuple[str, ...]:
        return tuple(map(quoted, self.process.last_lines()))

    def quit(self) -> None:
        """Asks it to end, so that it can save its files. `kill` must still follow."""
        if self._process is not None:
            self._process.send("quit")
            self._process.wait()

    def kill(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process = None

    def _greet(self, seconds: float) -> dict[str, dict[str, str]]:
        """Learns the engine's name. Returns its parameters, by name."""
        self.process.send("hub")
        name, offered = "", {}
        for command, arguments in self._answers("wait", seconds):
            if command == "id" and "name" in arguments:
                name = f"{arguments['name']} {arguments.get('version', '')}"
            elif command == "param" and "name" in arguments:
                offered[arguments["name"]] = arguments
        is_usable = any(character.isalnum() for character in name)
        self.name = self.name or quoted(name if is_usable else self.command, _LONGEST_NAME)
        return offered

    def _settings(self, book: RuleBook, offered: Mapping[str, Mapping[str, str]]) -> list[str]:
        """The `set-param` lines. An engine would ignore in silence one that it does not offer."""
        params = dict(self._params)
        if "variant" in params:
            raise RefereeError("an engine's variant is set by the game, and not as a parameter")
        variant = _VARIANTS.get(book.id, book.id)
        variants = ["normal"]
        if "variant" in offered:
            variants = offered["variant"].get("values", variant).split()
            params = {"variant": variant} | params
        if variant not in variants:
            raise RefereeError(
                f"the engine {self.command!r} does not play {book.id}: "
                f"its variants are {quoted(', '.join(variants))}, and not {variant}"
            )
        for name, value in params.items():
            if name not in offered:
                raise RefereeError(
                    f"the engine {self.command!r} has no parameter {name!r}; "
                    f"it has {or_list(map(quoted, offered))}"
                )
            if set(value) & set('"\r\n'):
                raise RefereeError(f"a parameter cannot hold a quote or a line break: {value!r}")
        return [f"set-param name={_value(n)} value={_value(v)}" for n, v in params.items()]

    def _answers(self, last: str, seconds: float) -> Iterator[tuple[str, dict[str, str]]]:
        """Each command before `last`, with its arguments."""
        deadline = time.monotonic() + seconds
        while (answer := _parsed(self.process.read_line(deadline)))[0] != last:
            yield answer


def _parsed(line: str) -> tuple[str, dict[str, str]]:
    (command, _, _), *arguments = _ARGUMENT.findall(line) or [("", "", "")]
    return command, {name: in_quotes or bare for name, in_quotes, bare in arguments}


def _written(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _value(text: str) -> str:
    return text if re.fullmatch(r"[^\s=]+", text) else f'"{text}"'
